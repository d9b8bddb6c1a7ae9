#pragma once

#include <cstring>
#include <memory>
#include <span>
#include <string_view>

#include "city/model/route.h"

namespace throng::city {

/// Waypoints in six bytes each, since routes are the larger part of what people take. The last
/// point is exact. The others are off by at most a 45,000th of how far the route strays from its
/// end, which is under 4 cm, and a room of half a metre by 2 cm. What cannot be packed so is kept
/// as it is.
class PackedWaypoints {
 public:
  PackedWaypoints() = default;
  explicit PackedWaypoints(std::span<const Waypoint> waypoints);
  PackedWaypoints(const PackedWaypoints& other);
  PackedWaypoints(PackedWaypoints&&) noexcept = default;
  PackedWaypoints& operator=(PackedWaypoints other) noexcept {
    block_ = std::move(other.block_);
    return *this;
  }
  ~PackedWaypoints() = default;

  bool empty() const { return block_ == nullptr; }
  std::size_t size() const { return empty() ? 0 : read<Header>(0).count; }
  [[gnu::always_inline]] Waypoint operator[](std::size_t index) const {
    const auto header = read<Header>(0);
    if (header.step == 0) return read<Waypoint>(sizeof header + index * sizeof(Waypoint));
    const auto packed = read<Packed>(sizeof header + index * sizeof(Packed));
    return {header.end + Vec2{float(packed.east), float(packed.north)} * header.step,
            static_cast<Level>(packed.level + lowest_level), room_of(packed.left),
            room_of(packed.right)};
  }
  Waypoint front() const { return (*this)[0]; }
  Waypoint back() const { return (*this)[size() - 1]; }
  std::vector<Waypoint> unpacked() const;
  /// Asks the cache for that one and its neighbours.
  [[gnu::always_inline]] void prefetch(std::size_t index) const {
    if (empty()) return;
    __builtin_prefetch(block_.get());
    __builtin_prefetch(block_.get() + sizeof(Header) + (index + 1) * sizeof(Packed));
  }

  /// For archives.
  std::string stored() const;
  /// Throws InputError unless `stored` could have given them.
  static PackedWaypoints from_stored(std::string_view bytes);

 private:
  struct Header {
    Vec2 end;
    /// Metres for each unit of `east` and `north`. Zero if they are not packed.
    float step = 0;
    std::uint32_t count = 0;
  };
  struct Packed {
    std::int16_t east;
    std::int16_t north;
    std::uint16_t left : 7;
    std::uint16_t right : 7;
    std::uint16_t level : 2;
  };
  static_assert(sizeof(Packed) == 6);
  static constexpr int lowest_level = -2;
  /// Room goes by the square of its code, so that it is finest where there is little.
  static constexpr float room_scale = 1.0F / 2016;

  static float room_of(int code) { return static_cast<float>(code * code) * room_scale; }
  static float step_for(std::span<const Waypoint> waypoints);
  static std::size_t size_of(const Header& header) {
    return sizeof header + header.count * (header.step == 0 ? sizeof(Waypoint) : sizeof(Packed));
  }
  void copy_block(const char* bytes, std::size_t size);
  template <class T>
  [[gnu::always_inline]] T read(std::size_t offset) const {
    T value;  // NOLINT(*-member-init): filled at once
    std::memcpy(&value, block_.get() + offset, sizeof value);
    return value;
  }

  std::unique_ptr<char[]> block_;  // NOLINT(*-c-arrays): the header holds its size
};

/// A route as those keep it who walk it.
using PackedRoute = BasicRoute<PackedWaypoints>;

inline PackedRoute pack(const Route& route) {
  return {PackedWaypoints(route.waypoints), route.place, route.entrance};
}

}  // namespace throng::city
