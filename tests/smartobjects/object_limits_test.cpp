// Objects that ask for too much, and objects that come and go.

#include "tests/support/object_test_world.h"

namespace throng::tests {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

/// The object `it` is a `hog` with that file and script. The object `clock` prints in each tick.
struct HogAndClock {
  HogAndClock(const std::string& file, const std::string& source)
      : kinds({{"hog.toml", "script = 'hog.lua'\nvariables.store = ''\n" + file},
               {"hog.lua", source},
               {"clock.toml", "script = 'clock.lua'\nvariables.ticks = 0"},
               {"clock.lua",
                "function run(self) self.ticks = self.ticks + 1 print(self.ticks) end\n"
                "function on_message(self) for i = 1, 500 do end end"}}) {}

  UserFiles kinds;
  std::string scenario =
      kinds.yard_with_objects(object_in_middle("hog") +
                              "[[object]]\nname = 'clock'\nkind = 'clock'\nat = [5, 5]\n"
                              "[[crowd]]\npositions = [[2, 2], [2, 18]]");
};

/// The hog must fail by `deadline`, and at the same tick on two ranks and across checkpoints.
void expect_hog_to_fail(const HogAndClock& hog, const std::string& cause, Tick deadline) {
  SCOPED_TRACE(cause);
  TestWorld world(hog.scenario);
  const auto run_to_failure = [&](TestWorld& any) {
    return any.step_until([&] { return !any.events_of("error").empty(); }, deadline);
  };
  ASSERT_TRUE(run_to_failure(world));
  EXPECT_THAT(world.events_of("error").front().why, HasSubstr(cause));

  TestWorld spread(hog.scenario, 2);
  run_to_failure(spread);
  EXPECT_EQ(spread.tick, world.tick);

  TestWorld saved(hog.scenario);
  saved.step(world.tick - 1);
  TestWorld restored(hog.scenario, saved);
  restored.step();
  EXPECT_TRUE(restored.state() == world.state());

  world.step(3);
  EXPECT_EQ(world.value_of("clock", "ticks"), std::to_string(world.tick));
  EXPECT_THAT(world.object("clock").fault, IsEmpty());
}

const std::string copies_itself = "[[rule]]\nthen = [{copy = [0, 0]}]";

TEST(GreedyObjects, CannotPrintMuchInAnyNumberOfTicks) {
  expect_hog_to_fail({"", "function run(self) print(('x'):rep(60000)) end"},
                     "printed and reported more than its allowance", 50);
  expect_hog_to_fail({"", "function run(self) for i = 1, 900 do self:report('x') end end"},
                     "printed and reported more than its allowance", 50);
}

TEST(GreedyObjects, CannotFloodOthersWithMessages) {
  expect_hog_to_fail(
      {"", "function run(self) for i = 1, 3000 do self:message('all', 'hey') end end"},
      "more messages than its allowance", 5);
}

TEST(GreedyObjects, CannotMultiplyTheirInstructionsByMessagingThemselves) {
  const HogAndClock hog(
      "port = [{name = 'in', direction = 'in'}, {name = 'out', direction = 'out'}]",
      "function run(self) for i = 1, 200 do self:send('out', 1) end end\n"
      "function on_message(self) for i = 1, 150000 do end end");
  TestWorld world(hog.scenario + "\n[[wire]]\nfrom = 'it.out'\nto = 'it.in'");
  world.step(4);
  EXPECT_THAT(world.object("it").fault, HasSubstr("more instructions than their allowance"));
}

TEST(AnObjectsScript, TakesABurstOfMessagesButNotALastingFlood) {
  const HogAndClock hog(
      "variables.heard = 0\n"
      "port = [{name = 'in', direction = 'in'}, {name = 'out', direction = 'out'}]",
      "local function send(self) for i = 1, 5000 do self:send('out', 1) end end\n"
      "function init(self) send(self) self:wait(1) end\n"
      "function run(self) send(self) end\n"
      "function on_message(self) self.heard = self.heard + 1 end");
  TestWorld world(hog.scenario + "\n[[wire]]\nfrom = 'it.out'\nto = 'it.in'");
  world.step(5);
  EXPECT_EQ(world.value_of("it", "heard"), "5000");
  EXPECT_THAT(world.events_of("dropped"), IsEmpty());
  ASSERT_TRUE(world.step_until([&] { return !world.events_of("dropped").empty(); }, 15));
  EXPECT_THAT(world.object("it").fault, IsEmpty());
}

TEST(GreedyObjects, CannotFillTheWiresWithSlowMessages) {
  const HogAndClock hog(
      "port = [{name = 'in', direction = 'in'}, {name = 'out', direction = 'out'}]",
      "function run(self) local s = ('x'):rep(4000) for i = 1, 200 do self:send('out', s, 1e6) end "
      "end");
  TestWorld world(hog.scenario + "\n[[wire]]\nfrom = 'it.out'\nto = 'it.in'");
  world.step(50);
  EXPECT_THAT(world.object("it").fault, HasSubstr("32 MiB of messages"));
  world.say("send 1 to in of object it");
  EXPECT_THAT(world.events_of("refused"), IsEmpty());
}

TEST(GreedyObjects, CannotCopyThemselvesForEver) {
  const HogAndClock hog(copies_itself, "");
  TestWorld world(hog.scenario);
  world.step(20);
  EXPECT_THAT(world.object("it").fault, HasSubstr("hog.toml:4: the copies of one kind"));
  EXPECT_LT(world.objects.store().ids().size(), 16'500);
  const std::size_t event_count = world.events.size();
  world.step(10);
  EXPECT_EQ(world.events.size(), event_count + 10) << "only the clock prints";
  world.say("place a bench at 30, 5");
  EXPECT_THAT(world.events_of("refused"), IsEmpty());
}

TEST(GreedyObjects, GainNoMemoryByCopyingThemselves) {
  expect_hog_to_fail({copies_itself,
                      "function run(self) local s = ('x'):rep(65000) local t = {} "
                      "for i = 1, 100 do t[i] = s .. i end self:wait(1000) end"},
                     "waiting calls of one script", 10);
}

TEST(RemovedObjects, AreFreedAndTheirIdsAreNotReused) {
  const UserFiles kinds({{"spark.toml",
                          "sensor.radius = 1\nport = [{name = 'in', direction = 'in'}]\n[[rule]]\n"
                          "then = [{broadcast = 1, port = 'in', seconds = 0.1}, {copy = [0, 0]}, "
                          "{destroy = true}]"}});
  const std::string scenario = kinds.yard_with_objects(object_in_middle("spark"));
  TestWorld world(scenario);
  world.step(500);
  const std::size_t size = world.state().size();
  expect_to_survive_checkpoints(scenario, world, 1500, 375);
  EXPECT_GT(world.objects.store().id_count(), 600);
  EXPECT_LT(world.objects.store().ids().size(), 60);
  EXPECT_LT(world.state().size(), size + size / 10);
  EXPECT_THAT(world.events_of("error"), IsEmpty());
}

TEST(RemovedObjects, AreKeptWhileSomebodyIsWalkingToThem) {
  TestWorld world(
      yard_scenario("[[object]]\nname = 'far seat'\nkind = 'bench'\nat = [38, 10]\n"
                    "[[crowd]]\npositions = [[2, 10]]"));
  world.say("person 0: use the bench");
  world.step(30);
  world.say("remove object far seat");
  ASSERT_TRUE(world.step_until([&] { return !world.outcomes.empty(); }, 600));
  EXPECT_EQ(world.objects.store().name_of({0}), "far seat");
  world.say("person 0: go to west");
  world.step(120);
  EXPECT_THAT(world.objects.store().ids(), IsEmpty());
}

TEST(RemovedObjects, LeaveNoWireOrMessageBehind) {
  const UserFiles kinds(
      {{"node.toml",
        "port = [{name = 'in', direction = 'in'}, {name = 'out', direction = "
        "'out'}]\nscript = 'node.lua'"},
       {"node.lua", "function run(self) self:send('out', 1, 60) self:wait(1) end"}});
  const std::string scenario = kinds.yard_with_objects(
      object_in_middle("node") +
      "[[object]]\nname = 'other'\nkind = 'node'\nat = [5, 5]\n"
      "[[wire]]\nfrom = 'it.out'\nto = 'other.in'\n[[wire]]\nfrom = 'other.out'\nto = 'it.in'");
  TestWorld world(scenario);
  world.step(30);
  world.say("remove object other");
  expect_to_survive_checkpoints(scenario, world, 700, 140);
  EXPECT_THAT(world.object("it").wires, IsEmpty());
  EXPECT_THAT(world.objects.wiring().in_flight(), IsEmpty());
  EXPECT_THAT(world.events_of("error"), IsEmpty());
}

TEST(TheLimitOnObjects, RefusesABuildingThatWouldLackItsFittings) {
  TestWorld world(yard_scenario(""));
  agentlib::TrafficObjects& traffic = world.objects.object_queries().traffic;
  while (world.objects.store().has_room_for(2)) {
    traffic.add_vehicle_object("car", {});
  }
  EXPECT_REFUSED(world.say("place a home at 20, 10"), "at most 250000 objects");
  EXPECT_TRUE(world.objects.store().has_room_for(1));
}

TEST(Bodies, CanBeRemovedBeforeTheirFirstCommit) {
  TestWorld world(yard_scenario("[[crowd]]\npositions = [[2, 10]]"));
  agentlib::PresenceCommands& presence = world.population;
  const PersonId id = presence.add_person(world.people().front().group, {}, {});
  presence.place(id);
  presence.remove_person(id);
  presence.commit();
  EXPECT_THAT(world.bodies(), SizeIs(1));
}

}  // namespace
}  // namespace throng::tests
