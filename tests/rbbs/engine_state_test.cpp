#include <fmt/format.h>

#include "tests/support/expect.h"
#include "tests/support/rule_test_world.h"

namespace throng::rbbs {
namespace {

TEST(EngineState, ValidatorsFindABrokenState) {
  tests::RuleTestWorld world("Create group G of 2 at the park.\nGroup G has to visit a Museum.");
  world.run_for(60);
  world.restore_engine();
  FactBase facts = world.engine->fact_base();
  EXPECT_EQ(facts.name_of(facts.find("g")), "G");

  const auto any_rule = [](RuleId) { return true; };
  auto state = from_bytes<EngineState>(to_bytes(world.engine->state()));
  state.validate(facts, any_rule);
  state.timers.emplace(100, Subject::of(PersonId{1'000'000}));
  EXPECT_THROW(state.validate(facts, any_rule), AssertionFailure);
  EXPECT_THROW(facts.validate([](RuleId) { return false; }), AssertionFailure)
      << "a fact's rule is unknown";
  std::get<RowTable<PersonId, FactBase::Person>&>(FactBase::fields(facts)).edit({0}).group = {};
  EXPECT_THROW(facts.validate(any_rule), AssertionFailure);
}

TEST(EngineState, BuiltInWordsKeepTheNumbersThatCheckpointsHold) {
  std::vector<std::string> words = Vocabulary().words().words();
  words.resize(30);
  EXPECT_EQ(fmt::to_string(fmt::join(words, ",")),
            "walking,standing,sitting,talking,applauding,north,south,east,west,following,quickly,"
            "together,alone,indoor,outdoor,person,adult,man,woman,child,senior,friend,family,"
            "colleague,caller,callee,group,on,stranded,answer phone");
}

}  // namespace
}  // namespace throng::rbbs
