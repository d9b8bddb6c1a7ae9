#pragma once

#include <osmium/memory/buffer.hpp>
#include <osmium/osm.hpp>

#include <map>
#include <optional>
#include <unordered_map>

#include "base/error.h"
#include "city/import/osm/reader/map_reader.h"

namespace throng::city {

/// The error's message starts with the line number.
class MalformedXml : public InputError {
 public:
  using InputError::InputError;
};

/// The undeleted objects of an OpenStreetMap file by id, so that their order in it does not matter.
struct OsmObjects {
  /// `format` is libosmium's name for the file format. libosmium's exceptions are passed on.
  OsmObjects(std::string_view bytes, const char* format, const std::optional<GeoBounds>& within);

  /// Falls back on the location that Overpass can put in the way. Invalid if missing or outside.
  osmium::Location location_of(const osmium::NodeRef& node) const;

  osmium::memory::Buffer buffer;
  /// The first few objects that were left out, and any remark by the server, each with its line.
  std::vector<std::string> warnings;
  std::optional<GeoBounds> bbox;
  std::unordered_map<OsmId, osmium::Location> locations;
  std::map<OsmId, const osmium::Node*> tagged_nodes;
  std::map<OsmId, osmium::Way*> ways;
  std::map<OsmId, const osmium::Relation*> relations;
};

/// Returns the bytes of a map file, decompressed unless the file is PBF.
std::string read_map_bytes(const Path& path, const char* format);

}  // namespace throng::city
