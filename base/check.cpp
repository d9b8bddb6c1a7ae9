#include "base/check.h"

#include "base/error.h"

namespace throng::inline base {

void fail_assertion(const char* condition, const char* file, int line) {
  throw AssertionFailure("internal check failed at {}:{}: {}", file, line, condition);
}

}  // namespace throng::inline base
