#include <gtest/gtest.h>

#include "agentlib/core/walking_parameters.h"
#include "tests/support/test_world.h"

namespace throng::agentlib {
namespace {

std::string square_with_every_parameter_at(float WalkingParameter::* value) {
  std::string scenario = tests::open_square(200) + "\n[walking]\n";
  for (const WalkingParameter& row : walking_parameter_table()) {
    scenario += fmt::format("{} = {}\n", row.name, row.*value);
  }
  return scenario;
}

TEST(WalkingSettings, AScenarioSetsEveryParameterToEitherLimit) {
  for (const auto limit : {&WalkingParameter::least, &WalkingParameter::most}) {
    const tests::TestWorld world(square_with_every_parameter_at(limit));
    for (const WalkingParameter& row : walking_parameter_table()) {
      EXPECT_EQ(world.population.parameters().*row.field, row.*limit) << row.name;
    }
  }
}

TEST(WalkingSettings, EveryRankWalksByThem) {
  const auto fingerprint_of = [](float WalkingParameter::* value, Rank ranks) {
    tests::TestWorld world(square_with_every_parameter_at(value), ranks);
    world.step(60);
    return world.fingerprint;
  };
  const std::uint64_t changed = fingerprint_of(&WalkingParameter::most, 1);
  EXPECT_NE(changed, fingerprint_of(&WalkingParameter::standard, 1));
  EXPECT_EQ(changed, fingerprint_of(&WalkingParameter::most, 2));
}

}  // namespace
}  // namespace throng::agentlib
