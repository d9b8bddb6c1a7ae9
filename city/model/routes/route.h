#pragma once

#include <string>
#include <vector>

#include "base/id.h"
#include "base/position.h"

namespace throng::city {

/// A corner of a route, with the free width on each side in metres. The widths let each person take
/// a separate line, instead of all heading for one point.
struct Waypoint {
  Vec2 point;
  /// The level of the leg that leads to this waypoint.
  Level level = ground_level;
  float width_left = 0;
  float width_right = 0;
  /// Whether the level changes here through a shaft, such as a lift, rather than at a joint.
  bool is_shaft = false;

  THRONG_FIELDS(point, level, width_left, width_right, is_shaft);
};

/// A walking route. The straight legs between its waypoints cross no walls.
template <class Waypoints>
struct BasicRoute {
  /// There are at least two waypoints, from start to end, or none if there is no route.
  Waypoints waypoints;
  PlaceId place;
  /// The id is valid only if the route ends at a door.
  EntranceId entrance;

  bool empty() const { return waypoints.empty(); }
  Segment leg_to(std::size_t index) const {
    return {waypoints[index - 1].point, waypoints[index].point};
  }
  /// Whether the route changes level at a waypoint, which must not be the last.
  bool changes_level_at(std::size_t index) const {
    return waypoints[index].level != waypoints[index + 1].level;
  }
  /// The direction of travel at a waypoint: halfway between the legs that meet there.
  Vec2 forward_at(std::size_t index) const {
    const Vec2 in = index > 0 ? leg_to(index).direction() : Vec2{};
    const Vec2 out = index + 1 < waypoints.size() ? leg_to(index + 1).direction() : Vec2{};
    return unit(in + out);
  }
  /// The segment that spans a waypoint's free width, from left to right.
  Segment gate_at(std::size_t index) const {
    const Waypoint waypoint = waypoints[index];
    const Vec2 right = right_of(forward_at(index));
    return {waypoint.point - right * waypoint.width_left,
            waypoint.point + right * waypoint.width_right};
  }
  float length() const {
    float total = 0;
    for (std::size_t index = 1; index < waypoints.size(); ++index) {
      total += leg_to(index).length();
    }
    return total;
  }

  void validate_fields() const { THRONG_ASSERT(waypoints.size() != 1); }
  THRONG_FIELDS(waypoints, place, entrance);
};

using Route = BasicRoute<std::vector<Waypoint>>;

/// What somebody flees from. Ground that is `safe_distance` metres from the centre is safe.
struct Danger {
  Vec2 centre;
  float safe_distance = 0;

  THRONG_FIELDS(centre, safe_distance);
};

/// A request for a walking route to a place or a point.
struct RouteQuery {
  Position from;
  /// The destination. If the id is invalid, `goal` is used.
  PlaceId place;
  /// A place name or kind. Among several matches, the nearest on foot is taken.
  std::string goal;
  /// An empty name selects the default profile.
  std::string profile;
  /// If set, this point is the destination, and `place` and `goal` are ignored.
  std::optional<Position> point;
  /// Forbids steps, whatever weight the profile gives them.
  bool is_step_free = false;
  /// If `point` cannot be reached, the route may end at the nearest reachable ground.
  bool accepts_nearest = false;
  /// The person's role, crowd and physique (folded), by which a building picks their room.
  std::vector<std::string> visitor_kinds;
  /// For somebody who flees, `point` is only the preferred way out. If neither safety nor the place
  /// or goal can be reached, the route leads as far from the danger as it can.
  std::optional<Danger> danger;
  /// The rest of the route of somebody in a queue. If it is given, there is an answer only if that
  /// goes a really different way, and saves at least `min_gain` seconds.
  std::vector<Position> present_route;
  float min_gain = 0;
  /// For somebody who lives, works or studies at `place`, and so gets in outside its opening hours.
  bool has_key = false;

  THRONG_FIELDS(from, place, goal, profile, point, is_step_free, accepts_nearest, visitor_kinds,
                danger, present_route, min_gain, has_key);
};

struct RouteAnswer {
  Route route;
  /// The reason why there is no route to the destination. Only a flight then has a route at all.
  std::string failure;
  /// Only closures, obstacles or missing lifts are to blame for the failure, so a way may open.
  bool is_blocked = false;
};

}  // namespace throng::city
