#pragma once

#include <string>
#include <vector>

namespace throng::clients {

struct ConsoleOptions {
  /// A run directory or an endpoint; empty for the user's newest cluster.
  std::string connect;
  /// The file of a key, for a cluster that has keys.
  std::string key;
  /// Without any, sentences are read from standard input.
  std::vector<std::string> sentences;
  bool json = false;
};

/// Says sentences to a running cluster and prints the answers. A script ends at the first one that
/// is refused; at a terminal the prompt goes on. Returns the exit status.
int run_console(const ConsoleOptions& options);

}  // namespace throng::clients
