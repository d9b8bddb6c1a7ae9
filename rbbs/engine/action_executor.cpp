#include "rbbs/engine/action_executor.h"

#include <ranges>

namespace throng::rbbs {
namespace {

constexpr Predicate is_stranded = Predicate::of(Trait::Kind::state, word::stranded);
constexpr Predicate has_to_answer = Predicate::of(Trait::Kind::duty, word::answer_the_phone);
constexpr std::size_t max_pairs = 100'000;

/// Whether CROWD can resolve the noun by itself, without any of RBBS's facts.
bool is_addressable(const Noun& noun) {
  return noun.kind == Noun::Kind::none || noun.to_address().has_value();
}

/// Whether one of the rule's first `count` actions creates a group of that name.
bool creates_group(const Rule& rule, std::size_t count, const std::string& name) {
  return std::ranges::any_of(rule.actions | std::views::take(count), [&](const RuleAction& action) {
    return (action.order.has_create() && fold(action.who.name) == fold(name)) ||
           (action.order.has_split() && fold(action.order.split().new_group()) == fold(name));
  });
}

std::string not_found_message(const Noun& noun) {
  switch (noun.kind) {
    case Noun::Kind::group: return "there is no group named " + noun.name;
    case Noun::Kind::crowd: return "nobody is in crowd " + noun.name;
    case Noun::Kind::person: return fmt::format("there is no person {}", noun.key);
    case Noun::Kind::partner: return "there is no " + noun.name;
    default: return "";
  }
}

}  // namespace

bool ActionExecutor::run(Job& job, const Rule& rule) {
  const auto is_unknown = [&](const Noun& noun) {
    if (noun.kind != Noun::Kind::group) return false;
    // CROWD may have freed the name of a group that has left, and then a new group can take it.
    const Subject group = fact_base_.group_named(noun.key);
    return !group ||
           (fact_base_.has_left(group) && creates_group(rule, job.next_action, noun.name));
  };
  for (; job.next_action < rule.actions.size(); ++job.next_action) {
    const RuleAction& action = rule.actions[job.next_action];
    if (evaluator_.now() < job.deadline && action.kind != RuleAction::Kind::order &&
        (is_unknown(action.who) || is_unknown(action.other)))
      return false;
    for (const Subject subject : perform(action, rule, job.binding)) {
      state_.record_firing(subject, {{rule.id, evaluator_.now()}, job.binding.subject});
    }
  }
  return true;
}

std::vector<Subject> ActionExecutor::perform(const RuleAction& action, const Rule& rule,
                                             const Binding& binding) {
  Invocation invocation{action, rule, {rule.id, evaluator_.now()}};
  invocation.actors = select_subjects(action.who, rule, binding);
  invocation.others = select_subjects(action.other, rule, binding);
  for (const auto& [noun, found] :
       {std::pair{&action.who, &invocation.actors}, {&action.other, &invocation.others}}) {
    if (!found->empty() || noun->kind == Noun::Kind::none ||
        (action.kind == RuleAction::Kind::order && is_addressable(*noun)))
      continue;
    if (const std::string why = not_found_message(*noun); !why.empty())
      report("refused", binding.subject, rule, why);
    return {};
  }
  if (const std::size_t pairs = invocation.actors.size() * invocation.others.size();
      pairs > max_pairs &&
      (action.kind == RuleAction::Kind::fact || action.kind == RuleAction::Kind::phone)) {
    report("refused", binding.subject, rule,
           fmt::format("that would tie {} pairs of people, and one action can tie {}", pairs,
                       max_pairs));
    return {};
  }
  switch (action.kind) {
    case RuleAction::Kind::order: issue_order(invocation); break;
    case RuleAction::Kind::command: outbox_.posts.emplace_back(action.command); break;
    case RuleAction::Kind::change: outbox_.posts.emplace_back(action.change); break;
    case RuleAction::Kind::fact: set_fact(invocation); break;
    case RuleAction::Kind::meet: meet(invocation); break;
    case RuleAction::Kind::phone: phone(invocation); break;
    case RuleAction::Kind::pick:
    case RuleAction::Kind::give: transfer(invocation); break;
  }
  if (!invocation.others.empty() && !action.order.go().has_follow())
    invocation.actors.push_back(invocation.others.front());
  return std::move(invocation.actors);
}

// Returns the noun's subjects, or a random share of them. A crowd's share is made of whole groups.
std::vector<Subject> ActionExecutor::select_subjects(const Noun& noun, const Rule& rule,
                                                     const Binding& binding) const {
  std::vector<Subject> all = evaluator_.subjects_of(noun, rule, binding);
  if (noun.share >= 1) return all;
  const auto weight_of = [&](Subject subject) {
    if (noun.kind != Noun::Kind::crowd) return 1.0;
    return static_cast<double>(fact_base_.groups()[{subject.id}].members.size());
  };
  double wanted = 0;
  std::vector<std::pair<std::uint32_t, Subject>> draws;
  for (const Subject subject : all) {
    wanted += noun.share * weight_of(subject);
    Random random(fact_base_.seed() + rule.id.value, subject.id, evaluator_.now(), "share");
    draws.emplace_back(random.bits(), subject);
  }
  std::ranges::sort(draws);
  all.clear();
  for (const auto& [draw, subject] : draws) {
    if (wanted < weight_of(subject) / 2) continue;
    wanted -= weight_of(subject);
    all.push_back(subject);
  }
  std::ranges::sort(all);
  return all;
}

// Replaces the people of a complete group by that group, so that they walk together.
std::vector<Subject> ActionExecutor::merge_whole_groups(
    const std::vector<Subject>& subjects) const {
  std::vector<Subject> merged;
  std::map<GroupId, std::vector<Subject>> by_group;
  for (const Subject subject : subjects) {
    const std::vector<PersonId> people = fact_base_.people_in(subject);
    if (people.empty()) continue;
    const GroupId group = fact_base_.people()[people.front()].group;
    (subject.kind == Subject::Kind::group ? merged : by_group[group]).push_back(subject);
  }
  for (const auto& [group, members] : by_group) {
    if (members.size() > 1 && members.size() == fact_base_.groups()[group].members.size()) {
      merged.push_back(Subject::of(group));
    } else {
      merged.insert(merged.end(), members.begin(), members.end());
    }
  }
  return merged;
}

proto::Who ActionExecutor::address_of(Subject subject) const {
  proto::Who who;
  if (subject.kind == Subject::Kind::person) {
    who.set_person(subject.id);
  } else if (fact_base_.groups()[{subject.id}].name) {
    who.set_group(fact_base_.name_of(subject));
  } else {
    who.set_group_id(subject.id);
  }
  return who;
}

void ActionExecutor::issue_order(const Invocation& invocation) {
  const RuleAction& action = invocation.action;
  proto::Order order = action.order;
  proto::Who* leader = follow_target(order);
  const std::optional<proto::Who> named = action.other.to_address();
  if (leader != nullptr) *leader = named ? *named : address_of(invocation.others.front());
  if (action.together) {
    proto::Order setting;
    setting.mutable_set()->set_flock(*action.together);
    send(setting, action.who, invocation.actors, invocation);
  }
  send(order, action.who, invocation.actors, invocation);
  // The companion in `goes ... with X` gets the same order.
  if (leader == nullptr && action.other.kind != Noun::Kind::none)
    send(order, action.other, invocation.others, invocation);
}

void ActionExecutor::send(proto::Order order, const Noun& noun,
                          const std::vector<Subject>& subjects, const Invocation& invocation) {
  const bool is_movement = order.has_go() || order.has_steer();
  if (is_movement || order.has_release()) {
    for (const Subject subject : subjects) {
      fact_base_.set(subject, is_stranded, false, invocation.origin);
    }
  }
  if (is_addressable(noun)) {
    const bool is_one = noun.kind == Noun::Kind::group || noun.kind == Noun::Kind::person;
    if (is_movement && is_one && !subjects.empty() &&
        is_overruled(subjects.front(), invocation.rule))
      return;
    if (noun.to_address()) *order.mutable_who() = *noun.to_address();
    outbox_.posts.emplace_back(std::move(order));
    return;
  }
  for (const Subject subject : merge_whole_groups(subjects)) {
    if (is_movement && is_overruled(subject, invocation.rule)) continue;
    *order.mutable_who() = address_of(subject);
    outbox_.posts.emplace_back(order);
  }
}

bool ActionExecutor::is_overruled(Subject subject, const Rule& rule) {
  // Unconditional orders are never overruled: they apply in the order in which they were given.
  if (rule.is_unconditional()) return false;
  const std::vector<PersonId> people = fact_base_.people_in(subject);
  const auto is_sent = [&](PersonId id) {
    return sent_by_rule_.contains(id) && sent_by_rule_.at(id) < rule.root;
  };
  if (std::ranges::any_of(people, is_sent)) {
    report("overruled", subject, rule, "an earlier rule has just sent them elsewhere");
    return true;
  }
  for (const PersonId id : people) {
    sent_by_rule_[id] = rule.root;
  }
  return false;
}

void ActionExecutor::set_fact(const Invocation& invocation) {
  const Trait& trait = invocation.action.claim.traits.front();
  const bool holds = !invocation.action.claim.is_negated;
  for (const Subject subject : invocation.actors) {
    if (trait.kind != Trait::Kind::relation) {
      fact_base_.set(subject, Predicate::of(trait), holds, invocation.origin);
      if (trait.kind == Trait::Kind::mood) send_mood_to_minds(subject, trait, holds);
      continue;
    }
    for (const Subject other : invocation.others) {
      fact_base_.set(subject, {trait.key, other}, holds);
    }
    if (!invocation.others.empty()) continue;
    for (const RelationEdge edge : fact_base_.edges_of(subject)) {
      if (edge.relation == trait.key) fact_base_.set(subject, edge, false);
    }
  }
}

void ActionExecutor::send_mood_to_minds(Subject subject, const Trait& mood, bool holds) {
  for (const PersonId id : fact_base_.people_in(subject)) {
    const auto& tied = fact_base_.people()[id].moods;
    if (std::ranges::count(tied | std::views::keys, mood.key) == 0) continue;
    proto::Order order;
    order.mutable_who()->set_person(id.value);
    order.mutable_feel()->set_mood(mood.word);
    order.mutable_feel()->set_holds(holds);
    outbox_.posts.emplace_back(std::move(order));
  }
}

void ActionExecutor::transfer(const Invocation& invocation) {
  const Trait& goods = invocation.action.claim.traits.front();
  const Subject other = invocation.others.empty() ? Subject() : invocation.others.front();
  const bool gives = invocation.action.kind == RuleAction::Kind::give;
  for (const Subject actor : invocation.actors) {
    const Subject from = gives ? actor : other;
    // A thing, such as a shelf, has an unlimited supply.
    const bool is_limited = from && from.kind != Subject::Kind::thing;
    if (is_limited && !fact_base_.holds(from, goods)) {
      report("refused", from, invocation.rule,
             fmt::format("{} has no {}", fact_base_.name_of(from), stem_of(goods.word)));
      continue;
    }
    if (is_limited) fact_base_.set(from, Predicate::of(goods), false, invocation.origin);
    fact_base_.set(gives ? other : actor, Predicate::of(goods), true, invocation.origin);
  }
}

void ActionExecutor::meet(const Invocation& invocation) {
  const std::vector<Subject> host{invocation.others.front()};
  proto::Order order = invocation.action.order;
  if (order.has_go()) send(order, {Noun::Kind::it}, host, invocation);
  // If several places match, each party would pick its own nearest, so the actors follow the host.
  if (!order.has_go() || places_.find(order.go().goals(0).at().place()).size() > 1) {
    order.Clear();
    *order.mutable_go()->mutable_follow() = address_of(host.front());
  }
  send(order, {Noun::Kind::it}, invocation.actors, invocation);
}

void ActionExecutor::phone(const Invocation& invocation) {
  for (const Subject caller : merge_whole_groups(invocation.actors)) {
    for (const Subject called : merge_whole_groups(invocation.others)) {
      if (called == caller) continue;
      const Subject one = Subject::of(fact_base_.people_in(called).front());
      fact_base_.set(one, {word::caller, caller}, true);
      fact_base_.set(one, has_to_answer, true, invocation.origin);
      outbox_.events.push_back({"phoned", fact_base_.name_of(caller), fact_base_.name_of(called)});
    }
  }
}

void ActionExecutor::report_firing(const Rule& rule, Subject subject) {
  const Noun& named = rule.antecedent;
  const std::string who = subject                            ? fact_base_.name_of(subject)
                          : named.kind == Noun::Kind::person ? fmt::format("person {}", named.key)
                          : named.is_named()                 ? named.name
                                                             : "city";
  outbox_.events.push_back({"rule", who, rule.label()});
}

void ActionExecutor::report(const char* type, Subject subject, const Rule& rule, std::string why) {
  outbox_.events.push_back(
      {type, subject ? fact_base_.name_of(subject) : "rules", rule.label(), std::move(why)});
}

}  // namespace throng::rbbs
