// Keeps the fuzz targets working where there is no libFuzzer.

#include "tests/fuzz/targets.h"

#include <gtest/gtest.h>

#include "base/random.h"

namespace throng::tests {
namespace {

TEST(FuzzTargets, TakeTheirSeedsAndSurviveDamageToThem) {
  for (const FuzzTarget& target : fuzz_targets()) {
    for (const std::string& seed : target.seeds()) {
      EXPECT_TRUE(target.run(seed)) << target.name;
      EXPECT_FALSE(target.run(seed.substr(0, seed.size() / 2))) << target.name;
      Random random(1, 0, 0, "damage");
      for (int round = 0; round < 200; ++round) {
        std::string damaged = seed;
        damaged[random.below(seed.size())] = static_cast<char>(random.bits());
        target.run(damaged);
      }
    }
  }
}

}  // namespace
}  // namespace throng::tests
