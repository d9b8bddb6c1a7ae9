// The stock objects that stand across people's way.

#include "tests/support/object_test_world.h"

namespace throng::tests {
namespace {

using agentlib::Presence;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

/// Steps until a door has closed again, and returns the states that it went through.
std::vector<std::string> states_of(TestWorld& world, const std::string& door) {
  std::vector<std::string> states;
  const auto is_over = [&] {
    if (states.empty() || states.back() != world.value_of(door))
      states.push_back(world.value_of(door));
    return states.size() > 1 && states.back() == "closed";
  };
  EXPECT_TRUE(world.step_until(is_over, 3000));
  return states;
}

/// Steps until all have arrived, and calls `visit` with each who goes over the line x = `line`.
void watch_the_line(TestWorld& world, float line, Tick most, auto&& visit) {
  std::vector<Vec2> before = world.positions();
  const auto is_over = [&] {
    const std::vector<Vec2> now = world.positions();
    for (std::size_t index = 0; index < now.size(); ++index) {
      if ((now[index].x < line) != (before[index].x < line)) visit(index, now[index].x > line);
    }
    before = now;
    return world.crowds.trips().arrived == now.size();
  };
  EXPECT_TRUE(world.step_until(is_over, most));
}

TEST(AutomaticDoor, OpensLetsAPersonIntoAShopAndCloses) {
  TestWorld world("[run]\ntown = 3");
  const std::string door = "door 1 (Town Market)";
  world.say("create group G of 1 at the museum");
  world.say("group G: go to the supermarket");
  EXPECT_THAT(states_of(world, door),
              ElementsAre("closed", "opening", "open", "closing", "closed"));
  EXPECT_EQ(world.count(Presence::indoors), 1);
  EXPECT_EQ(world.object(door).uses, 1);

  world.say("group G: go to the museum");
  EXPECT_THAT(states_of(world, door),
              ElementsAre("closed", "opening", "open", "closing", "closed"));
  EXPECT_EQ(world.count(Presence::outdoors), 1);
  EXPECT_EQ(world.object(door).uses, 2);
}

TEST(AutomaticDoor, NobodyGetsInWhileItIsShut) {
  const UserFiles kinds(
      {{"automatic_door.toml",
        "states = ['closed', 'open']\n[barrier]\nsize = [0.3, 2]\nopen = 'open'"}});
  const std::string yard = kinds.yard_with_objects("");
  TestWorld world(yard.substr(0, yard.find("[city]")) + "town = 3");
  world.say("create group G of 1 at the museum");
  world.say("group G: go to the supermarket");
  world.step(4000);
  EXPECT_LT(distance(world.positions().at(0), world.object("door 1").position.point), 1.5F);
  EXPECT_THAT(world.events_of("stuck"), SizeIs(1));
  EXPECT_EQ(world.population.explain_standstill({0}), "the door is shut");

  world.say("set the state of object door 1 to open");
  EXPECT_TRUE(world.step_until([&] { return world.count(Presence::indoors) == 1; }, 100));
}

class AnyDoor : public testing::TestWithParam<const char*> {};

TEST_P(AnyDoor, LetsEverybodyThroughBothWaysAndOnlyOnceItHasOpened) {
  const std::string mix = "mix = {adult = 4, child = 1, senior = 1, wheelchair = 1}";
  TestWorld world(walled_yard_scenario(1.6, object_in_middle(GetParam(), "width = 1.6") +
                                                crowd_crossing_to("east", 10, mix) +
                                                crowd_crossing_to("west", 10, mix)));
  watch_the_line(world, 20, 1500,
                 [&](std::size_t, bool) { EXPECT_EQ(world.value_of("it"), "open"); });
  EXPECT_THAT(world.events_of("error"), IsEmpty());
  EXPECT_TRUE(world.step_until([&] { return world.value_of("it") == "closed"; }, 100));
}

TEST_P(AnyDoor, ServesAsABuildingsEntranceInAndOut) {
  TestWorld world(fmt::format(
      "[run]\ntown = 3\n[[object]]\nname = 'it'\nkind = '{}'\nentrance = 'museum'", GetParam()));
  world.say("create group G of 3 at the park");
  world.say("group G: go to the museum");
  EXPECT_TRUE(world.step_until([&] { return world.count(Presence::indoors) == 3; }, 4000));
  EXPECT_TRUE(world.step_until([&] { return world.value_of("it") == "closed"; }, 100));
  world.say("group G: go to the park");
  EXPECT_TRUE(world.step_until([&] { return world.count(Presence::outdoors) == 3; }, 200));
  EXPECT_THAT(world.events_of("opened"), SizeIs(2));
  EXPECT_EQ(world.object("it").uses, 6);
}

TEST_P(AnyDoor, IsNotJammedBySeveralWhoAreSentToItAtOnce) {
  TestWorld world(walled_yard_scenario(
      1.6, object_in_middle(GetParam()) + "[[crowd]]\npositions = [[23, 9], [23, 10], [23, 11]]\n"
                                          "goals = [{on_arrival = 'use', object = 'it'}, 'west']"));
  EXPECT_TRUE(world.step_until([&] { return bounds_of(world.positions()).high.x < 10; }, 600));
}

TEST_P(AnyDoor, OpensSoonWhateverTheCrowd) {
  for (int seed = 1; seed <= 5; ++seed) {
    TestWorld world(fmt::format("[run]\nseed = {}\n", seed) +
                    walled_yard_scenario(1.2, object_in_middle(GetParam()) +
                                                  "[[crowd]]\npeople = 60\ngoal = 'east'\narea = " +
                                                  wkt_box(12, 6, 19, 14)));
    EXPECT_TRUE(world.step_until([&] { return world.value_of("it") == "open"; }, 90)) << seed;
  }
}

INSTANTIATE_TEST_SUITE_P(Stock, AnyDoor,
                         testing::Values("automatic_door", "button_door", "hinged_door"));

TEST(ButtonDoor, TheFirstToComeReachesAndPressesAndTheOthersWait) {
  TestWorld world(walled_yard_scenario(
      1.2, object_in_middle("button_door") + crowd_crossing_to("east", 3, "group_size = 3")));
  ASSERT_TRUE(world.step_until([&] { return !world.events_of("pressed").empty(); }, 300));
  int hands = 0;
  for (const agentlib::Person& person : world.people()) {
    if (!person.task() || !person.task()->arm) continue;
    ++hands;
    EXPECT_EQ(person.task()->arm->extension_at(world.tick), 1);
    EXPECT_EQ(person.task()->arm->grip, agentlib::Grip::point);
    EXPECT_TRUE(person.task()->arm->is_left) << "from behind, the button is on their left";
  }
  EXPECT_EQ(hands, 1);
  EXPECT_THAT(states_of(world, "it"),
              ElementsAre("approached", "opening", "open", "closing", "closed"));
  EXPECT_TRUE(step_until_all_arrive(world, 300));
  EXPECT_THAT(world.events_of("pressed"), SizeIs(1));
}

TEST(ButtonDoor, IsFreeForTheNextIfItsUserIsCalledAway) {
  TestWorld world(
      walled_yard_scenario(1.2, object_in_middle("button_door") + crowd_crossing_to("east", 1)));
  ASSERT_TRUE(world.step_until([&] { return world.value_of("it") == "approached"; }, 300));
  world.say("person 0: go to west");
  world.step(30);
  EXPECT_EQ(world.value_of("it"), "closed");
  EXPECT_FALSE(world.people()[0].is_on_task());
  EXPECT_THAT(world.events_of("pressed"), IsEmpty());
}

TEST(Turnstile, PassesPeopleOneAtATimeFromBothSides) {
  TestWorld world(walled_yard_scenario(
      2, object_in_middle("turnstile") +
             crowd_crossing_to("east", 14, "mix = {adult = 6, wheelchair = 1}") +
             crowd_crossing_to("west", 6)));
  std::vector<Tick> passages;
  watch_the_line(world, 20, 2500, [&](std::size_t person, bool) {
    EXPECT_TRUE(world.people()[person].is_on_task()) << "person " << person << " slipped past";
    passages.push_back(world.tick);
  });
  ASSERT_THAT(passages, SizeIs(20));
  for (std::size_t index = 1; index < passages.size(); ++index) {
    EXPECT_GE(passages[index] - passages[index - 1], 4);
  }
  EXPECT_EQ(world.object("it").uses, 20);
}

TEST(TrafficLight, NobodyStepsOffEitherKerbAtRed) {
  const std::string light = object_in_middle(
      "traffic_light", "length = 8, width = 20, cycle = 30, green = 4, clearing = 8, offset = 20");
  for (const float kerb : {16.4F, 23.6F}) {
    TestWorld world(yard_scenario(light + crowd_crossing_to("east", 60, "group_size = [1, 2, 3]") +
                                  crowd_crossing_to("west", 60)));
    int steps = 0;
    watch_the_line(world, kerb, 2000, [&](std::size_t person, bool goes_east) {
      if (goes_east != (kerb < 20)) return;
      ++steps;
      EXPECT_NE(world.value_of("it"), "red") << "person " << person << " at tick " << world.tick;
    });
    EXPECT_GE(steps, 60);
    EXPECT_THAT(world.events_of("stuck"), IsEmpty());
  }
}

TEST(TrafficLight, WithAButtonItStaysRedUntilOnePersonHasPressed) {
  TestWorld world(walled_yard_scenario(
      4, object_in_middle("traffic_light", "button = true, cycle = 20, green = 8")));
  EXPECT_FALSE(world.step_until([&] { return world.value_of("it") != "red"; }, 450));
  world.say("create group G of 4 at 10, 10");
  world.say("group G: go to east");
  EXPECT_TRUE(step_until_all_arrive(world, 600));
  EXPECT_THAT(world.events_of("pressed"), SizeIs(1));
  world.step(50);
  EXPECT_FALSE(world.step_until([&] { return world.value_of("it") != "red"; }, 450));
}

TEST(TrafficLight, CanBeSetByHandAndReleasesPeopleWhenRemoved) {
  TestWorld world(walled_yard_scenario(
      4, object_in_middle("traffic_light", "mode = 'red'") + crowd_crossing_to("east", 5)));
  world.step(900);
  EXPECT_LT(bounds_of(world.positions()).high.x, 16.6F);
  world.say("set the mode of object it to green");
  world.step(2);
  EXPECT_EQ(world.value_of("it"), "green");
  world.say("set the mode of object it to red");
  world.say("remove object it");
  EXPECT_TRUE(step_until_all_arrive(world, 300));
}

}  // namespace
}  // namespace throng::tests
