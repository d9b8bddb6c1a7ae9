#pragma once

#include <string>

namespace throng::deploy {

struct ImportOptions {
  std::string map;
  std::string output;
  /// `W,S,E,N` in degrees, or empty for the whole map.
  std::string bbox;
  std::string geojson;
  bool json = false;
};

/// `throng import`: compiles a map, and prints what was found, inferred and left out.
void run_import(const ImportOptions& options);

}  // namespace throng::deploy
