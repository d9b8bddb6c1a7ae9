#pragma once

#include "base/files.h"

namespace throng::report {

/// Compares two run directories or folders of seeds. Writes the page, and returns its metrics.
std::string compare(const Path& before, const Path& after, const Path& page_file, bool as_json);

}  // namespace throng::report
