// Rule sets near the limit of 10,000 rules. Work that grew with the square of that would take
// minutes.

#include "tests/support/expect.h"
#include "tests/support/rule_test_world.h"

namespace throng::rbbs {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// In the pattern, `{0}` is a line's number and `{1}` the next one.
std::string numbered_lines(int count, const std::string& pattern) {
  std::string text;
  for (int line = 0; line < count; ++line) {
    text += fmt::format(fmt::runtime(pattern + "\n"), line, line + 1);
  }
  return text;
}

/// Two people, who are each a group of one.
struct Pair : tests::RuleTestWorld {
  explicit Pair(const std::string& rules)
      : RuleTestWorld(rules, "[city]\nwalkable = " + tests::wkt_box(0, 0, 9, 9) +
                                 "\n[[crowd]]\npositions = [[2, 2], [6, 6]]\n") {
    run_for(proto::window_ticks);
  }

  void tell(const std::string& sentence) {
    add_statement(sentence);
    run_for(proto::window_ticks);
  }
};

TEST(RuleShapes, AChainOfThingsRunsInOneTick) {
  Pair world(numbered_lines(9000, "If the b{0} is on, the b{1} is on."));
  world.tell("the b0 is on");
  EXPECT_EQ(world.firings().size(), 9000);
}

TEST(RuleShapes, AChainOfCountsRunsInOneTick) {
  Pair world(numbered_lines(3000, "If 2 people are s{0}, everyone is s{1}."));
  world.tell("everyone is s0");
  EXPECT_EQ(world.count_matching("people are s3000"), 2);
}

TEST(RuleShapes, TheLastRuleOfADeepTreeKnowsTheWordsForItsSubject) {
  Pair world("A fan is a kind of person.\nRule r0: if a fan is up, it is s.\n" +
             numbered_lines(3000, "Rule r{1} under r{0}: if a person is s, it is s.") +
             "Rule last under r3000: if the fan is s, the fan is done.");
  world.tell("person 1 is a fan and everyone is up");
  EXPECT_EQ(world.firings().size(), 3002);
  EXPECT_EQ(world.firings().back(), "person 1: last");
}

TEST(RuleShapes, OfManyRivalsOnlyTheFirstThatHoldsFires) {
  Pair world(numbered_lines(1500, "Start rule a{0}: if a group has to x and it is y, it is s.") +
             numbered_lines(1500, "Start rule b{0}: if a group has to x, it is s."));
  world.tell("person 0 is y and everyone has to x");
  EXPECT_THAT(world.firings(), ElementsAre("person 0: a0", "person 1: b0"));
}

TEST(RuleShapes, AChainWakesOnlyTheEpisodesThatItConcerns) {
  Pair world(numbered_lines(1500,
                            "Rule a{0}: if a group is s{0}, it is s{1}.\n"
                            " Rule b{0}: if it is t{0}, it is t{1}.") +
             "If a group is s1500, it is t0.");
  world.tell("person 0 is s0");
  EXPECT_EQ(world.firings().size(), 3001);
  EXPECT_EQ(world.firings().back(), "person 0: b1499");
}

TEST(RuleShapes, ALongCycleIsStoppedWithAShortWarning) {
  Pair world(numbered_lines(999, "If a group is s{0}, it is not s{0} and it is s{1}.") +
             "If a group is s999, it is not s999 and it is s0.");
  world.tell("person 0 is s0");
  ASSERT_EQ(world.other_events.size(), 1);
  EXPECT_THAT(world.other_events[0].why, HasSubstr("and 980 more keep firing"));
}

TEST(RuleShapes, ASortInheritsFromALongChainOfSorts) {
  const std::string sorts =
      "A k0 is a kind of child.\n" + numbered_lines(9000, "A k{1} is a kind of k{0}.");
  Pair world(sorts + "Rule r: if a k17 is outdoors, it is seen.");
  world.tell("person 0 is a k16 and person 1 is a k9000");
  EXPECT_THAT(world.firings(), ElementsAre("person 1: r"));
  EXPECT_EQ(world.count_matching("children are there"), 2);
  EXPECT_REFUSED(world.load(sorts + "A k5 is a kind of k70.\nA k1 is a kind of k2."),
                 "test.rules:9002: that would make k5 a kind of itself");
}

TEST(RuleShapes, AnEpisodeEndsAlthoughAReloadHasMovedItsRules) {
  const std::string child = " Rule b: if it is ready, it has cake.\n";
  Pair world("Rule a: if a group is keen, it has tea.\n" + child);
  world.tell("person 0 is keen");
  world.load(
      "Rule top: if a group is odd, it sits.\nRule a under top: if it is keen, it has tea.\n" +
      child);
  world.tell("person 0 is ready");
  EXPECT_THAT(world.firings(), ElementsAre("person 0: a", "person 0: b"));
}

}  // namespace
}  // namespace throng::rbbs
