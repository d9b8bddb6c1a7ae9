// Smart buildings, which are placed on top of a compiled city.
#pragma once

#include "city/model/city.h"

namespace throng::city {

/// A building's walls and rooms, in the building's local coordinates.
struct Premises {
  struct Wall {
    Segment line;
    float thickness = 0;

    static auto fields(auto& self) { return std::tie(self.line, self.thickness); }
  };

  struct Room {
    std::string name;
    std::string kind;
    Box area;
    /// The kinds of visitor (folded) who are routed to this room when their goal is the building.
    std::vector<std::string> visitors;

    static auto fields(auto& self) {
      return std::tie(self.name, self.kind, self.area, self.visitors);
    }
  };

  /// The place kind of the building as a whole.
  std::string kind;
  Box extent;
  std::vector<Wall> walls;
  std::vector<Room> rooms;
  /// Each entry is a ground tag and the area that gets the tag.
  std::vector<std::pair<std::string, Box>> grounds;
  std::vector<Refuge> refuges;

  static auto fields(auto& self) {
    return std::tie(self.kind, self.extent, self.walls, self.rooms, self.grounds, self.refuges);
  }
};

/// The places and refuges that a placed building adds to a city.
struct Annex {
  struct Room {
    std::string name;
    std::vector<std::string> visitors;

    static auto fields(auto& self) { return std::tie(self.name, self.visitors); }
  };

  /// The id of the place for the whole building. The ids of the rooms follow it.
  PlaceId first;
  std::vector<Place> places;
  std::vector<Room> rooms;
  std::vector<Refuge> refuges;

  PlaceId place_of(std::size_t room) const { return PlaceId::at(first.value + 1 + room); }
  /// Returns the first room for any of those visitor kinds, or else the first room that is open to
  /// all, or else the building itself.
  PlaceId room_for(std::span<const std::string> visitor) const;

  static auto fields(auto& self) {
    return std::tie(self.first, self.places, self.rooms, self.refuges);
  }
};

/// Converts a box from the local coordinates of an object at `origin` that faces `front`.
inline Shape shape_in_city(const Box& own, Vec2 origin, Vec2 front) {
  Shape shape = Shape::of(own);
  for (Vec2& corner : shape.rings.front()) {
    corner = origin + front * corner.x + left_of(front) * corner.y;
  }
  return shape;
}

}  // namespace throng::city
