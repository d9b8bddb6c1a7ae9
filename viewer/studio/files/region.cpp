#include "viewer/studio/files/region.h"

#define GEOS_USE_ONLY_R_API
#include <fmt/format.h>
#include <geos_c.h>

#include <algorithm>

namespace throng::studio {
namespace {

constexpr double centimetre = 0.01;

GEOSContextHandle_t geos() {
  static const std::unique_ptr<GEOSContextHandle_HS, decltype(&GEOS_finish_r)> context(
      GEOS_init_r(), GEOS_finish_r);
  return context.get();
}

std::shared_ptr<GEOSGeometry> owning(GEOSGeometry* geometry) {
  return {geometry, [](GEOSGeometry* any) { GEOSGeom_destroy_r(geos(), any); }};
}

GEOSGeometry* read_wkt(const std::string& wkt) {
  GEOSWKTReader* reader = GEOSWKTReader_create_r(geos());
  GEOSGeometry* geometry = GEOSWKTReader_read_r(geos(), reader, wkt.c_str());
  GEOSWKTReader_destroy_r(geos(), reader);
  return geometry;
}

std::vector<Point> points_of(const GEOSGeometry* ring) {
  const GEOSCoordSequence* sequence = GEOSGeom_getCoordSeq_r(geos(), ring);
  unsigned size = 0;
  GEOSCoordSeq_getSize_r(geos(), sequence, &size);
  std::vector<Point> points(size);
  for (unsigned index = 0; index < size; ++index) {
    GEOSCoordSeq_getXY_r(geos(), sequence, index, &points[index].x, &points[index].y);
  }
  return points;
}

}  // namespace

Region::Region(GEOSGeom_t* geometry) {
  if (geometry == nullptr) return;
  const auto given = owning(geometry);
  const int type = GEOSGeomTypeId_r(geos(), geometry);
  if ((type != GEOS_POLYGON && type != GEOS_MULTIPOLYGON) || GEOSisValid_r(geos(), geometry) != 1)
    return;
  // Rounding as it is written could make it cross itself.
  GEOSGeometry* rounded = GEOSGeom_setPrecision_r(geos(), geometry, centimetre, 0);
  if (rounded != nullptr) geometry_ = owning(rounded);
  if (geometry_ && GEOSisEmpty_r(geos(), rounded) != 0) geometry_.reset();
}

Region::Region(const std::string& wkt) : Region(read_wkt(wkt)) {}

Region Region::box(Point corner, Point opposite) {
  const auto [west, east] = std::minmax(corner.x, opposite.x);
  const auto [south, north] = std::minmax(corner.y, opposite.y);
  return Region(GEOSGeom_createRectangle_r(geos(), west, south, east, north));
}

Region Region::stroke(const std::vector<Point>& line, double radius) {
  constexpr int sides_of_a_quarter = 3;
  std::string wkt = fmt::format("LINESTRING ({} {}", line.front().x, line.front().y);
  for (const Point& point : line) {
    wkt += fmt::format(", {} {}", point.x, point.y);
  }
  const auto drawn = owning(read_wkt(wkt + ")"));
  const auto smoothed = owning(GEOSTopologyPreserveSimplify_r(geos(), drawn.get(), radius / 8));
  return Region(GEOSBuffer_r(geos(), smoothed.get(), radius, sides_of_a_quarter));
}

std::string Region::wkt() const {
  GEOSWKTWriter* writer = GEOSWKTWriter_create_r(geos());
  GEOSWKTWriter_setTrim_r(geos(), writer, 1);
  GEOSWKTWriter_setRoundingPrecision_r(geos(), writer, 2);
  char* written = GEOSWKTWriter_write_r(geos(), writer, geometry_.get());
  std::string text = written;
  GEOSFree_r(geos(), written);
  GEOSWKTWriter_destroy_r(geos(), writer);
  return text;
}

std::vector<std::vector<Point>> Region::rings() const {
  std::vector<std::vector<Point>> all;
  for (int index = 0; geometry_ && index < GEOSGetNumGeometries_r(geos(), geometry_.get());
       ++index) {
    const GEOSGeometry* polygon = GEOSGetGeometryN_r(geos(), geometry_.get(), index);
    all.push_back(points_of(GEOSGetExteriorRing_r(geos(), polygon)));
    for (int hole = 0; hole < GEOSGetNumInteriorRings_r(geos(), polygon); ++hole) {
      all.push_back(points_of(GEOSGetInteriorRingN_r(geos(), polygon, hole)));
    }
  }
  return all;
}

Point Region::middle() const {
  return points_of(owning(GEOSPointOnSurface_r(geos(), geometry_.get())).get()).front();
}

Region Region::with(const Region& other) const {
  if (empty() || other.empty()) return empty() ? other : *this;
  return Region(GEOSUnion_r(geos(), geometry_.get(), other.geometry_.get()));
}

Region Region::without(const Region& other) const {
  if (empty() || other.empty()) return *this;
  return Region(GEOSDifference_r(geos(), geometry_.get(), other.geometry_.get()));
}

Region Region::shifted(Point by) const {
  const auto shift = [](double* x, double* y, void* offset) {
    *x += static_cast<Point*>(offset)->x;
    *y += static_cast<Point*>(offset)->y;
    return 1;
  };
  return empty() ? *this : Region(GEOSGeom_transformXY_r(geos(), geometry_.get(), shift, &by));
}

}  // namespace throng::studio
