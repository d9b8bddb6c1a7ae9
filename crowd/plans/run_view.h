#pragma once

#include "crowd/plans/route_requests.h"

namespace throng::crowd {

/// Read-only access to one plan run, its plan and its party. `->` reaches the PlanRun.
struct RunView {
  const CrowdContext& context;
  const SparseTable<PlanId, Plan>& plans;
  PartyId id;
  const PlanRun& state;

  const PlanRun* operator->() const { return &state; }
  const Plan& plan() const { return plans[state.plan]; }
  const Group& group() const { return context.roster.groups()[state.group]; }
  const agentlib::Party& party() const { return context.population.party(id); }
  const agentlib::Members& members() const { return party().members; }
  const agentlib::Person& person(PersonId who) const { return context.person(who); }
  bool is_walking(PersonId who) const {
    return person(who).activity == agentlib::Activity::walking;
  }
  /// Whether the member has yet to arrive, be they walking or waiting for a way.
  bool is_under_way(PersonId who) const { return is_walking(who) || state.is_waiting(who); }
  /// Where the party's next walk would begin.
  Position position() const { return context.population.start_position_of(members().front()); }
  /// The stop at which the party will board. Requires a ride.
  const traffic::Stop& stop() const { return context.traffic.lines()[state.ride()->from]; }
  Random random(Purpose use) const { return {context.seed, id.value, context.now(), use}; }

  /// The current goal, completed from the settings of `who`, or else of the owner or the group.
  Goal goal(PersonId who = {}) const;
  /// Null if the current goal is the last.
  const Goal* next_goal() const;
  /// The index of the goal that follows `after`, or else of the first goal.
  std::uint32_t pick_goal(std::optional<std::uint32_t> after) const;
  /// Whether the party walks on past the current goal without stopping.
  bool passes_through() const;
  city::RouteQuery route_query(const CityRequest& request) const;

  /// The names of the party and of its goal in events.
  std::string name() const;
  std::string goal_label() const;
};

}  // namespace throng::crowd
