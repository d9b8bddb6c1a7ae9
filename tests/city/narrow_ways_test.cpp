// The walls that bodies feel and the navmesh that routes know must agree.

#include "agentlib/motion/wall_avoidance.h"
#include "base/geometry_3d.h"
#include "base/random.h"
#include "base/region/region.h"
#include "city/mesh/builder/gaps.h"
#include "tests/support/expect.h"
#include "tests/support/map_sketch.h"
#include "tests/support/test_world.h"

namespace throng::city {
namespace {

/// Maps and drawings get cells of different sizes.
City city_of_floor(const Region& floor, bool is_authored) {
  CityDraft draft = draft_floor(floor.shape(), {});
  draft.city.is_authored = is_authored;
  draft.spawn_candidates.clear();
  return compile(draft);
}

Region strip(Vec2 from, Vec2 to, float width) {
  return Region::along(std::array{from, to}, width / 2, Region::EndCap::flat);
}

Route route_between(const Router& router, Vec2 from, Vec2 to) {
  const Route route = router.route({.from = {from}, .point = Position{to}}).route;
  // A route may end beside a point that it cannot reach.
  return !route.empty() && distance(route.waypoints.back().point, to) < 0.3F ? route : Route();
}

/// The connected parts of the ground on which a disc's centre can be.
std::vector<Shape> parts_free_for(float radius, const Region& floor) {
  std::vector<Region> bands;
  floor.shape().for_each_edge([&](const Segment& edge) {
    bands.push_back(Region::along(std::array{edge.from, edge.to}, radius));
  });
  std::vector<Shape> parts;
  for (const Ring& ring : (floor - Region::union_of(std::move(bands))).shape().rings) {
    if (signed_area(ring) > 0) parts.emplace_back();
    parts.back().rings.push_back(ring);
  }
  return parts;
}

TEST(NarrowWays, NoBodyIsPressedThroughAGapThatRoutesTakeForClosed) {
  const auto gets_through = [](float width) {
    const WallGrid walls(
        std::array{Segment{{0, -5}, {0, -width / 2}}, Segment{{0, width / 2}, {0, 5}}});
    Random random(1, 0, 0, "push");
    Vec2 body{-1, 0};
    for (int tick = 0; tick < 5000 && body.x < 0.1F; ++tick) {
      const Vec2 push = random.near(unit(Vec2{0.3F, 0} - body) * 0.1F, 0.1F);
      body += agentlib::slide_along_walls(walls.near(body), body, push);
    }
    return body.x >= 0.1F;
  };
  EXPECT_FALSE(gets_through(min_passable_width - 0.001F));
  EXPECT_TRUE(gets_through(min_passable_width + 0.005F));
}

TEST(NarrowWays, NoGapHoldsABodyFast) {
  for (float width = 0.2F; width < 0.42F; width += 0.004F) {
    const WallGrid walls(std::array{Segment{{-5, 0}, {5, 0}}, Segment{{5, width}, {-5, width}}});
    Vec2 body{0, width / 2};
    for (int tick = 0; tick < 30; ++tick) {
      body += agentlib::slide_along_walls(walls.near(body), body, {0.1F, 0.01F});
    }
    EXPECT_GT(body.x, 2) << width;
  }
}

// Bars and posts are strewn over the corner of four tiles, as walls or as obstacles in a run.
TEST(NarrowWays, RoutesConnectExactlyTheGroundThatABodyCanReach) {
  std::size_t connected = 0;
  std::size_t apart = 0;
  for (Seed seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed, 0, 0, "clutter");
    const Box hall = Box::around(random.near({}, 3), 6);
    const bool adds_obstacles = seed % 2 == 0;
    std::vector<Patch> clutter;
    Region floor(Shape::of(hall));
    for (int count = 0; count < 45; ++count) {
      const Vec2 from = random.in(hall);
      const Region bar = strip(from, random.near(from, 4), random.uniform(0.05F, 0.8F));
      clutter.push_back({ground_level, bar.shape()});
      floor = floor - bar;
    }
    Atlas atlas(
        city_of_floor(adds_obstacles ? Region(Shape::of(hall)) : floor | Region(), seed % 4 < 2));
    if (adds_obstacles) atlas.apply({{CityEdit::Kind::obstacle, "clutter", clutter}});
    const Router router(atlas);

    // The two radii differ by more than the error of a polygon that stands for a circle.
    const std::vector<Shape> surely = parts_free_for(0.203F, floor);
    const std::vector<Shape> at_most = parts_free_for(0.193F, floor);
    const auto part_at = [](const std::vector<Shape>& parts, Vec2 point) {
      return std::ranges::find_if(parts, [&](const Shape& part) { return part.contains(point); });
    };
    std::vector<Vec2> points;
    while (points.size() < 20) {
      if (const Vec2 point = random.in(hall); atlas.has_standing_room({point}))
        points.push_back(point);
    }
    for (const Vec2 from : points) {
      for (const Vec2 to : points) {
        const auto part = part_at(surely, from);
        if (from == to || part == surely.end() || part->area() < 0.2F) continue;
        const Route route = router.route({.from = {from}, .point = Position{to}}).route;
        const bool arrives = !route.empty() && distance(route.waypoints.back().point, to) < 0.15F;
        const std::string pair = fmt::format("{} {} to {} {}", from.x, from.y, to.x, to.y);
        if (part->contains(to)) {
          ASSERT_FALSE(route.empty()) << pair;
          ++connected;
        } else if (part_at(at_most, from) != part_at(at_most, to)) {
          ASSERT_FALSE(arrives) << pair;
          ++apart;
        }
      }
    }
  }
  EXPECT_GT(connected, 800);
  EXPECT_GT(apart, 800);
}

TEST(NarrowWays, AWindingPathOverTileBordersIsOpenAtAnyAngle) {
  for (Seed seed = 0; seed < 24; ++seed) {
    Random random(seed, 0, 0, "path");
    const float width = std::array{0.5F, 0.6F, 0.8F, 0.9F, 1.0F, 1.2F}.at(seed % 6);
    float heading = random.uniform(0, 360);
    Line path{random.near({}, 2) - direction_of(heading) * 8};
    for (int leg = 0; leg < 6; ++leg) {
      path.push_back(path.back() +
                     direction_of(heading + random.uniform(-60, 60)) * random.uniform(1, 9));
    }
    const Atlas atlas(city_of_floor(Region::along(path, width / 2), false));
    const Route route = route_between(Router(atlas), path.front(), path.back());
    ASSERT_FALSE(route.empty()) << seed;
    for (std::size_t leg = 1; leg < route.waypoints.size(); ++leg) {
      EXPECT_TRUE(atlas.walls().is_clear(route.leg_to(leg), 0.05F)) << seed << " " << leg;
    }
  }
}

TEST(NarrowWays, APathAlongATileBorderIsOpen) {
  for (const float width : {0.42F, 0.5F, 1.05F}) {
    for (const float offset : {-0.3F, -0.1F, 0.0F, 0.05F, 0.2F}) {
      const Vec2 from{-20, offset};
      const Vec2 to{20, -offset / 2};
      const Atlas atlas(city_of_floor(Region::along(std::array{from, to}, width / 2), false));
      EXPECT_FALSE(route_between(Router(atlas), from, to).empty()) << width << " " << offset;
    }
  }
}

TEST(NarrowWays, APathThroughTheCornerOfFourTilesIsOpen) {
  for (const float width : {0.42F, 0.5F, 1.02F}) {
    for (const Vec2 end : {Vec2{9, 9}, {9, -9}, {-4, 9}}) {
      const Atlas atlas(city_of_floor(Region::along(std::array{-end, end}, width / 2), false));
      EXPECT_FALSE(route_between(Router(atlas), -end, end).empty()) << width << " " << end.y;
    }
  }
}

TEST(NarrowWays, OnlyTheTilesWithANarrowWayGetAFinerMesh) {
  const Line bends{{10, 10}, {25, 17}, {40, 12}};
  const auto first_mesh_with = [&](float width) {
    const Region floor = Region::along(bends, 1.5F) | strip({70, 10}, {90, 30}, width);
    return city_of_floor(floor, false).tiles[{0}].mesh.data;
  };
  EXPECT_EQ(first_mesh_with(0.5F), first_mesh_with(3));
}

/// Two rooms, with a straight way of that width between them, and a wide one that bends north.
Region two_ways(float width, float wide_way_north) {
  const Line wide{{5, 5}, {5, wide_way_north}, {45, wide_way_north}, {45, 5}};
  return Region(Shape::of({{1, 1}, {9, 9}})) | Region(Shape::of({{41, 1}, {49, 9}})) |
         strip({5, 5}, {45, 5}, width) | Region::along(wide, 1);
}

TEST(NarrowWays, ARouteTakesAWideWayUnlessThatIsFarLonger) {
  const auto goes_straight = [](float width, float wide_way_north) {
    const Atlas atlas(city_of_floor(two_ways(width, wide_way_north), false));
    const Route route = route_between(Router(atlas), {4, 5}, {46, 5});
    EXPECT_FALSE(route.empty());
    return route.length() < 45;
  };
  EXPECT_FALSE(goes_straight(0.6F, 15));
  EXPECT_TRUE(goes_straight(1.2F, 15));
  EXPECT_TRUE(goes_straight(0.6F, 90));
}

TEST(NarrowWays, ARouteSqueezesThroughASlitOnlyToSaveALongWay) {
  const auto length_with_wall = [](float length) {
    const Region floor = Region(Shape::of({{1, 1}, {21, 49}})) - strip({11, 0}, {11, 3}, 0.2F) -
                         strip({11, 3.42F}, {11, length}, 0.2F);
    const Atlas atlas(city_of_floor(floor, true));
    return route_between(Router(atlas), {8, 3.2F}, {14, 3.2F}).length();
  };
  EXPECT_GT(length_with_wall(8), 10);
  EXPECT_NEAR(length_with_wall(45), 6, 0.5);
}

TEST(NarrowWays, AMapsNarrowWaysKeepTheirWidthAndStayConnected) {
  // A footway, steps up to a bridge that turns at once, steps down, and an alley with a door.
  const SketchedCity city(
      MapSketch()
          .line({{-40, -9}, {-20, 3}}, "highway=footway,width=0.5")
          .line({{-20, 3}, {-10, 9}}, "highway=steps,width=0.5,layer=1")
          .line({{-10, 9}, {0, -9}, {10, 0}}, "highway=footway,width=0.5,bridge=yes,layer=1")
          .line({{10, 0}, {10, 9}, {40, 9}}, "highway=footway,width=0.5")
          .box({{20, 9.25F}, {30, 20}}, "building=yes,name=Alley Inn,amenity=pub")
          .box({{20, -2}, {30, 8.75F}}, "building=garage"));
  const Route route = city.route({-39, -8.4F}, "Alley Inn").route;
  ASSERT_FALSE(route.empty());
  EXPECT_TRUE(std::ranges::count(route.waypoints, 1, &Waypoint::level) > 0);
  EXPECT_NEAR(city.atlas.walls().clearance({-30, -3}), 0.25, 0.02);
  EXPECT_FALSE(city.atlas.city().spawn_points.empty());
}

TEST(NarrowWays, ANarrowSidewalkKeepsItsStopAndCarriesOnOverABridge) {
  const std::string road = "highway=residential,width=6,sidewalk=both,sidewalk:both:width=0.6";
  const SketchedCity city(MapSketch()
                              .line({{-100, 0}, {-20, 0}}, road)
                              .line({{-20, 0}, {20, 0}}, road + ",bridge=yes,layer=1")
                              .line({{20, 0}, {100, 0}}, road)
                              .point({-60, 4}, "highway=bus_stop"));
  EXPECT_FALSE(city.is_walkable({-80, 3.8F}));
  EXPECT_EQ(std::ranges::count(city.atlas.city().props, "bus_stop", &Prop::kind), 1);
  for (const float side : {-3.3F, 3.3F}) {
    EXPECT_NEAR(route_between(city.router, {-50, side}, {50, side}).length(), 100, 2) << side;
  }
}

TEST(GeneratedGround, ASliverBetweenTwoKindsOfPavingDoesNotShatterTheNavmesh) {
  CityDraft draft = draft_floor(Shape::of({{2, 2}, {42, 42}}), {});
  draft.city.is_authored = false;
  for (const float side : {-1.0F, 1.0F}) {
    const Vec2 aside = left_of(unit({32, 24})) * (side * 2.05F);
    draft.raw_areas.push_back({side < 0 ? AreaKind::shared_street : AreaKind::crossing, "",
                               ground_level,
                               strip(Vec2{6, 10} + aside, Vec2{38, 34} + aside, 4).shape()});
  }
  const City city = compile(draft);
  const Navmesh navmesh(city);
  EXPECT_EQ(WalkGraph(navmesh, {}).networks().size(), 1);
  EXPECT_LT(navmesh.polygons_of({0}).size(), 100);
}

TEST(GeneratedGround, AScrapBetweenSidewalksAndAPathIsPaved) {
  // Each path cuts off the corner of two streets, which leaves a triangle behind their sidewalks.
  const SketchedCity city(
      MapSketch()
          .line(east_west, "highway=residential,width=6,sidewalk=both")
          .line({{0, -100}, {0, 0}, {0, 100}}, "highway=residential,width=6,sidewalk=both")
          .line({{4, 12}, {12, 4}}, "highway=footway,width=2")
          .line({{-4, -40}, {-40, -4}}, "highway=footway,width=2"));
  EXPECT_TRUE(city.is_walkable({6.4F, 6.4F}));
  EXPECT_FALSE(city.is_walkable({-14, -14}));
  EXPECT_FALSE(city.is_walkable({1, 30}));
}

TEST(GeneratedGround, AGapBetweenBuildingsIsEitherClosedToBodiesOrOpenToRoutes) {
  for (const float width : {0.3F, 0.42F, 0.5F, 0.7F}) {
    const SketchedCity city(MapSketch()
                                .line({{-60, -60}, {60, -60}}, "highway=footway")
                                .line({{-60, 60}, {60, 60}}, "highway=footway")
                                .box({{-30, -10}, {30, 10}}, "leisure=park")
                                .box({{-5, -11}, {5, 0}}, "building=garage")
                                .box({{-5, width}, {5, 11}}, "building=garage"));
    EXPECT_EQ(city.is_walkable({0, width / 2}), width >= 0.5F) << width;
    EXPECT_EQ(route_between(city.router, {-20, 0}, {20, 0}).empty(), width < 0.5F) << width;
  }
}

std::string walkers_on(const Region& floor, const std::string& more) {
  return fmt::format("[city]\nwalkable = '{}'\n{}", floor.wkt(0, 0, 3), more);
}

std::string walker(Vec2 from, Vec2 to) {
  return fmt::format(
      "[[place]]\nname = 'for {0} {1}'\narea = {2}\n"
      "[[crowd]]\npositions = [[{0}, {1}]]\ngoal = 'for {0} {1}'\non_arrival = 'leave'\n",
      from.x, from.y, tests::wkt_box(to.x - 1, to.y - 1, to.x + 1, to.y + 1));
}

bool all_arrive(tests::TestWorld& world, Tick seconds) {
  world.step(20);
  return world.step_until([&] { return world.positions().empty(); }, seconds * ticks_per_second);
}

TEST(NarrowWays, AWalkerGetsThroughTheTightestGapThatARouteTakes) {
  for (const float width : {0.4F, 0.45F}) {
    for (const float thickness : {0.1F, 3.0F}) {
      const Region floor = Region(Shape::of({{0, 0}, {20, 10}})) -
                           strip({10, -1}, {10, 4}, thickness) -
                           strip({10, 4 + width}, {10, 11}, thickness);
      tests::TestWorld world(walkers_on(floor, walker({2, 8}, {18, 8})));
      EXPECT_TRUE(all_arrive(world, 60)) << width << " " << thickness;
    }
  }
}

TEST(NarrowWays, PeopleWhoMeetInAWindingPathAllGetThrough) {
  const Line path{{5, 5}, {18, 5}, {18, 9}, {24, 9}, {24, 2}, {30, 2}, {28, 8}, {45, 5}};
  for (const float width : {0.5F, 0.6F}) {
    const Region floor = Region(Shape::of({{1, 1}, {9, 9}})) |
                         Region(Shape::of({{41, 1}, {49, 9}})) | Region::along(path, width / 2);
    tests::TestWorld world(walkers_on(floor, walker({3, 5}, {47, 3}) + walker({47, 5}, {3, 3}) +
                                                 walker({3, 7}, {47, 7}) +
                                                 walker({47, 7}, {3, 7})));
    EXPECT_TRUE(all_arrive(world, 400)) << width;
  }
}

/// The walker's goal is at (3, 3).
bool gets_away(const Region& floor, Vec2 start, const Box& obstacle) {
  tests::TestWorld world(
      walkers_on(floor, walker(start, {3, 3})) +
      "[[change]]\nobstacle = 'heap'\nat = '0.5s'\narea = " +
      tests::wkt_box(obstacle.low.x, obstacle.low.y, obstacle.high.x, obstacle.high.y));
  return all_arrive(world, 120);
}

TEST(WayOntoNavmesh, LeadsRoundCornersUnderAnObstacle) {
  const Line path{{5, 5}, {20, 5}, {20, 15}, {30, 15}, {30, 25}};
  const Region floor = Region(Shape::of({{1, 1}, {9, 9}})) | Region::along(path, 0.3F);
  EXPECT_TRUE(gets_away(floor, {30, 24}, {{12, 0}, {35, 30}}));
}

TEST(WayOntoNavmesh, AvoidsAPocketThatTheObstacleHasCutOff) {
  EXPECT_TRUE(gets_away(Region(Shape::of({{0, 0}, {20, 6}})), {18.5F, 3}, {{12, -1}, {19, 7}}));
}

TEST(WayOntoNavmesh, LeadsOutFromBetweenAWallAndAnObstacle) {
  EXPECT_TRUE(gets_away(Region(Shape::of({{0, 0}, {20, 6}})), {15, 0.23F}, {{6, 0.33F}, {18, 3}}));
}

}  // namespace
}  // namespace throng::city
