#include "rbbs/engine/rules/rule_lint.h"

#include "base/text.h"

namespace throng::rbbs {
namespace {

/// Maps each fact to its first spelling.
using FactWords = std::map<Predicate, std::string>;

void add_facts(const Claim& claim, FactWords& words) {
  for (const Trait& trait : claim.traits) {
    if (trait.is_fact() && trait.kind != Trait::Kind::sort)
      words.emplace(Predicate::of(trait), trait.word);
  }
}

void add_facts(const Rule& rule, FactWords& tested, FactWords& assigned) {
  const auto add_tested = [&](const Claim& claim) { add_facts(claim, tested); };
  std::ranges::for_each(rule.qualifiers, add_tested);
  for (const Test& test : rule.tests) {
    add_tested(test.claim);
    std::ranges::for_each(test.who.qualifiers, add_tested);
  }
  for (const RuleAction& action : rule.actions) {
    add_facts(action.claim, assigned);
    std::ranges::for_each(action.who.qualifiers, add_tested);
  }
}

std::string near_match_hint(const FactWords& known, Predicate predicate, const std::string& word) {
  constexpr std::array observed{"walking", "standing", "sitting",  "talking", "following",
                                "indoors", "outdoors", "together", "alone"};
  NearMatch match(word);
  for (const auto& [other, spelling] : known) {
    // `item 1` and `item 2` differ on purpose.
    const bool is_numbered = std::isdigit(static_cast<unsigned char>(spelling.back())) != 0;
    if (other.kind() == predicate.kind() && !is_numbered) match.consider(spelling);
  }
  if (predicate.kind() == Trait::Kind::state)
    std::ranges::for_each(observed, [&](const char* each) { match.consider(each); });
  return match.hint();
}

/// Returns advice for a fact whose wording suggests that it has an effect by itself.
std::string advice_on(Predicate predicate, std::string_view word, bool is_assigned) {
  if (predicate.kind() == Trait::Kind::duty && is_assigned && word.starts_with("go "))
    return "; to send somebody, say \"goes to\"";
  if (predicate.kind() == Trait::Kind::state && (word == "closed" || word == "open"))
    return "; it is only a fact, and has nothing to do with `close` and `reopen`";
  return "";
}

}  // namespace

std::vector<std::string> lint_rules(std::span<const Rule> rules, const RuleSet& rule_set) {
  constexpr std::size_t max_warnings = 10;
  constexpr std::size_t max_lookups = 200;
  FactWords tested;
  FactWords assigned;
  for (const Rule& rule : rule_set.rules) {
    add_facts(rule, tested, assigned);
  }
  std::vector<std::string> warnings;
  std::set<Predicate> looked_up;
  for (const Rule& rule : rules) {
    FactWords own_tested;
    FactWords own_assigned;
    if (!rule.is_stock) add_facts(rule, own_tested, own_assigned);
    for (const auto& [own, others, verb] :
         {std::tuple{&own_assigned, &tested, "tests"}, {&own_tested, &assigned, "makes"}}) {
      for (const auto& [predicate, word] : *own) {
        if (others->contains(predicate) || looked_up.size() == max_lookups ||
            !looked_up.insert(predicate).second)
          continue;
        std::string hint = near_match_hint(*others, predicate, word);
        if (hint.empty()) hint = advice_on(predicate, fold(word), own == &own_assigned);
        if (!hint.empty() && warnings.size() < max_warnings)
          warnings.push_back(
              fmt::format("{}no rule {} \"{}\"{}", source_prefix(rule.source), verb, word, hint));
      }
    }
  }
  return warnings;
}

}  // namespace throng::rbbs
