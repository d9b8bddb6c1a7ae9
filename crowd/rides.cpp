// How a pursuit chooses a bus, walks to its stop, and goes on from where it is set down.
#include "crowd/pursuits.h"

namespace throng::crowd {

std::optional<Vec2> Pursuits::end_of_journey(PartyId id, const city::Route& walk) const {
  if (!walk.empty()) return walk.waypoints.back().point;
  const Pursuit& pursuit = pursuits_[id];
  if (pursuit.point) return pursuit.point->point;
  if (pursuit.destination) return stage_.atlas.meeting_point(pursuit.destination).point;
  const Vec2 here = stage_.population.departure_of(members_of(id).front()).point;
  std::optional<Vec2> nearest;
  for (const PlaceId place : stage_.atlas.place_names().find(goal_of(id).place)) {
    const Vec2 point = stage_.atlas.meeting_point(place).point;
    if (!nearest || distance(point, here) < distance(*nearest, here)) nearest = point;
  }
  return nearest;
}

// After a ride they choose again, which is how they come to change buses.
bool Pursuits::choose_a_ride(PartyId id, const city::Route& walk) {
  constexpr std::uint8_t most_rides = 3;
  Pursuit& pursuit = pursuits_[id];
  const Plan& plan = plan_of(id);
  const bool may_ride = stage_.traffic.lines().ids().count > 0 &&
                        pursuit.rides_tried < most_rides && plan.kind != Plan::Kind::escape &&
                        plan.kind != Plan::Kind::follow;
  const Goal::Means means =
      pursuit.step < plan.goals.size() ? plan.goals[pursuit.step].means : Goal::Means::foot;
  const bool is_forced = means == Goal::Means::bus && pursuit.rides_tried == 0;
  const bool chooses = means == Goal::Means::bus ||
                       (means == Goal::Means::quickest &&
                        (pursuit.motive == Motive::order || pursuit.motive == Motive::mind));
  const std::optional<Vec2> end = chooses ? end_of_journey(id, walk) : std::nullopt;
  if (!end) return false;

  const agentlib::Party& party = stage_.population.party(id);
  const bool fits = party.members.size() <= traffic::saloon::seats.size();
  traffic::Journey journey{stage_.population.departure_of(party.members.front()).point, *end,
                           pace_of(stage_.person(party.members.front()), party)};
  if (!is_forced && !walk.empty()) journey.walking_seconds = walk.length() / journey.pace;
  if (may_ride && fits) pursuit.ride = stage_.traffic.buses().best_ride(journey, stage_.now());
  if (pursuit.ride) {
    if (walk.place) pursuit.destination = walk.place;
    ask(id, Purpose::setting_out);
  } else if (is_forced) {
    fail_to_set_out(id, fits ? "no bus goes that way within two hours"
                             : fmt::format("a bus has room for at most {} people",
                                           traffic::saloon::seats.size()));
  }
  return pursuit.ride || is_forced;
}

void Pursuits::do_without_the_ride(PartyId id) {
  if (goal_of(id).means == Goal::Means::bus && !pursuits_[id].is_under_way)
    return fail_to_set_out(id, fmt::format("there is no way to the stop \"{}\"",
                                           stage_.traffic.lines()[pursuits_[id].ride->from].name));
  pursuits_[id].rides_tried = UINT8_MAX - 1;
  go_on_from_a_stop(id);
}

agentlib::GatheringId Pursuits::gathering_at_the_stop(PartyId id) {
  const traffic::Stop& stop = stage_.traffic.lines()[pursuits_[id].ride->from];
  return stage_.population.gatherings().open({}, {{}, stop.waiting, stop.heading},
                                             stop.waiting.point);
}

void Pursuits::wait_for_the_bus(PartyId id) {
  constexpr Tick patience = 20 * 60 * ticks_per_second;
  Pursuit& pursuit = pursuits_[id];
  pursuit.phase = Phase::riding;
  stage_.traffic.passengers().wait(id, pursuit.ride->from, pursuit.ride->to);
  schedule(id, std::max(pursuit.ride->due, stage_.now()) - stage_.now() + patience);
}

void Pursuits::tire_of_waiting(PartyId id) {
  const auto has_a_bus = [&](PersonId member) { return stage_.person(member).is_lent(); };
  if (std::ranges::any_of(members_of(id), has_a_bus)) return;
  stage_.outbox.events.push_back({"missed", name_of(id),
                                  stage_.traffic.lines()[pursuits_[id].ride->from].name,
                                  "no bus with room has come"});
  do_without_the_ride(id);
}

void Pursuits::go_on_from_a_stop(PartyId id) {
  Pursuit& pursuit = pursuits_[id];
  const auto kept = std::pair{pursuit.rides_tried, pursuit.is_under_way};
  set_aside(id);
  std::tie(pursuit.rides_tried, pursuit.is_under_way) = kept;
  if (pursuit.rides_tried < UINT8_MAX) ++pursuit.rides_tried;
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
  pursuit.ride.reset();
  pursuit.rides_tried = 0;
  pursuit.is_under_way = false;
}

}  // namespace throng::crowd
