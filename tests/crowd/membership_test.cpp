// Settings at each level, and people who come, go and change groups.

#include "tests/crowd/square.h"

namespace throng::tests {
namespace {

using agentlib::Pose;
using agentlib::Presence;

TEST(Roster, NumbersACrowdsGroupsAroundTheNamesThatAreTaken) {
  crowd::Roster roster;
  const CrowdId fans = roster.add_crowd({.name = "Fans-2"});
  const GroupId given = roster.add_group("fans-2-2", {});
  const GroupId first = roster.add_group_of(2, fans);
  EXPECT_EQ(roster.name_of(roster.add_group_of(1, fans)), "");
  EXPECT_EQ(roster.name_of(roster.add_group_of(2, fans)), "Fans-2-3");
  EXPECT_EQ(roster.find_group("FANS-2-1"), first);
  EXPECT_EQ(roster.find_group("Fans-2-2"), given);
  for (const char* nobody : {"", "1", "Fans-2", "Fans-2-0", "Fans-2-01", "Fans-2-4"}) {
    EXPECT_FALSE(roster.find_group(nobody)) << nobody;
  }
  EXPECT_THROW(roster.rename(given, "fans-2-1"), InputError);
  roster.rename(first, "rebels");
  roster.rename(given, "fans-2-1");
  EXPECT_EQ(roster.find_group("Fans-2-1"), given);
  EXPECT_FALSE(roster.find_group("fans-2-2"));
  EXPECT_EQ(roster.name_of(first), "rebels");
}

TEST(Settings, FlowFromTheCrowdAndEachLevelCanOverrideThem) {
  TestWorld world(
      square_with(6,
                  "group_size = 2\ngoal = 'north'\non_arrival = 'sit'\n"
                  "[[crowd.group]]\nnumber = 2\nname = 'rebels'\ngoal = 'east'\n"
                  "[[crowd.person]]\nnumber = 4\ngoal = 'spot'\non_arrival = 'applaud'"));
  world.step(900);
  EXPECT_LT(max_distance_from(north, world.positions_of("we-1")), 3);
  EXPECT_LT(distance(world.positions()[2], east), 2);
  EXPECT_LT(distance(world.positions()[3], spot), 1);
  EXPECT_EQ(count_in_pose(world, Pose::sitting), 5);
  EXPECT_EQ(count_in_pose(world, Pose::applauding), 1);

  world.say("set the plan of crowd we to go to 50, 50");
  world.step(900);
  EXPECT_LT(max_distance_from({50, 50}, world.positions_of("we-3")), 3);
  EXPECT_LT(distance(world.positions()[2], east), 2);

  world.say("reset group rebels");
  world.say("reset person 3");
  world.say("set the on_arrival of crowd we to talk");
  world.step(900);
  EXPECT_LT(max_distance_from({50, 50}, world.positions()), 3);
  EXPECT_EQ(count_in_pose(world, Pose::talking), 6);
}

TEST(Settings, ANewActionLeavesAFormationAsItStands) {
  TestWorld world(square_with(12, "goal = 'spot'"));
  world.step(500);
  world.say("set the formation of crowd we to a circle");
  world.step(300);
  const std::vector<Vec2> ring = world.positions();
  EXPECT_NEAR(max_distance_from(spot, ring), 12 * 0.9 / 6.283, 0.3);
  world.say("set the on_arrival of crowd we to sit");
  world.step(100);
  EXPECT_EQ(world.positions(), ring);
  EXPECT_EQ(count_in_pose(world, Pose::sitting), 12);
}

TEST(Groups, ThoseWhoJoinAGuidedCrowdAreGuidedAndFollowersStayWithAMergedLeader) {
  TestWorld world(square_with(
      2,
      "leader = 'a-1'\n[[crowd]]\nname = 'a'\npositions = [[8, 8], [9, 8], [20, 20], [21, 20]]\n"
      "group_size = 2\n[[crowd.group]]\nnumber = 2\ngoal = 'north'"));
  world.say("add 3 people to crowd we");
  world.say("merge group a-1 into group a-2");
  world.step(900);
  EXPECT_LT(max_distance_from(north, world.positions()), 6);
}

TEST(Groups, SplitAndMerge) {
  TestWorld world(square_with(5, "group_size = 5\ngoal = 'north'"));
  world.step(100);
  world.say("split 2 from group we-1 as group half");
  world.step(100);
  EXPECT_GT(centre_of(world.positions_of("half")).y, 18) << "both halves go on with the plan";
  world.say("group half: go to the east");
  ASSERT_TRUE(reaches(world, "half", east));
  world.step(100);
  EXPECT_EQ(world.people_of("we-1").size(), 3);
  EXPECT_LT(max_distance_from(north, world.positions_of("we-1")), 3);

  world.say("merge group half into group we-1");
  world.step(900);
  EXPECT_EQ(world.people_of("we-1").size(), 5);
  EXPECT_LT(max_distance_from(north, world.positions()), 3);
  EXPECT_REFUSED(world.say("group half: halt"), "has nobody left");
  EXPECT_REFUSED(world.say("split 5 from group we-1 as group all"), "somebody in each group");
}

TEST(Groups, PeopleAreAddedAndRemovedWhileRunning) {
  TestWorld world(square_with(4, "group_size = 2\ngoal = 'north'"));
  world.say("add 10 people to crowd we at the east over 20 s");
  world.say("add 1 person to group we-1");
  world.step(100);
  EXPECT_EQ(world.count(Presence::outdoors), 4 + 6 + 1);
  world.say("remove group we-2");
  world.say("remove 3 people from crowd we");
  world.step(1200);
  EXPECT_EQ(world.count(Presence::outdoors), 10);
  EXPECT_LT(max_distance_from(north, world.positions()), 4);
  EXPECT_REFUSED(world.say("person 2: halt"), "person 2 has left");
}

TEST(Groups, ArriveAlongACurve) {
  TestWorld world(
      square_with(200, "arrivals = [['10s', 0], ['30s', 5], ['50s', 0]]\ngoal = 'north'"));
  for (const int expected : {0, 25, 100, 175, 200}) {
    world.step(100);
    EXPECT_NEAR(static_cast<double>(world.count(Presence::outdoors)), expected, 2);
  }
}

TEST(Orders, ThoseInAScenarioHappenOnTimeAndAreCheckedAtTheStart) {
  TestWorld world(
      square_with(2,
                  "group_size = 2\n[[order]]\nat = '20s'\nsay = 'group H: go to the east'\n"
                  "[[order]]\nat = '10s'\nsay = 'split 1 from group we-1 as group H'"));
  world.step(200);
  EXPECT_LT(max_distance_from({3, 3}, world.positions()), 3);
  EXPECT_TRUE(reaches(world, "H", east));
  EXPECT_REFUSED(TestWorld(square_with(2, "[[order]]\nsay = 'crowd we: go to the norht'")),
                 "scene.toml:16: no place has");
  EXPECT_REFUSED(TestWorld(square_with(2, "follow = 'nobody'")),
                 "crowd \"we\": there is no group named nobody");
  EXPECT_REFUSED(TestWorld(square_with(2, "goal = [99, 99]")), "not on walkable ground");
  EXPECT_REFUSED(TestWorld(square_with(2, "goal = {}\non_arrival = 'play'\nclip = 'jig'")),
                 "no clip named \"jig\"");
  EXPECT_REFUSED(TestWorld(square_with(2, "formation = 'circel'")), "did you mean \"circle\"?");
}

// Whatever is said, in whatever order, nothing breaks, and a restored world goes on to the same
// bits.
TEST(Orders, AnyRunOfThemLeavesAWorldThatCanBeSavedAndRestored) {
  const std::vector<std::string> subjects{"crowd we", "group we-1", "group we-2", "group H",
                                          "person 0", "person 5",   "everybody"};
  const std::vector<std::string> sentences{"{}: go to the north",
                                           "{}: go to the spot in a queue for 3 s",
                                           "{}: go to 9, 9, then to 12, 3, repeatedly",
                                           "{}: form a circle and talk",
                                           "{}: follow person 0",
                                           "{}: follow group we-2",
                                           "{}: steer 1, 0",
                                           "{}: halt",
                                           "{}: applaud for 2 s",
                                           "{}: go to 8, 8 and leave",
                                           "release {}",
                                           "release {}",
                                           "reset {}",
                                           "set the plan of {} to go to 4, 12 or 12, 4, repeatedly",
                                           "set the flock of {} to off",
                                           "set the formation of {} to a line",
                                           "set the on_arrival of {} to sit",
                                           "add 2 people to {}",
                                           "remove 1 person from {}",
                                           "split 1 from {} as group H",
                                           "merge {} into group we-1",
                                           "start event alarm at 5, 5 radius 6 for 8 s",
                                           "end event alarm"};
  for (std::uint32_t seed = 0; seed < 30; ++seed) {
    const std::string scenario =
        square_with(9,
                    "group_size = 3\nrate = 1\ngoals = [[10, 10], 'spot']\n"
                    "[[crowd.group]]\nnumber = 3\nreaction = { event = 'alarm', flee = true, "
                    "afterwards = 'give up' }");
    TestWorld world(scenario);
    Random random(1, seed, 0, "test");
    for (int round = 0; round < 60; ++round) {
      const std::string sentence =
          fmt::format(fmt::runtime(sentences[random.below(sentences.size())]),
                      subjects[random.below(subjects.size())]);
      try {
        world.say(sentence);
      } catch (const InputError&) {
        continue;
      }
      world.step(random.below(3) * random.below(40));
    }
    TestWorld twin(scenario, world);
    world.step(300);
    twin.step(300);
    ASSERT_TRUE(world.state() == twin.state()) << seed;
    const crowd::TripCounts& trips = world.crowds.trips();
    EXPECT_GE(trips.started, trips.arrived + trips.failed) << seed;
  }
}

}  // namespace
}  // namespace throng::tests
