// Meshes for the geometry of an imported 3D scene.

#include "viewer/draw/city/city_geometry.h"

namespace throng::viewer {
namespace {

/// The default colour of a face that has no material.
Colour default_colour_for(const std::string& role) {
  using Kind = city::AreaKind;
  for (const Kind kind :
       {Kind::sidewalk, Kind::roadway, Kind::junction, Kind::square, Kind::park, Kind::water}) {
    if (name_of(kind) == role) return ground_colour_of(kind);
  }
  static const std::map<std::string, Rgb> by_role{
      {"crossing", 0xe2e2dc}, {"room", 0xd2b48c}, {"stairs", 0xa98a66}, {"building", 0xdfb08c},
      {"wall", 0xefe7d6},     {"door", 0x5a4636}, {"object", 0x9a6b45}, {"decor", 0x7d9c6a}};
  return colour_of(by_role.contains(role) ? by_role.at(role) : 0xb4b1a9);
}

}  // namespace

NodePtr build_models(const city::Atlas& atlas) {
  ChunkedMesh open, closed;
  for (const city::SceneModel& model : atlas.city().scenery.models) {
    const Colour fallback = default_colour_for(model.role);
    for (std::size_t index = 0; index < std::min(model.triangles.size(), model.colours.size());
         ++index) {
      const auto& [a, b, c] = model.triangles[index];
      const Colour colour = model.colours[index] ? colour_of(*model.colours[index]) : fallback;
      Mesh& mesh = (model.is_closed ? closed : open).at(a.point, colour);
      // Imported models may have inconsistent winding, so each face is added with both.
      mesh.add_face({with_z(a.point, a.z), with_z(b.point, b.z), with_z(c.point, c.z)});
      mesh.add_face({with_z(c.point, c.z), with_z(b.point, b.z), with_z(a.point, a.z)});
    }
  }
  return group_of({open.node(nullptr), closed.node(exempt_from_cutaway())}, solid_state());
}

}  // namespace throng::viewer
