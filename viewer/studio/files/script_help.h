#pragma once

#include <string>
#include <vector>

namespace throng::studio {

/// A row of one of the manual's tables.
struct Help {
  /// Such as `say(text, [seconds])`. There may be several.
  std::string calls;
  std::string meaning;

  bool explains(std::string_view name) const;
};

/// All that the scripts of minds, or else of objects, can call or are called by.
const std::vector<Help>& script_help(bool is_for_minds);

/// What a rule's sentence can go on with after that start.
std::string rule_help(std::string_view start);

}  // namespace throng::studio
