#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace throng::inline base {

/// An error that is not the user's fault. The program exits with status 1.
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

/// A write failed for lack of disk space. Retrying is useless until space is freed.
class DiskFull : public Failure {
 public:
  using Failure::Failure;
};

inline constexpr int exit_failure = 1;
inline constexpr int exit_bad_input = 2;

}  // namespace throng::inline base
