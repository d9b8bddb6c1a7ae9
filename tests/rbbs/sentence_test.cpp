#include "rbbs/language/sentence.h"

#include <google/protobuf/text_format.h>

#include "tests/support/expect.h"
#include "tests/support/property.h"

namespace throng::rbbs {
namespace {

using Verb = Sentence::Verb;

/// `expected` is the order in protobuf's text format.
void expect_order(const std::string& text, const std::string& expected) {
  proto::Order order;
  ASSERT_TRUE(google::protobuf::TextFormat::ParseFromString(expected, &order)) << expected;
  EXPECT_EQ(parse_sentence(text).order.ShortDebugString(), order.ShortDebugString()) << text;
}

void expect_plan(const std::string& text, const std::string& expected) {
  expect_order("group G: " + text, "who { group: 'G' } go { " + expected + " }");
}

void expect_change(const std::string& text, const std::string& expected) {
  proto::Change change;
  ASSERT_TRUE(google::protobuf::TextFormat::ParseFromString(expected, &change)) << expected;
  EXPECT_EQ(parse_sentence(text).change.ShortDebugString(), change.ShortDebugString()) << text;
}

TEST(Sentence, TheClocksSpeed) {
  EXPECT_EQ(parse_sentence("Speed 2.5x").speed, 2.5);
  EXPECT_EQ(parse_sentence("speed max").verb, Verb::speed);
  EXPECT_REFUSED(parse_sentence("speed 0"), "say `pause`");
}

TEST(Sentence, Creating) {
  expect_order("create group G of 1 at -2, 3.5 on level 1",
               "who { group: 'G' } create { people: 1 point { x: -2 y: 3.5 level: 1 } }");
  const std::string expected = R"(who { group: 'G' } create { people: 2 place: '"Ateneum"' })";
  expect_order("create group G of 2 at \"Ateneum\"", expected);
  expect_order("  CREATE a Group “G” of 2 people\tin “Ateneum”. ", expected);
  expect_order("create group Семья of 3 at the town museum",
               "who { group: 'Семья' } create { people: 3 place: 'town museum' }");
}

TEST(Sentence, OneGoal) {
  expect_plan("go to the supermarket", "goals { at { place: 'supermarket' } }");
  expect_order("Group G, walk to the nearest supermarket!",
               "who { group: 'G' } go { goals { at { place: 'supermarket' } by: FOOT } }");
  expect_plan("go to St. John’s", "goals { at { place: \"St. John's\" } }");
  expect_plan("go to theatre", "goals { at { place: 'theatre' } }");
  expect_plan("go to a", "goals { at { place: 'a' } }");
  expect_plan("go to 7 Eleven", "goals { at { place: '7 Eleven' } }");
  expect_plan("go to Fish and Chips", "goals { at { place: 'Fish and Chips' } }");
  expect_plan("go quickly to -3, 4.5 on level 2",
              "goals { at { point { x: -3 y: 4.5 level: 2 } } } hurries: true");
}

TEST(Sentence, ScriptRunner) {
  expect_plan(
      "go to the park in a circle and sit for 2 min, then to the cafe and then leave",
      "goals { at { place: 'park' } formation { kind: CIRCLE } action { kind: SIT } stay: 1200 } "
      "goals { at { place: 'cafe' } } goals { action { kind: LEAVE } }");
  expect_plan("go to the cafe with weight 3 or the bakery, repeatedly",
              "goals { at { place: 'cafe' } weight: 3 } goals { at { place: 'bakery' } } chooses: "
              "true repeats: true");
  expect_plan("form a line facing 1, 2 spaced 1.5 m apart",
              "goals { formation { kind: LINE spacing: 1.5 facing { point { x: 1 y: 2 } } } }");
  expect_plan("play wave for 30s", "goals { action { kind: PLAY name: 'wave' } stay: 300 }");
  expect_plan("follow person 7", "follow { person: 7 }");
  expect_plan("halt", "");
  EXPECT_REFUSED(parse_sentence("group G: go to a cafe or a bar, then to the park"), "not by both");
  EXPECT_REFUSED(parse_sentence("group G: sit and applaud"), "one action");
}

TEST(Sentence, ControlSettingsAndRegrouping) {
  expect_order("person 3: steer 1, -0.5", "who { person: 3 } steer { east: 1 north: -0.5 }");
  expect_order("release everyone", "who { everybody: true } release: true");
  expect_order("set the flock of crowd fans to off", "who { crowd: 'fans' } set { flock: false }");
  expect_order("set plan of group G to follow group H",
               "who { group: 'G' } set { plan { follow { group: 'H' } } }");
  expect_order("set on_arrival of group G to use the door",
               "who { group: 'G' } set { on_arrival { kind: USE name: 'door' } }");
  expect_order("split 2 from group G as group H",
               "who { group: 'G' } split { people: 2 new_group: 'H' }");
  expect_order("merge group H into group G", "who { group: 'H' } merge_into: 'G'");
  expect_order("add 9 people to crowd fans at the gate over 1 minute",
               "who { crowd: 'fans' } add { people: 9 place: 'gate' over: 600 }");
  expect_order("remove group G", "who { group: 'G' } remove: 0");
  expect_order("start event alarm at the park radius 50 for 60 s",
               "start_event { name: 'alarm' at { place: 'park' } radius: 50 lasts: 600 }");
  expect_order("end the event alarm", "end_event: 'alarm'");
}

TEST(Sentence, AskingAndWorkingTheClock) {
  EXPECT_EQ(parse_sentence("Where is group G?").verb, Verb::where);
  EXPECT_EQ(parse_sentence("Where is group G?").about.name, "G");
  EXPECT_EQ(parse_sentence("step 600").count, 600);
  EXPECT_EQ(parse_sentence("step").count, 1);
  EXPECT_EQ(parse_sentence("step 99999999999").count, UINT32_MAX);
  for (const auto& [text, verb] : {std::pair{"pause", Verb::pause},
                                   {"RESUME", Verb::resume},
                                   {"checkpoint", Verb::checkpoint},
                                   {"stop.", Verb::stop},
                                   {"status", Verb::status},
                                   {"help", Verb::help}}) {
    EXPECT_EQ(parse_sentence(text).verb, verb);
  }
}

TEST(Sentence, ChangingTheCity) {
  expect_change("close High Street", "name: 'High Street' target: 'High Street'");
  expect_change("reopen the door of \"Town Market\"",
                R"(name: '"Town Market"' target: '"Town Market"' lifts: true)");
  expect_change("add obstacle van at -12.5, 40 radius 2 m on level -1.",
                "kind: OBSTACLE name: 'van' circle { x: -12.5 y: 40 radius: 2 } level: -1");
  expect_change("remove the obstacle van", "kind: OBSTACLE name: 'van' lifts: true");
  expect_change("tag \"Central Park\" as avoid",
                R"(kind: TAG name: 'avoid' target: '"Central Park"')");
  expect_change("untag avoid", "kind: TAG name: 'avoid' lifts: true");
}

TEST(Sentence, AnErrorPointsToTheWord) {
  EXPECT_REFUSED(parse_sentence("create grup G"),
                 "\"grup\" at column 8 is not understood: expected \"a\" or \"group\"; did you "
                 "mean \"group\"?");
  EXPECT_REFUSED(parse_sentence("create group Ä of two"),
                 "\"two\" at column 19 is not understood: expected a number");
  EXPECT_REFUSED(parse_sentence("group G: go to"), "ends where");
  EXPECT_REFUSED(parse_sentence("group G: go to \"Kiasma"), "never closed");
  EXPECT_REFUSED(parse_sentence("step -5"), "\"-5\" at column 6");
  EXPECT_REFUSED(parse_sentence("stop now"), "expected the end of the sentence");
  EXPECT_REFUSED(parse_sentence("pasue"), "did you mean \"pause\"?");
}

TEST(Sentence, AnyBytesAreUnderstoodOrRefused) {
  tests::expect_property([](const std::string& junk) {
    const std::string start = *rc::gen::element<std::string>("", "group ", "group G: go to ",
                                                             "create group G of ", "step ");
    try {
      const Sentence sentence = parse_sentence(start + junk);
      RC_ASSERT(sentence.verb != Verb::order ||
                sentence.order.what_case() != proto::Order::WHAT_NOT_SET);
    } catch (const InputError& error) {
      RC_ASSERT(!std::string_view(error.what()).empty());
    }
  });
}

}  // namespace
}  // namespace throng::rbbs
