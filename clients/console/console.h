#pragma once

#include <string>
#include <vector>

namespace throng::clients {

struct ConsoleOptions {
  /// A run directory or an endpoint; empty for the user's newest cluster.
  std::string connect;
  /// The path of a key file, for a cluster that has keys.
  std::string key;
  /// If the list is empty, sentences are read from standard input.
  std::vector<std::string> sentences;
  bool json = false;
};

/// Sends sentences to a running cluster and prints the answers. A script ends at the first refused
/// sentence, but an interactive session continues. Returns the exit status.
int run_console(const ConsoleOptions& options);

}  // namespace throng::clients
