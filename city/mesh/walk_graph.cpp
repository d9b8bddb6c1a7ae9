#include "city/mesh/walk_graph.h"

#include <numeric>

namespace throng::city {
namespace {

class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parent_(count) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  /// The root is the lowest member of the set.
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

struct BorderEdge {
  Segment line;
  Footing footing;
  GroundTags tags = 0;
};

/// A stretch of the border between two tiles that has a polygon on each side. `from` and `to` are
/// in metres along the border.
struct Opening {
  float from = 0;
  float to = 0;
  std::array<Footing, 2> sides;
  /// Only the tags that justify a separate node are kept here.
  GroundTags tags = 0;
};

std::vector<Opening> openings_of(std::span<const BorderEdge> edges, const Segment& border) {
  constexpr float on_the_line = 0.02F;
  constexpr GroundTags much_alike = tag::sidewalk | tag::crossing | tag::street | tag::square;
  std::vector<Opening> openings;
  for (const auto& [line, footing, tags] : edges) {
    if (std::max(border.distance_to(line.from), border.distance_to(line.to)) > on_the_line)
      continue;
    const float a = distance(border.from, line.from);
    const float b = distance(border.from, line.to);
    openings.push_back({std::min(a, b), std::max(a, b), {footing, footing}, tags & ~much_alike});
  }
  return openings;
}

std::vector<Opening> shared_openings(std::span<const BorderEdge> here,
                                     std::span<const BorderEdge> there, const Segment& border) {
  constexpr float narrowest = 0.05F;
  const std::vector<Opening> theirs = openings_of(there, border);
  std::vector<Opening> shared;
  for (const Opening& a : openings_of(here, border)) {
    for (const Opening& b : theirs) {
      const Opening both{std::max(a.from, b.from),
                         std::min(a.to, b.to),
                         {a.sides[0], b.sides[0]},
                         a.tags | b.tags};
      if (both.to - both.from > narrowest) shared.push_back(both);
    }
  }
  std::stable_sort(shared.begin(), shared.end(),
                   [](const Opening& a, const Opening& b) { return a.from < b.from; });
  return shared;
}

}  // namespace

class WalkGraph::Builder {
 public:
  Builder(WalkGraph& graph, const Navmesh& navmesh)
      : graph_(graph), navmesh_(navmesh), city_(navmesh.city()) {}

  void build(std::span<const Shaft> shafts) {
    for (const TileId tile : city_.tiles.ids()) {
      find_patches(tile);
    }
    for (const TileId tile : city_.tiles.ids()) {
      const TileKey key = city_.tiles[tile].key;
      const Box box = key.bounds();
      join_tiles(tile, {key.level, key.row, key.column + 1}, {{box.high.x, box.low.y}, box.high});
      join_tiles(tile, {key.level, key.row + 1, key.column}, {{box.low.x, box.high.y}, box.high});
    }
    join_levels(shafts);
    list_members();
    find_networks();
  }

 private:
  void find_patches(TileId tile) {
    const std::vector<NavPolygon> polygons = navmesh_.polygons_of(tile);
    std::vector<BorderEdge> border;
    DisjointSets sets(polygons.size());
    for (std::size_t index = 0; index < polygons.size(); ++index) {
      for (const NavPolygon::Edge& edge : polygons[index].edges) {
        if (edge.neighbour) sets.join(index, *edge.neighbour);
        if (edge.is_on_border)
          border.push_back(
              {edge.line, {tile, static_cast<std::uint16_t>(index)}, polygons[index].tags});
      }
    }
    std::vector<std::uint32_t> patches;
    for (std::size_t index = 0; index < polygons.size(); ++index) {
      const std::size_t root = sets.root_of(index);
      patches.push_back(root == index ? static_cast<std::uint32_t>(patches_.size())
                                      : patches[root]);
      if (root == index)
        patches_.push_back(
            {0, {polygons[index].edges.front().line.from, city_.tiles[tile].key.level}});
      patches_[patches.back()].area += polygons[index].area;
    }
    graph_.patch_of_polygon_.add(std::move(patches));
    border_edges_.add(std::move(border));
  }

  /// Puts a node in the middle of each unbroken run of portals, or several along a wide run.
  void join_tiles(TileId here, TileKey other, const Segment& border) {
    constexpr float node_spacing = 18;
    const TileId there = city_.tile_with(other);
    if (!there) return;
    const std::vector<Opening> openings =
        shared_openings(border_edges_[here], border_edges_[there], border);
    const auto is_break = [&](const Opening& a, const Opening& b) {
      return b.from > a.to + 0.1F || a.tags != b.tags ||
             graph_.patch_of(a.sides[0]) != graph_.patch_of(b.sides[0]) ||
             graph_.patch_of(a.sides[1]) != graph_.patch_of(b.sides[1]);
    };
    for (auto first = openings.begin(); first != openings.end();) {
      auto last = std::adjacent_find(first, openings.end(), is_break);
      if (last == openings.end()) --last;
      for_each_sample({border.at(first->from / tile_size), border.at(last->to / tile_size)},
                      node_spacing, [&](Vec2 point) {
                        while (first != last && first->to < distance(border.from, point)) {
                          ++first;
                        }
                        graph_.nodes_.add({point, first->sides});
                      });
      first = last + 1;
    }
  }

  void join_levels(std::span<const Shaft> shafts) {
    constexpr float off_the_mesh = 0.3F;
    NavmeshQuery query(navmesh_);
    const auto join = [&](Vec2 point, std::span<const Level> levels, bool is_shaft) {
      std::vector<Footing> footings;
      for (const Level level : levels) {
        const auto near = query.footholds_near({point, level}, off_the_mesh);
        if (near.empty()) continue;
        for (const Footing other : footings) {
          graph_.nodes_.add({point, {other, near.front().footing}, {}, is_shaft});
        }
        footings.push_back(near.front().footing);
      }
    };
    for (const Joint& joint : city_.joints) {
      join(joint.point, joint.levels, false);
    }
    for (const Shaft& shaft : shafts) {
      join(shaft.point, shaft.levels, true);
    }
  }

  void list_members() {
    graph_.members_ = CellLists<Member>(patches_.size(), [&](auto&& put) {
      for (const NodeId id : graph_.nodes_.ids()) {
        put(graph_.patch_of(graph_.nodes_[id].sides[0]), {id, 0});
        put(graph_.patch_of(graph_.nodes_[id].sides[1]), {id, 1});
      }
    });
    for (std::size_t patch = 0; patch < patches_.size(); ++patch) {
      std::uint16_t slot = 0;
      for (const Member member : graph_.members_[patch]) {
        graph_.nodes_[member.node].slots[member.side] = slot++;
      }
    }
  }

  void find_networks() {
    DisjointSets sets(patches_.size());
    for (const Node& node : graph_.nodes_) {
      sets.join(graph_.patch_of(node.sides[0]), graph_.patch_of(node.sides[1]));
    }
    std::vector<std::size_t> roots;
    for (std::size_t patch = 0; patch < patches_.size(); ++patch) {
      if (sets.root_of(patch) == patch) {
        roots.push_back(patch);
      } else {
        patches_[sets.root_of(patch)].area += patches_[patch].area;
      }
    }
    std::stable_sort(roots.begin(), roots.end(),
                     [&](auto a, auto b) { return patches_[a].area > patches_[b].area; });
    graph_.network_of_patch_.resize(patches_.size());
    for (const std::size_t root : roots) {
      graph_.network_of_patch_[root] = graph_.networks_.add(patches_[root]);
    }
    for (std::size_t patch = 0; patch < patches_.size(); ++patch) {
      graph_.network_of_patch_[patch] = graph_.network_of_patch_[sets.root_of(patch)];
    }
  }

  WalkGraph& graph_;
  const Navmesh& navmesh_;
  const City& city_;
  std::vector<Network> patches_;
  Table<TileId, std::vector<BorderEdge>> border_edges_;
};

WalkGraph::WalkGraph(const Navmesh& navmesh, std::span<const Shaft> shafts) {
  Builder(*this, navmesh).build(shafts);
}

}  // namespace throng::city
