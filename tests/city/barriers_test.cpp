#include "city/routing/road_router.h"
#include "city/service/resolve_change.h"
#include "tests/support/expect.h"
#include "tests/support/map_sketch.h"

namespace throng::city {
namespace {

using testing::HasSubstr;

/// A footway from the west that ends at `x`, and one from the east, with a cafe, that ends at -`x`.
MapSketch two_paths(float x) {
  return MapSketch()
      .line({{-50, 0}, {x, 0}}, "highway=footway")
      .line({{-x, 0}, {50, 0}}, "highway=footway")
      .point({48, 0}, "amenity=cafe");
}

bool is_open(const MapSketch& sketch) {
  return !SketchedCity(sketch).route({-45, 0}, "cafe").route.empty();
}

TEST(Barriers, AWallPartsPathsThatOnlyComeNearIt) {
  EXPECT_TRUE(is_open(two_paths(-1)));
  EXPECT_FALSE(is_open(two_paths(-1).line({{0, -9}, {0, 9}}, "barrier=wall")));
  EXPECT_FALSE(is_open(two_paths(-2).line({{-2, 0}, {2, 0}}, "highway=footway,access=private")));
  EXPECT_TRUE(is_open(two_paths(0).line({{0, -9}, {0, 9}}, "barrier=wall")))
      << "a path that is drawn through it";
}

TEST(Barriers, AGateIsOpenUnlessItIsPrivateOrLocked) {
  EXPECT_TRUE(is_open(two_paths(0).point({0, 0}, "barrier=gate")));
  EXPECT_TRUE(is_open(two_paths(0).point({0, 0}, "barrier=gate,access=private,foot=yes")));
  EXPECT_FALSE(is_open(two_paths(0).point({0, 0}, "barrier=gate,access=private")));
  EXPECT_FALSE(is_open(two_paths(0).point({0, 0}, "barrier=gate,locked=yes")));
}

TEST(Barriers, APlaceIsNotReachedFromAcrossOne) {
  const SketchedCity city(two_paths(0)
                              .line({{-60, 10}, {60, 10}}, "waterway=canal")
                              .point({0, 25}, "amenity=bar,name=Far Bank"));
  EXPECT_TRUE(city.route({-45, 0}, "bar").route.empty());
  EXPECT_THAT(city.report.notes, testing::Contains(HasSubstr("\"Far Bank\" cannot be reached")));
  EXPECT_THAT(city.router.route({.from = {{-45, 0}}, .point = Position{{0, 25}}}).failure,
              HasSubstr("no way"));
}

TEST(Barriers, NobodyAndNothingCrossesAClosedBridge) {
  SketchedCity city(MapSketch()
                        .line({{-90, 0}, {-30, 0}}, "highway=residential")
                        .line({{-30, 0}, {0, 0}, {30, 0}}, "highway=residential,bridge=yes")
                        .line({{30, 0}, {90, 0}}, "highway=residential")
                        .point({85, 5}, "amenity=cafe"));
  const auto drive = [&] {
    return RoadRouter(city.atlas)
        .route(TravelMode::car, {{-90, 0}}, std::array{Vec2{90, 0}}, 1)
        .answer;
  };
  ASSERT_EQ(city.route({-80, 4.5F}, "cafe").failure + drive().failure, "");
  const Patch deck{1, Shape::of(Box{{-45, -15}, {45, 15}})};
  city.router.invalidate(city.atlas.apply({{CityEdit::Kind::closure, "bridge", {deck}}}));
  EXPECT_THAT(city.route({-80, 4.5F}, "cafe").failure, HasSubstr("no way"));
  EXPECT_THAT(drive().failure, HasSubstr("no way"));
}

bool is_open_once_closed(MapSketch sketch) {
  SketchedCity city(sketch.line({{-70, 3}, {-50, 3}}, "highway=footway,name=West Lane")
                        .line({{50, 3}, {70, 3}}, "highway=footway,name=East Lane")
                        .point({68, 3}, "amenity=cafe"));
  EXPECT_EQ(city.route({-68, 3}, "cafe").failure, "");
  proto::Change closure;
  closure.set_kind(proto::Change::CLOSURE);
  closure.set_name("Long Street");
  closure.set_target("Long Street");
  city.router.invalidate(
      city.atlas.apply(resolve_change(closure, city.atlas, city.atlas.overlay())));
  return city.route({-68, 3}, "cafe").failure.empty();
}

TEST(Barriers, AClosedStreetIncludesItsSidewalksHoweverTheyAreMapped) {
  const auto beside_a_road = [](const std::string& tags) {
    return MapSketch()
        .line({{-50, -3}, {50, -3}}, "highway=residential,name=Long Street")
        .line({{-50, 3}, {50, 3}}, tags);
  };
  EXPECT_FALSE(is_open_once_closed(beside_a_road("highway=footway,footway=sidewalk")));
  EXPECT_FALSE(is_open_once_closed(beside_a_road("highway=footway")));
  EXPECT_TRUE(is_open_once_closed(beside_a_road("highway=footway,name=Promenade")));
  EXPECT_FALSE(is_open_once_closed(
      MapSketch()
          .line({{-50, -3}, {50, -3}}, "highway=residential,name=Long Street")
          .line({{-50, 3}, {50, 3}, {50, 150}}, "highway=footway,footway=sidewalk")
          .line({{50, 3}, {60, -150}}, "highway=footway")))
      << "one that goes on round the corner";
  EXPECT_FALSE(
      is_open_once_closed(MapSketch()
                              .line({{-50, -3}, {50, -3}}, "highway=pedestrian,name=Long Street")
                              .line({{-50, -9}, {50, -9}, {50, 9}, {-50, 9}, {-50, -9}},
                                    "highway=pedestrian,area=yes,name=Long Street")));
}

TEST(OsmXml, OddObjectsAreLeftOutAndNamedByLine) {
  const SketchedCity city(
      two_paths(0)
          .raw("<node id='7' lat='north' lon='25'/>\n<remark>Query timed out</remark>\n")
          .raw("<way id='99' timestamp='2020-01-01T00:00:00+01:00'><center lat='60' lon='25'/><tag "
               "k='note' v='" +
               std::string(3000, 'x') + "'/></way>\n"));
  EXPECT_EQ(city.route({-45, 0}, "cafe").failure, "");
  EXPECT_THAT(city.report.notes, testing::Contains(HasSubstr("line 4: node 7 has no proper lat")));
  EXPECT_THAT(city.report.notes, testing::Contains(HasSubstr("Query timed out")));
  EXPECT_REFUSED(SketchedCity(std::string("{\"elements\": []}")), "this is JSON");
}

TEST(OsmXml, AWindowsCodePageIsRead) {
  const SketchedCity city("<?xml version='1.0' encoding='windows-1252'?>" +
                          two_paths(0).point({20, 0}, "amenity=bar,name=\x8a\xe9").xml());
  EXPECT_EQ(city.atlas.city().places[city.atlas.place_names().find("bar").front()].name, "Šé");
}

}  // namespace
}  // namespace throng::city
