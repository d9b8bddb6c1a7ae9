#include "rbbs/language/rule_file.h"

#include "rbbs/answers/completion.h"
#include "tests/support/expect.h"
#include "tests/support/test_world.h"

namespace throng::rbbs {
namespace {

using testing::Contains;
using testing::ElementsAre;

RuleSet rule_set_of(const std::string& text, Vocabulary& vocabulary) {
  proto::RunSpec run;
  run.add_rule_files()->set_path("/somewhere/my.rules");
  run.mutable_rule_files(0)->set_text(text);
  return {RuleLibrary(run), vocabulary, &tests::town().place_names()};
}

RuleSet rule_set_of(const std::string& text) {
  Vocabulary vocabulary;
  return rule_set_of(text, vocabulary);
}

bool mean_the_same(const std::string& one, const std::string& other) {
  Vocabulary vocabulary;
  const Rule a = rule_set_of(one, vocabulary).rules.at(0);
  const Rule b = rule_set_of(other, vocabulary).rules.at(0);
  const auto same_test = [](const Test& x, const Test& y) {
    return std::tie(x.kind, x.who, x.claim, x.from, x.until) ==
           std::tie(y.kind, y.who, y.claim, y.from, y.until);
  };
  const auto same_action = [](const RuleAction& x, const RuleAction& y) {
    return std::tie(x.kind, x.who, x.claim) == std::tie(y.kind, y.who, y.claim) &&
           fold(x.order.DebugString()) == fold(y.order.DebugString());
  };
  return a.scope == b.scope && a.qualifiers == b.qualifiers && a.condition == b.condition &&
         a.chance == b.chance &&
         a.schedule.value_or(Schedule()).time_of_day ==
             b.schedule.value_or(Schedule()).time_of_day &&
         std::ranges::equal(a.tests, b.tests, same_test) &&
         std::ranges::equal(a.actions, b.actions, same_action);
}

TEST(RuleFile, TheOrdinaryWaysOfSayingARule) {
  const std::string plain = "If a child has an apple, then it goes to the park.";
  for (const char* other :
       {"when a child has an apple it goes to the park",
        "WHENEVER A CHILD HAS APPLES THEN SHE GOES TO THE PARK!",
        "If children have apples, they go to the park",
        "\tIf a child has an apple,\n\t\tthen the child goes to the nearest park. # why not",
        "// first\nA child goes to the park if it has an apple",
        "If any child has got an apple then he heads to the park"}) {
    EXPECT_TRUE(mean_the_same(plain, other)) << other;
  }
  EXPECT_FALSE(mean_the_same(plain, "If a child has no apple, then it goes to the park."));
  for (const char* time : {"At 8:01 am,", "at 8.01", "At 08:01:00:", "at 8:01 A.M."}) {
    EXPECT_TRUE(mean_the_same("At 08:01, group 家族 goes to \"Town Museum\"",
                              time + std::string(" group 家族 goes to “Town Museum”")))
        << time;
  }
  for (const char* denial : {"is no longer", "isn’t", "is never"}) {
    EXPECT_TRUE(mean_the_same("if a man is not happy, he sits",
                              fmt::format("if a man {} happy, he sits", denial)))
        << denial;
  }
}

TEST(RuleFile, IndentsMakeTrees) {
  const RuleSet rule_set = rule_set_of(
      "Start rule a: if a man is x, he is y\n\tRule b: if he is y, he is z\n\t\tif he is z, he "
      "sits\n    Rule c: if he is w, he sits\nRule d under c: he talks\n");
  std::vector<int> parents;
  std::ranges::transform(rule_set.rules, std::back_inserter(parents), [](const Rule& rule) {
    return rule.parent_index ? static_cast<int>(*rule.parent_index) : -1;
  });
  EXPECT_THAT(parents, ElementsAre(-1, 0, 1, 0, 3));
}

TEST(RuleFile, NothingIsGuessedAt) {
  for (const auto& [text, complaint] : std::vector<std::pair<std::string, std::string>>{
           {"\n\nIf a group is tired, then it gose to the park.",
            "my.rules:3: \"gose\" at column 30 is not understood"},
           {"If a group is tired, then it gose to the park.", "did you mean \"goes\""},
           {"If a group is tired it gose to the park.", "did you mean \"goes\""},
           {"If a chlid is tired, it sits.", "there is no sort \"chlid\"; did you mean \"child\"?"},
           {"If a group is in the prak, it sits.", "did you mean \"park\"?"},
           {"If it is tired, it sits.", "does not say who \"it\" is"},
           {"If a group is tired, it meets its freind.", "did you mean \"friend\"?"},
           {"If a group is tired, it is in the park.", "can be tested, but not made so"},
           {"At 25:00, everybody sits.", "25:00"},
           {"If a group is tired, it sits with a chance of 120%.", "from 0% to 100%"},
           {"Rule a: everybody sits.\nRule A: everybody talks.",
            "my.rules:2: there is a rule \"A\" already, at my.rules:1"},
           {"Rule b under nothing: it sits.", "no rule \"nothing\" to come under"},
           {"A cat is a kind of dog.\nA dog is a kind of cat.", "a kind of itself"},
           {"pause", "not in a rule file"}}) {
    EXPECT_REFUSED(rule_set_of(text), complaint) << text;
  }
}

std::vector<std::string> choices_after(const std::string& start) {
  Completion completion(start);
  completion.add_candidates(tests::town().place_names());
  completion.add_candidates(rule_set_of(
      "A shopper is a kind of person.\nRule \"tea time\": if a man feels weary, he has to "
      "buy tea"));
  const proto::Completions found = completion.result();
  return {found.choices().begin(), found.choices().end()};
}

TEST(Completion, OfWordsAndNames) {
  EXPECT_THAT(choices_after("cre"), ElementsAre("create"));
  EXPECT_THAT(choices_after("how m"), Contains("many"));
  EXPECT_THAT(choices_after("group G: go to the superm"), ElementsAre("supermarket"));
  EXPECT_THAT(choices_after("group G: go to \"town mu"), ElementsAre("\"Town Museum\""));
  EXPECT_THAT(choices_after("group G: go to Town Mu"), ElementsAre("Museum"));
  EXPECT_THAT(choices_after("why did rule te"), ElementsAre("\"tea time\""));
  EXPECT_THAT(choices_after("group G feels we"), ElementsAre("weary"));
  EXPECT_THAT(choices_after("group G has to buy "), Contains("tea"));
  EXPECT_THAT(choices_after("how many sho"), ElementsAre("shopper"));
  EXPECT_THAT(choices_after("pause xyz"), ElementsAre());
}

}  // namespace
}  // namespace throng::rbbs
