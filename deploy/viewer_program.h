#pragma once

// The viewer is a program of its own, so that a server needs no OpenGL.

#include <sys/types.h>

#include <span>

#include "base/files.h"

namespace throng::deploy {

/// Turns this process into `throng-view` or `throng-studio`. Throws if that is not installed.
[[noreturn]] void become_viewer(std::string_view command, std::span<char* const> arguments);

bool has_display();

/// A window on a run. It is closed with this object, and whatever becomes of it, the run goes on.
class ViewerWindow {
 public:
  /// Throws if the viewer is not installed.
  explicit ViewerWindow(const Path& run_directory);
  ViewerWindow(const ViewerWindow&) = delete;
  ViewerWindow& operator=(const ViewerWindow&) = delete;
  ~ViewerWindow();

  /// True once, after it has ended.
  bool reap();

 private:
  pid_t pid_;
};

}  // namespace throng::deploy
