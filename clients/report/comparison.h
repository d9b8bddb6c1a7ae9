#pragma once

#include "proto/storage/output_guard.h"

namespace throng::report {

/// Claims `path`, or `compare.html` in `folder` if that is empty.
proto::OutputFile claim_comparison(proto::OutputGuard& guard, const Path& path, const Path& folder,
                                   bool overwrite);

/// Compares two run directories or folders of seeds. Writes the page, and returns its metrics.
std::string compare(const Path& before, const Path& after, const proto::OutputFile& page_file,
                    bool as_json);

}  // namespace throng::report
