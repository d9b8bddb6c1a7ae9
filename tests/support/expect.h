#pragma once

#include <gmock/gmock.h>

#include "base/error.h"

namespace throng::tests {

/// Returns the message of the InputError that `action` throws.
std::string refusal_of(auto&& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(it was not refused)";
}

}  // namespace throng::tests

#define EXPECT_REFUSED(statement, words) \
  EXPECT_THAT(::throng::tests::refusal_of([&] { statement; }), ::testing::HasSubstr(words))
