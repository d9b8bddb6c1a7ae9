// Platforms, service areas and squares, and the ways that join them from other levels.

#include "tests/support/expect.h"
#include "tests/support/map_sketch.h"
#include "tests/support/test_world.h"

namespace throng::city {
namespace {

/// Walks from the west end of a sketch to its cafe, and returns the heights on the way.
std::vector<float> heights_to_cafe(const MapSketch& sketch) {
  tests::TestWorld world("[[crowd]]\npositions = [[-55, 0]]\ngoal = 'cafe'",
                         import_map_xml(sketch.xml(), "").city);
  std::vector<float> heights;
  const auto has_arrived = [&] {
    heights.push_back(world.bodies().at(0).z);
    return world.crowds.trips().arrived == 1;
  };
  EXPECT_TRUE(world.step_until(has_arrived, 3000));
  return heights;
}

float largest_step(const std::vector<float>& heights) {
  float largest = 0;
  for (std::size_t tick = 1; tick < heights.size(); ++tick) {
    largest = std::max(largest, std::abs(heights[tick] - heights[tick - 1]));
  }
  return largest;
}

/// A footway from the west that ends at `x`. The streets are centred on the origin.
MapSketch footway_up_to(float x) {
  MapSketch sketch;
  return sketch.line({{-60, 0}, {x, 0}}, "highway=footway")
      .line({{59, 0}, {60, 0}}, "highway=proposed");
}

const Line east_outline{{10, -9}, {50, -9}, {50, 9}, {10, 9}, {10, 0}, {10, -9}};

TEST(OpenAreas, AreJoinedByStepsBridgesAndTunnelsThatEndOnThem) {
  for (const char* middle :
       {"highway=footway,tunnel=yes", "highway=footway,bridge=yes", "highway=footway,level=1"}) {
    for (const float end : {9.5F, 10.0F, 13.0F}) {
      for (const char* last : {"highway=steps", middle}) {
        SCOPED_TRACE(fmt::format("{} then {} to {}", middle, last, end));
        const std::vector<float> heights =
            heights_to_cafe(footway_up_to(-40)
                                .line({{-40, 0}, {-5, 0}}, middle)
                                .line({{-5, 0}, {end, 0}}, last)
                                .line(east_outline, "highway=pedestrian,area=yes")
                                .point({40, 0}, "amenity=cafe"));
        EXPECT_EQ(std::ranges::max(heights) - std::ranges::min(heights), 4.5F);
        EXPECT_EQ(heights.back(), 0);
        EXPECT_LT(largest_step(heights), 0.2F) << "about one riser";
      }
    }
  }
}

TEST(Lifts, AreMappedAsNodesOrOutlinesAndReportedIfTheyLeadNowhere) {
  const auto imported = [](bool is_outline, const char* level) {
    MapSketch sketch = footway_up_to(0);
    sketch.line({{is_outline ? 2.0F : 0.0F, 0}, {50, 0}},
                fmt::format("highway=footway,level={}", level));
    if (is_outline) {
      sketch.line({{0, 0}, {0, -1}, {2, -1}, {2, 0}, {2, 1}, {0, 1}, {0, 0}}, "highway=elevator");
    } else {
      sketch.point({0, 0}, "highway=elevator");
    }
    return import_map_xml(sketch.xml(), "");
  };
  const TagFinding dropped{TagFinding::Treatment::dropped, "highway", "elevator",
                           "the lift meets ways on only one level"};
  for (const bool is_outline : {false, true}) {
    SCOPED_TRACE(is_outline);
    const Import with_lift = imported(is_outline, "-1");
    ASSERT_EQ(with_lift.city.shafts.size(), 1);
    EXPECT_EQ(with_lift.city.shafts[0].levels, (std::vector<Level>{-1, 0}));
    EXPECT_TRUE(with_lift.city.joints.empty());
    EXPECT_FALSE(with_lift.report.tags.contains(dropped));
    EXPECT_TRUE(imported(is_outline, "0").report.tags.contains(dropped));
  }
}

TEST(OpenAreas, OffTheGroundAreReachedWithoutAJump) {
  for (const auto& [way, from, to] : {std::tuple{"highway=steps", -10.0F, 10.0F},
                                      {"highway=steps,level=0;-1", 5.0F, 10.0F},
                                      {"highway=steps", 14.0F, 26.0F},
                                      {"highway=footway", 0.0F, 10.0F}}) {
    SCOPED_TRACE(fmt::format("{} from {} to {}", way, from, to));
    const std::vector<float> heights =
        heights_to_cafe(footway_up_to(from)
                            .line({{from, 0}, {to, 0}}, way)
                            .line(east_outline, "railway=platform,level=-1")
                            .point({from > 10 ? 16.0F : 40.0F, 6}, "amenity=cafe,level=-1"));
    EXPECT_EQ(heights.back(), -4.5F);
    EXPECT_LT(largest_step(heights), 0.3F);
  }
}

TEST(OpenAreas, AreNotJoinedByWaysThatOnlyPassOrEndFarAboveOrBelow) {
  for (const auto& [way, area] : {std::pair{"highway=footway,tunnel=yes,layer=-3", "place=square"},
                                  {"highway=service,tunnel=yes", "place=square"},
                                  {"highway=footway", "railway=platform,layer=-1"}}) {
    const SketchedCity city(
        MapSketch().line({{-30, 0}, {30, 0}}, way).box({{10, -9}, {50, 9}}, area));
    EXPECT_THAT(city.atlas.city().joints, testing::IsEmpty()) << way;
  }
}

TEST(OpenAreas, AreJoinedAtTheFootOfStepsFromABridgeThatEndsAboveThem) {
  const SketchedCity city(MapSketch()
                              .line({{-30, 0}, {15, 0}}, "highway=footway,bridge=yes")
                              .line({{15, 0}, {30, 0}}, "highway=steps")
                              .box({{10, -9}, {50, 9}}, "railway=platform"));
  ASSERT_FALSE(city.atlas.city().joints.empty());
  for (const Joint& joint : city.atlas.city().joints) {
    EXPECT_NEAR(joint.point.x, 30, 2);
  }
}

TEST(OpenAreas, AreNotJoinedWhereTheMapCutsATunnelOff) {
  MapSketch sketch;
  sketch.box({{10, -9}, {50, 9}}, "railway=platform");
  sketch.raw(fmt::format(
      "<way id='7'><nd ref='{}'/><nd ref='{}'/><nd ref='99'/><tag k='highway' v='footway'/>"
      "<tag k='tunnel' v='yes'/></way>",
      sketch.node_at({-30, 0}), sketch.node_at({30, 0})));
  EXPECT_THAT(SketchedCity(sketch).atlas.city().joints, testing::IsEmpty());
}

TEST(OpenAreas, IncludePlatformsAndServiceAreas) {
  for (const char* tags :
       {"railway=platform", "public_transport=platform", "railway=platform,area=yes",
        "highway=platform", "railway=platform,building=roof", "highway=services",
        "highway=rest_area", "highway=service,area=yes"}) {
    const SketchedCity city(footway_up_to(10).line(east_outline, tags));
    EXPECT_TRUE(city.is_walkable({30, 0})) << tags;
  }
  const SketchedCity line(footway_up_to(10).line({{10, 0}, {50, 0}}, "railway=platform"));
  EXPECT_TRUE(line.is_walkable({30, 0}));
  const SketchedCity loop(footway_up_to(10).line(east_outline, "highway=service"));
  EXPECT_FALSE(loop.is_walkable({30, 0}));
}

TEST(Levels, AStoreyOnStepsBetweenTwoStreetsLeavesThemOnTheGround) {
  const SketchedCity city(footway_up_to(-10)
                              .line({{-10, 0}, {10, 0}}, "highway=steps,level=0;1")
                              .line({{10, 0}, {50, 0}}, "highway=residential,level=1"));
  EXPECT_THAT(city.atlas.city().levels, testing::SizeIs(1));
}

}  // namespace
}  // namespace throng::city
