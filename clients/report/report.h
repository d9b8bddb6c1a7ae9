#pragma once

#include <string>

#include "proto/storage/output_guard.h"

namespace throng::report {

/// Claims `report.html` in a run directory or a folder of seeds.
proto::OutputFile claim_report(proto::OutputGuard& guard, const Path& directory, bool overwrite);

/// Writes the report of a run directory or a folder of seeds. For a folder of seeds, returns the
/// means and standard deviations as a table for the terminal. Throws InputError.
std::string write_report(const Path& directory, const proto::OutputFile& file);
/// The same, into the directory's `report.html`.
std::string write_report(const Path& directory, bool overwrite = false);
/// For a run that has just ended, and so has told the user of any loss in its journal already.
void write_report_at_end(const Path& directory, bool overwrite);

}  // namespace throng::report
