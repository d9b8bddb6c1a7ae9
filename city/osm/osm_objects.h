#pragma once

#include <osmium/memory/buffer.hpp>
#include <osmium/osm.hpp>

#include <map>
#include <optional>
#include <set>
#include <unordered_map>

#include "city/osm/map_reader.h"

namespace throng::city {

/// The live objects of an OpenStreetMap file by id, so that nothing depends on their order in it.
struct OsmObjects {
  /// `format` is libosmium's name for it. Throws whatever libosmium throws.
  OsmObjects(std::string_view bytes, const char* format, const std::optional<MapWindow>& within);

  /// From its node or, as Overpass can write it, from the way. Invalid if it is missing or outside.
  osmium::Location location_of(const osmium::NodeRef& node) const;

  osmium::memory::Buffer buffer;
  /// What was wrong with the file, short of making it unreadable.
  std::vector<std::string> complaints;
  std::optional<MapWindow> window;
  std::unordered_map<OsmId, osmium::Location> locations;
  std::map<OsmId, const osmium::Node*> tagged_nodes;
  std::map<OsmId, osmium::Way*> ways;
  std::map<OsmId, const osmium::Relation*> relations;
};

/// The bytes of a map file, decompressed unless it is PBF.
std::string read_map_bytes(const Path& path, const char* format);

}  // namespace throng::city
