#include "base/random.h"
#include "tests/support/expect.h"
#include "tests/support/object_test_world.h"

namespace throng::city {
namespace {

using tests::wkt_box;

RouteAnswer route_in(const tests::TestWorld& world, Vec2 from, const std::string& goal) {
  const Vec2 origin{static_cast<float>(world.run.origin().x()),
                    static_cast<float>(world.run.origin().y())};
  return world.router.route({{from - origin}, {}, goal});
}

TEST(Router, TheNearestOfAKindIsTheNearestOnFoot) {
  // A wall 10 cm thick stands between the start and the exit that is nearer as the crow flies.
  const tests::TestWorld world(
      "[city]\nwalkable = 'POLYGON ((0 0, 10 0, 10 28, 10.1 28, 10.1 0, 20 0, 20 30, 0 30, 0 0))'\n"
      "[[place]]\nname = 'behind'\nkind = 'exit'\narea = " +
      wkt_box(11, 1, 12, 2) +
      "\n[[place]]\nname = 'along'\nkind = 'exit'\narea = " + wkt_box(1, 20, 2, 21));
  EXPECT_EQ(route_in(world, {9, 1}, "exit").route.place, PlaceId{1});
  EXPECT_NEAR(route_in(world, {9, 1}, "behind").route.length(), 54.5, 1.5);
}

TEST(Router, ANarrowDoorIsOpenWhereverItFallsOnTheCells) {
  for (const double left : {4.0, 4.03, 4.05, 4.08}) {
    const tests::TestWorld world(
        fmt::format("[city]\nwalkable = 'POLYGON ((0 0, 9 0, 9 5, {1} 5, {1} 5.1, 9 5.1, 9 9, 0 9, "
                    "0 5.1, {0} 5.1, {0} 5, 0 5, 0 0))'\n"
                    "[[place]]\nname = 'out'\narea = {2}",
                    left, left + 0.6, wkt_box(0, 8, 1, 9)));
    EXPECT_EQ(route_in(world, {1, 1}, "out").failure, "") << left;
  }
}

TEST(Router, AWayOverManyTilesIsNearlyTheShortest) {
  const tests::TestWorld world(
      "[city]\nwalkable = 'POLYGON ((0 0, 400 0, 400 300, 0 300, 0 0), (190 20, 210 20, 210 200, "
      "190 200, 190 20))'\n"
      "[[place]]\nname = 'far'\narea = " +
      wkt_box(389, 149, 391, 151));
  const float shortest = distance({10, 150}, {190, 200}) + 20 + distance({210, 200}, {389, 151});
  const float found = route_in(world, {10, 150}, "far").route.length();
  EXPECT_GT(found, shortest);
  EXPECT_LT(found, shortest * 1.03F);
}

TEST(Router, SaysWhyThereIsNoRoute) {
  const Router router(tests::town());
  const Position start{tests::town().city().spawn_points.front().point};
  EXPECT_THAT(router.route({start, {}, "musem"}).failure,
              testing::HasSubstr("did you mean \"museum\"?"));
  EXPECT_EQ(router.route({{{5000, 0}}, {}, "museum"}).failure,
            "the start is not on walkable ground");
  EXPECT_EQ(router.route({{{NAN, 0}}, {}, "museum"}).failure, "the start is outside the city");
  EXPECT_EQ(router.route({start, {99'999}, ""}).failure, "there is no place number 99999");
}

TEST(Router, ARouteIsTheSameWhateverWasAskedBefore) {
  const Atlas& atlas = tests::town();
  Random random(1, 0, 0, "test");
  std::vector<RouteQuery> queries(300);
  for (RouteQuery& query : queries) {
    query = {{atlas.city().spawn_points[random.below(atlas.city().spawn_points.size())].point},
             {random.below(atlas.city().places.size())},
             "",
             random.below(2) == 0 ? "" : "near walls"};
  }
  const std::vector<RouteAnswer> forwards = Router(atlas).route_all(queries);
  const Router router(atlas);
  for (std::size_t index = queries.size(); index-- > 0;) {
    ASSERT_EQ(forwards[index].failure, "");
    ASSERT_EQ(to_bytes(router.route(queries[index]).route), to_bytes(forwards[index].route));
  }
}

TEST(Router, NoLegOrGateInTheTownCrossesAWall) {
  const Atlas& atlas = tests::town();
  const Router router(atlas);
  Random random(1, 0, 0, "test");
  for (int trial = 0; trial < 300; ++trial) {
    const Vec2 start =
        atlas.city().spawn_points[random.below(atlas.city().spawn_points.size())].point;
    const PlaceId goal{random.below(atlas.city().places.size())};
    const Route route = router.route({{start}, goal, ""}).route;
    ASSERT_EQ(route.place, goal);
    EXPECT_EQ(route.waypoints.front().point, start);
    for (std::size_t i = 1; i < route.waypoints.size(); ++i) {
      EXPECT_TRUE(atlas.walls().is_clear({route.waypoints[i - 1].point, route.waypoints[i].point}));
      EXPECT_TRUE(atlas.walls().is_clear(route.gate_at(i)));
    }
  }
}

TEST(Router, NoGateLiesAlongTheWallBesideADoorway) {
  const tests::TestWorld world(tests::walled_yard_scenario(4, ""));
  const Vec2 origin{static_cast<float>(world.run.origin().x()),
                    static_cast<float>(world.run.origin().y())};
  const Route route = world.router.route({{Vec2{10.7F, 5.9F} - origin}, {}, "east"}).route;
  ASSERT_EQ(route.waypoints.size(), 3);
  for (const Vec2 end : {route.gate_at(1).from, route.gate_at(1).to}) {
    EXPECT_TRUE(world.atlas.walls(ground_level).is_clear({end, route.waypoints[2].point}));
  }
}

}  // namespace
}  // namespace throng::city
