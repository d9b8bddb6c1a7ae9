#include "base/bytes.h"
#include "base/record_file.h"
#include "base/sections.h"
#include "base/threads.h"
#include "city/model/city_file.h"
#include "tests/support/expect.h"
#include "tests/support/map_sketch.h"
#include "tests/support/test_world.h"

namespace throng::city {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Not;

TEST(Import, ARoadGetsASidewalkOnEachSide) {
  const SketchedCity city(MapSketch().line(east_west, "highway=residential,name=Long Street"));
  EXPECT_TRUE(city.is_walkable({20, 4}));
  EXPECT_TRUE(city.is_walkable({20, -4}));
  EXPECT_FALSE(city.is_walkable({20, 0}));
  EXPECT_FALSE(city.is_walkable({20, 8}));
  EXPECT_THAT(
      city.atlas.enclosing_areas({{20, 4}}),
      ElementsAre(EnclosingArea{"", "sidewalk"}, EnclosingArea{"Long Street", "street"},
                  EnclosingArea{"Block 1", "block"}, EnclosingArea{"Quarter 1-1", "quarter"},
                  EnclosingArea{"Sketch", "city"}));
  EXPECT_EQ(city.kind_at({20, 0}), "roadway");
}

TEST(Import, SidewalkTagsAreHeeded) {
  const SketchedCity city(MapSketch().line(east_west, "highway=primary,sidewalk=left"));
  EXPECT_TRUE(city.is_walkable({20, 4.5F}));
  EXPECT_FALSE(city.is_walkable({20, -4.5F}));
}

TEST(Import, AMappedSidewalkIsNotDoubled) {
  const SketchedCity city(MapSketch()
                              .line(east_west, "highway=residential")
                              .line({{-100, 9}, {100, 9}}, "highway=footway,footway=sidewalk")
                              .line({{-100, -9}, {100, -9}}, "highway=footway,footway=sidewalk"));
  EXPECT_TRUE(city.is_walkable({20, 9}));
  EXPECT_FALSE(city.is_walkable({20, 4}));
}

TEST(Import, ARoadIsCrossedAtItsCrossing) {
  const SketchedCity city(MapSketch()
                              .line(east_west, "highway=primary")
                              .point({0, 0}, "highway=crossing")
                              .point({30, -5}, "amenity=cafe"));
  const Route route = city.route({30, 4.5F}, "cafe").route;
  EXPECT_THAT(city.kinds_along(route), ElementsAre("sidewalk", "crossing", "sidewalk"));
  EXPECT_NEAR(route.length(), 62, 4);
}

TEST(Import, EveryCornerOfAJunctionCanBeReached) {
  const SketchedCity city(MapSketch()
                              .line(east_west, "highway=secondary")
                              .line({{0, -100}, {0, 0}, {0, 100}}, "highway=residential")
                              .point({20, 5}, "amenity=cafe"));
  EXPECT_EQ(city.kind_at({0, 0}), "junction");
  for (const Vec2 corner : {Vec2{-20, 4.5F}, Vec2{-20, -4.5F}, Vec2{20, -4.5F}}) {
    const Route route = city.route(corner, "cafe").route;
    EXPECT_THAT(city.kinds_along(route), Contains("crossing"));
    EXPECT_LT(route.length(), 55);
  }
}

TEST(Import, AShopIsReachedThroughItsBuildingsEntrance) {
  const SketchedCity city(MapSketch()
                              .line(east_west, "highway=residential")
                              .box({{10, 12}, {70, 60}}, "building=yes,name=Mall")
                              .point({20, 12}, "entrance=main")
                              .point({50, 40}, "shop=bakery,name=Crumbs"));
  const Route route = city.route({-50, 4}, "crumbs").route;
  ASSERT_TRUE(route.entrance);
  EXPECT_LT(distance(city.atlas.city().entrances[route.entrance].door, {20, 12}), 0.1F);
  EXPECT_EQ(city.atlas.city().entrances[route.entrance].shop, route.place);
  EXPECT_FALSE(city.is_walkable({50, 40}));
  const std::vector<EnclosingArea> enclosing = city.atlas.enclosing_areas({{50, 40}});
  EXPECT_EQ(enclosing.at(0), (EnclosingArea{"Crumbs", "bakery"}));
  EXPECT_EQ(enclosing.at(1), (EnclosingArea{"Mall", "building"}));
}

TEST(Import, ABuildingWithoutAnEntranceGetsOneOnTheStreetSide) {
  const SketchedCity city(MapSketch()
                              .line(east_west, "highway=residential")
                              .box({{10, 12}, {20, 40}}, "building=house"));
  const Route route = city.route({-50, 4}, "home").route;
  ASSERT_TRUE(route.entrance);
  EXPECT_NEAR(city.atlas.city().entrances[route.entrance].door.y, 12, 0.1F);
}

TEST(Import, PathsArePreferredToLawns) {
  const SketchedCity city(MapSketch()
                              .box({{-40, -40}, {40, 40}}, "leisure=park")
                              .line({{-38, -38}, {38, -38}, {38, 38}}, "highway=footway")
                              .point({38, 38}, "amenity=cafe"));
  EXPECT_TRUE(city.is_walkable({0, 0}));
  EXPECT_GT(city.route({-38, -38}, "cafe").route.length(), 135);
  EXPECT_THAT(city.kinds_along(city.route({0, 0}, "cafe").route), Contains("park"));
}

TEST(Import, AClippedWayKeepsThePartsThatHaveNodes) {
  MapSketch sketch;
  sketch.raw(
      fmt::format("<way id='9'><nd ref='{}'/><nd ref='{}'/><nd ref='777'/><nd ref='{}'/><nd "
                  "ref='{}'/><tag k='highway' v='footway'/></way>",
                  sketch.node_at({-90, 0}), sketch.node_at({-30, 0}), sketch.node_at({30, 0}),
                  sketch.node_at({90, 0})));
  const SketchedCity city(sketch.point({80, 0}, "amenity=cafe"));
  EXPECT_TRUE(city.is_walkable({-60, 0}));
  EXPECT_FALSE(city.is_walkable({0, 0}));
  EXPECT_EQ(city.route({-60, 0}, "cafe").failure, "there is no way on foot to \"cafe\"");
  EXPECT_EQ(city.report.inferred.at("ways cut short where their nodes are missing or far outside"),
            1);
}

TEST(Import, WhatIsNoMapIsRefusedWithTheCause) {
  EXPECT_REFUSED(import_map_xml("<osm version='0.6'>\n<node id='1'\n", ""),
                 "the map:2: not valid OpenStreetMap XML");
  EXPECT_REFUSED(import_map_xml("\n<html></html>", ""),
                 "the map:2: not valid OpenStreetMap XML: its top-level element is <html>");
  EXPECT_REFUSED(import_map_xml("<osm version='0.6'/>", ""), "no streets");
  EXPECT_REFUSED(
      import_map_xml(MapSketch().line({{-20'000, 0}, {20'000, 0}}, "highway=path").xml(), ""),
      "more than 32 km");
}

TEST(Import, TheResultDoesNotDependOnThreadsAndSurvivesStorage) {
  const std::string xml = MapSketch()
                              .line(east_west, "highway=residential")
                              .box({{10, 12}, {20, 40}}, "building=house")
                              .xml();
  std::string packed;
  with_threads(1, [&] { packed = pack_city(import_map_xml(xml, "").city); });
  with_threads(3, [&] { EXPECT_TRUE(pack_city(import_map_xml(xml, "").city) == packed); });
  EXPECT_TRUE(pack_city(unpack_city(packed)) == packed);
}

TEST(Import, NewPlacesUseTheStoredNetworkLabels) {
  CityDraft draft = draft_floor(Shape::of({{0, 0}, {20, 20}}), {});
  draft.add({AreaKind::walking_area, "", ground_level, Shape::of({{30, 0}, {35, 5}})},
            GroundEffect::passage);
  City city = compile(draft);
  for (SpawnPoint& spawn : city.spawn_points) {
    spawn.network = {1};
  }
  add_sites(city, {site_of_area("", "hall", Shape::of({{5, 5}, {10, 10}}))});
  EXPECT_EQ(city.places[{0}].access_points.at(0).network, NetworkId{1});
}

TEST(CityFile, OneFromALaterReleaseIsNotTakenForDamaged) {
  const ScratchDirectory folder;
  const Path path = folder.path() / "later.city";
  write_single_record(path, city_format,
                      compress(to_blob({city_blob.name, city_blob.version + 1}, City())));
  EXPECT_THROW(load_city(path), NewerVersion);
  EXPECT_REFUSED(load_city(path), "later.city: ");
}

TEST(TownGenerator, HasEverythingThatItPromises) {
  for (const char* kind :
       {"home", "supermarket", "bakery", "museum", "school", "park", "stadium", "bus stop"}) {
    EXPECT_FALSE(tests::town().place_names().find(kind).empty()) << kind;
  }
  for (const Place& place : tests::town().city().places) {
    EXPECT_THAT(place.access_points, Not(testing::IsEmpty())) << place.label();
  }
}

}  // namespace
}  // namespace throng::city
