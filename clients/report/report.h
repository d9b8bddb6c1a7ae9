#pragma once

#include <string>

#include "base/files.h"

namespace throng::report {

/// Writes `report.html` into a run directory or a folder of seeds. For a folder of seeds, returns
/// the means and standard deviations as a table for the terminal. Throws InputError.
std::string write_report(const Path& directory);

enum class Form : std::uint8_t { text, json };

/// Compares two run directories or folders of seeds. Writes the page, and returns its metrics.
std::string compare(const Path& before, const Path& after, const Path& page_file, Form form);

}  // namespace throng::report
