// Crowds: executing orders.

#include <ranges>

#include "base/text.h"
#include "crowd/crowds.h"
#include "crowd/order_reader.h"

namespace throng::crowd {
namespace {

using proto::Order;

bool bears_on_goals(const Conduct& conduct) {
  return conduct.profile || conduct.formation || conduct.on_arrival || conduct.stay;
}

std::string name_in(const proto::Who& who, const Roster& roster) {
  if (const GroupId id{who.group_id()}; who.has_group_id()) {
    if (!roster.groups().contains(id) || roster.groups()[id].members.empty()) return "nobody";
    const std::string name = roster.name_of(id);
    return name.empty() ? agentlib::name_of(roster.groups()[id].members.front()) : name;
  }
  if (who.has_person()) return agentlib::name_of({who.person()});
  return who.has_group()   ? who.group()
         : who.has_crowd() ? who.crowd()
         : who.has_name()  ? who.name()
                           : "everybody";
}

script::Value scalar_in(const proto::Datum& wire) {
  if (wire.has_truth()) return wire.truth();
  if (wire.has_number()) return wire.number();
  return wire.has_text() ? script::Value(wire.text()) : script::Value();
}

/// The position of the person nearest to the centroid, which itself may not be walkable.
Position middle_of(std::span<const PersonId> people, const agentlib::Population& population) {
  const Position first = population.departure_of(people.front());
  Vec2 offsets;
  for (const PersonId id : people) {
    offsets += population.departure_of(id).point - first.point;
  }
  const Vec2 mean = first.point + offsets / static_cast<float>(people.size());
  return population.departure_of(
      *std::min_element(people.begin(), people.end(), [&](PersonId a, PersonId b) {
        return distance(population.departure_of(a).point, mean) <
               distance(population.departure_of(b).point, mean);
      }));
}

}  // namespace

void Crowds::check(const Order& order, std::span<const std::string> promised,
                   bool are_minds_promised) const {
  OrderReader(stage_, promised).with_minds_promised(are_minds_promised).check(order);
}

void Crowds::carry_out(const Order& order) {
  try {
    OrderReader::trusting(stage_).check(order);
    obey(order);
  } catch (const InputError& error) {
    const std::string goal = order.go().goals().empty() ? "" : order.go().goals(0).at().place();
    stage_.outbox.outcomes.push_back(
        {name_in(order.who(), stage_.roster), std::string(unquoted(goal)), error.what(), true});
  }
  if (order.has_create() || order.has_add() || order.has_remove()) stage_.population.commit();
  arbitrate();
}

void Crowds::obey(const Order& order) {
  const OrderReader read = OrderReader::trusting(stage_);
  const auto subject = [&] { return read.subject(order.who()); };
  switch (order.what_case()) {
    case Order::kGo: return guide(subject(), read.plan(order.go()));
    case Order::kSteer: return guide(subject(), OrderReader::plan(order.steer()));
    case Order::kRelease: return release(subject());
    case Order::kSet: return set(subject(), read.conduct(order.set()));
    case Order::kReset: return set(subject(), std::nullopt);
    case Order::kCreate:
      return add({.group = stage_.roster.add_group(order.who().group(), {})}, order.create());
    case Order::kAdd: return add(subject(), order.add());
    case Order::kRemove: return remove(subject(), order.remove());
    case Order::kSplit:
      return split(subject().group, order.split().people(), order.split().new_group());
    case Order::kMergeInto: return merge(subject().group, read.group(order.merge_into()));
    case Order::kStartEvent: return incidents_.start(read.incident(order.start_event()));
    case Order::kEndEvent: return incidents_.end(fold(order.end_event()));
    case Order::kTakeOver: return take_over(subject());
    case Order::kTell:
      return stage_.population.post().send({order.tell().name(), scalar_in(order.tell().value())},
                                           {stage_.roster.people_of(subject())});
    case Order::kAdjust:
      for (const mind::Adjustment change = read.adjustment(order.adjust());
           const PersonId person : stage_.roster.people_of(subject())) {
        minds_.adjust(person, change);
      }
      return;
    case Order::kFeel:
      for (const PersonId person : stage_.roster.people_of(subject())) {
        minds_.feel(person, fold(order.feel().mood()), order.feel().holds());
      }
      return;
    case Order::WHAT_NOT_SET: return;
  }
}

void Crowds::guide(const Subject& subject, Plan plan) {
  const std::vector<PersonId> people = stage_.roster.people_of(subject);
  if (people.empty()) return;
  if (!plan.goals.empty()) {
    // All recipients of the order share one formation.
    Goal& first = plan.goals.front();
    if (first.is_anywhere() && first.formation && first.verb() != Action::Kind::use)
      first.point = middle_of(people, stage_.population);
  }

  if (subject.crowd) stage_.roster.crowds()[subject.crowd].guidance = plan;
  if (subject.person) return guide_person(subject.person, plan);
  for (const GroupId id : stage_.roster.groups_of(subject)) {
    // If the leading group is among the recipients, it keeps its current plan.
    if (plan.kind != Plan::Kind::follow || plan.leader || plan.leading_group != id)
      guide_group(id, plan);
  }
}

void Crowds::guide_person(PersonId person, const Plan& plan) {
  agentlib::Arbiter& arbiter = stage_.population.arbiter();
  PartyId own;
  for (const PartyId id : pursuits_of(person, Motive::order)) {
    if (pursuits_[id].owner) own = id;
    arbiter.hush(person, concern_of(id));
  }
  if (own) {
    pursuits_.set_plan(own, plan);
  } else {
    own = pursuits_.add(stage_.person(person).group, person, Motive::order, plan);
  }
  arbiter.shout(person, concern_of(own), loudness_of_order(person));
}

void Crowds::guide_group(GroupId id, const Plan& plan) {
  agentlib::Arbiter& arbiter = stage_.population.arbiter();
  Group& group = stage_.roster.groups()[id];
  if (group.orders) {
    pursuits_.set_plan(group.orders, plan);
  } else {
    group.orders = pursuits_.add(id, {}, Motive::order, plan);
  }
  group.is_guided = true;
  for (const PersonId member : group.members) {
    if (member == plan.leader) {
      arbiter.hush(member, concern_of(group.orders));
      continue;
    }
    for (const PartyId earlier : pursuits_of(member, Motive::order)) {
      arbiter.hush(member, concern_of(earlier));
    }
    arbiter.shout(member, concern_of(group.orders), loudness_of_order(member));
  }
}

void Crowds::take_over(const Subject& subject) {
  for (const PersonId person : stage_.roster.people_of(subject)) {
    taken_over_.insert(person);
    minds_.nudge(person);
  }
  guide(subject, {});
}

void Crowds::hush_resignation(PersonId person) {
  agentlib::Arbiter& arbiter = stage_.population.arbiter();
  const std::span<const agentlib::Demon> demons = arbiter.demons_of(person);
  const auto resigned = std::find_if(
      demons.begin(), demons.end(),
      [](const agentlib::Demon& demon) { return demon.loudness == loudness::resignation; });
  if (resigned != demons.end()) arbiter.hush(person, resigned->concern);
}

void Crowds::release(const Subject& subject) {
  for (const CrowdId id : stage_.roster.crowds().ids()) {
    if (id == subject.crowd || (!subject.crowd && !subject.group))
      stage_.roster.crowds()[id].guidance.reset();
  }
  agentlib::Arbiter& arbiter = stage_.population.arbiter();
  for (const PersonId person : stage_.roster.people_of(subject)) {
    Group& group = stage_.roster.groups()[stage_.person(person).group];
    if (taken_over_.erase(person) > 0) minds_.nudge(person);
    bool had_own_order = false;
    for (const PartyId id : pursuits_of(person, Motive::order)) {
      had_own_order = had_own_order || pursuits_[id].owner;
      arbiter.hush(person, concern_of(id));
    }
    hush_resignation(person);
    if (!subject.person) group.is_guided = false;
    // A person who had an individual order returns to their group's order.
    if (group.is_guided && had_own_order)
      arbiter.shout(person, concern_of(group.orders), loudness::order);
  }
}

void Crowds::set(const Subject& subject, const std::optional<Conduct>& conduct) {
  Roster& roster = stage_.roster;
  if (!subject.crowd && !subject.group) return set_for_everybody(conduct);

  Conduct& own = roster.conduct_of(subject);
  const Conduct changed = conduct.value_or(own);
  if (conduct) {
    own.amend(*conduct);
  } else {
    own = {};
  }

  for (const GroupId id : subject.person ? std::vector<GroupId>() : roster.groups_of(subject)) {
    const Plan* plan = roster.setting(&Conduct::plan, id);
    const bool is_overridden = conduct && plan != nullptr && own.plan && plan != &*own.plan;
    if (changed.plan && !is_overridden)
      pursuits_.set_plan(roster.groups()[id].routine, plan != nullptr ? *plan : Plan{});
  }
  std::set<PartyId> affected;
  for (const PersonId person : roster.people_of(subject)) {
    follow_settings(person, &changed);
    if (subject.person && changed.plan) follow_own_plan(person);
    if (changed.plan) hush_resignation(person);
    for (const mind::Adjustment& change : conduct ? conduct->attributes : own.attributes) {
      minds_.adjust(person, change);
    }
    const PartyId party = stage_.person(person).party;
    if (bears_on_goals(changed) && (changed.profile || pursuits_[party].motive == Motive::routine))
      affected.insert(party);
  }
  for (const PartyId id : affected) {
    pursuits_.reconsider(id);
  }
}

void Crowds::set_for_everybody(const std::optional<Conduct>& conduct) {
  for (const CrowdId id : stage_.roster.crowds().ids()) {
    set({id}, conduct);
  }
  for (const GroupId id : stage_.roster.groups_of({})) {
    if (!stage_.roster.groups()[id].crowd) set({.group = id}, conduct);
  }
}

void Crowds::follow_settings(PersonId person, const Conduct* changed) {
  const Roster& roster = stage_.roster;
  const GroupId group = stage_.person(person).group;
  const auto value_of = [&](auto key, auto usual) {
    const auto* value = roster.setting(key, group, person);
    return value != nullptr ? *value : usual;
  };
  stage_.population.set_manner(person,
                               {value_of(&Conduct::flocks, true), value_of(&Conduct::avoids, true),
                                value_of(&Conduct::speed, 0.0F)});
  mind_settings(person, changed);
}

void Crowds::follow_own_plan(PersonId person) {
  const Roster& roster = stage_.roster;
  const GroupId group = stage_.person(person).group;

  agentlib::Arbiter& arbiter = stage_.population.arbiter();
  for (const PartyId id : pursuits_of(person, Motive::routine)) {
    arbiter.hush(person, concern_of(id));
  }
  if (!roster.has_own_plan(person)) return;
  const PartyId own =
      pursuits_.add(group, person, Motive::routine, *roster.setting(&Conduct::plan, group, person));
  arbiter.shout(person, concern_of(own), loudness::own_plan);
}

// A mind is replaced only if the settings ask for it, since it holds faults and its scripts' speed.
void Crowds::mind_settings(PersonId person, const Conduct* changed) {
  const Roster& roster = stage_.roster;
  const GroupId group = stage_.person(person).group;
  const mind::BlueprintId* named = roster.setting(&Conduct::mind, group, person);
  const agentlib::Schedule* schedule = roster.setting(&Conduct::schedule, group, person);
  const mind::Mind* old = minds_.find(person);
  const bool is_asked_for = changed != nullptr && changed->mind;
  const bool needs_one = named != nullptr
                             ? is_asked_for || old == nullptr || old->blueprint != *named
                             : old == nullptr && schedule != nullptr;
  const bool is_new =
      needs_one &&
      minds_.give(person, named != nullptr ? *named : minds_.library().blueprint_named("plain"));
  const std::array levels = roster.levels_of(group, person);
  for (const Conduct* level : levels | std::views::reverse) {
    if (level == nullptr || !is_new) continue;
    for (const mind::Adjustment& change : level->attributes) {
      minds_.adjust(person, change);
    }
  }
  if (schedule != nullptr) minds_.set_schedule(person, *schedule);
  const Tick* period = roster.setting(&Conduct::think_every, group, person);
  if (period != nullptr && (is_new || changed == nullptr || changed->think_every))
    minds_.set_think_every(person, *period);
}

void Crowds::add(const Subject& subject, const Order::Intake& intake) {
  const PlaceId place = OrderReader(stage_).place(intake.place());
  Recruiter recruiter(stage_, OrderReader::physique(intake), intake.sort());
  if (subject.crowd) {
    const Arrivals arrivals =
        intake.over() > 0 ? Arrivals::evenly(stage_.now(), intake.over()) : Arrivals();
    return welcome(recruiter.add_to_crowd(subject.crowd, intake.people(), place, arrivals, false));
  }
  const bool is_new = !stage_.roster.groups()[subject.group].routine;
  const std::vector<PersonId> added = recruiter.add_to_group(subject.group, intake.people(), place,
                                                             OrderReader(stage_).point(intake));
  if (is_new) return welcome(std::array{Recruiter::Recruits{subject.group}});
  for (const PersonId person : added) {
    welcome(person);
  }
}

void Crowds::remove(const Subject& subject, std::uint32_t count) {
  std::vector<PersonId> people = stage_.roster.people_of(subject);
  std::sort(people.rbegin(), people.rend());
  if (count > 0 && count < people.size()) people.resize(count);
  for (const PersonId person : people) {
    pursuits_.dismiss(person);
  }
}

void Crowds::split(GroupId id, std::uint32_t count, const std::string& name) {
  Roster& roster = stage_.roster;
  const GroupId half = roster.add_group(name, roster.groups()[id].crowd);
  const Group& whole = roster.groups()[id];
  Group& part = roster.groups()[half];
  roster.conduct_of({.group = half}) = roster.conduct_of({.group = id});
  part.network = whole.network;
  part.is_guided = whole.is_guided;
  part.routine = pursuits_.add_copy(whole.routine, half);
  if (whole.is_guided) part.orders = pursuits_.add_copy(whole.orders, half);
  transfer({whole.members.end() - count, whole.members.end()}, half);
}

void Crowds::merge(GroupId id, GroupId into) {
  stage_.roster.groups()[id].merged_into = into;
  transfer(stage_.roster.people_of({.group = id}), into);
}

void Crowds::transfer(const std::vector<PersonId>& people, GroupId to) {
  agentlib::Arbiter& arbiter = stage_.population.arbiter();
  const Group& joined = stage_.roster.groups()[to];
  for (const PersonId person : people) {
    const GroupId from = stage_.person(person).group;
    if (const PartyId orders = stage_.roster.groups()[from].orders)
      arbiter.hush(person, concern_of(orders));
    if (joined.is_guided)
      arbiter.shout(person, concern_of(joined.orders), loudness_of_order(person));
    stage_.roster.strike_off(person, from);
    stage_.roster.enrol(person, to);
    stage_.population.set_group(person, to);
    if (!joined.is_expected()) stage_.population.admit(person);
    follow_settings(person);
  }
  arbitrate();
  for (const PersonId person : people) {
    reassign(person);
  }
}

}  // namespace throng::crowd
