#pragma once

#include <memory>

#include "rbbs/engine/facts/fact_base.h"

namespace throng::rbbs {

/// A set of words. A copy shares its original's memory, so a deep tree of rules takes little.
class SharedWordSet {
 public:
  bool contains(std::uint32_t word) const {
    const Node* node = newest_.get();
    while (node != nullptr && node->word != word) {
      node = node->older.get();
    }
    return node != nullptr;
  }
  void insert(std::uint32_t word) {
    if (!contains(word)) newest_ = std::make_shared<const Node>(Node{word, newest_});
  }

 private:
  struct Node {
    std::uint32_t word = 0;
    std::shared_ptr<const Node> older;
  };

  std::shared_ptr<const Node> newest_;
};

/// A statement whose words have been interned and whose pronouns have been resolved.
struct Rule : Statement {
  /// An index into RuleSet::rules. A lower index has a higher priority.
  using Index = std::uint32_t;

  /// The rule's key in the RuleLibrary. The engine gives each key an id.
  std::string key;
  RuleId id;
  bool is_stock = false;

  /// Whether the rule fires for each person, for each group, or once for the city.
  Subject::Kind scope = Subject::Kind::city;
  /// The claims that a subject must satisfy for the rule to apply.
  std::vector<Claim> qualifiers;
  /// What `it` refers to in a rule whose scope is the city.
  Noun antecedent;
  /// The relation through which the rule binds a partner.
  std::optional<std::uint32_t> relation;
  /// The words that mean the subject after `the`, as in `the shopper`.
  SharedWordSet subject_aliases;
  /// Every word, name, place, field and person that the rule's own text needs.
  std::vector<Reference> references;

  std::optional<Index> parent_index;
  Index root = 0;
  std::vector<Index> children;
  /// The numbers of the sets of rivals that the rule is in. The rules of a set share a condition or
  /// a duty, and each can outrank the later ones.
  std::vector<std::uint32_t> rival_sets;
  bool has_higher_rival = false;

  const std::string& label() const { return name.empty() ? text : name; }
  std::string title() const { return '"' + label() + '"'; }
  /// Whether the rule fires when its condition becomes true, not on a schedule or after a parent.
  bool is_triggered_by_change() const { return !parent_index && !schedule; }
  /// Whether the rule is only actions, to be executed at once or on a schedule.
  bool is_unconditional() const {
    return name.empty() && tests.empty() && scope == Subject::Kind::city && !parent_index;
  }
  bool has_movement() const { return std::ranges::any_of(actions, &RuleAction::is_movement); }
  void add_references(References& used) const {
    used.add(id);
    for (const Reference reference : references) {
      used.add(reference);
    }
  }
  bool is_city_wide(const Test& test) const {
    if (test.kind == Test::Kind::time_since) return !parent_index;
    return !test.who.is_bound() && !test.other.is_bound();
  }
  bool is_in_signature(const Test& test) const {
    return is_city_wide(test) || scope == Subject::Kind::city;
  }
};

/// The subject and partner for which a rule is tested.
struct Binding {
  Subject subject;
  /// Unset until a partner has been bound.
  Subject partner;
  /// When the parent rule fired or, for a root rule, when the rule was added.
  Tick since = 0;

  THRONG_FIELDS(subject, partner, since);
};

}  // namespace throng::rbbs
