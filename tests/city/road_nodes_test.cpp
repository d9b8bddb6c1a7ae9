// Barriers and turn restrictions in an imported road graph.

#include <gmock/gmock.h>

#include "tests/support/map_sketch.h"

namespace throng::city {
namespace {

TEST(RoadNodes, BarriersStopVehiclesWhetherDrawnAsNodesOrLines) {
  const auto roads_with = [](auto&& draw) {
    MapSketch sketch;
    draw(sketch.line(east_west, "highway=residential"));
    return import_map_xml(sketch.xml(), "Sketch").city.roads;
  };
  const auto node_tagged = [&](std::string_view tags) {
    return roads_with([&](MapSketch& sketch) { sketch.point({0, 0}, tags); });
  };
  const auto stops_motors = testing::ElementsAre(testing::Field(
      &RoadGraphs::Barrier::travel_modes, mask_of(TravelMode::car) | mask_of(TravelMode::bus)));
  EXPECT_THAT(node_tagged("barrier=block").barriers, stops_motors);
  const RoadGraphs with_line = roads_with(
      [](MapSketch& sketch) { sketch.line({{0, -5}, {0, 0}, {0, 5}}, "barrier=bollard"); });
  EXPECT_THAT(with_line.barriers, stops_motors);
  EXPECT_TRUE(node_tagged("highway=crossing,bicycle=no").barriers.empty());
  EXPECT_TRUE(node_tagged("highway=bus_stop,access=private").barriers.empty());
  const auto is_driven = [](const RoadGraphs::Link& link) {
    return has_mode(link.travel_modes, TravelMode::car);
  };
  const RoadGraphs one_way = node_tagged("barrier=lift_gate,motor_vehicle:backward=no");
  EXPECT_EQ(std::ranges::count_if(one_way.links, is_driven), 3);
  EXPECT_EQ(node_tagged("highway=turning_circle,diameter=24").turning_places.at(0).radius, 12);
}

TEST(RoadNodes, ATrackTooNarrowForALaneStillImports) {
  const SketchedCity city(MapSketch()
                              .line(east_west, "highway=residential")
                              .line({{0, -30}, {0, 0}, {0, 30}}, "highway=track,width=0.8"));
  EXPECT_TRUE(city.is_walkable({0, 20}));
}

TEST(RoadNodes, AnOnlyRestrictionViaAWayForbidsLeavingItAnywhere) {
  MapSketch sketch;
  sketch.line({{-100, 0}, {-20, 0}}, "highway=primary,oneway=yes")
      .line({{-20, 0}, {20, 0}}, "highway=primary,oneway=yes")
      .line({{20, 0}, {100, 0}}, "highway=primary,oneway=yes")
      .line({{-20, 0}, {-20, 50}}, "highway=primary,oneway=yes")
      .line({{20, 0}, {20, -50}}, "highway=primary,oneway=yes")
      .raw(
          "<relation id='1'><member type='way' ref='1' role='from'/>"
          "<member type='way' ref='2' role='via'/><member type='way' ref='3' role='to'/>"
          "<tag k='type' v='restriction'/><tag k='restriction:bus' v='only_straight_on'/>"
          "</relation>");
  const RoadGraphs roads = import_map_xml(sketch.xml(), "Sketch").city.roads;
  std::vector<long> ends;
  for (const RoadGraphs::TurnBan& ban : roads.turn_bans) {
    EXPECT_EQ(ban.travel_modes, mask_of(TravelMode::bus));
    ends.push_back(std::lround(roads.line_of(ban.links.back()).to.y));
  }
  EXPECT_THAT(ends, testing::UnorderedElementsAre(50, -50));
}

}  // namespace
}  // namespace throng::city
