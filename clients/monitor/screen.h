#pragma once

#include "clients/json_output.h"

namespace throng::clients {

/// Prints a monitor's reports as text: events and messages at once, and the rest as tables.
class Screen {
 public:
  /// With `has_only_tables`, new tables replace the previous ones on a terminal.
  explicit Screen(bool has_only_tables);

  void add_report(const Json& report);
  /// Prints the tables that were added since the last call.
  void draw();

 private:
  bool redraws_;
  std::string tables_;
};

}  // namespace throng::clients
