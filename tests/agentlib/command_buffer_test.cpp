#include <gtest/gtest.h>

#include "agentlib/population.h"
#include "tests/support/test_world.h"

namespace throng::agentlib {
namespace {

TEST(CommandBuffer, HoldsCommandsUntilThePhaseEndsButAnswersForThem) {
  Population population(tests::town(), 1);
  const PersonId id = population.add_person({0}, {}, {});
  population.join(id, population.add_party());
  population.place(id);
  population.commit();
  CommandBuffer& commands = population.for_objects().commands;
  commands.run_phase([&] {
    commands.add(id, BeginTask{{3}});
    commands.add(id, SetStepPose{Pose::seated});
    EXPECT_FALSE(population.person(id).is_on_task());
    EXPECT_TRUE(commands.task_of(id).is_on_task);
    EXPECT_EQ(commands.task_of(id).step.pose, Pose::seated);
  });
  ASSERT_TRUE(population.person(id).is_on_task());
  EXPECT_EQ(population.person(id).task()->step.pose, Pose::seated);

  commands.add(id, EndTask{});
  EXPECT_FALSE(population.person(id).is_on_task()) << "outside the phase, it applies at once";
}

}  // namespace
}  // namespace throng::agentlib
