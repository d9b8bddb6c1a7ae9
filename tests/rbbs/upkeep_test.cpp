// RBBS holds what is present and in force, and not what has been.

#include "rbbs/answers/explanation.h"
#include "rbbs/service/order_outcomes.h"
#include "tests/support/expect.h"
#include "tests/support/rule_test_world.h"

namespace throng::rbbs {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

/// A yard with the places `gate` and `"bay 0"` to `"bay 39"`.
std::string yard_scenario() {
  std::string text = "[city]\nwalkable = " + tests::wkt_box(0, 0, 80, 20) +
                     "\n[[place]]\nname = 'gate'\narea = " + tests::wkt_box(0, 10, 20, 20) + "\n";
  for (int bay = 0; bay < 40; ++bay) {
    text += fmt::format("[[place]]\nname = 'bay {}'\narea = {}\n", bay,
                        tests::wkt_box(2 * bay, 0, 2 * bay + 2, 4));
  }
  return text;
}

struct Yard : tests::RuleTestWorld {
  explicit Yard(const std::string& rules = "") : RuleTestWorld(rules, yard_scenario()) {}

  /// Each `#` in the sentences becomes the number. Then two windows pass.
  void type(std::initializer_list<std::string> sentences, int number = 0) {
    for (std::string sentence : sentences) {
      for (auto at = sentence.find('#'); at != std::string::npos; at = sentence.find('#')) {
        sentence.replace(at, 1, std::to_string(number));
      }
      add_statement(sentence);
    }
    run_for(2 * proto::window_ticks);
  }
  /// Lets groups with new names come and go.
  void churn(int count) {
    for (int done = 0; done < count; ++done) {
      type({"create group passer# of 1 at the gate"}, ++passers);
      type({"remove group passer#"}, passers);
    }
  }
  std::string stored_rules() const {
    return encode_sections([&](StateWriter& writer) { engine->save(writer); });
  }
  const Vocabulary& vocabulary() const { return engine->fact_base().vocabulary; }

  int passers = 0;
};

constexpr const char* visitors_rules = R"(
Create group Host of 1 at the gate.
Start rule greet: if a group has a friend, then it is greeted.
  Rule later: after 20 hours, it is tired.
)";

/// One group's whole stay, with a little of everything that can be typed about it.
void visit_yard(Yard& yard, int number) {
  yard.type({"create group V# of 2 at the gate and group V# has ticket#"}, number);
  yard.type({"group V# is a friend of group Host", "after 0.5 s, group V# feels mood#",
             "rule r#: if group V# is late# or object o# is open, then the bell# is rung"},
            number);
  yard.type({"remove group V#", "forget rule r#"}, number);
}

TEST(RuleUpkeep, TheStateDoesNotGrowWithWhoHasBeenOrWhatWasTyped) {
  Yard yard(visitors_rules);
  std::array<std::size_t, 3> largest{};
  for (int number = 0; number < 600; ++number) {
    visit_yard(yard, number);
    std::size_t& size = largest.at(number < 300 ? 0 : number < 450 ? 1 : 2);
    size = std::max(size, yard.stored_rules().size());
  }
  EXPECT_THAT(yard.other_events, testing::IsEmpty());
  EXPECT_GE(yard.count_firings("greet"), 600);
  EXPECT_LT(largest[2], largest[1] + largest[1] / 50);
  const Engine& engine = *yard.engine;
  EXPECT_LE(engine.fact_base().people().size(), 3);
  EXPECT_LT(engine.fact_base().groups().size(), 350);
  EXPECT_LT(engine.rule_set().rules.size(), 70);
  EXPECT_LT(engine.rule_text_count(), 100);
  EXPECT_LT(engine.state().timers.size(), 40);
  EXPECT_LT(yard.vocabulary().words().size(), 120);
  EXPECT_LT(yard.vocabulary().object_fields().size(), 40);
}

TEST(RuleUpkeep, ARestoredEngineFreesTheSameThings) {
  Yard whole(visitors_rules);
  Yard broken(visitors_rules);
  for (int number = 0; number < 90; ++number) {
    visit_yard(whole, number);
    visit_yard(broken, number);
    broken.restore_engine();
    ASSERT_EQ(broken.stored_rules(), whole.stored_rules()) << number;
  }
  EXPECT_EQ(broken.firings(), whole.firings());
}

TEST(RuleUpkeep, AGroupThatARuleOrAnExplanationNamesIsKeptAfterItHasLeft) {
  Yard yard(R"(
Create group Named of 1 at the gate and create group Caller of 1 at the gate.
Create group Host of 1 at the gate.
Rule call: if a group is keen, then group Host is awake.
Rule gone: if the bell is on and group Named is not in the gate, then the gate is free.
)");
  yard.run_for(20);
  yard.type({"group Caller is keen"});
  yard.type({"remove group Named", "remove group Caller", "forget rule call"});
  yard.churn(400);
  yard.run_for(20);
  const FactBase& facts = yard.engine->fact_base();
  EXPECT_FALSE(facts.find("passer1"));
  EXPECT_THAT(explain_history(*yard.engine, facts.find("Host")),
              Contains(HasSubstr("then group Host is awake. (test.rules:4, for group Caller)")));
  EXPECT_THAT(explain_not_fired(*yard.engine, yard.engine->rule_set().rule_named("buy bread"),
                                facts.find("passer400")),
              Contains("No rule fires for group passer400, which has left."));
  yard.type({"the bell is on"});
  EXPECT_EQ(yard.count_firings("gone"), 1);
}

TEST(RuleUpkeep, PlacesThatNoRuleTestsAreNoLongerWatched) {
  Yard yard("Create group G of 1 at \"bay 0\".");
  const std::size_t stock = yard.vocabulary().places().size();
  std::string rules;
  for (int bay = 0; bay < 40; ++bay) {
    rules += fmt::format("If a group is at \"bay {}\", then it is seen.\n", bay);
  }
  yard.run_for(20);
  yard.load(rules);
  yard.run_for(20);
  EXPECT_EQ(yard.vocabulary().places().size(), stock + 40);

  // The gate gets the number of bay 0 while CROWD still reports on that bay.
  yard.type({"group G goes to \"bay 39\""});
  yard.load("");
  yard.run_for(1);
  EXPECT_EQ(yard.vocabulary().places().size(), stock);
  yard.type({"rule wrong: if a group is coming from the gate, then it is lost",
             "rule right: if a group is going to \"bay 39\", then it is found"});
  yard.run_for(30);
  EXPECT_EQ(yard.vocabulary().places().words().size(), stock + 2);
  EXPECT_EQ(yard.count_firings("wrong"), 0);
  EXPECT_EQ(yard.count_firings("right"), 1);
}

TEST(RuleUpkeep, AnEpisodeThatKeepsRestartingKeepsOnlyItsLastTimers) {
  Yard yard(R"(
Create group G of 1 at the gate.
Rule again: every 0.5 s, if a group is outdoors and the bell is not on, then it is seen.
  Rule quiet: after 5 min, it is rested.
)");
  yard.run_for(2500);
  EXPECT_LT(yard.engine->state().timers.size(), 100);
  yard.type({"the bell is on"});
  EXPECT_TRUE(yard.run_until_fired("quiet", 3000));
}

TEST(RuleUpkeep, ATimedOrderThatIntroducedARelationStays) {
  Yard yard("Create group A of 1 at the gate and create group B of 1 at the gate.");
  yard.type({"after 1 s, group A is a rival of group B", "after 1 hour, group A sits"});
  for (int number = 0; number < 100; ++number) {
    yard.type({"after 0.5 s, the bell is rung"});
  }
  yard.type({"rule r: if a group has a rival, then it is wary"});
  EXPECT_THAT(yard.firings(), ElementsAre("A: r", "B: r"));
  const std::vector<Rule>& rules = yard.engine->rule_set().rules;
  EXPECT_EQ(std::ranges::count(rules, "after 1 hour, group A sits", &Rule::text), 1);
  EXPECT_LT(std::ranges::count(rules, "after 0.5 s, the bell is rung", &Rule::text), 40);
}

TEST(RuleUpkeep, ForgettingARuleFreesItsTypedChildren) {
  Yard yard;
  const std::size_t before = yard.stored_rules().size();
  for (int number = 0; number < 50; ++number) {
    yard.type({"rule a#: if a group is up, then it is down", "rule b# under a#: after 1 s, it sits",
               "forget rule a#"},
              number);
  }
  EXPECT_LT(yard.stored_rules().size(), before + 200);
}

TEST(OrderOutcomes, OneThatIsSetWhileCrowdIsAskedIsKept) {
  OrderOutcomes outcomes;
  const auto report = [&](const std::string& group) {
    proto::GroupReport failure;
    failure.set_group(group);
    outcomes.note(failure);
  };
  for (int number = 0; number < 50; ++number) {
    report(fmt::format("G{}", number));
  }
  EXPECT_FALSE(outcomes.take_question(5));
  proto::Absent absent;
  *absent.mutable_names() = outcomes.take_question(600).value_or(proto::FindAbsent()).names();
  report("G7");
  outcomes.remove(absent);
  EXPECT_EQ(outcomes.size(), 1);
}

}  // namespace
}  // namespace throng::rbbs
