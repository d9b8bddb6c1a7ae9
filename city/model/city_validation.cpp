#include "city/model/city_validation.h"

#include <map>

#include "city/model/field_checks.h"
#include "city/model/tile_mesh_check.h"
#include "city/model/walls/wall_grid.h"

namespace throng::city {
namespace {

/// Names that are copied for each of a street's parts, or for each door, have a limit.
constexpr std::size_t max_shared_name_bytes = 4096;

void check_shared_name(const std::string& name) {
  expect(name.size() <= max_shared_name_bytes, "its name is too long");
}

bool encloses(const Box& outer, const Box& inner) {
  return outer.contains(inner.low) && outer.contains(inner.high);
}

/// People are put at such a point, so it must be on a tile.
void check_standing_point(Position at, const City& city) {
  expect(is_in_range(at.point) && city.find_tile(TileKey::of(at)), "is not on the ground");
}

void check_known_levels(const auto& levels, const City& city) {
  expect(std::ranges::all_of(levels, [&](Level level) { return city.levels.contains(level); }),
         "is on an unknown level");
}

void check_origin(const Origin& origin) {
  // A double resolves a millimetre up to here.
  constexpr double max_offset = 1e12;
  expect_between("x", origin.x, -max_offset, max_offset);
  expect_between("y", origin.y, -max_offset, max_offset);
  expect_between("lon", origin.lon_lat.lon, -180, 180);
  expect_between("lat", origin.lon_lat.lat, -90, 90);
}

void check_areas(const Table<AreaId, Area>& areas) {
  expect(areas.size() > 0 && areas[whole_city].kind == AreaKind::city && !areas[whole_city].parent,
         "the areas do not begin with the whole city");
  AreaId id = whole_city;
  check_each("areas", areas, [&](const Area& area) {
    // The kinds are listed from the root down, so the tree has no cycle and is shallow.
    expect(id == whole_city || (area.parent < id && areas[area.parent].kind < area.kind &&
                                !is_leaf(areas[area.parent].kind)),
           "its parent cannot contain it");
    expect(!is_leaf(area.kind) || !area.shape.empty(), "has no shape");
    check_shared_name(area.name);
    ++id.value;
  });
}

void check_tiles(const City& city) {
  constexpr float max_index = max_stored_metres / tile_size;
  constexpr float floor_tolerance = 10;
  expect(city.tiles.size() > 0 || city.roads.links.size() > 0, "there is nowhere to walk or drive");
  const Tile* previous = nullptr;
  check_each("tiles", city.tiles, [&](const Tile& tile) {
    expect_between("row", tile.key.row, -max_index, max_index);
    expect_between("column", tile.key.column, -max_index, max_index);
    check_known_levels(std::array{tile.key.level}, city);
    expect(previous == nullptr || previous->key < tile.key, "is out of order");
    expect(!tile.floor.empty() && encloses(tile.key.bounds().grown(tile_margin + floor_tolerance),
                                           tile.floor.bounds()),
           "its floor is not on it");
    check_part("mesh", [&] { check_tile_mesh(tile.mesh); });
    previous = &tile;
  });
}

void check_levels(const City& city) {
  // Walls are cut at the borders of tiles, with a small overlap.
  constexpr float overlap = 0.5F;
  for (const auto& entry : city.levels) {
    const Level level = entry.first;
    check_each(fmt::format("level {} walls", level), entry.second.walls, [&](const Segment& wall) {
      const Box box = wall.bounds();
      const auto is_on = [&](TileId tile) {
        return encloses(city.tiles[tile].key.bounds().grown(overlap), box);
      };
      const TileId middle = city.find_tile(TileKey::of({box.centre(), level}));
      expect((middle && is_on(middle)) ||
                 std::ranges::any_of(city.tiles_over(Box::around(box.centre(), overlap), level),
                                     is_on),
             "is not on a tile");
    });
  }
  expect(!city.is_authored || !city.scenery.models.empty() || city.levels.contains(ground_level),
         "a floor plan has no ground level");
}

void check_places(const City& city) {
  check_each("solids", city.solids, [](const Solid& solid) {
    expect(!solid.shape.empty(), "has no shape");
    check_shared_name(solid.name);
  });
  check_each("entrances", city.entrances, [&](const Entrance& entrance) {
    expect(city.solids.contains(entrance.building), "has an unknown building");
    expect(!entrance.shop || city.places.contains(entrance.shop), "has an unknown shop");
    check_part("doorstep", [&] { check_standing_point({entrance.doorstep}, city); });
  });
  check_each("places", city.places, [&](const Place& place) {
    expect(!place.shape.empty(), "has no shape");
    check_each("access_points", place.access_points, [&](const AccessPoint& access) {
      expect(place.access_points.front().entrance ? city.entrances.contains(access.entrance)
                                                  : !access.entrance,
             "has an unknown entrance");
      expect(static_cast<bool>(access.network), "has no network");
      check_standing_point({access.point, access.entrance ? ground_level : place.position.level},
                           city);
    });
  });
  check_each("spawn_points", city.spawn_points, [&](const SpawnPoint& spawn) {
    expect(static_cast<bool>(spawn.network), "has no network");
    check_standing_point({spawn.point}, city);
  });
  check_each("refuges", city.refuges,
             [&](const Refuge& refuge) { check_standing_point(refuge.position, city); });
  check_each("props", city.props,
             [](const Prop& prop) { expect_between("heading", prop.heading, -720, 720); });
}

void check_passages(const City& city) {
  constexpr float max_line_length = 100;
  // The pedestrian graph can have a node for each metre of line, and links all those on a tile.
  constexpr float max_metres_on_tile = 2000;
  std::map<TileKey, float> metres;
  check_each("passages", city.passages, [&](const Passage& passage) {
    expect(!passage.shape.empty(), "has no shape");
    check_known_levels(std::array{passage.level}, city);
    expect_between("speed", passage.speed, 0, 5);
    expect(passage.speed == 0 || !passage.one_way_lines.empty(), "moves, but has no direction");
    check_each("one_way_lines", passage.one_way_lines, [&](const Segment& line) {
      const Position middle{line.at(0.5F), passage.level};
      expect_between("length", line.length(), 0.1, max_line_length);
      check_standing_point(middle, city);
      expect((metres[TileKey::of(middle)] += std::max(line.length(), 1.0F)) <= max_metres_on_tile,
             "there are too many one-way lines near it");
    });
  });
}

/// Finding the next change can take every rule through every day of a run.
void check_hours(const auto&... holders_of_hours) {
  constexpr std::size_t max_bytes = 1 << 16;
  expect((to_bytes(holders_of_hours).size() + ...) <= max_bytes, "its hours have too many rules");
}

void check_timed_closures(const City& city) {
  check_each("timed_closures", city.timed_closures, [&](const TimedClosure& closure) {
    check_each("doors", closure.doors,
               [&](EntranceId id) { expect(city.entrances.contains(id), "is unknown"); });
    check_each("places", closure.places,
               [&](PlaceId id) { expect(city.places.contains(id), "is unknown"); });
    check_each("patches", closure.patches, [&](const Patch& patch) {
      expect(!patch.shape.empty(), "has no shape");
      check_known_levels(std::array{patch.level}, city);
    });
    check_hours(closure.open);
  });
}

/// The pedestrian graph links every pair of the nodes on a tile, so they must be few.
void check_level_changes(const std::vector<Shaft>& shafts, const City& city) {
  constexpr std::size_t max_nodes_on_tile = 4096;
  std::map<TileKey, std::size_t> nodes;
  const auto count = [&](Vec2 point, const auto& levels) {
    for (const Level level : levels) {
      expect((nodes[TileKey::of({point, level})] += levels.size() - 1) <= max_nodes_on_tile,
             "there are too many ways to other levels near it");
    }
  };
  check_each("joints", city.joints, [&](const Joint& joint) {
    check_known_levels(joint.levels, city);
    count(joint.point, joint.levels);
  });
  check_each("shafts", shafts, [&](const Shaft& shaft) {
    check_fields(shaft);
    expect(is_in_range(shaft.point), "is outside the city");
    count(shaft.point, shaft.levels);
  });
}

void check_links(const RoadGraphs& roads) {
  // Traffic joins every pair of the links at a node.
  constexpr std::uint32_t max_links_at_node = 256;
  constexpr TravelModes all_modes = (1U << all_travel_modes.size()) - 1;
  std::vector<std::uint32_t> links_at(roads.nodes.size());
  check_each("links", roads.links, [&](const RoadGraphs::Link& link) {
    expect(link.from < roads.nodes.size() && link.to < roads.nodes.size(), "has an unknown node");
    expect(link.street < roads.street_names.size(), "has an unknown street");
    expect(++links_at[link.from] <= max_links_at_node && ++links_at[link.to] <= max_links_at_node,
           "too many roads meet at its end");
    expect_between("travel_modes", link.travel_modes, 1, all_modes);
    expect_between("speed", link.speed, 1, 100);
    expect_between("half_width", link.half_width, 0.5, 50);
    expect_between("lanes", link.lanes, 0, 16);
    expect_between("oncoming_lanes", link.oncoming_lanes, 0, 16);
    check_hours(link.access_rules, link.speed_rules, link.bus_lane_hours);
    check_each("speed_rules", link.speed_rules, [](const RoadGraphs::SpeedRule& rule) {
      expect_between("speed", rule.speed, 1, 100);
    });
  });
  check_each("street_names", roads.street_names, check_shared_name);
}

void check_roads(const RoadGraphs& roads) {
  constexpr std::size_t max_bus_stops = 4096;
  check_links(roads);
  const auto check_link_ids = [&](const std::vector<LinkId>& links) {
    expect(std::ranges::all_of(links, [&](LinkId id) { return roads.links.contains(id); }),
           "has an unknown link");
  };
  check_each("turn_bans", roads.turn_bans, [&](const RoadGraphs::TurnBan& ban) {
    expect(ban.links.size() >= 2, "has fewer than two links");
    check_link_ids(ban.links);
    check_hours(ban.access_rules);
  });
  const auto check_node = [&](const auto& item) {
    expect(item.node < roads.nodes.size(), "has an unknown node");
  };
  check_each("barriers", roads.barriers, [&](const auto& barrier) {
    check_node(barrier);
    check_hours(barrier.access_rules);
  });
  check_each("turning_places", roads.turning_places, [&](const RoadGraphs::TurningPlace& place) {
    check_node(place);
    expect_between("radius", place.radius, 0, 100);
  });
  const auto check_box = [](const auto& item) {
    expect(length(item.area.axis) < 1.01F, "its axis is not a direction");
    expect_between("half length", item.area.half_size.x, 0, 1000);
    expect_between("half width", item.area.half_size.y, 0, 1000);
  };
  check_each("crossings", roads.crossings, check_box);
  check_each("stop_lines", roads.stop_lines, check_box);
  check_each("bus_routes", roads.bus_routes, [&](const RoadGraphs::BusRoute& route) {
    check_link_ids(route.links);
    check_shared_name(route.name);
    check_hours(route.hours, route.timed_intervals);
    expect(std::ranges::is_sorted(route.links), "its links are out of order");
    expect(route.stops.size() <= max_bus_stops, "has too many stops");
    expect_between("interval", route.interval, 60 * ticks_per_second, ticks_per_day);
    for (const RoadGraphs::TimedInterval& timed : route.timed_intervals) {
      expect_between("timed_intervals", timed.interval, 60 * ticks_per_second, ticks_per_day);
    }
  });
}

/// Indexes and meshes grow with the size of things on the ground, and not only with their number. A
/// few bytes could ask for gigabytes, so the totals must be in proportion to the amount of data.
/// Each allowance is several times what a sparse map of the largest extent needs.
class SizeCheck {
 public:
  explicit SizeCheck(const City& city) : city_(city) {}

  void run() {
    const auto add_shapes = [&](std::string_view name, const auto& items) {
      check_each(name, items, [&](const auto& item) { add_shape(item.shape); });
    };
    add_shapes("areas", city_.areas);
    add_shapes("solids", city_.solids);
    add_shapes("places", city_.places);
    add_shapes("land_covers", city_.scenery.land_covers);
    check_each("passages", city_.passages, [&](const Passage& passage) {
      add_shape(passage.shape);
      add_box(passage.bounds());
    });
    check_each("timed_closures", city_.timed_closures,
               [&](const TimedClosure& closure) { add_shapes("patches", closure.patches); });
    check_each("slopes", city_.slopes, [&](const Slope& slope) { add_shape(slope.footprint); });
    check_each("areas", city_.areas, [&](const Area& area) {
      if (is_leaf(area.kind) && area.level != ground_level) add_deck(area.shape);
    });
    check_each("asphalt", city_.scenery.asphalt, [&](const auto& entry) {
      add_shape(entry.second);
      entry.second.for_each_edge([&](const Segment& kerb) { add_line(kerb); });
    });
    check_each("linear_features", city_.scenery.linear_features, [&](const LinearFeature& strip) {
      for (std::size_t index = 1; index < strip.line.size(); ++index) {
        add_line({strip.line[index - 1], strip.line[index]});
      }
    });
    check_each("roads.links", city_.roads.links, [&](const RoadGraphs::Link& link) {
      const Segment line{city_.roads.nodes[link.from].point, city_.roads.nodes[link.to].point};
      add_box(line.bounds());
      add_line(line);
    });
    check_each("levels", city_.levels, [&](const auto& entry) {
      const float side =
          entry.first == ground_level ? WallGrid::fine_cell_size : WallGrid::coarse_cell_size;
      wall_cells_.spend(cells_in(WallGrid::bounds_of(entry.second.walls), side));
    });
  }

 private:
  struct Allowance {
    double left = 0;
    double per_item = 0;

    void spend(double amount) {
      left += per_item - amount;
      expect(left >= 0, "it and those before it are too large for a city of this size");
    }
  };

  static constexpr float index_cell_size = 32;

  static double cells_in(const Box& box, float side) {
    return box.empty() ? 0 : double{box.size().x / side + 1} * (box.size().y / side + 1);
  }
  double per_tile(double amount) const { return amount * static_cast<double>(city_.tiles.size()); }

  void add_box(const Box& box) { index_cells_.spend(cells_in(box, index_cell_size)); }
  void add_line(const Segment& line) { metres_.spend(line.length()); }
  void add_shape(const Shape& shape) {
    // The viewer cuts each triangle into the chunks that it overlaps.
    constexpr float chunk_size = 128;
    add_box(shape.bounds());
    shape.for_each_edge(
        [&](const Segment& edge) { chunks_.spend(cells_in(edge.bounds(), chunk_size)); });
  }
  /// The viewer divides a bridge or a tunnel into small triangles.
  void add_deck(const Shape& shape) {
    constexpr float triangle_size = 12;
    deck_triangles_.spend(cells_in(shape.bounds(), triangle_size));
    shape.for_each_edge([&](const Segment& edge) {
      deck_triangles_.spend(square(edge.length() / triangle_size));
      add_line(edge);
    });
  }

  const City& city_;
  Allowance index_cells_{16e6 + per_tile(64), 256};
  Allowance chunks_{4e6, 16};
  Allowance metres_{2e6 + per_tile(1000), 100};
  Allowance deck_triangles_{1e6 + per_tile(200), 64};
  Allowance wall_cells_{160e6, 0};
};

}  // namespace

void validate_city(const City& city, std::string_view context) {
  report_faults(context, [&] {
    check_fields(city);
    check_part("origin", [&] { check_origin(city.origin); });
    check_tiles(city);
    check_areas(city.areas);
    check_levels(city);
    check_places(city);
    check_passages(city);
    check_timed_closures(city);
    check_level_changes(city.shafts, city);
    check_part("roads", [&] { check_roads(city.roads); });
    expect(city.scenery.buildings.empty() || city.scenery.buildings.size() == city.solids.size(),
           "the scenery does not have one building for each solid");
    SizeCheck(city).run();
  });
}

void validate_shafts(const std::vector<Shaft>& shafts, const City& city) {
  report_faults("the lifts cannot be used", [&] { check_level_changes(shafts, city); });
}

}  // namespace throng::city
