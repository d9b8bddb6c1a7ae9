#pragma once

#include <osmium/memory/buffer.hpp>

#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace throng::city {

/// The error's message starts with the line number.
class MalformedXml : public InputError {
 public:
  using InputError::InputError;
};

/// Parses OpenStreetMap XML. libosmium's own parser rejects a whole file for one odd timestamp,
/// coordinate or element, and keeps objects deleted in JOSM. `warnings` gets the first few objects
/// that were left out, and any remark by the server, each with its line.
osmium::memory::Buffer parse_osm_xml(std::string_view xml, std::vector<std::string>& warnings);

}  // namespace throng::city
