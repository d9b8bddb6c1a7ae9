#pragma once

#include "viewer/core/session/viewpoint.h"

namespace throng::studio {

struct Options {
  Path folder;
  /// A path within the folder. Empty for the folder's first scenario.
  std::string scenario;
  viewer::Viewpoint viewpoint;
  Vec2 size;
  /// The JSON file that describes the window to other programs. Empty for none.
  Path outline;
};

/// Returns when the window is closed. Makes the folder the working directory, so that error
/// messages use the same relative paths as the library.
void run_studio(const Options& options);

}  // namespace throng::studio
