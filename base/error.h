#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace throng::inline base {

/// Something failed that is not the user's doing. The program exits with status 1.
class Failure : public std::runtime_error {
 public:
  template <class... Args>
  explicit Failure(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// A file, option or command is at fault. The program exits with status 2.
class InputError : public Failure {
 public:
  using Failure::Failure;
};

/// There is no room for a write. Trying again is no use until somebody has made some.
class DiskFull : public Failure {
 public:
  using Failure::Failure;
};

inline constexpr int exit_failure = 1;
inline constexpr int exit_bad_input = 2;

}  // namespace throng::inline base
