#pragma once

#include <array>
#include <string>

#include "base/files.h"

namespace throng::clients {

inline constexpr std::array<std::string_view, 6> export_formats{"csv",      "events", "pedpy",
                                                                "jupedsim", "fcd",    "geojson"};

/// The options as typed. All except `directory` and `format` may be empty.
struct ExportOptions {
  std::string directory, format, output, from, until, region;
  bool overwrite = false;
};

/// Writes a run's tracks or its events to a file, or else to standard output. Memory does not grow
/// with the length of the run.
void export_run(const ExportOptions& options);

}  // namespace throng::clients
