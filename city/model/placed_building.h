// Smart buildings, which are placed on top of a compiled city.
#pragma once

#include "city/model/city.h"

namespace throng::city {

/// A building's walls and rooms, in the building's local coordinates.
struct FloorPlan {
  struct Wall {
    Segment line;
    float thickness = 0;

    THRONG_FIELDS(line, thickness);
  };

  struct Room {
    std::string name;
    std::string kind;
    Box area;
    /// The kinds of visitor (folded) who are routed to this room when their goal is the building.
    std::vector<std::string> visitors;

    THRONG_FIELDS(name, kind, area, visitors);
  };

  /// The place kind of the building as a whole.
  std::string kind;
  Box extent;
  std::vector<Wall> walls;
  std::vector<Room> rooms;
  /// Each entry is a ground tag and the area that gets the tag.
  std::vector<std::pair<std::string, Box>> tagged_areas;
  std::vector<Refuge> refuges;

  THRONG_FIELDS(kind, extent, walls, rooms, tagged_areas, refuges);
};

/// The places and refuges that a placed building adds to a city.
struct PlacedBuilding {
  struct Room {
    std::string name;
    std::vector<std::string> visitors;

    THRONG_FIELDS(name, visitors);
  };

  /// The id of the place for the whole building. The ids of the rooms follow it.
  PlaceId first_place;
  std::vector<Place> places;
  std::vector<Room> rooms;
  std::vector<Refuge> refuges;

  PlaceId place_of(std::size_t room) const { return PlaceId::at(first_place.value + 1 + room); }
  /// Returns the first room for any of those visitor kinds, or else the first room that is open to
  /// all, or else the building itself.
  PlaceId room_for(std::span<const std::string> visitor_kinds) const;

  THRONG_FIELDS(first_place, places, rooms, refuges);
};

/// Converts a box from the local coordinates of an object at `origin` that faces `front`.
inline Shape shape_in_city(const Box& local, Vec2 origin, Vec2 front) {
  Shape shape = Shape::of(local);
  for (Vec2& corner : shape.rings.front()) {
    corner = origin + front * corner.x + left_of(front) * corner.y;
  }
  return shape;
}

}  // namespace throng::city
