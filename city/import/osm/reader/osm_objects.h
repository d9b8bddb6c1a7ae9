#pragma once

#include <osmium/memory/buffer.hpp>

#include <map>

#include "city/import/osm/map/map.h"
#include "city/import/osm/reader/osm_source.h"

namespace throng::city {

/// The objects of an OpenStreetMap file by id, so that their order in it does not matter. Each node
/// of a way has its location, which is invalid if the node is missing.
struct OsmObjects {
  explicit OsmObjects(const OsmSource& source);

  osmium::memory::Buffer buffer;
  OsmHeader header;
  std::map<OsmId, const osmium::Node*> tagged_nodes;
  std::map<OsmId, osmium::Way*> ways;
  std::map<OsmId, const osmium::Relation*> relations;
};

}  // namespace throng::city
