#include "crowd/plans/stay_leg.h"

#include "agentlib/steering/flock.h"
#include "crowd/plans/itinerary.h"
#include "crowd/plans/use_leg.h"

namespace throng::crowd {
namespace {

using agentlib::Activity;
using agentlib::Formation;
using agentlib::Pose;
using agentlib::Presence;
using ActionKind = Action::Kind;

/// The stay at any goal but the last, unless the goal sets its own.
constexpr Tick default_stay = 10 * ticks_per_second;
/// The next route takes a second to arrive, so an errand's stay totals 8 to 12 s.
constexpr Tick min_errand_stay = 7 * ticks_per_second;
constexpr Tick errand_stay_spread = 4 * ticks_per_second;

Pose pose_for(ActionKind action_kind) {
  switch (action_kind) {
    case ActionKind::sit: return Pose::sitting;
    case ActionKind::applaud: return Pose::applauding;
    case ActionKind::talk: return Pose::talking;
    case ActionKind::play: return Pose::playing;
    default: return Pose::standing;
  }
}

bool is_queue(const Goal& goal) {
  return goal.formation && goal.formation->kind == Formation::Kind::queue;
}

/// People whose routes end in the same grid cell share a gathering.
Vec2 cell_centre_of(Vec2 point) {
  constexpr float cell_size = 10;
  return Vec2{std::floor(point.x / cell_size) + 0.5F, std::floor(point.y / cell_size) + 0.5F} *
         cell_size;
}

void set_goal_pose(RunHandle run, PersonId member) {
  const Goal goal = run.goal(member);
  const bool waits_in_turn = is_queue(goal) && run->phase != Phase::staying;
  if (!goal.action || waits_in_turn || run->ride())
    return run.walking.set_pose(member, Pose::standing);

  Vec2 to_companions;
  if (goal.action_kind() == ActionKind::talk && run.members().size() <= agentlib::max_flock_size) {
    const auto spot_of = [&](PersonId id) {
      const agentlib::Person& who = run.person(id);
      return who.gathering() ? who.spot().point
                             : run.context.population.start_position_of(id).point;
    };
    for (const PersonId companion : run.members()) {
      to_companions += spot_of(companion) - spot_of(member);
    }
  }
  run.walking.set_pose(member, pose_for(goal.action_kind()), goal.action->clip,
                       unit(to_companions));
}

bool is_ready_for_action(const RunView& run) {
  const agentlib::Gatherings& gatherings = run.context.gatherings;
  for (const PersonId member : run.members()) {
    const agentlib::GatheringId at = run.person(member).gathering();
    if (!at || gatherings[at].formation.kind != Formation::Kind::queue) continue;
    const agentlib::Person& head = run.person(gatherings[at].holders.front());
    return head.party == run.id && head.activity == Activity::holding;
  }
  return std::ranges::none_of(run.members(), [&](PersonId member) {
    const agentlib::Person& person = run.person(member);
    return person.activity == Activity::settling && person.stance().since == never &&
           person.presence == Presence::outdoors;
  });
}

void start_action(RunHandle run) {
  if (object_request_of(run)) return choose_object(run);
  run.enter(Phase::staying);
  const Goal goal = run.goal();
  Tick stay = run.next_goal() != nullptr ? default_stay : never;
  if (goal.action_kind() == ActionKind::play) {
    const agentlib::Clip& clip = run.context.population.clips()[goal.action->clip];
    if (!clip.loops) stay = static_cast<Tick>(std::ceil(clip.seconds() * ticks_per_second));
  }
  run.set_timer(goal.stay.value_or(stay));
  if (const Pose pose = pose_for(goal.action_kind()); pose != Pose::standing) {
    const std::string pose_name(agentlib::pose_names[static_cast<std::size_t>(pose)]);
    run.outbox.events.push_back(
        {"began", run.name(), goal.action->name.empty() ? pose_name : goal.action->name});
  }

  for (const PersonId member : run.members().to_vector()) {
    if (run->is_waiting(member)) continue;
    if (run.goal(member).action_kind() == ActionKind::leave) {
      take_exit(run, member, run->destination ? run.goal_label() : "");
    } else if (!run.is_walking(member) && run->motive != Motive::mind) {
      set_goal_pose(run, member);
    }
  }
}

void end_stay(RunHandle run) {
  constexpr float step_aside_distance = 3;
  const auto queue = is_queue(run.goal()) ? run->gathering() : agentlib::GatheringId{};
  const bool goes_on = run.next_goal() != nullptr && !run.next_goal()->has_no_location();
  start_next_goal(run);
  if (!queue || goes_on) return;

  // People who have had their turn and have no further goal step aside for the next in the queue.
  agentlib::Gatherings& gatherings = run.context.gatherings;
  agentlib::FormationSite aside = gatherings[queue].site;
  const Position head = aside.anchor;
  aside.place = {};
  for (const Vec2 direction :
       {-aside.approach, aside.approach, left_of(aside.approach), right_of(aside.approach)}) {
    const Position there{head.point + direction * step_aside_distance, head.level};
    if (run.context.atlas.has_standing_room(there)) aside.anchor = there;
  }
  const agentlib::GatheringId done = gatherings.open({}, aside, aside.anchor.point);
  for (const PersonId member : run.members()) {
    if (run.person(member).presence != Presence::outdoors) continue;
    run.walking.join_gathering(member, done, head.point);
    run.walking.set_pose(member, Pose::standing);
  }
}

/// A mind that arrives at a crowded exit, and then leaves, may not have got into it.
std::string exit_beside(Position at, const city::Atlas& atlas) {
  constexpr float reach = 3;
  for (const PlaceId id : atlas.place_names().find("exit")) {
    const city::Place& place = atlas.city().places[id];
    if (place.position.level == at.level && !place.shape.empty() &&
        place.shape.edge_nearest_to(at.point).distance_to(at.point) < reach)
      return place.label();
  }
  return "";
}

void advance_stay(RunHandle run) {
  if (run->phase == Phase::staying) return end_stay(run);
  if (run.members().empty()) return;
  is_ready_for_action(run) ? start_action(run) : run.set_timer(readiness_check_period);
}

}  // namespace

constexpr Leg stay_leg{.on_timer = advance_stay, .on_member_joined = join_at_goal};

agentlib::GatheringId gathering_for(RunHandle run, const Goal& goal,
                                    const city::PackedRoute& route) {
  constexpr float small_place_size = 40;
  constexpr float anchor_inset = 4;
  agentlib::Gatherings& gatherings = run.context.gatherings;
  if (run->ride())
    return gatherings.open({}, {{}, run.stop().waiting, run.stop().heading},
                           run.stop().waiting.point);
  if (run->object()) {
    const Position aside = run.context.usable_objects.exit_position_of(run->object());
    return gatherings.open({}, {{}, aside, {0, 1}}, aside.point);
  }
  // People who only call at a point need no spots.
  const bool is_brief_visit = (run.plan().kind == Plan::Kind::errands || run->cold->errand_point) &&
                              !goal.formation && !goal.action;
  if (is_brief_visit || goal.action_kind() == ActionKind::leave ||
      (route.entrance && goal.enters_building()))
    return {};

  const city::Atlas& atlas = run.context.atlas;
  const Position end{route.waypoints.back().point, route.waypoints.back().level};
  const Vec2 last_leg = route.leg_to(route.waypoints.size() - 1).direction();
  const Formation formation = goal.formation.value_or(Formation());
  agentlib::FormationSite site{{}, end, last_leg == Vec2{} ? Vec2{0, 1} : last_leg};
  Vec2 gathering_key =
      run.plan().kind == Plan::Kind::escape ? cell_centre_of(end.point) : end.point;

  if (route.place && !route.entrance) {
    const city::Place& place = atlas.city().places[route.place];
    site.place = route.place;
    if (goal.formation || length(place.shape.bounds().size()) < small_place_size) {
      if (atlas.has_standing_room(place.position)) site.anchor = place.position;
      gathering_key = {};
    } else {
      const Position inside{end.point + site.approach * anchor_inset, end.level};
      if (place.contains(inside) && atlas.has_standing_room(inside)) site.anchor = inside;
      gathering_key = cell_centre_of(end.point);
    }
  }
  // A city has only so many doors, places and cells, but an order can name any point or spacing.
  const bool is_transient = (!route.place && run.plan().kind != Plan::Kind::escape) ||
                            formation.focus || formation.spacing != Formation().spacing;
  return gatherings.open(formation, site, gathering_key, is_transient);
}

void gather_at_goal(RunHandle run, PersonId member) {
  if (run.person(member).presence != Presence::outdoors) return;
  const agentlib::GatheringId gathering =
      gathering_for(run, run.goal(member), route_of(run.person(member), run.party()));
  if (!gathering) return;

  Vec2 near = run.context.population.start_position_of(member).point;
  if (is_flocking(run.person(member), run.party())) {
    for (const PersonId other : run.members()) {
      if (run.person(other).gathering() == gathering) near = run.person(other).spot().point;
    }
  }
  run.walking.join_gathering(member, gathering, near);
  set_goal_pose(run, member);
}

bool is_at_goal(const RunView& run, PersonId member) {
  if (!run->destination && !run->point()) return true;
  const agentlib::Person& who = run.person(member);
  return who.place() ? who.place() == run->destination
                     : who.gathering() && who.gathering() == run->gathering();
}

void join_at_goal(RunHandle run, PersonId member) {
  is_at_goal(run, member) ? set_goal_pose(run, member) : run.request(RoutePurpose::rejoin, member);
}

void confirm_arrival(RunHandle run) {
  const bool overflows =
      run->gathering() && run.context.gatherings[run->gathering()].arrival_radius > 0;
  if (run->motive != Motive::order || !run->destination || overflows ||
      run.goal().action_kind() == ActionKind::leave)
    return begin_stay(run);
  run.enter(Phase::confirming);
  const agentlib::Person& first = run.person(run.members().front());
  run.outbox.confirmations.push_back(
      {run.requests.track({run.id, run->generation, RoutePurpose::confirmation}), run.name(),
       first.gathering() ? first.spot() : run.context.population.position_of(run.members().front()),
       route_of(first, run.party()).place});
}

void begin_stay(RunHandle run) {
  run.outbox.outcomes.push_back({run.name(), run.goal_label(), "", run->motive == Motive::order});
  run.enter(Phase::gathering);
  if (!run->object()) run.report_to_minds(true);
  const Goal goal = run.goal();
  if (run.plan().kind != Plan::Kind::errands || goal.action || goal.stay || goal.formation)
    return run.set_timer(1);
  run.enter(Phase::staying);
  run.set_timer(min_errand_stay + run.random("stay").below(errand_stay_spread));
}

void begin_gathering(RunHandle run) {
  run.enter(Phase::gathering);
  run.set_timer(1);
}

bool can_stay_in_place(RunHandle run) {
  if (run.party().route.empty() || run.plan().kind == Plan::Kind::follow) return false;
  return std::ranges::all_of(run.members(), [&](PersonId member) {
    const Goal goal = run.goal(member);
    const agentlib::Person& person = run.person(member);
    if (person.presence == Presence::indoors) return goal.enters_building();
    return goal.action_kind() == ActionKind::leave ||
           (person.gathering() &&
            person.gathering() == gathering_for(run, goal, run.party().route));
  });
}

void take_exit(RunHandle run, PersonId member, std::string goal) {
  // A person can leave by a different exit from the rest of the group, or by none.
  const auto areas = run.context.atlas.enclosing_areas(run.context.population.position_of(member));
  const auto exit = std::ranges::find(areas, "exit", &city::EnclosingArea::kind);
  if (exit != areas.end()) goal = exit->name.empty() ? exit->kind : exit->name;
  if (goal.empty())
    goal = exit_beside(run.context.population.position_of(member), run.context.atlas);
  run.outbox.exits_taken.push_back(goal.empty() ? "elsewhere" : std::move(goal));
  remove_from_world(run, member);
}

}  // namespace throng::crowd
