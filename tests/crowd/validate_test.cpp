#include "tests/crowd/square.h"

namespace throng::tests {
namespace {

/// A pair who walk north, with an alarm that they have yet to react to.
class BrokenCrowds : public testing::Test {
 protected:
  BrokenCrowds() {
    world.say("start event alarm at 5, 5");
    world.crowds.validate();
  }
  template <class T>
  static T& edit(const T& value) {
    return const_cast<T&>(value);
  }
  crowd::Group& group() const { return edit(world.crowds.roster().groups()[{0}]); }
  crowd::PlanRun& run() const { return edit(world.crowds.executor()[group().routine_run]); }
  void expect_failure() const { EXPECT_THROW(world.crowds.validate(), AssertionFailure); }

  TestWorld world{square_with(2, "group_size = 2\ngoal = 'north'")};
};

TEST_F(BrokenCrowds, AGroupWithAMemberWhoDoesNotExist) {
  group().members.insert({7});
  expect_failure();
}

TEST_F(BrokenCrowds, AGroupThatIsExpectedButNeverAdmitted) {
  group().expected_at = 100;
  expect_failure();
}

TEST_F(BrokenCrowds, ARunThatIsDueWithoutATimer) {
  run().set(&crowd::PlanRun::ColdData::due, 100);
  expect_failure();
}

TEST_F(BrokenCrowds, AReactionOfSomebodyWhoHasNotNoticed) {
  auto& active = std::get<0>(crowd::Incidents::fields(edit(world.crowds.incidents())));
  active.at("alarm").noticed_by.clear();
  expect_failure();
}

TEST_F(BrokenCrowds, ARequestForNobodyAndAnIllegalTransition) {
  crowd::CrowdContext& context = edit(world.crowds.context());
  crowd::PlanRuns runs;
  const PartyId id = runs.plan_runs.add({});
  crowd::RouteRequests requests(runs, world.population, context.traffic.passengers(),
                                context.outbox.routes);
  const crowd::RunHandle idle{{context, runs.plans, id, runs.plan_runs[id]},
                              runs,
                              requests,
                              context.roster,
                              context.outbox};
  EXPECT_THROW(idle.enter(crowd::Phase::riding), AssertionFailure);
  idle.request(crowd::RoutePurpose::rejoin, {7});
  EXPECT_THROW(requests.validate(), AssertionFailure);
}

}  // namespace
}  // namespace throng::tests
