#pragma once

#include "base/files.h"

namespace throng::inline base {

/// Remembers which file or directory a path leads to. It keeps that open, so that the system cannot
/// give its number to a new one.
class PinnedPath {
 public:
  /// Throws InputError if there is nothing at the path.
  explicit PinnedPath(const Path& path);

  const Path& path() const { return file_.path(); }
  /// False once it has been deleted, moved away or replaced.
  bool is_in_place() const;

 private:
  File file_;
};

}  // namespace throng::inline base
