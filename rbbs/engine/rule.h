#pragma once

#include "rbbs/engine/knowledge.h"

namespace throng::rbbs {

/// A statement whose words have their numbers, and whose pronouns are settled.
struct Rule : Statement {
  /// Its place in the book, which is also its priority: the lower, the higher.
  using Index = std::uint32_t;

  /// The library's. The engine gives each key an id.
  std::string key;
  RuleId id;
  std::string source;
  bool is_stock = false;

  /// It fires for each person, for each group, or for the city.
  Subject::Kind about = Subject::Kind::city;
  /// What its subject must be like.
  std::vector<Claim> qualities;
  /// What `it` stands for, in a rule about the city.
  Noun antecedent;
  /// That of the partner whom it picks.
  std::optional<std::uint32_t> relation;
  /// The words by which `the shopper` means its subject.
  std::vector<std::uint32_t> epithets;

  std::optional<Index> above;
  Index root = 0;
  std::vector<Index> children;
  /// The rules before it that notice the same, and to which it yields.
  std::vector<Index> betters;

  /// `"need bread"`, or else all its words.
  std::string title() const { return '"' + (name.empty() ? text : name) + '"'; }
  /// Whether it only does things at set times.
  bool is_a_chore() const {
    return name.empty() && tests.empty() && about == Subject::Kind::city && !above;
  }
  bool sends_anybody() const { return std::ranges::any_of(deeds, &Deed::is_a_walk); }
  bool is_city_wide(const Test& test) const {
    if (test.kind == Test::Kind::time_since) return !above;
    return !test.who.is_bound() && !test.other.is_bound();
  }
};

/// Whom a rule is tried for.
struct Binding {
  Subject subject;
  /// None until one is picked.
  Subject partner;
  /// When the rule above fired, or else when the rule was added.
  Tick since = 0;

  static auto fields(auto& self) { return std::tie(self.subject, self.partner, self.since); }
};

}  // namespace throng::rbbs
