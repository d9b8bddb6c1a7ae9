#include "controller/storage/recent_keys.h"

#include <gtest/gtest.h>

namespace throng::controller {
namespace {

TEST(RecentKeys, OnlyTheLatestAreKept) {
  RecentKeys keys;
  for (Tick tick = 0; tick < RecentKeys::capacity + 10; ++tick) {
    keys.add(std::to_string(tick), {tick, true});
    keys.add(std::to_string(tick), {tick, true});
  }
  EXPECT_EQ(keys.size(), RecentKeys::capacity);
  EXPECT_EQ(keys.find("9"), nullptr);
  ASSERT_NE(keys.find("10"), nullptr);
  EXPECT_EQ(keys.find("10")->tick, 10);
}

}  // namespace
}  // namespace throng::controller
