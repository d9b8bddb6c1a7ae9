#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace throng::city {

/// What a piece of ground is like, a bit for each tag. A profile gives each tag a weight.
using GroundTags = std::uint32_t;

namespace tag {

/// Any paved ground that is for walking alone.
inline constexpr GroundTags sidewalk = 1 << 0;
inline constexpr GroundTags crossing = 1 << 1;
inline constexpr GroundTags steps = 1 << 2;
inline constexpr GroundTags lawn = 1 << 3;
/// Shared with vehicles.
inline constexpr GroundTags street = 1 << 4;
inline constexpr GroundTags square = 1 << 5;
/// In a square or a hall, and far from every wall.
inline constexpr GroundTags open = 1 << 6;
inline constexpr GroundTags closed = 1 << 7;

/// In order of bit. Users' own tags take the bits after these.
inline constexpr std::array<std::string_view, 8> stock_names{
    "sidewalk", "crossing", "steps", "lawn", "street", "square", "open", "closed"};
inline constexpr std::size_t most = 32;

}  // namespace tag
}  // namespace throng::city
