#include "city/compile/timed_closures.h"

#include <set>

#include "base/region/region.h"
#include "base/threads.h"
#include "city/mesh/builder/navmesh_builder.h"
#include "city/mesh/builder/tile_raster.h"
#include "city/routing/reachability.h"

namespace throng::city {
namespace {

/// The navmesh polygons of some connected ground.
using Enclosure = std::map<Level, std::vector<Ring>>;

Navmesh navmesh_of(const Atlas& atlas) {
  Navmesh navmesh(atlas.city());
  parallel_for(atlas.city().tiles.size(), [&](std::size_t index) {
    const Tile& tile = atlas.city().tiles[TileId::at(index)];
    if (is_edited(tile, atlas.overlay()))
      navmesh.replace(TileId::at(index), build_navmesh(tile, atlas, atlas.overlay()));
  });
  return navmesh;
}

/// Finds the yards, door paths and parks that the atlas's closures cut off from the rest.
std::map<Reachability::Part, Enclosure> find_enclosures(const Atlas& atlas) {
  constexpr float max_share_of_network = 0.03F;
  const Navmesh navmesh = navmesh_of(atlas);
  const WalkGraph graph(navmesh, atlas.shafts());
  std::vector<float> weights(tag::stock_names.size(), 1);
  weights.back() = infinity;
  static_assert(tag::stock_names.back() == "closed");
  const Reachability reachability(navmesh, graph, GroundCosts(weights, 0));
  const auto for_each_open_polygon = [&](const auto& visit) {
    for (const TileId tile : atlas.city().tiles.ids()) {
      PolygonRef ref{tile};
      for (const NavPolygon& polygon : navmesh.polygons_of(tile)) {
        if ((polygon.tags & tag::closed) == 0) visit(ref, polygon);
        ++ref.polygon;
      }
    }
  };

  struct Size {
    float area = 0;
    float lawn = 0;
  };
  std::map<Reachability::Part, Size> sizes;
  std::map<NetworkId, Reachability::Part> paved_most;
  for_each_open_polygon([&](PolygonRef ref, const NavPolygon& polygon) {
    Size& size = sizes[reachability.part_of(ref)];
    size.area += polygon.area;
    if ((polygon.tags & tag::lawn) != 0) size.lawn += polygon.area;
    auto& most =
        paved_most.try_emplace(graph.network_of(ref), reachability.part_of(ref)).first->second;
    if (size.area - size.lawn > sizes[most].area - sizes[most].lawn)
      most = reachability.part_of(ref);
  });

  std::map<Reachability::Part, Enclosure> enclosures;
  for_each_open_polygon([&](PolygonRef ref, const NavPolygon& polygon) {
    const Reachability::Part part = reachability.part_of(ref);
    const NetworkId network = graph.network_of(ref);
    const auto [area, lawn] = sizes[part];
    const bool is_small = area < max_share_of_network * graph.networks()[network].area;
    if (part == paved_most[network] || !(is_small || 2 * lawn > area)) return;
    Ring& ring = enclosures[part][navmesh.level_of(ref)].emplace_back();
    for (const NavPolygon::Edge& edge : polygon.edges) {
      ring.push_back(edge.line.from);
    }
  });
  return enclosures;
}

/// The result overlaps the closed ground around it, so that no open sliver is left between them.
Region region_of_polygons(const std::vector<Ring>& polygons) {
  constexpr float overlap = 0.3F;
  std::vector<Region> parts;
  std::ranges::transform(polygons, std::back_inserter(parts), Region::convex_hull);
  return Region::union_of(std::move(parts)).grown(overlap).simplified(0.02F);
}

/// People can walk out of closed ground, but would be locked in behind it. So enclosed ground is
/// closed too, whenever all the ways into it are.
void close_enclosures(City& city, CityDraft& draft) {
  CityEdit all{.name = "all"};
  std::vector<OpeningHours> hours_of_patch;
  for (const TimedClosure& closure : city.timed_closures) {
    all.patches.insert(all.patches.end(), closure.patches.begin(), closure.patches.end());
    hours_of_patch.resize(all.patches.size(), closure.open);
  }
  if (all.patches.empty()) return;
  const BoxIndex patch_index = BoxIndex::of(all.patches, shape_bounds);
  Atlas atlas(city);
  atlas.apply({all});
  for (const auto& entry : find_enclosures(atlas)) {
    draft.try_import([&] {
      TimedClosure closure{.open = OpeningHours::at_no_time()};
      std::set<OpeningHours> ways_in;
      for (const auto& [level, polygons] : entry.second) {
        const Region region = region_of_polygons(polygons);
        const Patch& patch = closure.patches.emplace_back(Patch{level, region.shape()});
        for (const std::uint32_t index : patch_index.overlapping(patch.shape.bounds())) {
          if (all.patches[index].level == level &&
              !(Region(all.patches[index].shape) & region).empty())
            ways_in.insert(hours_of_patch[index]);
        }
      }
      for (const OpeningHours& hours : ways_in) {
        closure.open = std::move(closure.open) | hours;
      }
      if (ways_in.empty() || closure.open.is_always()) return;
      std::erase_if(closure.patches, [](const Patch& patch) { return patch.shape.empty(); });
      city.timed_closures.push_back(std::move(closure));
      ++draft.report.inferred["pieces of ground that close with the ways into them"];
    });
  }
}

}  // namespace

void settle_timed_closures(City& city, CityDraft& draft) {
  close_enclosures(city, draft);
  std::map<OpeningHours, TimedClosure> by_hours;
  std::vector<TimedClosure> separate = std::exchange(city.timed_closures, {});
  for (TimedClosure& closure : separate) {
    std::erase_if(closure.patches,
                  [&](const Patch& patch) { return !city.levels.contains(patch.level); });
    TimedClosure& merged = by_hours[closure.open];
    const auto append = [&](auto list, const char* counted_as) {
      if (counted_as != nullptr && !(closure.*list).empty()) ++draft.report.found[counted_as];
      std::ranges::move(closure.*list, std::back_inserter(merged.*list));
    };
    append(&TimedClosure::patches, nullptr);
    append(&TimedClosure::doors, "entrances with opening hours");
    append(&TimedClosure::places, "places with opening hours");
    append(&TimedClosure::lifts, "lifts with opening hours");
  }
  for (auto& [hours, closure] : by_hours) {
    closure.open = hours;
    city.timed_closures.push_back(std::move(closure));
  }
}

}  // namespace throng::city
