#pragma once

#include <memory>
#include <string>
#include <vector>

struct GEOSGeom_t;  // NOLINT(*-identifier-naming): GEOS's own

namespace throng::studio {

/// In a scenario's own coordinates, which can be too large for floats.
struct Point {
  double x = 0;
  double y = 0;
};

/// Ground, as a scenario's WKT has it.
class Region {
 public:
  /// Empty unless that is a valid polygon or multipolygon.
  explicit Region(const std::string& wkt);
  static Region box(Point corner, Point opposite);
  /// What a round brush covers along a line.
  static Region stroke(const std::vector<Point>& line, double radius);

  bool empty() const { return !geometry_; }
  /// To the centimetre.
  std::string wkt() const;
  /// Outlines and holes alike.
  std::vector<std::vector<Point>> rings() const;
  /// One that lies in it. It must not be empty.
  Point middle() const;

  Region with(const Region& other) const;
  Region without(const Region& other) const;
  Region shifted(Point by) const;

 private:
  explicit Region(GEOSGeom_t* geometry);

  std::shared_ptr<GEOSGeom_t> geometry_;
};

}  // namespace throng::studio
