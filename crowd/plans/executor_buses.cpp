// PlanExecutor: choosing a bus, walking to its stop, and continuing after the ride.
#include "crowd/plans/plan_executor.h"

namespace throng::crowd {

std::optional<Vec2> PlanExecutor::trip_end_point(PartyId id, const city::Route& walk) const {
  if (!walk.empty()) return walk.waypoints.back().point;
  const PlanRun& plan_run = plan_runs_[id];
  if (plan_run.point()) return plan_run.point()->point;
  if (plan_run.destination) return context_.atlas.meeting_point(plan_run.destination).point;
  const Vec2 here = context_.population.start_position_of(members_of(id).front()).point;
  std::optional<Vec2> nearest;
  for (const PlaceId place : context_.atlas.place_names().find(goal_of(id).place)) {
    const Vec2 point = context_.atlas.meeting_point(place).point;
    if (!nearest || distance(point, here) < distance(*nearest, here)) nearest = point;
  }
  return nearest;
}

std::optional<traffic::Ride> PlanExecutor::best_ride(PartyId id, Vec2 from, Vec2 to,
                                                     const city::Route* walk) const {
  const agentlib::Party& party = context_.population.party(id);
  if (party.members.size() > traffic::vehicle_layout::seats.size()) return std::nullopt;
  traffic::RideQuery query{
      from, to,
      std::max(context_.roster.groups()[plan_runs_[id].group].expected_at, context_.now()),
      desired_speed_of(context_.person(party.members.front()), party)};
  if (walk != nullptr) query.walking_seconds = walk->length() / query.desired_speed;
  return context_.traffic.buses().best_ride(query, context_.now());
}

bool PlanExecutor::may_ride(PartyId id, std::uint32_t goal_index) const {
  const Plan& plan = plan_of(id);
  if (goal_index >= plan.goals.size() || plan.kind == Plan::Kind::escape ||
      plan.kind == Plan::Kind::follow)
    return false;
  const Motive motive = plan_runs_[id].motive;
  const Goal::Means means = plan.goals[goal_index].means;
  return means == Goal::Means::bus ||
         (means == Goal::Means::quickest && (motive == Motive::order || motive == Motive::mind));
}

bool PlanExecutor::would_ride_to_next_goal(PartyId id, const city::Route& onward) const {
  return !onward.empty() && may_ride(id, plan_runs_[id].next_goal_index) &&
         best_ride(id, onward.waypoints.front().point, onward.waypoints.back().point, &onward);
}

// The party chooses again after each ride, which is how it changes buses.
bool PlanExecutor::choose_ride(PartyId id, const city::Route& walk) {
  constexpr std::uint8_t max_rides = 3;
  PlanRun& plan_run = plan_runs_[id];
  if (plan_run.trip.is_on_foot || plan_run.trip.rides >= max_rides ||
      !may_ride(id, plan_run.goal_index))
    return false;
  const bool is_forced =
      plan_of(id).goals[plan_run.goal_index].means == Goal::Means::bus && !plan_run.has_ridden;
  const std::optional<Vec2> end =
      is_forced || !walk.empty() ? trip_end_point(id, walk) : std::nullopt;
  if (!end) return false;

  plan_run.set(&PlanRunColdData::ride,
               best_ride(id, context_.population.start_position_of(members_of(id).front()).point,
                         *end, is_forced ? nullptr : &walk));
  if (plan_run.ride()) {
    if (walk.place) plan_run.destination = walk.place;
    queue_request(id, Purpose::trip_start);
  } else if (is_forced) {
    constexpr std::size_t seats = traffic::vehicle_layout::seats.size();
    fail_trip_start(id, members_of(id).size() <= seats
                            ? "no bus in the next two hours would take them any nearer"
                            : fmt::format("a bus has room for at most {} people", seats));
  }
  return plan_run.ride() || is_forced;
}

void PlanExecutor::walk_instead_of_ride(PartyId id) {
  if (goal_of(id).means == Goal::Means::bus && !plan_runs_[id].trip.is_counted)
    return fail_trip_start(id,
                           fmt::format("there is no way to the stop \"{}\"",
                                       context_.traffic.lines()[plan_runs_[id].ride()->from].name));
  plan_runs_[id].trip.is_on_foot = true;
  request_next_leg(id);
}

agentlib::GatheringId PlanExecutor::gathering_at_stop(PartyId id) {
  const traffic::Stop& stop = context_.traffic.lines()[plan_runs_[id].ride()->from];
  return context_.population.gatherings().open({}, {{}, stop.waiting, stop.heading},
                                               stop.waiting.point);
}

void PlanExecutor::wait_for_bus(PartyId id) {
  constexpr Tick max_bus_delay = 20 * 60 * ticks_per_second;
  PlanRun& plan_run = plan_runs_[id];
  plan_run.phase = Phase::riding;
  context_.traffic.passengers().wait(id, plan_run.ride()->from, plan_run.ride()->to);
  set_timer(id, std::max(plan_run.ride()->due, context_.now()) - context_.now() + max_bus_delay);
}

void PlanExecutor::on_bus_wait_timeout(PartyId id) {
  if (context_.traffic.passengers().is_riding(id)) return;
  context_.outbox.events.push_back({"missed", name_of(id),
                                    context_.traffic.lines()[plan_runs_[id].ride()->from].name,
                                    "no bus with room has come"});
  walk_instead_of_ride(id);
}

void PlanExecutor::on_member_joined_ride(PartyId id, PersonId person) {
  count_start(person);
  if (!context_.traffic.passengers().is_riding(id)) return request_next_leg(id);
  // The others are already on a bus. No ride would suit all members, so they walk the rest.
  plan_runs_[id].trip.is_on_foot = true;
}

void PlanExecutor::on_alighted(PartyId id) {
  ++plan_runs_[id].trip.rides;
  request_next_leg(id);
}

void PlanExecutor::request_next_leg(PartyId id) {
  PlanRun& plan_run = plan_runs_[id];
  const PlanRun::Trip trip = plan_run.trip;
  reset_to_idle(id);
  plan_run.trip = trip;
  context_.population.set_gathering(id, {});
  for (const PersonId member : members_of(id)) {
    context_.population.halt_and_release_spot(member);
  }
  plan_run.phase = Phase::routing;
  queue_request(id, Purpose::trip_start);
}

void PlanExecutor::cancel_ride(PartyId id) {
  PlanRun& plan_run = plan_runs_[id];
  if (plan_run.phase == Phase::riding) {
    for (const PersonId member : members_of(id)) {
      context_.traffic.passengers().cancel_ride(member);
    }
  }
  plan_run.set(&PlanRunColdData::ride, {});
  plan_run.trip = {};
}

}  // namespace throng::crowd
