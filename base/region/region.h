#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/shape.h"

struct GEOSGeom_t;

namespace throng::inline base {

/// GEOS could not work with a shape, even after mending it.
class GeometryError : public Failure {
 public:
  using Failure::Failure;
};

/// A part of the plane that can be joined, cut and grown, by way of GEOS. Lines and points that an
/// operation leaves over are dropped.
class Region {
 public:
  enum class Ends : std::uint8_t { round, flat };

  /// An empty region.
  Region();
  explicit Region(const Shape& shape);

  /// Everything within `half_width` of a line.
  static Region along(std::span<const Vec2> line, float half_width, Ends ends = Ends::round);
  static Region united(std::vector<Region> regions);
  /// The part of a shape that lies in a box.
  static Region within(const Shape& shape, const Box& box);
  /// The convex hull of two or more points, a centimetre larger so that even a line has an area.
  static Region around(std::span<const Vec2> points);
  /// The faces that the lines enclose, wherever they cross.
  static std::vector<Region> faces_between(std::span<const Line> lines);

  Region operator|(const Region& other) const;
  Region operator&(const Region& other) const;
  Region operator-(const Region& other) const;
  /// Keeps corners sharp. A negative margin shrinks.
  Region grown(float margin) const;
  /// Without the points that lie within `tolerance` of a straight line.
  Region simplified(float tolerance) const;

  bool empty() const;
  Shape shape() const;
  /// A point well inside. The region must not be empty.
  Vec2 inner_point() const;
  /// As seen from an origin that lies that far west and south. It stays valid when it is rounded.
  std::string wkt(double origin_x, double origin_y, int decimals) const;

 private:
  struct Deleter {
    void operator()(GEOSGeom_t* geometry) const;
  };

  /// Throws if GEOS gave nothing.
  explicit Region(GEOSGeom_t* geometry);
  Region overlaid(const Region& other, auto operation, auto operation_on_a_grid) const;

  std::unique_ptr<GEOSGeom_t, Deleter> geometry_;
};

/// A WKT polygon or multipolygon, in coordinates of any size.
class WktPolygon {
 public:
  /// Throws InputError, without a location, unless the text is a valid polygon or multipolygon.
  explicit WktPolygon(const std::string& text);

  double centre_x() const { return centre_x_; }
  double centre_y() const { return centre_y_; }
  /// Throws InputError if a point is too far from that origin.
  Shape relative_to(double origin_x, double origin_y) const;

 private:
  std::shared_ptr<GEOSGeom_t> geometry_;
  double centre_x_ = 0;
  double centre_y_ = 0;
};

}  // namespace throng::inline base
