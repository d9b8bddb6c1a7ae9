// The pattern of life in the built-in town.

#include "tests/support/expect.h"
#include "tests/support/test_world.h"

namespace throng::tests {
namespace {

TEST(Residents, SleepByNightAndHaveTwoRushHours) {
  constexpr Tick minute = 60 * ticks_per_second;
  TestWorld world("[run]\nresidents = 300\nstart = '02:00'", town().city());
  std::array<std::size_t, 24> minutes_walked{};
  for (std::size_t hour = 2; hour < 19; ++hour) {
    for (int sample = 0; sample < 60; ++sample) {
      world.step(minute);
      minutes_walked.at(hour) += std::ranges::count_if(
          world.bodies(), [](const agentlib::Body& body) { return body.desired_speed > 0; });
    }
  }
  const std::size_t lesser_peak = std::min(std::max(minutes_walked[7], minutes_walked[8]),
                                           std::max(minutes_walked[16], minutes_walked[17]));
  EXPECT_GE(lesser_peak, 10 * std::max<std::size_t>(minutes_walked[2], 1));
  EXPECT_GT(lesser_peak, 2 * minutes_walked[13]) << "after lunch";
  EXPECT_GT(world.crowds.trips().arrived, 500);
  EXPECT_EQ(world.crowds.trips().failed, 0);
  EXPECT_THAT(world.events_of("error"), testing::IsEmpty());
}

}  // namespace
}  // namespace throng::tests
