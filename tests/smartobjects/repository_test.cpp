// The objects that people choose, and how they are chosen.

#include "tests/crowd/square.h"
#include "tests/support/object_test_world.h"

namespace throng::tests {
namespace {

using agentlib::Pose;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

/// What the only person of a new group at a point ends up using.
std::string choice_of(TestWorld& world, const std::string& at, const std::string& order) {
  const std::string group = fmt::format("G{}", world.tick);
  world.say(fmt::format("create group {} of 1 at {}", group, at));
  world.say(fmt::format("group {}: {}", group, order));
  const auto person = [&] { return world.population.people()[world.people_of(group).front()]; };
  if (!world.step_until([&] { return person().is_on_task(); }, 600)) return "nothing";
  return world.objects.store()[person().task()->object].name;
}

TEST(ObjectRepository, WeighsTheWalkAndNotTheStraightLine) {
  TestWorld world(walled_yard_scenario(2, ""));
  world.say("place a bench named walled at 22, 1.5");
  world.say("place a bench named open at 9, 1.5");
  EXPECT_EQ(choice_of(world, "18, 1.5", "get rest"), "open");
}

TEST(ObjectRepository, PassesOverWhatIsFullShutOrNotForThem) {
  const UserFiles kinds({{"eat.lua", "function eat(self, user) user:wait(5) end"},
                         {"night_stall.toml",
                          "script = 'eat.lua'\noffers.food = 1\nusage.hours = ['22:00', '04:00']\n"
                          "[[behaviour]]\nname = 'eat'"},
                         {"sweet_stall.toml",
                          "script = 'eat.lua'\noffers.food = 1\nusage.for = 'child'\n"
                          "[[behaviour]]\nname = 'eat'"}});
  TestWorld world(kinds.yard_with_objects(""));
  world.say("place a night stall at 6, 4");
  world.say("place a sweet stall at 6, 6");
  EXPECT_EQ(choice_of(world, "4, 5", "get food"), "nothing");
  EXPECT_THAT(world.outcomes.at(0).failure, HasSubstr("no food that can be used"));

  world.say("place a kiosk named near at 10, 15 heading 270 with service_seconds = 300");
  world.say("place a kiosk named far at 20, 15 heading 270");
  EXPECT_EQ(choice_of(world, "4, 5", "get food"), "near");
  EXPECT_EQ(choice_of(world, "4, 5", "get food"), "far");
  EXPECT_REFUSED(world.say("person 0: get fod"), "did you mean \"food\"");
  EXPECT_REFUSED(world.say("person 0: use the kiosk to bye"), "there is only buy");
}

TEST(Kiosk, ServesItsQueueInTheOrderOfArrival) {
  TestWorld world(yard_scenario(object_in_middle("kiosk", "service_seconds = 3") +
                                "[[crowd]]\npeople = 8\narea = " + wkt_box(22, 1, 39, 19) +
                                "\ngoal = {}\non_arrival = 'use'\nobject = 'drink'"));
  std::vector<std::string> arrivals;
  const auto all_have_bought = [&] {
    for (const smartobjects::ObjectPlan* plan : world.objects.plans().users_of({0})) {
      const std::string name = agentlib::name_of(plan->user->person);
      if (std::ranges::count(arrivals, name) == 0) arrivals.push_back(name);
    }
    return world.value_of("it", "sold") == "8";
  };
  EXPECT_TRUE(world.step_until(all_have_bought, 1200));
  EXPECT_EQ(event_subjects(world, "bought"), arrivals);
  world.step(100);
  EXPECT_THAT(world.objects.plans().users_of({0}), IsEmpty());
  EXPECT_EQ(world.object("it").uses, 8);
}

TEST(Kiosk, ThatClosesTurnsItsQueueAway) {
  TestWorld world(yard_scenario(object_in_middle("kiosk")));
  world.say("create group G of 3 at 26, 10");
  world.say("group G: get food");
  world.step(60);
  world.say("set the counters of object it to 0");
  world.step(200);
  EXPECT_THAT(world.events_of("bought"), SizeIs(1));
  EXPECT_THAT(world.events_of("failed"), SizeIs(2));
}

TEST(Bench, KeepsASeatForWhoeverBookedFirstAndFreesItWhenTheyAreCalledAway) {
  TestWorld world(yard_scenario(object_in_middle("bench", "seats = 1")));
  world.say("create group far of 1 at 38, 18");
  world.say("group far: use the bench for 10 min");
  world.step(5);
  world.say("create group near of 1 at 23, 10");
  world.say("group near: use the bench for 10 min");
  ASSERT_TRUE(world.step_until([&] { return count_in_pose(world, Pose::seated) == 1; }, 400));
  EXPECT_EQ(world.people()[0].pose(), Pose::seated);
  EXPECT_LT(distance(world.positions()[0], {20, 10}), 0.2F);

  world.say("group far: go to west");
  EXPECT_TRUE(world.step_until([&] { return world.people()[1].pose() == Pose::seated; }, 100));
  EXPECT_TRUE(reaches(world, "far", {2, 10}));
}

TEST(Bench, SeatsAGroupAndLetsAWheelchairPullUpBesideIt) {
  const std::string users = "goal = {}\non_arrival = 'use'\nobject = 'rest'\nstay = '1m'\n";
  TestWorld world(
      yard_scenario(object_in_middle("bench") +
                    "[[crowd]]\npositions = [[30, 4], [31, 4], [32, 4]]\ngroup_size = 3\n" + users +
                    "[[crowd]]\npositions = [[30, 16]]\nmix = {wheelchair = 1}\n" + users));
  world.step(300);
  EXPECT_EQ(count_in_pose(world, Pose::seated), 3);
  EXPECT_LT(distance(world.positions()[3], {20.1F, 8.45F}), 0.3F);
  EXPECT_TRUE(world.step_until([&] { return world.object("it").uses == 4; }, 700));
}

TEST(Bench, IsWalkedRound) {
  TestWorld world(yard_scenario(object_in_middle("bench") +
                                "[[crowd]]\npositions = [[10, 10]]\ngoal = [30, 10]"));
  const Box seat{{19.7F, 9}, {20.3F, 11}};
  EXPECT_FALSE(world.step_until([&] { return seat.contains(world.positions()[0]); }, 250));
  EXPECT_EQ(world.crowds.trips().arrived, 1);
}

TEST(Signpost, TellsThoseWhoPassNearOnceEach) {
  TestWorld world(yard_scenario(object_in_middle("signpost", "text = 'Mind the gap'") +
                                "[[crowd]]\npositions = [[6, 11], [6, 19]]\ngoal = 'east'"));
  EXPECT_TRUE(step_until_all_arrive(world, 400));
  ASSERT_THAT(event_subjects(world, "told"), ElementsAre("person 0"));
  EXPECT_EQ(world.events_of("told")[0].why, "Mind the gap");
}

TEST(Objects, ThatAreRemovedGiveTheirUsersBack) {
  TestWorld world(yard_scenario(object_in_middle("kiosk", "service_seconds = 600")));
  world.say("create group G of 3 at 30, 10");
  world.say("group G: use the kiosk, then go to west");
  world.step(200);
  EXPECT_THAT(world.objects.plans().users_of({0}), SizeIs(3));
  world.say("remove object it");
  EXPECT_TRUE(reaches(world, "G", {2, 10}));
  EXPECT_THAT(world.events_of("failed"), SizeIs(3));
  EXPECT_REFUSED(world.say("remove object it"), "no object");
}

TEST(Objects, ThatArePromisedOrShareAShortNameAreAlikeAfterACheckpoint) {
  const std::string scenario = yard_scenario(R"toml(
    [[object]]
    kind = "bench"
    name = "seat (north)"
    at = [9, 15]
    [[object]]
    kind = "bench"
    name = "seat (south)"
    at = [9, 5]
    [[crowd]]
    positions = [[6, 10]]
    goal = "east"
    [[order]]
    at = "1s"
    say = "remove object seat"
    [[order]]
    at = "3s"
    say = "remove object seat"
    [[order]]
    at = "5s"
    say = "person 0: use Perch"
    [[order]]
    at = "9s"
    say = "place a bench named Perch at 20, 5")toml");
  TestWorld world(scenario);
  expect_to_survive_checkpoints(scenario, world, 120, 20);
  EXPECT_THAT(event_subjects(world, "removed"), ElementsAre("seat (north)", "seat (south)"));
}

TEST(Objects, RefuseCommandsThatMakeNoSense) {
  TestWorld world(yard_scenario(object_in_middle("kiosk")));
  EXPECT_REFUSED(world.say("place a bensh at 3, 3"), "did you mean \"bench\"");
  EXPECT_REFUSED(world.say("place a bench named IT at 3, 3"), "already");
  EXPECT_REFUSED(world.say("place a bench at 3, 3 on level 2"), "no level 2");
  EXPECT_REFUSED(world.say("place a lift at 3, 3"), "not two with ground");
  EXPECT_REFUSED(world.say("set the counters of object it to 9"), "from 0 to 3");
  EXPECT_REFUSED(world.say("set the conters of object it to 2"), "did you mean \"counters\"");
  EXPECT_REFUSED(world.say("set the counters of object it to 1.5"), "whole");
  EXPECT_REFUSED(world.say("place a kiosk at 300, 3"), "walkable ground");
  EXPECT_REFUSED(world.say("place a turnstile in the entrance of west"), "never opens");
  EXPECT_REFUSED(world.say("click object it"), "has no ports");
  EXPECT_REFUSED(TestWorld(yard_scenario(object_in_middle("kiosk", "counters = 'two'"))),
                 "scene.toml:9");
}

}  // namespace
}  // namespace throng::tests
