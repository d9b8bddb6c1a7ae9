#include "crowd/plans/plan_executor.h"

#include <ranges>

#include "agentlib/steering/edited_area.h"
#include "agentlib/steering/flock.h"
#include "crowd/plans/follow_leg.h"
#include "crowd/plans/itinerary.h"
#include "crowd/plans/ride_leg.h"
#include "crowd/plans/stay_leg.h"
#include "crowd/plans/use_leg.h"
#include "crowd/plans/wait_leg.h"
#include "crowd/plans/walk_leg.h"

namespace throng::crowd {
namespace {

constexpr Section plans_section{"plans"};
constexpr Section route_requests_section{"route requests"};

void report_stuck(PersonId person, bool waits_for_way, CrowdContext& context) {
  const Position at = context.population.start_position_of(person);
  std::string where = context.coordinates_of(at.point);
  for (const city::EnclosingArea& holder : context.atlas.enclosing_areas(at)) {
    if (holder.kind == "block") break;
    if (holder.name.empty()) continue;
    where = fmt::format("{}, at {}", holder.name, where);
    break;
  }
  context.outbox.events.push_back(
      {"stuck", agentlib::name_of(person), where,
       waits_for_way ? "waits for a way" : context.population.explain_standstill(person)});
}

void reroute_from_queue(RunHandle run, PersonId member) {
  if (run.requests.has_backlog() || run->is_waiting(member)) return;
  // A new route would lead straight to the next goal.
  const auto must_pass_a_goal = [&](PersonId id) {
    return run.person(id).leg <= run.person(id).cold->via_leg;
  };
  if (must_pass_a_goal(member)) return;
  if (run.members().size() > 1 && !is_flocking(run.person(member), run.party()))
    return run.request(RoutePurpose::leave_queue, member);
  // Only the first member of a flock reroutes it.
  if (member == run.members().front() && std::ranges::none_of(run.members(), must_pass_a_goal))
    run.request(RoutePurpose::leave_queue);
}

void reroute_lost(RunHandle run, PersonId member) {
  if (!run.is_walking(member)) return run.request(RoutePurpose::approach, member);
  // If a lift has been removed, the old route is unusable.
  const agentlib::Person& person = run.person(member);
  const std::vector<city::Waypoint> waypoints = route_of(person, run.party()).waypoints.unpacked();
  const bool needs_a_lift =
      std::ranges::any_of(waypoints | std::views::drop(person.leg), &city::Waypoint::is_shaft);
  if (needs_a_lift) return run.request(RoutePurpose::detour, member);
  run.request(person.leg <= person.cold->via_leg ? RoutePurpose::catch_up : RoutePurpose::reroute,
              member);
}

}  // namespace

PlanId PlanExecutor::intern(Plan plan) {
  plan.velocity = {};
  const auto [entry, is_new] = plan_by_bytes_.try_emplace(to_bytes(plan));
  if (is_new) entry->second = runs_.plans.add(std::move(plan));
  return entry->second;
}

PartyId PlanExecutor::add(GroupId group, PersonId owner, Motive motive, const Plan& plan) {
  context_.walking.add_party();
  const PartyId id = runs_.plan_runs.add({.group = group, .owner = owner, .motive = motive});
  set_plan(id, plan);
  return id;
}

PartyId PlanExecutor::add_copy(PartyId original, GroupId group) {
  const PlanRun& source = (*this)[original];
  PlanRun copy{.group = group,
               .motive = source.motive,
               .has_ridden = source.has_ridden,
               .plan = source.plan,
               .goal_index = source.goal_index,
               .destination = source.destination};
  copy.set(&PlanRun::ColdData::velocity, source.cold->velocity);
  context_.walking.add_party();
  return runs_.plan_runs.add(std::move(copy));
}

void PlanExecutor::set_plan(PartyId id, const Plan& plan) {
  const RunHandle run = handle(id);
  stop_all_waiting(run, false);
  run->plan = intern(plan);
  run->set(&PlanRun::ColdData::velocity, plan.velocity);
  start_goal_at(run, run.pick_goal(std::nullopt));
}

void PlanExecutor::set_errand(PartyId id, const Plan& plan, PlaceId place,
                              std::optional<Position> point) {
  runs_.plan_runs[id].set(&PlanRun::ColdData::errand_place, place);
  runs_.plan_runs[id].set(&PlanRun::ColdData::errand_point, point);
  set_plan(id, plan);
}

void PlanExecutor::set_owner(PartyId id, PersonId owner) {
  runs_.plan_runs[id].owner = owner;
  if (owner) runs_.plan_runs[id].group = context_.person(owner).group;
}

void PlanExecutor::refresh_goal(PartyId id) {
  const RunHandle run = handle(id);
  if (run->phase == Phase::walking) run.request(RoutePurpose::reroute);
  if (run->phase == Phase::blocked)
    std::ranges::for_each(run.members(), [&](PersonId member) { watch_way(run, member); });
  if (run->has_reached_goal()) can_stay_in_place(run) ? begin_gathering(run) : start_goal(run);
}

void PlanExecutor::assign(PersonId person, PartyId to) {
  const PartyId from = context_.person(person).party;
  if (from == to) return;
  if (from) on_member_leaving(handle(from), person);
  context_.walking.join(person, to);
  if (from) on_member_left(handle(from));

  const RunHandle run = handle(to);
  if (run.members().size() > 1) return notify_leg(run, &Leg::on_member_joined, person);
  // A suspended stay goes on if its first member to return is still at the goal.
  if (!run->has_reached_goal() || !is_at_goal(run, person) || run.plan().kind == Plan::Kind::follow)
    return start_goal(run);
  join_at_goal(run, person);
  if (run->phase == Phase::gathering) run.set_timer(1);
}

void PlanExecutor::remove_person(PersonId person) {
  remove_from_world(handle(context_.person(person).party), person);
}

void PlanExecutor::on_entered_world(PersonId person) {
  const RunHandle run = handle(context_.person(person).party);
  if (run.is_under_way(person) && run->phase != Phase::following) run.count_start(person);
}

void PlanExecutor::handle_notice(const agentlib::Notice& notice) {
  const PersonId id = notice.person;
  if (context_.person(id).presence == agentlib::Presence::gone) return;
  const PartyId party = context_.person(id).party;
  switch (notice.progress) {
    case agentlib::Progress::arrived: return on_member_arrived(handle(party), id);
    case agentlib::Progress::stuck:
      return report_stuck(id, runs_.plan_runs[party].is_waiting(id), context_);
    case agentlib::Progress::queueing: return reroute_from_queue(handle(party), id);
    default: return reroute_lost(handle(party), id);
  }
}

void PlanExecutor::fire_timers() {
  while (!runs_.timers.empty() && runs_.timers.begin()->first <= context_.now()) {
    const RunHandle run = handle(runs_.timers.extract(runs_.timers.begin()).value().second);
    run->set(&PlanRun::ColdData::due, never);
    run.plan().kind == Plan::Kind::follow ? follow_leader(run) : notify_leg(run, &Leg::on_timer);
  }
}

void PlanExecutor::on_alighted(PartyId id) {
  finish_ride(handle(id));
}

void PlanExecutor::send_route_requests(std::size_t budget) {
  requests_.drain(budget, [this](const CityRequest& request) {
    const RunHandle run = handle(request.party);
    if (request.purpose == RoutePurpose::choosing_object)
      return request_candidate_routes(run, request);
    if (request.purpose == RoutePurpose::catch_up && !run.is_walking(request.person)) return;
    if (request.purpose != RoutePurpose::onward || run.passes_through())
      requests_.send(request, run.route_query(request));
  });
}

void PlanExecutor::handle_route(std::uint64_t tag, city::RouteAnswer answer) {
  const auto request = requests_.take(tag);
  if (!request) return;
  const RunHandle run = handle(request->party);
  if (request->person) return handle_member_route(run, *request, std::move(answer));
  if (!request->candidate) return handle_party_route(run, request->purpose, std::move(answer));
  handle_candidate_route(run, request->candidate, std::move(answer));
}

void PlanExecutor::handle_opened_way(PersonId person, std::uint64_t choice, PlaceId place) {
  // The message may have waited in a checkpoint, or the person may have left since.
  if (context_.population.people().contains(person) && context_.person(person).party &&
      context_.person(person).presence != agentlib::Presence::gone)
    on_way_opened(handle(context_.person(person).party), person, choice, place);
}

void PlanExecutor::handle_confirmation(std::uint64_t tag, bool is_inside) {
  if (const auto request = requests_.take(tag))
    is_inside ? begin_stay(handle(request->party))
              : fail_goal(handle(request->party), "the route ended outside the place");
}

void PlanExecutor::reroute_around(const city::CityEdit& city_edit) {
  if (city_edit.patches.empty() && city_edit.doors.empty() && !city_edit.after_hours) return;
  const agentlib::EditedArea barrier(city_edit);
  const std::vector<PersonId> blocked = context_.population.people().blocked_by(city_edit);
  const auto is_affected = [&](PersonId id) { return std::ranges::binary_search(blocked, id); };
  for (const PartyId id : runs_.plan_runs.ids()) {
    const RunHandle run = handle(id);
    const city::Route& onward = run->cold->onward_route;
    if (run->phase != Phase::walking) {
      for (const PersonId member : run.members()) {
        if (is_affected(member)) run.request(RoutePurpose::reroute, member);
      }
    } else if (std::ranges::any_of(run.members(), is_affected)) {
      run.request(RoutePurpose::detour);
    } else if (!onward.empty() && barrier.blocks(city::pack(onward), 1)) {
      run->set(&PlanRun::ColdData::onward_route, {});
      run.request(RoutePurpose::onward);
    }
  }
}

void PlanExecutor::remove_unused(std::span<const PartyId> in_reserve) {
  std::vector<PlanId> plans;
  std::vector<agentlib::GatheringId> gatherings;
  for (const PartyId id : runs_.plan_runs.ids()) {
    const RunHandle run = handle(id);
    if (!run.members().empty() || std::ranges::binary_search(in_reserve, id)) {
      plans.push_back(run->plan);
      if (run->gathering()) gatherings.push_back(run->gathering());
      continue;
    }
    // A suspended stay still has its timer, and perhaps a booking.
    reset_run(run);
    runs_.plan_runs.take(id);
    context_.walking.remove_party(id);
  }
  context_.walking.remove_unused_gatherings(std::move(gatherings));
  std::ranges::sort(plans);
  for (const PlanId id : runs_.plans.ids()) {
    if (!std::ranges::binary_search(plans, id))
      plan_by_bytes_.erase(to_bytes(runs_.plans.take(id)));
  }
}

void PlanExecutor::save(StateWriter& state) const {
  state.write(plans_section, runs_);
  state.write(route_requests_section, requests_);
}

void PlanExecutor::restore(StateReader& state) {
  state.read(plans_section, runs_);
  state.read(route_requests_section, requests_);
  end_set_up();
  for (const PlanId id : runs_.plans.ids()) {
    plan_by_bytes_.emplace(to_bytes(runs_.plans[id]), id);
  }
}

void PlanExecutor::validate() const {
  runs_.plan_runs.validate();
  runs_.plans.validate();
  THRONG_ASSERT(runs_.plan_runs.ids() == context_.population.people().party_ids());
  std::size_t timers = 0;
  for (const PartyId id : runs_.plan_runs.ids()) {
    const RunView run = view(id);
    THRONG_ASSERT(context_.roster.groups().contains(run->group) && runs_.plans.contains(run->plan));
    THRONG_ASSERT(!run->owner || context_.population.people().contains(run->owner));
    THRONG_ASSERT(!run->destination || context_.atlas.city().places.contains(run->destination));
    THRONG_ASSERT(!run->gathering() || context_.gatherings.contains(run->gathering()));
    THRONG_ASSERT(run->phase != Phase::riding || run->ride());
    THRONG_ASSERT(!run.members().empty() || run->phase == Phase::idle || run->has_reached_goal());
    if (const HeapOptional<Wait>& wait = run->cold->wait)
      THRONG_ASSERT(!wait->members.empty() && std::ranges::includes(run.members(), wait->members));
    THRONG_ASSERT(run->phase != Phase::blocked ||
                  (run->cold->wait && run->cold->wait->members.size() == run.members().size()));
    if (run->cold->due == never) continue;
    ++timers;
    THRONG_ASSERT(runs_.timers.contains({run->cold->due, id}));
    THRONG_ASSERT(run.plan().kind == Plan::Kind::follow || leg_of(run).on_timer != nullptr);
  }
  THRONG_ASSERT(timers == runs_.timers.size() && plan_by_bytes_.size() == runs_.plans.size());
  for (const GroupId id : context_.roster.groups().ids()) {
    const Group& group = context_.roster.groups()[id];
    THRONG_ASSERT(!group.routine_run || (*this)[group.routine_run].group == id);
    THRONG_ASSERT(group.order_run ? (*this)[group.order_run].group == id : !group.is_guided);
  }
  requests_.validate();
}

}  // namespace throng::crowd
