#include "tests/support/object_test_world.h"

namespace throng::tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

/// A kind with the ports `in`, `other` and `out`, and those rules.
UserFiles node_with(const std::string& rules) {
  return UserFiles(
      {{"node.toml",
        "states = ['first', 'second']\n"
        "part = [{name = 'lid', shape = 'box', size = 1, texture = 'checks'}]\n"
        "port = [{name = 'in', direction = 'in'}, {name = 'other', direction = 'in', type "
        "= 'integer'}, {name = 'out', direction = 'out'}]\nrule = [" +
            rules + "]"}});
}

/// Nodes named a, b and so on, 5 m apart.
std::string nodes(int count) {
  std::string text;
  for (int index = 0; index < count; ++index) {
    text += fmt::format("[[object]]\nkind = 'node'\nname = '{:c}'\nat = [{}, 10]\n", 'a' + index,
                        5 + 5 * index);
  }
  return text;
}

std::vector<std::string> firings(TestWorld& world, Tick ticks) {
  world.events.clear();
  world.step(ticks);
  std::vector<std::string> all;
  for (const auto& event : world.events_of("fired")) {
    all.push_back(event.who + " " + event.what);
  }
  return all;
}

TEST(Rules, TheFirstThatMatchesFires) {
  const UserFiles kinds = node_with(R"(
    {name = "seven", if = {in = 7, other = {is = "ignored"}}, then = [{state = "second"}]},
    {name = "both", if = {in = {is = "string"}, other = {is = "anything"}}, then = [{wait = 0}]},
    {name = "alone", if = {in = {is = "string"}, other = {is = "nothing"}}, then = [{wait = 0}]},
    {name = "later", if = {state = "second", in = {is = "integer"}}, then = [{wait = 0}]},
    {name = "any", if = {in = {is = "anything"}}, then = [{wait = 0}]})");
  TestWorld world(kinds.yard_with_objects(nodes(1)));
  const auto after = [&](const std::string& message) {
    world.say(fmt::format("send {} of object a", message));
    return firings(world, 3);
  };
  EXPECT_THAT(after("3 to in"), ElementsAre("a any"));
  EXPECT_THAT(after("hay to in"), ElementsAre("a alone"));
  EXPECT_THAT(after("1 to other"), IsEmpty());
  EXPECT_THAT(after("7 to in"), ElementsAre("a seven"));
  EXPECT_THAT(after("hay to in"), ElementsAre("a both"));
  EXPECT_THAT(after("3 to in"), ElementsAre("a later"));
  EXPECT_THAT(after("2.5 to in"), ElementsAre("a any"));
  EXPECT_REFUSED(after("hay to other"), "integer");
  EXPECT_REFUSED(after("1 to out"), "is an output port");
}

TEST(Rules, AMessageMovesOneStepACycleWhateverTheOrderOfTheObjects) {
  const UserFiles kinds = node_with(
      R"({name = "pass", if = {in = {is = "anything"}}, then = [{send = {from = "in"}, port = "out"}]})");
  TestWorld world(
      kinds.yard_with_objects(nodes(3) + "[[wire]]\nfrom = 'b.out'\nto = ['a.in', 'c.in']"));
  world.say("send 1 to in of object b");
  EXPECT_THAT(firings(world, 2), ElementsAre("b pass"));
  EXPECT_THAT(firings(world, 1), ElementsAre("a pass", "c pass"));
  world.say("disconnect out of object b from in of object a");
  world.say("send 1 to in of object b");
  EXPECT_THAT(firings(world, 9), ElementsAre("b pass", "c pass"));
}

TEST(Rules, BroadcastWithinARadiusAndReply) {
  const UserFiles kinds = node_with(R"(
    {name = "call", if = {in = "go"}, then = [{broadcast = "who", port = "in", radius = 11}]},
    {name = "answer", if = {in = "who"}, then = [{reply = 1, port = "other"}]},
    {name = "hear", if = {other = 1}, then = [{wait = 0}]})");
  TestWorld world(kinds.yard_with_objects(nodes(4)));
  world.say("send go to in of object a");
  EXPECT_THAT(firings(world, 10),
              ElementsAre("a call", "b answer", "c answer", "a hear", "a hear"));
}

TEST(Rules, CopyAndDestroy) {
  const UserFiles kinds = node_with(R"(
    {if = {in = "split"}, then = [{copy = [0, 3], as = "second"}, {destroy = true}, {say = "never"}]})");
  TestWorld world(kinds.yard_with_objects(nodes(1)));
  world.say("send split to in of object a");
  world.step(5);
  EXPECT_THAT(event_subjects(world, "removed"), ElementsAre("a"));
  ASSERT_THAT(event_subjects(world, "placed"), ElementsAre("node 1"));
  EXPECT_EQ(world.value_of("node 1"), "second");
  EXPECT_EQ((world.object("node 1").position.point + Vec2{0, -3}),
            world.objects.store()[{0}].position.point);
  EXPECT_THAT(world.objects.store()[{0}].speech, IsEmpty());
}

TEST(Rules, PerformTheirActionsInOrderAndAcrossACheckpoint) {
  const UserFiles kinds = node_with(R"({if = {in = {is = "anything"}}, then = [
    {move = {from = "in"}, speed = 2}, {rotate = 90, part = "lid", seconds = 1}, {scale = 2, seconds = 1},
    {colour = "#ff0000"}, {animate = [0.5, 0], seconds = 1}, {sound = 440},
    {start = "echo", arguments = ["a b; c", {from = "state"}]}, {kill = "echo"}, {state = "second"}]})");
  const std::string scenario = kinds.yard_with_objects(nodes(1));
  TestWorld world(scenario);
  const Vec2 home = world.object("a").position.point;
  world.say("send [11, 10] to in of object a");
  expect_to_survive_checkpoints(scenario, world, 60, 12);
  EXPECT_EQ(world.value_of("a"), "first") << "3 s of driving and three more of changing";
  world.step(2);
  EXPECT_EQ(world.value_of("a"), "second");

  const smartobjects::Object& node = world.object("a");
  const auto shown = [&](smartobjects::Channel::Kind what, std::uint32_t part) {
    return smartobjects::channel_value(node, world.objects.store().kinds[node.kind], {what, part},
                                       world.tick);
  };
  using enum smartobjects::Channel::Kind;
  EXPECT_EQ(node.position.point, (home + Vec2{6, 0}));
  EXPECT_EQ(shown(rotation, 0).z, 90);
  EXPECT_EQ(shown(scale, smartobjects::Channel::whole_object).x, 2);
  EXPECT_EQ(shown(colour, 0).y, 0);
  EXPECT_EQ(shown(scroll, 0).x, 0.5F);
  EXPECT_EQ(world.events_of("sounded").at(0).what, "440 Hz");
  ASSERT_THAT(world.program_calls, SizeIs(2));
  EXPECT_EQ(world.program_calls[0].arguments, (std::vector<std::string>{"a b; c", "first"}));
  EXPECT_FALSE(world.program_calls[1].arguments);
}

TEST(Rules, AMessageThatAnActionCannotUsePutsItsObjectOutOfOrder) {
  const UserFiles kinds =
      node_with(R"({if = {in = {is = "anything"}}, then = [{move = {from = "in"}}]})");
  TestWorld world(kinds.yard_with_objects(nodes(1)));
  world.say("send hay to in of object a");
  world.step(3);
  EXPECT_THAT(world.object("a").fault, HasSubstr("node.toml:4"));
}

TEST(Rules, AFullPortDropsWhatComes) {
  const UserFiles kinds =
      node_with(R"({if = {other = 2}, then = [{wait = 0}]}, {then = [{send = 1, port = "out"}]})");
  TestWorld world(kinds.yard_with_objects(nodes(1) + "[[wire]]\nfrom = 'a.out'\nto = 'a.other'"));
  world.step(103);
  EXPECT_THAT(world.events_of("dropped"), SizeIs(3));
}

TEST(IdleObjects, AreNotLookedAt) {
  TestWorld world(yard_scenario(object_in_middle("automatic_door") +
                                "[[object]]\nkind = 'kiosk'\nat = [5, 5]"));
  world.step(20);
  for (int tick = 0; tick < 50; ++tick) {
    EXPECT_FALSE(world.objects.advance()) << "one has been changed";
    world.step();
  }
}

}  // namespace
}  // namespace throng::tests
