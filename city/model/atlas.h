#pragma once

#include <span>

#include "base/place_names.h"
#include "city/model/city.h"
#include "city/model/wall_grid.h"

namespace throng::city {

/// An area or a place that holds a point.
struct Holder {
  std::string_view name;
  std::string_view kind;

  bool operator==(const Holder&) const = default;
};

/// A compiled city with the indexes for looking things up in it. Safe to share between threads.
class Atlas {
 public:
  explicit Atlas(City city);

  const City& city() const { return city_; }
  const WallGrid& walls() const { return walls_; }
  const PlaceNames& place_names() const { return place_names_; }

  /// The innermost area that holds the point.
  AreaId area_at(Vec2 point) const;
  /// Every place and area that holds the point, innermost first. The ground in front of a door
  /// counts as an `entrance` with its building's name.
  std::vector<Holder> holders_of(Vec2 point) const;
  /// Whether a person can stand there: on the ground, and clear of the walls.
  bool has_standing_room(Vec2 point) const;
  /// Where people gather who are "at" the place: inside one in the open, else at its entrance.
  Vec2 meeting_point(PlaceId id) const;

 private:
  City city_;
  WallGrid walls_;
  BoxIndex area_index_;
  BoxIndex place_index_;
  BoxIndex entrance_index_;
  PlaceNames place_names_;
};

}  // namespace throng::city
