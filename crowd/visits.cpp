// PlanExecutor: choosing an object, walking to it and using it.
#include "crowd/pursuits.h"

namespace throng::crowd {

std::optional<agentlib::Usables::Wish> Pursuits::wish_of(PartyId id) const {
  std::optional<agentlib::Usables::Wish> wish;
  for (const PersonId member : members_of(id)) {
    const Goal goal = goal_of(id, member);
    if (goal.verb() != Action::Kind::use) continue;
    if (!wish)
      wish = {
          goal.action->name, goal.action->behaviour, stage_.population.departure_of(member), {}};
    wish->people.push_back(stage_.person(member).build.physique);
  }
  return wish;
}

void Pursuits::look_for_object(PartyId id) {
  set_aside(id);
  pursuits_[id].phase = Phase::routing;
  // The shortlist is made when the request is sent, by which time all members have joined.
  ask(id, Purpose::prospecting);
}

void Pursuits::ask_about_prospects(const Question& question) {
  const PartyId id = question.party;
  const auto wish = wish_of(id);
  if (!wish) return go_on(id);
  try {
    city::RouteQuery query = query_for(question);
    query = {.from = query.from, .profile = query.profile, .is_step_free = query.is_step_free};
    for (const auto& [object, approach] : stage_.usables.shortlist(*wish)) {
      query.point = approach;
      stage_.outbox.routes.push_back(
          {remember({id, question.journey, question.purpose, {}, object}), query});
      ++pursuits_[id].particulars.edit().prospects_awaited;
    }
  } catch (const InputError& error) {
    // An object that is missing at set-up may appear later, so this is not a set-up error.
    const bool was_setting_up = std::exchange(is_setting_up_, false);
    fail(id, error.what());
    is_setting_up_ = was_setting_up;
  }
}

// The choice waits for the last route, so that it counts the bookings of simultaneous requests.
void Pursuits::take_prospect(const Question& question, city::RouteAnswer answer) {
  const PartyId id = question.party;
  Pursuit& pursuit = pursuits_[id];
  Particulars& choice = pursuit.particulars.edit();
  if (!answer.route.empty()) choice.prospects[question.prospect] = std::move(answer.route);
  if (--choice.prospects_awaited > 0) return;
  const auto wish = wish_of(id);
  if (!wish) return go_on(id);
  std::map<ObjectId, city::Route> prospects = std::exchange(choice.prospects, {});
  std::pair<float, ObjectId> best{infinity, {}};
  for (const auto& [object, route] : prospects) {
    best = std::min(best, {stage_.usables.cost_of(object, *wish, route.length()), object});
  }
  const agentlib::Members& members = members_of(id);
  if (best.first == infinity) {
    trips_.started += members.size();
    trips_.failed += members.size();
    return fail(id, fmt::format("there is no way to any {} that can be used", wish->what));
  }
  const city::Route& route = prospects[best.second];
  pursuit.set(&Particulars::object, best.second);
  pursuit.set(&Particulars::point,
              Position{route.waypoints.back().point, route.waypoints.back().level});
  stage_.usables.book(pursuit.object(), id, static_cast<std::uint32_t>(wish->people.size()));
  adopt(id, route);
  std::ranges::for_each(members, [&](PersonId member) { count_start(member); });
}

void Pursuits::lend_to_object(PartyId id, PersonId person) {
  const Goal goal = goal_of(id, person);
  if (goal.verb() != Action::Kind::use) return;
  try {
    stage_.usables.use(pursuits_[id].object(), person, goal.action->behaviour, goal.stay);
  } catch (const InputError& error) {
    stage_.outbox.events.push_back(
        {"failed", agentlib::name_of(person), goal_label(id), error.what()});
    tell_minds(id, false);
  }
}

void Pursuits::leave_object(PartyId id) {
  tell_minds(id, true);
  go_on(id);
  // People with no further goal step aside for the next user.
  if (pursuits_[id].phase != Phase::idle) return;
  for (const PersonId member : members_of(id)) {
    stage_.population.strike(member, agentlib::Pose::standing);
  }
}

void Pursuits::cancel_booking(PartyId id) {
  Pursuit& pursuit = pursuits_[id];
  if (!pursuit.particulars.is_edited()) return;
  if (pursuit.object()) stage_.usables.book(pursuit.object(), id, 0);
  pursuit.set(&Particulars::prospects_awaited, 0);
  pursuit.set(&Particulars::prospects, {});
  pursuit.set(&Particulars::object, {});
}

}  // namespace throng::crowd
