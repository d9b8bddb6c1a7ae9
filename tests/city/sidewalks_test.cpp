// The sidewalks and crossings that the importer infers.

#include "tests/support/expect.h"
#include "tests/support/map_sketch.h"

namespace throng::city {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

const std::vector<RoadGraphs::Crossing>& crossings_in(const SketchedCity& city) {
  return city.atlas.city().roads.crossings;
}

/// The length of the way on foot between two points, or infinity.
float metres_on_foot(const SketchedCity& city, Vec2 from, Vec2 to) {
  const Route route = city.router.route({.from = {from}, .point = Position{to}}).route;
  return route.empty() ? infinity : route.length();
}

/// Three by three streets with houses on both sides. Each block's length is a way of its own, drawn
/// in either direction, so that a sidewalk on one side keeps changing sides.
MapSketch suburb_with(const std::string& sidewalk) {
  MapSketch sketch;
  int count = 0;
  for (const float across : {-120.0F, 0.0F, 120.0F}) {
    for (const float start : {-120.0F, 0.0F}) {
      for (const Vec2 along : {Vec2{1, 0}, Vec2{0, 1}}) {
        const Vec2 from = along * start + left_of(along) * across;
        Line street{from, from + along * 120};
        if (++count % 3 == 0) std::ranges::reverse(street);
        sketch.line(street, "highway=residential," + sidewalk);
        for (const float aside : {-14.0F, 14.0F}) {
          sketch.box(Box::around(from + along * 60 + left_of(along) * aside, 4), "building=house");
        }
      }
    }
  }
  return sketch;
}

TEST(Sidewalks, ConnectEveryHouseOfASuburbInEverySpelling) {
  for (const char* sidewalk :
       {"sidewalk=both", "sidewalk=left", "sidewalk=right", "sidewalk=no", "sidewalk:both=yes",
        "sidewalk:left=yes,sidewalk:right=no", "sidewalk:left=no", "sidewalk=separate"}) {
    const SketchedCity city(suburb_with(sidewalk));
    int connected = 0;
    for (const Place& place : city.atlas.city().places) {
      const auto is_main = [](const AccessPoint& access) { return access.network.value == 0; };
      connected +=
          place.kind == "home" && std::ranges::any_of(place.access_points, is_main) ? 1 : 0;
    }
    EXPECT_EQ(connected, 24) << sidewalk;
    EXPECT_THAT(city.report.notes, IsEmpty()) << sidewalk;
  }
}

TEST(Sidewalks, OnOneSideGoOnOverTheMouthOfASideStreet) {
  for (const char* side_street :
       {"highway=residential,sidewalk=right", "highway=tertiary,sidewalk=no",
        "highway=residential,access=private", "highway=motorway_link"}) {
    const SketchedCity city(MapSketch()
                                .line(east_west, "highway=residential,sidewalk=right")
                                .line({{0, 0}, {0, -100}}, side_street)
                                .line({{0, 100}, {1, 100}}, "highway=proposed"));
    EXPECT_LT(metres_on_foot(city, {-50, -4.2F}, {50, -4.2F}), 103) << side_street;
    EXPECT_THAT(crossings_in(city), SizeIs(1)) << side_street;
    EXPECT_FALSE(city.is_walkable({0, 4.2F})) << side_street;
  }
}

TEST(Sidewalks, ThatEndOrChangeSidesLeadToACrossing) {
  for (const char* onward : {"sidewalk=left", "sidewalk=both", "sidewalk=left,bridge=yes"}) {
    const SketchedCity city(MapSketch()
                                .line({{-100, 0}, {0, 0}}, "highway=secondary,sidewalk=right")
                                .line({{0, 0}, {30, 0}}, std::string("highway=secondary,") + onward)
                                .line({{30, 0}, {100, 0}}, "highway=secondary,sidewalk=left"));
    EXPECT_LT(metres_on_foot(city, {-50, -4.5F}, {50, 4.5F}), 112) << onward;
  }
}

TEST(Sidewalks, OnOneSideGoRoundABendBetweenTwoWays) {
  const SketchedCity city(MapSketch()
                              .line({{-50, -50}, {50, -50}}, "highway=residential,sidewalk=right")
                              .line({{50, -50}, {50, 50}}, "highway=residential,sidewalk=right"));
  EXPECT_LT(metres_on_foot(city, {0, -54.2F}, {54.2F, 0}), 110);
  EXPECT_THAT(crossings_in(city), IsEmpty());
}

TEST(Sidewalks, ThatChangeSidesAtABendLeadToACrossingBesideIt) {
  const SketchedCity city(MapSketch()
                              .line({{-50, -50}, {50, -50}}, "highway=residential,sidewalk=right")
                              .line({{50, -50}, {50, 50}}, "highway=residential,sidewalk=left"));
  EXPECT_LT(metres_on_foot(city, {0, -54.2F}, {45.8F, 0}), 115);
}

TEST(Sidewalks, HaveTheirTaggedWidths) {
  const SketchedCity city(MapSketch().line(
      east_west, "highway=secondary,width=8,sidewalk:left:width=5,sidewalk:right:width=0.9"));
  EXPECT_TRUE(city.is_walkable({0, 8.9F}));
  EXPECT_FALSE(city.is_walkable({0, 9.1F}));
  EXPECT_TRUE(city.is_walkable({0, -4.8F}));
  EXPECT_FALSE(city.is_walkable({0, -5}));
  EXPECT_LT(metres_on_foot(city, {-50, -4.45F}, {50, -4.45F}), 101);
}

TEST(Sidewalks, GoRoundATurningCircle) {
  const SketchedCity city(
      MapSketch().line(east_west, "highway=residential").point({100, 0}, "highway=turning_circle"));
  EXPECT_EQ(city.kind_at({106, 0}), "roadway");
  EXPECT_FALSE(city.is_walkable({104, 0}));
  EXPECT_LT(metres_on_foot(city, {80, 4.2F}, {109, 0}), 45);
}

TEST(Sidewalks, AreNotSqueezedBetweenTwoCarriageways) {
  const SketchedCity city(
      MapSketch()
          .line({{-100, -3.7F}, {0, -3.7F}, {100, -3.7F}}, "highway=primary,oneway=yes,lanes=2")
          .line({{100, 3.7F}, {-100, 3.7F}}, "highway=primary,oneway=yes,lanes=2")
          .point({0, -3.7F}, "highway=crossing"));
  EXPECT_FALSE(city.is_walkable({50, 0}));
  EXPECT_LT(metres_on_foot(city, {0, -8}, {0, 8}), 17);
}

TEST(Sidewalks, InAnArcadeKeepTheirWidthAndPeopleOffTheMainRoad) {
  const SketchedCity city(MapSketch()
                              .line({{-100, -2.5F}, {100, -2.5F}}, "highway=primary")
                              .line({{-100, 2.5F}, {100, 2.5F}}, "highway=footway,footway=sidewalk")
                              .box({{-30, 0}, {30, 20}}, "building=yes"));
  EXPECT_FALSE(city.is_walkable({0, -2.5F}));
  EXPECT_TRUE(city.is_walkable({0, 3.9F}));
}

MapSketch four_arms() {
  MapSketch sketch;
  return sketch.line({{-100, 0}, {-9, 0}, {0, 0}, {100, 0}}, "highway=primary")
      .line({{0, -100}, {0, 0}, {0, 100}}, "highway=residential");
}

TEST(InferredCrossings, AreLeftOutWhereTheMapForbidsThem) {
  const SketchedCity one_arm(four_arms().point({-9, 0}, "crossing=no"));
  EXPECT_THAT(crossings_in(one_arm), SizeIs(3));
  EXPECT_FALSE(one_arm.is_walkable({-5.7F, 0}));
  EXPECT_THAT(crossings_in(SketchedCity(four_arms().point({0, 0}, "crossing=no"))), IsEmpty());

  const SketchedCity paths(MapSketch()
                               .line(east_west, "highway=primary")
                               .line({{0, -30}, {0, 0}, {0, 30}}, "highway=footway")
                               .point({0, 0}, "crossing=no"));
  EXPECT_THAT(crossings_in(paths), IsEmpty());
  EXPECT_GT(metres_on_foot(paths, {0, -20}, {0, 20}), 200);
}

TEST(InferredCrossings, AreZebrasOnlyIfTagged) {
  const SketchedCity city(four_arms().point({-9, 0}, "highway=crossing"));
  EXPECT_THAT(crossings_in(city), SizeIs(4));
  EXPECT_EQ(std::ranges::count(crossings_in(city), true, &RoadGraphs::Crossing::is_zebra), 1);
  EXPECT_EQ(std::ranges::count(city.atlas.city().scenery.linear_features,
                               LinearFeature::Kind::zebra, &LinearFeature::kind),
            1);
}

TEST(InferredCrossings, AreNotMadeForDriveways) {
  for (const char* tags :
       {"highway=service,service=driveway", "highway=service,service=parking_aisle"}) {
    const SketchedCity city(MapSketch()
                                .line(east_west, "highway=primary")
                                .line({{0, 0}, {0, 30}}, tags)
                                .line({{0, -30}, {0, 0}}, tags));
    EXPECT_THAT(crossings_in(city), IsEmpty());
    EXPECT_FALSE(city.is_walkable({0, 2}));
    EXPECT_EQ(city.kind_at({0, 2}), "roadway");
    EXPECT_EQ(city.kind_at({0, 4.5F}), "sidewalk");
    EXPECT_LT(metres_on_foot(city, {-20, 4.5F}, {0, 25}), 41);
  }
}

TEST(InferredCrossings, LeadFromADrivewayToTheOnlySidewalk) {
  const SketchedCity city(MapSketch()
                              .line(east_west, "highway=primary,sidewalk=right")
                              .line({{0, 0}, {0, 30}}, "highway=service,service=driveway")
                              .line({{0, -30}, {1, -30}}, "highway=proposed"));
  ASSERT_THAT(crossings_in(city), SizeIs(1));
  EXPECT_FALSE(crossings_in(city).front().is_zebra);
  EXPECT_LT(metres_on_foot(city, {-20, -4.5F}, {0, 25}), 50);
}

TEST(InferredCrossings, LeadToAStopOnTheSideWithNoSidewalk) {
  const SketchedCity city(MapSketch()
                              .line(east_west, "highway=secondary,sidewalk=right")
                              .point({10, 6}, "highway=bus_stop"));
  ASSERT_THAT(city.atlas.city().props, SizeIs(1));
  const Vec2 stop = city.atlas.city().props.front().position.point;
  EXPECT_GT(stop.y, 3.25F);
  EXPECT_LT(metres_on_foot(city, {10, -4.5F}, {10, 4.2F}), 20);
}

TEST(MappedCrossings, AreUnmarkedIfOnlyTheirWaySaysSo) {
  const SketchedCity city(
      MapSketch()
          .line(east_west, "highway=primary")
          .line({{0, -9}, {0, 0}, {0, 9}}, "highway=footway,footway=crossing,crossing=unmarked")
          .point({0, 0}, "highway=crossing"));
  ASSERT_THAT(crossings_in(city), SizeIs(1));
  EXPECT_FALSE(crossings_in(city).front().is_zebra);
}

TEST(InferredCrossings, DivideALongRoad) {
  const SketchedCity city(MapSketch()
                              .line({{-600, 0}, {-100, 0}}, "highway=primary")
                              .line({{-100, 0}, {600, 0}}, "highway=primary"));
  EXPECT_THAT(crossings_in(city), SizeIs(4));
  for (const float x : {-200.0F, 0.0F, 330.0F}) {
    EXPECT_LT(metres_on_foot(city, {x, -4.5F}, {x, 4.5F}), 280) << x;
  }
}

TEST(InferredCrossings, AreNotGuessedOverAnExpresswayBesideTheRoad) {
  const SketchedCity city(MapSketch()
                              .line({{-100, -3}, {0, -3}, {100, -3}}, "highway=secondary")
                              .line({{-100, 3}, {100, 3}}, "highway=primary,foot=no")
                              .line({{0, -3}, {0, -30}}, "highway=residential")
                              .line({{0, 30}, {1, 30}}, "highway=proposed"));
  EXPECT_THAT(crossings_in(city), SizeIs(1)) << "over the side street";
}

TEST(InferredCrossings, SpanAMedianThatHasNoSidewalk) {
  const SketchedCity city(
      MapSketch()
          .line({{-100, -7}, {0, -7}, {100, -7}}, "highway=primary,oneway=yes,sidewalk=right")
          .line({{100, 7}, {-100, 7}}, "highway=primary,oneway=yes,sidewalk=right")
          .point({0, -7}, "highway=crossing"));
  EXPECT_THAT(crossings_in(city), SizeIs(2));
  EXPECT_LT(metres_on_foot(city, {0, -10.5F}, {0, 10.5F}), 22);
}

}  // namespace
}  // namespace throng::city
