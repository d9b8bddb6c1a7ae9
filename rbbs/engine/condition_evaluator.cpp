#include "rbbs/engine/condition_evaluator.h"

#include "base/sort_unique.h"
#include "base/text.h"

namespace throng::rbbs {
namespace {

bool compare(double value, Comparison comparison, double bound) {
  switch (comparison) {
    case Comparison::equal: return value == bound;
    case Comparison::at_least: return value >= bound;
    case Comparison::at_most: return value <= bound;
    case Comparison::more: return value > bound;
    case Comparison::fewer: return value < bound;
  }
  return false;
}

bool count_holds(const Test& test, const ConditionEvaluator::Tally& counted) {
  if (test.who.kind == Noun::Kind::nobody) return counted.matching == 0;
  if (test.who.kind == Noun::Kind::one) return counted.matching > 0;
  return counted.all > 0 && counted.matching >= test.who.share * counted.all - 1e-9;
}

bool object_holds(const Test& test, const FactBase& fact_base) {
  proto::Datum value;
  value.ParseFromString(fact_base.reading(test.key).value);
  if (value.of_case() != test.value.of_case()) return false;
  if (value.has_number()) return compare(value.number(), test.comparison, test.value.number());
  return value.truth() == test.value.truth() && fold(value.text()) == fold(test.value.text());
}

}  // namespace

Tick ConditionEvaluator::first_due_tick(const Schedule& schedule, Tick since) const {
  if (!schedule.time_of_day) return since + schedule.after;
  return since + (*schedule.time_of_day + ticks_per_day - time_of_day(since)) % ticks_per_day;
}

void ConditionEvaluator::rebuild_tallies() {
  tallies_.assign(rule_set_.dependencies.tally_specs().size(), {});
  for (std::uint32_t tally = 0; tally < tallies_.size(); ++tally) {
    fact_base_.for_each(kind_of(rule_set_.dependencies.tally_specs()[tally].who),
                        [&](Subject subject) { update_tally(tally, subject); });
  }
}

void ConditionEvaluator::update_tally(std::uint32_t tally, Subject subject) {
  constexpr std::uint32_t subjects_per_block = 32;
  const Dependencies::TallySpec& spec = rule_set_.dependencies.tally_specs()[tally];
  if (subject.kind != kind_of(spec.who)) {
    if (subject.kind != Subject::Kind::person || !fact_base_.people()[{subject.id}].group) return;
    subject = Subject::of(fact_base_.people()[{subject.id}].group);
  }
  Tally& counted = tallies_[tally];
  const std::uint32_t now = !fact_base_.satisfies(spec.who.qualifiers, subject) ? 0
                            : fact_base_.holds(subject, spec.claim)             ? 3
                                                                                : 1;
  const auto block = counted.flags.try_emplace(subject.id / subjects_per_block).first;
  const std::uint32_t shift = subject.id % subjects_per_block * 2;
  const auto before = static_cast<std::uint32_t>(block->second >> shift & 3);
  block->second ^= std::uint64_t{now ^ before} << shift;
  if (block->second == 0) counted.flags.erase(block);
  counted.all += (now & 1) - (before & 1);
  counted.matching += (now >> 1) - (before >> 1);
}

bool ConditionEvaluator::holds(const Rule& rule, Binding& binding) const {
  if (!fact_base_.satisfies(rule.qualifiers, binding.subject)) return false;
  const std::vector<Subject> candidates = rule.relation && !binding.partner
                                              ? partners(*rule.relation, rule, binding)
                                              : std::vector<Subject>();
  if (candidates.empty()) return holds(rule, rule.condition, binding);
  for (const Subject partner : candidates) {
    binding.partner = partner;
    if (holds(rule, rule.condition, binding)) return true;
  }
  binding.partner = {};
  return false;
}

bool ConditionEvaluator::holds(const Rule& rule, const Condition& condition,
                               const Binding& binding) const {
  const auto part_holds = [&](const Condition& part) { return holds(rule, part, binding); };
  switch (condition.kind) {
    case Condition::Kind::all: return std::ranges::all_of(condition.parts, part_holds);
    case Condition::Kind::any: return std::ranges::any_of(condition.parts, part_holds);
    case Condition::Kind::negation: return !part_holds(condition.parts.front());
    case Condition::Kind::test: return passes(rule, rule.tests[condition.test], binding);
  }
  return false;
}

bool ConditionEvaluator::passes(const Rule& rule, const Test& test, const Binding& binding) const {
  switch (test.kind) {
    case Test::Kind::claim:
      return test.who.is_collective() ? count_holds(test, tally(test))
                                      : claim_holds(rule, test, binding);
    case Test::Kind::count:
      return compare(tally(test).matching, test.comparison, test.value.number());
    case Test::Kind::object: return object_holds(test, fact_base_) != test.claim.is_negated;
    case Test::Kind::time_since: return now_ >= binding.since + test.from;
    case Test::Kind::time_of_day: {
      const Tick time = time_of_day(now_);
      const bool is_within = test.from <= test.until ? time >= test.from && time < test.until
                                                     : time >= test.from || time < test.until;
      return is_within != test.claim.is_negated;
    }
  }
  return false;
}

bool ConditionEvaluator::passes_chance(const Rule& rule, const Binding& binding, Tick tick) const {
  const Seed seed = fact_base_.seed() + rule.id.value;
  return rule.chance >= 1 ||
         Random(seed, binding.subject.id, tick, "chance").uniform() < rule.chance;
}

bool ConditionEvaluator::claim_holds(const Rule& rule, const Test& test,
                                     const Binding& binding) const {
  const auto is_true_of = [&](Subject subject) {
    return test.other.kind == Noun::Kind::none
               ? fact_base_.holds(subject, test.claim)
               : relation_holds(subject, rule, test, binding) != test.claim.is_negated;
  };
  if (test.who.kind == Noun::Kind::it) return is_true_of(binding.subject);
  return std::ranges::any_of(subjects_of(test.who, rule, binding), is_true_of);
}

bool ConditionEvaluator::relation_holds(Subject subject, const Rule& rule, const Test& test,
                                        const Binding& binding) const {
  const Trait& trait = test.claim.traits.front();
  const auto is_with = [&](Subject other) { return fact_base_.are_together(subject, other); };
  if (trait.kind == Trait::Kind::with)
    return std::ranges::any_of(subjects_of(test.other, rule, binding), is_with);
  const bool is_anyone = test.other.kind == Noun::Kind::one;
  const std::vector<Subject> targets =
      is_anyone ? std::vector<Subject>() : subjects_of(test.other, rule, binding);
  const auto is_target = [&](Subject other) { return std::ranges::binary_search(targets, other); };
  return std::ranges::any_of(fact_base_.edges_of(subject), [&](RelationEdge edge) {
    if (edge.relation != trait.key) return false;
    if (is_anyone) return fact_base_.satisfies(test.other.qualifiers, edge.other);
    return std::ranges::any_of(fact_base_.overlapping(edge.other), is_target);
  });
}

std::uint64_t ConditionEvaluator::signature_of(const Rule& rule, Tick since) const {
  std::uint64_t signature = 0;
  const auto add = [&](std::uint64_t value) {
    signature = (signature ^ value) * 0x100000001b3 + 1;
  };
  for (const Test& test : rule.tests) {
    if (rule.is_in_signature(test)) {
      Binding binding{.since = since};
      const std::vector<Subject> all =
          rule.relation ? partners(*rule.relation, rule, binding) : std::vector<Subject>();
      if (all.empty()) add(static_cast<std::uint64_t>(passes(rule, test, binding)));
      for (const Subject partner : all) {
        add(static_cast<std::uint64_t>(passes(rule, test, {{}, partner, since})));
      }
      continue;
    }
    // The result of `with group G` can change whenever that group arrives or leaves.
    for (const Noun* noun : {&test.who, &test.other}) {
      const std::vector<PersonId> people = fact_base_.people_in(named_subject(*noun));
      if (!people.empty()) add(fact_base_.people()[people.front()].stay_place.value);
    }
  }
  return signature;
}

Subject ConditionEvaluator::named_subject(const Noun& noun) const {
  switch (noun.kind) {
    case Noun::Kind::group: return fact_base_.group_named(noun.key);
    case Noun::Kind::person: {
      const Subject person = Subject::of(PersonId{noun.key});
      return fact_base_.contains(person) ? person : Subject();
    }
    case Noun::Kind::thing: return Subject::thing(noun.key);
    default: return {};
  }
}

std::vector<Subject> ConditionEvaluator::partners(std::uint32_t relation, const Rule& rule,
                                                  const Binding& binding) const {
  const Subject owner = binding.subject ? binding.subject : named_subject(rule.antecedent);
  std::vector<Subject> found;
  if (relation == word::group) {
    const std::vector<PersonId> people = fact_base_.people_in(owner);
    if (!people.empty()) found.push_back(Subject::of(fact_base_.people()[people.front()].group));
    return found;
  }
  for (const RelationEdge edge : fact_base_.edges_of(owner)) {
    if (edge.relation == relation) found.push_back(edge.other);
  }
  sort_unique(found);
  return found;
}

std::vector<Subject> ConditionEvaluator::subjects_of(const Noun& noun, const Rule& rule,
                                                     const Binding& binding) const {
  std::vector<Subject> found;
  if (noun.kind == Noun::Kind::it) return {binding.subject};
  if (noun.kind == Noun::Kind::partner) {
    if (noun.key != rule.relation) return partners(noun.key, rule, binding);
    if (binding.partner) found.push_back(binding.partner);
  } else if (noun.kind == Noun::Kind::crowd) {
    fact_base_.for_each(Subject::Kind::group, [&](Subject subject) {
      const FactBase::Group& group = fact_base_.groups()[{subject.id}];
      if (group.crowd == noun.key && !group.members.empty()) found.push_back(subject);
    });
  } else if (noun.kind == Noun::Kind::all) {
    fact_base_.for_each(kind_of(noun), [&](Subject subject) {
      if (fact_base_.satisfies(noun.qualifiers, subject)) found.push_back(subject);
    });
  } else if (const Subject subject = named_subject(noun)) {
    found.push_back(subject);
  }
  return found;
}

}  // namespace throng::rbbs
