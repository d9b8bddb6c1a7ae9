#pragma once

#include "agentlib/mind/library/library.h"
#include "proto/run.pb.h"

namespace throng::crowd {

/// A RunSpec contains all the run's mind files, including the stock ones.
inline std::vector<mind::SourceFile> mind_files_in(const proto::RunSpec& run) {
  std::vector<mind::SourceFile> files;
  for (const proto::ObjectFile& file : run.mind_files()) {
    files.push_back({file.path(), file.bytes()});
  }
  return files;
}

}  // namespace throng::crowd
