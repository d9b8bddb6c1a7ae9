#pragma once

#include <sys/types.h>

#include <optional>
#include <vector>

#include "base/files.h"

namespace throng::studio {

/// One of `throng`'s commands, running beside the studio. It ends with this object, and with the
/// studio however that ends.
class Job {
 public:
  /// What it prints goes to the file `output`.
  Job(std::vector<std::string> arguments, Path output);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job();

  void ask_to_end();
  /// Its exit status, once it has ended.
  std::optional<int> status();
  /// Without the program's name in front of its lines.
  std::string said() const;

 private:
  Path output_;
  pid_t pid_;
  bool is_ending_ = false;
  std::optional<int> status_;
};

}  // namespace throng::studio
