// PlanExecutor: choosing a bus, walking to its stop, and continuing after the ride.
#include "crowd/pursuits.h"

namespace throng::crowd {

std::optional<Vec2> Pursuits::end_of_journey(PartyId id, const city::Route& walk) const {
  if (!walk.empty()) return walk.waypoints.back().point;
  const Pursuit& pursuit = pursuits_[id];
  if (pursuit.point()) return pursuit.point()->point;
  if (pursuit.destination) return stage_.atlas.meeting_point(pursuit.destination).point;
  const Vec2 here = stage_.population.departure_of(members_of(id).front()).point;
  std::optional<Vec2> nearest;
  for (const PlaceId place : stage_.atlas.place_names().find(goal_of(id).place)) {
    const Vec2 point = stage_.atlas.meeting_point(place).point;
    if (!nearest || distance(point, here) < distance(*nearest, here)) nearest = point;
  }
  return nearest;
}

std::optional<traffic::Ride> Pursuits::best_ride(PartyId id, Vec2 from, Vec2 to,
                                                 const city::Route* walk) const {
  const agentlib::Party& party = stage_.population.party(id);
  if (party.members.size() > traffic::saloon::seats.size()) return std::nullopt;
  traffic::Journey journey{
      from, to, std::max(stage_.roster.groups()[pursuits_[id].group].expected_at, stage_.now()),
      pace_of(stage_.person(party.members.front()), party)};
  if (walk != nullptr) journey.walking_seconds = walk->length() / journey.pace;
  return stage_.traffic.buses().best_ride(journey, stage_.now());
}

bool Pursuits::is_free_to_ride(PartyId id, std::uint32_t step) const {
  const Plan& plan = plan_of(id);
  if (step >= plan.goals.size() || plan.kind == Plan::Kind::escape ||
      plan.kind == Plan::Kind::follow)
    return false;
  const Motive motive = pursuits_[id].motive;
  const Goal::Means means = plan.goals[step].means;
  return means == Goal::Means::bus ||
         (means == Goal::Means::quickest && (motive == Motive::order || motive == Motive::mind));
}

bool Pursuits::would_ride_on(PartyId id, const city::Route& onward) const {
  return !onward.empty() && is_free_to_ride(id, pursuits_[id].next_step) &&
         best_ride(id, onward.waypoints.front().point, onward.waypoints.back().point, &onward);
}

// The party chooses again after each ride, which is how it changes buses.
bool Pursuits::choose_a_ride(PartyId id, const city::Route& walk) {
  constexpr std::uint8_t most_rides = 3;
  Pursuit& pursuit = pursuits_[id];
  if (pursuit.trip.is_on_foot || pursuit.trip.rides >= most_rides ||
      !is_free_to_ride(id, pursuit.step))
    return false;
  const bool is_forced =
      plan_of(id).goals[pursuit.step].means == Goal::Means::bus && !pursuit.has_ridden;
  const std::optional<Vec2> end =
      is_forced || !walk.empty() ? end_of_journey(id, walk) : std::nullopt;
  if (!end) return false;

  pursuit.set(&Particulars::ride,
              best_ride(id, stage_.population.departure_of(members_of(id).front()).point, *end,
                        is_forced ? nullptr : &walk));
  if (pursuit.ride()) {
    if (walk.place) pursuit.destination = walk.place;
    ask(id, Purpose::setting_out);
  } else if (is_forced) {
    constexpr std::size_t seats = traffic::saloon::seats.size();
    fail_to_set_out(id, members_of(id).size() <= seats
                            ? "no bus in the next two hours would take them any nearer"
                            : fmt::format("a bus has room for at most {} people", seats));
  }
  return pursuit.ride() || is_forced;
}

void Pursuits::do_without_the_ride(PartyId id) {
  if (goal_of(id).means == Goal::Means::bus && !pursuits_[id].trip.is_counted)
    return fail_to_set_out(id,
                           fmt::format("there is no way to the stop \"{}\"",
                                       stage_.traffic.lines()[pursuits_[id].ride()->from].name));
  pursuits_[id].trip.is_on_foot = true;
  plan_the_rest(id);
}

agentlib::GatheringId Pursuits::gathering_at_the_stop(PartyId id) {
  const traffic::Stop& stop = stage_.traffic.lines()[pursuits_[id].ride()->from];
  return stage_.population.gatherings().open({}, {{}, stop.waiting, stop.heading},
                                             stop.waiting.point);
}

void Pursuits::wait_for_the_bus(PartyId id) {
  constexpr Tick patience = 20 * 60 * ticks_per_second;
  Pursuit& pursuit = pursuits_[id];
  pursuit.phase = Phase::riding;
  stage_.traffic.passengers().wait(id, pursuit.ride()->from, pursuit.ride()->to);
  schedule(id, std::max(pursuit.ride()->due, stage_.now()) - stage_.now() + patience);
}

void Pursuits::tire_of_waiting(PartyId id) {
  if (stage_.traffic.passengers().is_riding(id)) return;
  stage_.outbox.events.push_back({"missed", name_of(id),
                                  stage_.traffic.lines()[pursuits_[id].ride()->from].name,
                                  "no bus with room has come"});
  do_without_the_ride(id);
}

void Pursuits::take_in_on_a_ride(PartyId id, PersonId person) {
  count_start(person);
  if (!stage_.traffic.passengers().is_riding(id)) return plan_the_rest(id);
  // The others are already on a bus. No ride would suit all members, so they walk the rest.
  pursuits_[id].trip.is_on_foot = true;
}

void Pursuits::go_on_from_a_stop(PartyId id) {
  ++pursuits_[id].trip.rides;
  plan_the_rest(id);
}

void Pursuits::plan_the_rest(PartyId id) {
  Pursuit& pursuit = pursuits_[id];
  const Pursuit::Trip trip = pursuit.trip;
  set_aside(id);
  pursuit.trip = trip;
  stage_.population.set_gathering(id, {});
  for (const PersonId member : members_of(id)) {
    stage_.population.stand_by(member);
  }
  pursuit.phase = Phase::routing;
  ask(id, Purpose::setting_out);
}

void Pursuits::give_up_the_ride(PartyId id) {
  Pursuit& pursuit = pursuits_[id];
  if (pursuit.phase == Phase::riding) {
    for (const PersonId member : members_of(id)) {
      stage_.traffic.passengers().give_up(member);
    }
  }
  pursuit.set(&Particulars::ride, {});
  pursuit.trip = {};
}

}  // namespace throng::crowd
