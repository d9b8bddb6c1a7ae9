#include "crowd/garbage_collector.h"

#include "base/sort_unique.h"

namespace throng::crowd {

std::uint64_t GarbageCollector::ids_given() const {
  return context_.population.people().size() + context_.roster.groups().id_count() +
         parts_.executor.ids_given() + context_.gatherings.id_count();
}

// A sweep takes time in proportion to the population. So it waits until a fixed share of that may
// be garbage, and a large run in which little changes never pays for one.
bool GarbageCollector::is_due() const {
  constexpr Tick period = 5 * ticks_per_second;
  constexpr std::uint64_t people_per_change = 16;
  if (context_.now() % period != 0) return false;
  const agentlib::AgentDirectory& people = context_.population.people();
  const std::uint64_t gone = context_.population.count(agentlib::Presence::gone);
  const std::uint64_t changes =
      ids_given() - ids_at_last_sweep_ + orders_since_sweep_ + gone - people.count_forgotten();
  return changes > 0 && changes * people_per_change >= people.size() - gone;
}

std::vector<PersonId> GarbageCollector::collect_if_due() {
  // Followers, objects, minds and rules all notice within a second that somebody has left.
  constexpr Tick grace_period = 5 * ticks_per_second;
  if (!is_due()) return {};

  std::vector<PersonId> people = context_.presence.forget_people_gone_for(grace_period);
  context_.minds.forget(people);
  context_.roster.forget(people);
  locomotion_.forget(people);
  parts_.guidance.forget(people);
  parts_.incidents.forget(people);

  parts_.executor.remove_unused(runs_in_reserve());
  context_.roster.remove_empty_groups(groups_referred_to());
  parts_.membership.forget_removed_groups();

  start_counting();
  orders_since_sweep_ = 0;
  return people;
}

/// The runs that somebody may yet join, in order of id.
std::vector<PartyId> GarbageCollector::runs_in_reserve() const {
  std::vector<PartyId> runs;
  const auto& groups = context_.roster.groups();
  for (const GroupId id : context_.roster.groups_of({})) {
    runs.push_back(groups[id].routine_run);
    if (groups[id].order_run) runs.push_back(groups[id].order_run);
  }
  for (const agentlib::Concern concern : context_.arbiter.concerns()) {
    runs.push_back({concern.number});
  }
  locomotion_.list_runs(runs);
  parts_.incidents.list_runs(runs);
  sort_unique(runs);
  return runs;
}

/// The groups that are needed even if they are empty, in order of id. A run outlives its group if
/// the members merge into another, and whoever follows a merged group follows its successor.
std::vector<GroupId> GarbageCollector::groups_referred_to() const {
  std::vector<GroupId> groups;
  const auto add_leaders = [&](const Plan& plan) {
    if (plan.leading_group) groups.push_back(plan.leading_group);
  };
  for (const PartyId id : context_.population.people().party_ids()) {
    groups.push_back(parts_.executor[id].group);
    add_leaders(parts_.executor.plan_of(id));
  }
  for (const Crowd& crowd : context_.roster.crowds()) {
    if (crowd.guidance) add_leaders(*crowd.guidance);
  }
  Roster::for_each_settings(context_.roster, [&](const BehaviourSettings& settings) {
    if (settings.plan) add_leaders(*settings.plan);
    for (const auto& [event, reaction] : settings.reactions) {
      add_leaders(reaction.plan);
    }
  });
  sort_unique(groups);
  return groups;
}

}  // namespace throng::crowd
