#include "base/read_log.h"

#include <utility>

namespace throng::inline base {
namespace {

thread_local ReadLog* innermost_log = nullptr;

}  // namespace

ReadLog::ReadLog() : outer_(std::exchange(innermost_log, this)) {}

ReadLog::~ReadLog() {
  innermost_log = outer_;
}

void ReadLog::note(const Path& file) {
  for (ReadLog* log = innermost_log; log != nullptr; log = log->outer_) {
    log->files_.push_back(std::filesystem::absolute(file));
  }
}

}  // namespace throng::inline base
