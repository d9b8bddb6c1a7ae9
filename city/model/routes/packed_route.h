#pragma once

#include <cstring>
#include <memory>
#include <span>
#include <string>

#include "city/model/routes/route.h"

namespace throng::city {

/// Waypoints packed into six bytes each, because routes are most of a person's memory. The last
/// point is exact. The others are off by at most 1/45,000 of the route's extent from its end, which
/// is under 4 cm. A width of 0.5 m is off by at most 2 cm. A route that does not fit these limits
/// is stored unpacked.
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
    THRONG_ASSERT(index < size());
    const auto header = read<Header>(0);
    if (header.step == 0) return read<Waypoint>(sizeof header + index * sizeof(Waypoint));
    const auto packed = read<Packed>(sizeof header + index * sizeof(Packed));
    return {header.end + Vec2{float(packed.east), float(packed.north)} * header.step,
            static_cast<Level>(packed.level + lowest_level), width_of(packed.left),
            width_of(packed.right)};
  }
  Waypoint front() const { return (*this)[0]; }
  Waypoint back() const { return (*this)[size() - 1]; }
  std::vector<Waypoint> unpacked() const;
  /// Prefetches that waypoint and its neighbours.
  [[gnu::always_inline]] void prefetch(std::size_t index) const {
    if (empty()) return;
    __builtin_prefetch(block_.get());
    __builtin_prefetch(block_.get() + sizeof(Header) + (index + 1) * sizeof(Packed));
  }

  /// A route has either `packed`, with six bytes for each waypoint, or `unpacked`.
  struct Stored {
    Vec2 end;
    float step = 0;
    std::string packed;
    std::vector<Waypoint> unpacked;

    THRONG_FIELDS(end, step, packed, unpacked);
  };
  Stored to_stored() const;
  /// Throws InputError unless the value could have come from `to_stored`.
  static PackedWaypoints from_stored(const Stored& stored);

 private:
  struct Header {
    Vec2 end;
    /// Metres per unit of `east` and `north`. Zero means that the waypoints are not packed.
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
  /// A width is proportional to the square of its code, so that small widths are the most precise.
  static constexpr float width_scale = 1.0F / 2016;

  static float width_of(int code) { return static_cast<float>(code * code) * width_scale; }
  static float step_for(std::span<const Waypoint> waypoints);
  static std::size_t size_of(const Header& header) {
    return sizeof header + header.count * (header.step == 0 ? sizeof(Waypoint) : sizeof(Packed));
  }
  template <class T>
  [[gnu::always_inline]] T read(std::size_t offset) const {
    T value;  // NOLINT(*-member-init): filled at once
    std::memcpy(&value, block_.get() + offset, sizeof value);
    return value;
  }

  std::unique_ptr<char[]> block_;  // NOLINT(*-c-arrays): the header holds its size
};

/// The compact form in which a party keeps its route.
using PackedRoute = BasicRoute<PackedWaypoints>;

inline PackedRoute pack(const Route& route) {
  return {PackedWaypoints(route.waypoints), route.place, route.entrance};
}

}  // namespace throng::city
