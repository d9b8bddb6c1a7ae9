#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace throng::city {

/// Its message starts with the line's number.
class MalformedXml : public InputError {
 public:
  using InputError::InputError;
};

struct TidyXml {
  std::string text;
  /// The first few objects that were left out, and any remark by the server, each with its line.
  std::vector<std::string> complaints;
};

/// Writes OpenStreetMap XML again as UTF-8 with only what an import reads. libosmium gives up on a
/// whole file for one odd timestamp, coordinate or element, and keeps what JOSM's user has deleted.
TidyXml tidy_xml(std::string_view xml);

}  // namespace throng::city
