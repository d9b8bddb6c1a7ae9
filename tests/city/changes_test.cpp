#include "tests/support/expect.h"
#include "tests/support/test_world.h"

namespace throng::city {
namespace {

using tests::TestWorld;
using tests::wkt_box;

/// A ring of corridors 4 m wide. Somebody at its south-west corner is nearer the goal by the south
/// side.
std::string ring(const std::string& more) {
  return "[city]\nwalkable = 'POLYGON ((0 0, 120 0, 120 30, 0 30, 0 0), (4 4, 116 4, 116 26, 4 26, "
         "4 4))'\n"
         "[[place]]\nname = 'end'\narea = " +
         wkt_box(116, 5, 120, 8) + "\n[[crowd]]\npositions = [[2, 2]]\nspeed = 2\ngoal = 'end'\n" +
         more;
}

std::string change(const std::string& keys, double south = -1) {
  return "\n[[change]]\n" + keys + "\narea = " + wkt_box(60, south, 70, south + 6);
}

/// Steps to the end of the journey, and returns how far north the walker came.
float northmost(TestWorld& world) {
  float north = 0;
  EXPECT_TRUE(world.step_until(
      [&] {
        north = std::max(north, world.positions().at(0).y);
        return !world.outcomes.empty();
      },
      3000));
  return north;
}

TEST(Profiles, ARouteIsTheCheapestNotTheShortest) {
  TestWorld plain(ring(change("tag = 'mud'")));
  EXPECT_LT(northmost(plain), 10);
  TestWorld fussy(ring("profile = 'clean shoes'" + change("tag = 'mud'") +
                       "\n[[profile]]\nname = 'Clean Shoes'\nweights = { mud = 20 }"));
  EXPECT_GT(northmost(fussy), 26);
  TestWorld lured(ring("[[change]]\ntag = 'prefer'\narea = " + wkt_box(-1, 4.5, 121, 31)));
  EXPECT_GT(northmost(lured), 26);
  EXPECT_REFUSED(TestWorld(ring("profile = 'step fre'")), "did you mean \"step free\"?");
}

TEST(Profiles, OneKeepsNearWalls) {
  const auto farthest_from_a_wall = [](const char* profile) {
    TestWorld world("[city]\nwalkable = " + wkt_box(0, 0, 40, 40) +
                    "\n[[place]]\nname = 'end'\narea = " + wkt_box(38, 38, 40, 40) +
                    "\n[[crowd]]\npositions = [[1, 1]]\ngoal = 'end'\nprofile = '" + profile + "'");
    float farthest = 0;
    EXPECT_TRUE(world.step_until(
        [&] {
          const Vec2 at = world.positions().at(0);
          farthest = std::max(farthest, std::min({at.x, at.y, 40 - at.x, 40 - at.y}));
          return !world.outcomes.empty();
        },
        1500));
    return farthest;
  };
  EXPECT_GT(farthest_from_a_wall("default"), 15);
  EXPECT_LT(farthest_from_a_wall("near_walls"), 4);
}

TEST(Changes, SomebodyWhoseWayIsBarredFindsAnother) {
  for (const char* keys : {"at = '10s'\nclose = 'works'", "at = '10s'\nobstacle = 'works'"}) {
    TestWorld world(ring(change(keys)));
    EXPECT_GT(northmost(world), 26) << keys;
    EXPECT_EQ(world.crowds.trips().started, 1);
    EXPECT_EQ(world.crowds.trips().arrived, 1);
    EXPECT_EQ(world.tiles_rebuilt, 1);
  }
}

TEST(Changes, AGoalThatIsCutOffIsReportedAndNotWalkedTowards) {
  TestWorld world(ring(change("at = '5s'\nclose = 'a'") + change("at = '5s'\nobstacle = 'b'", 25)));
  world.step(600);
  ASSERT_EQ(world.events_of("blocked").size(), 1);
  EXPECT_EQ(world.events_of("blocked")[0].why, "there is no way on foot to \"end\"");
  EXPECT_TRUE(world.outcomes.empty());
  EXPECT_LT(world.positions()[0].x, 15);
}

TEST(Changes, WhoeverIsCaughtInsideWalksOut) {
  for (const char* keys : {"close = 'a'", "obstacle = 'a'"}) {
    TestWorld world(
        ring(std::string("[[change]]\nat = 1\n") + keys + "\narea = " + wkt_box(-1, -1, 9, 6)));
    northmost(world);
    EXPECT_EQ(world.crowds.trips().arrived, 1) << keys;
  }
}

TEST(Changes, LiftingOneRestoresTheWay) {
  TestWorld world(ring(change("obstacle = 'van'") + "\n[[change]]\nremove = 'Van'"));
  EXPECT_LT(northmost(world), 10);
  EXPECT_REFUSED(TestWorld(ring(change("obstacle = 'van'") + "\n[[change]]\nremove = 'vam'")),
                 "there is no obstacle named \"vam\"; did you mean \"van\"?");
}

TEST(Changes, AClosedStreetCanStillBeCrossedAtItsJunctions) {
  const TestWorld world("[run]\ntown = 3\n[[change]]\nclose = 'market avenue'");
  const auto length_of = [&](Vec2 from, Vec2 to) {
    return world.router.route({.from = {from}, .point = Position{to}}).route.length();
  };
  EXPECT_NEAR(length_of({0, 54.5F}, {100, 54.5F}), 100, 3);
  EXPECT_GT(length_of({40, -145.5F}, {40, 145.5F}), 380);
  EXPECT_EQ(world.router.route({.from = {{0, 54.5F}}, .point = Position{{54.5F, 0}}}).failure,
            "there is no way on foot to that point");
  const RoadRoute drive =
      world.city.road_router().route(TravelMode::car, {{50, -150}}, std::array{Vec2{50, 150}}, 1);
  EXPECT_GT(drive.answer.route.length(), 450);
  EXPECT_LT(world.tiles_rebuilt, world.atlas.city().tiles.size() / 3);
}

}  // namespace
}  // namespace throng::city
