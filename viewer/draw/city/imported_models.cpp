// Meshes for the geometry of an imported 3D scene.

#include "viewer/draw/city/city_geometry.h"
#include "viewer/draw/gl/shader_state.h"

namespace throng::viewer {
namespace {

/// The default colour of a face that has no material.
Colour default_colour_for(const std::string& role) {
  using city::AreaKind;
  static const std::map<std::string, Colour> by_role{
      {"sidewalk", ground_colour_of(AreaKind::sidewalk)},
      {"crossing", colour_of(0xe2e2dc)},
      {"roadway", ground_colour_of(AreaKind::roadway)},
      {"junction", ground_colour_of(AreaKind::junction)},
      {"square", ground_colour_of(AreaKind::square)},
      {"park", ground_colour_of(AreaKind::park)},
      {"water", ground_colour_of(AreaKind::water)},
      {"room", colour_of(0xd2b48c)},
      {"stairs", colour_of(0xa98a66)},
      {"building", colour_of(0xdfb08c)},
      {"wall", colour_of(0xefe7d6)},
      {"door", colour_of(0x5a4636)},
      {"object", colour_of(0x9a6b45)},
      {"decor", colour_of(0x7d9c6a)}};
  const auto found = by_role.find(role);
  return found == by_role.end() ? colour_of(0xb4b1a9) : found->second;
}

}  // namespace

NodePtr build_models(const city::Atlas& atlas) {
  ChunkedMesh open;
  ChunkedMesh closed;
  for (const city::SceneModel& model : atlas.city().scenery.models) {
    const Colour fallback = default_colour_for(model.role);
    for (std::size_t index = 0; index < std::min(model.triangles.size(), model.colours.size());
         ++index) {
      const auto& [a, b, c] = model.triangles[index];
      Mesh& mesh = (model.is_closed ? closed : open).at(a.point);
      mesh.colour = model.colours[index] ? colour_of(*model.colours[index]) : fallback;
      // Imported models may have inconsistent winding, so each face is added with both.
      mesh.add_face({with_z(a.point, a.z), with_z(b.point, b.z), with_z(c.point, c.z)});
      mesh.add_face({with_z(c.point, c.z), with_z(b.point, b.z), with_z(a.point, a.z)});
    }
  }
  const osg::ref_ptr uncut = group_of(new osg::StateSet, {closed.node()});
  exempt_from_cutaway(*uncut->getStateSet());
  return group_of(shader_state("surface.vert", "plain.frag", RenderPass::solids),
                  {open.node(), uncut});
}

}  // namespace throng::viewer
