#include "tests/support/expect.h"
#include "tests/support/map_sketch.h"

namespace throng::city {
namespace {

MapSketch a_street() {
  MapSketch sketch;
  sketch.line(east_west, "highway=secondary,lanes=4");
  return sketch;
}

Scenery scenery_of(const MapSketch& sketch) {
  return import_map_xml(sketch.xml(), "Sketch").city.scenery;
}

TEST(Scenery, ARoadHasAsphaltLinesBetweenItsLanesAndAZebra) {
  const Scenery scenery = scenery_of(a_street().point({0, 0}, "highway=crossing"));
  EXPECT_TRUE(scenery.asphalt.at(ground_level).contains({50, 6}));
  EXPECT_FALSE(scenery.asphalt.at(ground_level).contains({50, 7}));
  std::vector<float> lines;
  for (const LinearFeature& strip : scenery.linear_features) {
    if (strip.kind == LinearFeature::Kind::lane_line) lines.push_back(strip.line.front().y);
  }
  EXPECT_THAT(lines, testing::Pointwise(testing::FloatNear(0.05F), {-3.25F, 0.0F, 3.25F}));
  EXPECT_EQ(
      std::ranges::count(scenery.linear_features, LinearFeature::Kind::zebra, &LinearFeature::kind),
      1);
}

TEST(Scenery, TheSeaLiesToTheRightOfACoastThatTheExtractCutsOff) {
  const Scenery scenery =
      scenery_of(a_street().line({{-110, -40}, {0, -30}, {110, -40}}, "natural=coastline"));
  ASSERT_EQ(scenery.land_covers.size(), 1U);
  EXPECT_EQ(scenery.land_covers[0].kind, LandCover::Kind::sea);
  EXPECT_TRUE(scenery.land_covers[0].shape.contains({0, -100}));
  EXPECT_FALSE(scenery.land_covers[0].shape.contains({0, 0}));
}

TEST(Scenery, TreesComeFromPointsRowsAndWoodsAndChangeNoGround) {
  MapSketch sketch = a_street();
  sketch.point({0, 8}, "natural=tree,height=12")
      .line({{20, 30}, {60, 30}}, "natural=tree_row")
      .box({{-90, 30}, {-30, 90}}, "natural=wood");
  const City planted = import_map_xml(sketch.xml(), "Sketch").city;
  const auto trees_in = [&](const Box& box) {
    return std::ranges::count_if(planted.scenery.trees,
                                 [&](const Tree& tree) { return box.contains(tree.point); });
  };
  EXPECT_EQ(planted.scenery.trees.front().height, 12);
  EXPECT_EQ(trees_in({{19, 29}, {61, 31}}), 5);
  EXPECT_GT(trees_in({{-90, 30}, {-30, 90}}), 20);
  EXPECT_TRUE(planted.is_walkable({{0, 8}}));
}

TEST(Scenery, ABuildingKeepsItsColoursAndAMeasuredHeightGetsNoRoofOnTop) {
  const Scenery scenery = scenery_of(
      a_street()
          .box({{0, 15}, {10, 25}}, "building=house,building:levels=2,roof:colour=#102030")
          .box({{20, 15}, {30, 25}}, "building=yes,height=20,building:colour=White"));
  ASSERT_EQ(scenery.buildings.size(), 2U);
  EXPECT_EQ(scenery.buildings[0].roof, BuildingAppearance::Roof::pitched);
  EXPECT_EQ(scenery.buildings[0].storeys, 2);
  EXPECT_EQ(scenery.buildings[0].roof_colour, 0x102030U);
  EXPECT_EQ(scenery.buildings[1].roof, BuildingAppearance::Roof::flat);
  EXPECT_EQ(scenery.buildings[1].storeys, 6);
  EXPECT_TRUE(scenery.buildings[1].wall_colour);
}

}  // namespace
}  // namespace throng::city
