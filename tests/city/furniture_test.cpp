// The objects that a map's tags place.

#include "tests/city/map_sketch.h"
#include "tests/expect.h"
#include "tests/scenes.h"

namespace throng::city {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

std::vector<Prop> objects_in(const MapSketch& sketch, std::string_view kind) {
  std::vector<Prop> props = import_map_xml(sketch.xml(), "Sketch").city.props;
  std::erase_if(props, [&](const Prop& prop) { return prop.kind != kind; });
  return props;
}

MapSketch crossroads() {
  MapSketch sketch;
  sketch.line(east_west, "highway=secondary")
      .line({{0, -100}, {0, 0}, {0, 100}}, "highway=secondary");
  return sketch;
}

TEST(Signals, AJunctionGetsOneOnEachArmAndTheTwoRoadsTakeTurns) {
  EXPECT_THAT(objects_in(crossroads(), "traffic_light"), IsEmpty());
  const MapSketch sketch = crossroads().point({0, 0}, "highway=traffic_signals");
  tests::Scene scene("[run]\ntown = 3", import_map_xml(sketch.xml(), "Sketch").city);
  const smartobjects::Inventory& inventory = scene.objects.inventory();
  std::set<std::array<int, 2>> greens_by_road;
  for (int second = 0; second < 130; ++second) {
    scene.step(10);
    std::array<int, 2> greens{};
    for (const ObjectId id : inventory.ids()) {
      const Vec2 point = inventory[id].position.point;
      greens.at(std::abs(point.x) > std::abs(point.y) ? 0 : 1) +=
          static_cast<int>(scene.value_of(inventory[id].name) == "green");
    }
    greens_by_road.insert(greens);
  }
  EXPECT_EQ(greens_by_road, (std::set<std::array<int, 2>>{{0, 0}, {0, 2}, {2, 0}}));
}

TEST(Signals, ACrossingHasThemIfItsTagsSaySo) {
  const auto lights_for = [](std::string_view tags) {
    return objects_in(MapSketch().line(east_west, "highway=secondary,width=8").point({0, 0}, tags),
                      "traffic_light");
  };
  EXPECT_THAT(lights_for("highway=crossing,crossing=zebra"), IsEmpty());
  EXPECT_THAT(lights_for("highway=crossing,crossing:signals=no"), IsEmpty());
  const auto lights = lights_for("highway=crossing,crossing=traffic_signals,button_operated=yes");
  ASSERT_THAT(lights, SizeIs(1));
  EXPECT_EQ(lights[0].settings.at("length"), 8);
  EXPECT_EQ(lights[0].settings.at("button"), 1);
  EXPECT_NEAR(std::abs(lights[0].heading), 90, 1);
}

TEST(Furniture, ABenchFacesItsPathAndAStopLeavesTheRoad) {
  MapSketch sketch;
  sketch.line(east_west, "highway=secondary,width=8")
      .point({20, 8}, "amenity=bench")
      .point({20, 80}, "amenity=bench")
      .point({-20, -3}, "highway=bus_stop,name=Mill");
  const auto benches = objects_in(sketch, "bench");
  ASSERT_THAT(benches, SizeIs(1)) << "one is far from any ground";
  EXPECT_NEAR(benches[0].heading, -90, 1);
  const auto stops = objects_in(sketch, "bus_stop");
  ASSERT_THAT(stops, SizeIs(1));
  EXPECT_LT(stops[0].position.point.y, -4);
}

TEST(Furniture, AnEntranceGetsTheDoorThatItsTagsName) {
  MapSketch sketch;
  sketch.line(east_west, "highway=residential")
      .line({{0, 10}, {5, 10}, {15, 10}, {25, 10}, {30, 10}, {30, 20}, {0, 20}, {0, 10}},
            "building=yes")
      .point({5, 10}, "entrance=yes,door=hinged")
      .point({15, 10}, "entrance=yes,automatic_door=button")
      .point({25, 10}, "entrance=yes");
  const tests::Scene scene("[run]\ntown = 3", import_map_xml(sketch.xml(), "Sketch").city);
  const smartobjects::Inventory& inventory = scene.objects.inventory();
  std::map<long, std::string> doors;
  for (const ObjectId id : inventory.ids()) {
    doors[std::lround(inventory[id].position.point.x)] = inventory.kind_of(id).name;
  }
  EXPECT_EQ(doors, (std::map<long, std::string>{{5, "hinged_door"}, {15, "button_door"}}));
}

}  // namespace
}  // namespace throng::city
