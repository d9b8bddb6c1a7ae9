#include "crowd/plans/field_sharing.h"

#include "agentlib/steering/flock.h"
#include "base/text.h"

namespace throng::crowd {
namespace {

/// Calls `is_done(leg, line, metres)` for what is left of a route, with the metres before each
/// line.
void walk_along(const city::PackedRoute& route, std::uint32_t first_leg, Vec2 from,
                auto&& is_done) {
  float metres = 0;
  for (std::uint32_t leg = first_leg; leg < route.waypoints.size(); ++leg) {
    const Segment line{from, route.waypoints[leg].point};
    if (is_done(leg, line, metres)) return;
    metres += line.length();
    from = line.to;
  }
}

float metres_left(const city::PackedRoute& route, std::uint32_t leg, Vec2 from) {
  float total = 0;
  walk_along(route, leg, from, [&](std::uint32_t, const Segment& line, float metres) {
    total = metres + line.length();
    return false;
  });
  return total;
}

bool uses_a_lift(const city::PackedRoute& route, std::uint32_t leg) {
  while (leg < route.waypoints.size() && !route.waypoints[leg].is_shaft) {
    ++leg;
  }
  return leg < route.waypoints.size();
}

/// Whether any place with the goal's name will do, and not only the one that the route leads to.
bool may_choose_place(const RunView& run, PersonId member, const Goal& goal) {
  const bool stays_with_others =
      is_flocking(run.person(member), run.party()) && goal.action_kind() != Action::Kind::leave;
  const PlaceId place = route_of(run.person(member), run.party()).place;
  // The rooms of a placed building are given out by who the visitor is.
  return !goal.place.empty() && !stays_with_others && run->phase == Phase::walking &&
         !run.passes_through() && run.context.atlas.building_with_place(place) == nullptr;
}

}  // namespace

std::optional<FieldWalker> field_walker_of(PersonId id, Position position,
                                           const CrowdContext& context,
                                           const PlanExecutor& executor) {
  const agentlib::Person& person = context.person(id);
  if (person.activity != agentlib::Activity::walking ||
      person.presence != agentlib::Presence::outdoors || person.leg <= person.cold->via_leg)
    return std::nullopt;
  const RunView run = executor.view(person.party);
  const city::PackedRoute& route = route_of(person, run.party());
  const city::RouteQuery query =
      run.route_query({.party = run.id, .purpose = RoutePurpose::choosing_object, .person = id});
  FieldWalker walker{
      id,
      position,
      {query.profile.empty() ? city::default_profile : fold(query.profile), query.is_step_free}};
  // Fields do not know which ground is far from walls.
  const auto profile = context.profiles.find(walker.destination.profile);
  if (profile == context.profiles.end() || profile->second.contains("open") ||
      uses_a_lift(route, person.leg))
    return std::nullopt;
  if (!route.place) return walker;
  if (const Goal goal = run.goal(id); may_choose_place(run, id, goal)) {
    walker.destination.goal = goal.place;
  } else {
    walker.destination.place = route.place;
  }
  return walker;
}

std::optional<std::uint32_t> leg_after(const FieldDestination& destination,
                                       const FieldWalker& walker, const CrowdContext& context) {
  constexpr float passing_distance = 3;
  constexpr float min_distance = 6;
  const agentlib::Person& person = context.person(walker.id);
  const city::PackedRoute& route = route_of(person, context.population.party(person.party));
  if (!destination.waypoint) {
    if (destination != walker.destination) return std::nullopt;
    return static_cast<std::uint32_t>(route.waypoints.size() - 1);
  }
  const Position waypoint = *destination.waypoint;
  if (person.field() || destination.profile != walker.destination.profile ||
      destination.is_step_free != walker.destination.is_step_free)
    return std::nullopt;
  std::optional<std::uint32_t> found;
  walk_along(route, person.leg, walker.position.point,
             [&](std::uint32_t leg, const Segment& line, float metres) {
               const Segment gap{line.nearest_to(waypoint.point), waypoint.point};
               if (gap.length() < passing_distance &&
                   route.waypoints[leg].level == waypoint.level &&
                   metres + distance(line.from, gap.from) > min_distance &&
                   context.atlas.walls(waypoint.level).is_clear(gap))
                 found = leg;
               return found || metres > FieldDestination::max_goal_distance;
             });
  return found;
}

std::optional<FieldDestination> propose_destination(const FieldWalker& walker, bool is_waypoint,
                                                    const CrowdContext& context) {
  const agentlib::Person& person = context.person(walker.id);
  const city::PackedRoute& route = route_of(person, context.population.party(person.party));
  if (!is_waypoint) {
    const bool is_near =
        metres_left(route, person.leg, walker.position.point) < FieldDestination::max_goal_distance;
    return route.place && is_near ? std::optional(walker.destination) : std::nullopt;
  }
  FieldDestination way{walker.destination.profile, walker.destination.is_step_free};
  walk_along(route, person.leg, walker.position.point,
             [&](std::uint32_t leg, const Segment& line, float metres) {
               const float left = FieldDestination::waypoint_distance - metres;
               way.waypoint = {left < line.length() ? line.from + line.direction() * left : line.to,
                               route.waypoints[leg].level};
               return left < line.length();
             });
  return way;
}

}  // namespace throng::crowd
