#pragma once

#include <osmium/osm.hpp>

#include <functional>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/files.h"

namespace throng::city {

/// The error's message starts with the line number.
class MalformedXml : public InputError {
 public:
  using InputError::InputError;
};

/// What a file says besides its objects.
struct OsmHeader {
  /// The area that was asked of the server. It is invalid if the file does not say.
  osmium::Box bounds;
  /// The first few objects that were left out, and any remark by the server, each with its line.
  std::vector<std::string> warnings;
};

using OsmVisitor = std::function<void(const osmium::OSMObject&)>;

/// Reads OpenStreetMap data from its start, and visits each undeleted object of the wanted types.
/// It keeps none of them. libosmium's exceptions are passed on.
using OsmSource = std::function<OsmHeader(osmium::osm_entity_bits::type wanted, const OsmVisitor&)>;

/// `format` is libosmium's name for the file's format.
OsmSource osm_file_source(const Path& path, const char* format);
/// The text must outlive the source.
OsmSource osm_text_source(std::string_view xml);

/// A node that has no id is given one by its location, so that ways still meet there.
osmium::object_id_type node_id_at(osmium::Location location);

}  // namespace throng::city
