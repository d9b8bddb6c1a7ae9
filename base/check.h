#pragma once

/// Guards an invariant, in every build. A failure throws, so that a faulty run stops instead of
/// giving a wrong result. Checks that take more than constant time belong in a `validate()`.
#define THRONG_ASSERT(condition) \
  ((condition) ? void() : ::throng::fail_assertion(#condition, __FILE_NAME__, __LINE__))

namespace throng::inline base {

[[noreturn, gnu::cold]] void fail_assertion(const char* condition, const char* file, int line);

}  // namespace throng::inline base
