#pragma once

#include <string>
#include <vector>

#include "base/id.h"
#include "base/position.h"

namespace throng::city {

/// A turn of a route, with the room that there is on either side of it. The room lets each person
/// take a line of their own instead of all making for one point.
struct Waypoint {
  Vec2 point;
  /// That of the leg which leads here.
  Level level = ground_level;
  float room_left = 0;
  float room_right = 0;
  /// The level changes here by a lift or the like, and not by a step.
  bool is_link = false;

  static auto fields(auto& self) {
    return std::tie(self.point, self.level, self.room_left, self.room_right, self.is_link);
  }
};

/// A way on foot. The straight legs between its waypoints are free of walls.
template <class Waypoints>
struct BasicRoute {
  /// From the start to the end: at least two, unless there is no route.
  Waypoints waypoints;
  PlaceId place;
  /// Set if the route ends at a door.
  EntranceId entrance;

  bool empty() const { return waypoints.empty(); }
  Segment leg_to(std::size_t index) const {
    return {waypoints[index - 1].point, waypoints[index].point};
  }
  /// Whether a waypoint, not the last, is a joint where one steps over to another level.
  bool changes_level_at(std::size_t index) const {
    return waypoints[index].level != waypoints[index + 1].level;
  }
  /// The direction of travel at a waypoint: halfway between the legs that meet there.
  Vec2 forward_at(std::size_t index) const {
    const Vec2 in = index > 0 ? leg_to(index).direction() : Vec2{};
    const Vec2 out = index + 1 < waypoints.size() ? leg_to(index + 1).direction() : Vec2{};
    return unit(in + out);
  }
  /// The room at a waypoint, from left to right.
  Segment gate_at(std::size_t index) const {
    const Waypoint waypoint = waypoints[index];
    const Vec2 right = right_of(forward_at(index));
    return {waypoint.point - right * waypoint.room_left,
            waypoint.point + right * waypoint.room_right};
  }
  float length() const {
    float total = 0;
    for (std::size_t index = 1; index < waypoints.size(); ++index) {
      total += leg_to(index).length();
    }
    return total;
  }

  static auto fields(auto& self) { return std::tie(self.waypoints, self.place, self.entrance); }
};

using Route = BasicRoute<std::vector<Waypoint>>;

/// "Route from here to that place."
struct RouteQuery {
  Position from;
  /// The place itself, or else `goal` names it.
  PlaceId place;
  /// A name or a kind. Of several such places, the nearest on foot is taken.
  std::string goal;
  /// Empty for the default one.
  std::string profile;
  /// Instead of a place or a goal.
  std::optional<Position> point;
  /// Whatever the profile says of steps.
  bool is_step_free = false;
  /// For a point that cannot be reached, the nearest ground that can will do.
  bool settles_for_near = false;
  /// Their folded role, crowd and physique, by which a building picks a room for them.
  std::vector<std::string> visitor;
};

struct RouteAnswer {
  Route route;
  /// Why the route is empty.
  std::string failure;
};

}  // namespace throng::city
