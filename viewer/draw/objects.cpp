#include "viewer/draw/objects.h"

#include "viewer/draw/part_shapes.h"
#include "viewer/draw/programs.h"

namespace throng::viewer {
namespace {

/// A part's texels hold its matrix, its colour, and then its texture scroll, its glow and the
/// ground's height.
constexpr int texels_a_part = Instances::texels_a_bone + 2;

}  // namespace

Instances& ObjectDrawing::batch_for(const Sort& sort, const Fixtures& fixtures) {
  if (const auto found = batches_.find(sort); found != batches_.end()) return found->second;
  const char* fragment = sort.texture.empty() ? "part.frag" : "textured_part.frag";
  const osg::ref_ptr state = sort.is_shadow ? shadow_state_with("part_shadow.vert")
                             : sort.is_transparent
                                 ? blended_state_with("part.vert", fragment, Pass::glass)
                                 : state_with("part.vert", fragment, Pass::people);
  if (!sort.texture.empty())
    state->setTextureAttribute(picture_unit, texture_named(sort.texture, fixtures));
  const Mesh mesh = sort.shape == Fixtures::Shape::mesh
                        ? mesh_of(fixtures.meshes.at(sort.mesh))
                        : mesh_of(sort.shape, sort.is_large ? 32 : 8);
  Instances& batch = batches_.try_emplace(sort, mesh, texels_a_part, state).first->second;
  // Unlike people, parts are clipped by the cutaway. They inherit back-face culling, for glass.
  state->removeMode(GL_CLIP_DISTANCE0);
  state->removeMode(GL_CULL_FACE);
  root_->addChild(batch.node());
  return batch;
}

void ObjectDrawing::add_part(const Fixtures::Part& part, const PartState& state,
                             const osg::Matrixf& whole, const Fixtures& fixtures,
                             std::optional<float> ground) {
  constexpr float least_pixels = 1.5F;
  constexpr float large = 16;
  if (state.is_hidden || part.shape == Fixtures::Shape::none) return;
  const osg::Matrixf matrix = state.placement.matrix() * whole;
  const Vec3 size =
      osg::componentMultiply(Vec3(matrix.getScale()), part.bounds._max - part.bounds._min);
  const float pixels_a_metre = focal_length_ / (Vec3(matrix.getTrans()) - eye_).length();
  if (size.length() * pixels_a_metre < least_pixels) return;

  std::array<Instances::Texel, texels_a_part> texels{};
  Instances::put_bone(matrix, texels.data());
  texels[Instances::texels_a_bone] = state.colour;
  texels.back() = {state.scroll.x, state.scroll.y, part.glows ? 1.0F : 0.0F, ground.value_or(0)};
  const bool is_round = part.shape != Fixtures::Shape::box && part.shape != Fixtures::Shape::mesh;
  batch_for({part.shape, part.mesh, part.texture, state.colour.a() < 1,
             is_round && std::max(size.x(), size.y()) * pixels_a_metre > large},
            fixtures)
      .add(texels);
  // A part that is higher up, as in a lift, casts no shadow: it may be above another floor.
  constexpr float a_storey = 3.2F;
  if (ground && state.colour.a() == 1 && matrix.getTrans().z() < *ground + a_storey &&
      size.length() * pixels_a_metre > large)
    batch_for({.shape = part.shape, .mesh = part.mesh, .is_shadow = true}, fixtures).add(texels);
}

void ObjectDrawing::add_object(ObjectId id, const Staging& staging, const Session& session) {
  const Fixtures::Object& object = staging.fixtures().objects.at(id);
  if (session.overlays[Overlay::wiring] && !object.ports.empty()) {
    const osg::BoundingSpheref bubble = staging.bubble_of(id);
    const bool is_firing = staging.news_of(id) != nullptr && staging.news_of(id)->rule;
    const Fixtures::Part sphere{.shape = Fixtures::Shape::sphere,
                                .bounds = {-0.5F, -0.5F, -0.5F, 0.5F, 0.5F, 0.5F}};
    const PartState state{{bubble.center(), {}, Vec3(2, 2, 2) * bubble.radius()},
                          colour_of(is_firing ? 0xffc94a : 0x7fc4ff, 0.42F)};
    return add_part(sphere, state, {}, staging.fixtures());
  }
  if (object.model == nullptr) return;
  const osg::Matrixf whole = staging.matrix_of(id);
  for (std::uint32_t part = 0; part < object.model->parts.size(); ++part) {
    add_part(object.model->parts[part], staging.state_of(id, part), whole, staging.fixtures(),
             object.at_rest.origin.z());
  }
}

void ObjectDrawing::add_vehicle(const Vehicle& vehicle, const Fixtures& fixtures) {
  constexpr std::array<Rgb, 10> paints{0xe9ebee, 0xb4b9c0, 0x6a7078, 0x24272c, 0xb32a26,
                                       0x27508f, 0x7fa6c9, 0x3d6b4c, 0xd9b23a, 0xd8d2c2};
  if (vehicle.look >= fixtures.vehicle_models.size()) return;
  Random random(0, vehicle.number, 0, "paint");
  const Colour paint = any_of(paints, random);
  const osg::Matrixf whole = vehicle.matrix();
  for (const Fixtures::Part& part : fixtures.vehicle_models[vehicle.look]->parts) {
    PartState state = part.at_rest;
    if (state.colour == colour_of(0xffffff) && !vehicle.object) state.colour = paint;
    add_part(part, state, whole, fixtures, vehicle.position.z());
  }
}

void ObjectDrawing::add_parcel(const Parcel& parcel, const Staging& staging) {
  const Fixtures& fixtures = staging.fixtures();
  const auto position = staging.position_of(parcel, false);
  if (!position || !parcel.model || *parcel.model >= fixtures.models.size()) return;
  for (const Fixtures::Part& part : fixtures.models[*parcel.model].parts) {
    add_part(part, part.at_rest, osg::Matrixf::translate(*position), fixtures);
  }
}

void ObjectDrawing::drop_batches_with_files() {
  std::erase_if(batches_, [&](const auto& any) {
    const auto& [sort, batch] = any;
    return (!sort.mesh.empty() || !sort.texture.empty()) && root_->removeChild(batch.node());
  });
}

void ObjectDrawing::update(const Session& session) {
  constexpr float least_pixels = 3;
  const Staging staging(session.feed.moment());
  const Lens lens(session.camera);
  if (std::exchange(fixtures_, session.snapshot().fixtures) != session.snapshot().fixtures)
    drop_batches_with_files();
  eye_ = lens.eye();
  focal_length_ = session.camera.focal_length();
  for (auto& [sort, batch] : batches_) {
    batch.clear();
  }
  for (const auto& [id, object] : staging.fixtures().objects) {
    // The radius is generous, because parts may have moved from their rest positions.
    const bool has_shape = object.model != nullptr && object.model->bounds.valid();
    const float radius =
        has_shape ? object.model->bounds.radius() + object.model->bounds.center().length() : 1;
    const Vec3& origin = object.at_rest.origin;
    const Snapshot::MovedObject* news = staging.news_of(id);
    const bool is_in_view = lens.pixel_of(origin, radius + 5) &&
                            radius * focal_length_ > least_pixels * lens.depth_of(origin);
    if (is_in_view || (news != nullptr && news->placement)) add_object(id, staging, session);
  }
  for (const Vehicle& vehicle : session.feed.moment().vehicles()) {
    constexpr float half_a_bus = 7;
    if (lens.pixel_of(vehicle.position, half_a_bus) && vehicle.position.z() >= session.cutaway.low)
      add_vehicle(vehicle, staging.fixtures());
  }
  for (const Parcel& parcel : session.snapshot().parcels) {
    if (!session.overlays[Overlay::wiring]) add_parcel(parcel, staging);
  }
  for (auto& [sort, batch] : batches_) {
    batch.commit();
  }
}

}  // namespace throng::viewer
