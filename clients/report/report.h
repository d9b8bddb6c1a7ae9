#pragma once

#include <string>

#include "base/files.h"

namespace throng::report {

/// Writes `report.html` into a run directory, or into a folder of seeds. For the latter, it returns
/// the means and spreads as a table for the terminal. Throws InputError.
std::string write_report(const Path& directory);

enum class Form : std::uint8_t { text, json };

/// Each is a run directory or a folder of seeds. It writes the page, and returns its figures.
std::string compare(const Path& before, const Path& after, const Path& page_file, Form form);

}  // namespace throng::report
