#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/shape.h"

struct GEOSGeom_t;

namespace throng::inline base {

/// GEOS could not process a shape, even after repairing it.
class GeometryError : public Failure {
 public:
  using Failure::Failure;
};

/// A polygonal area with Boolean and buffer operations, backed by GEOS. Any lines and points in the
/// result of an operation are dropped.
class Region {
 public:
  enum class EndCap : std::uint8_t { round, flat };

  /// Creates an empty region.
  Region();
  explicit Region(const Shape& shape);

  /// The area within `half_width` of a polyline.
  static Region along(std::span<const Vec2> line, float half_width, EndCap ends = EndCap::round);
  static Region union_of(std::vector<Region> regions);
  /// The part of a shape that lies in a box.
  static Region within(const Shape& shape, const Box& box);
  /// The convex hull of two or more points, grown by 1 cm so that collinear points have an area.
  static Region convex_hull(std::span<const Vec2> points);
  /// Splits the lines where they cross, and returns the faces that they enclose.
  static std::vector<Region> faces_between(std::span<const Line> lines);

  Region operator|(const Region& other) const;
  Region operator&(const Region& other) const;
  Region operator-(const Region& other) const;
  /// Offsets the boundary and keeps corners sharp. A negative margin shrinks the region.
  Region grown(float margin) const;
  /// Removes the vertices that lie within `tolerance` of a straight line.
  Region simplified(float tolerance) const;

  bool empty() const;
  Shape shape() const;
  /// Returns a point well inside the region, which must not be empty.
  Vec2 inner_point() const;
  /// Returns WKT with the origin added to every point. The polygon stays valid after rounding.
  std::string wkt(double origin_x, double origin_y, int decimals) const;

 private:
  struct Deleter {
    void operator()(GEOSGeom_t* geometry) const;
  };
  using Geometry = std::unique_ptr<GEOSGeom_t, Deleter>;

  /// Takes ownership of the geometry. Throws GeometryError if it is null.
  explicit Region(GEOSGeom_t* geometry);
  Region overlay(const Region& other, auto operation, auto snapped_operation) const;

  Geometry geometry_;
};

/// An area read from WKT in double precision, so its coordinates can be of any size.
class WktPolygon {
 public:
  /// Throws InputError unless the text is a valid polygon, multipolygon or collection of those. The
  /// message starts with the file and the line if `file` is given.
  explicit WktPolygon(const std::string& text, std::string_view file = {});

  double centre_x() const { return centre_x_; }
  double centre_y() const { return centre_y_; }
  /// Converts to local coordinates. Throws InputError if a point is too far from the origin.
  Shape relative_to(double origin_x, double origin_y) const;

 private:
  std::shared_ptr<GEOSGeom_t> geometry_;
  double centre_x_ = 0;
  double centre_y_ = 0;
};

}  // namespace throng::inline base
