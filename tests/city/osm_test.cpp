// Maps as mappers really make them.

#include <nlohmann/json.hpp>

#include "base/region/region.h"
#include "city/import/osm/map/tag_values.h"
#include "city/import/osm/reader/driving_side.h"
#include "tests/support/expect.h"
#include "tests/support/map_sketch.h"
#include "tests/support/test_world.h"

namespace throng::city {
namespace {

TEST(Measures, AreReadAsMappersWriteThem) {
  for (const auto& [text, metres] : {std::pair{"3,5", 3.5},
                                     {"12'6\"", 3.81},
                                     {"12’ 6”", 3.81},
                                     {"10 m", 10},
                                     {"2;3", 2},
                                     {"20 ft", 6.096},
                                     {"250cm", 2.5}}) {
    EXPECT_NEAR(length_in(text).value_or(-1), metres, 1e-4) << text;
  }
  EXPECT_FALSE(length_in("narrow"));
  EXPECT_EQ(number_in("2;3"), 2);
  const SketchedCity city(MapSketch()
                              .line(east_west, "highway=primary,width=40 ft")
                              .box({{10, 20}, {20, 30}}, "building=yes,height=12.5 m"));
  EXPECT_EQ(city.kind_at({20, 5.9F}), "roadway");
  EXPECT_EQ(city.atlas.city().solids[{0}].height, 12.5);
}

TEST(DrivingSide, ComesFromTheLocation) {
  const std::map<std::string, LonLat> left{
      {"London", {-0.1, 51.5}},       {"Dublin", {-6.3, 53.3}},      {"Dover", {1.3, 51.13}},
      {"Tokyo", {139.7, 35.7}},       {"Delhi", {77.2, 28.6}},       {"Bangkok", {100.5, 13.7}},
      {"Singapore", {103.8, 1.3}},    {"Sydney", {151.2, -33.9}},    {"Nairobi", {36.8, -1.3}},
      {"Cape Town", {18.4, -33.9}},   {"Hong Kong", {114.17, 22.3}}, {"Kingston", {-76.8, 18}},
      {"Nong Khai", {102.74, 17.87}}, {"Mukdahan", {104.72, 16.54}}, {"Macau", {113.545, 22.195}},
      {"Valletta", {14.51, 35.9}},    {"Nicosia", {33.36, 35.17}},   {"Bermuda", {-64.78, 32.29}},
      {"Jersey", {-2.1, 49.19}},      {"Apia", {-171.76, -13.83}},   {"Maseru", {27.48, -29.31}},
      {"Tasman Sea", {167, -37}}};
  const std::map<std::string, LonLat> right{
      {"Calais", {1.85, 50.95}},        {"Cherbourg", {-1.6, 49.64}},
      {"Taipei", {121.5, 25}},          {"Busan", {129.07, 35.18}},
      {"Shenzhen", {114.06, 22.54}},    {"Yangon", {96.2, 16.8}},
      {"Phnom Penh", {104.9, 11.6}},    {"Kabul", {69.2, 34.5}},
      {"Kigali", {30.06, -1.95}},       {"Manila", {121, 14.6}},
      {"New York", {-74, 40.7}},        {"Vientiane", {102.6, 17.97}},
      {"Savannakhet", {104.76, 16.56}}, {"Zhuhai", {113.55, 22.23}},
      {"Gibraltar", {-5.35, 36.14}},    {"Pago Pago", {-170.7, -14.28}},
      {"Port Vila", {168.32, -17.73}}};
  for (const auto& [name, at] : left) {
    EXPECT_EQ(driving_side_at(at), DrivingSide::left) << name;
  }
  for (const auto& [name, at] : right) {
    EXPECT_EQ(driving_side_at(at), DrivingSide::right) << name;
  }
  EXPECT_EQ(build_city(tests::spec_of("[run]\ntown = 3\ndriving_side = 'Left'")).driving_side,
            DrivingSide::left);
}

TEST(Sidewalks, ChangeFromMappedToTaggedAlongAStreet) {
  const SketchedCity city(MapSketch()
                              .line({{-100, 0}, {0, 0}}, "highway=primary,sidewalk=separate")
                              .line({{0, 0}, {100, 0}}, "highway=primary,sidewalk=both")
                              .line({{-100, 9}, {-4, 9}}, "highway=footway,footway=sidewalk")
                              .line({{-100, -9}, {-4, -9}}, "highway=footway,footway=sidewalk")
                              .point({80, 5}, "amenity=cafe"));
  EXPECT_FALSE(city.is_walkable({-50, 4.5F}));
  EXPECT_NEAR(city.route({-80, 9}, "cafe").route.length(), 160, 6);
}

TEST(Sidewalks, KeepOffTheOtherCarriagewayAndOutOfWalls) {
  const SketchedCity dual(MapSketch()
                              .line({{-100, 3}, {100, 3}}, "highway=primary,oneway=yes,lanes=2")
                              .line({{100, -3}, {-100, -3}}, "highway=primary,oneway=yes,lanes=2"));
  for (float y = -6; y < 6; ++y) {
    EXPECT_FALSE(dual.is_walkable({20, y})) << y;
  }
  const SketchedCity narrow(MapSketch()
                                .line(east_west, "highway=residential")
                                .box({{-30, 2}, {30, 12}}, "building=yes")
                                .box({{-30, -12}, {30, -2}}, "building=yes")
                                .point({80, 4}, "amenity=cafe"));
  EXPECT_FALSE(narrow.is_walkable({0, 3}));
  EXPECT_NEAR(narrow.route({-80, 4}, "cafe").route.length(), 160, 6);
}

TEST(Multipolygons, KeepTheirHoles) {
  const SketchedCity city(
      MapSketch()
          .box({{-40, -40}, {40, 40}}, "")
          .box({{-10, -10}, {10, 10}}, "")
          .line({{-60, 0}, {-40, 0}}, "highway=footway")
          .line({{60, 0}, {40, 0}}, "highway=footway")
          .raw("<relation id='1'><member type='way' ref='1' role='outer'/><member type='way' "
               "ref='2' role='inner'/>"
               "<tag k='type' v='multipolygon'/><tag k='highway' v='pedestrian'/></relation>"));
  EXPECT_EQ(city.kind_at({20, 20}), "square");
  EXPECT_FALSE(city.is_walkable({0, 0}));
}

TEST(Passages, GoThroughBuildings) {
  const SketchedCity city(
      MapSketch()
          .line({{-50, 0}, {-10, 0}}, "highway=footway")
          .line({{-10, 0}, {10, 0}}, "highway=footway,tunnel=building_passage,layer=-1")
          .line({{10, 0}, {50, 0}}, "highway=footway")
          .box({{-10, -30}, {10, 30}}, "building=yes")
          .point({45, 0}, "amenity=cafe"));
  EXPECT_NEAR(city.route({-45, 0}, "cafe").route.length(), 88, 3);
  const std::vector<Refuge>& refuges = city.atlas.city().refuges;
  EXPECT_TRUE(std::any_of(refuges.begin(), refuges.end(), [](const Refuge& refuge) {
    return refuge.kind == Refuge::Kind::shelter && std::abs(refuge.position.point.x) < 10;
  }));
}

TEST(Barriers, AreNeverCrossedByThePathToADoor) {
  const auto is_reached = [](const char* barrier, bool has_gate) {
    MapSketch sketch;
    sketch.line(east_west, "highway=footway")
        .line({{-100, -12}, {100, -12}}, "highway=footway")
        .box({{-5, 20}, {5, 30}}, "building=house");
    sketch.line({{-100, 12}, {0, 12}, {100, 12}}, barrier)
        .point({0, 12}, has_gate ? "barrier=gate" : "");
    const SketchedCity city(sketch);
    return !city.atlas.place_names().find("home").empty();
  };
  for (const char* barrier : {"barrier=fence", "railway=rail", "waterway=canal", "highway=motorway",
                              "highway=cycleway,foot=no", "highway=service,access=private"}) {
    EXPECT_FALSE(is_reached(barrier, false)) << barrier;
  }
  EXPECT_TRUE(is_reached("barrier=fence", true));
  EXPECT_TRUE(is_reached("barrier=kerb", false));
}

TEST(Shops, InMallsUndergroundAndInOverlappingOutlinesCanBeReached) {
  const SketchedCity city(MapSketch()
                              .line(east_west, "highway=footway")
                              .box({{-60, 5}, {60, 120}}, "building=retail,shop=mall")
                              .box({{-10, 70}, {10, 90}}, "building=retail,shop=bakery")
                              .point({30, 100}, "shop=books,level=2")
                              .point({80, -20}, "shop=kiosk,level=-1"));
  for (const char* shop : {"mall", "bakery", "books", "kiosk"}) {
    EXPECT_EQ(city.route({-90, 0}, shop).failure, "") << shop;
  }
}

TEST(Islands, AreJoinedOrReported) {
  const SketchedCity city(MapSketch()
                              .line({{-900, 0}, {900, 0}}, "highway=footway")
                              .line({{0, 30}, {0, 5}}, "highway=footway")
                              .line({{0, -30}, {20, -30}}, "highway=footway")
                              .point({0, 29}, "amenity=cafe"));
  EXPECT_NEAR(city.route({-30, 0}, "cafe").route.length(), 55, 4);
  EXPECT_EQ(city.report.left_out.at("islands of walkable ground"), 1);
  EXPECT_THAT(city.report.notes,
              testing::Contains(testing::HasSubstr("cannot be reached from the rest")));
}

TEST(Extent, IsNotStretchedByFerriesOrRoutesThatLeadFarAway) {
  const SketchedCity city(
      MapSketch()
          .line({{100, 0}, {200, 0}, {90'000, 0}}, "highway=primary")
          .line(east_west, "highway=residential")
          .line({{0, 0}, {0, -90'000}}, "route=ferry")
          .raw("<relation id='1'><member type='way' ref='1' role=''/><tag k='type' "
               "v='route'/></relation>"));
  EXPECT_TRUE(city.is_walkable({150, 4.5F}));
  EXPECT_LT(city.atlas.city().tiles.size(), 20);
}

TEST(Files, FromJosmAndOverpassLoad) {
  MapSketch sketch;
  sketch.line(east_west, "highway=footway");
  sketch.raw(
      fmt::format("<way id='-7' action='delete' visible='true'><nd ref='{}'/><nd ref='{}'/><tag "
                  "k='highway' v='footway'/></way>",
                  sketch.node_at({0, 0}), sketch.node_at({0, 50})));
  sketch.raw("<way id='1'><nd ref='-1'/><nd ref='-2'/><nd ref='-3'/></way>");
  const SketchedCity josm(sketch);
  EXPECT_TRUE(josm.is_walkable({50, 0}));
  EXPECT_FALSE(josm.is_walkable({0, 30}));

  const SketchedCity overpass(
      std::string("<osm version='0.6'><note>ODbL</note><meta osm_base='x'/><way id='1'><bounds "
                  "minlat='60' minlon='25' maxlat='60' maxlon='25.002'/>"
                  "<nd ref='1' lat='60' lon='25'/><nd ref='2' lat='60' lon='25.002'/><tag "
                  "k='highway' v='footway'/></way></osm>"));
  EXPECT_TRUE(overpass.is_walkable({0, 0}));
}

TEST(Places, AreStreetCornersWhereThereAreNoBuildings) {
  const SketchedCity city(MapSketch()
                              .line(east_west, "highway=residential")
                              .line({{0, -100}, {0, 0}, {0, 100}}, "highway=residential"));
  EXPECT_EQ(city.route({-80, 4}, "street corner").failure, "");
}

/// Each case of the OSM test data lies in a square of its own, a tenth of a degree across.
void check_area_case(const Path& file, const nlohmann::json& test) {
  const int id = test["test_id"];
  const int degrees = id / 100;
  const int row = id % 100 / 10;
  const LonLat corner{degrees + id % 10 * 0.1, 1 + row * 0.1};
  ImportReport report;
  const Map map =
      read_map(file, GeoBounds{corner, {corner.lon + 0.0999, corner.lat + 0.0999}}, report);
  const Projection projection(map.centre);
  for (const auto& expected : test["areas"]["default"]) {
    const auto found = std::find_if(map.areas.begin(), map.areas.end(), [&](const MapArea& area) {
      return area.id == expected["from_id"];
    });
    if (expected["wkt"] == "INVALID") {
      // Some have a reading that the test data allows for as well.
      EXPECT_TRUE(found == map.areas.end() || test["areas"].size() > 1) << id;
      continue;
    }
    const auto& tags = expected["tags"];
    if (!tags.contains("building") && !tags.contains("landuse") && !tags.contains("area")) continue;
    ASSERT_NE(found, map.areas.end()) << id;
    Shape shape = WktPolygon(expected["wkt"]).relative_to(corner.lon, corner.lat);
    for (Ring& ring : shape.rings) {
      for (Vec2& point : ring) {
        point = projection.to_local({corner.lon + point.x, corner.lat + point.y});
      }
    }
    const float differing =
        ((Region(shape) - Region(found->shape)) | (Region(found->shape) - Region(shape)))
            .shape()
            .area();
    EXPECT_LT(differing, shape.area() * 1e-3F) << id;
  }
}

TEST(Multipolygons, OfTheOsmTestDataGiveTheRightAreas) {
  const Path folder = tests::data_directory() / "osm-testdata";
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << "no test data; set THRONG_DATA";
  int checked = 0;
  for (const auto& test : nlohmann::json::parse(read_file(folder / "tests.json"))) {
    if (!test.contains("areas")) continue;
    check_area_case(folder / "all.osm", test);
    ++checked;
  }
  EXPECT_GT(checked, 90);
}

}  // namespace
}  // namespace throng::city
