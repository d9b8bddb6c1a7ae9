#include "city/model/packed_route.h"

#include "base/archive.h"

namespace throng::city {

float PackedWaypoints::step_for(std::span<const Waypoint> waypoints) {
  constexpr float coarsest = 0.05F;
  constexpr int highest_level = lowest_level + 3;
  float extent = 1;
  for (const Waypoint& waypoint : waypoints) {
    if (waypoint.is_link || waypoint.level < lowest_level || waypoint.level > highest_level ||
        std::max(waypoint.room_left, waypoint.room_right) > room_of(127))
      return 0;
    const Vec2 offset = waypoint.point - waypoints.back().point;
    extent = std::max({extent, std::abs(offset.x), std::abs(offset.y)});
  }
  const float step = extent / INT16_MAX;
  return step <= coarsest ? step : 0;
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
  const auto code = [](float room) { return floor_to_int(std::sqrt(room / room_scale) + 0.5F); };
  append(header);
  for (const Waypoint& waypoint : waypoints) {
    if (header.step == 0) {
      append(waypoint);
      continue;
    }
    const Vec2 offset = waypoint.point - header.end;
    Packed packed{units(offset.x), units(offset.y), 0, 0, 0};
    packed.left = code(waypoint.room_left) & 127;
    packed.right = code(waypoint.room_right) & 127;
    packed.level = (waypoint.level - lowest_level) & 3;
    append(packed);
  }
}

PackedWaypoints::PackedWaypoints(const PackedWaypoints& other) {
  if (!other.empty()) copy_block(other.block_.get(), size_of(other.read<Header>(0)));
}

void PackedWaypoints::copy_block(const char* bytes, std::size_t size) {
  block_.reset(new char[size]);
  std::copy_n(bytes, size, block_.get());
}

std::vector<Waypoint> PackedWaypoints::unpacked() const {
  std::vector<Waypoint> all(size());
  for (std::size_t index = 0; index < all.size(); ++index) {
    all[index] = (*this)[index];
  }
  return all;
}

// Unpacked waypoints are written field by field, because their padding bytes are undefined.
std::string PackedWaypoints::stored() const {
  if (empty()) return "";
  const auto header = read<Header>(0);
  if (header.step != 0) return {block_.get(), size_of(header)};
  return std::string(block_.get(), sizeof header) + to_bytes(unpacked());
}

PackedWaypoints PackedWaypoints::from_stored(std::string_view bytes) {
  PackedWaypoints waypoints;
  if (bytes.empty()) return waypoints;
  Header header;
  std::tie(header.end, header.step, header.count) =
      from_bytes<std::tuple<Vec2, float, std::uint32_t>>(bytes);
  if (header.step == 0)
    return PackedWaypoints(from_bytes<std::vector<Waypoint>>(bytes.substr(sizeof header)));
  if (header.count == 0 || bytes.size() != size_of(header))
    throw InputError("a stored route is damaged");
  waypoints.copy_block(bytes.data(), bytes.size());
  return waypoints;
}

}  // namespace throng::city
