#pragma once

#include <vector>

#include "base/files.h"

namespace throng::inline base {

/// While it lives, lists every `File` that this thread opens for reading. So a command learns its
/// inputs from the code that reads them, and no second list can fall behind.
class ReadLog {
 public:
  ReadLog();
  ReadLog(const ReadLog&) = delete;
  ReadLog& operator=(const ReadLog&) = delete;
  ~ReadLog();

  /// The paths are absolute.
  const std::vector<Path>& files() const { return files_; }

  /// Adds the file to each of this thread's logs. Call it for a file that is read without `File`.
  static void note(const Path& file);

 private:
  std::vector<Path> files_;
  ReadLog* outer_;
};

}  // namespace throng::inline base
