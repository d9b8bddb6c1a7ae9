#pragma once

#include <string>

namespace throng::deploy {

struct KeysOptions {
  std::string directory;
  /// Empty for one key of each role, named after it.
  std::string name;
  std::string role;
};

/// `throng keys`
void make_keys(const KeysOptions& options);

}  // namespace throng::deploy
