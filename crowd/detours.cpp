// What the crowds do when the city changes under their routes.

#include "crowd/crowds.h"

namespace throng::crowd {

void Crowds::avoid(const city::Alteration& alteration) {
  /// People stray this far from a route's legs.
  constexpr float margin = 1;
  std::vector<Box> bounds;
  bounds.reserve(alteration.patches.size());
  for (const city::Patch& patch : alteration.patches) {
    bounds.push_back(patch.shape.bounds().grown(margin));
  }
  const auto is_spoilt = [&](PersonId id) {
    const agentlib::Person& person = population_.people()[id];
    if (person.activity != agentlib::Activity::walking) return false;
    const city::Route& route = route_of(person, population_.party(person.group));
    for (std::size_t leg = person.leg; leg < route.waypoints.size(); ++leg) {
      for (std::size_t i = 0; i < bounds.size(); ++i) {
        const Segment line = route.leg_to(leg);
        if (clip(line, bounds[i]) &&
            alteration.patches[i].is_near(line, route.waypoints[leg].level, margin))
          return true;
      }
    }
    return std::find(alteration.doors.begin(), alteration.doors.end(), route.entrance) !=
           alteration.doors.end();
  };

  for (const GroupId id : groups_.ids()) {
    const std::vector<PersonId>& members = population_.party(id).members;
    if (std::any_of(members.begin(), members.end(), is_spoilt))
      queued_.push_back({id, groups_[id].journey, {}, true});
  }
}

void Crowds::take_detour(const Question& question, city::RouteAnswer answer, Tick tick) {
  const GroupId id = question.group;
  Group& group = groups_[id];
  const bool is_expected = group.phase == Phase::expected;
  if (group.phase != Phase::walking && !is_expected) return;
  const std::vector<PersonId>& members = population_.party(id).members;
  const auto is_walking = [&](PersonId member) {
    return population_.people()[member].activity == agentlib::Activity::walking;
  };

  if (question.person && !is_walking(question.person)) return;
  if (!question.person && !std::all_of(members.begin(), members.end(), is_walking)) {
    // Some are there already, so the others keep to that place, each by their own way.
    return ask_for_each_walker(id, true, [](PersonId) { return true; });
  }
  if (answer.route.empty()) {
    if (is_expected) {
      agenda_.erase({group.due, id});
      begin_walking(id);
    }
    trips_.failed += group.still_walking;
    ++group.journey;
    population_.halt(id);
    return end_journey(id, std::move(answer.failure), tick);
  }
  if (question.person) return population_.redirect(question.person, std::move(answer.route), tick);
  group.destination = answer.route.place;
  population_.send(id, std::move(answer.route), tick);
  ask_for_stragglers(id);
}

}  // namespace throng::crowd
