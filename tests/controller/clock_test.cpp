#include "controller/clock/clock.h"

#include <gtest/gtest.h>

namespace throng::controller {
namespace {

using namespace std::chrono_literals;

const Clock::Time start = Clock::Time() + 1h;

TEST(Clock, AGrantEndsWithItsWindowItsLimitOrTheRun) {
  Clock clock(3, 12, 0, false);
  EXPECT_EQ(clock.grant(start, never), 2);
  EXPECT_EQ(clock.grant(start, 6), 1);
  EXPECT_EQ(clock.grant(start, never), 4);
  EXPECT_EQ(clock.grant(start, never), 2);
  EXPECT_TRUE(clock.has_ended());
  EXPECT_EQ(clock.grant(start, never), 0);
}

TEST(Clock, StepsAddUpRunAtFullSpeedAndEndPaused) {
  Clock clock(0, 100, 1, false);
  EXPECT_EQ(clock.step(4), 4);
  EXPECT_EQ(clock.step(3), 7);
  EXPECT_EQ(clock.grant(start, never), 5);
  EXPECT_EQ(clock.grant(start, never), 2);
  EXPECT_EQ(clock.grant(start + 1h, never), 0);
  EXPECT_EQ(clock.step(never), 100);
  clock.pause();
  EXPECT_EQ(clock.grant(start, never), 0);
}

TEST(Clock, KeepsToItsSpeed) {
  Clock clock(0, 1000, 2, false);
  EXPECT_EQ(clock.grant(start, never), 1);
  EXPECT_EQ(clock.grant(start + 10ms, never), 0);
  EXPECT_EQ(clock.next_due(), start + 50ms);
  EXPECT_EQ(clock.grant(start + 160ms, never), 3);
}

TEST(Clock, DoesNotRaceToMakeUpForAStall) {
  Clock clock(0, 1000, 1, false);
  clock.grant(start, never);
  while (clock.grant(start + 1min, never) > 0) {
  }
  EXPECT_EQ(clock.next(), 7);
}

}  // namespace
}  // namespace throng::controller
