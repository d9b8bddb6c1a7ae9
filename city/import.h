#pragma once

#include "city/compile/compile.h"
#include "city/osm/map_reader.h"

namespace throng::city {

struct Import {
  City city;
  ImportReport report;
};

bool is_city_file(const Path& path);

/// Throws InputError if the file is not a map with somewhere to walk.
Import import_map(const Path& path, const std::optional<MapWindow>& window = {},
                  const CompileProgress& progress = {});
/// The same for OpenStreetMap XML in memory, such as the built-in town's.
Import import_map_xml(std::string_view xml, std::string name, const CompileProgress& progress = {});

}  // namespace throng::city
