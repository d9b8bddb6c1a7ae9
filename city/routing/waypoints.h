#pragma once

#include "city/model/atlas.h"
#include "city/model/route.h"

namespace throng::city {

/// Turns the corners of a path over the navmesh into a route that fits the exact walls.
class WaypointMaker {
 public:
  explicit WaypointMaker(const Atlas& atlas) : atlas_(atlas), verges_(atlas.city().verges) {}

  /// The point just inside a place in the open that is nearest to `from`, if the way there is
  /// straight.
  std::optional<Vec2> straight_way_into(const Place& place, Vec2 from) const;

  Route make_route(Line path, PlaceId place, EntranceId entrance) const;

 private:
  bool is_straight(const Segment& line) const;
  Line without_needless_turns(const Line& path) const;
  void add_leg(Route& route, Vec2 to, int detours_left) const;
  void measure_room(Route& route) const;

  const Atlas& atlas_;
  WallGrid verges_;
};

/// The areas that a route passes over, in order.
std::vector<AreaId> surfaces_of(const Route& route, const Atlas& atlas);

}  // namespace throng::city
