#include "rbbs/answers/explanation.h"

#include <fmt/format.h>

#include "tests/support/expect.h"
#include "tests/support/rule_test_world.h"

namespace throng::rbbs {
namespace {

using testing::HasSubstr;

class Explanation : public testing::Test {
 protected:
  Explanation() { world.run_for(40); }

  std::string silence_of(const std::string& rule, const std::string& who = "") const {
    const Engine& engine = *world.engine;
    return fmt::to_string(fmt::join(
        explain_not_fired(engine, engine.rule_set().rule_named(rule), engine.fact_base().find(who)),
        "\n"));
  }

  tests::RuleTestWorld world{
      R"(At 08:00, create group G of 2 at the museum and create group H of 1 at the park.
After 2 s, group G has to buy bread.
Start rule need: if a group has to buy bread, then it goes to the supermarket.
  Rule there: if it is in the supermarket, then it picks bread.
    Rule home: if it has bread, then it goes to the museum.
Rule slip: if a group has to buy bread and it has a basket, then it feels ready.
Rule full: if at least 5 people are in the park, then the park is full.
Rule noon: at noon, everybody sits.)"};
};

TEST_F(Explanation, OfWhereSomebodyIs) {
  EXPECT_THAT(explain_history(*world.engine, world.engine->fact_base().find("G")),
              testing::ElementsAre("08:00:02 After 2 s, group G has to buy bread. (test.rules:2)",
                                   "08:00:02 Start rule need: if a group has to buy bread, then it "
                                   "goes to the supermarket. (test.rules:3)",
                                   "It has to buy bread, since 08:00:02, by test.rules:2.",
                                   "After rule \"need\", it waits for \"there\"."));
}

TEST_F(Explanation, NamesTheTestThatFails) {
  EXPECT_THAT(silence_of("slip"),
              HasSubstr("The nearest is group G:\n  \"a group has to buy bread\" is true.\n  \"it "
                        "has a basket\" is false: no rule makes it so."));
  EXPECT_THAT(silence_of("need", "H"), HasSubstr("is false: test.rules:2 can make it so."));
  EXPECT_THAT(silence_of("full"), HasSubstr("is false: the count is 1."));
  EXPECT_THAT(silence_of("noon"), HasSubstr("next due at 12:00:00"));
}

TEST_F(Explanation, GoesUpTheTree) {
  EXPECT_THAT(silence_of("home"),
              testing::AllOf(HasSubstr("comes under rule \"there\""),
                             HasSubstr("\"it is in the supermarket\" is false")));
}

TEST_F(Explanation, TellsWhichRuleCameFirst) {
  EXPECT_THAT(silence_of("buy bread"), HasSubstr("yielded to rule \"need\""));
  EXPECT_THAT(silence_of("need"), HasSubstr("has fired 1 time, last at 08:00:02 for group G"));
}

}  // namespace
}  // namespace throng::rbbs
