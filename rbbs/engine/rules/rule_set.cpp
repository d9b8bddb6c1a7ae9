#include "rbbs/engine/rules/rule_set.h"

#include "base/text.h"
#include "rbbs/engine/rules/rivalry.h"

namespace throng::rbbs {
namespace {

void with_source_in_errors(const RuleLibrary::Entry& entry, auto&& read) {
  try {
    read();
  } catch (const InputError& error) {
    throw InputError("{}{}", source_prefix(entry.statement->source), error.what());
  }
}

void for_each_relation(const Statement& statement, auto&& visit) {
  const auto visit_claim = [&](const Claim& claim) {
    for (const Trait& trait : claim.traits) {
      if (trait.kind == Trait::Kind::relation) visit(trait);
    }
  };
  std::ranges::for_each(statement.tests, visit_claim, &Test::claim);
  std::ranges::for_each(statement.actions, visit_claim, &RuleAction::claim);
}

void add_events(const Rule& rule, std::set<std::string>& names) {
  for (const Test& test : rule.tests) {
    if (test.who.kind == Noun::Kind::thing && test.claim.traits.front().key == word::on)
      names.insert(fold(test.who.name));
  }
}

bool is_timed_order(const Rule& rule) {
  return rule.source.empty() && rule.name.empty() && !rule.parent_index && rule.children.empty() &&
         rule.schedule && rule.schedule->every == 0;
}

}  // namespace

RuleSet::RuleSet(const RuleLibrary& library, Vocabulary& vocabulary, const PlaceNames* places) {
  const std::vector<RuleLibrary::Entry> entries = library.in_force();
  read_glossary(entries, vocabulary);
  for (const std::uint32_t sort : glossary.sorts.all()) {
    sort_names.push_back(vocabulary.words().spelling(sort));
  }
  read_rules(entries, vocabulary, places);
  for (Rule::Index each = 0; each < rules.size(); ++each) {
    dependencies.add(rules[each], each);
  }
  find_rivals(rules);
  find_timed_orders(entries, vocabulary);
}

void RuleSet::read_glossary(std::span<const RuleLibrary::Entry> entries, Vocabulary& vocabulary) {
  std::vector<const RuleLibrary::Entry*> definitions;
  std::vector<SortHierarchy::Derivation> derivations;
  for (const RuleLibrary::Entry& entry : entries) {
    if (!entry.statement->sort.empty()) {
      definitions.push_back(&entry);
      derivations.push_back({vocabulary.word(entry.statement->sort), word::person});
    }
    for_each_relation(*entry.statement, [&](const Trait& relation) {
      glossary.relations.insert(vocabulary.word(relation.word));
    });
  }
  const auto set_sorts = [&] {
    if (const auto cycle = SortHierarchy::first_cycle(derivations)) {
      const Statement& statement = *definitions[*cycle]->statement;
      throw InputError("{}that would make {} a kind of itself", source_prefix(statement.source),
                       statement.sort);
    }
    glossary.sorts = SortHierarchy(derivations);
  };
  // A sort may be defined after the sorts that derive from it, so all begin as kinds of person.
  set_sorts();
  for (std::size_t index = 0; index < definitions.size(); ++index) {
    with_source_in_errors(*definitions[index], [&] {
      derivations[index].kind = Resolver(vocabulary, glossary, nullptr)
                                    .require_sort(definitions[index]->statement->base_sort);
    });
  }
  set_sorts();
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
  if (parents.size() != rules.size() + 1) throw InputError("a rule comes under one that is none");
}

void RuleSet::find_timed_orders(std::span<const RuleLibrary::Entry> entries,
                                Vocabulary& vocabulary) {
  if (std::ranges::none_of(rules, is_timed_order)) return;
  // Any rule can introduce a relation or an event, and one rule that does so must stay in force.
  std::set<std::uint32_t> relations = Glossary().relations;
  std::set<std::string> event_names;
  for (const bool are_timed : {false, true}) {
    Rule::Index index = 0;
    for (const RuleLibrary::Entry& entry : entries) {
      if (entry.statement->actions.empty()) continue;
      if (is_timed_order(rules[index]) == are_timed) {
        const std::size_t known = relations.size() + event_names.size();
        for_each_relation(*entry.statement, [&](const Trait& relation) {
          relations.insert(vocabulary.word(relation.word));
        });
        add_events(rules[index], event_names);
        if (are_timed && relations.size() + event_names.size() == known)
          timed_orders.push_back(index);
      }
      ++index;
    }
  }
}

void RuleSet::assign_ids(const std::map<std::string, RuleId>& ids) {
  for (Rule::Index index = 0; index < rules.size(); ++index) {
    THRONG_ASSERT(ids.contains(rules[index].key));
    rules[index].id = ids.at(rules[index].key);
    index_of_[rules[index].id.value] = index;
  }
}

const Rule* RuleSet::find(RuleId id) const {
  const auto found = index_of_.find(id.value);
  return found == index_of_.end() ? nullptr : &rules[found->second];
}

void RuleSet::add_references(References& used) const {
  const auto add_word = [&](std::uint32_t number) { used.add({Reference::Kind::word, number}); };
  std::ranges::for_each(glossary.sorts.all(), add_word);
  std::ranges::for_each(glossary.relations, add_word);
  for (const Rule& rule : rules) {
    rule.add_references(used);
  }
}

std::vector<std::string> RuleSet::events() const {
  std::set<std::string> names;
  for (const Rule& rule : rules) {
    add_events(rule, names);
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
