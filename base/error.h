#pragma once

#include <fmt/core.h>

#include <cstdint>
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

/// Stored data comes from a later release. It is intact, so it must never be treated as damaged.
class NewerVersion : public InputError {
 public:
  NewerVersion(std::string_view what, std::uint32_t found, std::uint32_t known)
      : InputError(
            "{}: was written by a newer Throng. It has version {} of its format, and this Throng "
            "reads up to version {}",
            what, found, known) {}
  explicit NewerVersion(std::string_view evidence)
      : InputError("{}, so a newer Throng wrote it", evidence) {}
};

/// An invariant does not hold; see base/check.h.
class AssertionFailure : public Failure {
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
