#include "agentlib/core/voting.h"

#include <gtest/gtest.h>

#include "agentlib/core/schedule.h"
#include "agentlib/mind/library/parts.h"

namespace throng::agentlib {
namespace {

TEST(Voting, TheHighestSumOfMotivationTimesVoteWins) {
  Election election{.voters = {{4, PreferredValue{0, 1, 1}}, {1, PreferredValue{0.5F, 0.2F, 0.2F}}},
                    .nominees = {{0.3F}, {0.5F}}};
  EXPECT_FLOAT_EQ(election.tally().speed, 0.5F);
  EXPECT_NEAR(election.nominees[0].score, 4 * 0.7 + 1 * 0, 1e-5);
  EXPECT_NEAR(election.nominees[1].score, 4 * 0.5 + 1 * 1, 1e-5);

  election.nominees[1].is_blocked = true;
  EXPECT_FLOAT_EQ(election.tally().speed, 0.3F);
}

TEST(Voting, AVoteFallsLinearlyOnTheSidesThatItMinds) {
  const Voter voter{1, PreferredValue{1, 0.5F, infinity, 3}, PreferredValue{170, 40, 40, 1}};
  EXPECT_FLOAT_EQ(voter.vote_on({3, 170}), 1);
  EXPECT_FLOAT_EQ(voter.vote_on({0.75F, 170}), (3 * 0.5F + 1) / 4);
  EXPECT_FLOAT_EQ(voter.vote_on({0, -170}), 0.5F / 4) << "angles wrap";
}

TEST(Voting, MotivationIsWeightTimesHowMuchNearerTheOptimum) {
  const mind::AttributeKind kind{.least = -1};
  const mind::Attribute hunger{.value = 0.6F, .weight = 2};
  EXPECT_FLOAT_EQ(kind.motivation(hunger, -0.25F), 0.5F);
  EXPECT_FLOAT_EQ(kind.motivation(hunger, -1), 2 * (0.6F - 0.4F)) << "it overshoots";
  EXPECT_LT(kind.motivation(hunger, 0.1F), 0);
}

TEST(Schedules, AShareKeepsAnAppointmentWithinItsSpread) {
  constexpr Tick hour = 3600 * ticks_per_second;
  const Schedule schedule{
      {.at = 6 * hour},
      {.at = 12 * hour, .spread = hour, .probability = 0.3F, .duration = 3 * hour}};
  std::map<Tick, int> away;
  for (std::uint32_t id = 0; id < 2000; ++id) {
    const ScheduleEvaluator evaluator{schedule, 1, {id}, {id}};
    EXPECT_FALSE(evaluator.state_at(hour).appointment);
    for (const Tick at : {11 * hour - 1, 12 * hour, 13 * hour, 16 * hour}) {
      const ScheduleEvaluator::ScheduleState schedule_state = evaluator.state_at(at);
      away[at] += static_cast<int>(schedule_state.appointment == 1U);
      EXPECT_EQ(evaluator.state_at(schedule_state.until - 1).appointment,
                schedule_state.appointment);
    }
  }
  EXPECT_EQ(away[11 * hour - 1], 0);
  EXPECT_NEAR(away[12 * hour], 300, 50);
  EXPECT_NEAR(away[13 * hour], 600, 60);
  EXPECT_EQ(away[16 * hour], 0);
}

}  // namespace
}  // namespace throng::agentlib
