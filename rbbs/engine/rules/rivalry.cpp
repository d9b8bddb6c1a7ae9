#include "rbbs/engine/rules/rivalry.h"

#include "base/sort_unique.h"
#include "rbbs/engine/rules/meaning_key.h"

namespace throng::rbbs {
namespace {

void add_duty(const Claim& claim, std::vector<std::uint32_t>& duties) {
  if (!claim.is_negated && claim.traits.front().kind == Trait::Kind::duty)
    duties.push_back(claim.traits.front().key);
}

/// Collects the duties that a condition requires its subject to have.
void add_duties(const Rule& rule, const Condition& condition, std::vector<std::uint32_t>& duties) {
  if (condition.kind == Condition::Kind::negation) return;
  for (const Condition& part : condition.parts) {
    add_duties(rule, part, duties);
  }
  if (condition.kind != Condition::Kind::test) return;
  const Test& test = rule.tests[condition.test];
  if (test.kind == Test::Kind::claim && test.who.kind != Noun::Kind::partner)
    add_duty(test.claim, duties);
}

/// Returns a key for each thing that the rule may have in common with a rival: a duty, or its whole
/// condition.
std::vector<std::string> grounds_of(const Rule& rule) {
  std::vector<std::uint32_t> duties;
  add_duties(rule, rule.condition, duties);
  for (const Claim& claim : rule.qualifiers) {
    add_duty(claim, duties);
  }
  sort_unique(duties);
  std::vector<std::string> grounds;
  grounds.reserve(duties.size() + 1);
  for (const std::uint32_t duty : duties) {
    grounds.push_back("duty " + meaning_key(duty));
  }
  if (!rule.tests.empty())
    grounds.push_back("condition " +
                      meaning_key(rule.scope, rule.qualifiers, rule.condition, rule.tests));
  return grounds;
}

}  // namespace

void find_rivals(std::span<Rule> rules) {
  std::map<std::string, std::vector<Rule::Index>> sets;
  for (Rule::Index index = 0; index < rules.size(); ++index) {
    const Rule& rule = rules[index];
    if (!rule.is_triggered_by_change() || (!rule.is_start && !rule.has_movement())) continue;
    for (const std::string& ground : grounds_of(rule)) {
      if (rule.is_start) sets["start " + ground].push_back(index);
      if (rule.has_movement()) sets["movement " + ground].push_back(index);
    }
  }
  std::uint32_t number = 0;
  for (const auto& [key, members] : sets) {
    if (members.size() == 1) continue;
    for (const Rule::Index member : members) {
      rules[member].rival_sets.push_back(number);
      if (member != members.front()) rules[member].has_higher_rival = true;
    }
    ++number;
  }
}

}  // namespace throng::rbbs
