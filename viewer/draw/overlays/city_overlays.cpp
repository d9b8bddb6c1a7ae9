#include "viewer/draw/overlays/city_overlays.h"

#include "city/mesh/walk_graph.h"
#include "viewer/draw/gl/shader_state.h"

namespace throng::viewer {
namespace {

using city::AreaKind;

constexpr auto first_leaf = static_cast<std::size_t>(AreaKind::yard);
/// In the order of AreaKind.
constexpr std::array<Rgb, 15> leaf_colours{0xd9d9d9, 0x2ca02c, 0xffbb78, 0x1f77b4, 0x7f4f24,
                                           0xc7e9b4, 0xffd92f, 0x444b8c, 0x9467bd, 0x17becf,
                                           0xff7f0e, 0xe377c2, 0xd62728, 0x8c8c8c, 0x9edae5};
static_assert(first_leaf + leaf_colours.size() == static_cast<std::size_t>(AreaKind::room) + 1);

/// One colour per travel mode, then one for walkways that are cut off from the largest network.
constexpr std::array<Rgb, 5> graph_colours{0x0a58ff, 0x00c853, 0xffd600, 0xff6d00, 0xff1744};

Vec2 centre_of(const city::NavPolygon& polygon) {
  Vec2 sum;
  for (const city::NavPolygon::Edge& edge : polygon.edges) {
    sum += edge.line.from;
  }
  return sum / static_cast<float>(polygon.edges.size());
}

Vec3 on_ground(const city::Atlas& atlas, Vec2 point, Level level) {
  return with_z(point, atlas.height_at({point, level}) + 0.05F);
}

/// Lines run through the centres of the navmesh's polygons, so that they never cross a wall.
void add_walk_graph(const city::Atlas& atlas, ChunkedMesh& lines) {
  const city::Navmesh navmesh(atlas.city());
  const city::WalkGraph graph(navmesh, atlas.shafts());
  Table<city::TileId, std::vector<Vec2>> centres;
  const auto link = [&](city::PolygonRef ref, Vec2 to) {
    const Level level = navmesh.level_of(ref);
    const bool is_main = graph.network_of(ref).value == 0;
    Mesh& mesh = lines.at(to, colour_of(is_main ? graph_colours.front() : graph_colours.back()));
    mesh.add_line(on_ground(atlas, centres[ref.tile][ref.polygon], level),
                  on_ground(atlas, to, level));
  };
  for (const city::TileId tile : atlas.city().tiles.ids()) {
    centres.add({});
    for (const city::NavPolygon& polygon : navmesh.polygons_of(tile)) {
      const city::PolygonRef ref{tile, static_cast<std::uint16_t>(centres[tile].size())};
      centres[tile].push_back(centre_of(polygon));
      for (const city::NavPolygon::Edge& edge : polygon.edges) {
        if (edge.neighbour) link(ref, edge.line.at(0.5F));
      }
    }
  }
  for (const city::WalkGraph::Node& node : graph.nodes()) {
    link(node.sides[0], node.point);
    link(node.sides[1], node.point);
  }
}

}  // namespace

std::vector<LegendEntry> area_legend() {
  std::vector<LegendEntry> legend;
  legend.reserve(leaf_colours.size());
  for (const Rgb colour : leaf_colours) {
    legend.push_back(
        {name_of(static_cast<AreaKind>(first_leaf + legend.size())), colour_of(colour)});
  }
  return legend;
}

std::vector<LegendEntry> graph_legend() {
  std::vector<LegendEntry> legend;
  legend.reserve(graph_colours.size());
  for (const city::TravelMode mode : city::all_travel_modes) {
    legend.push_back({name_of(mode), colour_of(graph_colours.at(legend.size()))});
  }
  legend.push_back({"pedestrian, cut off", colour_of(graph_colours.back())});
  return legend;
}

NodePtr build_area_overlay(const city::Atlas& atlas) {
  ChunkedMesh fills, outlines;
  for (const city::Area& area : atlas.city().areas) {
    if (area.kind == AreaKind::block)
      outlines.at(area.shape.bounds().centre(), colour_of(0xffffff))
          .add_outline(area.shape, atlas.height_at({}) + 0.05F);
    if (!is_leaf(area.kind)) continue;
    const Rgb colour = leaf_colours.at(static_cast<std::size_t>(area.kind) - first_leaf);
    for (const auto& [a, b, c] : triangles_of(area.shape)) {
      Mesh& mesh = fills.at(a, colour_of(colour, 0.8F));
      mesh.add_face({on_ground(atlas, a, area.level), on_ground(atlas, b, area.level),
                     on_ground(atlas, c, area.level)});
    }
  }
  return group_of({fills.node(fill_state()), outlines.node(line_state(1.5F))});
}

NodePtr build_graph_overlay(const city::Atlas& atlas) {
  const city::RoadGraphs& roads = atlas.city().roads;
  ChunkedMesh lines;
  add_walk_graph(atlas, lines);
  for (const city::TravelMode mode : city::all_travel_modes) {
    const auto index = static_cast<std::size_t>(mode);
    // Each travel mode's lines are offset by a different amount, towards the driving side.
    const float offset = (2.4F - 0.6F * static_cast<float>(index)) *
                         (atlas.city().driving_side == city::DrivingSide::right ? 1.0F : -1.0F);
    for (const city::RoadGraphs::Link& link : roads.links) {
      if (!has_mode(link.travel_modes, mode)) continue;
      const Segment line{roads.nodes[link.from].point, roads.nodes[link.to].point};
      const Vec2 aside = right_of(line.direction()) * offset;
      Mesh& mesh = lines.at(line.from, colour_of(graph_colours.at(index)));
      mesh.add_line(on_ground(atlas, line.from + aside, link.level),
                    on_ground(atlas, line.to + aside, link.level));
    }
  }
  return lines.node(line_state(2));
}

NodePtr build_navmesh_overlay(const city::Atlas& atlas) {
  const city::Navmesh navmesh(atlas.city());
  ChunkedMesh fills, lines;
  for (const city::TileId tile : atlas.city().tiles.ids()) {
    const city::TileKey key = atlas.city().tiles[tile].key;
    Mesh& fill = fills.at(key.bounds().centre(), colour_of(0x00b8ff, 0.4F));
    for (const city::NavPolygon& polygon : navmesh.polygons_of(tile)) {
      const Vec3 first = on_ground(atlas, polygon.edges.front().line.from, key.level);
      for (const city::NavPolygon::Edge& edge : polygon.edges) {
        const Vec3 from = on_ground(atlas, edge.line.from, key.level);
        const Vec3 to = on_ground(atlas, edge.line.to, key.level);
        if (from != first && to != first) fill.add_face({first, from, to});
        const float opacity = edge.neighbour || edge.is_on_border ? 0.3F : 1;
        lines.at(key.bounds().centre(), colour_of(0x00305c, opacity)).add_line(from, to);
      }
    }
  }
  return group_of({fills.node(fill_state()), lines.node(line_state(1), 0, 1500)});
}

}  // namespace throng::viewer
