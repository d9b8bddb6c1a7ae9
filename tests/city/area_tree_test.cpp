#include "base/random.h"
#include "city/routing/road_router.h"
#include "tests/support/expect.h"
#include "tests/support/map_sketch.h"
#include "tests/support/test_world.h"

namespace throng::city {
namespace {

AreaId block_around(const City& city, AreaId id) {
  while (id && city.areas[id].kind != AreaKind::block) {
    id = city.areas[id].parent;
  }
  return id;
}

void expect_one_leaf_everywhere(const Atlas& atlas) {
  const City& city = atlas.city();
  Random random(1, 0, 0, "test");
  for (const AreaId block : city.areas.ids()) {
    if (city.areas[block].kind != AreaKind::block) continue;
    for (int trial = 0; trial < 150; ++trial) {
      const Vec2 point = random.in(city.areas[block].shape.bounds());
      if (!city.areas[block].shape.contains(point)) continue;
      std::vector<AreaId> holders = atlas.leaves_near({point, point});
      std::erase_if(holders, [&](AreaId id) {
        return city.areas[id].level != ground_level || !city.areas[id].shape.contains(point);
      });
      ASSERT_EQ(holders.size(), 1) << point.x << ", " << point.y;
      EXPECT_EQ(block_around(city, holders.front()), block);
    }
  }
}

TEST(AreaTree, EveryPointOfABlockLiesInExactlyOneLeaf) {
  expect_one_leaf_everywhere(tests::town());
}

TEST(AreaTree, AlsoOnARealMap) {
  const Path map = tests::data_directory() / "osm/taipei-overpass.osm";
  if (!std::filesystem::exists(map)) GTEST_SKIP() << "no maps; set THRONG_DATA";
  expect_one_leaf_everywhere(Atlas(import_file(map).city));
}

TEST(AreaTree, QuartersAndActivitiesComeFromTheMap) {
  const SketchedCity city(MapSketch()
                              .line({{-100, 0}, {100, 0}}, "highway=residential")
                              .box({{10, 10}, {40, 40}}, "leisure=playground")
                              .point({-30, 4}, "amenity=bench")
                              .point({0, 60}, "place=suburb,name=Kallio"));
  EXPECT_THAT(city.atlas.enclosing_areas({{20, 20}}),
              testing::Contains(EnclosingArea{"Kallio", "quarter"}));
  const auto activities_at = [&](Vec2 point) {
    return names_of(city.atlas.city().areas[city.atlas.area_at({point})].activities);
  };
  EXPECT_THAT(activities_at({20, 20}), testing::Contains("play"));
  EXPECT_THAT(activities_at({-30, 4}), testing::ElementsAre("sit"));
}

TEST(RoadGraphs, EachTravellerHasItsOwn) {
  const SketchedCity city(
      MapSketch()
          .line({{100, 0}, {-100, 0}},
                "highway=residential,oneway=yes,oneway:bicycle=no,name=Short")
          .line({{-100, 0}, {0, 60}, {100, 0}},
                "highway=residential,motor_vehicle=no,bus=yes,name=Bus Lane")
          .line({{-100, 0}, {0, -90}, {100, 0}}, "highway=residential,name=Long"));
  const RoadRouter router(city.atlas);
  const Vec2 shift = city.atlas.city().roads.nodes.front().point - Vec2{100, 0};
  const auto streets = [&](TravelMode travel_mode) {
    return router.route(travel_mode, {Vec2{-100, 0} + shift}, std::array{Vec2{100, 0} + shift}, 1)
        .streets;
  };
  EXPECT_THAT(streets(TravelMode::bicycle), testing::ElementsAre("Short"));
  EXPECT_THAT(streets(TravelMode::bus), testing::ElementsAre("Bus Lane"));
  EXPECT_THAT(streets(TravelMode::car), testing::ElementsAre("Long"));
}

}  // namespace
}  // namespace throng::city
