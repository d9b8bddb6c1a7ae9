#pragma once

#include "clients/json_output.h"

namespace throng::clients {

/// Whether the report is shown as a table. An event, a message or a gap is shown as one line.
bool is_table(const Json& report);
/// Formats one of the monitor's reports for a terminal. A table with no rows is empty.
std::string format_report(const Json& report);

}  // namespace throng::clients
