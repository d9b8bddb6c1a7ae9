#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

namespace throng::city {

/// A bit set of tags that describe a piece of ground. The lower half holds the named tags,
/// which a profile gives weights. The upper half holds those whose effect is fixed.
using GroundTags = std::uint64_t;

namespace tag {

/// Paved ground for pedestrians only.
inline constexpr GroundTags sidewalk = 1 << 0;
inline constexpr GroundTags crossing = 1 << 1;
inline constexpr GroundTags steps = 1 << 2;
inline constexpr GroundTags lawn = 1 << 3;
/// Ground that pedestrians share with vehicles.
inline constexpr GroundTags street = 1 << 4;
inline constexpr GroundTags square = 1 << 5;
/// Ground in a square or a hall that is far from every wall.
inline constexpr GroundTags open = 1 << 6;
inline constexpr GroundTags closed = 1 << 7;

/// The names of the built-in tags, by bit. User-defined tags take the following bits.
inline constexpr std::array<std::string_view, 8> stock_names{
    "sidewalk", "crossing", "steps", "lawn", "street", "square", "open", "closed"};
inline constexpr std::size_t max_count = 32;
inline constexpr GroundTags named = (GroundTags{1} << max_count) - 1;

/// A passage in which two people cannot pass each other freely.
inline constexpr GroundTags narrow = GroundTags{1} << 32;
/// A gap that one person can only just squeeze through.
inline constexpr GroundTags slit = GroundTags{1} << 33;
/// Level ground that is forbidden to whoever must avoid steps, as at a stile.
inline constexpr GroundTags not_step_free = GroundTags{1} << 34;

/// The index of `steps` in a list by bit.
inline constexpr int steps_bit = std::countr_zero(steps);

}  // namespace tag
}  // namespace throng::city
