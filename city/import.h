#pragma once

#include "city/compile/compile.h"
#include "city/model/scene.h"
#include "city/osm/map_reader.h"

namespace throng::city {

struct Import {
  City city;
  ImportReport report;
};

bool is_city_file(const Path& path);

/// A map or a 3D scene. Throws InputError if the file is neither, or has nowhere to walk.
Import import_file(const Path& path, const std::optional<MapWindow>& window = {},
                   const CompileProgress& progress = {});
/// The same for OpenStreetMap XML in memory, such as the built-in town's.
Import import_map_xml(std::string_view xml, std::string name, const CompileProgress& progress = {});
Import import_scene(const Scene& scene, std::string name, const CompileProgress& progress = {});

}  // namespace throng::city
