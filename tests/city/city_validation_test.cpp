// Cities and overlays whose checksums are right, but whose contents no compiler or run makes.

#include "city/model/city_validation.h"

#include <cstring>

#include "base/random.h"
#include "base/record_file.h"
#include "city/model/city_file.h"
#include "tests/support/expect.h"
#include "tests/support/test_world.h"

namespace throng::city {
namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

template <class T>
struct Forgery {
  const char* refusal;
  void (*forge)(T&);
};

Tile& busiest_tile(City& city) {
  return *std::ranges::max_element(city.tiles, {},
                                   [](const Tile& tile) { return tile.mesh.data.size(); });
}

Shape whole_world() {
  return Shape::of(Box::around({}, max_coordinate));
}

TEST(CityValidation, NamesTheFieldAndTheCause) {
  using enum AreaKind;
  const std::vector<Forgery<City>> forgeries{
      {"spawn_points[0].point.x: is nan",
       [](City& c) { c.spawn_points[0].point.x = not_a_number; }},
      {"solids[2].height: is 1e+30", [](City& c) { c.solids[{2}].height = 1e30F; }},
      {"origin.lat: is 91", [](City& c) { c.origin.lon_lat.lat = 91; }},
      {"places[0].name: is not valid UTF-8", [](City& c) { c.places[{0}].name = "\xff"; }},
      {"fewer than three corners", [](City& c) { c.solids[{0}].shape.rings[0].resize(2); }},
      {"solids[0]: has no shape", [](City& c) { c.solids[{0}].shape = {}; }},
      {"do not begin with the whole city", [](City& c) { c.areas = {}; }},
      {"areas[2]: its parent cannot", [](City& c) { c.areas[{2}].parent = {2}; }},
      {"areas[2]: its parent cannot", [](City& c) { c.areas[{2}].kind = quarter; }},
      {"name is too long", [](City& c) { c.areas[{3}].name.assign(5000, 'a'); }},
      {"there is nowhere to walk",
       [](City& c) { std::tie(c.tiles, c.roads) = std::tuple<decltype(c.tiles), RoadGraphs>(); }},
      {"links[0]: its hours have too many rules",
       [](City& c) {
         c.roads.links[{0}].bus_lane_hours = OpeningHours(
             std::vector<HoursRule>(10000, HoursRule{.spans = {{{}, {.minutes_after = 60}}}}));
       }},
      {"tiles[0].row: is", [](City& c) { c.tiles[{0}].key.row = INT32_MIN; }},
      {"tiles[1]: is out of order", [](City& c) { c.tiles[{1}] = c.tiles[{0}]; }},
      {"tiles[0]: is on an unknown level", [](City& c) { c.levels.clear(); }},
      {"its floor is not on it", [](City& c) { c.tiles[{0}].floor = whole_world(); }},
      {"level 0 walls[0]: is not on a tile", [](City& c) { c.levels[0].walls[0].to.x = 9000; }},
      {"unknown building", [](City& c) { c.entrances[{0}].building = {}; }},
      {"unknown shop", [](City& c) { c.entrances[{0}].shop = PlaceId::at(c.places.size()); }},
      {"doorstep: is not on the ground", [](City& c) { c.entrances[{0}].doorstep.y = 9000; }},
      {"has an unknown entrance",
       [](City& c) {
         const Vec2 point = c.entrances[{0}].doorstep;
         c.places[{0}].access_points = {{point, {0}, {0}}, {point, {0}, {}}};
       }},
      {"spawn_points[0]: is not on the ground", [](City& c) { c.spawn_points[0].point.y = 9000; }},
      {"is on an unknown level", [](City& c) { c.joints.push_back({.levels = {0, 77}}); }},
      {"too many ways to other levels",
       [](City& c) { c.shafts.push_back({.levels = std::vector<Level>(100)}); }},
      {"roads.links[0]: has an unknown node", [](City& c) { c.roads.nodes.clear(); }},
      {"roads.links[1].speed: is 0", [](City& c) { c.roads.links[{1}].speed = 0; }},
      {"roads.links[1].half_width: is -3", [](City& c) { c.roads.links[{1}].half_width = -3; }},
      {"roads.links[1].travel_modes", [](City& c) { c.roads.links[{1}].travel_modes = 255; }},
      {"too many roads meet",
       [](City& c) {
         for (int copy = 0; copy < 300; ++copy) {
           c.roads.links.add(c.roads.links[{0}]);
         }
       }},
      {"fewer than two links", [](City& c) { c.roads.turn_bans.emplace_back(); }},
      {"bus_routes[0].interval: is 0", [](City& c) { c.roads.bus_routes.assign(1, {}); }},
      {"not a direction", [](City& c) { c.roads.crossings.emplace_back().area.axis = {9, 9}; }},
      {"one building for each solid", [](City& c) { c.scenery.buildings.pop_back(); }},
      {"too large for a city of this size",
       [](City& c) {
         for (Solid& solid : c.solids) {
           solid.shape = whole_world();
         }
       }},
      {"too large for a city of this size",
       [](City& c) { c.areas.add({footway, whole_city, "", 1, whole_world()}); }},
      {"too large for a city of this size",
       [](City& c) {
         c.scenery.linear_features.assign(200, LinearFeature{.line = whole_world().rings[0]});
       }},
      {"mesh: has too many kinds", [](City& c) { busiest_tile(c).mesh.tags.resize(64, 1); }},
      {"mesh.tags[0]: has a tag", [](City& c) { busiest_tile(c).mesh.tags[0] = 1U << 31; }},
      {"mesh.data.polys[0]: has no tags", [](City& c) { busiest_tile(c).mesh.tags.clear(); }},
      {"counts do not fit", [](City& c) { busiest_tile(c).mesh.data.resize(3); }},
      {"counts do not fit", [](City& c) { busiest_tile(c).mesh.data.pop_back(); }},
  };
  for (const Forgery<City>& forgery : forgeries) {
    City forged = tests::town().city();
    forgery.forge(forged);
    EXPECT_REFUSED(validate_city(forged, "damaged"), forgery.refusal);
  }
}

TEST(CityValidation, AForgedFileIsRefusedByName) {
  City city = tests::town().city();
  city.roads.links[{3}].speed = -1;
  const ScratchDirectory folder;
  const Path path = folder.path() / "forged.city";
  write_single_record(path, city_format, pack_city(city));
  EXPECT_REFUSED(load_city(path),
                 "forged.city: the compiled city is damaged: roads.links[3].speed: is -1, but must "
                 "be from 1 to 100");
}

TEST(CityValidation, AMangledNavmeshIsRefusedOrCanBeSearched) {
  const tests::TestWorld world(
      "[city]\nwalkable = 'POLYGON ((0 0, 60 0, 60 9, 0 9, 0 0), (9 3, 50 3, 50 6, 9 6, 9 3))'");
  const City& sound = world.atlas.city();
  const std::array<std::uint32_t, 6> extremes{0, 1, 0x7fffffff, 0x80000000, 0xffffffff, 0x7fc00000};
  Random random(1, 0, 0, "mangle");
  int refused = 0;
  constexpr int trials = 1500;
  for (int trial = 0; trial < trials; ++trial) {
    City city = sound;
    std::string& data = busiest_tile(city).mesh.data;
    const std::uint32_t value = extremes.at(random.below(extremes.size()));
    if (trial % 2 == 0) {
      std::memcpy(&data[std::size_t{4} * random.below(data.size() / 4)], &value, sizeof value);
    } else {
      data[random.below(data.size())] = static_cast<char>(random.below(256));
    }
    try {
      validate_city(city, "damaged");
    } catch (const InputError&) {
      ++refused;
      continue;
    }
    const Atlas atlas(std::move(city));
    Router(atlas).route({.from = {sound.spawn_points.front().point},
                         .point = Position{sound.spawn_points.back().point}});
  }
  EXPECT_GT(refused, trials / 8);
  EXPECT_LT(refused, trials);
}

TEST(CityValidation, AForgedOverlayIsRefusedAndChangesNothing) {
  using Stored = Overlay::Stored;
  using enum CityEdit::Kind;
  const std::vector<Forgery<Stored>> forgeries{
      {"rings[0][1].y: is 1e+09",
       [](Stored& o) { o.edits[0].patches[0].shape.rings[0][1].y = 1e9F; }},
      {"fewer than three corners", [](Stored& o) { o.edits[0].patches[0].shape.rings[0] = {}; }},
      {"edits[1]: is there twice", [](Stored& o) { o.edits.push_back(o.edits[0]); }},
      {"has an unknown tag", [](Stored& o) { o.edits[0].kind = tag; }},
      {"must begin with the built-in tags", [](Stored& o) { o.tag_names.resize(3); }},
      {"tag_names: are too many", [](Stored& o) { o.tag_names.resize(33); }},
      {"obstacles too large",
       [](Stored& o) { o.edits[0].patches.resize(9, Patch{0, whole_world()}); }},
      {"a door that the city does not have",
       [](Stored& o) { o.edits[0] = {closure, "shop", {}, {EntranceId{}}}; }},
      {"a place for itself", [](Stored& o) { o.edits[0].placed_building = PlacedBuilding(); }},
      {"do not follow the city's",
       [](Stored& o) {
         const Place place{.shape = whole_world(), .access_points = {AccessPoint()}};
         o.edits[0].placed_building = PlacedBuilding{PlaceId{0}, {place}};
       }},
      {"shafts[0].point.x: is nan",
       [](Stored& o) { o.shafts = std::vector{Shaft{{not_a_number, 0}}}; }},
  };
  Atlas atlas(tests::town().city());
  for (const Forgery<Stored>& forgery : forgeries) {
    Stored stored{{{obstacle, "van", {{ground_level, Shape::disc({}, 1)}}}}};
    forgery.forge(stored);
    EXPECT_REFUSED(atlas.set_overlay(from_bytes<Overlay>(to_bytes(stored))), forgery.refusal);
    EXPECT_TRUE(atlas.overlay().edits().empty());
  }
  EXPECT_REFUSED(Congestion(std::vector{Jam{.speed = not_a_number}}), "not a finite number");
}

}  // namespace
}  // namespace throng::city
