#include "tests/crowd/square.h"

namespace throng::tests {
namespace {

using agentlib::Presence;

constexpr Tick round_ticks = 50;

/// Every five seconds, ten people come and ten go, and their orders are never the same twice.
void play_round(TestWorld& world) {
  const Tick round = world.tick / round_ticks;
  const double x = 20 + round * 0.01;
  world.say("add 6 people to crowd we");
  world.say(fmt::format("create group g{} of 4 at the spot", round));
  world.say(fmt::format("set the mind of group g{} to bystander", round));
  world.say(fmt::format("split 1 from group g{0} as group h{0}", round));
  world.say(fmt::format("group h{0}: follow group g{0}", round));
  const PersonId newest = world.people_of("we").back();
  world.say(fmt::format("set the speed of person {} to 1.5", newest.value));
  world.say(fmt::format("person {}: go to {}, 9 and leave", newest.value, x));
  if (round > 1) {
    world.say(fmt::format("merge group g{0} into group h{0}", round - 1));
    world.say(fmt::format("remove group h{}", round - 2));
  }
  if (round == 1) world.say("remove group g0");
  world.step(round_ticks);
}

std::string steady_flow() {
  return square_with(6,
                     "group_size = 2\ngoal = 'north'\non_arrival = 'leave'\n[[crowd.reaction]]\n"
                     "event = 'rain'\ngoal = 'east'\non_arrival = 'leave'\ndelay = '5s'\n"
                     "[[event]]\nname = 'rain'\nat = '0s'\ncentre = [7, 25]\nradius = 3");
}

void play_until(TestWorld& world, Tick end) {
  while (world.tick < end) {
    play_round(world);
  }
}

std::size_t count_held(const TestWorld& world) {
  return world.population.people().ids().size() + world.population.people().party_ids().size() +
         world.crowds.roster().groups().size();
}

TEST(GarbageCollector, ASteadyFlowOfPeopleLeavesNothingBehind) {
  TestWorld world(steady_flow());
  play_until(world, 1500);
  const std::size_t early_count = count_held(world);
  const std::size_t early_bytes = world.state().size();
  play_until(world, 7500);
  EXPECT_GT(world.count(Presence::gone), 1300);
  EXPECT_LT(count_held(world), early_count * 5 / 4);
  EXPECT_LT(world.state().size(), early_bytes * 5 / 4);
}

TEST(GarbageCollector, GivesTheSameStateOnRanksAndAcrossACheckpoint) {
  TestWorld world(steady_flow());
  TestWorld spread(steady_flow(), 3);
  play_until(world, 900);
  ASSERT_GT(world.population.people().count_forgotten(), 0);
  TestWorld restored(steady_flow(), world);
  for (TestWorld* each : {&world, &spread, &restored}) {
    play_until(*each, 1500);
  }
  EXPECT_TRUE(spread.state() == world.state());
  EXPECT_TRUE(restored.state() == world.state());
  const std::vector<std::uint64_t> by_rank = spread.population.people().count_by_rank();
  EXPECT_EQ(by_rank[0] + by_rank[1] + by_rank[2], spread.population.people().size());
}

TEST(GarbageCollector, ASteadyStreamOfOrdersLeavesNothingBehind) {
  TestWorld world(square_with(2, "group_size = 2\nmind = 'passer_by'"));
  const auto give_orders = [&](int first, int end) {
    for (int order = first; order < end; ++order) {
      world.say(fmt::format("person 0: go to {}, 20", 20 + order * 0.01));
      world.say(fmt::format("set the irritation of crowd we to {}", order * 1e-4));
      world.step(15);
      world.say("release person 0");
    }
    return world.state().size();
  };
  const std::size_t early_bytes = give_orders(0, 300);
  EXPECT_LT(give_orders(300, 900), early_bytes + 1000);
}

TEST(GarbageCollector, ThoseWhoHaveLeftAreStillKnownToHaveLeft) {
  TestWorld world(square_with(4, "group_size = 2"));
  world.say("create group Guests of 2 at the east");
  world.say("remove group guests");
  world.say("remove group we-2");
  world.step(100);
  ASSERT_EQ(world.population.people().count_forgotten(), 4);
  ASSERT_EQ(world.crowds.roster().groups().size(), 1);
  EXPECT_REFUSED(world.say("person 5: halt"), "person 5 has left");
  EXPECT_REFUSED(world.say("person 0: follow person 2"), "person 2 has left");
  EXPECT_REFUSED(world.say("person 6: halt"), "there is no person 6");
  EXPECT_REFUSED(world.say("group guests: halt"), "group Guests has nobody left");
  EXPECT_REFUSED(world.say("group we-2: halt"), "group we-2 has nobody left");
  EXPECT_REFUSED(world.say("group we-3: halt"), "there is no group named we-3");
  world.say("add 2 people to crowd we");
  EXPECT_EQ(world.people_of("we-3"), (std::vector<PersonId>{{6}, {7}}));
}

TEST(GarbageCollector, OnlyTheLatestNamesStayTaken) {
  TestWorld world(square_with(1, ""));
  for (int number = 0; number <= 1000; ++number) {
    world.say(fmt::format("create group g{} of 1 at the east", number));
    world.say(fmt::format("remove group g{}", number));
  }
  world.step(100);
  EXPECT_REFUSED(world.say("create group g1 of 1 at the east"), "already");
  world.say("create group g0 of 1 at the east");
}

TEST(GarbageCollector, FollowersStayWithALeaderThroughManyMerges) {
  TestWorld world(square_with(1, ""));
  world.say("create group g0 of 1 at the spot");
  world.say("crowd we: follow group g0");
  for (int number = 1; number <= 5; ++number) {
    world.say(fmt::format("create group g{} of 1 at the spot", number));
    world.say(fmt::format("merge group g{} into group g{}", number - 1, number));
    world.step(30);
  }
  world.say("group g5: go to the east");
  EXPECT_TRUE(reaches(world, "we", east));
  EXPECT_EQ(world.crowds.roster().groups().size(), 3) << "the follower's, g0 and g5";
}

TEST(Intake, AnOrderThatFailsLeavesNoEmptyGroup) {
  TestWorld world(square_with(2, "group_size = 2"));
  world.say("remove crowd we");
  world.say("add obstacle hut at 3, 3 radius 4");
  world.step(100);
  world.say("add 2 people to crowd we");
  EXPECT_EQ(world.count(Presence::expected) + world.count(Presence::outdoors), 0);
  EXPECT_EQ(world.crowds.roster().groups().size(), 0);
}

TEST(Intake, FarMorePeopleThanThereIsRoomForAreRefusedBeforeAnyIsMade) {
  EXPECT_REFUSED(TestWorld("[run]\nresidents = 9000000", town().city()),
                 "homes have room for only");
  EXPECT_REFUSED(TestWorld(square_with(9'000'000, "")), "room for at most 784 of the 9000000");
  EXPECT_REFUSED(TestWorld(square_with(9'000'000, "rate = 100000")), "in that time");

  TestWorld square(square_with(2, ""));
  EXPECT_REFUSED(square.say("add 9000000 people to crowd we"), "room for at most 64 ");
  EXPECT_REFUSED(square.say("add 9000000 people to crowd we at the east"), "at once");
  EXPECT_REFUSED(square.say("add 9000000 people to crowd we over 1 min"), "in that time");
  TestWorld streets("[run]\npeople = 2", town().city());
  EXPECT_REFUSED(streets.say("add 9000000 people to crowd people"), "room for at most");
}

}  // namespace
}  // namespace throng::tests
