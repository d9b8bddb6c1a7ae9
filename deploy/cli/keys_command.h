#pragma once

#include <string>

namespace throng::deploy {

struct KeysOptions {
  std::string directory;
  /// If the name is empty, one key is made for each role and named after that role.
  std::string name;
  std::string role;
};

/// Implements `throng keys`.
void make_keys(const KeysOptions& options);

}  // namespace throng::deploy
