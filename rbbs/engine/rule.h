#pragma once

#include "rbbs/engine/knowledge.h"

namespace throng::rbbs {

/// A statement whose words have been interned and whose pronouns have been resolved.
struct Rule : Statement {
  /// An index into RuleSet::rules. A lower index has a higher priority.
  using Index = std::uint32_t;

  /// The rule's key in the RuleLibrary. The engine gives each key an id.
  std::string key;
  RuleId id;
  std::string source;
  bool is_stock = false;

  /// Whether the rule fires for each person, for each group, or once for the city.
  Subject::Kind about = Subject::Kind::city;
  /// The claims that a subject must satisfy for the rule to apply.
  std::vector<Claim> qualities;
  /// What `it` refers to in a rule whose scope is the city.
  Noun antecedent;
  /// The relation through which the rule binds a partner.
  std::optional<std::uint32_t> relation;
  /// The words that mean the subject after `the`, as in `the shopper`.
  std::vector<std::uint32_t> epithets;

  std::optional<Index> above;
  Index root = 0;
  std::vector<Index> children;
  /// The rules of higher priority that share this rule's condition or duty, and can outrank it.
  std::vector<Index> betters;

  /// Returns the rule's name, or else its whole text, in double quotes.
  std::string title() const { return '"' + (name.empty() ? text : name) + '"'; }
  /// Whether the rule is only actions, to be executed at once or on a schedule.
  bool is_a_chore() const {
    return name.empty() && tests.empty() && about == Subject::Kind::city && !above;
  }
  bool sends_anybody() const { return std::ranges::any_of(deeds, &Deed::is_a_walk); }
  bool is_city_wide(const Test& test) const {
    if (test.kind == Test::Kind::time_since) return !above;
    return !test.who.is_bound() && !test.other.is_bound();
  }
};

/// The subject and partner for which a rule is tested.
struct Binding {
  Subject subject;
  /// Unset until a partner has been bound.
  Subject partner;
  /// When the parent rule fired or, for a root rule, when the rule was added.
  Tick since = 0;

  static auto fields(auto& self) { return std::tie(self.subject, self.partner, self.since); }
};

}  // namespace throng::rbbs
