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
  PolygonRef polygon_ref;
  GroundTags tags = 0;
};

/// A stretch of the border between two tiles that has a polygon on each side. `from` and `to` are
/// in metres along the border.
struct Portal {
  float from = 0;
  float to = 0;
  std::array<PolygonRef, 2> sides;
  /// Only the tags that justify a separate node are kept here.
  GroundTags tags = 0;
};

std::vector<Portal> portals_of(std::span<const BorderEdge> edges, const Segment& border) {
  constexpr float border_tolerance = 0.02F;
  constexpr GroundTags similar_tags = tag::sidewalk | tag::crossing | tag::street | tag::square;
  std::vector<Portal> portals;
  for (const auto& [line, polygon_ref, tags] : edges) {
    if (std::max(border.distance_to(line.from), border.distance_to(line.to)) > border_tolerance)
      continue;
    const float a = distance(border.from, line.from);
    const float b = distance(border.from, line.to);
    portals.push_back(
        {std::min(a, b), std::max(a, b), {polygon_ref, polygon_ref}, tags & ~similar_tags});
  }
  return portals;
}

}  // namespace

class WalkGraph::Builder {
 public:
  Builder(WalkGraph& graph, const Navmesh& navmesh) : graph_(graph), navmesh_(navmesh) {}

  void build(std::span<const Shaft> shafts) {
    for (const TileId tile : city_.tiles.ids()) {
      find_components(tile);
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
  void find_components(TileId tile) {
    const std::vector<NavPolygon> polygons = navmesh_.polygons_of(tile);
    std::vector<BorderEdge> border;
    DisjointSets sets(polygons.size());
    for (std::size_t index = 0; index < polygons.size(); ++index) {
      const PolygonRef polygon_ref{tile, static_cast<std::uint16_t>(index)};
      for (const NavPolygon::Edge& edge : polygons[index].edges) {
        if (edge.neighbour) sets.join(index, *edge.neighbour);
        if (edge.is_on_border) border.push_back({edge.line, polygon_ref, polygons[index].tags});
      }
    }
    std::vector<std::uint32_t> components;
    for (std::size_t index = 0; index < polygons.size(); ++index) {
      const std::size_t root = sets.root_of(index);
      components.push_back(root == index ? static_cast<std::uint32_t>(components_.size())
                                         : components[root]);
      if (root == index)
        components_.push_back(
            {0, {polygons[index].edges.front().line.from, city_.tiles[tile].key.level}});
      components_[components.back()].area += polygons[index].area;
    }
    graph_.component_of_polygon_.add(std::move(components));
    border_edges_.add(std::move(border));
  }

  /// Puts a node in the middle of each unbroken run of portals, or several along a wide run.
  void join_tiles(TileId here, TileKey other, const Segment& border) {
    constexpr float node_spacing = 18;
    constexpr float min_width = 0.05F;
    const TileId there = city_.find_tile(other);
    if (!there) return;
    const std::vector<Portal> theirs = portals_of(border_edges_[there], border);
    std::vector<Portal> portals;
    for (const Portal& a : portals_of(border_edges_[here], border)) {
      for (const Portal& b : theirs) {
        const std::array sides{a.sides[0], b.sides[0]};
        const Portal both{std::max(a.from, b.from), std::min(a.to, b.to), sides, a.tags | b.tags};
        if (both.to - both.from > min_width) portals.push_back(both);
      }
    }
    std::ranges::stable_sort(portals, {}, &Portal::from);

    const auto is_break = [&](const Portal& a, const Portal& b) {
      return b.from > a.to + 0.1F || a.tags != b.tags ||
             graph_.component_of(a.sides[0]) != graph_.component_of(b.sides[0]) ||
             graph_.component_of(a.sides[1]) != graph_.component_of(b.sides[1]);
    };
    for (auto first = portals.begin(); first != portals.end();) {
      auto last = std::adjacent_find(first, portals.end(), is_break);
      if (last == portals.end()) --last;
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
    constexpr float snap_radius = 0.3F;
    NavmeshQuery query(navmesh_);
    const auto join = [&](Vec2 point, std::span<const Level> levels, bool is_shaft) {
      std::vector<PolygonRef> polygon_refs;
      for (const Level level : levels) {
        const auto near = query.nav_points_near({point, level}, snap_radius);
        if (near.empty()) continue;
        for (const PolygonRef other : polygon_refs) {
          graph_.nodes_.add({point, {other, near.front().polygon_ref}, {}, is_shaft});
        }
        polygon_refs.push_back(near.front().polygon_ref);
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
    graph_.members_ = CellLists<Member>(components_.size(), [&](auto&& put) {
      for (const NodeId id : graph_.nodes_.ids()) {
        put(graph_.component_of(graph_.nodes_[id].sides[0]), {id, 0});
        put(graph_.component_of(graph_.nodes_[id].sides[1]), {id, 1});
      }
    });
    for (std::size_t component = 0; component < components_.size(); ++component) {
      std::uint16_t slot = 0;
      for (const Member member : graph_.members_[component]) {
        graph_.nodes_[member.node].slots[member.side] = slot++;
      }
    }
  }

  void find_networks() {
    DisjointSets sets(components_.size());
    for (const Node& node : graph_.nodes_) {
      sets.join(graph_.component_of(node.sides[0]), graph_.component_of(node.sides[1]));
    }
    std::vector<std::size_t> roots;
    for (std::size_t component = 0; component < components_.size(); ++component) {
      if (sets.root_of(component) == component) {
        roots.push_back(component);
      } else {
        components_[sets.root_of(component)].area += components_[component].area;
      }
    }
    std::stable_sort(roots.begin(), roots.end(),
                     [&](auto a, auto b) { return components_[a].area > components_[b].area; });
    graph_.network_of_component_.resize(components_.size());
    for (const std::size_t root : roots) {
      graph_.network_of_component_[root] = graph_.networks_.add(components_[root]);
    }
    for (std::size_t component = 0; component < components_.size(); ++component) {
      graph_.network_of_component_[component] =
          graph_.network_of_component_[sets.root_of(component)];
    }
  }

  WalkGraph& graph_;
  const Navmesh& navmesh_;
  const City& city_ = navmesh_.city();
  std::vector<Network> components_;
  Table<TileId, std::vector<BorderEdge>> border_edges_;
};

WalkGraph::WalkGraph(const Navmesh& navmesh, std::span<const Shaft> shafts) {
  Builder(*this, navmesh).build(shafts);
}

}  // namespace throng::city
