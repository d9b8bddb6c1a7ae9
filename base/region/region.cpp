#include "base/region/region.h"

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "base/error.h"

namespace throng::inline base {
namespace {

constexpr int segments_per_quarter_circle = 3;
constexpr double mitre_limit = 2;
/// The fallback grid, in metres. Overlay operations on a grid cannot fail, but are slower.
constexpr double snapping_grid = 0.0001;

/// GEOS needs one context per thread, and reports errors through that context.
thread_local std::string last_geos_error;

GEOSContextHandle_t geos() {
  thread_local const auto context = [] {
    std::unique_ptr<GEOSContextHandle_HS, decltype(&GEOS_finish_r)> handle(GEOS_init_r(),
                                                                           GEOS_finish_r);
    const auto keep = [](const char* message, void*) { last_geos_error = message; };
    GEOSContext_setErrorMessageHandler_r(handle.get(), keep, nullptr);
    return handle;
  }();
  return context.get();
}

GEOSCoordSequence* sequence_of(std::span<const Vec2> points, bool closed) {
  const auto size = static_cast<unsigned>(points.size() + (closed ? 1 : 0));
  GEOSCoordSequence* sequence = GEOSCoordSeq_create_r(geos(), size, 2);
  for (unsigned i = 0; i < size; ++i) {
    const Vec2 point = points[i % points.size()];
    GEOSCoordSeq_setXY_r(geos(), sequence, i, point.x, point.y);
  }
  return sequence;
}

GEOSGeometry* line_string_of(std::span<const Vec2> points) {
  return GEOSGeom_createLineString_r(geos(), sequence_of(points, false));
}

GEOSGeometry* collect(int type, std::vector<GEOSGeometry*> parts) {
  return GEOSGeom_createCollection_r(geos(), type, parts.data(),
                                     static_cast<unsigned>(parts.size()));
}

GEOSGeometry* multipolygon_of(const Shape& shape) {
  const auto ring_of = [](const Ring& ring) {
    return GEOSGeom_createLinearRing_r(geos(), sequence_of(ring, true));
  };
  std::vector<GEOSGeometry*> polygons;
  for (auto ring = shape.rings.begin(); ring != shape.rings.end();) {
    GEOSGeometry* outline = ring_of(*ring++);
    std::vector<GEOSGeometry*> holes;
    while (ring != shape.rings.end() && signed_area(*ring) < 0) {
      holes.push_back(ring_of(*ring++));
    }
    polygons.push_back(GEOSGeom_createPolygon_r(geos(), outline, holes.data(),
                                                static_cast<unsigned>(holes.size())));
  }
  return collect(GEOS_MULTIPOLYGON, std::move(polygons));
}

void for_each_polygon(const GEOSGeometry* geometry, const auto& visit) {
  const int type = GEOSGeomTypeId_r(geos(), geometry);
  if (type == GEOS_POLYGON && GEOSisEmpty_r(geos(), geometry) == 0) visit(geometry);
  if (type != GEOS_MULTIPOLYGON && type != GEOS_GEOMETRYCOLLECTION) return;
  for (int part = 0; part < GEOSGetNumGeometries_r(geos(), geometry); ++part) {
    for_each_polygon(GEOSGetGeometryN_r(geos(), geometry, part), visit);
  }
}

/// Returns false and adds nothing if the ring has no area after rounding to floats.
bool add_ring(Shape& shape, const GEOSGeometry* source, bool is_hole, double origin_x,
              double origin_y) {
  const GEOSCoordSequence* sequence = GEOSGeom_getCoordSeq_r(geos(), source);
  unsigned size = 0;
  GEOSCoordSeq_getSize_r(geos(), sequence, &size);
  Ring ring;
  for (unsigned i = 1; i < size; ++i) {
    double x = 0;
    double y = 0;
    GEOSCoordSeq_getXY_r(geos(), sequence, i, &x, &y);
    ring.push_back({static_cast<float>(x - origin_x), static_cast<float>(y - origin_y)});
  }
  ring.erase(std::unique(ring.begin(), ring.end()), ring.end());
  const float area = signed_area(ring);
  if (std::abs(area) < 1e-4F) return false;
  if ((area < 0) != is_hole) std::reverse(ring.begin(), ring.end());
  shape.rings.push_back(std::move(ring));
  return true;
}

Shape shape_of(const GEOSGeometry* geometry, double origin_x, double origin_y) {
  Shape shape;
  for_each_polygon(geometry, [&](const GEOSGeometry* polygon) {
    if (!add_ring(shape, GEOSGetExteriorRing_r(geos(), polygon), false, origin_x, origin_y)) return;
    for (int hole = 0; hole < GEOSGetNumInteriorRings_r(geos(), polygon); ++hole) {
      add_ring(shape, GEOSGetInteriorRingN_r(geos(), polygon, hole), true, origin_x, origin_y);
    }
  });
  return shape;
}

bool is_polygonal(const GEOSGeometry* geometry) {
  const int type = GEOSGeomTypeId_r(geos(), geometry);
  if (type != GEOS_GEOMETRYCOLLECTION) return type == GEOS_POLYGON || type == GEOS_MULTIPOLYGON;
  return std::ranges::all_of(
      std::views::iota(0, GEOSGetNumGeometries_r(geos(), geometry)),
      [&](int part) { return is_polygonal(GEOSGetGeometryN_r(geos(), geometry, part)); });
}

/// Deep nesting would overflow GEOS's stack, and some versions ignore what follows a geometry.
void check_brackets(std::string_view text, const auto& fail) {
  constexpr int max_depth = 16;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    depth += static_cast<int>(text[at] == '(') - static_cast<int>(text[at] == ')');
    if (depth > max_depth)
      fail(at, fmt::format("has more brackets within each other than {}", max_depth));
    if (depth != 0 || text[at] != ')') continue;
    if (const std::size_t more = text.find_first_not_of(" \t\r\n;", at + 1);
        more != std::string_view::npos)
      fail(more,
           text[more] == '"'
               ? "has a quote after its last bracket; is it a table? Keep only the WKT"
               : "goes on after its last bracket; put several polygons in a GEOMETRYCOLLECTION");
  }
}

/// Returns null, and sets `last_geos_error`, unless the text is WKT.
GEOSGeometry* read_wkt(const std::string& text) {
  GEOSWKTReader* reader = GEOSWKTReader_create_r(geos());
  GEOSGeometry* geometry = GEOSWKTReader_read_r(geos(), reader, text.c_str());
  GEOSWKTReader_destroy_r(geos(), reader);
  return geometry;
}

/// GEOS does not say where an error is, so this finds the shortest start of the text that has it.
std::size_t position_of_error(const std::string& text, const std::string& error) {
  const std::size_t end = text.find_last_not_of(" \t\n") + 1;
  if (error.ends_with("end of stream") || error.ends_with("''")) return end;
  const auto lacks_error = [&](std::size_t size) {
    last_geos_error.clear();
    GEOSGeom_destroy_r(geos(), read_wkt(text.substr(0, size)));
    return last_geos_error != error;
  };
  const auto sizes = std::views::iota(std::size_t{0}, end);
  return static_cast<std::size_t>(std::ranges::partition_point(sizes, lacks_error) - sizes.begin());
}

}  // namespace

void Region::Deleter::operator()(GEOSGeom_t* geometry) const {
  GEOSGeom_destroy_r(geos(), geometry);
}

Region::Region(GEOSGeom_t* geometry) : geometry_(geometry) {
  if (geometry == nullptr) throw GeometryError("a polygon operation failed: {}", last_geos_error);
  const int type = GEOSGeomTypeId_r(geos(), geometry);
  if (type == GEOS_POLYGON || type == GEOS_MULTIPOLYGON) return;
  std::vector<GEOSGeometry*> polygons;
  for_each_polygon(geometry, [&](const GEOSGeometry* polygon) {
    polygons.push_back(GEOSGeom_clone_r(geos(), polygon));
  });
  geometry_.reset(collect(GEOS_MULTIPOLYGON, std::move(polygons)));
}

Region::Region() : Region(collect(GEOS_MULTIPOLYGON, {})) {}

Region::Region(const Shape& shape) : Region(multipolygon_of(shape)) {
  // Rounding to floats can make a narrow spike cross itself.
  if (GEOSisValid_r(geos(), geometry_.get()) != 1)
    *this = Region(GEOSMakeValid_r(geos(), geometry_.get()));
}

Region Region::along(std::span<const Vec2> line, float half_width, EndCap ends) {
  const Geometry centre(line_string_of(line));
  const int cap = ends == EndCap::round ? GEOSBUF_CAP_ROUND : GEOSBUF_CAP_FLAT;
  GEOSGeometry* band =
      GEOSBufferWithStyle_r(geos(), centre.get(), half_width, segments_per_quarter_circle, cap,
                            GEOSBUF_JOIN_ROUND, mitre_limit);
  if (band != nullptr || line.size() <= 2) return Region(band);
  // GEOS can fail on a line that doubles back on itself. Halving the line succeeds eventually.
  const std::size_t middle = line.size() / 2;
  return along(line.first(middle + 1), half_width, ends) |
         along(line.subspan(middle), half_width, ends);
}

Region Region::within(const Shape& shape, const Box& box) {
  const Box bounds = shape.bounds();
  if (!bounds.overlaps(box)) return {};
  return box.contains(bounds.low) && box.contains(bounds.high)
             ? Region(shape)
             : Region(shape) & Region(Shape::of(box));
}

Region Region::convex_hull(std::span<const Vec2> points) {
  constexpr double margin = 0.01;
  const Geometry line(line_string_of(points));
  const Geometry hull(GEOSConvexHull_r(geos(), line.get()));
  return Region(GEOSBufferWithStyle_r(geos(), hull.get(), margin, 1, GEOSBUF_CAP_SQUARE,
                                      GEOSBUF_JOIN_MITRE, mitre_limit));
}

std::vector<Region> Region::faces_between(std::span<const Line> lines) {
  std::vector<GEOSGeometry*> parts(lines.size());
  std::ranges::transform(lines, parts.begin(), line_string_of);
  const Geometry all(collect(GEOS_MULTILINESTRING, std::move(parts)));
  const Geometry noded(GEOSUnaryUnion_r(geos(), all.get()));
  const GEOSGeometry* input = noded.get();
  const Region polygons(input == nullptr ? nullptr : GEOSPolygonize_r(geos(), &input, 1));
  std::vector<Region> faces;
  for_each_polygon(polygons.geometry_.get(), [&](const GEOSGeometry* polygon) {
    faces.push_back(Region(GEOSGeom_clone_r(geos(), polygon)));
  });
  return faces;
}

Region Region::union_of(std::vector<Region> regions) {
  if (regions.empty()) return {};
  if (regions.size() == 1) return std::move(regions.front());
  std::vector<GEOSGeometry*> parts(regions.size());
  std::ranges::transform(regions, parts.begin(),
                         [](Region& part) { return part.geometry_.release(); });
  const Geometry all(collect(GEOS_GEOMETRYCOLLECTION, std::move(parts)));
  if (GEOSGeometry* result = GEOSUnaryUnion_r(geos(), all.get())) return Region(result);
  const Geometry repaired(GEOSMakeValid_r(geos(), all.get()));
  return Region(repaired ? GEOSUnaryUnionPrec_r(geos(), repaired.get(), snapping_grid) : nullptr);
}

Region Region::overlay(const Region& other, auto operation, auto snapped_operation) const {
  if (GEOSGeometry* result = operation(geos(), geometry_.get(), other.geometry_.get()))
    return Region(result);
  // Growing and simplifying can leave a self-touching ring, on which the operation fails.
  const Region mine(GEOSMakeValid_r(geos(), geometry_.get()));
  const Region theirs(GEOSMakeValid_r(geos(), other.geometry_.get()));
  return Region(
      snapped_operation(geos(), mine.geometry_.get(), theirs.geometry_.get(), snapping_grid));
}

Region Region::operator|(const Region& other) const {
  return overlay(other, GEOSUnion_r, GEOSUnionPrec_r);
}
Region Region::operator&(const Region& other) const {
  return overlay(other, GEOSIntersection_r, GEOSIntersectionPrec_r);
}
Region Region::operator-(const Region& other) const {
  return overlay(other, GEOSDifference_r, GEOSDifferencePrec_r);
}

Region Region::grown(float margin) const {
  const auto with_joins = [&](int style) {
    return GEOSBufferWithStyle_r(geos(), geometry_.get(), margin, segments_per_quarter_circle,
                                 GEOSBUF_CAP_FLAT, style, mitre_limit);
  };
  GEOSGeometry* mitred = with_joins(GEOSBUF_JOIN_MITRE);
  return Region(mitred != nullptr ? mitred : with_joins(GEOSBUF_JOIN_ROUND));
}

Region Region::simplified(float tolerance) const {
  return Region(GEOSTopologyPreserveSimplify_r(geos(), geometry_.get(), tolerance));
}

bool Region::empty() const {
  return GEOSisEmpty_r(geos(), geometry_.get()) != 0;
}

Shape Region::shape() const {
  return shape_of(geometry_.get(), 0, 0);
}

Vec2 Region::inner_point() const {
  const Geometry point(GEOSPointOnSurface_r(geos(), geometry_.get()));
  if (!point || empty()) throw GeometryError("a shape has no inside");
  double x = 0;
  double y = 0;
  GEOSGeomGetX_r(geos(), point.get(), &x);
  GEOSGeomGetY_r(geos(), point.get(), &y);
  return {static_cast<float>(x), static_cast<float>(y)};
}

std::string Region::wkt(double origin_x, double origin_y, int decimals) const {
  std::array offset{origin_x, origin_y};
  const auto shift = [](double* x, double* y, void* by) {
    *x += static_cast<double*>(by)[0];
    *y += static_cast<double*>(by)[1];
    return 1;
  };
  const Region moved(GEOSGeom_transformXY_r(geos(), geometry_.get(), shift, offset.data()));
  const Region rounded(
      GEOSGeom_setPrecision_r(geos(), moved.geometry_.get(), std::pow(0.1, decimals), 0));
  const GEOSGeometry* whole = rounded.geometry_.get();
  const bool is_one = GEOSGetNumGeometries_r(geos(), whole) == 1;
  GEOSWKTWriter* writer = GEOSWKTWriter_create_r(geos());
  GEOSWKTWriter_setTrim_r(geos(), writer, 1);
  GEOSWKTWriter_setRoundingPrecision_r(geos(), writer, decimals);
  char* written =
      GEOSWKTWriter_write_r(geos(), writer, is_one ? GEOSGetGeometryN_r(geos(), whole, 0) : whole);
  std::string text = written;
  GEOSFree_r(geos(), written);
  GEOSWKTWriter_destroy_r(geos(), writer);
  return text;
}

WktPolygon::WktPolygon(const std::string& text, std::string_view file) {
  const auto fail = [&](std::size_t position, std::string_view cause) {
    if (file.empty()) throw InputError("{}", cause);
    const auto line = 1 + std::ranges::count(std::string_view(text).substr(0, position), '\n');
    throw InputError("{}:{}: {}", file, line, cause);
  };
  const auto own = [&](GEOSGeometry* made) {
    geometry_.reset(made, [](GEOSGeometry* owned) { GEOSGeom_destroy_r(geos(), owned); });
  };
  check_brackets(text, fail);
  own(read_wkt(text));
  if (geometry_ == nullptr) {
    const std::string error = last_geos_error;
    fail(position_of_error(text, error),
         "not a WKT polygon like \"POLYGON ((0 0, 4 0, 4 3, 0 0))\": " +
             error.substr(error.find(' ') + 1));
  }
  const std::size_t start = text.find_first_not_of(" \t\n");
  if (!is_polygonal(geometry_.get()) || GEOSisEmpty_r(geos(), geometry_.get()) != 0)
    fail(start,
         "must be a POLYGON or MULTIPOLYGON that is not empty, or a GEOMETRYCOLLECTION of those");
  if (GEOSisValid_r(geos(), geometry_.get()) != 1) {
    char* reason = GEOSisValidReason_r(geos(), geometry_.get());
    const std::string cause = reason;
    GEOSFree_r(geos(), reason);
    fail(start, "not a valid polygon: " + cause);
  }
  // The members of a collection may touch or overlap.
  int polygons = 0;
  for_each_polygon(geometry_.get(), [&](const GEOSGeometry*) { ++polygons; });
  if (polygons > 1 && GEOSGeomTypeId_r(geos(), geometry_.get()) == GEOS_GEOMETRYCOLLECTION)
    own(GEOSUnaryUnion_r(geos(), geometry_.get()));
  if (geometry_ == nullptr) fail(start, "its polygons cannot be joined: " + last_geos_error);
  double west = 0;
  double south = 0;
  double east = 0;
  double north = 0;
  GEOSGeom_getExtent_r(geos(), geometry_.get(), &west, &south, &east, &north);
  centre_x_ = (west + east) / 2;
  centre_y_ = (south + north) / 2;
}

Shape WktPolygon::relative_to(double origin_x, double origin_y) const {
  Shape shape = shape_of(geometry_.get(), origin_x, origin_y);
  if (shape.empty()) throw InputError("the polygon has no area; coordinates are in metres");
  if (!is_in_range(shape.bounds().low) || !is_in_range(shape.bounds().high)) {
    throw InputError("reaches more than {} km from the middle of the city", max_coordinate / 1000);
  }
  return shape;
}

}  // namespace throng::inline base
