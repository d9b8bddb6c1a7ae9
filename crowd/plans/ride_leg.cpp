#include "crowd/plans/ride_leg.h"

#include "crowd/plans/itinerary.h"
#include "crowd/plans/walk_leg.h"

namespace throng::crowd {
namespace {

constexpr std::size_t bus_seats = traffic::vehicle_layout::seats.size();

std::optional<Vec2> trip_end_point(const RunView& run, const city::Route& walk) {
  const city::Atlas& atlas = run.context.atlas;
  if (!walk.empty()) return walk.waypoints.back().point;
  if (run->point()) return run->point()->point;
  if (run->destination) return atlas.meeting_point(run->destination).point;
  const Vec2 here = run.position().point;
  std::optional<Vec2> nearest;
  for (const PlaceId place : atlas.place_names().find(run.goal().place)) {
    const Vec2 point = atlas.meeting_point(place).point;
    if (!nearest || distance(point, here) < distance(*nearest, here)) nearest = point;
  }
  return nearest;
}

/// If `walk` is null, a ride need not be quicker than walking.
std::optional<traffic::Ride> best_ride(const RunView& run, Vec2 from, Vec2 to,
                                       const city::Route* walk) {
  if (run.members().size() > bus_seats) return std::nullopt;
  traffic::RideQuery query{from, to, std::max(run.group().expected_at, run.context.now()),
                           desired_speed_of(run.person(run.members().front()), run.party())};
  if (walk != nullptr) query.walking_seconds = walk->length() / query.desired_speed;
  return run.context.traffic.buses().best_ride(query, run.context.now());
}

bool may_ride(const RunView& run, std::uint32_t goal_index) {
  if (goal_index >= run.plan().goals.size() || run.plan().kind == Plan::Kind::escape) return false;
  const Goal::Means means = run.plan().goals[goal_index].means;
  const bool may_choose = run->motive == Motive::order || run->motive == Motive::mind;
  return means == Goal::Means::bus || (means == Goal::Means::quickest && may_choose);
}

/// Requests a route from the party's current position, as part of the same trip.
void continue_trip(RunHandle run) {
  const PlanRun::Trip trip = run->trip;
  reset_run(run);
  run->trip = trip;
  run.walking.set_gathering(run.id, {});
  std::ranges::for_each(run.members(), [&](PersonId id) { run.walking.halt_and_release_spot(id); });
  begin_walk(run);
}

void give_up_on_bus(RunHandle run) {
  if (run.context.traffic.passengers().is_riding(run.id)) return;
  run.outbox.events.push_back({"missed", run.name(), run.stop().name, "no bus with room has come"});
  walk_instead_of_ride(run);
}

void join_ride(RunHandle run, PersonId member) {
  run.count_start(member);
  if (!run.context.traffic.passengers().is_riding(run.id)) return continue_trip(run);
  // The others are already on a bus. No ride would suit all members, so they walk the rest.
  run->trip.is_on_foot = true;
}

void leave_ride(RunHandle run, PersonId member) {
  run.context.traffic.passengers().cancel_ride(member);
}

void finish_if_nobody_rides(RunHandle run) {
  if (!run.context.traffic.passengers().has(run.id)) finish_ride(run);
}

void cancel_ride(RunHandle run) {
  if (run->phase == Phase::riding)
    std::ranges::for_each(run.members(), [&](PersonId member) { leave_ride(run, member); });
  run->set(&PlanRun::ColdData::ride, {});
  run->trip = {};
}

}  // namespace

constexpr Leg ride_leg{.on_timer = give_up_on_bus,
                       .on_member_joined = join_ride,
                       .on_member_leaving = leave_ride,
                       .on_member_left = finish_if_nobody_rides,
                       .cancel = cancel_ride};

// The party chooses again after each ride, which is how it changes buses.
bool choose_ride(RunHandle run, const city::Route& walk) {
  constexpr std::uint8_t max_rides = 3;
  if (run->trip.is_on_foot || run->trip.rides >= max_rides || !may_ride(run, run->goal_index))
    return false;
  const bool is_forced =
      run.plan().goals[run->goal_index].means == Goal::Means::bus && !run->has_ridden;
  const auto end = is_forced || !walk.empty() ? trip_end_point(run, walk) : std::nullopt;
  if (!end) return false;

  run->set(&PlanRun::ColdData::ride,
           best_ride(run, run.position().point, *end, is_forced ? nullptr : &walk));
  if (run->ride()) {
    if (walk.place) run->destination = walk.place;
    run.request(RoutePurpose::trip_start);
  } else if (is_forced) {
    fail_trip(run, run.members().size() <= bus_seats
                       ? "no bus in the next two hours would take them any nearer"
                       : fmt::format("a bus has room for at most {} people", bus_seats));
  }
  return run->ride() || is_forced;
}

bool would_ride_to_next_goal(const RunView& run, const city::Route& onward) {
  return !onward.empty() && may_ride(run, run->next_goal_index) &&
         best_ride(run, onward.waypoints.front().point, onward.waypoints.back().point, &onward);
}

void walk_instead_of_ride(RunHandle run) {
  if (run.goal().means == Goal::Means::bus && !run->trip.is_counted)
    return fail_trip(run, fmt::format("there is no way to the stop \"{}\"", run.stop().name));
  run->trip.is_on_foot = true;
  continue_trip(run);
}

void wait_for_bus(RunHandle run) {
  constexpr Tick max_bus_delay = 20 * 60 * ticks_per_second;
  const Tick now = run.context.now();
  run.enter(Phase::riding);
  run.context.traffic.passengers().wait(run.id, run->ride()->from, run->ride()->to);
  run.set_timer(std::max(run->ride()->due, now) - now + max_bus_delay);
}

void finish_ride(RunHandle run) {
  ++run->trip.rides;
  continue_trip(run);
}

}  // namespace throng::crowd
