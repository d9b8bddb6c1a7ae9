#pragma once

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

struct TidyXml {
  std::string text;
  /// The first few objects that were left out, and any remark by the server, each with its line.
  std::vector<std::string> warnings;
};

/// Rewrites OpenStreetMap XML as UTF-8, keeping only what the import reads. libosmium rejects a
/// whole file for one odd timestamp, coordinate or element, and keeps objects deleted in JOSM.
TidyXml tidy_xml(std::string_view xml);

}  // namespace throng::city
