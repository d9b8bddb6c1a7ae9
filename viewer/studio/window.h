#pragma once

#include "base/files.h"
#include "viewer/core/viewpoint.h"

namespace throng::studio {

struct Options {
  Path folder;
  /// Within the folder. Empty for the first that it has.
  std::string scenario;
  viewer::Viewpoint viewpoint{viewer::Viewpoint::Kind::air};
  Vec2 size{1600, 900};
  /// Where the window is described for other programs. Empty for nowhere.
  Path outline;
};

/// Until the window is closed. The folder becomes the working directory, so that messages name
/// files as the library does.
void run_studio(const Options& options);

}  // namespace throng::studio
