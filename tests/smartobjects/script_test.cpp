// Users' own kinds: their files, and what their scripts can and cannot do.

#include "smartobjects/kinds/script_names.h"
#include "tests/support/object_test_world.h"

namespace throng::tests {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

UserFiles gadget_that_does(const std::string& body, const std::string& other_functions = "") {
  return UserFiles(
      {{"gadget.toml",
        "script = 'gadget.lua'\nstates = ['idle', 'busy']\nslots.count = 1\nsettings.limit "
        "= 3\nvariables.result = ''\nvariables.log = {}\n[[behaviour]]\nname = 'try'"},
       {"gadget.lua",
        "function try(self, user)\n  user:take_slot()\n  " + body + "\nend\n" + other_functions}});
}

std::string two_users() {
  return object_in_middle("gadget") +
         "[[crowd]]\npositions = [[22, 10], [24, 10]]\n"
         "goals = [{on_arrival = 'use', object = 'gadget'}, 'east']";
}

TEST(Scripts, ThatFailNameTheirLineAndFreeTheirUserAndTheRunGoesOn) {
  const std::map<std::string, std::string> faults{
      {"io.open('x')", "nothing called io"},
      {"os.execute('true')", "nothing called os"},
      {"require('os')", "nothing called require"},
      {"load('return 1')", "nothing called load"},
      {"debug.sethook()", "nothing called debug"},
      {"pcall(error)", "nothing called pcall"},
      {"while true do end", "instructions"},
      {"local s = 'x' while true do s = s .. s end", "memory"},
      {"local s = ('x'):rep(1 << 30)", "memory"},
      {"local function f() return 1 + f() end f()", "memory|instructions|overflow"},
      {"while true do self.result = 'x' end", "calls|instructions"},
      {"local t = {} for i = 40, 0, -1 do t[1 << i] = true end for i = 1, 1e9 do table.insert(t, "
       "1, i) end",
       "instructions"},
      {"self:report('arrived')", "only the engine"},
      {"print(math.exp(1))", "no math.exp"},
      {"print('fine', {1}) user:wiat(1)", "did you mean \"wait\""},
      {"string.len = nil", "cannot be changed"},
      {"self.limit = 4", "cannot change self.limit"},
      {"self.state = 'bussy'", "did you mean \"busy\""},
      {"self.ressult = 1", "did you mean \"result\""},
      {"self.log = {f = type}", "only numbers"},
      {"user:wait(0 / 0)", "not finite"},
      {"user:go_to('x', 1)", "argument 1 of go_to"},
      {"user.wait(1)", "with a colon"},
      {"user:perform('jig')", "jig"},
      {"error('out of stock')", "out of stock"}};
  for (const auto& [line, words] : faults) {
    SCOPED_TRACE(line);
    const UserFiles kinds = gadget_that_does(line);
    TestWorld world(kinds.yard_with_objects(two_users()));
    world.step(300);
    ASSERT_THAT(world.events_of("error"), SizeIs(2));
    EXPECT_THAT(world.events_of("error")[0].why, HasSubstr("gadget.lua:3: "));
    EXPECT_THAT(world.events_of("error")[0].why, ContainsRegex(words));
    EXPECT_GT(bounds_of(world.positions()).low.x, 35);
  }
}

TEST(Scripts, AFailingRoutinePutsItsObjectOutOfOrderUntilItIsConfigured) {
  const UserFiles kinds =
      gadget_that_does("",
                       "function run(self)\n  self:wait(1)\n  assert(self.limit "
                       "> 3, 'too low')\n  self.result = 'fine'\nend");
  TestWorld world(kinds.yard_with_objects(object_in_middle("gadget")));
  world.step(50);
  EXPECT_EQ(world.object("it").fault, "gadget.lua:7: too low");
  EXPECT_THAT(world.events_of("error"), SizeIs(1));
  world.say("set the limit of object it to 4");
  world.step(50);
  EXPECT_THAT(world.object("it").fault, IsEmpty());
  EXPECT_EQ(world.value_of("it", "result"), "fine");
}

TEST(Scripts, KeepTheirLocalsAndTheirDrawsAcrossACheckpoint) {
  const UserFiles kinds = gadget_that_does(R"(
    local draws = {}
    for _, key in ipairs{"pear", "apple", "fig"} do
      draws[key] = math.random(1000)
      user:go_to(2 + math.sin(draws[key]), 0)
      user:wait(math.random() + 0.5)
    end
    for key, draw in pairs(draws) do table.insert(self.log, key .. draw) end)");
  const std::string scenario = kinds.yard_with_objects(two_users());
  TestWorld world(scenario);
  expect_to_survive_checkpoints(scenario, world, 300, 7);
  EXPECT_THAT(world.events_of("error"), IsEmpty());
  EXPECT_THAT(world.value_of("it", "log"),
              ContainsRegex("apple[0-9]+.*fig.*pear.*apple.*fig.*pear[0-9]+"));
}

TEST(Scripts, DoNotDependOnLuasHashesOrItsCollector) {
  const UserFiles kinds =
      gadget_that_does(R"(
    local function deep(n) return n > 0 and 1 + deep(n - 1) or 0 end
    self.log = {a = {1}, b = {2}, c = {3}, d = {4}}
    self.log = {left = self.log.a, right = self.log.b, up = self.log.c, down = self.log.d}
    for round = 1, 150 do deep(2000) user:wait(0.1) end)",
                       "function run(self) local t = {} for i = 1, 5000 do t[i] = {} end end");
  const std::string scenario = kinds.yard_with_objects(two_users());
  TestWorld world(scenario);
  TestWorld twin(scenario);
  expect_to_survive_checkpoints(scenario, world, 200, 50);
  twin.step(200);
  EXPECT_TRUE(twin.state() == world.state());
  EXPECT_THAT(world.events_of("error"), IsEmpty());
}

TEST(Scripts, AFailedPlanIsToldToLetGoOfWhatItHeld) {
  const UserFiles kinds = gadget_that_does("self.state = 'busy' slip()",
                                           "function on_interrupt(self) self.state = 'idle' end");
  TestWorld world(kinds.yard_with_objects(two_users()));
  world.step(100);
  EXPECT_THAT(world.events_of("error"), SizeIs(2));
  EXPECT_EQ(world.value_of("it"), "idle");
}

TEST(Scripts, HaveEveryMethodThatIsListed) {
  for (const auto& [handle, names] : smartobjects::script_methods()) {
    for (const std::string& name : names) {
      const UserFiles kinds =
          gadget_that_does(fmt::format("self:report('tried') {}:{}()", handle, name));
      TestWorld world(kinds.yard_with_objects(two_users()));
      EXPECT_TRUE(world.step_until([&] { return !world.events_of("tried").empty(); }, 50)) << name;
    }
  }
}

TEST(Scripts, HearOfThoseWhoComeAndGoAndOfInterruptions) {
  const UserFiles kinds(
      {{"eye.toml", "script = 'eye.lua'\nsensor.radius = 3\n[[behaviour]]\nname = 'stare'"},
       {"eye.lua", R"(
    function init(self) self:report("woke") end
    function stare(self, user) user:go_to(1, 0) user:wait(1000) end
    function on_enter(self, person) self:report("came", person) end
    function on_leave(self, person) self:report("went", person) end
    function on_interrupt(self, person) self:report("fled", person) end)"}});
  TestWorld world(
      kinds.yard_with_objects(object_in_middle("eye") + "[[crowd]]\npositions = [[30, 10]]"));
  world.say("person 0: use the eye");
  world.step(200);
  world.say("start event alarm at 20, 10 radius 5");
  world.step(300);
  std::vector<std::string> types;
  for (const auto& event : world.events) {
    if (event.type.size() == 4 && types.size() < 4) types.push_back(event.type);
  }
  EXPECT_THAT(types, ElementsAre("woke", "came", "fled", "went"));
}

TEST(ObjectFiles, AreRefusedWithTheirLineAndTheCause) {
  const std::map<std::string, std::string> faults{
      {"[[part]]\nshape = 'spere'", "thing.toml:3.*did you mean \"sphere\""},
      {"[[part]]\nparent = 'lid'", "thing.toml:3.*lid"},
      {"[[part]]\nmesh = 'none.obj'", "thing.toml:3.*none.obj"},
      {"[[part]]\nshape = 'box'\nsize = 'widht'\n[settings]\nwidth = 1",
       "thing.toml:4.*did you mean \"width\""},
      {"[[command]]\nname = 'go'\naction = 'slide'\npart = 'lid'", "thing.toml:4.*slide"},
      {"script = 'good.lua'\n[[behaviour]]\nname = 'sitt'", "thing.toml:4.*did you mean \"sit\""},
      {"script = 'good.lua'", "thing.toml:2.*sit is no behaviour"},
      {"script = 'bad.lua'", "bad.lua:2"},
      {"[[rule]]\nthen = [{sned = 1}]", "thing.toml:3.*did you mean \"send\""},
      {"[[rule]]\nif = {state = 'idel'}\nthen = [{wait = 1}]",
       "thing.toml:3.*did you mean \"idle\""},
      {"[[port]]\nname = 'p'\ndirection = 'out'\ntype = 'integer'\n[[rule]]\nthen = [{send = 'x', "
       "port = 'p'}]",
       "thing.toml:7.*integer"},
      {"[sensors]", "thing.toml:2.*did you mean \"sensor\""}};
  for (const auto& [text, pattern] : faults) {
    const UserFiles kinds({{"thing.toml", "description = 'A thing.'\n" + text},
                           {"good.lua", "function sit(self, user) end"},
                           {"bad.lua", "function run(self)\n  if then\nend"}});
    EXPECT_THAT(refusal_of([&] { spec_of(kinds.yard_with_objects("")); }), ContainsRegex(pattern));
  }
}

TEST(ObjectFiles, GiveTheSameRunHoweverTheyWereSaved) {
  const auto result = [](const std::string& description, const std::string& script) {
    const UserFiles kinds({{"gadget.toml", description}, {"gadget.lua", script}});
    TestWorld world(kinds.yard_with_objects(two_users()));
    world.step(200);
    EXPECT_EQ(world.object("it").uses, 2);
    return world.fingerprint;
  };
  EXPECT_EQ(result("script = 'gadget.lua'\n[[behaviour]]\nname = 'try'",
                   "function try(self, user)\n  user:wait(2)\nend"),
            result("\xef\xbb\xbfScript = “gadget.lua”\r\n[[Behaviour]]\r\nNAME = 'Try'\r\n",
                   "\xef\xbb\xbf"
                   "function try(self, user)\r\n  user:wait(2)\r\nend\r\n"));
}

}  // namespace
}  // namespace throng::tests
