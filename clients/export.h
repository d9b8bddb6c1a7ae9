#pragma once

#include <string>

#include "base/files.h"

namespace throng::clients {

/// Writes a run's tracks (`csv`) or its events (`events`) to a file, or with an empty path to
/// standard output. Memory does not grow with the length of the run.
void export_run(const Path& directory, const std::string& format, const Path& output);

/// A CSV field that a spreadsheet shows as that very text, and never takes for a formula.
std::string csv_field(std::string_view text);

}  // namespace throng::clients
