#include "city/compile/compile.h"

#include <tbb/parallel_for.h>

#include <mutex>

#include "city/compile/graph_builder.h"
#include "city/compile/navmesh_builder.h"
#include "city/compile/place_access.h"

namespace throng::city {
namespace {

constexpr float map_cell_size = 0.2F;
constexpr float drawn_floor_cell_size = 0.1F;

struct CompiledTile {
  Tile tile;
  std::vector<Segment> walls;
  std::vector<Segment> verges;
};

std::vector<Segment> edges_within(const Shape& shape, const Box& box) {
  std::vector<Segment> edges;
  shape.for_each_edge([&](const Segment& edge) {
    if (const auto part = clip(edge, box)) edges.push_back(*part);
  });
  return edges;
}

CompiledTile compile_tile(TileKey key, const GroundSurvey& survey, float cell_size) {
  TileGround ground = survey.survey(key);
  if (ground.floor.empty()) return {};
  // Walls overlap those of the next tile a little, so that no line of sight slips between.
  const Box box = key.bounds().grown(0.05F);
  CompiledTile compiled{{.key = key, .navmesh = build_navmesh(key, ground, cell_size)},
                        edges_within(ground.floor, box),
                        edges_within(ground.lawn, box)};
  compiled.tile.floor = std::move(ground.floor);
  return compiled;
}

void add_tiles(City& city, const Plan& plan, const CompileProgress& progress) {
  const GroundSurvey survey(plan.ground);
  const std::vector<TileKey> keys = survey.tiles();
  const float cell_size = plan.is_drawn_floor ? drawn_floor_cell_size : map_cell_size;
  std::vector<CompiledTile> tiles(keys.size());
  std::mutex progress_mutex;
  std::size_t done = 0;
  tbb::parallel_for(std::size_t{0}, keys.size(), [&](std::size_t index) {
    tiles[index] = compile_tile(keys[index], survey, cell_size);
    const std::scoped_lock lock(progress_mutex);
    if (progress) progress(++done, keys.size());
  });

  for (CompiledTile& compiled : tiles) {
    if (compiled.tile.floor.empty()) continue;
    city.tiles.add(std::move(compiled.tile));
    city.walls.insert(city.walls.end(), compiled.walls.begin(), compiled.walls.end());
    city.verges.insert(city.verges.end(), compiled.verges.begin(), compiled.verges.end());
  }
}

}  // namespace

City compile(Plan& plan, const CompileProgress& progress) {
  City city{.origin = plan.origin, .areas = plan.areas};
  add_tiles(city, plan, progress);
  const Navmesh navmesh(city);
  build_walk_graph(city, navmesh, plan.is_drawn_floor, plan.report);

  AccessFinder finder(city, navmesh, plan.report);
  finder.add_entrances(plan.doors);
  for (const Site& site : plan.sites) {
    finder.add_place(site);
  }
  finder.add_street_spots(plan.street_points);
  plan.report.found["places"] = city.places.size();
  plan.report.found["entrances that can be reached"] = city.entrances.size();
  return city;
}

void add_sites(City& city, std::vector<Site> sites) {
  if (sites.empty()) return;
  const Navmesh navmesh(city);
  ImportReport unread;
  AccessFinder finder(city, navmesh, unread);
  for (Site& site : sites) {
    finder.add_place(std::move(site));
  }
}

}  // namespace throng::city
