#include "rbbs/engine/rules/dependencies.h"

#include <set>

#include "rbbs/engine/rules/meaning_key.h"

namespace throng::rbbs {
namespace {

void add_predicates(std::span<const Claim> claims, std::set<Predicate>& predicates) {
  for (const Claim& claim : claims) {
    for (const Trait& trait : claim.traits) {
      predicates.insert(Predicate::of(trait));
    }
  }
}

/// Adds every predicate that the test reads, of anybody.
void add_predicates(const Test& test, std::set<Predicate>& predicates) {
  add_predicates({&test.claim, 1}, predicates);
  for (const Noun* noun : {&test.who, &test.other}) {
    add_predicates(noun->qualifiers, predicates);
    if (noun->kind == Noun::Kind::partner)
      predicates.insert(Predicate::of(Trait::Kind::relation, noun->key));
  }
}

/// Whether the test reads only the facts of one group, person or thing.
bool is_about_one_name(const Test& test) {
  using Kind = Noun::Kind;
  const Kind who = test.who.kind;
  return (who == Kind::group || who == Kind::person || who == Kind::thing) &&
         test.other.kind == Kind::none &&
         std::ranges::count(test.claim.traits, Trait::Kind::relation, &Trait::kind) == 0;
}

/// Siblings are mostly consecutive, so this keeps most duplicates out of a list.
void append_unless_last(std::vector<Rule::Index>& rules, Rule::Index index) {
  if (rules.empty() || rules.back() != index) rules.push_back(index);
}

}  // namespace

void Dependencies::add(Rule& rule, Rule::Index index) {
  for (Test& test : rule.tests) {
    if (test.who.is_collective()) test.key = tally_index_for(test);
  }
  add_bound_tests(rule, index);
  add_city_wide_tests(rule, index);
  if (rule.parent_index) add_to_parent(rule);
}

std::uint32_t Dependencies::tally_index_for(const Test& test) {
  TallySpec spec{{Noun::Kind::all, "", 0, test.who.are_groups, test.who.qualifiers}, test.claim};
  if (test.who.kind == Noun::Kind::crowd)
    spec.who.qualifiers.push_back({{{Trait::Kind::in_crowd, "", test.who.key}}});
  const auto number = static_cast<std::uint32_t>(tally_specs_.size());
  const auto [known, is_new] = tally_indices_.emplace(meaning_key(spec.who, spec.claim), number);
  if (!is_new) return known->second;
  std::set<Predicate> predicates{presence};
  add_predicates(spec.who.qualifiers, predicates);
  add_predicates({&spec.claim, 1}, predicates);
  for (const Predicate predicate : predicates) {
    by_predicate_[predicate.code].tallies.push_back(number);
  }
  tally_specs_.push_back(std::move(spec));
  return number;
}

void Dependencies::add_bound_tests(const Rule& rule, Rule::Index index) {
  std::set<Predicate> own{presence};
  std::set<Predicate> partners;
  add_predicates(rule.qualifiers, own);
  for (const Test& test : rule.tests) {
    if (rule.is_city_wide(test)) continue;
    add_predicates({&test.claim, 1}, own);
    for (const Noun* noun : {&test.who, &test.other}) {
      const bool is_partner = noun->kind == Noun::Kind::partner;
      if (is_partner) own.insert(Predicate::of(Trait::Kind::relation, noun->key));
      tests_own_group_ = tests_own_group_ || (is_partner && noun->key == word::group);
      if (!is_partner && noun->kind != Noun::Kind::one) continue;
      partners.insert(presence);
      add_predicates({&test.claim, 1}, partners);
      add_predicates(noun->qualifiers, partners);
    }
    if (!test.claim.traits.empty() && test.claim.traits.front().kind == Trait::Kind::relation)
      partners.insert(presence);
  }
  for (const Predicate predicate : partners) {
    Dependents& dependents = by_predicate_[predicate.code];
    if (rule.parent_index) dependents.has_partner_child_rules = true;
    if (rule.is_triggered_by_change()) dependents.partner_rules.push_back(index);
  }
  if (!rule.is_triggered_by_change() || rule.scope == Subject::Kind::city) return;
  for (const Predicate predicate : own) {
    Dependents& dependents = by_predicate_[predicate.code];
    (rule.scope == Subject::Kind::person ? dependents.person_rules : dependents.group_rules)
        .push_back(index);
  }
}

// Covers the facts that ConditionEvaluator::signature_of reads.
void Dependencies::add_city_wide_tests(const Rule& rule, Rule::Index index) {
  std::set<Predicate> of_anybody;
  for (const Test& test : rule.tests) {
    if (!rule.is_in_signature(test)) continue;
    if (rule.relation) of_anybody.insert(Predicate::of(Trait::Kind::relation, *rule.relation));
    if (!is_about_one_name(test)) {
      add_predicates(test, of_anybody);
      continue;
    }
    for (const Trait& trait : test.claim.traits) {
      append_unless_last(by_name_[{test.who.kind, test.who.key, Predicate::of(trait)}], index);
    }
  }
  for (const Predicate predicate : of_anybody) {
    by_predicate_[predicate.code].city_wide_rules.push_back(index);
  }
}

void Dependencies::add_to_parent(const Rule& child) {
  std::set<Predicate> predicates;
  add_predicates(child.qualifiers, predicates);
  if (child.relation) predicates.insert(Predicate::of(Trait::Kind::relation, *child.relation));
  for (const Test& test : child.tests) {
    add_predicates(test, predicates);
  }
  for (const Predicate predicate : predicates) {
    append_unless_last(by_predicate_[predicate.code].parents, *child.parent_index);
  }
}

const Dependencies::Dependents& Dependencies::of(Predicate predicate) const {
  static const Dependents none;
  const auto found = by_predicate_.find(predicate.code);
  return found == by_predicate_.end() ? none : found->second;
}

std::span<const Rule::Index> Dependencies::rules_naming(Noun::Kind kind, std::uint32_t key,
                                                        Predicate predicate) const {
  const auto found = by_name_.find({kind, key, predicate});
  return found == by_name_.end() ? std::span<const Rule::Index>() : found->second;
}

}  // namespace throng::rbbs
