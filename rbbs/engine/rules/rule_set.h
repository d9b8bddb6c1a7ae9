#pragma once

#include <unordered_map>

#include "rbbs/engine/rules/resolver.h"
#include "rbbs/engine/rules/rule_library.h"

namespace throng::rbbs {

/// The resolved rules in force, linked into trees and indexed by the predicates that they test.
class RuleSet {
 public:
  /// The rules and tallies that must be updated when one predicate changes.
  struct Dependents {
    /// The root rules that test the predicate of a person, of a group, or of the subject's partner.
    std::vector<Rule::Index> person_rules;
    std::vector<Rule::Index> group_rules;
    std::vector<Rule::Index> partner_rules;
    std::vector<std::uint32_t> tallies;
    /// Whether any child rule tests the predicate of a partner.
    bool has_partner_child_rules = false;
  };

  /// A tally counts the subjects that match `who`, and how many of them also satisfy `claim`.
  struct TallySpec {
    Noun who;
    Claim claim;

    bool operator==(const TallySpec&) const = default;
  };

  RuleSet() = default;
  /// Throws InputError, with the file and line. If `places` is null, place names are not checked.
  RuleSet(const RuleLibrary& library, Vocabulary& vocabulary, const PlaceNames* places);

  /// Gives each rule the id of its key.
  void assign_ids(const std::map<std::string, RuleId>& ids);
  /// Returns null if no rule in force has that id.
  const Rule* find(RuleId id) const;
  const Dependents& dependents_of(Predicate predicate) const;
  /// Returns the names of the things that some rule tests for being `on`.
  std::vector<std::string> events() const;
  /// Throws InputError for an unknown name, and suggests a near match.
  const Rule& rule_named(const std::string& name) const;

  /// In order of priority.
  std::vector<Rule> rules;
  /// The `key` of a collective test is an index into this list.
  std::vector<TallySpec> tally_specs;
  Glossary glossary;
  std::vector<std::string> sort_names;
  /// Whether any rule about a person tests `its group`.
  bool tests_own_group = false;

 private:
  void read_glossary(std::span<const RuleLibrary::Entry> entries, Vocabulary& vocabulary);
  void read_rules(std::span<const RuleLibrary::Entry> entries, Vocabulary& vocabulary,
                  const PlaceNames* places);
  void find_rivals();
  void index_rule(Rule::Index index);
  std::uint32_t tally_index_for(const Test& test);

  std::unordered_map<std::uint32_t, Dependents> dependents_;
  std::map<RuleId, Rule::Index> index_of_;
};

}  // namespace throng::rbbs
