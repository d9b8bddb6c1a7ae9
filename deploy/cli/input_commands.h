// The commands that read input files without running them.
#pragma once

#include <string>

#include "base/files.h"

namespace throng::deploy {

struct ImportOptions {
  std::string map;
  std::string output;
  /// `W,S,E,N` in degrees, or empty for the whole map.
  std::string bbox;
  std::string geojson;
  /// `left` or `right`, or empty for the driving side of the map's country.
  std::string driving_side;
  bool json = false;
  bool overwrite = false;
};

/// `throng import`: compiles a map or a 3D scene, and prints what was found, inferred and left out.
void run_import(const ImportOptions& options);

/// `throng check`: validates a file, and returns a summary. A map, city or scenario goes through a
/// run's whole set-up in this process. Throws the InputError that `throng run` would end with.
std::string check_input(const Path& input);

}  // namespace throng::deploy
