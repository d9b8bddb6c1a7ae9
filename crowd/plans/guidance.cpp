#include "crowd/plans/guidance.h"

#include <ranges>

namespace throng::crowd {
namespace {

/// The position of the person nearest to the centroid, which itself may not be walkable.
Position central_position_of(std::span<const PersonId> people,
                             const agentlib::PopulationView& population) {
  const Position first = population.start_position_of(people.front());
  Vec2 offsets;
  for (const PersonId id : people) {
    offsets += population.start_position_of(id).point - first.point;
  }
  const Vec2 mean = first.point + offsets / static_cast<float>(people.size());
  return population.start_position_of(std::ranges::min(people, {}, [&](PersonId id) {
    return distance(population.start_position_of(id).point, mean);
  }));
}

}  // namespace

void Guidance::guide(const Subject& subject, Plan plan) {
  const std::vector<PersonId> people = roster_.people_of(subject);
  if (people.empty()) return;
  if (!plan.goals.empty()) {
    // All recipients of the order share one formation.
    Goal& first = plan.goals.front();
    if (first.has_no_location() && first.formation && first.action_kind() != Action::Kind::use)
      first.point = central_position_of(people, context_.population);
  }

  if (subject.crowd) roster_.crowds()[subject.crowd].guidance = plan;
  if (const PersonId person = subject.person) {
    const PartyId own = withdraw_bids(person, Motive::order);
    if (own) executor_.set_plan(own, plan);
    return bid_for_order(person,
                         own ? own : executor_.add(group_of(person), person, Motive::order, plan));
  }
  for (const GroupId id : roster_.groups_of(subject)) {
    // If the leading group is among the recipients, it keeps its current plan.
    if (plan.kind != Plan::Kind::follow || plan.leader || plan.leading_group != id)
      guide_group(id, plan);
  }
}

void Guidance::guide_group(GroupId id, const Plan& plan) {
  Group& group = roster_.groups()[id];
  if (group.order_run) {
    executor_.set_plan(group.order_run, plan);
  } else {
    group.order_run = executor_.add(id, {}, Motive::order, plan);
  }
  group.is_guided = true;
  for (const PersonId member : group.members) {
    if (member == plan.leader) {
      arbiter_.withdraw(member, concern_of(group.order_run));
    } else {
      withdraw_bids(member, Motive::order);
      bid_for_order(member, group.order_run);
    }
  }
}

void Guidance::take_over(const Subject& subject) {
  for (const PersonId person : roster_.people_of(subject)) {
    taken_over_.insert(person);
    minds_.wake(person);
  }
  guide(subject, {});
}

void Guidance::release(const Subject& subject) {
  for (const CrowdId id : roster_.crowds().ids()) {
    if (id == subject.crowd || (!subject.crowd && !subject.group))
      roster_.crowds()[id].guidance.reset();
  }
  for (const PersonId person : roster_.people_of(subject)) {
    Group& group = roster_.groups()[group_of(person)];
    if (taken_over_.erase(person) > 0) minds_.wake(person);
    const PartyId own = withdraw_bids(person, Motive::order);
    withdraw_gave_up_bid(person);
    if (!subject.person) group.is_guided = false;
    // A person who had an individual order returns to their group's order.
    if (group.is_guided && own) bid_for_order(person, group.order_run);
  }
}

void Guidance::apply_settings(PersonId person, const BehaviourSettings* changed) {
  using Settings = BehaviourSettings;
  const GroupId group = group_of(person);
  const auto setting = [&](auto key) { return roster_.setting(key, group, person); };
  const auto setting_or = [&](auto key, auto fallback) {
    const auto* value = setting(key);
    return value != nullptr ? *value : fallback;
  };
  context_.walking.set_walk_options(
      person,
      {setting_or(&Settings::flocks, true), setting_or(&Settings::avoids, true),
       setting_or(&Settings::eagerness, std::uint8_t{0}), setting_or(&Settings::speed, 0.0F)});

  // A mind is replaced only if the settings ask, since it holds faults and its scripts' speed.
  const mind::BlueprintId* named = setting(&Settings::mind);
  const agentlib::Schedule* schedule = setting(&Settings::schedule);
  const mind::Mind* old = minds_.find(person);
  const bool is_asked_for = changed != nullptr && changed->mind;
  const bool needs_one = named != nullptr
                             ? is_asked_for || old == nullptr || old->blueprint != *named
                             : old == nullptr && schedule != nullptr;
  const bool is_new =
      needs_one &&
      minds_.assign(person, named != nullptr ? *named : minds_.library().blueprint_named("plain"));
  const std::array levels = roster_.settings_levels_of(group, person);
  for (const Settings* level : levels | std::views::reverse) {
    if (level == nullptr || !is_new) continue;
    for (const mind::Adjustment& change : level->attributes) {
      minds_.adjust(person, change);
    }
  }
  if (schedule != nullptr) minds_.set_schedule(person, *schedule);
  const Tick* period = setting(&Settings::think_every);
  if (period != nullptr && (is_new || changed == nullptr || changed->think_every))
    minds_.set_think_every(person, *period);
}

void Guidance::change_settings(const Subject& subject,
                               const std::optional<BehaviourSettings>& settings) {
  if (subject.crowd || subject.group) return change_own_settings(subject, settings);
  // Settings for everybody go to each crowd, and to each group that is in no crowd.
  for (const CrowdId id : roster_.crowds().ids()) {
    change_own_settings({id}, settings);
  }
  for (const GroupId id : roster_.groups_of({})) {
    if (!roster_.groups()[id].crowd) change_own_settings({.group = id}, settings);
  }
}

void Guidance::change_own_settings(const Subject& subject,
                                   const std::optional<BehaviourSettings>& settings) {
  BehaviourSettings& own = roster_.own_settings_of(subject);
  const BehaviourSettings changed = settings.value_or(own);
  if (settings) {
    own.merge(*settings);
  } else {
    own = {};
  }

  for (const GroupId id : subject.person ? std::vector<GroupId>() : roster_.groups_of(subject)) {
    const Plan* plan = roster_.setting(&BehaviourSettings::plan, id);
    const bool is_overridden = settings && plan != nullptr && own.plan && plan != &*own.plan;
    if (changed.plan && !is_overridden)
      executor_.set_plan(roster_.groups()[id].routine_run, plan != nullptr ? *plan : Plan{});
  }
  const bool affects_arrival = changed.formation || changed.on_arrival || changed.stay;
  std::set<PartyId> affected;
  for (const PersonId person : roster_.people_of(subject)) {
    apply_settings(person, &changed);
    if (subject.person && changed.plan) start_own_plan(person);
    if (changed.plan) withdraw_gave_up_bid(person);
    for (const mind::Adjustment& change : settings ? settings->attributes : own.attributes) {
      minds_.adjust(person, change);
    }
    const PartyId party = context_.person(person).party;
    if (changed.profile || (affects_arrival && executor_[party].motive == Motive::routine))
      affected.insert(party);
  }
  std::ranges::for_each(affected, [&](PartyId id) { executor_.refresh_goal(id); });
}

void Guidance::start_own_plan(PersonId person) {
  withdraw_bids(person, Motive::routine);
  const std::optional<Plan>& plan = roster_.own_settings_of({.person = person}).plan;
  if (!plan) return;
  const PartyId own = executor_.add(group_of(person), person, Motive::routine, *plan);
  arbiter_.bid(person, concern_of(own), loudness::own_plan);
}

void Guidance::bid_for_order(PersonId person, PartyId run) {
  arbiter_.bid(person, concern_of(run),
               is_taken_over(person) ? loudness::takeover : loudness::order);
}

void Guidance::withdraw_gave_up_bid(PersonId person) {
  const std::span<const agentlib::Demon> bids = arbiter_.demons_of(person);
  const auto bid = std::ranges::find(bids, loudness::gave_up, &agentlib::Demon::loudness);
  if (bid != bids.end()) arbiter_.withdraw(person, bid->concern);
}

PartyId Guidance::withdraw_bids(PersonId person, Motive motive) {
  const std::span<const agentlib::Demon> bids = arbiter_.demons_of(person);
  PartyId own;
  for (const agentlib::Demon& bid : std::vector(bids.begin(), bids.end())) {
    const PartyId id{bid.concern.number};
    if (bid.concern != concern_of(id) || executor_[id].motive != motive) continue;
    if (executor_[id].owner) own = id;
    arbiter_.withdraw(person, bid.concern);
  }
  return own;
}

void Guidance::arbitrate() {
  for (const agentlib::Arbiter::Handover& handover : arbiter_.resolve()) {
    const PersonId person = handover.person;
    reassign(person);
    if (executor_[context_.person(person).party].motive != Motive::mind) minds_.wake(person);
  }
}

void Guidance::reassign(PersonId person) {
  const agentlib::Concern holder = arbiter_.holder_of(person);
  executor_.assign(person, holder.owner == agentlib::Concern::Owner::crowd
                               ? PartyId{holder.number}
                               : roster_.groups()[group_of(person)].routine_run);
}

}  // namespace throng::crowd
