#include "viewer/core/frame/fixtures.h"

#include "base/error.h"
#include "proto/geometry.h"
#include "viewer/core/lookup.h"

namespace throng::viewer {
namespace {

static_assert(static_cast<int>(Fixtures::Shape::mesh) == proto::Fixtures::Part::MESH);

Fixtures::Mesh decode_mesh(const proto::Fixtures::Mesh& wire) {
  Fixtures::Mesh mesh;
  for (int index = 0; index < std::min(wire.colours_size(), wire.corners_size() / 9); ++index) {
    mesh.colours.push_back(wire.colours(index));
    int next = 9 * index;
    for (Vec3& corner : mesh.triangles.emplace_back()) {
      corner = {wire.corners(next), wire.corners(next + 1), wire.corners(next + 2)};
      mesh.bounds.expandBy(corner);
      next += 3;
    }
  }
  return mesh;
}

Fixtures::Model decode_model(const proto::Fixtures::Model& wire, const Fixtures& fixtures) {
  Fixtures::Model model;
  for (const proto::Fixtures::Part& source : wire.parts()) {
    const Fixtures::Mesh* mesh = find_in(fixtures.meshes, source.mesh());
    const bool has_mesh = mesh != nullptr && mesh->bounds.valid();
    // A later release may send unknown shapes, which are drawn as boxes.
    const bool is_known = source.shape() < proto::Fixtures::Part::MESH || has_mesh;
    const auto shape =
        is_known ? static_cast<Fixtures::Shape>(source.shape()) : Fixtures::Shape::box;
    Fixtures::Part part{decode_part_state(source.at_rest()), shape, source.mesh(), source.texture(),
                        source.glows()};
    if (has_mesh) part.bounds = mesh->bounds;
    part.at_rest.colour.a() = source.opacity();
    for (unsigned corner = 0; corner < 8; ++corner) {
      model.bounds.expandBy(part.bounds.corner(corner) * part.at_rest.transform.matrix());
    }
    model.parts.push_back(std::move(part));
  }
  return model;
}

Fixtures::Object decode_object(const proto::Fixtures::Object& wire, const Fixtures& fixtures) {
  if (wire.kind() >= fixtures.kinds.size() ||
      (wire.has_model() && wire.model() >= fixtures.models.size()))
    throw InputError("the description of object {} is damaged", wire.id());
  return {wire.name(),
          wire.state_at_rest(),
          &fixtures.kinds[wire.kind()],
          wire.has_model() ? &fixtures.models[wire.model()] : nullptr,
          proto::position_of(wire.position()),
          decode_transform(wire.at_rest()),
          {wire.ports().begin(), wire.ports().end()},
          {wire.wires().begin(), wire.wires().end()},
          wire.is_driven()};
}

}  // namespace

NodeTransform decode_transform(const proto::Transform& wire) {
  return {{wire.x(), wire.y(), wire.z()},
          {wire.turn_x(), wire.turn_y(), wire.turn_z(), wire.turn_w()},
          {wire.scale_x(), wire.scale_y(), wire.scale_z()}};
}

PartState decode_part_state(const proto::PartState& wire) {
  return {decode_transform(wire.transform()),
          colour_of(wire.colour()),
          {wire.scroll_u(), wire.scroll_v()},
          wire.is_hidden()};
}

Fixtures::Fixtures(const proto::Fixtures& wire) {
  for (const proto::Fixtures::Mesh& mesh : wire.meshes()) {
    meshes[mesh.name()] = decode_mesh(mesh);
  }
  for (const proto::Fixtures::File& file : wire.files()) {
    files[file.name()] = file.bytes();
  }
  for (const proto::Fixtures::Model& model : wire.models()) {
    models.push_back(decode_model(model, *this));
  }
  for (const std::uint32_t model : wire.vehicle_models()) {
    if (model >= models.size()) throw InputError("the description of the vehicles is damaged");
    vehicle_models.push_back(&models[model]);
  }
  kinds.assign(wire.kinds().begin(), wire.kinds().end());
  for (const proto::Fixtures::Object& object : wire.objects()) {
    objects[{object.id()}] = decode_object(object, *this);
  }
  for (const proto::Change& change : wire.changes()) {
    city_edits.push_back({static_cast<city::CityEdit::Kind>(change.kind()),
                          change.name(),
                          {{static_cast<Level>(change.level()), proto::from_wire(change.area())}}});
  }
}

}  // namespace throng::viewer
