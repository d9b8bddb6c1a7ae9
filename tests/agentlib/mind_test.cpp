// The layers of a mind, in running scenes.

#include "tests/support/mind_test_world.h"

namespace throng::tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A blueprint `own`, whose one behaviour has that script.
UserFiles mind_that_does(const std::string& script, const std::string& more = "") {
  return UserFiles({{"own.blueprint.toml", "behaviours = ['plan']\n" + more},
                    {"plan.behaviour.toml", "script = 'plan.lua'\nneeds.legs = 1\nvariables.n = 0"},
                    {"plan.lua", script}});
}

TEST(Minds, PathsBendAroundSomebodyWhoBecomesAnnoying) {
  TestWorld world(example_scenario("annoyance"));
  const auto nearest_pass = [&](Tick ticks) {
    float least = infinity;
    for (Tick tick = 0; tick < ticks; ++tick) {
      world.step();
      const std::vector<Vec2> all = world.positions();
      for (const Vec2 other : std::span(all).subspan(1)) {
        least = std::min(least, distance(other, all.front()));
      }
    }
    return least;
  };
  EXPECT_LT(nearest_pass(700), 1);
  world.say("set the annoying of person 0 to 1");
  world.step(100);
  EXPECT_GT(nearest_pass(1600), 2.5);
  EXPECT_EQ(world.crowds.trips().arrived, 200);
  EXPECT_THAT(world.events_of("stuck"), IsEmpty());
}

TEST(Minds, NobodyIsHeldInACornerByTheirVotes) {
  TestWorld world(walled_yard_scenario(
      2, person_with_mind("bystander", "attributes.annoying = 1", {21, 10.9F}) +
             crowd_crossing_to("east", 12, "mind = 'passer_by'")));
  EXPECT_TRUE(world.step_until([&] { return world.crowds.trips().arrived == 12; }, 1200));
}

TEST(Minds, ATiredCommuterSlowsRestsFleesAndResumes) {
  TestWorld world(example_scenario("tired-commuter"));
  world.step(20);
  const float fresh = speed_over(world, 30);
  world.step(500);
  EXPECT_LT(speed_over(world, 30), 0.85 * fresh);
  ASSERT_TRUE(world.step_until([&] { return world.people()[0].pose() == agentlib::Pose::seated; },
                               1200 - world.tick));
  EXPECT_EQ(speed_over(world, 1200 - world.tick), 0);
  world.step(390);
  EXPECT_GT(distance(world.positions()[0], {95, 20}), 20);
  EXPECT_TRUE(world.step_until(
      [&] { return world.crowds.trips().arrived > 0 && world.positions()[0].x > 132; }, 2000));
  EXPECT_THAT(event_details(world, "concern"),
              ElementsAre("fatigue", "fear", "fatigue", "own plan"));
}

TEST(Minds, SomebodyWhoTiresFastDoesNotKeepGoingBackToOneBench) {
  TestWorld world(fmt::format("[city]\nwalkable = {}\n", wkt_box(0, 0, 250, 20)) +
                  object_in_middle("bench") +
                  person_with_mind(
                      "commuter", "goal = [245, 10]\nattributes = {fatigue = 0.6, exertion = 13}"));
  EXPECT_TRUE(world.step_until([&] { return world.positions()[0].x > 240; }, 12000));
}

TEST(Minds, SomebodyOnThePhoneWalksOnButSlower) {
  TestWorld world(yard_scenario(person_with_mind("commuter", "goal = 'east'")));
  world.step(20);
  const float usual = speed_over(world, 20);
  world.say("tell person 0 call");
  world.step(20);
  EXPECT_NEAR(speed_over(world, 30) / usual, 0.6, 0.03);
  EXPECT_EQ(world.crowds.minds().thought_of(mind_of(world)), "On the phone");
}

TEST(Minds, AStressDemonHoldsUntilItsStressHasFallenByItsRecovery) {
  const UserFiles files(
      {{"cell.domain.toml", "[[attribute]]\nname = 'charge'\nvalue = 1\noptimum = 1"},
       {"flat.demon.toml",
        "kind = 'stress'\nattribute = 'charge'\nthreshold = 0.8\nmaximum = 0.3\nloudness = 1\n"
        "recovery = 50"},
       {"own.blueprint.toml", "demons = ['flat']"}});
  TestWorld world(files.yard_with_minds(person_with_mind("own")));
  for (const auto& [charge, level] :
       {std::pair{0.9, 0.0}, {0.55, 0.5}, {0.4, 0.8}, {0.55, 0.8}, {0.65, 0.3}, {0.1, 1.0}}) {
    world.say(fmt::format("set the charge of person 0 to {}", charge));
    world.step(2);
    EXPECT_NEAR(mind_of(world).demons.back().level, level, 1e-5) << charge;
  }
}

TEST(Minds, AnOperatorComesBeforeFearAndFatigue) {
  TestWorld world(
      yard_scenario(person_with_mind("commuter", "goal = 'east'\nattributes.fatigue = 1")));
  world.say("take over person 0");
  world.say("start event alarm at 5, 12 radius 10");
  world.step(10);
  EXPECT_LT(speed_over(world, 100), 0.01);
  world.say("person 0: steer 1, 0");
  world.step(10);
  EXPECT_NEAR(speed_over(world, 20), 1, 0.05);
  world.say("hand back person 0");
  world.step(20);
  EXPECT_EQ(event_details(world, "concern").back(), "fear");
}

TEST(Minds, AMessageThatAStateDoesNotHandleGoesToItsParent) {
  const UserFiles files = mind_that_does(R"(
function run() return "inner" end
function on_c() print("root c") end
outer = {}
function outer.enter() print("into outer") end
function outer.leave() print("out of outer") end
function outer.on_a() print("outer a") end
function outer.on_b(self, message) print("outer b", message.value) end
function outer.on_d() return "other" end
inner = {parent = "outer"}
function inner.run(self) self:wait() end
function inner.on_a() print("inner a") end
function inner.on_b() return false end
other = {}
function other.run(self) print(self:wait_for("e").value) self:wait() end)");
  TestWorld world(files.yard_with_minds(person_with_mind("own")));
  for (const char* message : {"a", "b with 7", "c", "d", "a", "e with \"done\""}) {
    world.step(2);
    world.say(std::string("tell person 0 ") + message);
  }
  world.step(2);
  EXPECT_THAT(event_details(world, "printed"),
              ElementsAre("into outer", "inner a", testing::MatchesRegex("outer b.7"), "root c",
                          "out of outer", "done"));
}

TEST(Minds, MessagesGoToOneToSeveralToThoseInRangeAndToAll) {
  const UserFiles files = mind_that_does(R"(
function run(self)
  self:wait(1)
  if self.id == 0 then
    self:message(3, "hello", "one")
    self:message({1, 3}, "hello", "several")
    self:message({within = 8}, "hello", "near")
    self:message("all", "hello", "all")
  end
  self:wait()
end
function on_hello(self, message) print(self.id .. " " .. message.value) end)");
  TestWorld world(files.yard_with_minds(
      "[[crowd]]\npositions = [[5, 10], [8, 10], [11, 10], [30, 10]]\nmind = 'own'"));
  world.step(20);
  EXPECT_THAT(event_details(world, "printed"), ElementsAre("1 several", "1 near", "1 all", "2 near",
                                                           "2 all", "3 one", "3 several", "3 all"));
}

TEST(Minds, OneThatSleepsCostsNothingAndHowOftenOneThinksIsAdjustable) {
  const UserFiles files =
      mind_that_does("function run(self) self:sleep(60) self:wait() end", "processes = ['tiring']");
  TestWorld world(files.yard_with_minds(person_with_mind("own")));
  const auto thoughts_in = [&](Tick ticks) {
    world.step(5);
    const std::uint64_t before = world.crowds.minds().turn_count();
    world.step(ticks);
    return world.crowds.minds().turn_count() - before;
  };
  EXPECT_EQ(thoughts_in(590), 0);
  world.step(10);
  EXPECT_EQ(thoughts_in(100), 10);
  world.say("set the think_every of person 0 to 0.2 s");
  EXPECT_EQ(thoughts_in(100), 50);
}

TEST(Minds, AfterAnInterruptionAPlanChecksItsGoal) {
  const UserFiles files = mind_that_does(R"(
function run(self) self:go_to("east") print("east") self:wait() end
function check(self) if self.n > 0 then return "back" end end
function on_cancel(self) self.n = 1 end
back = {}
function back.run(self) self:go_to("west") print("west") self:wait() end)");
  for (const bool is_cancelled : {false, true}) {
    TestWorld world(files.yard_with_minds(person_with_mind("own")));
    world.step(50);
    world.say("person 0: halt");
    world.step(20);
    if (is_cancelled) world.say("tell person 0 cancel");
    EXPECT_LT(speed_over(world, 20), 0.01);
    world.say("release person 0");
    world.step(400);
    EXPECT_THAT(event_details(world, "printed"), ElementsAre(is_cancelled ? "west" : "east"));
  }
}

TEST(Minds, UsersOwnGeneratorsProcessesAndBehavioursAreFoundFromTheBlueprint) {
  const UserFiles files(
      {{"taste.domain.toml", "[[attribute]]\nname = 'art/longing'\ntolerance = 0.1\nspread = 0.05"},
       {"seat.generator.toml",
        "senses = 'objects'\nwhat = 'rest'\nrange = 30\nscript = 'seat.lua'"},
       {"seat.lua", "function strength(self, seat) if seat.distance > 4 then return 1 end end"},
       {"pull.process.toml", "script = 'pull.lua'"},
       {"pull.lua",
        "function on_seat(self, seat)\n self:set('longing', seat.strength)\n"
        " self:start('approach', {longing = -1})\nend"},
       {"own.blueprint.toml", "processes = ['pull']\nthink_every = 0.2"}});
  TestWorld world(files.yard_with_minds(object_in_middle("bench") + person_with_mind("own")));
  world.step(300);
  EXPECT_THAT(event_details(world, "error"), IsEmpty());
  EXPECT_NEAR(distance(world.positions()[0], {20, 10}), 3.7, 0.6);
  EXPECT_EQ(attribute_of(world, "taste/art/longing"), 1);
}

TEST(Minds, AFailingScriptNamesItsLineAndLeavesTheRestOfTheMind) {
  for (const auto& [fault, words] : {std::pair{"while true do end", "instructions"},
                                     {"self:get('hungre')", "no attribute"},
                                     {"self:go_to({x = 1e99, y = 0})", "outside the city"},
                                     {"self.m = 1", "no variable"},
                                     {"self:message('nobody', 'x')", "a message goes to"}}) {
    const UserFiles files = mind_that_does(fmt::format("function run(self)\n  {}\nend", fault));
    TestWorld world(files.yard_with_minds(person_with_mind("own", "goal = 'east'")));
    EXPECT_TRUE(world.step_until([&] { return world.crowds.trips().arrived == 1; }, 400)) << fault;
    EXPECT_THAT(event_details(world, "error"),
                ElementsAre(testing::AllOf(HasSubstr("plan.lua:2:"), HasSubstr(words))));
  }
}

TEST(Minds, MessagesThatComeTogetherEachEndAWait) {
  const UserFiles files = mind_that_does(
      "function run(self) print(self:wait_for('a').value, self:wait_for('a').value,\n"
      " self:wait_for('b').value) self:wait() end");
  TestWorld world(files.yard_with_minds(person_with_mind("own")));
  world.step(2);
  for (const char* message : {"a with 1", "a with 2", "b with 3"}) {
    world.say(std::string("tell person 0 ") + message);
  }
  world.step(5);
  EXPECT_THAT(event_details(world, "printed"), ElementsAre(testing::MatchesRegex("1.2.3")));
}

TEST(Minds, ACrowdThatAllCallToAllIsCutShort) {
  const UserFiles files = mind_that_does(
      "function run(self) for _ = 1, 5 do self:message('all', 'hey') end\n"
      " self:wait() end");
  TestWorld world(files.yard_with_minds(
      fmt::format("[[crowd]]\npeople = 800\narea = {}\nmind = 'own'", wkt_box(1, 1, 39, 19))));
  world.step(3);
  // The first 500 use up the deliveries, and the others still get their first message through.
  EXPECT_THAT(event_details(world, "error"), ElementsAre(HasSubstr("1200 were dropped")));
}

TEST(Minds, WhatSomebodyCarriesOutlastsTheirMind) {
  const UserFiles files = mind_that_does("function run(self) self:consume('bread') self:wait() end",
                                         "goods = {bread = 5}");
  const std::string scenario = files.yard_with_minds(person_with_mind("own"));
  TestWorld world(scenario);
  world.step(2);
  world.say("set the mind of person 0 to none");
  world.step(2);
  TestWorld restored(scenario, world);
  restored.say("set the mind of person 0 to own");
  restored.step(2);
  EXPECT_EQ(mind_of(restored).inventory.at("bread"), 3);
}

TEST(Minds, OnlySettingTheMindRenewsOneThatHasFailed) {
  const UserFiles files = mind_that_does("function run(self) self:think_every(7) error('x') end");
  TestWorld world(files.yard_with_minds(person_with_mind("own", "think_every = 1")));
  world.step(2);
  world.say("set the speed of person 0 to 1");
  world.step(2);
  EXPECT_EQ(world.events_of("error").size(), 1);
  EXPECT_EQ(mind_of(world).think_every, 70);
  world.say("set the mind of person 0 to own");
  world.step(2);
  EXPECT_EQ(world.events_of("error").size(), 2);
}

TEST(Minds, SomebodyWhoHasFledRunsAgainFromASecondAlarm) {
  TestWorld world(fmt::format("[city]\nwalkable = {}\n", wkt_box(0, 0, 200, 20)) +
                  person_with_mind("commuter", "", {25, 10}));
  world.say("start event alarm at 20, 10 radius 10");
  world.step(300);
  const Vec2 refuge = world.positions()[0];
  ASSERT_GT(refuge.x, 35);
  world.say(fmt::format("start event alarm at {}, {} radius 10", refuge.x - 2, refuge.y));
  world.step(300);
  EXPECT_GT(distance(world.positions()[0], refuge), 12);
}

TEST(Minds, AnAppointmentAtAPlaceThatTheyLackIsPassedOver) {
  TestWorld world(
      "[run]\nstart = '08:00'\n" +
      yard_scenario(person_with_mind(
          "plain", "schedule = [{at = '07:00', go = 'east'}, {at = '07:30', go = 'work'}]")));
  world.step(400);
  EXPECT_GT(world.positions()[0].x, 35);
}

TEST(Minds, SomebodyCalledAwayFromAPlaceThatThenClosesGoesBackOnceItReopens) {
  TestWorld world(
      "[run]\nstart = '08:00'\n" +
      yard_scenario(person_with_mind("plain", "schedule = [{at = '07:00', go = 'east'}]")));
  world.step(400);
  world.say("person 0: go to west");
  world.step(400);
  world.say("close east");
  world.say("release person 0");
  world.step(100);
  EXPECT_LT(world.positions()[0].x, 10);
  world.say("reopen east");
  EXPECT_TRUE(world.step_until([&] { return world.positions()[0].x > 35; }, 3600));
}

TEST(Minds, OwnPartsCanBuildOnStockOnesAndShareTheirWords) {
  const UserFiles files(
      {{"metal.domain.toml", "[[attribute]]\nname = 'fatigue'\nvalue = 0.1"},
       {"commuter.blueprint.toml",
        "like = 'commuter'\ndomains = ['metal']\nattributes.'body/fatigue' = 0.25"}});
  TestWorld world(files.yard_with_minds(person_with_mind("commuter")));
  world.step();
  EXPECT_FLOAT_EQ(attribute_of(world, "metal/fatigue"), 0.1F);
  EXPECT_NEAR(attribute_of(world, "body/fatigue"), 0.25, 0.01);
  EXPECT_EQ(attribute_of(world, "fear"), 0);
}

TEST(Minds, AnObjectThatNobodyUsesCanBeFoundAndToldByName) {
  const UserFiles files = mind_that_does(
      "function run(self) print(self:find('signpost').name) self:message('Sign', 'hey') "
      "print('sent')\n"
      " self:wait() end");
  TestWorld world(files.yard_with_minds(
      "[[object]]\nkind = 'signpost'\nname = 'Sign'\nat = [30, 10]\n" + person_with_mind("own")));
  world.step(3);
  EXPECT_THAT(event_details(world, "printed"), ElementsAre("Sign", "sent"));
}

TEST(Minds, AFaultyFileIsRefusedWithItsLine) {
  const auto refusal_with = [](const std::string& name, const std::string& text) {
    const UserFiles files({{name, text}});
    return refusal_of([&] { spec_of(files.yard_with_minds("")); });
  };
  for (const auto& [name, text, words] :
       {std::tuple{"a.blueprint.toml", "\nprocesses = ['tirng']", "did you mean \"tiring\""},
        {"a.blueprint.toml", "\nlike = 'a'", "is like itself"},
        {"a.blueprint.toml", "\nattributes.fatigue = 2", "must be from 0 to 1"},
        {"a.demon.toml", "loudness = 1\nkind = 'stress'", "needs one of attribute"},
        {"a.process.toml", "\non = {signal = 'tick', attribute = 'x', adds = 1}", "no attribute"},
        {"a.behaviour.toml", "\nprefers.turn.tolerance = [1, 2, 3]", "one number, or two"},
        {"a.generator.toml", "\nsenses = 'smell'", "people"}}) {
    EXPECT_THAT(refusal_with(name, text),
                testing::AllOf(HasSubstr(std::string(name) + ":2"), HasSubstr(words)));
  }
}

TEST(Minds, ScriptsGoOnAlikeFromACheckpointAtAnyTick) {
  for (const char* name : {"tired-commuter", "supply-chain"}) {
    const std::string scenario = example_scenario(name);
    TestWorld world(scenario);
    for (int round = 0; round < 8; ++round) {
      world.step(97);
      TestWorld restored(scenario, world);
      world.step(130);
      restored.step(130);
      ASSERT_TRUE(world.state() == restored.state()) << name << " at tick " << world.tick;
    }
  }
}

TEST(Minds, AreInvalidWithAnUrgeForAMissingBehaviour) {
  TestWorld world(yard_scenario(person_with_mind("commuter")));
  world.crowds.minds().validate();
  const_cast<mind::Mind&>(mind_of(world)).urges.push_back({99});
  EXPECT_THROW(world.crowds.minds().validate(), AssertionFailure);
}

// Checkpoints of 0.1 depend on this order. To change it, add a step to migration/.
TEST(Minds, KeepTheLayoutThatCheckpointsIndex) {
  const std::vector<mind::SourceFile> files{
      {"d.domain.toml", "attribute = [{name = 'b'}, {name = 'a'}]"},
      {"g.generator.toml", "senses = 'time'"},
      {"x.behaviour.toml", "script = 'x.lua'\nvariables.o = 1"},
      {"y.behaviour.toml", "script = 'x.lua'"},
      {"x.lua", "function run(self) end\nt = {}\nfunction t.run(self) end\ns = {}"},
      {"p.process.toml",
       "on = {signal = 'g', attribute = 'a', adds = 1}\nstart = {behaviour = 'y', expects = {b = "
       "-1}}"},
      {"w.demon.toml", "kind = 'proactive'\nloudness = 1"},
      {"own.blueprint.toml",
       "behaviours = ['x']\ndemons = ['w']\nprocesses = ['p']\nvariables = {n = 1, m = 1}"}};
  EXPECT_EQ(
      mind::Library(files).layout(),
      "d/b d/a; own; d/a d/b; o m n; g; schedule y w x;  #4294967295:; y #1: s t; x #0: s t; ");
}

}  // namespace
}  // namespace throng::tests
