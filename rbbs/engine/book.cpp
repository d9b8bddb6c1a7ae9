#include "rbbs/engine/book.h"

#include "base/text.h"

namespace throng::rbbs {
namespace {

void at_source_of(const Library::Entry& entry, auto&& read) {
  try {
    read();
  } catch (const InputError& error) {
    const Passage& passage = *entry.passage;
    throw InputError("{}{}", prefix_for(passage.source), error.what());
  }
}

void add_topics(const Claim& claim, std::set<Topic>& topics) {
  for (const Trait& trait : claim.traits) {
    topics.insert(Topic::of(trait));
  }
}

void add_topics(const std::vector<Claim>& claims, std::set<Topic>& topics) {
  for (const Claim& claim : claims) {
    add_topics(claim, topics);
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
      !test.claim.is_denied && test.claim.traits.front().kind == Trait::Kind::duty)
    duties.push_back(test.claim.traits.front().key);
}

std::vector<std::uint32_t> duties_of(const Rule& rule) {
  std::vector<std::uint32_t> duties;
  add_duties(rule, rule.condition, duties);
  for (const Claim& claim : rule.qualities) {
    if (!claim.is_denied && claim.traits.front().kind == Trait::Kind::duty)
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
  return !one.tests.empty() && one.about == other.about && one.condition == other.condition &&
         one.qualities == other.qualities && std::ranges::equal(one.tests, other.tests, are_alike);
}

}  // namespace

Book::Book(const Library& library, Vocabulary& vocabulary, const PlaceNames* places) {
  const std::vector<Library::Entry> entries = library.in_force();
  read_glossary(entries, vocabulary);
  for (const auto& [sort, lineage] : glossary.sorts.lineages()) {
    sort_names.push_back(vocabulary.words().spelling(sort));
  }
  read_rules(entries, vocabulary, places);
  for (Rule::Index each = 0; each < rules.size(); ++each) {
    index(each);
  }
  find_rivals();
}

void Book::read_glossary(std::span<const Library::Entry> entries, Vocabulary& vocabulary) {
  const auto note_relations = [&](const Claim& claim) {
    for (const Trait& trait : claim.traits) {
      if (trait.kind == Trait::Kind::relation)
        glossary.relations.insert(vocabulary.word(trait.word));
    }
  };
  for (const Library::Entry& entry : entries) {
    const Statement& statement = entry.passage->statement;
    if (!statement.sort.empty()) glossary.sorts.add(vocabulary.word(statement.sort));
    std::ranges::for_each(statement.tests, note_relations, &Test::claim);
    std::ranges::for_each(statement.deeds, note_relations, &Deed::claim);
  }
  for (const Library::Entry& entry : entries) {
    const Statement& statement = entry.passage->statement;
    if (statement.sort.empty()) continue;
    at_source_of(entry, [&] {
      const std::uint32_t kind =
          Resolver(vocabulary, glossary, nullptr).sort_called(statement.kind);
      if (!glossary.sorts.derive(vocabulary.word(statement.sort), kind))
        throw InputError("that would make {} a kind of itself", statement.sort);
    });
  }
}

void Book::read_rules(std::span<const Library::Entry> entries, Vocabulary& vocabulary,
                      const PlaceNames* places) {
  std::vector<const Library::Entry*> said;
  std::multimap<std::string_view, Rule::Index> by_parent;
  for (const Library::Entry& entry : entries) {
    if (entry.passage->statement.deeds.empty()) continue;
    by_parent.emplace(entry.parent, said.size());
    said.push_back(&entry);
  }
  rules.resize(said.size());
  // Resolve parents before children, since a child takes its subject from its parent.
  std::vector<std::optional<Rule::Index>> parents{std::nullopt};
  for (std::size_t next = 0; next < parents.size(); ++next) {
    const std::optional<Rule::Index> parent = parents[next];
    const auto [first, last] =
        by_parent.equal_range(parent ? std::string_view(said[*parent]->key) : "");
    for (const auto& [ignored, each] : std::ranges::subrange(first, last)) {
      const Library::Entry& entry = *said[each];
      Rule& rule = rules[each];
      // The stock rules may name places that this city lacks.
      Resolver resolver(vocabulary, glossary, entry.is_stock ? nullptr : places);
      at_source_of(entry, [&] {
        rule = resolver.resolve(entry.passage->statement, parent ? &rules[*parent] : nullptr);
      });
      std::tie(rule.key, rule.source, rule.is_stock) =
          std::tie(entry.key, entry.passage->source, entry.is_stock);
      rule.above = parent;
      rule.root = parent ? rules[*parent].root : each;
      if (parent) rules[*parent].children.push_back(each);
      parents.emplace_back(each);
    }
  }
}

std::uint32_t Book::count_for(const Test& test) {
  Count count{
      {.kind = Noun::Kind::all, .are_groups = test.who.are_groups, .qualities = test.who.qualities},
      test.claim};
  if (test.who.kind == Noun::Kind::crowd)
    count.who.qualities.push_back({{{Trait::Kind::in_crowd, "", test.who.key}}});
  const auto number = static_cast<std::uint32_t>(std::ranges::find(counts, count) - counts.begin());
  if (number < counts.size()) return number;
  std::set<Topic> topics{presence};
  add_topics(count.who.qualities, topics);
  add_topics(count.claim, topics);
  for (const Topic topic : topics) {
    readers_[topic.code].tallies.push_back(number);
  }
  counts.push_back(std::move(count));
  return number;
}

void Book::index(Rule::Index index) {
  Rule& rule = rules[index];
  std::set<Topic> own{presence};
  std::set<Topic> partners;
  add_topics(rule.qualities, own);
  for (Test& test : rule.tests) {
    if (test.who.is_collective()) test.key = count_for(test);
    if (rule.is_city_wide(test)) continue;
    add_topics(test.claim, own);
    for (const Noun* noun : {&test.who, &test.other}) {
      if (noun->kind == Noun::Kind::partner)
        own.insert(Topic::of(Trait::Kind::relation, noun->key));
      tests_own_group =
          tests_own_group || (noun->kind == Noun::Kind::partner && noun->key == word::group);
      if (noun->kind != Noun::Kind::partner && noun->kind != Noun::Kind::one) continue;
      partners.insert(presence);
      add_topics(test.claim, partners);
      add_topics(noun->qualities, partners);
    }
    if (test.claim.traits.empty() || test.claim.traits.front().kind != Trait::Kind::relation)
      continue;
    partners.insert(presence);
  }
  for (const Topic topic : partners) {
    Readers& readers = readers_[topic.code];
    if (rule.above) readers.has_episodes_of_partners = true;
    if (!rule.above && !rule.schedule) readers.of_partners.push_back(index);
  }
  if (rule.above || rule.schedule || rule.about == Subject::Kind::city) return;
  for (const Topic topic : own) {
    Readers& readers = readers_[topic.code];
    (rule.about == Subject::Kind::person ? readers.of_people : readers.of_groups).push_back(index);
  }
}

void Book::find_rivals() {
  // Rivals must share a duty, or have the same number of tests and the same first test.
  std::map<std::uint32_t, std::vector<Rule::Index>> by_duty;
  std::map<std::tuple<std::size_t, std::uint32_t, Topic>, std::vector<Rule::Index>> by_look;
  for (Rule::Index each = 0; each < rules.size(); ++each) {
    Rule& rule = rules[each];
    if (rule.above || rule.schedule) continue;
    std::set<Rule::Index> alike;
    for (const std::uint32_t duty : duties_of(rule)) {
      alike.insert(by_duty[duty].begin(), by_duty[duty].end());
      by_duty[duty].push_back(each);
    }
    if (!rule.tests.empty()) {
      const Test& first = rule.tests.front();
      std::vector<Rule::Index>& similar =
          by_look[{rule.tests.size(), first.who.key,
                   first.claim.traits.empty() ? Topic() : Topic::of(first.claim.traits.front())}];
      std::ranges::copy_if(similar, std::inserter(alike, alike.end()), [&](Rule::Index other) {
        return have_the_same_condition(rule, rules[other]);
      });
      similar.push_back(each);
    }
    std::ranges::copy_if(alike, std::back_inserter(rule.betters), [&](Rule::Index index) {
      const Rule& other = rules[index];
      return index != each &&
             ((rule.is_start && other.is_start) || (rule.sends_anybody() && other.sends_anybody()));
    });
  }
}

const Book::Readers& Book::readers_of(Topic topic) const {
  static const Readers none;
  const auto found = readers_.find(topic.code);
  return found == readers_.end() ? none : found->second;
}

std::vector<std::string> Book::events() const {
  std::set<std::string> names;
  for (const Rule& rule : rules) {
    for (const Test& test : rule.tests) {
      if (test.who.kind == Noun::Kind::thing && test.claim.traits.front().key == word::on)
        names.insert(fold(test.who.name));
    }
  }
  return {names.begin(), names.end()};
}

const Rule& Book::rule_named(const std::string& name) const {
  NearMatch match(name);
  const std::string key = fold(name);
  for (const Rule& rule : rules) {
    if (rule.key == key) return rule;
    if (!rule.name.empty()) match.consider(rule.name);
  }
  throw InputError("there is no rule \"{}\"{}", name, match.hint());
}

}  // namespace throng::rbbs
