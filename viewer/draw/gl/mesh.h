#pragma once

#include <osg/Geometry>
#include <osg/Group>

#include <functional>
#include <map>

#include "base/shape.h"
#include "viewer/core/math/colour.h"
#include "viewer/core/math/geometry3d.h"

namespace throng::viewer {

using NodePtr = osg::ref_ptr<osg::Node>;
/// Four numbers per vertex, whose meaning depends on the shader.
using TexCoord = osg::Vec4f;
using Triangle2D = std::array<Vec2, 3>;

inline constexpr std::array<Vec2, 4> unit_square{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};

/// Triangulates a shape. Each triangle is anticlockwise.
std::vector<Triangle2D> triangles_of(const Shape& shape);

/// Removes the vertices that lie within `tolerance` of a straight edge.
Shape simplified(Shape shape, float tolerance);

/// Collects triangles, lines or points, but only one of these kinds. A face's corners run
/// anticlockwise as seen from its front.
class Mesh {
 public:
  Mesh() = default;
  explicit Mesh(const Colour& first_colour) : colour(first_colour) {}

  /// `colour` and `texcoord` apply to the vertices that are added next.
  Colour colour{1, 1, 1, 1};
  TexCoord texcoord;

  /// Returns the new vertex's index.
  std::uint32_t add_vertex(const Vec3& point, const Vec3& normal);
  void add_triangle(std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    indices_.insert(indices_.end(), {a, b, c});
  }
  /// Joins the last `count` vertices into a convex polygon.
  void add_fan(std::size_t count);

  /// The face must be planar and convex.
  void add_face(std::initializer_list<Vec3> corners);
  void add_shape(const Shape& shape, float z);
  /// Adds the face between two level segments that run the same way.
  void add_quad(const Segment& first, float first_z, const Segment& second, float second_z);
  /// Adds a vertical quad whose front faces to the right of `foot`.
  void add_wall(const Segment& foot, float low, float high) { add_quad(foot, low, foot, high); }
  /// Adds a box without a bottom, centred on a segment.
  void add_beam(const Segment& middle, float width, float low, float high);

  void add_line(const Vec3& from, const Vec3& to);
  void add_outline(const Shape& shape, float z);
  void add_point(const Vec3& point);

  bool empty() const { return indices_.empty(); }
  osg::ref_ptr<osg::Geometry> geometry(osg::StateSet* state = nullptr) const;
  /// Replaces the contents of a geometry that `geometry()` created.
  void refill(osg::Geometry& geometry) const;

 private:
  GLenum mode_ = GL_TRIANGLES;
  std::vector<Vec3> points_, normals_;
  std::vector<Colour> colours_;
  std::vector<TexCoord> texcoords_;
  std::vector<std::uint32_t> indices_;
};

/// Adds a flat plane out to the horizon, with a rectangular hole.
void add_horizon_plane(Mesh& mesh, Box hole, float z);

/// The row and column of one of the 128 m square chunks in which the city is drawn.
using ChunkKey = std::pair<int, int>;

ChunkKey chunk_at(Vec2 point);

/// One mesh per chunk of the city, so that chunks out of view can be culled.
class ChunkedMesh {
 public:
  /// Returns the mesh of the chunk that holds `point`, ready to add vertices in `colour`.
  Mesh& at(Vec2 point, const Colour& colour);
  /// Clips a convex polygon to the chunks, and visits each piece with its chunk's mesh.
  void clip_to_chunks(const Ring& polygon, const Colour& colour,
                      const std::function<void(Mesh&, const Ring&)>& visit);
  /// `state` may be null, for that of the parent node.
  /// A chunk is drawn while the eye's distance from its centre is between the two limits.
  NodePtr node(osg::StateSet* state, float nearest = 0, float farthest = infinity) const;

 private:
  std::map<ChunkKey, Mesh> chunks_;
};

/// Like a chunk of a ChunkedMesh, but built only when it first comes into view. The mesh must not
/// extend more than 60 m beyond the chunk.
NodePtr lazy_chunk(ChunkKey chunk, float nearest, float farthest, std::function<Mesh()> build);

inline void set_visible(osg::Node& node, bool is_shown) {
  node.setNodeMask(is_shown ? ~0U : 0);
}
osg::ref_ptr<osg::Group> group_of(std::initializer_list<NodePtr> children,
                                  osg::StateSet* state = nullptr);

}  // namespace throng::viewer
