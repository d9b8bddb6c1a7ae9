#include "agentlib/observe/jams.h"

#include <map>

namespace throng::agentlib {
namespace {

constexpr int min_jam_people = 4;
constexpr float max_jam_speed = 0.7F;
/// The speed at which a walker is assumed to get past standing people.
constexpr float standing_pass_speed = 0.5F;

/// Speed towards the aim in whole mm/s, so that a sum does not depend on the order of bodies.
int forward_speed_of(const Body& body) {
  const float speed = body.desired_speed > 0 ? dot(body.velocity, unit(body.aim - body.position))
                                             : standing_pass_speed;
  return static_cast<int>(speed * 1000);
}

}  // namespace

std::vector<city::Jam> find_jams(const Bodies& bodies, Slot first_slot, Slot end_slot) {
  static_assert(city::Jam::cell_size == model::neighbour_range,
                "a jam's cell is then two cells of the bodies' grid, whose bodies are one run");
  const std::span<const std::uint32_t> keys = bodies.keys().first(end_slot);
  std::vector<city::Jam> jams;
  for (Slot first = first_slot, end = first_slot; first < keys.size(); first = end) {
    while (end < keys.size() && keys[end] / 2 == keys[first] / 2) {
      ++end;
    }
    if (end - first < min_jam_people) continue;
    std::map<Level, std::pair<int, int>> count_and_speed;
    for (Slot slot = first; slot < end; ++slot) {
      auto& [count, forward_speed] = count_and_speed[bodies.columns().level[slot]];
      ++count;
      forward_speed += forward_speed_of(bodies.at(slot));
    }
    const Vec2 cell = bodies.position_at(first) / city::Jam::cell_size;
    for (const auto& [level, sums] : count_and_speed) {
      const auto count = static_cast<float>(sums.first);
      const float speed = std::max(static_cast<float>(sums.second) / 1000 / count, 0.0F);
      if (sums.first >= min_jam_people && speed < max_jam_speed)
        jams.push_back({level, floor_to_int(cell.y), floor_to_int(cell.x),
                        count / square(city::Jam::cell_size), speed});
    }
  }
  return jams;
}

}  // namespace throng::agentlib
