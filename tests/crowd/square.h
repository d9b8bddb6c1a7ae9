#pragma once

#include "tests/support/expect.h"
#include "tests/support/figures.h"
#include "tests/support/test_world.h"

namespace throng::tests {

/// A square of 60 m with the places `north`, `east` and `spot`, and a crowd named `we` that starts
/// in the south-west. Its other keys, and any further tables, follow.
inline std::string square_with(int people, const std::string& rest) {
  return fmt::format(
      "[city]\nwalkable = {}\n[[place]]\nname = 'north'\narea = {}\n[[place]]\nname = 'east'\narea "
      "= {}\n"
      "[[place]]\nname = 'spot'\narea = {}\n[[crowd]]\nname = 'we'\npeople = {}\narea = {}\n{}\n",
      wkt_box(0, 0, 60, 60), wkt_box(2, 50, 12, 60), wkt_box(50, 2, 60, 12),
      wkt_box(29.5, 29.5, 30.5, 30.5), people,
      wkt_box(1, 1, people > 20 ? 15 : 5, people > 20 ? 15 : 5), rest);
}

inline constexpr Vec2 north{7, 55};
inline constexpr Vec2 east{55, 7};
inline constexpr Vec2 spot{30, 30};

/// Whether the middle of a group or crowd comes that near a point in time.
inline bool reaches(TestWorld& world, const std::string& name, Vec2 point, float within = 6,
                    Tick max_ticks = 1200) {
  return world.step_until(
      [&] { return distance(centre_of(world.positions_of(name)), point) < within; }, max_ticks);
}

inline std::size_t count_in_pose(const TestWorld& world, agentlib::Pose pose) {
  const std::vector<agentlib::Person> people = world.people();
  return std::count_if(people.begin(), people.end(),
                       [&](const auto& person) { return person.pose() == pose; });
}

}  // namespace throng::tests
