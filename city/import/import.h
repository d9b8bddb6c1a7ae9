#pragma once

#include "city/compile/compile.h"
#include "city/import/osm/reader/map_reader.h"
#include "city/model/scene.h"

namespace throng::city {

struct Import {
  City city;
  ImportReport report;
};

bool is_city_file(const Path& path);

/// Lists the file, and for a 3D scene the materials and textures that it names. Throws InputError.
std::vector<Path> files_of_source(const Path& path);

/// Imports a map or a 3D scene. Throws InputError if the file is neither, or has nowhere to walk.
Import import_file(const Path& path, const std::optional<GeoBounds>& window = {},
                   const CompileProgress& progress = {});
/// Imports OpenStreetMap XML from memory, such as that of the built-in town.
Import import_map_xml(std::string_view xml, std::string name, const CompileProgress& progress = {});
Import import_scene(const Scene& scene, std::string name, const CompileProgress& progress = {});

}  // namespace throng::city
