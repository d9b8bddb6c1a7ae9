#include "city/model/routes/packed_route.h"

#include "base/error.h"

namespace throng::city {

/// In metres. A longer step would round the waypoints too much.
constexpr float max_step = 0.05F;

float PackedWaypoints::step_for(std::span<const Waypoint> waypoints) {
  constexpr int highest_level = lowest_level + 3;
  float extent = 1;
  for (const Waypoint& waypoint : waypoints) {
    if (waypoint.is_shaft || waypoint.level < lowest_level || waypoint.level > highest_level ||
        std::max(waypoint.width_left, waypoint.width_right) > width_of(127))
      return 0;
    const Vec2 offset = waypoint.point - waypoints.back().point;
    extent = std::max({extent, std::abs(offset.x), std::abs(offset.y)});
  }
  const float step = extent / INT16_MAX;
  return step <= max_step ? step : 0;
}

PackedWaypoints::PackedWaypoints(std::span<const Waypoint> waypoints) {
  if (waypoints.empty()) return;
  const Header header{waypoints.back().point, step_for(waypoints),
                      static_cast<std::uint32_t>(waypoints.size())};
  block_.reset(new char[size_of(header)]);
  char* next = block_.get();
  const auto append = [&](const auto& value) {
    std::memcpy(std::exchange(next, next + sizeof value), &value, sizeof value);
  };
  const auto units = [&](float metres) {
    return static_cast<std::int16_t>(floor_to_int(metres / header.step + 0.5F));
  };
  const auto code = [](float width) { return floor_to_int(std::sqrt(width / width_scale) + 0.5F); };
  append(header);
  for (const Waypoint& waypoint : waypoints) {
    if (header.step == 0) {
      append(waypoint);
      continue;
    }
    const Vec2 offset = waypoint.point - header.end;
    Packed packed{units(offset.x), units(offset.y), 0, 0, 0};
    packed.left = code(waypoint.width_left) & 127;
    packed.right = code(waypoint.width_right) & 127;
    packed.level = (waypoint.level - lowest_level) & 3;
    append(packed);
  }
}

PackedWaypoints::PackedWaypoints(const PackedWaypoints& other) {
  if (other.empty()) return;
  const std::size_t size = size_of(other.read<Header>(0));
  block_.reset(new char[size]);
  std::copy_n(other.block_.get(), size, block_.get());
}

std::vector<Waypoint> PackedWaypoints::unpacked() const {
  std::vector<Waypoint> all(size());
  for (std::size_t index = 0; index < all.size(); ++index) {
    all[index] = (*this)[index];
  }
  return all;
}

PackedWaypoints::Stored PackedWaypoints::to_stored() const {
  const Header header = empty() ? Header() : read<Header>(0);
  if (header.step == 0) return {.unpacked = unpacked()};
  return {header.end, header.step, {block_.get() + sizeof header, header.count * sizeof(Packed)}};
}

PackedWaypoints PackedWaypoints::from_stored(const Stored& stored) {
  if (stored.step == 0) return PackedWaypoints(stored.unpacked);
  if (stored.step < 0 || stored.step > max_step || stored.packed.empty() ||
      stored.packed.size() % sizeof(Packed) != 0)
    throw InputError("a stored route is damaged");
  const Header header{stored.end, stored.step,
                      static_cast<std::uint32_t>(stored.packed.size() / sizeof(Packed))};
  PackedWaypoints waypoints;
  waypoints.block_.reset(new char[size_of(header)]);
  std::memcpy(waypoints.block_.get(), &header, sizeof header);
  std::ranges::copy(stored.packed, waypoints.block_.get() + sizeof header);
  return waypoints;
}

}  // namespace throng::city
