// Each validator accepts a sound state and fails on a broken one.

#include <gtest/gtest.h>

#include "agentlib/core/walking_parameters.h"
#include "agentlib/shards/agent_directory.h"
#include "tests/support/test_world.h"
#include "tests/support/thread_ranks.h"

namespace throng::agentlib {
namespace {

TEST(Validate, FindsABodyOutsideItsCell) {
  Bodies bodies;
  bodies.commit(std::array{Body{.id = {0}, .position = {1, 1}}});
  bodies.validate();
  bodies.columns().x[0] = 9;
  EXPECT_THROW(bodies.validate(), AssertionFailure);
}

TEST(Validate, FindsABidForNobody) {
  Arbiter arbiter;
  arbiter.bid({7}, {Concern::Owner::crowd, 1}, 1);
  arbiter.validate(8);
  EXPECT_THROW(arbiter.validate(7), AssertionFailure);
}

TEST(Validate, FindsAZoneThatIsNotFinite) {
  Zones zones;
  zones.set({0}, {Zone{}});
  zones.validate();
  zones.set({0}, {Zone{.axis = {infinity, 0}}});
  EXPECT_THROW(zones.validate(), AssertionFailure);
}

TEST(Validate, FindsAHolderWithoutASpot) {
  Gatherings gatherings;
  const GatheringId id = gatherings.open({}, {}, {});
  gatherings.validate();
  std::get<0>(Gatherings::fields(gatherings))[id].holders.push_back({0});
  EXPECT_THROW(gatherings.validate(), AssertionFailure);
}

TEST(Validate, FindsAPersonOutdoorsWithoutAParty) {
  Population population(tests::town(), 1);
  const PersonId id = population.add_person({0}, {}, {});
  population.place(id);
  population.commit();
  EXPECT_THROW(population.validate(), AssertionFailure);
  population.join(id, population.add_party());
  population.validate();
}

TEST(Validate, FindsAPersonWithoutABodyOnAnotherRank) {
  tests::ThreadRanks ranks(2);
  const Clips clips;
  const WalkingParameters parameters = standard_walking_parameters();
  AgentDirectory people(tests::town(), 1, parameters, clips, &ranks.lead());
  const PartyId party = people.add_party();
  for (const float y : {0.0F, 50.0F}) {
    people.edit(people.add({.party = party})).edit_cold().spot = {{0, y}};
  }
  people.move(0, {});
  people.validate();
  people.edit(PersonId{1}).presence = Presence::outdoors;
  ASSERT_EQ(people.count_by_rank().at(1), 1);
  EXPECT_THROW(people.validate(), AssertionFailure);
}

}  // namespace
}  // namespace throng::agentlib
