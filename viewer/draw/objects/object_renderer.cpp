#include "viewer/draw/objects/object_renderer.h"

#include "viewer/draw/gl/shader_state.h"
#include "viewer/draw/objects/part_meshes.h"

namespace throng::viewer {

/// A part's texels hold its matrix, its colour, and then its texture scroll, its glow and the
/// ground's height.
constexpr int texels_per_part = InstanceBatch::texels_per_bone + 2;

InstanceBatch& ObjectRenderer::batch_for(const BatchKey& key) {
  if (const auto found = batches_.find(key); found != batches_.end()) return found->second;
  const char* fragment = key.texture.empty() ? "part.frag" : "textured_part.frag";
  const osg::ref_ptr state = key.is_shadow ? shadow_shader_state("part_shadow.vert")
                             : key.is_transparent
                                 ? blended_shader_state("part.vert", fragment, RenderPass::glass)
                                 : shader_state("part.vert", fragment, RenderPass::people);
  if (!key.texture.empty())
    state->setTextureAttribute(texture_unit, texture_named(key.texture, *fixtures_));
  const Mesh mesh = key.shape == Fixtures::Shape::mesh ? mesh_of(fixtures_->meshes.at(key.mesh))
                                                       : mesh_of(key.shape, key.is_large ? 32 : 8);
  InstanceBatch& batch = batches_.try_emplace(key, mesh, texels_per_part, state).first->second;
  // Unlike people, parts are clipped by the cutaway. They inherit back-face culling, for glass.
  state->removeMode(GL_CLIP_DISTANCE0);
  state->removeMode(GL_CULL_FACE);
  root_->addChild(batch.node());
  return batch;
}

void ObjectRenderer::add_part(const Fixtures::Part& part, const PartState& state,
                              const osg::Matrixf& object_matrix, std::optional<float> ground) {
  constexpr float min_pixels = 1.5F;
  constexpr float large_pixels = 16;
  if (state.is_hidden || part.shape == Fixtures::Shape::none) return;
  const osg::Matrixf matrix = state.transform.matrix() * object_matrix;
  const Vec3 size =
      osg::componentMultiply(Vec3(matrix.getScale()), part.bounds._max - part.bounds._min);
  const float pixels_per_metre = focal_length_ / (Vec3(matrix.getTrans()) - eye_).length();
  if (size.length() * pixels_per_metre < min_pixels) return;

  std::array<InstanceBatch::Texel, texels_per_part> texels{};
  InstanceBatch::put_bone(matrix, texels.data());
  texels[InstanceBatch::texels_per_bone] = state.colour;
  texels.back() = {state.scroll.x, state.scroll.y, part.glows ? 1.0F : 0.0F, ground.value_or(0)};
  const bool is_round = part.shape != Fixtures::Shape::box && part.shape != Fixtures::Shape::mesh;
  const bool is_large = is_round && std::max(size.x(), size.y()) * pixels_per_metre > large_pixels;
  batch_for({part.shape, part.mesh, part.texture, state.colour.a() < 1, is_large}).add(texels);
  // A part that is higher up, as in a lift, casts no shadow: it may be above another floor.
  constexpr float storey_height = 3.2F;
  if (ground && state.colour.a() == 1 && matrix.getTrans().z() < *ground + storey_height &&
      size.length() * pixels_per_metre > large_pixels)
    batch_for({.shape = part.shape, .mesh = part.mesh, .is_shadow = true}).add(texels);
}

void ObjectRenderer::add_object(ObjectId id, const InterpolatedObjects& objects,
                                const Session& session) {
  const Fixtures::Object& object = objects[id];
  if (session.overlays[Overlay::wiring] && !object.ports.empty()) {
    const osg::BoundingSpheref wiring_sphere = objects.wiring_sphere_of(id);
    const bool is_firing =
        objects.moved_state_of(id) != nullptr && objects.moved_state_of(id)->rule;
    const Fixtures::Part sphere{.shape = Fixtures::Shape::sphere};
    const PartState state{{wiring_sphere.center(), {}, Vec3(2, 2, 2) * wiring_sphere.radius()},
                          colour_of(is_firing ? 0xffc94a : 0x7fc4ff, 0.42F)};
    return add_part(sphere, state, {});
  }
  if (object.model == nullptr) return;
  const osg::Matrixf object_matrix = objects.matrix_of(id);
  for (std::uint32_t part = 0; part < object.model->parts.size(); ++part) {
    add_part(object.model->parts[part], objects.state_of(id, part), object_matrix,
             object.at_rest.translation.z());
  }
}

void ObjectRenderer::add_vehicle(const Vehicle& vehicle) {
  constexpr std::array<Rgb, 10> paints{0xe9ebee, 0xb4b9c0, 0x6a7078, 0x24272c, 0xb32a26,
                                       0x27508f, 0x7fa6c9, 0x3d6b4c, 0xd9b23a, 0xd8d2c2};
  if (vehicle.model_index >= fixtures_->vehicle_models.size()) return;
  Random random(0, vehicle.number, 0, "paint");
  const Colour paint = random_colour(paints, random);
  const osg::Matrixf object_matrix = osg::Matrixf::rotate(vehicle.heading, Vec3(0, 0, 1)) *
                                     osg::Matrixf::translate(vehicle.position);
  for (const Fixtures::Part& part : fixtures_->vehicle_models[vehicle.model_index]->parts) {
    PartState state = part.at_rest;
    if (state.colour == colour_of(0xffffff) && !vehicle.object) state.colour = paint;
    add_part(part, state, object_matrix, vehicle.position.z());
  }
}

void ObjectRenderer::add_message(const ObjectMessage& message, const InterpolatedObjects& objects) {
  const auto position = objects.position_of(message, false);
  if (!position || !message.has_model() || message.model() >= fixtures_->models.size()) return;
  for (const Fixtures::Part& part : fixtures_->models[message.model()].parts) {
    add_part(part, part.at_rest, osg::Matrixf::translate(*position));
  }
}

void ObjectRenderer::update(const Session& session) {
  constexpr float min_pixels = 3;
  const InterpolatedObjects objects(session.feed.playback());
  const Projector projector(session.camera);
  // New fixtures may hold a mesh or a texture that has been edited and has kept its name.
  if (std::exchange(fixtures_, session.snapshot().fixtures) != session.snapshot().fixtures)
    std::erase_if(batches_, [&](const auto& entry) {
      const auto& [key, batch] = entry;
      return (!key.mesh.empty() || !key.texture.empty()) && root_->removeChild(batch.node());
    });
  eye_ = projector.eye();
  focal_length_ = session.camera.focal_length();
  for (auto& [key, batch] : batches_) {
    batch.clear();
  }
  for (const auto& [id, object] : objects.fixtures().objects) {
    // The radius is generous, because parts may have moved from their rest positions.
    const float radius =
        object.has_shape() ? object.model->bounds.radius() + object.model->bounds.center().length()
                           : 1;
    const Vec3& origin = object.at_rest.translation;
    const Snapshot::MovedObject* moved = objects.moved_state_of(id);
    const bool is_in_view = projector.pixel_of(origin, radius + 5) &&
                            radius * focal_length_ > min_pixels * projector.depth_of(origin);
    if (is_in_view || (moved != nullptr && moved->transform)) add_object(id, objects, session);
  }
  for (const Vehicle& vehicle : session.feed.playback().vehicles()) {
    constexpr float half_bus_length = 7;
    if (projector.pixel_of(vehicle.position, half_bus_length) &&
        vehicle.position.z() >= session.cutaway.low)
      add_vehicle(vehicle);
  }
  for (const ObjectMessage& message : session.snapshot().messages) {
    if (!session.overlays[Overlay::wiring]) add_message(message, objects);
  }
  for (auto& [key, batch] : batches_) {
    batch.commit();
  }
}

}  // namespace throng::viewer
