#pragma once

#include <osg/Geometry>
#include <osg/Group>

#include <functional>
#include <map>

#include "base/shape.h"
#include "viewer/core/colour.h"
#include "viewer/core/space.h"

namespace throng::viewer {

using NodePtr = osg::ref_ptr<osg::Node>;
/// Four numbers whose meaning is up to the shader.
using Pattern = osg::Vec4f;
using Corners = std::array<Vec2, 3>;

/// Each anticlockwise.
std::vector<Corners> triangles_of(const Shape& shape);

/// Without the corners that lie within `tolerance` of a straight side.
Shape simplified(Shape shape, float tolerance);

/// Gathers triangles, lines or points, but only one of these. A face's corners run anticlockwise,
/// seen from its front.
class Mesh {
 public:
  /// For the vertices that are added next.
  Colour colour{1, 1, 1, 1};
  Pattern pattern;

  /// Returns its index.
  std::uint32_t add_vertex(const Vec3& point, const Vec3& normal);
  void join(std::uint32_t a, std::uint32_t b, std::uint32_t c);

  /// Flat and convex.
  void add_face(std::initializer_list<Vec3> corners);
  void add_shape(const Shape& shape, float z);
  /// Upright, with its front to the right of the segment.
  void add_wall(const Segment& foot, float low, float high);
  /// A box along a segment, without a bottom.
  void add_beam(const Segment& middle, float width, float low, float high);

  void add_line(const Vec3& from, const Vec3& to);
  void add_outline(const Shape& shape, float z);
  void add_point(const Vec3& point);

  bool empty() const { return indices_.empty(); }
  osg::ref_ptr<osg::Geometry> geometry() const;
  /// Puts this in place of what one that `geometry` made has.
  void refill(osg::Geometry& geometry) const;

 private:
  GLenum mode_ = GL_TRIANGLES;
  std::vector<Vec3> points_, normals_;
  std::vector<Colour> colours_;
  std::vector<Pattern> patterns_;
  std::vector<std::uint32_t> indices_;
};

/// Level ground out to the horizon, with a hole where the box is.
void add_plain(Mesh& mesh, Box hole, float z);

/// Rows and columns of the squares that the city is drawn in.
using Square = std::pair<int, int>;

Square square_at(Vec2 point);

/// A mesh for each square of the city, so that those out of sight cost nothing.
class Patchwork {
 public:
  Mesh& at(Vec2 point);
  /// Visits the part of a convex polygon that lies in each square.
  void divide(const Ring& polygon, const std::function<void(Mesh&, const Ring&)>& visit);
  /// Each square is drawn while the eye is between those distances from its middle.
  NodePtr node(float nearest = 0, float farthest = infinity) const;

 private:
  std::map<Square, Mesh> squares_;
};

/// As a square of a patchwork, but made only once it is first in view. It must keep within 60 m of
/// its square.
NodePtr lazy_square(Square square, float nearest, float farthest, std::function<Mesh()> build);

osg::ref_ptr<osg::Group> group_of(osg::StateSet* state, std::initializer_list<NodePtr> children);

}  // namespace throng::viewer
