// Minds whose scripts ask for too much.

#include "tests/support/mind_test_world.h"

namespace throng::tests {
namespace {

using testing::Each;
using testing::HasSubstr;
using testing::IsEmpty;

/// That many people have a mind whose plan has that body. One more has a mind that is modest.
struct GreedyMinds {
  GreedyMinds(const std::string& body, int people)
      : files({{"hog.blueprint.toml", "behaviours = ['grab']"},
               {"grab.behaviour.toml", "script = 'grab.lua'\nvariables = {a = 0, b = 0}"},
               {"grab.lua", "function run(self)\n" + body + "\nend"},
               {"modest.blueprint.toml", "behaviours = ['chat']"},
               {"chat.behaviour.toml", "script = 'chat.lua'"},
               {"chat.lua",
                "function run(self) while true do local s = ('x'):rep(50000) "
                "self:report('chatted', s:sub(1, 900)) self:message(0, 'hello') self:wait(0.1) end "
                "end"}}),
        scenario(
            files.yard_with_minds(person_with_mind("modest") +
                                  fmt::format("[[crowd]]\npeople = {}\narea = {}\nmind = 'hog'",
                                              people, wkt_box(7, 1, 39, 19)))) {}

  UserFiles files;
  std::string scenario;
};

void expect_greedy_minds_to_fail(const GreedyMinds& minds, const std::string& cause, Tick ticks) {
  SCOPED_TRACE(cause);
  TestWorld world(minds.scenario);
  expect_to_survive_checkpoints(minds.scenario, world, ticks, ticks / 2);
  EXPECT_THAT(event_details(world, "error"), testing::Not(IsEmpty()));
  EXPECT_THAT(event_details(world, "error"), Each(HasSubstr(cause)));
  EXPECT_THAT(mind_of(world).faults, IsEmpty());
  EXPECT_GE(world.events_of("chatted").size(), ticks - 1);

  TestWorld spread(minds.scenario, 2);
  spread.step(ticks);
  EXPECT_EQ(event_subjects(spread, "error"), event_subjects(world, "error"));
}

TEST(MindLimits, ShareOneAllowanceForEvents) {
  expect_greedy_minds_to_fail({"while true do print(('x'):rep(20000)) self:wait(0.1) end", 20},
                              "grab.lua:2: it has printed and reported more", 10);
}

TEST(MindLimits, ShareOneAllowanceForMessages) {
  expect_greedy_minds_to_fail({"for i = 1, 5000 do self:message(1, 'hey') end self:wait()", 10},
                              "more messages than its allowance", 4);
}

TEST(MindLimits, ShareOneLimitOnWhatTheirWaitingCallsHold) {
  expect_greedy_minds_to_fail(
      {"local s, t = ('x'):rep(65000), {} for i = 1, 8 do "
       "for j = 1, 12 do t[#t + 1] = s .. j end self:wait(0.1) end self:wait()",
       24},
      "waiting calls of one script", 12);
}

TEST(MindLimits, ShareOneAllowanceForVariables) {
  const GreedyMinds minds("self.a = ('x'):rep(65000) self.b = self.a self:wait()", 650);
  TestWorld world(minds.scenario);
  world.step(3);
  EXPECT_THAT(event_details(world, "error"), testing::Not(IsEmpty()));
  EXPECT_THAT(event_details(world, "error"), Each(HasSubstr("variables have grown")));
}

}  // namespace
}  // namespace throng::tests
