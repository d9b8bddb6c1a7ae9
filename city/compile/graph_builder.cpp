#include "city/compile/graph_builder.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <numeric>

namespace throng::city {
namespace {

using Polygons = Table<TileId, std::vector<NavPolygon>>;

class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parent_(count) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  /// The lowest member of the set.
  std::size_t root_of(std::size_t member) {
    while (parent_[member] != member) {
      member = parent_[member] = parent_[parent_[member]];
    }
    return member;
  }

  void join(std::size_t a, std::size_t b) {
    const std::size_t root_a = root_of(a);
    const std::size_t root_b = root_of(b);
    parent_[std::max(root_a, root_b)] = std::min(root_a, root_b);
  }

 private:
  std::vector<std::size_t> parent_;
};

void find_patches(Tile& tile, const std::vector<NavPolygon>& polygons) {
  DisjointSets sets(polygons.size());
  for (std::size_t polygon = 0; polygon < polygons.size(); ++polygon) {
    for (const std::uint16_t neighbour : polygons[polygon].neighbours) {
      sets.join(polygon, neighbour);
    }
  }
  std::uint16_t patches = 0;
  for (std::size_t polygon = 0; polygon < polygons.size(); ++polygon) {
    const std::size_t root = sets.root_of(polygon);
    tile.patch_of_polygon.push_back(root == polygon ? patches++ : tile.patch_of_polygon[root]);
  }
  tile.network_of_patch.resize(patches);
}

/// A stretch of the border between two tiles, in metres from its start, with a polygon on each
/// side.
struct Opening {
  float from = 0;
  float to = 0;
  std::array<Footing, 2> sides;
  bool is_lawn = false;
};

/// The stretches of a border that the polygons of one tile touch.
std::vector<Opening> openings_of(TileId tile, const Polygons& polygons, const Segment& border) {
  constexpr float on_the_line = 0.02F;
  std::vector<Opening> openings;
  for (std::size_t index = 0; index < polygons[tile].size(); ++index) {
    const NavPolygon& polygon = polygons[tile][index];
    for (const Segment& edge : polygon.border_edges) {
      if (std::max(border.distance_to(edge.from), border.distance_to(edge.to)) > on_the_line)
        continue;
      const float a = distance(border.from, edge.from);
      const float b = distance(border.from, edge.to);
      const Footing footing{tile, static_cast<std::uint16_t>(index)};
      openings.push_back({std::min(a, b), std::max(a, b), {footing, footing}, polygon.is_lawn});
    }
  }
  return openings;
}

std::vector<Opening> shared_openings(TileId here, TileId there, const Polygons& polygons,
                                     const Segment& border) {
  constexpr float narrowest = 0.05F;
  const std::vector<Opening> theirs = openings_of(there, polygons, border);
  std::vector<Opening> shared;
  for (const Opening& a : openings_of(here, polygons, border)) {
    for (const Opening& b : theirs) {
      const Opening both{std::max(a.from, b.from),
                         std::min(a.to, b.to),
                         {a.sides[0], b.sides[0]},
                         a.is_lawn || b.is_lawn};
      if (both.to - both.from > narrowest) shared.push_back(both);
    }
  }
  std::stable_sort(shared.begin(), shared.end(),
                   [](const Opening& a, const Opening& b) { return a.from < b.from; });
  return shared;
}

/// Puts a node in the middle of each unbroken run of openings, or several along a wide one.
void add_nodes(WalkGraph& graph, const Navmesh& navmesh, std::span<const Opening> openings,
               const Segment& border) {
  constexpr float node_spacing = 13;
  const auto is_break = [&](const Opening& a, const Opening& b) {
    return b.from > a.to + 0.1F || a.is_lawn != b.is_lawn ||
           navmesh.patch_of(a.sides[0]) != navmesh.patch_of(b.sides[0]) ||
           navmesh.patch_of(a.sides[1]) != navmesh.patch_of(b.sides[1]);
  };
  for (auto first = openings.begin(); first != openings.end();) {
    auto last = std::adjacent_find(first, openings.end(), is_break);
    if (last == openings.end()) --last;
    const Segment run{border.at(first->from / tile_size), border.at(last->to / tile_size)};
    for_each_sample(run, node_spacing, [&](Vec2 point) {
      while (first != last && first->to < distance(border.from, point)) {
        ++first;
      }
      graph.nodes.add({point, first->sides});
    });
    first = last + 1;
  }
}

void find_nodes(City& city, const Navmesh& navmesh, const Polygons& polygons) {
  for (const TileId here : city.tiles.ids()) {
    const TileKey key = city.tiles[here].key;
    const Box box = key.bounds();
    const auto join = [&](TileKey other, const Segment& border) {
      const TileId there = city.tile_with(other);
      if (there)
        add_nodes(city.graph, navmesh, shared_openings(here, there, polygons, border), border);
    };
    join({key.row, key.column + 1}, {{box.high.x, box.low.y}, box.high});
    join({key.row + 1, key.column}, {{box.low.x, box.high.y}, box.high});
  }
}

void find_networks(City& city, const Navmesh& navmesh, const Polygons& polygons, bool keep_islands,
                   ImportReport& report) {
  Table<TileId, std::size_t> first_patch;
  std::size_t patch_count = 0;
  for (const Tile& tile : city.tiles) {
    first_patch.add(patch_count);
    patch_count += tile.network_of_patch.size();
  }
  const auto number_of = [&](Footing at) { return first_patch[at.tile] + navmesh.patch_of(at); };
  DisjointSets sets(patch_count);
  for (const WalkGraph::Node& node : city.graph.nodes) {
    sets.join(number_of(node.sides[0]), number_of(node.sides[1]));
  }

  std::vector<float> areas(patch_count);
  for (const TileId tile : city.tiles.ids()) {
    std::uint16_t index = 0;
    for (const NavPolygon& polygon : polygons[tile]) {
      areas[sets.root_of(number_of({tile, index++}))] += std::abs(signed_area(polygon.corners));
    }
  }
  std::vector<std::size_t> by_size(patch_count);
  std::iota(by_size.begin(), by_size.end(), 0);
  std::stable_sort(by_size.begin(), by_size.end(),
                   [&](auto a, auto b) { return areas[a] > areas[b]; });

  constexpr float smallest_share = 0.03F;
  constexpr float worth_reporting = 20;
  std::vector<NetworkId> network_of_root(patch_count);
  for (std::size_t rank = 0; rank < patch_count; ++rank) {
    const float area = areas[by_size[rank]];
    if (keep_islands || area >= smallest_share * areas[by_size[0]]) {
      network_of_root[by_size[rank]] = NetworkId::at(rank);
    } else if (area >= worth_reporting) {
      ++report.left_out["islands of walkable ground"];
    }
  }
  for (const TileId tile : city.tiles.ids()) {
    std::size_t patch = first_patch[tile];
    for (NetworkId& network : city.tiles[tile].network_of_patch) {
      network = network_of_root[sets.root_of(patch++)];
    }
  }
}

struct Link {
  NodeId from;
  NodeId to;
  LocalPath path;
};

std::vector<Link> links_among(std::span<const std::pair<NodeId, Foothold>> nodes,
                              NavmeshQuery& query) {
  std::vector<Link> links;
  for (std::size_t a = 0; a < nodes.size(); ++a) {
    for (std::size_t b = a + 1; b < nodes.size(); ++b) {
      auto path = query.path(nodes[a].second, nodes[b].second);
      if (path) links.push_back({nodes[a].first, nodes[b].first, std::move(*path)});
    }
  }
  return links;
}

void find_edges(City& city, const Navmesh& navmesh) {
  WalkGraph& graph = city.graph;
  std::vector<std::vector<std::pair<NodeId, Foothold>>> nodes_by_tile(city.tiles.size());
  for (const NodeId id : graph.nodes.ids()) {
    for (const Footing side : graph.nodes[id].sides) {
      if (navmesh.network_of(side))
        nodes_by_tile[side.tile.value].push_back({id, {graph.nodes[id].point, side}});
    }
  }

  std::vector<std::vector<Link>> links_by_tile(city.tiles.size());
  tbb::enumerable_thread_specific<NavmeshQuery> queries([&] { return NavmeshQuery(navmesh); });
  tbb::parallel_for(std::size_t{0}, city.tiles.size(), [&](std::size_t tile) {
    links_by_tile[tile] = links_among(nodes_by_tile[tile], queries.local());
  });

  for (const auto& links : links_by_tile) {
    for (const auto& [from, to, path] : links) {
      graph.edges.push_back({from, to, path.cost, static_cast<std::uint32_t>(graph.corners.size()),
                             static_cast<std::uint32_t>(path.corners.size())});
      graph.corners.insert(graph.corners.end(), path.corners.begin(), path.corners.end());
    }
  }
}

}  // namespace

void build_walk_graph(City& city, const Navmesh& navmesh, bool keep_islands, ImportReport& report) {
  Polygons polygons;
  for (const TileId tile : city.tiles.ids()) {
    polygons.add(navmesh.polygons_of(tile));
    find_patches(city.tiles[tile], polygons[tile]);
  }
  find_nodes(city, navmesh, polygons);
  find_networks(city, navmesh, polygons, keep_islands, report);
  find_edges(city, navmesh);
}

}  // namespace throng::city
