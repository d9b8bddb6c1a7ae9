#include "crowd/plans/settings_changes.h"

#include <ranges>

namespace throng::crowd {

void apply_settings(const CrowdContext& context, PersonId person,
                    const BehaviourSettings* changed) {
  using Settings = BehaviourSettings;
  const GroupId group = context.person(person).group;
  const auto setting = [&](auto key) { return context.roster.setting(key, group, person); };
  const auto setting_or = [&](auto key, auto fallback) {
    const auto* value = setting(key);
    return value != nullptr ? *value : fallback;
  };
  context.population.set_walk_options(
      person, {setting_or(&Settings::flocks, true), setting_or(&Settings::avoids, true),
               setting_or(&Settings::speed, 0.0F)});

  // A mind is replaced only if the settings ask, since it holds faults and its scripts' speed.
  mind::Minds& minds = context.minds;
  const mind::BlueprintId* named = setting(&Settings::mind);
  const agentlib::Schedule* schedule = setting(&Settings::schedule);
  const mind::Mind* old = minds.find(person);
  const bool is_asked_for = changed != nullptr && changed->mind;
  const bool needs_one = named != nullptr
                             ? is_asked_for || old == nullptr || old->blueprint != *named
                             : old == nullptr && schedule != nullptr;
  const bool is_new =
      needs_one &&
      minds.assign(person, named != nullptr ? *named : minds.library().blueprint_named("plain"));
  const std::array levels = context.roster.settings_levels_of(group, person);
  for (const Settings* level : levels | std::views::reverse) {
    if (level == nullptr || !is_new) continue;
    for (const mind::Adjustment& change : level->attributes) {
      minds.adjust(person, change);
    }
  }
  if (schedule != nullptr) minds.set_schedule(person, *schedule);
  const Tick* period = setting(&Settings::think_every);
  if (period != nullptr && (is_new || changed == nullptr || changed->think_every))
    minds.set_think_every(person, *period);
}

void change_settings(const Subject& subject, const std::optional<BehaviourSettings>& settings,
                     CrowdContext& context, PlanExecutor& executor, Guidance& guidance) {
  Roster& roster = context.roster;
  if (!subject.crowd && !subject.group) {
    for (const CrowdId id : roster.crowds().ids()) {
      change_settings({id}, settings, context, executor, guidance);
    }
    for (const GroupId id : roster.groups_of({})) {
      if (!roster.groups()[id].crowd)
        change_settings({.group = id}, settings, context, executor, guidance);
    }
    return;
  }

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
      executor.set_plan(roster.groups()[id].routine_run, plan != nullptr ? *plan : Plan{});
  }
  const bool affects_arrival = changed.formation || changed.on_arrival || changed.stay;
  std::set<PartyId> affected;
  for (const PersonId person : roster.people_of(subject)) {
    apply_settings(context, person, &changed);
    if (subject.person && changed.plan) guidance.start_own_plan(person);
    if (changed.plan) guidance.withdraw_gave_up_bid(person);
    for (const mind::Adjustment& change : settings ? settings->attributes : own.attributes) {
      context.minds.adjust(person, change);
    }
    const PartyId party = context.person(person).party;
    if (changed.profile || (affects_arrival && executor[party].motive == Motive::routine))
      affected.insert(party);
  }
  for (const PartyId id : affected) {
    executor.refresh_goal(id);
  }
}

}  // namespace throng::crowd
