#include "tests/support/expect.h"
#include "tests/support/test_world.h"

namespace throng::city {
namespace {

using tests::TestWorld;
using tests::wkt_box;

/// A hall with two pillars, and a yard behind a wall with doors at x = 10.5 and x = 35.5.
std::string hall(const std::string& more = "") {
  return "[city]\nwalkable = 'POLYGON ((0 0, 40 0, 40 20, 36 20, 36 21, 40 21, 40 30, 0 30, 0 21, "
         "10 21, 10 20, 0 20, 0 0), (11 20, 35 20, 35 21, 11 21, 11 20), "
         "(2 12, 3 12, 3 13, 2 13, 2 12), (19 12, 20 12, 20 13, 19 13, 19 12))'\n"
         "[[place]]\nname = 'out'\narea = " +
         wkt_box(0, 28, 14, 30) + "\n" + more;
}

/// Routes from the back of the hall, in the scenario's coordinates.
class JammedHall {
 public:
  explicit JammedHall(const std::string& more = "") : world_(hall(more)) { world_.step(10); }

  /// Adds a queue 8 m deep before the door at that x.
  void jam(float x, float speed) {
    const Vec2 corner = (Vec2{x - 4, 12} - origin_) / Jam::cell_size;
    for (int row = 0; row < 4; ++row) {
      for (int column = 0; column < 5; ++column) {
        jams_.push_back({ground_level, floor_to_int(corner.y) + row + 1,
                         floor_to_int(corner.x) + column, 4, speed});
      }
    }
    router_.set_congestion(Congestion(jams_));
  }

  Route route(const Route& present = {}, float min_gain = 0) const {
    RouteQuery query{.from = {Vec2{11, 6} - origin_}, .goal = "out", .min_gain = min_gain};
    for (std::size_t leg = 1; leg < present.waypoints.size(); ++leg) {
      query.present_route.push_back({present.waypoints[leg].point});
    }
    return router_.route(query).route;
  }

  bool takes_far_door(const Route& route) const {
    return std::ranges::any_of(route.waypoints,
                               [&](const Waypoint& at) { return (at.point + origin_).x > 34; });
  }

 private:
  TestWorld world_;
  Vec2 origin_{static_cast<float>(world_.run.origin().x()),
               static_cast<float>(world_.run.origin().y())};
  Router router_{world_.city.atlas()};
  std::vector<Jam> jams_;
};

TEST(JamAvoidance, ARouteDoesNotCreepRoundAQueueToItsDoor) {
  JammedHall only_door("[[change]]\nobstacle = 'shutter'\narea = " + wkt_box(34, 19, 37, 22));
  const Route usual = only_door.route();
  only_door.jam(10.5F, 0.05F);
  EXPECT_EQ(only_door.route().length(), usual.length());
  EXPECT_TRUE(only_door.route(usual).empty());
}

TEST(JamAvoidance, AnotherDoorIsTakenOnlyForARealGain) {
  JammedHall slow;
  slow.jam(10.5F, 0.3F);
  EXPECT_FALSE(slow.takes_far_door(slow.route()));

  JammedHall stopped;
  const Route usual = stopped.route();
  stopped.jam(10.5F, 0.05F);
  EXPECT_TRUE(stopped.takes_far_door(stopped.route()));
  EXPECT_TRUE(stopped.takes_far_door(stopped.route(usual, 10)));
  EXPECT_TRUE(stopped.route(usual, 160).empty());
}

TEST(JamAvoidance, NobodySwingsBackForASmallGain) {
  JammedHall halls;
  halls.jam(10.5F, 0.05F);
  const Route by_far_door = halls.route();
  ASSERT_TRUE(halls.takes_far_door(by_far_door));
  halls.jam(35.5F, 0.05F);
  EXPECT_FALSE(halls.takes_far_door(halls.route())) << "the near door is now a little quicker";
  EXPECT_TRUE(halls.route(by_far_door, 40).empty());
}

TEST(BlockedWays, ChangesThatOpenNothingCostNoRoutes) {
  TestWorld world(hall("[[crowd]]\npeople = 100\ngoal = 'out'\narea = " + wkt_box(0, 0, 40, 10) +
                       "\n[[change]]\nclose = 'out'"));
  world.step(200);
  const std::size_t before = world.routes_requested;
  for (int round = 0; round < 5; ++round) {
    world.say("add obstacle van at 30, 25 radius 1");
    world.step(10);
    world.say("remove obstacle van");
    world.step(10);
  }
  EXPECT_EQ(world.routes_requested, before);
  world.say("reopen out");
  world.step(30);
  EXPECT_EQ(world.routes_requested, before + 100);
  EXPECT_EQ(world.events_of("unblocked").size(), 100);
}

}  // namespace
}  // namespace throng::city
