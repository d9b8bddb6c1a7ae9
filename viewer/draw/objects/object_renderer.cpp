#include "viewer/draw/objects/object_renderer.h"

#include <osg/Texture2D>
#include <osgDB/Registry>

#include <sstream>

#include "viewer/draw/gl/shader_state.h"

namespace throng::viewer {
namespace {

Mesh cube() {
  Mesh mesh;
  for (const Vec3& out : {Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(0, 1, 0), Vec3(0, -1, 0),
                          Vec3(0, 0, 1), Vec3(0, 0, -1)}) {
    const Vec3 up = out.z() == 0 ? Vec3(0, 0, 1) : Vec3(-1, 0, 0);
    const Vec3 right = up ^ out;
    for (const auto [u, v] : unit_square) {
      mesh.texcoord = {u, v, 0, 0};
      mesh.add_vertex(out / 2 + right * (u - 0.5F) + up * (v - 0.5F), out);
    }
    mesh.add_fan(4);
  }
  return mesh;
}

/// A point on the profile of a surface of revolution. x is the radius, and y is the height.
struct ProfilePoint {
  Vec2 point, normal;
};

/// Revolves a profile, given from the bottom up, about the vertical axis.
void revolve(const std::vector<ProfilePoint>& profile, int sides, Mesh& mesh) {
  for (const ProfilePoint& sample : profile) {
    for (int side = 0; side <= sides; ++side) {
      const float turns = static_cast<float>(side) / static_cast<float>(sides);
      const Vec2 out = direction_at(2 * pi * turns);
      const Vec3 point = with_z(out * sample.point.x, sample.point.y);
      const bool is_cap = sample.normal.x == 0 && profile.size() == 2;
      mesh.texcoord = is_cap ? TexCoord(point.y() + 0.5F, 0.5F - point.x(), 0, 0)
                             : TexCoord(turns, point.z() + 0.5F, 0, 0);
      const auto here = mesh.add_vertex(point, with_z(out * sample.normal.x, sample.normal.y));
      if (side == 0 || &sample == &profile.front()) continue;
      const std::uint32_t below = here - sides - 1;
      mesh.add_triangle(below - 1, below, here);
      mesh.add_triangle(below - 1, here, here - 1);
    }
  }
}

osg::ref_ptr<osg::Image> pattern_image(const std::string& name) {
  constexpr int size = 64;
  constexpr int band = 8;
  osg::ref_ptr image = new osg::Image;
  image->allocateImage(size, size, 1, GL_LUMINANCE, GL_UNSIGNED_BYTE);
  for (int row = 0; row < size; ++row) {
    for (int column = 0; column < size; ++column) {
      const int bands = name == "stripes"  ? column / band
                        : name == "checks" ? column / band + row / band
                                           : 0;
      *image->data(column, row) = bands % 2 == 0 ? 255 : 165;
    }
  }
  return image;
}

osg::ref_ptr<osg::Image> decode_image(const std::string& bytes) {
  const osgDB::ReaderWriter* reader = osgDB::Registry::instance()->getReaderWriterForExtension(
      bytes.starts_with("\x89PNG") ? "png" : "jpg");
  std::istringstream stream(bytes);
  return reader != nullptr ? reader->readImage(stream).takeImage() : nullptr;
}

/// The primitive fills a cube of one metre. A texture covers each face of a box once, and wraps
/// around the other primitives.
Mesh mesh_of(Fixtures::Shape primitive, int sides) {
  using enum Fixtures::Shape;
  if (primitive == box) return cube();
  Mesh shape;
  if (primitive == sphere) {
    std::vector<ProfilePoint> profile;
    for (int ring = 0; ring <= sides / 2; ++ring) {
      const Vec2 out =
          direction_at(pi * (2 * static_cast<float>(ring) / static_cast<float>(sides) - 0.5F));
      profile.push_back({out / 2, out});
    }
    revolve(profile, sides, shape);
    return shape;
  }
  const float top = primitive == cone ? 0 : 0.5F;
  const Vec2 slant = unit(Vec2{1, 0.5F - top});
  revolve({{{0, -0.5F}, {0, -1}}, {{0.5F, -0.5F}, {0, -1}}}, sides, shape);
  revolve({{{0.5F, -0.5F}, slant}, {{top, 0.5F}, slant}}, sides, shape);
  if (top > 0) revolve({{{top, 0.5F}, {0, 1}}, {{0, 0.5F}, {0, 1}}}, sides, shape);
  return shape;
}

/// A texture repeats every metre.
Mesh mesh_of(const Fixtures::Mesh& source) {
  Mesh mesh;
  for (std::size_t index = 0; index < source.triangles.size(); ++index) {
    mesh.colour = colour_of(source.colours[index]);
    std::array<Vec3, 3> corners = source.triangles[index];
    // Imported models may have inconsistent winding, so each face is added with both.
    for (int face = 0; face < 2; ++face) {
      std::swap(corners[0], corners[2]);
      const Vec3 normal = normalised((corners[1] - corners[0]) ^ (corners[2] - corners[0]));
      for (const Vec3& corner : corners) {
        const bool is_level = std::abs(normal.z()) > 0.7F;
        const bool is_end = std::abs(normal.x()) > std::abs(normal.y());
        mesh.texcoord = {!is_level && is_end ? corner.y() : corner.x(),
                         is_level ? corner.y() : corner.z(), 0, 0};
        mesh.add_vertex(corner, normal);
      }
      mesh.add_fan(3);
    }
  }
  return mesh;
}

/// `name` is a built-in pattern or a file. A file that cannot be decoded gives plain white.
osg::ref_ptr<osg::Texture2D> texture_named(const std::string& name, const Fixtures& fixtures) {
  const std::string* file = find_in(fixtures.files, name);
  const osg::ref_ptr<osg::Image> image = file != nullptr ? decode_image(*file) : nullptr;
  osg::ref_ptr texture = new osg::Texture2D(image ? image : pattern_image(name));
  texture->setWrap(osg::Texture::WRAP_S, osg::Texture::REPEAT);
  texture->setWrap(osg::Texture::WRAP_T, osg::Texture::REPEAT);
  texture->setResizeNonPowerOfTwoHint(false);
  return texture;
}

}  // namespace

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
                              const osg::Matrixf& to_world, std::optional<float> ground) {
  constexpr float min_pixels = 1.5F;
  constexpr float large_pixels = 16;
  if (state.is_hidden || part.shape == Fixtures::Shape::none) return;
  const osg::Matrixf matrix = state.transform.matrix() * to_world;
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

void ObjectRenderer::add_object(ObjectId id, const InterpolatedObjects& objects) {
  const Fixtures::Object& object = objects[id];
  if (objects.is_sphere(object)) {
    const osg::BoundingSpheref bounds = objects.wiring_sphere_of(id);
    const Snapshot::MovedObject* moved = objects.moved_state_of(id);
    const bool is_firing = moved != nullptr && moved->rule;
    const PartState state{{bounds.center(), {}, Vec3(2, 2, 2) * bounds.radius()},
                          colour_of(is_firing ? 0xffc94a : 0x7fc4ff, 0.42F)};
    return add_part({.shape = Fixtures::Shape::sphere}, state, {});
  }
  if (object.model == nullptr) return;
  const osg::Matrixf to_world = objects.matrix_of(id);
  for (std::uint32_t part = 0; part < object.model->parts.size(); ++part) {
    add_part(object.model->parts[part], objects.state_of(id, part), to_world,
             object.at_rest.translation.z());
  }
}

void ObjectRenderer::add_vehicle(const Vehicle& vehicle) {
  constexpr std::array<Rgb, 10> paints{0xe9ebee, 0xb4b9c0, 0x6a7078, 0x24272c, 0xb32a26,
                                       0x27508f, 0x7fa6c9, 0x3d6b4c, 0xd9b23a, 0xd8d2c2};
  if (vehicle.model_index >= fixtures_->vehicle_models.size()) return;
  Random random(0, vehicle.number, 0, "paint");
  const Colour paint = random_colour(paints, random);
  const osg::Matrixf to_world = osg::Matrixf::rotate(vehicle.heading, Vec3(0, 0, 1)) *
                                osg::Matrixf::translate(vehicle.position);
  for (const Fixtures::Part& part : fixtures_->vehicle_models[vehicle.model_index]->parts) {
    PartState state = part.at_rest;
    if (state.colour == colour_of(0xffffff) && !vehicle.object) state.colour = paint;
    add_part(part, state, to_world, vehicle.position.z());
  }
}

void ObjectRenderer::update(const Session& session) {
  constexpr float min_pixels = 3;
  const InterpolatedObjects objects = session.objects();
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
    if (is_in_view || (moved != nullptr && moved->transform)) add_object(id, objects);
  }
  for (const Vehicle& vehicle : session.feed.playback().vehicles()) {
    constexpr float half_bus = 7;
    if (projector.pixel_of(vehicle.position, half_bus) &&
        vehicle.position.z() >= session.cutaway.low)
      add_vehicle(vehicle);
  }
  for (const ObjectMessage& message : session.snapshot().messages) {
    if (session.overlays[Overlay::wiring]) break;
    const auto position = objects.position_of(message);
    if (!position || !message.has_model() || message.model() >= fixtures_->models.size()) continue;
    for (const Fixtures::Part& part : fixtures_->models[message.model()].parts) {
      add_part(part, part.at_rest, osg::Matrixf::translate(*position));
    }
  }
  for (auto& [key, batch] : batches_) {
    batch.commit();
  }
}

}  // namespace throng::viewer
