#pragma once

#include "city/import/osm/reader/osm_source.h"

namespace throng::city {

/// `read` returns the next piece of the text, which is empty only at its end. A relation's members
/// that have their own geometry, as Overpass writes it, are visited as objects without tags.
OsmHeader parse_osm_xml(const std::function<std::string()>& read,
                        osmium::osm_entity_bits::type wanted, const OsmVisitor& visit);

}  // namespace throng::city
