// Meshes for the flat ground level.

#include <osg/PolygonOffset>

#include "viewer/core/lookup.h"
#include "viewer/draw/city/city_geometry.h"

namespace throng::viewer {
namespace {

using city::AreaKind;
using Cover = city::LandCover::Kind;

struct Surface {
  GroundLayer layer = GroundLayer::paving;
  Colour colour;
  /// The strengths of the slab joints and of the mottling in ground.frag.
  float joints = 0;
  float mottling = 0;
};

const Surface water{GroundLayer::water, colour_of(0x2b6683, 0.7F), 0, 0.07F};

/// Returns nullopt for a kind of leaf area that other geometry covers.
std::optional<Surface> surface_of(AreaKind kind) {
  const Colour colour = ground_colour_of(kind);
  switch (kind) {
    case AreaKind::yard:
    case AreaKind::roadway:
    case AreaKind::junction:
    case AreaKind::building: return std::nullopt;
    case AreaKind::park: return Surface{GroundLayer::park, colour, 0, 0.06F};
    case AreaKind::water: return water;
    case AreaKind::railway: return Surface{GroundLayer::water, colour, 0, 0.03F};
    case AreaKind::footway: return Surface{GroundLayer::paving, colour, 0, 0.025F};
    default:
      return Surface{GroundLayer::paving, colour, kind == AreaKind::steps ? 0.4F : 0.14F, 0.02F};
  }
}

Surface surface_of(Cover kind) {
  switch (kind) {
    case Cover::sea: return {GroundLayer::sea, water.colour, 0, water.mottling};
    case Cover::paving: return {GroundLayer::park, ground_colour_of(AreaKind::square), 0.14F};
    case Cover::grass: return {GroundLayer::grass, colour_of(0x86a862), 0, 0.06F};
    case Cover::wood: return {GroundLayer::wood, colour_of(0x62874d), 0, 0.08F};
    case Cover::sand: return {GroundLayer::sand, colour_of(0xdfcfa3), 0, 0.03F};
    case Cover::pitch: break;
  }
  return {GroundLayer::pitch, colour_of(0x6da768), 0, 0.02F};
}

/// Triangles are clipped to the chunks, so that fine and coarse chunks meet without gaps.
void add_triangles(const Shape& shape, const Surface& surface, Vec2 along, ChunkedMesh& chunks) {
  const auto add_piece = [&](Mesh& mesh, const Ring& piece) {
    for (const Vec2 point : piece) {
      mesh.texcoord = {dot(along, point), cross(along, point), surface.joints, surface.mottling};
      mesh.add_vertex(with_z(point, 0), osg::Z_AXIS);
    }
    mesh.add_fan(piece.size());
  };
  for (const Triangle2D& corners : triangles_of(shape)) {
    chunks.clip_to_chunks({corners.begin(), corners.end()}, surface.colour, add_piece);
  }
}

/// Builds the base plane that lies under all other ground and extends to the horizon.
NodePtr build_base_plane(const city::City& city) {
  Box bounds;
  for (const city::Area& area : city.areas) {
    if (area.kind == AreaKind::block) bounds.add(area.shape.bounds().grown(50));
  }
  const float z = city.scenery.models.empty() ? 0 : city.levels.begin()->second.height - 0.3F;
  Mesh within(colour_of(city.is_authored ? 0x8d9499 : 0xb0aea6));
  Mesh beyond = within;
  within.add_shape(Shape::of(bounds), z);
  add_horizon_plane(beyond, bounds, z);
  return group_of({within.geometry(ground_layer_state(GroundLayer::base_plane)),
                   beyond.geometry(ground_layer_state(GroundLayer::horizon, "unshadowed.frag"))});
}

}  // namespace

StatePtr ground_layer_state(GroundLayer layer, const std::string& fragment) {
  osg::ref_ptr state =
      shader_state("surface.vert", fragment, RenderPass::ground, static_cast<int>(layer));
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

NodePtr build_ground(const city::Atlas& atlas, DetailScale detail) {
  const city::City& city = atlas.city();
  if (!city.scenery.models.empty()) return build_base_plane(city);
  std::map<GroundLayer, ChunkedMesh> near, far;
  const auto add = [&](const Shape& shape, const Surface& surface) {
    // Paving slabs are aligned with the shape's longest edge.
    Segment longest{{}, {1e-3F, 0}};
    shape.for_each_edge([&](const Segment& edge) {
      if (surface.joints > 0 && edge.length() > longest.length()) longest = edge;
    });
    add_triangles(simplified(shape, 0.02F), surface, longest.direction(), near[surface.layer]);
    add_triangles(simplified(shape, 0.7F), surface, longest.direction(), far[surface.layer]);
  };
  for (const city::Area& area : city.areas) {
    if (!is_leaf(area.kind) || area.level != ground_level) continue;
    if (const auto surface = surface_of(area.kind)) add(area.shape, *surface);
  }
  if (const Shape* asphalt = find_in(city.scenery.asphalt, ground_level))
    add(*asphalt, {GroundLayer::asphalt, ground_colour_of(AreaKind::roadway), 0, 0.025F});
  for (const city::LandCover& cover : city.scenery.land_covers) {
    add(cover.shape, surface_of(cover.kind));
  }
  // Places are tinted on a floor plan, where nothing else would show them.
  for (const city::Place& place : city.places) {
    if (city.is_authored) add(place.shape, {GroundLayer::asphalt, colour_of(0xa9d3b5), 0.14F});
  }
  const float lod_distance = 220 * detail;
  const osg::ref_ptr all = new osg::Group;
  for (const auto& [layer, chunks] : near) {
    all->addChild(chunks.node(ground_layer_state(layer, "ground.frag"), 0, lod_distance));
    // Paving has most of the triangles, and from afar it looks like the earth, so it is dropped.
    const float farthest = layer == GroundLayer::paving ? 4 * lod_distance : infinity;
    all->addChild(far.at(layer).node(ground_layer_state(layer), lod_distance, farthest));
  }
  return group_of({all, build_base_plane(city)});
}

}  // namespace throng::viewer
