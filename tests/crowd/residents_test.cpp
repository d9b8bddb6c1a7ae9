// The pattern of life in the built-in town.

#include "tests/expect.h"
#include "tests/scenes.h"

namespace throng::tests {
namespace {

TEST(Residents, SleepByNightAndHaveTwoRushHours) {
  constexpr Tick minute = 60 * ticks_per_second;
  Scene scene("[run]\nresidents = 300\nstart = '02:00'", town().city());
  std::array<std::size_t, 24> minutes_walked{};
  for (std::size_t hour = 2; hour < 19; ++hour) {
    for (int sample = 0; sample < 60; ++sample) {
      scene.step(minute);
      minutes_walked.at(hour) += std::ranges::count_if(
          scene.bodies(), [](const agentlib::Body& body) { return body.pace > 0; });
    }
  }
  const std::size_t lesser_peak = std::min(std::max(minutes_walked[7], minutes_walked[8]),
                                           std::max(minutes_walked[16], minutes_walked[17]));
  EXPECT_GE(lesser_peak, 10 * std::max<std::size_t>(minutes_walked[2], 1));
  EXPECT_GT(lesser_peak, 2 * minutes_walked[13]) << "after lunch";
  EXPECT_GT(scene.crowds.trips().arrived, 500);
  EXPECT_EQ(scene.crowds.trips().failed, 0);
  EXPECT_THAT(scene.events_of("error"), testing::IsEmpty());
}

}  // namespace
}  // namespace throng::tests
