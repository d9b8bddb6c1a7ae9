#include "crowd/plans/itinerary.h"

#include "crowd/plans/follow_leg.h"
#include "crowd/plans/ride_leg.h"
#include "crowd/plans/stay_leg.h"
#include "crowd/plans/use_leg.h"
#include "crowd/plans/wait_leg.h"
#include "crowd/plans/walk_leg.h"

namespace throng::crowd {
namespace {

void steer_member(RunHandle run, PersonId member) {
  if (run.plan().kind == Plan::Kind::steered) run.walking.set_velocity(member, run->cold->velocity);
}

/// A run that is between legs has a timer only after a failure.
constexpr Leg no_leg{.on_timer = start_next_goal, .on_member_joined = steer_member};
constexpr std::array all_legs{&wait_leg, &walk_leg, &ride_leg, &stay_leg, &use_leg, &follow_leg};

Position safe_point_of(const Plan& plan, Vec2 here, Random& random) {
  const Vec2 away = unit(plan.escape_direction != Vec2{} ? plan.escape_direction
                                                         : random.near(here, 1) - plan.danger);
  return {Box::around({}, max_coordinate).nearest_to(plan.danger + away * plan.safe_distance)};
}

void head_for_goal(RunHandle run) {
  const Goal goal = run.goal();
  const Position here = run.position();
  Random random = run.random("where to");
  run->set(&PlanRun::ColdData::point, goal.point);
  run->next_goal_index = run.pick_goal(run->goal_index);

  if (run.plan().kind == Plan::Kind::errands) {
    // An interrupted errand resumes with the same destination.
    if (!run->destination)
      run->destination = run.context.errand_destinations.choose(here.point, run.group().network,
                                                                run.party().route.place, random);
  } else if (run.plan().kind == Plan::Kind::escape) {
    if (!goal.point)
      run->set(&PlanRun::ColdData::point, safe_point_of(run.plan(), here.point, random));
  } else {
    run->destination = goal.known_place;
    if (goal.has_no_location()) {
      if (goal.action_kind() == Action::Kind::use) return choose_object(run);
      if (!goal.formation) return begin_gathering(run);
      run->set(&PlanRun::ColdData::point, here);
    }
  }
  begin_walk(run);
}

}  // namespace

const Leg& leg_of(const RunView& run) {
  switch (run->phase) {
    case Phase::routing:
    case Phase::walking: return walk_leg;
    case Phase::riding: return ride_leg;
    case Phase::gathering: return run->object() ? use_leg : stay_leg;
    case Phase::confirming:
    case Phase::staying: return stay_leg;
    case Phase::following: return follow_leg;
    case Phase::blocked: return wait_leg;
    case Phase::idle:
    case Phase::failed: break;
  }
  return no_leg;
}

void reset_run(RunHandle run) {
  for (const Leg* leg : all_legs) {
    if (leg->cancel != nullptr) leg->cancel(run);
  }
  run.enter(Phase::idle);
  run.set_timer(never);
}

void start_goal(RunHandle run) {
  reset_run(run);
  if (run.members().empty()) return;
  run.walking.set_speed_factor(run.id, run.plan().speed_factor);
  run.walking.set_gathering(run.id, {});
  run->set(&PlanRun::ColdData::gathering, {});
  for (const PersonId member : run.members()) {
    run.walking.halt(member);
    steer_member(run, member);
  }
  if (run.plan().kind == Plan::Kind::follow) {
    run->destination = {};
    follow_leader(run);
  } else if (run->goal_index < run.plan().goals.size()) {
    head_for_goal(run);
  }
}

void start_goal_at(RunHandle run, std::uint32_t goal_index) {
  // The event names the goal that they were waiting for.
  stop_all_waiting(run, false);
  run->goal_index = goal_index;
  run->has_ridden = false;
  run->destination = {};
  start_goal(run);
}

void continue_after_walk(RunHandle run) {
  if (run->ride()) return wait_for_bus(run);
  if (run.plan().kind == Plan::Kind::follow) return run.enter(Phase::staying);
  if (!run.passes_through()) return confirm_arrival(run);
  // The onward route has not arrived in time, so the next goal becomes a separate trip.
  run.runs.trips.arrived += run.members().size();
  std::ranges::copy(run.members(), std::back_inserter(run.outbox.arrived));
  run.outbox.events.push_back({"passed", run.name(), run.goal_label()});
  start_next_goal(run);
}

void abandon_goal(RunHandle run, std::string why) {
  constexpr Tick retry_delay = 10 * ticks_per_second;
  run.outbox.outcomes.push_back(
      {run.name(), run.goal_label(), std::move(why), run->motive == Motive::order});
  reset_run(run);
  for (const PersonId member : run.members()) {
    if (run.person(member).activity != agentlib::Activity::holding) run.walking.halt(member);
  }
  run.report_to_minds(false);
  if (run.plan().kind == Plan::Kind::follow ? !leader_of(run) : run.next_goal() == nullptr) return;
  run.enter(Phase::failed);
  run.set_timer(retry_delay);
}

void fail_goal(RunHandle run, std::string why) {
  if (run.runs.is_setting_up && run.runs.set_up_error.empty() && run.group().crowd &&
      run.plan().kind != Plan::Kind::errands) {
    const Crowd& crowd = run.roster.crowds()[run.group().crowd];
    run.runs.set_up_error =
        fmt::format("{}: crowd \"{}\" cannot reach its goal: {}", crowd.source, crowd.name, why);
  }
  abandon_goal(run, std::move(why));
}

void count_failed_trips(RunHandle run) {
  for (const PersonId member : run.members()) {
    const bool has_started = run->trip.is_counted;
    if (has_started && run->phase != Phase::routing && !run.is_under_way(member)) continue;
    if (!has_started || run.roster.groups()[run.person(member).group].is_expected())
      ++run.runs.trips.started;
    ++run.runs.trips.failed;
  }
}

void fail_trip(RunHandle run, std::string why) {
  count_failed_trips(run);
  fail_goal(run, std::move(why));
}

void on_member_leaving(RunHandle run, PersonId member) {
  stop_waiting(run, member, false);
  notify_leg(run, &Leg::on_member_leaving, member);
}

void on_member_left(RunHandle run) {
  if (!run.members().empty()) return notify_leg(run, &Leg::on_member_left);
  // A stay's timer keeps running while the party is empty.
  if (!run->has_reached_goal()) reset_run(run);
}

void remove_from_world(RunHandle run, PersonId member) {
  on_member_leaving(run, member);
  run.roster.groups()[run.person(member).group].members.erase(member);
  run.context.presence.remove_person(member);
  on_member_left(run);
}

}  // namespace throng::crowd
