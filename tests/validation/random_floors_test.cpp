// What must hold on any floor. THRONG_FLOORS sets how many random ones are tried.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <optional>
#include <span>

#include "tests/support/random_floor.h"
#include "tests/support/test_world.h"

namespace throng::tests {
namespace {

/// A person's position at each tick.
using Track = std::span<const Vec2>;

constexpr Tick time_to_leave = 600 * ticks_per_second;
/// Going round a pillar or a queue takes nobody this far from a door that they make for.
constexpr float far_back = 4;
constexpr int max_changes_of_door = 2;

std::map<PersonId, Line> walk_until_empty(TestWorld& world) {
  const Vec2 origin{static_cast<float>(world.run.origin().x()),
                    static_cast<float>(world.run.origin().y())};
  std::map<PersonId, Line> tracks;
  const auto is_empty = [&] {
    for (const agentlib::Body& body : world.bodies()) {
      tracks[body.id].push_back(origin + body.position);
    }
    return world.count(agentlib::Presence::gone) == world.population.people().size();
  };
  EXPECT_TRUE(world.step_until(is_empty, time_to_leave))
      << world.count(agentlib::Presence::outdoors) << " people never arrive";
  return tracks;
}

bool enters_a_wall(Track track, const Shape& walkable) {
  constexpr float least_clearance = 0.1F;
  const auto touches_wall = [&](Vec2 from, Vec2 to) {
    const Segment step{from, to};
    const Box reach = step.bounds().grown(least_clearance);
    return walkable.any_edge([&](const Segment& wall) {
      return reach.overlaps(wall.bounds()) && gap_between(wall, step) < least_clearance;
    });
  };
  return !walkable.contains(track.front()) ||
         std::ranges::adjacent_find(track, touches_wall) != track.end();
}

/// The doors that had a queue at some time, which is a reason to change to another.
std::vector<Segment> doors_with_queues(const std::map<PersonId, Line>& tracks,
                                       std::vector<Segment> doors) {
  constexpr std::ptrdiff_t queue_size = 6;
  constexpr float queue_radius = 2;
  std::erase_if(doors, [&](const Segment& door) {
    for (Tick tick = 0; tick < time_to_leave; tick += ticks_per_second) {
      const auto is_near = [&](const auto& entry) {
        return tick < entry.second.size() && door.distance_to(entry.second[tick]) < queue_radius;
      };
      if (std::ranges::count_if(tracks, is_near) >= queue_size) return false;
    }
    return true;
  });
  return doors;
}

/// Returns the ticks at which the track last goes far back from a door, and turns to it again.
std::optional<std::pair<std::size_t, std::size_t>> last_retreat(Track track, const Segment& door) {
  std::size_t turn = track.size() - 1;
  for (std::size_t tick = turn; tick-- > 0;) {
    const float gain = door.distance_to(track[turn]) - door.distance_to(track[tick]);
    if (gain > far_back) return std::pair{tick, turn};
    if (gain < 0) turn = tick;
  }
  return std::nullopt;
}

/// Whether a way through one room leads to `door`, at most by way of others that had a queue.
bool is_purposeful(Track track, const Segment& door, std::span<const Segment> queues, int changes) {
  const auto retreat = last_retreat(track, door);
  if (!retreat) return true;
  const auto explains_it = [&](const Segment& other) {
    const auto [start, turn] = *retreat;
    return other.distance_to(track[turn]) < other.distance_to(track[start]) &&
           is_purposeful(track.first(turn), other, queues, changes - 1);
  };
  return changes > 0 && std::ranges::any_of(queues, explains_it);
}

/// The rooms are convex, so within one the straight distance to a door is a fair guide.
bool goes_back_without_reason(Track track, std::span<const Segment> doors,
                              std::span<const Segment> queues) {
  std::size_t entered = 0;
  for (std::size_t tick = 1; tick < track.size(); ++tick) {
    for (const Segment& door : doors) {
      if (!door.intersection({track[tick - 1], track[tick]})) continue;
      if (!is_purposeful(track.subspan(entered, tick + 1 - entered), door, queues,
                         max_changes_of_door))
        return true;
      entered = tick;
    }
  }
  return false;
}

/// A walk at 1 m/s through the points.
Line walk_by(const Line& points) {
  Line track;
  for (std::size_t next = 1; next < points.size(); ++next) {
    const Segment leg{points[next - 1], points[next]};
    const int steps = floor_to_int(leg.length() * ticks_per_second);
    for (int step = 0; step < steps; ++step) {
      track.push_back(leg.at(static_cast<float>(step) / static_cast<float>(steps)));
    }
  }
  return track;
}

TEST(RandomFloorChecks, FindATourOfTheRoomAndAStepThroughAWall) {
  const std::vector<Segment> doors{{{0, 0}, {1, 0}}, {{10, 0}, {11, 0}}};
  const Line tour = walk_by({{0.5F, 2}, {0.5F, 9}, {0.5F, -1}});
  EXPECT_TRUE(goes_back_without_reason(tour, doors, doors));
  const Line change = walk_by({{7, 3}, {1, 2}, {10.5F, 1}, {10.5F, -1}});
  EXPECT_FALSE(goes_back_without_reason(change, doors, doors));
  EXPECT_TRUE(goes_back_without_reason(change, doors, {}));

  const Shape room = Shape::of({{0, 0}, {12, 10}});
  EXPECT_TRUE(enters_a_wall(change, room));
  EXPECT_FALSE(enters_a_wall(walk_by({{1, 1}, {11, 1}}), room));
}

Seed floor_count() {
  const char* given = secure_getenv("THRONG_FLOORS");
  return given != nullptr ? std::stoul(given) : 24;
}

class RandomFloors : public testing::TestWithParam<Seed> {};

TEST_P(RandomFloors, AllArriveAndNobodyGoesFarBackOrEntersAWall) {
  const RandomFloor floor = random_floor(GetParam());
  TestWorld world(floor.scenario);
  const std::map<PersonId, Line> tracks = walk_until_empty(world);
  const std::vector<Segment> queues = doors_with_queues(tracks, floor.doors);
  for (const auto& [person, track] : tracks) {
    EXPECT_FALSE(enters_a_wall(track, floor.walkable)) << agentlib::name_of(person);
    EXPECT_FALSE(goes_back_without_reason(track, floor.doors, queues)) << agentlib::name_of(person);
  }
  if (HasFailure()) ADD_FAILURE() << "The scenario is:\n" << floor.scenario;
}

INSTANTIATE_TEST_SUITE_P(Seeded, RandomFloors, testing::Range<Seed>(0, floor_count()));

}  // namespace
}  // namespace throng::tests
