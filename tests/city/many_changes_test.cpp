// The cost of changes to the city, and that the shortcuts which keep it low change no result.

#include "base/random.h"
#include "city/service/live_city.h"
#include "tests/support/expect.h"
#include "tests/support/test_world.h"

namespace throng::city {
namespace {

using EditKind = CityEdit::Kind;

Change square_edit(EditKind kind, std::string name, Vec2 centre, float half_side = 0.5F,
                   Level level = ground_level) {
  return {{kind, std::move(name), {{level, Shape::of(Box::around(centre, half_side))}}}};
}

Change lifting(EditKind kind, std::string name) {
  return {{kind, std::move(name)}, true};
}

proto::Change disc_change(proto::Change::Kind kind, const std::string& name, Vec2 centre) {
  proto::Change change;
  change.set_kind(kind);
  change.set_name(name);
  change.mutable_circle()->set_x(centre.x);
  change.mutable_circle()->set_y(centre.y);
  change.mutable_circle()->set_radius(0.5F);
  return change;
}

std::string walls_near(const Atlas& atlas, Vec2 point) {
  std::vector<Segment> walls;
  for (const WallQuad& quad : atlas.walls().near(point)) {
    for (int lane = 0; lane < WallQuad::lanes; ++lane) {
      walls.push_back(quad[lane]);
    }
  }
  return to_bytes(walls);
}

/// Routes between random spots and places, with their failures.
std::string some_routes(const Router& router, const City& city, std::uint64_t seed) {
  Random random(seed, 0, 0, "routes");
  std::vector<RouteQuery> queries;
  queries.reserve(60);
  for (int count = 0; count < 60; ++count) {
    queries.push_back({.from = {city.spawn_points[random.below(city.spawn_points.size())].point},
                       .place = {random.below(city.places.size())},
                       .profile = count % 3 == 0 ? "near walls" : ""});
  }
  std::string bytes;
  for (const RouteAnswer& answer : router.route_all(queries)) {
    bytes += to_bytes(answer.route) + answer.failure;
  }
  return bytes;
}

/// Adds, replaces or lifts one of a few edits, on the streets or at the doors.
Change random_change(const Atlas& atlas, Random& random) {
  const City& city = atlas.city();
  const auto kind = static_cast<EditKind>(random.below(3));
  const std::string name = kind != EditKind::tag ? fmt::format("edit {}", random.below(6))
                           : random.below(3) > 0 ? "avoid"
                                                 : "prefer";
  if (atlas.overlay().find(kind, name) != nullptr && random.below(2) == 0)
    return lifting(kind, name);
  const EntranceId door{random.below(city.entrances.size())};
  if (kind == EditKind::closure && random.below(4) == 0) return {{kind, name, {}, {door}}};
  const Vec2 centre = random.below(3) == 0
                          ? city.entrances[door].doorstep
                          : city.spawn_points[random.below(city.spawn_points.size())].point;
  return square_edit(kind, name, centre, random.uniform(0.3F, 6));
}

TEST(ManyChanges, EachTileIsBuiltOnceForAllThatATickBrings) {
  std::string scenario = "[city]\nwalkable = " + tests::wkt_box(0, 0, 200, 40) +
                         "\n[[place]]\nname = 'end'\narea = " + tests::wkt_box(195, 0, 200, 40) +
                         "\n[[crowd]]\npositions = [[2, 30]]\ngoal = 'end'\n";
  constexpr int count = 40;
  for (int index = 0; index < count; ++index) {
    const double west = 90 + index % 8 * 2;
    const double south = 25 + index / 8 * 2;  // NOLINT(*-integer-division): rows of eight
    scenario += fmt::format("[[change]]\nat = 2\n{} = 'c{}'\narea = {}\n",
                            index % 2 == 0 ? "close" : "obstacle", index,
                            tests::wkt_box(west, south, west + 1, south + 1));
  }
  tests::TestWorld world(scenario);
  world.step(60);
  EXPECT_EQ(world.events_of("closed").size() + world.events_of("obstructed").size(), count);
  EXPECT_GT(world.routes_requested, 1);
  EXPECT_EQ(world.router.tiles_built(), 1);
  EXPECT_EQ(world.tiles_rebuilt, 1);

  const tests::TestWorld restored(scenario, world);
  const RouteQuery query{.from = {{5, 35}}, .point = Position{{45, 35}}};
  EXPECT_EQ(to_bytes(restored.router.route(query).route),
            to_bytes(world.router.route(query).route));
  EXPECT_EQ(restored.router.tiles_built(), 1);
}

TEST(ManyChanges, NoTileIsBuiltUntilARouteNeedsIt) {
  LiveCity city(tests::town().city(), {});
  const Vec2 spot = city.atlas().city().spawn_points.front().point;
  std::size_t touched = 0;
  for (int index = 0; index < 300; ++index) {
    touched = city.apply(disc_change(proto::Change::CLOSURE, fmt::format("c{}", index), spot))
                  .tiles.size();
  }
  EXPECT_EQ(city.router().tiles_built(), 0);
  some_routes(city.router(), city.atlas().city(), 1);
  some_routes(city.router(), city.atlas().city(), 2);
  EXPECT_GE(city.router().tiles_built(), 1);
  EXPECT_LE(city.router().tiles_built(), touched);
}

TEST(ManyChanges, AThousandOnOneTileLeaveTheWaysBetweenThem) {
  const tests::TestWorld hall("[city]\nwalkable = " + tests::wkt_box(0, 0, 102, 102));
  for (const EditKind kind : {EditKind::closure, EditKind::obstacle}) {
    Atlas atlas(hall.atlas.city());
    Router router(atlas);
    for (int row = 0; row < 24; ++row) {
      for (int column = 0; column < 42; ++column) {
        const Vec2 centre{4 + 1.05F * static_cast<float>(column),
                          4 + 1.9F * static_cast<float>(row)};
        const Vec2 staggered = centre + Vec2{0, column % 2 == 0 ? 0 : 0.95F};
        router.invalidate(
            atlas.apply(square_edit(kind, fmt::format("{} {}", row, column), staggered, 0.1F)));
      }
    }
    const Route route = router.route({.from = {{1, 1}}, .point = Position{{49.5F, 49.5F}}}).route;
    ASSERT_FALSE(route.empty());
    EXPECT_LT(route.length(), 85);  // The way round them all is 97 m.
    for (std::size_t leg = 1; leg < route.waypoints.size(); ++leg) {
      for_each_sample(route.leg_to(leg), 0.05F,
                      [&](Vec2 point) { EXPECT_FALSE(atlas.overlay().has(kind, {point})); });
    }
  }
}

TEST(ManyChanges, RoutesAreThoseOfACityThatIsLoadedAnew) {
  Atlas atlas(tests::town().city());
  Router router(atlas);
  Random random(1, 0, 0, "changes");
  for (std::uint64_t round = 0; round < 8; ++round) {
    some_routes(router, atlas.city(), round);  // Fills the caches that the changes must outdate.
    for (int count = 0; count < 5; ++count) {
      router.invalidate(atlas.apply(random_change(atlas, random)));
    }
    Atlas fresh(tests::town().city());
    fresh.set_overlay(from_bytes<Overlay>(to_bytes(atlas.overlay())));
    ASSERT_TRUE(some_routes(router, atlas.city(), round) ==
                some_routes(Router(fresh), fresh.city(), round))
        << round;
  }
}

TEST(ManyChanges, EachCellHasTheWallsThatANewGridWouldGiveIt) {
  Atlas atlas(tests::town().city());
  const Box bounds = WallGrid::bounds_of(atlas.city().levels.at(ground_level).walls);
  Random random(2, 0, 0, "walls");
  for (int round = 0; round < 40; ++round) {
    // Obstacles pile up on one spot, and some reach beyond the city, which moves the cells.
    const Vec2 centre = round % 5 == 0 ? bounds.low : Vec2{54, static_cast<float>(random.below(3))};
    const std::string name = fmt::format("van {}", random.below(5));
    atlas.apply(random.below(3) == 0 ? lifting(EditKind::obstacle, name)
                                     : square_edit(EditKind::obstacle, name, centre, 1.5F));

    City flattened{.levels = atlas.city().levels};
    for (const CityEdit& edit : atlas.overlay().edits()) {
      edit.patches.front().shape.for_each_edge([&](const Segment& edge) {
        flattened.levels[ground_level].walls.push_back({edge.to, edge.from});
      });
    }
    const Atlas expected(std::move(flattened));
    for (int probe = 0; probe < 100; ++probe) {
      const Vec2 point = random.near(probe % 2 == 0 ? bounds.low : Vec2{54, 0}, 8);
      ASSERT_TRUE(walls_near(atlas, point) == walls_near(expected, point)) << round;
    }
  }
}

TEST(ManyChanges, AWorkerBuildsOnlyTheTilesThatChangedSinceItsLastJob) {
  LiveCity city(tests::town().city(), {});
  LiveCity worker(tests::town().city(), {});
  const City& town = city.atlas().city();
  for (std::size_t round = 0; round < 6; ++round) {
    const Vec2 spot = town.spawn_points[round * town.spawn_points.size() / 6].point;
    city.apply(disc_change(proto::Change::TAG, "avoid", spot));
    city.apply(disc_change(proto::Change::OBSTACLE, fmt::format("van {}", round % 4), spot));
    const std::string state = city.encode_state();
    StateReader reader(state);
    worker.restore(reader);
    ASSERT_TRUE(some_routes(worker.router(), town, round) ==
                some_routes(city.router(), town, round));
    EXPECT_EQ(worker.router().tiles_built(), city.router().tiles_built());
  }
}

TEST(ManyChanges, WhatIsUndoneLeavesNothingBehind) {
  LiveCity city(tests::town().city(), {});
  const City& town = city.atlas().city();
  const std::string state = city.encode_state();
  const std::string routes = some_routes(city.router(), town, 1);
  for (const bool lifts : {false, true}) {
    for (std::size_t index = 0; index < 500; ++index) {
      proto::Change change = disc_change(
          index % 2 == 0 ? proto::Change::CLOSURE : proto::Change::OBSTACLE,
          fmt::format("c{}", index), town.spawn_points[index % town.spawn_points.size()].point);
      change.set_lifts(lifts);
      city.apply(change);
    }
    EXPECT_EQ(city.atlas().walls().edited_cell_count() == 0, lifts);
  }
  EXPECT_TRUE(city.encode_state() == state);
  EXPECT_TRUE(some_routes(city.router(), town, 1) == routes);
  EXPECT_EQ(city.router().tiles_built(), 0);
}

TEST(ManyChanges, TaggingTheSameGroundAgainAddsNothing) {
  Overlay overlay;
  EXPECT_EQ(overlay.apply(square_edit(EditKind::tag, "mud", {})).size(), 1);
  EXPECT_EQ(overlay.apply(square_edit(EditKind::tag, "mud", {})).size(), 0);
  EXPECT_EQ(overlay.apply(square_edit(EditKind::tag, "mud", {}, 0.5F, 1)).size(), 1);
  EXPECT_EQ(overlay.find(EditKind::tag, "mud")->patches.size(), 2);
}

TEST(ManyChanges, ARefusedOneLeavesTheOthersAsTheyAre) {
  Atlas atlas(tests::town().city());
  atlas.apply(square_edit(EditKind::obstacle, "van", {54, 0}));
  const std::string before = to_bytes(atlas.overlay()) + walls_near(atlas, {54, 0});
  EXPECT_REFUSED(atlas.apply(square_edit(EditKind::obstacle, "van", {infinity, 0})),
                 "patches[0].shape.rings[0][0].x: is inf");
  EXPECT_REFUSED(atlas.apply({{EditKind::closure, "shop", {}, {EntranceId{1'000'000}}}}),
                 "a door that the city does not have");
  Change vast = square_edit(EditKind::obstacle, "van", {}, 15'000);
  vast.edit.patches.resize(9, vast.edit.patches.front());
  EXPECT_REFUSED(atlas.apply(vast), "at most 1000 km");
  EXPECT_TRUE(to_bytes(atlas.overlay()) + walls_near(atlas, {54, 0}) == before);
}

TEST(ManyChanges, AQuestionVisitsOnlyThePatchesNearIt) {
  Overlay overlay;
  Random random(3, 0, 0, "patches");
  for (int index = 0; index < 2000; ++index) {
    overlay.apply(square_edit(EditKind::closure, fmt::format("c{}", index), random.near({}, 3000),
                              index % 100 == 0 ? random.uniform(1, 4000) : random.uniform(0, 9)));
  }
  for (int trial = 0; trial < 200; ++trial) {
    const Box box = Box::around(random.near({}, 3000), random.uniform(0, 100));
    std::ptrdiff_t visited = 0;
    overlay.any_patch_in(box, ground_level, [&](const CityEdit&, const Patch&) {
      ++visited;
      return false;
    });
    ASSERT_EQ(visited, std::ranges::count_if(overlay.edits(), [&](const CityEdit& edit) {
                return edit.patches.front().shape.bounds().overlaps(box);
              }));
  }
}

}  // namespace
}  // namespace throng::city
