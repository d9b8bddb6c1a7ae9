#include "city/mesh/walk_graph.h"

#include <set>

#include "city/mesh/connectivity.h"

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

  std::vector<TileId> update(std::span<const Shaft> shafts, std::span<const TileId> tiles,
                             const Overlay& overlay) {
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
    cross_one_way_lines(overlay);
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
  /// A change between these tags does not justify a separate node.
  static constexpr GroundTags similar_tags =
      tag::sidewalk | tag::crossing | tag::street | tag::square;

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

  bool is_on_rebuilt_tile(const Box& box, Level level) const {
    return std::ranges::any_of(city_.tiles_over(box, level),
                               [&](TileId tile) -> bool { return is_rebuilt_[tile.value]; });
  }

  bool is_on_rebuilt_tile(const Joint& joint) const {
    return std::ranges::any_of(joint.levels, [&](Level level) {
      return is_on_rebuilt_tile(Box::around(joint.point, snap_radius), level);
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

  /// The node that leads over a one-way line at that point, if a body can get through there.
  std::optional<Node> node_across(Position at, Vec2 forward, const Overlay& overlay,
                                  NavmeshQuery& query) const {
    // The navmesh keeps its distance from the line, and so cannot show an obstacle that is on it.
    constexpr float probe_distance = 0.45F;
    constexpr float obstacle_margin = 0.15F;
    const Segment across{at.point - forward * probe_distance, at.point + forward * probe_distance};
    const auto is_in_the_way = [&](const CityEdit& edit, const Patch& patch) {
      return edit.kind == CityEdit::Kind::obstacle &&
             patch.is_near(across, at.level, obstacle_margin);
    };
    const auto before = query.nav_points_near({across.from, at.level}, snap_radius);
    const auto after = query.nav_points_near({across.to, at.level}, snap_radius);
    if (before.empty() || after.empty() ||
        overlay.any_patch_in(across.bounds().grown(obstacle_margin), at.level, is_in_the_way))
      return std::nullopt;
    Node node = node_at(at.point, {before.front().polygon_ref, after.front().polygon_ref});
    node.is_one_way = true;
    return node;
  }

  /// Puts a node in the middle of each unbroken stretch of a line.
  void add_nodes_on(const Segment& line, Level level, const Overlay& overlay, NavmeshQuery& query,
                    std::vector<Node>& nodes) const {
    constexpr float probe_spacing = 0.1F;
    std::vector<Node> stretch;
    const auto end_stretch = [&] {
      if (!stretch.empty()) nodes.push_back(stretch[stretch.size() / 2]);
      stretch.clear();
    };
    for_each_sample(line, probe_spacing, [&](Vec2 point) {
      const auto node = node_across({point, level}, left_of(line.direction()), overlay, query);
      if (!node) return end_stretch();
      const auto differs_on = [&](std::size_t side) {
        const Node& last = stretch.back();
        return last.sides.at(side).tile != node->sides.at(side).tile ||
               ((last.tags.at(side) ^ node->tags.at(side)) & ~similar_tags) != 0 ||
               graph_.component_of(last.sides.at(side)) !=
                   graph_.component_of(node->sides.at(side));
      };
      if (!stretch.empty() && (differs_on(0) || differs_on(1))) end_stretch();
      stretch.push_back(*node);
    });
    end_stretch();
  }

  void cross_one_way_lines(const Overlay& overlay) {
    NavmeshQuery query(navmesh_);
    for (std::size_t index = 0; index < city_.passages.size(); ++index) {
      const Passage& passage = city_.passages[index];
      if (!is_on_rebuilt_tile(passage.bounds().grown(1), passage.level)) continue;
      std::vector<Node> nodes;
      for (const Segment& line : passage.one_way_lines) {
        add_nodes_on(line, passage.level, overlay, query, nodes);
      }
      replace(graph_.passage_nodes_[index], std::move(nodes));
    }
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
    std::ranges::for_each(graph_.passage_nodes_, add_nodes);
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

  Connectivity connect_components() const {
    DisjointSets sets(components_.size());
    std::vector<Connectivity::Link> one_way_links;
    for (const Node& node : graph_.nodes_) {
      const std::uint32_t from = graph_.component_of(node.sides[0]);
      const std::uint32_t to = graph_.component_of(node.sides[1]);
      if (node.is_one_way) {
        one_way_links.emplace_back(from, to);
      } else {
        sets.join(from, to);
      }
    }
    return {std::move(sets), components_.size(), one_way_links};
  }

  void find_networks() {
    const Connectivity connectivity = connect_components();
    std::vector<std::size_t> roots;
    for (std::size_t component = 0; component < components_.size(); ++component) {
      if (connectivity.part_of(component) == component) {
        roots.push_back(component);
      } else {
        components_[connectivity.part_of(component)].area += components_[component].area;
      }
    }
    std::stable_sort(roots.begin(), roots.end(),
                     [&](auto a, auto b) { return components_[a].area > components_[b].area; });
    std::vector<NetworkId>& network_of = graph_.network_of_component_;
    graph_.networks_.resize(0);
    network_of.resize(components_.size());
    for (const std::size_t root : roots) {
      network_of[root] = graph_.networks_.add(components_[root]);
    }
    for (std::size_t component = 0; component < components_.size(); ++component) {
      network_of[component] = network_of[connectivity.part_of(component)];
    }

    DisjointSets joined(roots.size());
    for (const auto& [from, to] : connectivity.exits()) {
      joined.join(network_of[from].value, network_of[to].value);
    }
    for (const NetworkId id : graph_.networks_.ids()) {
      graph_.networks_[id].largest_joined = NetworkId::at(joined.root_of(id.value));
    }
    graph_.has_joined_networks_ = !connectivity.exits().empty();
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
    : joint_nodes_(navmesh.city().joints.size()), passage_nodes_(navmesh.city().passages.size()) {
  parts_.resize(navmesh.city().tiles.size());
  components_.resize(parts_.size());
  update(navmesh, shafts, navmesh.all_tiles());
}

std::vector<TileId> WalkGraph::update(const Navmesh& navmesh, std::span<const Shaft> shafts,
                                      std::span<const TileId> tiles, const Overlay& overlay) {
  return Builder(*this, navmesh).update(shafts, tiles, overlay);
}

}  // namespace throng::city
