#pragma once

// The viewer is a separate executable, so that a server needs no OpenGL.

#include <sys/types.h>

#include <span>

#include "base/files.h"

namespace throng::deploy {

/// Replaces this process with `throng-view` or `throng-studio`. Throws if that is not installed.
[[noreturn]] void exec_viewer(std::string_view command, std::span<char* const> arguments);

bool has_display();

/// A viewer process for a run. The destructor kills it. The run continues if the viewer exits.
class ViewerWindow {
 public:
  /// Throws if the viewer is not installed.
  explicit ViewerWindow(const Path& run_directory);
  ViewerWindow(const ViewerWindow&) = delete;
  ViewerWindow& operator=(const ViewerWindow&) = delete;
  ~ViewerWindow();

  /// Returns true once, after the viewer has exited.
  bool reap();

 private:
  pid_t pid_;
};

}  // namespace throng::deploy
