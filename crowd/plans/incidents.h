#pragma once

#include "crowd/plans/plan_executor.h"

namespace throng::crowd {

/// Something that happens for a while, such as an alarm. Users call it an event.
struct Incident {
  /// The name is case-folded.
  std::string name;
  /// Unset if the incident is everywhere.
  std::optional<Vec2> centre;
  float radius = infinity;
  Tick ends = never;

  THRONG_FIELDS(name, centre, radius, ends);
};

/// Starts a reaction in each person whom an incident reaches, after that person's reaction delay.
class Incidents {
 public:
  Incidents(CrowdContext& context, PlanExecutor& executor)
      : context_(context), executor_(executor) {}

  /// If the incident is already active, this updates its area and its end.
  void start(const Incident& incident);
  /// Does nothing unless the incident is active.
  void end(const std::string& name);
  void advance();
  /// Drops the reactions of people who have left, given in order of id, and of empty groups.
  void forget(std::span<const PersonId> people);
  /// Appends the runs that reactions hold on to.
  void list_runs(std::vector<PartyId>& runs) const;

  /// The names of the active incidents, sorted.
  std::vector<std::string> names() const;
  std::vector<mind::ActiveEvent> active_events() const;

  void validate() const;
  THRONG_FIELDS(active_);

 private:
  struct Response {
    PersonId person;
    PartyId plan_run;
    bool gives_up = false;

    THRONG_FIELDS(person, plan_run, gives_up);
  };

  struct ActiveIncident {
    Incident incident;
    /// In order of id.
    std::vector<PersonId> noticed_by;
    std::set<std::pair<Tick, PersonId>> pending_reactions;
    /// Members of a group who react with the same plan share a plan run, and so a route.
    std::map<std::pair<GroupId, PlanId>, PartyId> plan_runs;
    std::vector<Response> responses;

    THRONG_FIELDS(incident, noticed_by, pending_reactions, plan_runs, responses);
  };

  std::optional<Reaction> reaction_of(PersonId person, const Incident& incident) const;
  void notify_people_in_range(ActiveIncident& active);
  void react(PersonId person, ActiveIncident& active);

  CrowdContext& context_;
  PlanExecutor& executor_;
  /// Keyed by name.
  std::map<std::string, ActiveIncident> active_;
};

}  // namespace throng::crowd
