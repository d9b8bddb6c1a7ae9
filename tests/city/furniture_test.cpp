// The objects that a map's tags place.

#include "tests/support/expect.h"
#include "tests/support/map_sketch.h"
#include "tests/support/test_world.h"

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
  tests::TestWorld world("[run]\ntown = 3", import_map_xml(sketch.xml(), "Sketch").city);
  const smartobjects::ObjectStore& store = world.objects.store();
  std::set<std::array<int, 2>> greens_by_road;
  for (int second = 0; second < 130; ++second) {
    world.step(10);
    std::array<int, 2> greens{};
    for (const ObjectId id : store.ids()) {
      const Vec2 point = store[id].position.point;
      greens.at(std::abs(point.x) > std::abs(point.y) ? 0 : 1) +=
          static_cast<int>(world.value_of(store[id].name) == "green");
    }
    greens_by_road.insert(greens);
  }
  EXPECT_EQ(greens_by_road, (std::set<std::array<int, 2>>{{0, 0}, {0, 2}, {2, 0}}));
}

TEST(Signals, AFootwayAndACyclewaySideBySideShareOne) {
  MapSketch sketch;
  sketch.line({{-100, 0}, {0, 0}, {1, 0}, {100, 0}}, "highway=secondary,width=8")
      .line({{0, -20}, {0, 0}, {0, 20}},
            "highway=footway,footway=crossing,crossing=traffic_signals")
      .line({{1, -20}, {1, 0}, {1, 20}}, "highway=cycleway,crossing=traffic_signals");
  EXPECT_THAT(objects_in(sketch, "traffic_light"), SizeIs(1));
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

/// Counts those who cross a road at its lights, and those among them who left the kerb at red.
struct KerbWatch {
  explicit KerbWatch(const smartobjects::ObjectStore& objects) {
    for (const auto& [x, id] : objects.of_kind(objects.kind_named("traffic_light"))) {
      zones.set(id, zones_of(objects[id], objects.kind_of(id)));
    }
  }

  void look(const tests::TestWorld& world) {
    constexpr float off_the_kerb = 0.6F;
    constexpr Tick to_react = 10;
    const smartobjects::ObjectStore& objects = world.objects.store();
    std::map<std::pair<PersonId, ObjectId>, Crosser> now;
    for (const agentlib::Body& body : world.bodies()) {
      zones.for_each_at({body.position, body.level}, [&](ObjectId id, const agentlib::Zone& zone) {
        const Vec2 own = zone.to_local(body.position);
        if (!zone.local_box().grown(-off_the_kerb).contains(own)) return;
        const auto known = crossers.find({body.id, id});
        // Where two crossings overlap, those who are on one do not stop in the road for the other.
        const auto any = crossers.lower_bound({body.id, {0}});
        const bool is_at_a_kerb = any == crossers.end() || any->first.first != body.id;
        const bool is_red = is_at_a_kerb && objects[id].shut_since < world.tick - to_react;
        Crosser crosser =
            known == crossers.end() ? Crosser{own.x, is_red && world.tick > 300} : known->second;
        // Somebody who walks along a street with no sidewalk is not crossing it.
        if (crosser.from * own.x < 0 && std::abs(crosser.from - own.x) > zone.half_size.x) {
          ++crossings;
          at_red += static_cast<int>(crosser.left_at_red);

          crosser.from = 0;
        }
        now[{body.id, id}] = crosser;
      });
    }
    crossers = std::move(now);
  }

  struct Crosser {
    float from = 0;
    bool left_at_red = false;
  };
  std::map<std::pair<PersonId, ObjectId>, Crosser> crossers;
  agentlib::Zones zones;
  int crossings = 0;
  int at_red = 0;
};

TEST(Signals, HoldHelsinkiAtRed) {
  const Path map = tests::data_directory() / "osm/helsinki.osm.pbf";
  if (!std::filesystem::exists(map)) GTEST_SKIP() << "no maps; set THRONG_DATA";
  tests::TestWorld world("[run]\npeople = 2000", import_file(map).city);
  KerbWatch watch(world.objects.store());
  while (world.tick < 3000) {
    world.step(2);
    watch.look(world);
  }
  EXPECT_GT(watch.crossings, 1000);
  // Now and then somebody steps off the kerb to make way for a bus.
  EXPECT_LE(watch.at_red, watch.crossings / 500);
  EXPECT_GT(std::ranges::count_if(world.people(),
                                  [](const auto& person) { return bool(person.held_by); }),
            100);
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
      .line({{0, 10}, {30, 10}, {30, 20}, {0, 20}, {0, 10}}, "building=yes")
      .point({5, 10}, "entrance=yes,door=hinged")
      .point({15, 10}, "entrance=yes,automatic_door=button")
      .point({25, 10}, "entrance=yes");
  const tests::TestWorld world("[run]\ntown = 3", import_map_xml(sketch.xml(), "Sketch").city);
  const smartobjects::ObjectStore& store = world.objects.store();
  std::map<long, std::string> doors;
  for (const ObjectId id : store.ids()) {
    doors[std::lround(store[id].position.point.x)] = store.kind_of(id).name;
  }
  EXPECT_EQ(doors, (std::map<long, std::string>{{5, "hinged_door"}, {15, "button_door"}}));
}

}  // namespace
}  // namespace throng::city
