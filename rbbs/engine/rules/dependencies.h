#pragma once

#include <unordered_map>

#include "rbbs/engine/rules/rule.h"

namespace throng::rbbs {

/// Says which rules and tallies a change of a predicate can affect.
class Dependencies {
 public:
  struct Dependents {
    /// The root rules that test the predicate of a person, of a group, or of the subject's partner.
    std::vector<Rule::Index> person_rules;
    std::vector<Rule::Index> group_rules;
    std::vector<Rule::Index> partner_rules;
    std::vector<std::uint32_t> tallies;
    /// The rules with a city-wide test that the predicate can change, whoever has it.
    std::vector<Rule::Index> city_wide_rules;
    /// The rules with a child that tests the predicate, of anybody.
    std::vector<Rule::Index> parents;
    /// Whether any child rule tests the predicate of a partner.
    bool has_partner_child_rules = false;
  };

  /// A tally counts the subjects that match `who`, and how many of them also satisfy `claim`.
  struct TallySpec {
    Noun who;
    Claim claim;
  };

  /// Also sets the `key` of each collective test of the rule, to the index of its tally.
  void add(Rule& rule, Rule::Index index);

  const Dependents& of(Predicate predicate) const;
  /// Returns the rules that test the predicate of the group, person or thing with that Noun::key.
  std::span<const Rule::Index> rules_naming(Noun::Kind kind, std::uint32_t key,
                                            Predicate predicate) const;
  const std::vector<TallySpec>& tally_specs() const { return tally_specs_; }
  /// Whether any rule about a person tests `its group`.
  bool tests_own_group() const { return tests_own_group_; }

 private:
  std::uint32_t tally_index_for(const Test& test);
  void add_bound_tests(const Rule& rule, Rule::Index index);
  void add_city_wide_tests(const Rule& rule, Rule::Index index);
  void add_to_parent(const Rule& child);

  std::unordered_map<std::uint32_t, Dependents> by_predicate_;
  std::map<std::tuple<Noun::Kind, std::uint32_t, Predicate>, std::vector<Rule::Index>> by_name_;
  std::vector<TallySpec> tally_specs_;
  std::unordered_map<std::string, std::uint32_t> tally_indices_;
  bool tests_own_group_ = false;
};

}  // namespace throng::rbbs
