#pragma once

#include <optional>

#include "base/files.h"
#include "city/compile/city_draft.h"
#include "city/import/osm/map/map.h"
#include "city/import/osm/reader/geo_bounds.h"

namespace throng::city {

bool is_map_file(const Path& path);

/// Reads objects in any order and with any ids. Throws InputError for a file that is not a map.
Map read_map(const Path& path, const std::optional<GeoBounds>& bbox, ImportReport& report);
Map read_map_xml(std::string_view xml, ImportReport& report);

}  // namespace throng::city
