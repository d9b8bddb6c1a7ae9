#include "agentlib/traffic_review.h"

#include <gtest/gtest.h>

namespace throng::agentlib {
namespace {

TEST(Vehicles, NobodyCreepsIntoOneInStepsThatPassForRounding) {
  const Oblong car{{}, {1, 0}, {2.2F, 0.9F}};
  const Vec2 creep{0, -0.0015F};
  Vec2 body{0, 0.9F + Hazard::body_clearance};
  for (int tick = 0; tick < 200 && keeps_clear_of(car, body, creep); ++tick) {
    body += creep;
  }
  EXPECT_GT(car.distance_to(body), 0.19F);
  EXPECT_TRUE(keeps_clear_of(car, body, {0.1F, 0}));
  EXPECT_TRUE(keeps_clear_of(car, {0, 1}, {0, 0.01F})) << "somebody who is too near may leave";
}

}  // namespace
}  // namespace throng::agentlib
