#pragma once

#include "clients/json_forms.h"

namespace throng::clients {

/// Shows a monitor's reports to people: events and messages at once, and the rest as tables.
class Screen {
 public:
  /// On a terminal, the tables then take the place of those before them.
  explicit Screen(bool has_only_tables);

  void take(const Json& report);
  /// Prints the tables that it has taken.
  void draw();

 private:
  bool redraws_;
  std::string tables_;
};

}  // namespace throng::clients
