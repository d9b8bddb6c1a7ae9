#pragma once

#include <string_view>

#include "proto/monitoring.pb.h"

namespace throng::proto {

/// Parses `0, 0, 0, 5`, `LINESTRING (0 0, 0 5)` or `POLYGON ((...))`. For an area, two points are
/// opposite corners. Throws InputError.
Gauge parse_gauge(std::string_view name, std::string_view points, bool is_line);

/// Throws InputError unless the gauge has a name, and is a line or an area of non-zero size.
void check_gauge(const Gauge& gauge);

}  // namespace throng::proto
