#include "city/mesh/walk_graph.h"

#include <set>

#include "base/disjoint_sets.h"

namespace throng::city {
namespace {

/// A stretch of the border between two tiles that has a polygon on each side. `from` and `to` are
/// in metres along the border.
struct Portal {
  float from = 0;
  float to = 0;
  std::array<PolygonRef, 2> sides;
  /// Only the tags that justify a separate node are kept here.
  GroundTags tags = 0;
};

/// The sides on which a tile has its own nodes. The others' belong to its neighbours.
enum class TileSide : std::uint8_t { east, north };

}  // namespace

class WalkGraph::Builder {
 public:
  Builder(WalkGraph& graph, const Navmesh& navmesh) : graph_(graph), navmesh_(navmesh) {}

  std::vector<TileId> update(std::span<const Shaft> shafts, std::span<const TileId> tiles) {
    std::set<std::pair<TileId, TileSide>> borders;
    for (const TileId tile : tiles) {
      find_components(tile);
      const auto [level, row, column] = city_.tiles[tile].key;
      borders.insert({{tile, TileSide::east},
                      {tile, TileSide::north},
                      {city_.find_tile({level, row, column - 1}), TileSide::east},
                      {city_.find_tile({level, row - 1, column}), TileSide::north}});
      is_rebuilt_[tile.value] = is_changed_[tile.value] = true;
    }
    for (const auto& [tile, side] : borders) {
      if (tile)
        replace(graph_.parts_[tile].nodes.at(static_cast<std::size_t>(side)), nodes_on(tile, side));
    }
    join_levels(shafts);
    number_parts();
    list_members();
    find_networks();

    std::vector<TileId> changed;
    for (const TileId tile : city_.tiles.ids()) {
      if (is_changed_[tile.value]) changed.push_back(tile);
    }
    return changed;
  }

 private:
  static constexpr float snap_radius = 0.3F;

  Node node_at(Vec2 point, std::array<PolygonRef, 2> sides, bool is_in_shaft = false) const {
    return {
        point, sides, {navmesh_.tags_at(sides[0]), navmesh_.tags_at(sides[1])}, {}, is_in_shaft};
  }

  void replace(std::vector<Node>& nodes, std::vector<Node> now) {
    if (nodes == now) return;
    const auto note_tiles = [&](const Node& node) {
      is_changed_[node.sides[0].tile.value] = is_changed_[node.sides[1].tile.value] = true;
    };
    std::ranges::for_each(nodes, note_tiles);
    std::ranges::for_each(now, note_tiles);
    nodes = std::move(now);
  }

  void find_components(TileId tile) {
    const std::vector<NavPolygon> polygons = navmesh_.polygons_of(tile);
    std::vector<BorderEdge> border;
    DisjointSets sets(polygons.size());
    for (std::size_t index = 0; index < polygons.size(); ++index) {
      for (const NavPolygon::Edge& edge : polygons[index].edges) {
        if (edge.neighbour) sets.join(index, *edge.neighbour);
        if (edge.is_on_border) border.push_back({edge.line, static_cast<std::uint16_t>(index)});
      }
    }
    std::vector<Network> components;
    std::vector<std::uint16_t> of_polygon(polygons.size());
    for (std::size_t index = 0; index < polygons.size(); ++index) {
      const std::size_t root = sets.root_of(index);
      of_polygon[index] =
          root == index ? static_cast<std::uint16_t>(components.size()) : of_polygon[root];
      if (root == index)
        components.push_back(
            {0, {polygons[index].edges.front().line.from, city_.tiles[tile].key.level}});
      components[of_polygon[index]].area += polygons[index].area;
    }
    graph_.components_[tile].of_polygon = std::move(of_polygon);
    graph_.parts_[tile].components = std::move(components);
    graph_.parts_[tile].border = std::move(border);
  }

  std::vector<Portal> portals_of(TileId tile, const Segment& border) const {
    constexpr float border_tolerance = 0.02F;
    constexpr GroundTags similar_tags = tag::sidewalk | tag::crossing | tag::street | tag::square;
    std::vector<Portal> portals;
    for (const auto& [line, polygon] : graph_.parts_[tile].border) {
      if (std::max(border.distance_to(line.from), border.distance_to(line.to)) > border_tolerance)
        continue;
      const float a = distance(border.from, line.from);
      const float b = distance(border.from, line.to);
      const PolygonRef ref{tile, polygon};
      portals.push_back(
          {std::min(a, b), std::max(a, b), {ref, ref}, navmesh_.tags_at(ref) & ~similar_tags});
    }
    return portals;
  }

  /// Puts a node in the middle of each unbroken run of portals, or several along a wide run.
  std::vector<Node> nodes_on(TileId here, TileSide side) const {
    constexpr float node_spacing = 18;
    constexpr float min_width = 0.05F;
    TileKey other = city_.tiles[here].key;
    const Box box = other.bounds();
    const bool is_east = side == TileSide::east;
    const Segment border{is_east ? Vec2{box.high.x, box.low.y} : Vec2{box.low.x, box.high.y},
                         box.high};
    ++(is_east ? other.column : other.row);
    const TileId there = city_.find_tile(other);
    if (!there) return {};
    const std::vector<Portal> theirs = portals_of(there, border);
    std::vector<Portal> portals;
    for (const Portal& a : portals_of(here, border)) {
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
    std::vector<Node> nodes;
    for (auto first = portals.begin(); first != portals.end();) {
      auto last = std::adjacent_find(first, portals.end(), is_break);
      if (last == portals.end()) --last;
      for_each_sample({border.at(first->from / tile_size), border.at(last->to / tile_size)},
                      node_spacing, [&](Vec2 point) {
                        while (first != last && first->to < distance(border.from, point)) {
                          ++first;
                        }
                        nodes.push_back(node_at(point, first->sides));
                      });
      first = last + 1;
    }
    return nodes;
  }

  bool is_on_rebuilt_tile(const Joint& joint) const {
    return std::ranges::any_of(joint.levels, [&](Level level) {
      return std::ranges::any_of(city_.tiles_over(Box::around(joint.point, snap_radius), level),
                                 [&](TileId tile) -> bool { return is_rebuilt_[tile.value]; });
    });
  }

  void join_levels(std::span<const Shaft> shafts) {
    NavmeshQuery query(navmesh_);
    const auto join = [&](Vec2 point, std::span<const Level> levels, bool is_shaft,
                          std::vector<Node>& nodes) {
      std::vector<PolygonRef> polygon_refs;
      for (const Level level : levels) {
        const auto near = query.nav_points_near({point, level}, snap_radius);
        if (near.empty()) continue;
        for (const PolygonRef other : polygon_refs) {
          nodes.push_back(node_at(point, {other, near.front().polygon_ref}, is_shaft));
        }
        polygon_refs.push_back(near.front().polygon_ref);
      }
    };
    for (std::size_t index = 0; index < city_.joints.size(); ++index) {
      const Joint& joint = city_.joints[index];
      if (!is_on_rebuilt_tile(joint)) continue;
      std::vector<Node> nodes;
      join(joint.point, joint.levels, false, nodes);
      replace(graph_.joint_nodes_[index], std::move(nodes));
    }
    std::vector<Node> shaft_nodes;
    for (const Shaft& shaft : shafts) {
      join(shaft.point, shaft.levels, true, shaft_nodes);
    }
    replace(graph_.shaft_nodes_, std::move(shaft_nodes));
  }

  /// Searches break ties by node id, so the ids must not depend on the order of past updates.
  void number_parts() {
    const auto add_nodes = [&](const std::vector<Node>& nodes) {
      for (const Node& node : nodes) {
        graph_.nodes_.add(node);
      }
    };
    graph_.nodes_.resize(0);
    for (const TileId tile : city_.tiles.ids()) {
      const TilePart& part = graph_.parts_[tile];
      graph_.components_[tile].first = static_cast<std::uint32_t>(components_.size());
      components_.insert(components_.end(), part.components.begin(), part.components.end());
      std::ranges::for_each(part.nodes, add_nodes);
    }
    std::ranges::for_each(graph_.joint_nodes_, add_nodes);
    add_nodes(graph_.shaft_nodes_);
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
    graph_.networks_.resize(0);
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
  /// These two are indexed by tile.
  std::vector<bool> is_rebuilt_ = std::vector<bool>(city_.tiles.size());
  std::vector<bool> is_changed_ = is_rebuilt_;
};

WalkGraph::WalkGraph(const Navmesh& navmesh, std::span<const Shaft> shafts)
    : joint_nodes_(navmesh.city().joints.size()) {
  parts_.resize(navmesh.city().tiles.size());
  components_.resize(parts_.size());
  update(navmesh, shafts, navmesh.all_tiles());
}

std::vector<TileId> WalkGraph::update(const Navmesh& navmesh, std::span<const Shaft> shafts,
                                      std::span<const TileId> tiles) {
  return Builder(*this, navmesh).update(shafts, tiles);
}

}  // namespace throng::city
