// A stored state that has the right checksums, but that the engine could never have written.

#include "migration/stored_state.h"
#include "tests/support/expect.h"
#include "tests/support/rule_test_world.h"

namespace throng::rbbs {
namespace {

using migration::Json;

class ForgedRuleState : public testing::Test {
 protected:
  ForgedRuleState() {
    world.run_for(20);
    world.add_statement("rule typed: if the bell is on, then the cat is out");
    world.add_statement("group Late is keen");
    world.run_for(5);
    stored = encode_sections([&](StateWriter& writer) { world.engine->save(writer); });
  }

  /// Restores the state after setting one value, which a JSON pointer into the section names.
  void restore_with(const std::string& section, const std::string& pointer, const Json& value) {
    const StateReader original(stored);
    migration::StoredState state(original);
    Json content = state.read(section);
    content.at(Json::json_pointer(pointer)) = value;
    state.write(section, original.sections().at(section).entry.schema, content);
    const std::string forged = state.encode();
    StateReader reader(forged);
    Engine(world.run, world.atlas.place_names()).restore(reader, world.tick);
  }

  tests::RuleTestWorld world{
      "Create group A of 2 at the park and create group B of 1 at the park.\n"
      "Group A is a friend of group B.\n"
      "Rule a: if a group has a friend, then it is glad.\n"
      "  Rule b: after 1 hour, it sits."};
  std::string stored;
};

TEST_F(ForgedRuleState, IsRefusedBeforeAnythingUsesIt) {
  restore_with("rules", "/is_awake", true);
  const std::string group = "/subject_states/rows/2/rows/0";
  const std::vector<std::tuple<std::string, std::string, Json>> forgeries{
      {"spellings", "/0", Json::array()},
      {"spellings", "/1/0", "\xff"},
      {"facts", "/vocabulary/places/numbers/0/1", 4'000'000'000},
      {"facts", "/people/rows/0/group", 77},
      {"facts", "/groups/rows/0/name", 77},
      {"facts", "/groups/rows/0/members/0", 77},
      {"facts", "/group_named/0/1", 77},
      {"facts", "/facts/rows/1/rows/0/0/predicate/code", 7777},
      {"facts", "/facts/rows/1/rows/0/0/origin/rule", 7777},
      {"facts", "/edges/0/1/0/relation", 7777},
      {"rules", group + "/latches/0/rule", 7777},
      {"rules", group + "/episodes/0/at", 7777},
      {"rules", group + "/episodes/0/binding/partner", {{"kind", 3}, {"id", 7777}}},
      {"rules", group + "/history/0/origin/rule", 7777},
      {"rules", "/timers/0/1/id", 7777},
      {"rules", "/jobs/0/deadline", 4'000'000'000},
      {"rules", "/people_subscription/answered_version", 7777},
      {"rule ids", "/0/0", "no such key"},
      {"rule ids", "/0/1", 7777},
      {"rule library", "/typed/0/1", ""},
      {"one shots", "/0", 7777},
      {"one shots", "/0", 5}};
  for (const auto& [section, pointer, value] : forgeries) {
    EXPECT_THROW(restore_with(section, pointer, value), InputError) << section << pointer;
  }
}

}  // namespace
}  // namespace throng::rbbs
