#include "rbbs/engine/rules/rule_set.h"

#include "base/text.h"

namespace throng::rbbs {
namespace {

void with_source_in_errors(const RuleLibrary::Entry& entry, auto&& read) {
  try {
    read();
  } catch (const InputError& error) {
    throw InputError("{}{}", source_prefix(entry.statement->source), error.what());
  }
}

void add_predicates(std::span<const Claim> claims, std::set<Predicate>& predicates) {
  for (const Claim& claim : claims) {
    for (const Trait& trait : claim.traits) {
      predicates.insert(Predicate::of(trait));
    }
  }
}

/// Collects the duties that a condition requires its subject to have.
void add_duties(const Rule& rule, const Condition& condition, std::vector<std::uint32_t>& duties) {
  if (condition.kind == Condition::Kind::negation) return;
  for (const Condition& part : condition.parts) {
    add_duties(rule, part, duties);
  }
  if (condition.kind != Condition::Kind::test) return;
  const Test& test = rule.tests[condition.test];
  if (test.kind == Test::Kind::claim && test.who.kind != Noun::Kind::partner &&
      !test.claim.is_negated && test.claim.traits.front().kind == Trait::Kind::duty)
    duties.push_back(test.claim.traits.front().key);
}

std::vector<std::uint32_t> duties_of(const Rule& rule) {
  std::vector<std::uint32_t> duties;
  add_duties(rule, rule.condition, duties);
  for (const Claim& claim : rule.qualifiers) {
    if (!claim.is_negated && claim.traits.front().kind == Trait::Kind::duty)
      duties.push_back(claim.traits.front().key);
  }
  return duties;
}

bool have_the_same_condition(const Rule& one, const Rule& other) {
  const auto are_alike = [](const Test& a, const Test& b) {
    return a.kind == b.kind && a.key == b.key && a.who == b.who && a.claim == b.claim &&
           a.other == b.other && a.comparison == b.comparison && a.from == b.from &&
           a.until == b.until && a.value.SerializeAsString() == b.value.SerializeAsString();
  };
  return !one.tests.empty() && one.scope == other.scope && one.condition == other.condition &&
         one.qualifiers == other.qualifiers &&
         std::ranges::equal(one.tests, other.tests, are_alike);
}

}  // namespace

RuleSet::RuleSet(const RuleLibrary& library, Vocabulary& vocabulary, const PlaceNames* places) {
  const std::vector<RuleLibrary::Entry> entries = library.in_force();
  read_glossary(entries, vocabulary);
  for (const auto& [sort, ancestors] : glossary.sorts.ancestry()) {
    sort_names.push_back(vocabulary.words().spelling(sort));
  }
  read_rules(entries, vocabulary, places);
  for (Rule::Index each = 0; each < rules.size(); ++each) {
    index_rule(each);
  }
  find_rivals();
}

void RuleSet::read_glossary(std::span<const RuleLibrary::Entry> entries, Vocabulary& vocabulary) {
  const auto add_relations = [&](const Claim& claim) {
    for (const Trait& trait : claim.traits) {
      if (trait.kind == Trait::Kind::relation)
        glossary.relations.insert(vocabulary.word(trait.word));
    }
  };
  for (const RuleLibrary::Entry& entry : entries) {
    const Statement& statement = *entry.statement;
    if (!statement.sort.empty()) glossary.sorts.add(vocabulary.word(statement.sort));
    std::ranges::for_each(statement.tests, add_relations, &Test::claim);
    std::ranges::for_each(statement.actions, add_relations, &RuleAction::claim);
  }
  for (const RuleLibrary::Entry& entry : entries) {
    const Statement& statement = *entry.statement;
    if (statement.sort.empty()) continue;
    with_source_in_errors(entry, [&] {
      const std::uint32_t kind =
          Resolver(vocabulary, glossary, nullptr).require_sort(statement.base_sort);
      if (!glossary.sorts.derive(vocabulary.word(statement.sort), kind))
        throw InputError("that would make {} a kind of itself", statement.sort);
    });
  }
}

void RuleSet::read_rules(std::span<const RuleLibrary::Entry> entries, Vocabulary& vocabulary,
                         const PlaceNames* places) {
  std::vector<const RuleLibrary::Entry*> rule_entries;
  std::multimap<std::string_view, Rule::Index> by_parent;
  for (const RuleLibrary::Entry& entry : entries) {
    if (entry.statement->actions.empty()) continue;
    by_parent.emplace(entry.parent, rule_entries.size());
    rule_entries.push_back(&entry);
  }
  rules.resize(rule_entries.size());
  // Resolve parents before children, since a child takes its subject from its parent.
  std::vector<std::optional<Rule::Index>> parents{std::nullopt};
  for (std::size_t next = 0; next < parents.size(); ++next) {
    const std::optional<Rule::Index> parent = parents[next];
    const auto [first, last] =
        by_parent.equal_range(parent ? std::string_view(rule_entries[*parent]->key) : "");
    for (const auto& [ignored, each] : std::ranges::subrange(first, last)) {
      const RuleLibrary::Entry& entry = *rule_entries[each];
      Rule& rule = rules[each];
      // The stock rules may name places that this city lacks.
      Resolver resolver(vocabulary, glossary, entry.is_stock ? nullptr : places);
      with_source_in_errors(entry, [&] {
        rule = resolver.resolve(*entry.statement, parent ? &rules[*parent] : nullptr);
      });
      rule.key = entry.key;
      rule.is_stock = entry.is_stock;
      rule.parent_index = parent;
      rule.root = parent ? rules[*parent].root : each;
      if (parent) rules[*parent].children.push_back(each);
      parents.emplace_back(each);
    }
  }
}

std::uint32_t RuleSet::tally_index_for(const Test& test) {
  TallySpec spec{{Noun::Kind::all, "", 0, test.who.are_groups, test.who.qualifiers}, test.claim};
  if (test.who.kind == Noun::Kind::crowd)
    spec.who.qualifiers.push_back({{{Trait::Kind::in_crowd, "", test.who.key}}});
  const auto number =
      static_cast<std::uint32_t>(std::ranges::find(tally_specs, spec) - tally_specs.begin());
  if (number < tally_specs.size()) return number;
  std::set<Predicate> predicates{presence};
  add_predicates(spec.who.qualifiers, predicates);
  add_predicates({&spec.claim, 1}, predicates);
  for (const Predicate predicate : predicates) {
    dependents_[predicate.code].tallies.push_back(number);
  }
  tally_specs.push_back(std::move(spec));
  return number;
}

void RuleSet::index_rule(Rule::Index index) {
  Rule& rule = rules[index];
  std::set<Predicate> own{presence};
  std::set<Predicate> partners;
  add_predicates(rule.qualifiers, own);
  for (Test& test : rule.tests) {
    if (test.who.is_collective()) test.key = tally_index_for(test);
    if (rule.is_city_wide(test)) continue;
    add_predicates({&test.claim, 1}, own);
    for (const Noun* noun : {&test.who, &test.other}) {
      const bool is_partner = noun->kind == Noun::Kind::partner;
      if (is_partner) own.insert(Predicate::of(Trait::Kind::relation, noun->key));
      tests_own_group = tests_own_group || (is_partner && noun->key == word::group);
      if (!is_partner && noun->kind != Noun::Kind::one) continue;
      partners.insert(presence);
      add_predicates({&test.claim, 1}, partners);
      add_predicates(noun->qualifiers, partners);
    }
    if (!test.claim.traits.empty() && test.claim.traits.front().kind == Trait::Kind::relation)
      partners.insert(presence);
  }
  for (const Predicate predicate : partners) {
    Dependents& dependents = dependents_[predicate.code];
    if (rule.parent_index) dependents.has_partner_child_rules = true;
    if (rule.is_triggered_by_change()) dependents.partner_rules.push_back(index);
  }
  if (!rule.is_triggered_by_change() || rule.scope == Subject::Kind::city) return;
  for (const Predicate predicate : own) {
    Dependents& dependents = dependents_[predicate.code];
    (rule.scope == Subject::Kind::person ? dependents.person_rules : dependents.group_rules)
        .push_back(index);
  }
}

void RuleSet::find_rivals() {
  // Rivals must share a duty, or have the same number of tests and the same first test.
  std::map<std::uint32_t, std::vector<Rule::Index>> by_duty;
  std::map<std::tuple<std::size_t, std::uint32_t, Predicate>, std::vector<Rule::Index>> by_test;
  for (Rule::Index each = 0; each < rules.size(); ++each) {
    Rule& rule = rules[each];
    if (!rule.is_triggered_by_change()) continue;
    std::set<Rule::Index> alike;
    for (const std::uint32_t duty : duties_of(rule)) {
      alike.insert(by_duty[duty].begin(), by_duty[duty].end());
      by_duty[duty].push_back(each);
    }
    if (!rule.tests.empty()) {
      const Test& first = rule.tests.front();
      const auto trait =
          first.claim.traits.empty() ? Predicate() : Predicate::of(first.claim.traits[0]);
      std::vector<Rule::Index>& similar = by_test[{rule.tests.size(), first.who.key, trait}];
      std::ranges::copy_if(similar, std::inserter(alike, alike.end()), [&](Rule::Index other) {
        return have_the_same_condition(rule, rules[other]);
      });
      similar.push_back(each);
    }
    std::ranges::copy_if(alike, std::back_inserter(rule.higher_rivals), [&](Rule::Index index) {
      const Rule& other = rules[index];
      return index != each &&
             ((rule.is_start && other.is_start) || (rule.has_movement() && other.has_movement()));
    });
  }
}

void RuleSet::assign_ids(const std::map<std::string, RuleId>& ids) {
  for (Rule::Index index = 0; index < rules.size(); ++index) {
    rules[index].id = ids.at(rules[index].key);
    index_of_[rules[index].id] = index;
  }
}

const Rule* RuleSet::find(RuleId id) const {
  const auto found = index_of_.find(id);
  return found == index_of_.end() ? nullptr : &rules[found->second];
}

const RuleSet::Dependents& RuleSet::dependents_of(Predicate predicate) const {
  static const Dependents none;
  const auto found = dependents_.find(predicate.code);
  return found == dependents_.end() ? none : found->second;
}

std::vector<std::string> RuleSet::events() const {
  std::set<std::string> names;
  for (const Rule& rule : rules) {
    for (const Test& test : rule.tests) {
      if (test.who.kind == Noun::Kind::thing && test.claim.traits.front().key == word::on)
        names.insert(fold(test.who.name));
    }
  }
  return {names.begin(), names.end()};
}

const Rule& RuleSet::rule_named(const std::string& name) const {
  NearMatch match(name);
  const std::string key = fold(name);
  for (const Rule& rule : rules) {
    if (rule.key == key) return rule;
    if (!rule.name.empty()) match.consider(rule.name);
  }
  throw InputError("there is no rule \"{}\"{}", name, match.hint());
}

}  // namespace throng::rbbs
