// Crowds: executing orders.

#include <ranges>

#include "base/text.h"
#include "crowd/crowds.h"
#include "crowd/orders/order_reader.h"

namespace throng::crowd {
namespace {

using proto::Order;

bool affects_goals(const BehaviourSettings& settings) {
  return settings.profile || settings.formation || settings.on_arrival || settings.stay;
}

std::string recipient_name(const proto::Who& who, const Roster& roster) {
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

script::Value scalar_from_wire(const proto::Datum& wire) {
  if (wire.has_truth()) return wire.truth();
  if (wire.has_number()) return wire.number();
  return wire.has_text() ? script::Value(wire.text()) : script::Value();
}

/// The position of the person nearest to the centroid, which itself may not be walkable.
Position central_position_of(std::span<const PersonId> people,
                             const agentlib::Population& population) {
  const Position first = population.start_position_of(people.front());
  Vec2 offsets;
  for (const PersonId id : people) {
    offsets += population.start_position_of(id).point - first.point;
  }
  const Vec2 mean = first.point + offsets / static_cast<float>(people.size());
  return population.start_position_of(
      *std::min_element(people.begin(), people.end(), [&](PersonId a, PersonId b) {
        return distance(population.start_position_of(a).point, mean) <
               distance(population.start_position_of(b).point, mean);
      }));
}

}  // namespace

void Crowds::check(const Order& order, std::span<const std::string> promised,
                   bool are_minds_promised) const {
  OrderReader(context_, promised).with_minds_promised(are_minds_promised).check(order);
}

void Crowds::execute(const Order& order) {
  try {
    OrderReader::for_execution(context_).check(order);
    dispatch_order(order);
  } catch (const InputError& error) {
    const std::string goal = order.go().goals().empty() ? "" : order.go().goals(0).at().place();
    context_.outbox.outcomes.push_back({recipient_name(order.who(), context_.roster),
                                        std::string(unquoted(goal)), error.what(), true});
  }
  if (order.has_create() || order.has_add() || order.has_remove()) context_.population.commit();
  arbitrate();
}

void Crowds::dispatch_order(const Order& order) {
  const OrderReader read = OrderReader::for_execution(context_);
  const auto subject = [&] { return read.subject(order.who()); };
  switch (order.what_case()) {
    case Order::kGo: return guide(subject(), read.plan(order.go()));
    case Order::kSteer: return guide(subject(), OrderReader::plan(order.steer()));
    case Order::kRelease: return release(subject());
    case Order::kSet: return set(subject(), read.settings(order.set()));
    case Order::kReset: return set(subject(), std::nullopt);
    case Order::kCreate:
      return add({.group = context_.roster.add_group(order.who().group(), {})}, order.create());
    case Order::kAdd: return add(subject(), order.add());
    case Order::kRemove: return remove(subject(), order.remove());
    case Order::kSplit:
      return split(subject().group, order.split().people(), order.split().new_group());
    case Order::kMergeInto: return merge(subject().group, read.group(order.merge_into()));
    case Order::kStartEvent: return incidents_.start(read.incident(order.start_event()));
    case Order::kEndEvent: return incidents_.end(fold(order.end_event()));
    case Order::kTakeOver: return take_over(subject());
    case Order::kTell:
      return context_.population.message_queue().send(
          {order.tell().name(), scalar_from_wire(order.tell().value())},
          {context_.roster.people_of(subject())});
    case Order::kAdjust:
      for (const mind::Adjustment change = read.adjustment(order.adjust());
           const PersonId person : context_.roster.people_of(subject())) {
        minds_.adjust(person, change);
      }
      return;
    case Order::kFeel:
      for (const PersonId person : context_.roster.people_of(subject())) {
        minds_.set_mood(person, fold(order.feel().mood()), order.feel().holds());
      }
      return;
    case Order::WHAT_NOT_SET: return;
  }
}

void Crowds::guide(const Subject& subject, Plan plan) {
  const std::vector<PersonId> people = context_.roster.people_of(subject);
  if (people.empty()) return;
  if (!plan.goals.empty()) {
    // All recipients of the order share one formation.
    Goal& first = plan.goals.front();
    if (first.has_no_location() && first.formation && first.action_kind() != Action::Kind::use)
      first.point = central_position_of(people, context_.population);
  }

  if (subject.crowd) context_.roster.crowds()[subject.crowd].guidance = plan;
  if (subject.person) return guide_person(subject.person, plan);
  for (const GroupId id : context_.roster.groups_of(subject)) {
    // If the leading group is among the recipients, it keeps its current plan.
    if (plan.kind != Plan::Kind::follow || plan.leader || plan.leading_group != id)
      guide_group(id, plan);
  }
}

void Crowds::guide_person(PersonId person, const Plan& plan) {
  agentlib::Arbiter& arbiter = context_.population.arbiter();
  PartyId own;
  for (const PartyId id : plan_runs_of(person, Motive::order)) {
    if (executor_[id].owner) own = id;
    arbiter.withdraw(person, concern_of(id));
  }
  if (own) {
    executor_.set_plan(own, plan);
  } else {
    own = executor_.add(context_.person(person).group, person, Motive::order, plan);
  }
  arbiter.bid(person, concern_of(own), loudness_of_order(person));
}

void Crowds::guide_group(GroupId id, const Plan& plan) {
  agentlib::Arbiter& arbiter = context_.population.arbiter();
  Group& group = context_.roster.groups()[id];
  if (group.order_run) {
    executor_.set_plan(group.order_run, plan);
  } else {
    group.order_run = executor_.add(id, {}, Motive::order, plan);
  }
  group.is_guided = true;
  for (const PersonId member : group.members) {
    if (member == plan.leader) {
      arbiter.withdraw(member, concern_of(group.order_run));
      continue;
    }
    for (const PartyId earlier : plan_runs_of(member, Motive::order)) {
      arbiter.withdraw(member, concern_of(earlier));
    }
    arbiter.bid(member, concern_of(group.order_run), loudness_of_order(member));
  }
}

void Crowds::take_over(const Subject& subject) {
  for (const PersonId person : context_.roster.people_of(subject)) {
    taken_over_.insert(person);
    minds_.wake(person);
  }
  guide(subject, {});
}

void Crowds::withdraw_gave_up_bid(PersonId person) {
  agentlib::Arbiter& arbiter = context_.population.arbiter();
  const std::span<const agentlib::Demon> demons = arbiter.demons_of(person);
  const auto gave_up_bid = std::find_if(
      demons.begin(), demons.end(),
      [](const agentlib::Demon& demon) { return demon.loudness == loudness::gave_up; });
  if (gave_up_bid != demons.end()) arbiter.withdraw(person, gave_up_bid->concern);
}

void Crowds::release(const Subject& subject) {
  for (const CrowdId id : context_.roster.crowds().ids()) {
    if (id == subject.crowd || (!subject.crowd && !subject.group))
      context_.roster.crowds()[id].guidance.reset();
  }
  agentlib::Arbiter& arbiter = context_.population.arbiter();
  for (const PersonId person : context_.roster.people_of(subject)) {
    Group& group = context_.roster.groups()[context_.person(person).group];
    if (taken_over_.erase(person) > 0) minds_.wake(person);
    bool had_own_order = false;
    for (const PartyId id : plan_runs_of(person, Motive::order)) {
      had_own_order = had_own_order || executor_[id].owner;
      arbiter.withdraw(person, concern_of(id));
    }
    withdraw_gave_up_bid(person);
    if (!subject.person) group.is_guided = false;
    // A person who had an individual order returns to their group's order.
    if (group.is_guided && had_own_order)
      arbiter.bid(person, concern_of(group.order_run), loudness::order);
  }
}

void Crowds::set(const Subject& subject, const std::optional<BehaviourSettings>& settings) {
  Roster& roster = context_.roster;
  if (!subject.crowd && !subject.group) return set_for_everybody(settings);

  BehaviourSettings& own = roster.own_settings_of(subject);
  const BehaviourSettings changed = settings.value_or(own);
  if (settings) {
    own.merge(*settings);
  } else {
    own = {};
  }

  for (const GroupId id : subject.person ? std::vector<GroupId>() : roster.groups_of(subject)) {
    const Plan* plan = roster.setting(&BehaviourSettings::plan, id);
    const bool is_overridden = settings && plan != nullptr && own.plan && plan != &*own.plan;
    if (changed.plan && !is_overridden)
      executor_.set_plan(roster.groups()[id].routine_run, plan != nullptr ? *plan : Plan{});
  }
  std::set<PartyId> affected;
  for (const PersonId person : roster.people_of(subject)) {
    apply_settings(person, &changed);
    if (subject.person && changed.plan) start_own_plan(person);
    if (changed.plan) withdraw_gave_up_bid(person);
    for (const mind::Adjustment& change : settings ? settings->attributes : own.attributes) {
      minds_.adjust(person, change);
    }
    const PartyId party = context_.person(person).party;
    if (affects_goals(changed) && (changed.profile || executor_[party].motive == Motive::routine))
      affected.insert(party);
  }
  for (const PartyId id : affected) {
    executor_.refresh_goal(id);
  }
}

void Crowds::set_for_everybody(const std::optional<BehaviourSettings>& settings) {
  for (const CrowdId id : context_.roster.crowds().ids()) {
    set({id}, settings);
  }
  for (const GroupId id : context_.roster.groups_of({})) {
    if (!context_.roster.groups()[id].crowd) set({.group = id}, settings);
  }
}

void Crowds::apply_settings(PersonId person, const BehaviourSettings* changed) {
  const Roster& roster = context_.roster;
  const GroupId group = context_.person(person).group;
  const auto value_of = [&](auto key, auto fallback) {
    const auto* value = roster.setting(key, group, person);
    return value != nullptr ? *value : fallback;
  };
  context_.population.set_walk_options(person, {value_of(&BehaviourSettings::flocks, true),
                                                value_of(&BehaviourSettings::avoids, true),
                                                value_of(&BehaviourSettings::speed, 0.0F)});
  apply_mind_settings(person, changed);
}

void Crowds::start_own_plan(PersonId person) {
  const Roster& roster = context_.roster;
  const GroupId group = context_.person(person).group;

  agentlib::Arbiter& arbiter = context_.population.arbiter();
  for (const PartyId id : plan_runs_of(person, Motive::routine)) {
    arbiter.withdraw(person, concern_of(id));
  }
  if (!roster.has_own_plan(person)) return;
  const PartyId own = executor_.add(group, person, Motive::routine,
                                    *roster.setting(&BehaviourSettings::plan, group, person));
  arbiter.bid(person, concern_of(own), loudness::own_plan);
}

// A mind is replaced only if the settings ask for it, since it holds faults and its scripts' speed.
void Crowds::apply_mind_settings(PersonId person, const BehaviourSettings* changed) {
  const Roster& roster = context_.roster;
  const GroupId group = context_.person(person).group;
  const mind::BlueprintId* named = roster.setting(&BehaviourSettings::mind, group, person);
  const agentlib::Schedule* schedule = roster.setting(&BehaviourSettings::schedule, group, person);
  const mind::Mind* old = minds_.find(person);
  const bool is_asked_for = changed != nullptr && changed->mind;
  const bool needs_one = named != nullptr
                             ? is_asked_for || old == nullptr || old->blueprint != *named
                             : old == nullptr && schedule != nullptr;
  const bool is_new =
      needs_one &&
      minds_.assign(person, named != nullptr ? *named : minds_.library().blueprint_named("plain"));
  const std::array levels = roster.settings_levels_of(group, person);
  for (const BehaviourSettings* level : levels | std::views::reverse) {
    if (level == nullptr || !is_new) continue;
    for (const mind::Adjustment& change : level->attributes) {
      minds_.adjust(person, change);
    }
  }
  if (schedule != nullptr) minds_.set_schedule(person, *schedule);
  const Tick* period = roster.setting(&BehaviourSettings::think_every, group, person);
  if (period != nullptr && (is_new || changed == nullptr || changed->think_every))
    minds_.set_think_every(person, *period);
}

void Crowds::add(const Subject& subject, const Order::Intake& intake) {
  const PlaceId place = OrderReader(context_).place(intake.place());
  Spawner spawner(context_, OrderReader::physique(intake), intake.sort());
  if (subject.crowd) {
    const Arrivals arrivals =
        intake.over() > 0 ? Arrivals::evenly(context_.now(), intake.over()) : Arrivals();
    return activate(spawner.add_to_crowd(subject.crowd, intake.people(), place, arrivals, false));
  }
  const bool is_new = !context_.roster.groups()[subject.group].routine_run;
  const std::vector<PersonId> added = spawner.add_to_group(subject.group, intake.people(), place,
                                                           OrderReader(context_).point(intake));
  if (is_new) return activate(std::array{Spawner::SpawnedGroup{subject.group}});
  for (const PersonId person : added) {
    activate(person);
  }
}

void Crowds::remove(const Subject& subject, std::uint32_t count) {
  std::vector<PersonId> people = context_.roster.people_of(subject);
  std::sort(people.rbegin(), people.rend());
  if (count > 0 && count < people.size()) people.resize(count);
  for (const PersonId person : people) {
    executor_.remove_person(person);
  }
}

void Crowds::split(GroupId id, std::uint32_t count, const std::string& name) {
  Roster& roster = context_.roster;
  const GroupId new_group = roster.add_group(name, roster.groups()[id].crowd);
  const Group& whole = roster.groups()[id];
  Group& part = roster.groups()[new_group];
  roster.own_settings_of({.group = new_group}) = roster.own_settings_of({.group = id});
  part.network = whole.network;
  part.is_guided = whole.is_guided;
  part.routine_run = executor_.add_copy(whole.routine_run, new_group);
  if (whole.is_guided) part.order_run = executor_.add_copy(whole.order_run, new_group);
  transfer({whole.members.end() - count, whole.members.end()}, new_group);
}

void Crowds::merge(GroupId id, GroupId into) {
  context_.roster.groups()[id].merged_into = into;
  transfer(context_.roster.people_of({.group = id}), into);
}

void Crowds::transfer(const std::vector<PersonId>& people, GroupId to) {
  agentlib::Arbiter& arbiter = context_.population.arbiter();
  const Group& joined = context_.roster.groups()[to];
  for (const PersonId person : people) {
    const GroupId from = context_.person(person).group;
    if (const PartyId orders = context_.roster.groups()[from].order_run)
      arbiter.withdraw(person, concern_of(orders));
    if (joined.is_guided)
      arbiter.bid(person, concern_of(joined.order_run), loudness_of_order(person));
    context_.roster.remove_member(person, from);
    context_.roster.add_member(person, to);
    context_.population.set_group(person, to);
    if (!joined.is_expected()) context_.population.request_spawn(person);
    apply_settings(person);
  }
  arbitrate();
  for (const PersonId person : people) {
    reassign(person);
  }
}

}  // namespace throng::crowd
