#pragma once

#include <string>

#include "base/files.h"

namespace throng::report {

/// Writes `report.html` into a run directory or a folder of seeds. For a folder of seeds, returns
/// the means and standard deviations as a table for the terminal. Throws InputError.
std::string write_report(const Path& directory);

}  // namespace throng::report
