#pragma once

#include "proto/storage/output_guard.h"

namespace throng::report {

proto::OutputFile claim_comparison(proto::OutputGuard& guard, const Path& path, bool overwrite);

/// Compares two run directories or folders of seeds. Writes the page, and returns its metrics.
std::string compare(const Path& before, const Path& after, const proto::OutputFile& page_file,
                    bool as_json);

}  // namespace throng::report
