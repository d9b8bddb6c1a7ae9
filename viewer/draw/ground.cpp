// Meshes for the flat ground level.

#include <osg/PolygonOffset>

#include "viewer/draw/city_parts.h"
#include "viewer/draw/programs.h"

namespace throng::viewer {
namespace {

using city::AreaKind;

struct Surface {
  Layer layer = Layer::paving;
  Colour colour;
  /// The strengths of the slab joints and of the mottling in ground.frag.
  float joints = 0;
  float mottling = 0;
};

const Surface water{Layer::water, colour_of(0x2b6683, 0.7F), 0, 0.07F};

/// Returns nullopt for a kind of leaf area that other geometry covers.
std::optional<Surface> surface_of(AreaKind kind) {
  const Colour colour = ground_colour_of(kind);
  switch (kind) {
    case AreaKind::yard:
    case AreaKind::roadway:
    case AreaKind::junction:
    case AreaKind::building: return std::nullopt;
    case AreaKind::park: return Surface{Layer::park, colour, 0, 0.06F};
    case AreaKind::water: return water;
    case AreaKind::railway: return Surface{Layer::water, colour, 0, 0.03F};
    case AreaKind::footway: return Surface{Layer::paving, colour, 0, 0.025F};
    default: return Surface{Layer::paving, colour, kind == AreaKind::steps ? 0.4F : 0.14F, 0.02F};
  }
}

Surface surface_of(city::Cover::Kind kind) {
  switch (kind) {
    case city::Cover::Kind::sea: return {Layer::sea, water.colour, 0, water.mottling};
    case city::Cover::Kind::paving: return {Layer::park, ground_colour_of(AreaKind::square), 0.14F};
    case city::Cover::Kind::grass: return {Layer::grass, colour_of(0x86a862), 0, 0.06F};
    case city::Cover::Kind::wood: return {Layer::wood, colour_of(0x62874d), 0, 0.08F};
    case city::Cover::Kind::sand: return {Layer::sand, colour_of(0xdfcfa3), 0, 0.03F};
    case city::Cover::Kind::pitch: break;
  }
  return {Layer::pitch, colour_of(0x6da768), 0, 0.02F};
}

class GroundBuilder {
 public:
  void add(const Shape& shape, const Surface& surface) {
    // Paving slabs are aligned with the shape's longest edge.
    Segment longest{{}, {1e-3F, 0}};
    shape.for_each_edge([&](const Segment& edge) {
      if (surface.joints > 0 && edge.length() > longest.length()) longest = edge;
    });
    lay(simplified(shape, 0.02F), surface, longest.direction(), near_[surface.layer]);
    lay(simplified(shape, 0.7F), surface, longest.direction(), far_[surface.layer]);
  }

  NodePtr node(Detail detail) const {
    const float change = 220 * detail;
    const osg::ref_ptr all = new osg::Group;
    for (const auto& [layer, patchwork] : near_) {
      all->addChild(group_of(state_of(layer, "ground.frag"), {patchwork.node(0, change)}));
      // Paving has most of the triangles, and from afar it looks like the earth, so it is dropped.
      const float farthest = layer == Layer::paving ? 4 * change : infinity;
      all->addChild(group_of(state_of(layer), {far_.at(layer).node(change, farthest)}));
    }
    return all;
  }

 private:
  /// Triangles are clipped to the chunks, so that fine and coarse chunks meet without gaps.
  static void lay(const Shape& shape, const Surface& surface, Vec2 along, Patchwork& patchwork) {
    for (const Corners& corners : triangles_of(shape)) {
      patchwork.divide({corners.begin(), corners.end()}, [&](Mesh& mesh, const Ring& piece) {
        mesh.colour = surface.colour;
        for (std::uint32_t index = 0; index < piece.size(); ++index) {
          mesh.pattern = {dot(along, piece[index]), cross(along, piece[index]), surface.joints,
                          surface.mottling};
          const std::uint32_t last = mesh.add_vertex(lifted(piece[index], 0), osg::Z_AXIS);
          if (index > 1) mesh.join(last - index, last - 1, last);
        }
      });
    }
  }

  std::map<Layer, Patchwork> near_, far_;
};

/// Builds the base plane that lies under all other ground and extends to the horizon.
NodePtr build_earth(const city::City& city) {
  Box bounds;
  for (const city::Area& area : city.areas) {
    if (area.kind == AreaKind::block) bounds.add(area.shape.bounds().grown(50));
  }
  const float z = city.scenery.models.empty() ? 0 : city.sheets.begin()->second.height - 0.3F;
  Mesh within;
  Mesh beyond;
  within.colour = beyond.colour = colour_of(city.is_drawn ? 0x8d9499 : 0xb0aea6);
  within.add_shape(Shape::of(bounds), z);
  add_plain(beyond, bounds, z);
  return group_of(nullptr, {group_of(state_of(Layer::earth), {within.geometry()}),
                            group_of(state_of(Layer::beyond, "sunny.frag"), {beyond.geometry()})});
}

}  // namespace

osg::ref_ptr<osg::StateSet> state_of(Layer layer, const std::string& fragment_shader) {
  osg::ref_ptr state =
      state_with("surface.vert", fragment_shader, Pass::ground, static_cast<int>(layer));
  const auto depth = static_cast<float>(layer) + 1;
  state->setAttributeAndModes(new osg::PolygonOffset(0.3F * depth, 8 * depth));
  return state;
}

Colour ground_colour_of(AreaKind kind) {
  switch (kind) {
    case AreaKind::roadway:
    case AreaKind::junction: return colour_of(0x606369);
    case AreaKind::park: return colour_of(0x7fa95a);
    case AreaKind::water: return water.colour;
    case AreaKind::railway: return colour_of(0x8c8175);
    case AreaKind::square: return colour_of(0xc9c0b1);
    case AreaKind::shared_street: return colour_of(0xa19e99);
    case AreaKind::footway: return colour_of(0xc8c0b0);
    case AreaKind::steps: return colour_of(0xaaa59c);
    case AreaKind::walking_area:
    case AreaKind::room: return colour_of(0xd8d5cd);
    default: return colour_of(0xc2bfb8);
  }
}

NodePtr build_ground(const city::Atlas& atlas, Detail detail) {
  const city::City& city = atlas.city();
  if (!city.scenery.models.empty()) return build_earth(city);
  GroundBuilder ground;
  for (const city::Area& area : city.areas) {
    if (!is_leaf(area.kind) || area.level != ground_level) continue;
    if (const auto surface = surface_of(area.kind)) ground.add(area.shape, *surface);
  }
  if (const auto asphalt = city.scenery.asphalt.find(ground_level);
      asphalt != city.scenery.asphalt.end())
    ground.add(asphalt->second, {Layer::asphalt, ground_colour_of(AreaKind::roadway), 0, 0.025F});
  for (const city::Cover& cover : city.scenery.covers) {
    ground.add(cover.shape, surface_of(cover.kind));
  }
  // Places are tinted on a floor plan, where nothing else would show them.
  for (const city::Place& place : city.places) {
    if (city.is_drawn) ground.add(place.shape, {Layer::asphalt, colour_of(0xa9d3b5), 0.14F});
  }
  return group_of(nullptr, {ground.node(detail), build_earth(city)});
}

}  // namespace throng::viewer
