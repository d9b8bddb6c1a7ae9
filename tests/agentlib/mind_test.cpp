// The layers of a mind, in running scenes.

#include "tests/agentlib/minded.h"

namespace throng::tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A blueprint `own`, whose one behaviour has that script.
OwnFiles mind_that_does(const std::string& script, const std::string& more = "") {
  return OwnFiles({{"own.blueprint.toml", "behaviours = ['plan']\n" + more},
                   {"plan.behaviour.toml", "script = 'plan.lua'\nneeds.legs = 1\nvariables.n = 0"},
                   {"plan.lua", script}});
}

TEST(Minds, PathsBendAroundSomebodyWhoBecomesAnnoying) {
  Scene scene(example_named("annoyance"));
  const auto nearest_pass = [&](Tick ticks) {
    float least = infinity;
    for (Tick tick = 0; tick < ticks; ++tick) {
      scene.step();
      const std::vector<Vec2> all = scene.positions();
      for (const Vec2 other : std::span(all).subspan(1)) {
        least = std::min(least, distance(other, all.front()));
      }
    }
    return least;
  };
  EXPECT_LT(nearest_pass(700), 1);
  scene.say("set the annoying of person 0 to 1");
  scene.step(100);
  EXPECT_GT(nearest_pass(1600), 2.5);
  EXPECT_EQ(scene.crowds.trips().arrived, 200);
  EXPECT_THAT(scene.events_of("stuck"), IsEmpty());
}

TEST(Minds, NobodyIsHeldInACornerByTheirVotes) {
  Scene scene(walled_yard_with(2, thinker("bystander", "attributes.annoying = 1", {21, 10.9F}) +
                                      crossing_to("east", 12, "mind = 'passer_by'")));
  EXPECT_TRUE(scene.step_until([&] { return scene.crowds.trips().arrived == 12; }, 1200));
}

TEST(Minds, ATiredCommuterSlowsRestsFleesAndResumes) {
  Scene scene(example_named("tired-commuter"));
  scene.step(20);
  const float fresh = speed_over(scene, 30);
  scene.step(500);
  EXPECT_LT(speed_over(scene, 30), 0.85 * fresh);
  ASSERT_TRUE(scene.step_until([&] { return scene.people()[0].pose() == agentlib::Pose::seated; },
                               1200 - scene.tick));
  EXPECT_EQ(speed_over(scene, 1200 - scene.tick), 0);
  scene.step(390);
  EXPECT_GT(distance(scene.positions()[0], {95, 20}), 20);
  EXPECT_TRUE(scene.step_until(
      [&] { return scene.crowds.trips().arrived > 0 && scene.positions()[0].x > 132; }, 2000));
  EXPECT_THAT(whats_of(scene, "concern"), ElementsAre("fatigue", "fear", "fatigue", "own plan"));
}

TEST(Minds, SomebodyWhoTiresFastDoesNotKeepGoingBackToOneBench) {
  Scene scene(fmt::format("[city]\nwalkable = {}\n", wkt_box(0, 0, 250, 20)) +
              in_the_middle("bench") +
              thinker("commuter", "goal = [245, 10]\nattributes = {fatigue = 0.6, exertion = 13}"));
  EXPECT_TRUE(scene.step_until([&] { return scene.positions()[0].x > 240; }, 12000));
}

TEST(Minds, SomebodyOnThePhoneWalksOnButSlower) {
  Scene scene(yard_with(thinker("commuter", "goal = 'east'")));
  scene.step(20);
  const float usual = speed_over(scene, 20);
  scene.say("tell person 0 call");
  scene.step(20);
  EXPECT_NEAR(speed_over(scene, 30) / usual, 0.6, 0.03);
  EXPECT_EQ(scene.crowds.minds().thought_of(mind_of(scene)), "On the phone");
}

TEST(Minds, AStressDemonHoldsUntilItsStressHasFallenByItsRecovery) {
  const OwnFiles files(
      {{"cell.domain.toml", "[[attribute]]\nname = 'charge'\nvalue = 1\noptimum = 1"},
       {"flat.demon.toml",
        "kind = 'stress'\nattribute = 'charge'\nthreshold = 0.8\nmaximum = 0.3\nloudness = 1\n"
        "recovery = 50"},
       {"own.blueprint.toml", "demons = ['flat']"}});
  Scene scene(files.yard_with_minds(thinker("own")));
  for (const auto& [charge, level] :
       {std::pair{0.9, 0.0}, {0.55, 0.5}, {0.4, 0.8}, {0.55, 0.8}, {0.65, 0.3}, {0.1, 1.0}}) {
    scene.say(fmt::format("set the charge of person 0 to {}", charge));
    scene.step(2);
    EXPECT_NEAR(mind_of(scene).demons.back().level, level, 1e-5) << charge;
  }
}

TEST(Minds, AnOperatorComesBeforeFearAndFatigue) {
  Scene scene(yard_with(thinker("commuter", "goal = 'east'\nattributes.fatigue = 1")));
  scene.say("take over person 0");
  scene.say("start event alarm at 5, 12 radius 10");
  scene.step(10);
  EXPECT_LT(speed_over(scene, 100), 0.01);
  scene.say("person 0: steer 1, 0");
  scene.step(10);
  EXPECT_NEAR(speed_over(scene, 20), 1, 0.05);
  scene.say("hand back person 0");
  scene.step(20);
  EXPECT_EQ(whats_of(scene, "concern").back(), "fear");
}

TEST(Minds, AMessageThatAStateDoesNotHandleGoesToItsParent) {
  const OwnFiles files = mind_that_does(R"(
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
  Scene scene(files.yard_with_minds(thinker("own")));
  for (const char* message : {"a", "b with 7", "c", "d", "a", "e with \"done\""}) {
    scene.step(2);
    scene.say(std::string("tell person 0 ") + message);
  }
  scene.step(2);
  EXPECT_THAT(whats_of(scene, "printed"),
              ElementsAre("into outer", "inner a", testing::MatchesRegex("outer b.7"), "root c",
                          "out of outer", "done"));
}

TEST(Minds, MessagesGoToOneToSeveralToThoseInRangeAndToAll) {
  const OwnFiles files = mind_that_does(R"(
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
  Scene scene(files.yard_with_minds(
      "[[crowd]]\npositions = [[5, 10], [8, 10], [11, 10], [30, 10]]\nmind = 'own'"));
  scene.step(20);
  EXPECT_THAT(whats_of(scene, "printed"), ElementsAre("1 several", "1 near", "1 all", "2 near",
                                                      "2 all", "3 one", "3 several", "3 all"));
}

TEST(Minds, OneThatSleepsCostsNothingAndHowOftenOneThinksIsAdjustable) {
  const OwnFiles files =
      mind_that_does("function run(self) self:sleep(60) self:wait() end", "processes = ['tiring']");
  Scene scene(files.yard_with_minds(thinker("own")));
  const auto thoughts_in = [&](Tick ticks) {
    scene.step(5);
    const std::uint64_t before = scene.crowds.minds().thoughts();
    scene.step(ticks);
    return scene.crowds.minds().thoughts() - before;
  };
  EXPECT_EQ(thoughts_in(590), 0);
  scene.step(10);
  EXPECT_EQ(thoughts_in(100), 10);
  scene.say("set the think_every of person 0 to 0.2 s");
  EXPECT_EQ(thoughts_in(100), 50);
}

TEST(Minds, AfterAnInterruptionAPlanChecksItsGoal) {
  const OwnFiles files = mind_that_does(R"(
function run(self) self:go_to("east") print("east") self:wait() end
function check(self) if self.n > 0 then return "back" end end
function on_cancel(self) self.n = 1 end
back = {}
function back.run(self) self:go_to("west") print("west") self:wait() end)");
  for (const bool is_cancelled : {false, true}) {
    Scene scene(files.yard_with_minds(thinker("own")));
    scene.step(50);
    scene.say("person 0: halt");
    scene.step(20);
    if (is_cancelled) scene.say("tell person 0 cancel");
    EXPECT_LT(speed_over(scene, 20), 0.01);
    scene.say("release person 0");
    scene.step(400);
    EXPECT_THAT(whats_of(scene, "printed"), ElementsAre(is_cancelled ? "west" : "east"));
  }
}

TEST(Minds, UsersOwnGeneratorsProcessesAndBehavioursAreFoundFromTheBlueprint) {
  const OwnFiles files(
      {{"taste.domain.toml", "[[attribute]]\nname = 'art/longing'\ntolerance = 0.1\nspread = 0.05"},
       {"seat.generator.toml",
        "senses = 'objects'\nwhat = 'rest'\nrange = 30\nscript = 'seat.lua'"},
       {"seat.lua", "function strength(self, seat) if seat.distance > 4 then return 1 end end"},
       {"pull.process.toml", "script = 'pull.lua'"},
       {"pull.lua",
        "function on_seat(self, seat)\n self:set('longing', seat.strength)\n"
        " self:start('approach', {longing = -1})\nend"},
       {"own.blueprint.toml", "processes = ['pull']\nthink_every = 0.2"}});
  Scene scene(files.yard_with_minds(in_the_middle("bench") + thinker("own")));
  scene.step(300);
  EXPECT_THAT(whats_of(scene, "error"), IsEmpty());
  EXPECT_NEAR(distance(scene.positions()[0], {20, 10}), 3.7, 0.6);
  EXPECT_EQ(attribute_of(scene, "taste/art/longing"), 1);
}

TEST(Minds, AFailingScriptNamesItsLineAndLeavesTheRestOfTheMind) {
  for (const auto& [fault, words] : {std::pair{"while true do end", "instructions"},
                                     {"self:get('hungre')", "no attribute"},
                                     {"self:go_to({x = 1e99, y = 0})", "outside the city"},
                                     {"self.m = 1", "no variable"},
                                     {"self:message('nobody', 'x')", "a message goes to"}}) {
    const OwnFiles files = mind_that_does(fmt::format("function run(self)\n  {}\nend", fault));
    Scene scene(files.yard_with_minds(thinker("own", "goal = 'east'")));
    EXPECT_TRUE(scene.step_until([&] { return scene.crowds.trips().arrived == 1; }, 400)) << fault;
    EXPECT_THAT(whats_of(scene, "error"),
                ElementsAre(testing::AllOf(HasSubstr("plan.lua:2:"), HasSubstr(words))));
  }
}

TEST(Minds, MessagesThatComeTogetherEachEndAWait) {
  const OwnFiles files = mind_that_does(
      "function run(self) print(self:wait_for('a').value, self:wait_for('a').value,\n"
      " self:wait_for('b').value) self:wait() end");
  Scene scene(files.yard_with_minds(thinker("own")));
  scene.step(2);
  for (const char* message : {"a with 1", "a with 2", "b with 3"}) {
    scene.say(std::string("tell person 0 ") + message);
  }
  scene.step(5);
  EXPECT_THAT(whats_of(scene, "printed"), ElementsAre(testing::MatchesRegex("1.2.3")));
}

TEST(Minds, ACrowdThatAllCallToAllIsCutShort) {
  const OwnFiles files = mind_that_does(
      "function run(self) for _ = 1, 60 do self:message('all', 'hey') end\n"
      " self:wait() end");
  Scene scene(files.yard_with_minds(
      fmt::format("[[crowd]]\npeople = 200\narea = {}\nmind = 'own'", wkt_box(1, 1, 39, 19))));
  scene.step(3);
  EXPECT_THAT(whats_of(scene, "error"), ElementsAre(HasSubstr("2000 were dropped")));
}

TEST(Minds, WhatSomebodyCarriesOutlastsTheirMind) {
  const OwnFiles files = mind_that_does("function run(self) self:consume('bread') self:wait() end",
                                        "goods = {bread = 5}");
  const std::string scenario = files.yard_with_minds(thinker("own"));
  Scene scene(scenario);
  scene.step(2);
  scene.say("set the mind of person 0 to none");
  scene.step(2);
  Scene restored(scenario, scene);
  restored.say("set the mind of person 0 to own");
  restored.step(2);
  EXPECT_EQ(mind_of(restored).purse.at("bread"), 3);
}

TEST(Minds, OnlySettingTheMindRenewsOneThatHasFailed) {
  const OwnFiles files = mind_that_does("function run(self) self:think_every(7) error('x') end");
  Scene scene(files.yard_with_minds(thinker("own", "think_every = 1")));
  scene.step(2);
  scene.say("set the speed of person 0 to 1");
  scene.step(2);
  EXPECT_EQ(scene.events_of("error").size(), 1);
  EXPECT_EQ(mind_of(scene).think_every, 70);
  scene.say("set the mind of person 0 to own");
  scene.step(2);
  EXPECT_EQ(scene.events_of("error").size(), 2);
}

TEST(Minds, SomebodyWhoHasFledRunsAgainFromASecondAlarm) {
  Scene scene(fmt::format("[city]\nwalkable = {}\n", wkt_box(0, 0, 200, 20)) +
              thinker("commuter", "", {25, 10}));
  scene.say("start event alarm at 20, 10 radius 10");
  scene.step(300);
  const Vec2 refuge = scene.positions()[0];
  ASSERT_GT(refuge.x, 35);
  scene.say(fmt::format("start event alarm at {}, {} radius 10", refuge.x - 2, refuge.y));
  scene.step(300);
  EXPECT_GT(distance(scene.positions()[0], refuge), 12);
}

TEST(Minds, AnAppointmentAtAPlaceThatTheyLackIsPassedOver) {
  Scene scene(
      "[run]\nstart = '08:00'\n" +
      yard_with(thinker("plain",
                        "schedule = [{at = '07:00', go = 'east'}, {at = '07:30', go = 'work'}]")));
  scene.step(400);
  EXPECT_GT(scene.positions()[0].x, 35);
}

TEST(Minds, SomebodyCalledAwayFromAPlaceThatThenClosesGoesBackOnceItReopens) {
  Scene scene("[run]\nstart = '08:00'\n" +
              yard_with(thinker("plain", "schedule = [{at = '07:00', go = 'east'}]")));
  scene.step(400);
  scene.say("person 0: go to west");
  scene.step(400);
  scene.say("close east");
  scene.say("release person 0");
  scene.step(100);
  EXPECT_LT(scene.positions()[0].x, 10);
  scene.say("reopen east");
  EXPECT_TRUE(scene.step_until([&] { return scene.positions()[0].x > 35; }, 3600));
}

TEST(Minds, OwnPartsCanBuildOnStockOnesAndShareTheirWords) {
  const OwnFiles files(
      {{"metal.domain.toml", "[[attribute]]\nname = 'fatigue'\nvalue = 0.1"},
       {"commuter.blueprint.toml",
        "like = 'commuter'\ndomains = ['metal']\nattributes.'body/fatigue' = 0.25"}});
  Scene scene(files.yard_with_minds(thinker("commuter")));
  scene.step();
  EXPECT_FLOAT_EQ(attribute_of(scene, "metal/fatigue"), 0.1F);
  EXPECT_NEAR(attribute_of(scene, "body/fatigue"), 0.25, 0.01);
  EXPECT_EQ(attribute_of(scene, "fear"), 0);
}

TEST(Minds, AnObjectThatNobodyUsesCanBeFoundAndToldByName) {
  const OwnFiles files = mind_that_does(
      "function run(self) print(self:find('signpost').name) self:message('Sign', 'hey') "
      "print('sent')\n"
      " self:wait() end");
  Scene scene(files.yard_with_minds(
      "[[object]]\nkind = 'signpost'\nname = 'Sign'\nat = [30, 10]\n" + thinker("own")));
  scene.step(3);
  EXPECT_THAT(whats_of(scene, "printed"), ElementsAre("Sign", "sent"));
}

TEST(Minds, AFaultyFileIsRefusedWithItsLine) {
  const auto refusal_with = [](const std::string& name, const std::string& text) {
    const OwnFiles files({{name, text}});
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
    const std::string scenario = example_named(name);
    Scene scene(scenario);
    for (int round = 0; round < 8; ++round) {
      scene.step(97);
      Scene restored(scenario, scene);
      scene.step(130);
      restored.step(130);
      ASSERT_TRUE(scene.state() == restored.state()) << name << " at tick " << scene.tick;
    }
  }
}

}  // namespace
}  // namespace throng::tests
