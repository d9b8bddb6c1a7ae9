#include "tests/expect.h"
#include "tests/scenes.h"

namespace throng::city {
namespace {

using tests::Scene;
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
float northmost(Scene& scene) {
  float north = 0;
  EXPECT_TRUE(scene.step_until(
      [&] {
        north = std::max(north, scene.positions().at(0).y);
        return !scene.outcomes.empty();
      },
      3000));
  return north;
}

TEST(Profiles, ARouteIsTheCheapestNotTheShortest) {
  Scene plain(ring(change("tag = 'mud'")));
  EXPECT_LT(northmost(plain), 10);
  Scene fussy(ring("profile = 'clean shoes'" + change("tag = 'mud'") +
                   "\n[[profile]]\nname = 'Clean Shoes'\nweights = { mud = 20 }"));
  EXPECT_GT(northmost(fussy), 26);
  Scene lured(ring("[[change]]\ntag = 'prefer'\narea = " + wkt_box(-1, 4.5, 121, 31)));
  EXPECT_GT(northmost(lured), 26);
  EXPECT_REFUSED(Scene(ring("profile = 'step fre'")), "did you mean \"step free\"?");
}

TEST(Profiles, OneKeepsNearWalls) {
  const auto farthest_from_a_wall = [](const char* profile) {
    Scene scene("[city]\nwalkable = " + wkt_box(0, 0, 40, 40) +
                "\n[[place]]\nname = 'end'\narea = " + wkt_box(38, 38, 40, 40) +
                "\n[[crowd]]\npositions = [[1, 1]]\ngoal = 'end'\nprofile = '" + profile + "'");
    float farthest = 0;
    EXPECT_TRUE(scene.step_until(
        [&] {
          const Vec2 at = scene.positions().at(0);
          farthest = std::max(farthest, std::min({at.x, at.y, 40 - at.x, 40 - at.y}));
          return !scene.outcomes.empty();
        },
        1500));
    return farthest;
  };
  EXPECT_GT(farthest_from_a_wall("default"), 15);
  EXPECT_LT(farthest_from_a_wall("near_walls"), 4);
}

TEST(Changes, SomebodyWhoseWayIsBarredFindsAnother) {
  for (const char* keys : {"at = '10s'\nclose = 'works'", "at = '10s'\nobstacle = 'works'"}) {
    Scene scene(ring(change(keys)));
    EXPECT_GT(northmost(scene), 26) << keys;
    EXPECT_EQ(scene.crowds.trips().started, 1);
    EXPECT_EQ(scene.crowds.trips().arrived, 1);
    EXPECT_EQ(scene.tiles_rebuilt, 1);
  }
}

TEST(Changes, AGoalThatIsCutOffIsReportedAndNotWalkedTowards) {
  Scene scene(ring(change("at = '5s'\nclose = 'a'") + change("at = '5s'\nobstacle = 'b'", 25)));
  scene.step(600);
  ASSERT_EQ(scene.outcomes.size(), 1);
  EXPECT_EQ(scene.outcomes[0].failure, "there is no way on foot to \"end\"");
  EXPECT_EQ(scene.crowds.trips().failed, 1);
  EXPECT_LT(scene.positions()[0].x, 15);
}

TEST(Changes, WhoeverIsCaughtInsideWalksOut) {
  for (const char* keys : {"close = 'a'", "obstacle = 'a'"}) {
    Scene scene(
        ring(std::string("[[change]]\nat = 1\n") + keys + "\narea = " + wkt_box(-1, -1, 9, 6)));
    northmost(scene);
    EXPECT_EQ(scene.crowds.trips().arrived, 1) << keys;
  }
}

TEST(Changes, LiftingOneRestoresTheWay) {
  Scene scene(ring(change("obstacle = 'van'") + "\n[[change]]\nremove = 'Van'"));
  EXPECT_LT(northmost(scene), 10);
  EXPECT_REFUSED(Scene(ring(change("obstacle = 'van'") + "\n[[change]]\nremove = 'vam'")),
                 "there is no obstacle named \"vam\"; did you mean \"van\"?");
}

TEST(Changes, AClosedStreetCanStillBeCrossedAtItsJunctions) {
  const Scene scene("[run]\ntown = 3\n[[change]]\nclose = 'market avenue'");
  const auto length_of = [&](Vec2 from, Vec2 to) {
    return scene.router.route({.from = {from}, .point = Position{to}}).route.length();
  };
  EXPECT_NEAR(length_of({0, 54.5F}, {100, 54.5F}), 100, 3);
  EXPECT_GT(length_of({40, -145.5F}, {40, 145.5F}), 380);
  EXPECT_EQ(scene.router.route({.from = {{0, 54.5F}}, .point = Position{{54.5F, 0}}}).failure,
            "there is no way on foot to that point");
  const RoadRoute drive =
      scene.city.road_router().route(Traveller::car, {{50, -150}}, std::array{Vec2{50, 150}}, 1);
  EXPECT_GT(drive.answer.route.length(), 450);
  EXPECT_LT(scene.tiles_rebuilt, scene.atlas.city().tiles.size() / 3);
}

}  // namespace
}  // namespace throng::city
