#pragma once

#include <unordered_map>

#include "base/sections.h"
#include "crowd/plans/run_handle.h"

namespace throng::crowd {

/// Owns the plan runs, and passes each event to the handler of its run's leg; see itinerary.h.
/// Requests for CITY go to the outbox, and their answers come back later by tag.
class PlanExecutor {
 public:
  explicit PlanExecutor(CrowdContext& context) : context_(context) {}

  /// Equal plans get the same id. The velocity is ignored.
  PlanId intern(Plan plan);
  PartyId add(GroupId group, PersonId owner, Motive motive, const Plan& plan);
  /// Adds a run with the plan and progress of `original`, for a group that has split off.
  PartyId add_copy(PartyId original, GroupId group);
  /// Starts the plan from its beginning.
  void set_plan(PartyId id, const Plan& plan);
  /// Like `set_plan`, for a mind's errand whose one goal may be that place or point.
  void set_errand(PartyId id, const Plan& plan, PlaceId place, std::optional<Position> point);
  /// Pass an invalid id while several people share a mind's run.
  void set_owner(PartyId id, PersonId owner);
  /// Call when the settings that apply to the current goal have changed.
  void refresh_goal(PartyId id);
  void assign(PersonId person, PartyId to);
  void remove_person(PersonId person);
  /// Counts the trip of a person who was given a route before entering the world.
  void on_entered_world(PersonId person);

  void handle_notice(const agentlib::Notice& notice);
  void fire_timers();
  void on_boarded(PartyId id) { runs_.plan_runs[id].has_ridden = true; }
  void on_alighted(PartyId id);

  /// Moves queued requests to the outbox, until that holds `budget` routes.
  void send_route_requests(std::size_t budget);
  void sort_requests() { requests_.sort(); }
  void handle_route(std::uint64_t tag, city::RouteAnswer answer);
  /// `choice` and `place` say which of the routes that the person waits for has become possible.
  void handle_opened_way(PersonId person, std::uint64_t choice, PlaceId place);
  void handle_confirmation(std::uint64_t tag, bool is_inside);
  /// Requests new routes for people whose routes cross the edited ground or end at its doors.
  void reroute_around(const city::CityEdit& city_edit);

  /// Removes the runs that have no members and are not in the sorted list `in_reserve`, and then
  /// the plans and gatherings that no run uses.
  void remove_unused(std::span<const PartyId> in_reserve);
  /// The number of runs and plans that there have ever been.
  std::uint64_t ids_given() const {
    return std::uint64_t{runs_.plan_runs.id_count()} + runs_.plans.id_count();
  }

  const PlanRun& operator[](PartyId id) const { return runs_.plan_runs[id]; }
  const Plan& plan_of(PartyId id) const { return runs_.plans[(*this)[id].plan]; }
  RunView view(PartyId id) const { return {context_, runs_.plans, id, (*this)[id]}; }
  const TripCounts& trips() const { return runs_.trips; }
  /// Why the scenario cannot be run, or empty if it can.
  const std::string& set_up_error() const { return runs_.set_up_error; }
  void end_set_up() { runs_.is_setting_up = false; }

  void save(StateWriter& state) const;
  void restore(StateReader& state);
  void validate() const;

 private:
  RunHandle handle(PartyId id) {
    return {view(id), runs_, requests_, context_.roster, context_.outbox};
  }

  CrowdContext& context_;
  PlanRuns runs_;
  RouteRequests requests_{runs_, context_.population, context_.traffic.passengers(),
                          context_.outbox.routes};
  std::unordered_map<std::string, PlanId> plan_by_bytes_;
};

}  // namespace throng::crowd
