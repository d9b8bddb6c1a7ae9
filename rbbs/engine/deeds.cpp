#include "rbbs/engine/deeds.h"

#include "rbbs/language/words.h"

namespace throng::rbbs {
namespace {

constexpr Topic is_stranded = Topic::of(Trait::Kind::state, word::stranded);
constexpr std::size_t most_pairs = 100'000;

/// Whether CROWD can resolve the noun by itself, without any of RBBS's facts.
bool is_addressable(const Noun& noun) {
  return noun.kind == Noun::Kind::none || noun.who().has_value();
}

std::string absence_of(const Noun& noun) {
  switch (noun.kind) {
    case Noun::Kind::group: return "there is no group named " + noun.name;
    case Noun::Kind::crowd: return "nobody is in crowd " + noun.name;
    case Noun::Kind::person: return fmt::format("there is no person {}", noun.key);
    case Noun::Kind::partner: return "there is no " + noun.name;
    default: return "";
  }
}

}  // namespace

bool Deeds::awaits_a_group(const Deed& deed) const {
  const auto is_unknown = [&](const Noun& noun) {
    return noun.kind == Noun::Kind::group && !knowledge_.group_named(noun.key);
  };
  return deed.kind != Deed::Kind::order && (is_unknown(deed.who) || is_unknown(deed.other));
}

std::vector<Subject> Deeds::perform(const Deed& deed, const Rule& rule, const Binding& binding) {
  Act act{deed,
          rule,
          choose(deed.who, rule, binding),
          choose(deed.other, rule, binding),
          {rule.id, judge_.now()}};
  for (const auto& [noun, found] :
       {std::pair{&deed.who, &act.actors}, {&deed.other, &act.others}}) {
    if (!found->empty() || noun->kind == Noun::Kind::none ||
        (deed.kind == Deed::Kind::order && is_addressable(*noun)))
      continue;
    if (const std::string why = absence_of(*noun); !why.empty()) fail(binding.subject, rule, why);
    return {};
  }
  if (const std::size_t pairs = act.actors.size() * act.others.size();
      pairs > most_pairs && (deed.kind == Deed::Kind::fact || deed.kind == Deed::Kind::phone)) {
    fail(binding.subject, rule,
         fmt::format("that would tie {} pairs of people, and one action can tie {}", pairs,
                     most_pairs));
    return {};
  }
  switch (deed.kind) {
    case Deed::Kind::order: order(act); break;
    case Deed::Kind::command: outbox_.posts.emplace_back(deed.command); break;
    case Deed::Kind::change: outbox_.posts.emplace_back(deed.change); break;
    case Deed::Kind::fact: set_fact(act); break;
    case Deed::Kind::meet: meet(act); break;
    case Deed::Kind::phone: phone(act); break;
    case Deed::Kind::pick:
      for (const Subject taker : act.actors) {
        hand_over(act.others.empty() ? Subject() : act.others.front(), taker, act);
      }
      break;
    case Deed::Kind::give:
      for (const Subject giver : act.actors) {
        hand_over(giver, act.others.front(), act);
      }
      break;
  }
  if (!act.others.empty() && !deed.order.go().has_follow())
    act.actors.push_back(act.others.front());
  return std::move(act.actors);
}

// Returns the noun's subjects, or a random share of them. A crowd's share is made of whole groups.
std::vector<Subject> Deeds::choose(const Noun& noun, const Rule& rule,
                                   const Binding& binding) const {
  std::vector<Subject> all = judge_.those(noun, rule, binding);
  if (noun.share >= 1) return all;
  const auto weight_of = [&](Subject subject) {
    return noun.kind == Noun::Kind::crowd
               ? static_cast<double>(knowledge_.groups()[{subject.id}].members.size())
               : 1.0;
  };
  double wanted = 0;
  std::vector<std::pair<std::uint32_t, Subject>> lots;
  for (const Subject subject : all) {
    wanted += noun.share * weight_of(subject);
    lots.emplace_back(Random(seed_ + rule.id.value, subject.id, judge_.now(), "share").bits(),
                      subject);
  }
  std::ranges::sort(lots);
  all.clear();
  for (const auto& [lot, subject] : lots) {
    if (wanted < weight_of(subject) / 2) continue;
    wanted -= weight_of(subject);
    all.push_back(subject);
  }
  std::ranges::sort(all);
  return all;
}

// Replaces the people of a complete group by that group, so that they walk together.
std::vector<Subject> Deeds::in_whole_groups(const std::vector<Subject>& subjects) const {
  std::vector<Subject> merged;
  std::map<GroupId, std::vector<Subject>> by_group;
  for (const Subject subject : subjects) {
    const std::vector<PersonId> people = knowledge_.people_in(subject);
    if (people.empty()) continue;
    (subject.kind == Subject::Kind::group ? merged
                                          : by_group[knowledge_.people()[people.front()].group])
        .push_back(subject);
  }
  for (const auto& [group, members] : by_group) {
    if (members.size() > 1 && members.size() == knowledge_.groups()[group].members.size()) {
      merged.push_back(Subject::of(group));
    } else {
      merged.insert(merged.end(), members.begin(), members.end());
    }
  }
  return merged;
}

proto::Who Deeds::address_of(Subject subject) const {
  proto::Who who;
  if (subject.kind == Subject::Kind::person) {
    who.set_person(subject.id);
  } else if (knowledge_.groups()[{subject.id}].name) {
    who.set_group(knowledge_.name_of(subject));
  } else {
    who.set_group_id(subject.id);
  }
  return who;
}

void Deeds::order(const Act& act) {
  const Deed& deed = act.deed;
  proto::Order order = deed.order;
  proto::Who* leader = leader_in(order);
  if (leader != nullptr)
    *leader = deed.other.who() ? *deed.other.who() : address_of(act.others.front());
  if (deed.together) {
    proto::Order setting;
    setting.mutable_set()->set_flock(*deed.together);
    send(setting, deed.who, act.actors, act);
  }
  send(order, deed.who, act.actors, act);
  // The companion in `goes ... with X` gets the same order.
  if (leader == nullptr && deed.other.kind != Noun::Kind::none)
    send(order, deed.other, act.others, act);
}

void Deeds::send(proto::Order order, const Noun& noun, const std::vector<Subject>& subjects,
                 const Act& act) {
  const bool is_a_walk = order.has_go() || order.has_steer();
  if (is_a_walk || order.has_release()) {
    for (const Subject subject : subjects) {
      knowledge_.set(subject, is_stranded, false, act.origin);
    }
  }
  if (is_addressable(noun)) {
    const bool is_one = noun.kind == Noun::Kind::group || noun.kind == Noun::Kind::person;
    if (is_a_walk && is_one && !subjects.empty() && is_overruled(subjects.front(), act.rule))
      return;
    if (noun.who()) *order.mutable_who() = *noun.who();
    outbox_.posts.emplace_back(std::move(order));
    return;
  }
  for (const Subject subject : in_whole_groups(subjects)) {
    if (is_a_walk && is_overruled(subject, act.rule)) continue;
    *order.mutable_who() = address_of(subject);
    outbox_.posts.emplace_back(order);
  }
}

bool Deeds::is_overruled(Subject subject, const Rule& rule) {
  // Unconditional orders are never overruled: they apply in the order in which they were given.
  if (rule.is_a_chore()) return false;
  const std::vector<PersonId> people = knowledge_.people_in(subject);
  const auto is_sent = [&](PersonId id) { return sent_.contains(id) && sent_.at(id) < rule.root; };
  if (std::ranges::any_of(people, is_sent)) {
    outbox_.events.push_back({"overruled", knowledge_.name_of(subject),
                              rule.name.empty() ? rule.text : rule.name,
                              "an earlier rule has just sent them elsewhere"});
    return true;
  }
  for (const PersonId id : people) {
    sent_[id] = rule.root;
  }
  return false;
}

void Deeds::set_fact(const Act& act) {
  const Trait& trait = act.deed.claim.traits.front();
  const bool holds = !act.deed.claim.is_denied;
  for (const Subject subject : act.actors) {
    if (trait.kind != Trait::Kind::relation) {
      knowledge_.set(subject, Topic::of(trait), holds, act.origin);
      if (trait.kind == Trait::Kind::mood) tell_minds(subject, trait, holds);
      continue;
    }
    for (const Subject other : act.others) {
      knowledge_.set(subject, {trait.key, other}, holds);
    }
    if (!act.others.empty()) continue;
    for (const Tie tie : knowledge_.ties_of(subject)) {
      if (tie.relation == trait.key) knowledge_.set(subject, tie, false);
    }
  }
}

void Deeds::tell_minds(Subject subject, const Trait& mood, bool holds) {
  for (const PersonId id : knowledge_.people_in(subject)) {
    const auto& tied = knowledge_.people()[id].moods;
    if (std::ranges::none_of(tied, [&](const auto& any) { return any.first == mood.key; }))
      continue;
    proto::Order order;
    order.mutable_who()->set_person(id.value);
    order.mutable_feel()->set_mood(mood.word);
    order.mutable_feel()->set_holds(holds);
    outbox_.posts.emplace_back(std::move(order));
  }
}

void Deeds::hand_over(Subject from, Subject to, const Act& act) {
  const Trait& goods = act.deed.claim.traits.front();
  // A thing, such as a shelf, has an unlimited supply.
  if (from && from.kind != Subject::Kind::thing) {
    if (!knowledge_.holds(from, goods))
      return fail(from, act.rule,
                  fmt::format("{} has no {}", knowledge_.name_of(from), stem_of(goods.word)));
    knowledge_.set(from, Topic::of(goods), false, act.origin);
  }
  knowledge_.set(to, Topic::of(goods), true, act.origin);
}

void Deeds::meet(const Act& act) {
  const std::vector<Subject> host{act.others.front()};
  proto::Order order = act.deed.order;
  if (order.has_go()) send(order, {Noun::Kind::it}, host, act);
  // If several places match, each party would pick its own nearest, so the actors follow the host.
  if (!order.has_go() || places_.find(order.go().goals(0).at().place()).size() > 1) {
    order.Clear();
    *order.mutable_go()->mutable_follow() = address_of(host.front());
  }
  send(order, {Noun::Kind::it}, act.actors, act);
}

void Deeds::phone(const Act& act) {
  for (const Subject caller : in_whole_groups(act.actors)) {
    for (const Subject called : in_whole_groups(act.others)) {
      if (called == caller) continue;
      const Subject one = Subject::of(knowledge_.people_in(called).front());
      knowledge_.set(one, {word::caller, caller}, true);
      knowledge_.set(one, Topic::of(Trait::Kind::duty, word::answer_the_phone), true, act.origin);
      outbox_.events.push_back({"phoned", knowledge_.name_of(caller), knowledge_.name_of(called)});
    }
  }
}

void Deeds::fail(Subject subject, const Rule& rule, std::string why) {
  outbox_.events.push_back({"refused", subject ? knowledge_.name_of(subject) : "rules",
                            rule.name.empty() ? rule.text : rule.name, std::move(why)});
}

}  // namespace throng::rbbs
