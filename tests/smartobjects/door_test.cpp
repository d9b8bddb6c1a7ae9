// The stock objects that stand across people's way.

#include "tests/smartobjects/yard.h"

namespace throng::tests {
namespace {

using agentlib::Presence;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

/// Steps until a door has closed again, and returns the states that it went through.
std::vector<std::string> states_of(Scene& scene, const std::string& door) {
  std::vector<std::string> states;
  const auto is_over = [&] {
    if (states.empty() || states.back() != scene.value_of(door))
      states.push_back(scene.value_of(door));
    return states.size() > 1 && states.back() == "closed";
  };
  EXPECT_TRUE(scene.step_until(is_over, 3000));
  return states;
}

/// Steps until all have arrived, and calls `visit` with each who goes over the line x = `line`.
void watch_the_line(Scene& scene, float line, Tick most, auto&& visit) {
  std::vector<Vec2> before = scene.positions();
  const auto is_over = [&] {
    const std::vector<Vec2> now = scene.positions();
    for (std::size_t index = 0; index < now.size(); ++index) {
      if ((now[index].x < line) != (before[index].x < line)) visit(index, now[index].x > line);
    }
    before = now;
    return scene.crowds.trips().arrived == now.size();
  };
  EXPECT_TRUE(scene.step_until(is_over, most));
}

TEST(AutomaticDoor, OpensLetsAPersonIntoAShopAndCloses) {
  Scene scene("[run]\ntown = 3");
  const std::string door = "door 1 (Town Market)";
  scene.say("create group G of 1 at the museum");
  scene.say("group G: go to the supermarket");
  EXPECT_THAT(states_of(scene, door),
              ElementsAre("closed", "opening", "open", "closing", "closed"));
  EXPECT_EQ(scene.count(Presence::indoors), 1);
  EXPECT_EQ(scene.object(door).uses, 1);

  scene.say("group G: go to the museum");
  EXPECT_THAT(states_of(scene, door),
              ElementsAre("closed", "opening", "open", "closing", "closed"));
  EXPECT_EQ(scene.count(Presence::outdoors), 1);
  EXPECT_EQ(scene.object(door).uses, 2);
}

TEST(AutomaticDoor, NobodyGetsInWhileItIsShut) {
  const OwnFiles kinds(
      {{"automatic_door.toml",
        "states = ['closed', 'open']\n[barrier]\nsize = [0.3, 2]\nopen = 'open'"}});
  const std::string yard = kinds.yard("");
  Scene scene(yard.substr(0, yard.find("[city]")) + "town = 3");
  scene.say("create group G of 1 at the museum");
  scene.say("group G: go to the supermarket");
  scene.step(4000);
  EXPECT_LT(distance(scene.positions().at(0), scene.object("door 1").position.point), 1.5F);
  EXPECT_THAT(scene.events_of("stuck"), SizeIs(1));
  EXPECT_EQ(scene.population.explain_standstill({0}), "the door is shut");

  scene.say("set the state of object door 1 to open");
  EXPECT_TRUE(scene.step_until([&] { return scene.count(Presence::indoors) == 1; }, 100));
}

class AnyDoor : public testing::TestWithParam<const char*> {};

TEST_P(AnyDoor, LetsEverybodyThroughBothWaysAndOnlyOnceItHasOpened) {
  const std::string mix = "mix = {adult = 4, child = 1, senior = 1, wheelchair = 1}";
  Scene scene(walled_yard_with(1.6, in_the_middle(GetParam(), "width = 1.6") +
                                        crossing_to("east", 10, mix) +
                                        crossing_to("west", 10, mix)));
  watch_the_line(scene, 20, 1500,
                 [&](std::size_t, bool) { EXPECT_EQ(scene.value_of("it"), "open"); });
  EXPECT_THAT(scene.events_of("error"), IsEmpty());
  EXPECT_TRUE(scene.step_until([&] { return scene.value_of("it") == "closed"; }, 100));
}

TEST_P(AnyDoor, ServesAsABuildingsEntranceInAndOut) {
  Scene scene(fmt::format(
      "[run]\ntown = 3\n[[object]]\nname = 'it'\nkind = '{}'\nentrance = 'museum'", GetParam()));
  scene.say("create group G of 3 at the park");
  scene.say("group G: go to the museum");
  EXPECT_TRUE(scene.step_until([&] { return scene.count(Presence::indoors) == 3; }, 4000));
  EXPECT_TRUE(scene.step_until([&] { return scene.value_of("it") == "closed"; }, 100));
  scene.say("group G: go to the park");
  EXPECT_TRUE(scene.step_until([&] { return scene.count(Presence::outdoors) == 3; }, 200));
  EXPECT_THAT(scene.events_of("opened"), SizeIs(2));
  EXPECT_EQ(scene.object("it").uses, 6);
}

TEST_P(AnyDoor, IsNotJammedBySeveralWhoAreSentToItAtOnce) {
  Scene scene(walled_yard_with(1.6, in_the_middle(GetParam()) +
                                        "[[crowd]]\npositions = [[23, 9], [23, 10], [23, 11]]\n"
                                        "goals = [{on_arrival = 'use', object = 'it'}, 'west']"));
  EXPECT_TRUE(scene.step_until([&] { return bounds_of(scene.positions()).high.x < 10; }, 600));
}

TEST_P(AnyDoor, OpensSoonWhateverTheCrowd) {
  for (int seed = 1; seed <= 5; ++seed) {
    Scene scene(fmt::format("[run]\nseed = {}\n", seed) +
                walled_yard_with(1.2, in_the_middle(GetParam()) +
                                          "[[crowd]]\npeople = 60\ngoal = 'east'\narea = " +
                                          wkt_box(12, 6, 19, 14)));
    EXPECT_TRUE(scene.step_until([&] { return scene.value_of("it") == "open"; }, 90)) << seed;
  }
}

INSTANTIATE_TEST_SUITE_P(Stock, AnyDoor,
                         testing::Values("automatic_door", "button_door", "hinged_door"));

TEST(ButtonDoor, TheFirstToComeReachesAndPressesAndTheOthersWait) {
  Scene scene(walled_yard_with(
      1.2, in_the_middle("button_door") + crossing_to("east", 3, "group_size = 3")));
  ASSERT_TRUE(scene.step_until([&] { return !scene.events_of("pressed").empty(); }, 300));
  int hands = 0;
  for (const agentlib::Person& person : scene.people()) {
    if (!person.task() || !person.task()->arm) continue;
    ++hands;
    EXPECT_EQ(person.task()->arm->share_at(scene.tick), 1);
    EXPECT_EQ(person.task()->arm->grip, agentlib::Grip::point);
    EXPECT_TRUE(person.task()->arm->is_left) << "from behind, the button is on their left";
  }
  EXPECT_EQ(hands, 1);
  EXPECT_THAT(states_of(scene, "it"),
              ElementsAre("approached", "opening", "open", "closing", "closed"));
  EXPECT_TRUE(all_arrive(scene, 300));
  EXPECT_THAT(scene.events_of("pressed"), SizeIs(1));
}

TEST(ButtonDoor, IsFreeForTheNextIfItsUserIsCalledAway) {
  Scene scene(walled_yard_with(1.2, in_the_middle("button_door") + crossing_to("east", 1)));
  ASSERT_TRUE(scene.step_until([&] { return scene.value_of("it") == "approached"; }, 300));
  scene.say("person 0: go to west");
  scene.step(30);
  EXPECT_EQ(scene.value_of("it"), "closed");
  EXPECT_FALSE(scene.people()[0].is_lent());
  EXPECT_THAT(scene.events_of("pressed"), IsEmpty());
}

TEST(Turnstile, PassesPeopleOneAtATimeFromBothSides) {
  Scene scene(walled_yard_with(2, in_the_middle("turnstile") +
                                      crossing_to("east", 14, "mix = {adult = 6, wheelchair = 1}") +
                                      crossing_to("west", 6)));
  std::vector<Tick> passages;
  watch_the_line(scene, 20, 2500, [&](std::size_t person, bool) {
    EXPECT_TRUE(scene.people()[person].is_lent()) << "person " << person << " slipped past";
    passages.push_back(scene.tick);
  });
  ASSERT_THAT(passages, SizeIs(20));
  for (std::size_t index = 1; index < passages.size(); ++index) {
    EXPECT_GE(passages[index] - passages[index - 1], 15);
  }
  EXPECT_EQ(scene.object("it").uses, 20);
}

TEST(TrafficLight, NobodyStepsOffEitherKerbAtRed) {
  const std::string light = in_the_middle(
      "traffic_light", "length = 8, width = 20, cycle = 30, green = 4, clearing = 8, offset = 20");
  for (const float kerb : {16.4F, 23.6F}) {
    Scene scene(yard_with(light + crossing_to("east", 60, "group_size = [1, 2, 3]") +
                          crossing_to("west", 60)));
    int steps = 0;
    watch_the_line(scene, kerb, 2000, [&](std::size_t person, bool goes_east) {
      if (goes_east != (kerb < 20)) return;
      ++steps;
      EXPECT_NE(scene.value_of("it"), "red") << "person " << person << " at tick " << scene.tick;
    });
    EXPECT_GE(steps, 60);
    EXPECT_THAT(scene.events_of("stuck"), IsEmpty());
  }
}

TEST(TrafficLight, WithAButtonItStaysRedUntilOnePersonHasPressed) {
  Scene scene(
      walled_yard_with(4, in_the_middle("traffic_light", "button = true, cycle = 20, green = 8")));
  EXPECT_FALSE(scene.step_until([&] { return scene.value_of("it") != "red"; }, 450));
  scene.say("create group G of 4 at 10, 10");
  scene.say("group G: go to east");
  EXPECT_TRUE(all_arrive(scene, 600));
  EXPECT_THAT(scene.events_of("pressed"), SizeIs(1));
  scene.step(50);
  EXPECT_FALSE(scene.step_until([&] { return scene.value_of("it") != "red"; }, 450));
}

TEST(TrafficLight, CanBeSetByHandAndReleasesPeopleWhenRemoved) {
  Scene scene(
      walled_yard_with(4, in_the_middle("traffic_light", "mode = 'red'") + crossing_to("east", 5)));
  scene.step(900);
  EXPECT_LT(bounds_of(scene.positions()).high.x, 16.6F);
  scene.say("set the mode of object it to green");
  scene.step(2);
  EXPECT_EQ(scene.value_of("it"), "green");
  scene.say("set the mode of object it to red");
  scene.say("remove object it");
  EXPECT_TRUE(all_arrive(scene, 300));
}

}  // namespace
}  // namespace throng::tests
