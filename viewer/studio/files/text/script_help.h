#pragma once

#include <string>
#include <vector>

namespace throng::studio {

/// A row of one of the manual's tables of script calls.
struct ScriptHelp {
  /// One or more signatures, such as `say(text, [seconds])`.
  std::string calls;
  std::string meaning;

  bool explains(std::string_view name) const;
};

/// Returns help on all calls and callbacks of mind scripts, or else of object scripts.
const std::vector<ScriptHelp>& script_help(bool is_for_minds);

/// Lists the words that may follow `start` in a rule.
std::string rule_help(std::string_view start);

}  // namespace throng::studio
