// The lights and stop lines that a map's signals give.

#include "tests/support/expect.h"
#include "tests/support/map_sketch.h"

namespace throng::city {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

struct SignalledMap {
  explicit SignalledMap(const MapSketch& sketch) : import(import_map_xml(sketch.xml(), "Sketch")) {
    std::ranges::copy_if(import.city.props, std::back_inserter(lights),
                         [](const Prop& prop) { return prop.kind == "traffic_light"; });
  }

  /// The stage of the light that stands farthest in that direction.
  double stage_towards(Vec2 direction) const {
    const auto alignment = [&](const Prop& prop) {
      return dot(unit(prop.position.point), direction);
    };
    return std::ranges::max(lights, {}, alignment).settings.at("stage");
  }

  Import import;
  std::vector<Prop> lights;
  const std::vector<RoadGraphs::StopLine>& stop_lines = import.city.roads.stop_lines;
};

/// Roads that run through a signalled junction, each with a node 9 m before and after it.
MapSketch signalled_star(const Line& directions, std::string_view road,
                         std::string_view node = "") {
  MapSketch sketch;
  for (const Vec2 along : directions) {
    sketch.line({along * -100, along * -9, {0, 0}, along * 9, along * 100}, road)
        .point(along * 9, node)
        .point(along * -9, node);
  }
  return sketch.point({0, 0}, "highway=traffic_signals");
}

TEST(MappedSignals, ControlEveryArmWhateverItsSidewalksAndCrossings) {
  for (const auto& [road, node, stop_lines] :
       {std::tuple{"highway=primary,sidewalk=right", "", 2},
        {"highway=primary,sidewalk=no", "", 4},
        {"highway=residential,sidewalk=no", "", 4},
        {"highway=service", "", 4},
        {"highway=primary", "highway=crossing,crossing=marked", 0},
        {"highway=primary", "highway=crossing,crossing=uncontrolled", 4},
        {"highway=primary", "crossing=no", 4}}) {
    SCOPED_TRACE(std::string(road) + " " + node);
    const SignalledMap map(
        signalled_star({{1, 0}, {0, 1}}, road, node).line({{0, 99}, {9, 99}}, "highway=footway"));
    ASSERT_THAT(map.lights, SizeIs(4));
    EXPECT_THAT(map.stop_lines, SizeIs(stop_lines));
    EXPECT_EQ(map.stage_towards({1, 0}), map.stage_towards({-1, 0}));
    EXPECT_NE(map.stage_towards({1, 0}), map.stage_towards({0, 1}));
    EXPECT_EQ(map.stage_towards({0, 1}), map.stage_towards({0, -1}));
    for (const RoadGraphs::StopLine& line : map.stop_lines) {
      EXPECT_LT(dot(line.heading, unit(line.area.centre)), -0.99F);
    }
  }
}

TEST(MappedSignals, GiveConflictingArmsDifferentStages) {
  const Vec2 skew{0.9F, 0.4F};
  const SignalledMap acute(signalled_star({{1, 0}, skew}, "highway=primary,sidewalk=no,width=4")
                               .line({{0, 40}, {9, 40}}, "highway=footway"));
  ASSERT_THAT(acute.lights, SizeIs(4));
  EXPECT_NE(acute.stage_towards({1, 0}), acute.stage_towards(unit(skew)));

  const Line roads{{1, 0}, {0.5F, 0.87F}, {-0.5F, 0.87F}};
  const SignalledMap star(signalled_star(roads, "highway=residential"));
  std::set<double> stages;
  for (const Vec2 road : roads) {
    EXPECT_EQ(star.stage_towards(road), star.stage_towards(-road));
    stages.insert(star.stage_towards(road));
  }
  EXPECT_THAT(stages, SizeIs(3));
  EXPECT_EQ(star.lights.front().settings.at("stages"), 3);
}

TEST(MappedSignals, OnAnApproachStopOnlyTheTrafficThatTheyFace) {
  for (const auto& [direction, heading] : {std::pair{"", 1},
                                           {",traffic_signals:direction=forward", 1},
                                           {",traffic_signals:direction=backward", -1},
                                           {",traffic_signals:direction=both", 0}}) {
    const SignalledMap map(
        MapSketch()
            .line({{-100, 0}, {-20, 0}, {0, 0}, {100, 0}}, "highway=primary")
            .line({{0, -100}, {0, 0}, {0, 100}}, "highway=primary")
            .point({0, 0}, "crossing=no")
            .point({-20, 0}, std::string("highway=traffic_signals") + direction));
    ASSERT_THAT(map.stop_lines, SizeIs(1)) << direction;
    EXPECT_NEAR(map.stop_lines[0].heading.x, heading, 0.01) << direction;
    ASSERT_THAT(map.lights, SizeIs(1));
    EXPECT_NEAR(map.lights[0].position.point.x, -20, 0.1);
    EXPECT_EQ(map.lights[0].settings.at("crossing"), 0);
  }
}

TEST(MappedSignals, InMidBlockStopBothDirections) {
  const SignalledMap map(
      MapSketch().line(east_west, "highway=primary").point({0, 0}, "highway=traffic_signals"));
  ASSERT_THAT(map.stop_lines, SizeIs(1));
  EXPECT_EQ(map.stop_lines[0].heading, Vec2{});
  EXPECT_THAT(map.lights, SizeIs(1));
  EXPECT_THAT(map.import.city.roads.crossings, IsEmpty());
}

TEST(MappedSignals, OfACrossingStopTheTrafficOfAServiceRoad) {
  const SignalledMap map(MapSketch()
                             .line(east_west, "highway=service")
                             .point({0, 0}, "highway=crossing,crossing=traffic_signals"));
  EXPECT_THAT(map.stop_lines, SizeIs(1));
  EXPECT_THAT(map.lights, SizeIs(1));
}

TEST(MappedSignals, ControlABusRoadButNotTheBridgeAboveIt) {
  const SignalledMap map(MapSketch()
                             .line(east_west, "highway=service,access=no,bus=yes")
                             .point({0, 0}, "highway=traffic_signals")
                             .line({{8, -50}, {8, 5}, {8, 50}}, "highway=primary,bridge=yes")
                             .point({8, 5}, "highway=crossing"));
  ASSERT_THAT(map.lights, SizeIs(1));
  EXPECT_EQ(map.lights[0].position.level, ground_level);
}

TEST(MappedSignals, PutNoStopLineBetweenTheHalvesOfADualCarriageway) {
  MapSketch sketch;
  sketch.line({{-100, -9}, {0, -9}, {100, -9}}, "highway=primary,oneway=yes")
      .line({{100, 9}, {0, 9}, {-100, 9}}, "highway=primary,oneway=yes")
      .line({{0, -100}, {0, -9}, {0, 9}, {0, 100}}, "highway=secondary");
  for (const float y : {-9.0F, 9.0F}) {
    sketch.point({0, y}, "highway=traffic_signals,crossing=no");
  }
  const SignalledMap map(sketch);
  EXPECT_THAT(map.stop_lines, SizeIs(4));
  EXPECT_EQ(map.stage_towards({0, 1}), map.stage_towards({0, -1}));
  EXPECT_NE(map.stage_towards({0, 1}), map.stage_towards({1, 0.9F}));
}

TEST(MappedSignals, ThatControlNothingAreReported) {
  MapSketch sketch;
  sketch.line(east_west, "highway=primary").point({0, 60}, "highway=traffic_signals");
  const SignalledMap map(sketch);
  const TagFinding finding{TagFinding::Treatment::dropped, "highway", "traffic_signals",
                           "the signal is not on a street"};
  EXPECT_EQ(map.import.report.tags.at(finding), std::set{MapObject::node(sketch.node_at({0, 60}))});
}

}  // namespace
}  // namespace throng::city
