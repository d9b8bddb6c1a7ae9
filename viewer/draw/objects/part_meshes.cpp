#include "viewer/draw/objects/part_meshes.h"

#include <osgDB/Registry>

#include <sstream>

#include "viewer/core/lookup.h"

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
      const std::uint32_t here =
          mesh.add_vertex(point, with_z(out * sample.normal.x, sample.normal.y));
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

}  // namespace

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

osg::ref_ptr<osg::Texture2D> texture_named(const std::string& name, const Fixtures& fixtures) {
  const std::string* file = find_in(fixtures.files, name);
  const osg::ref_ptr<osg::Image> image = file != nullptr ? decode_image(*file) : nullptr;
  osg::ref_ptr texture = new osg::Texture2D(image ? image : pattern_image(name));
  texture->setWrap(osg::Texture::WRAP_S, osg::Texture::REPEAT);
  texture->setWrap(osg::Texture::WRAP_T, osg::Texture::REPEAT);
  texture->setResizeNonPowerOfTwoHint(false);
  return texture;
}

}  // namespace throng::viewer
