// The ground plan of a building that is put up in a compiled city.
#pragma once

#include "city/model/city.h"

namespace throng::city {

/// In the building's own axes.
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
    /// The folded kinds of visitor who are sent here when they make for the building.
    std::vector<std::string> visitors;

    static auto fields(auto& self) {
      return std::tie(self.name, self.kind, self.area, self.visitors);
    }
  };

  /// What it is as a place.
  std::string kind;
  Box extent;
  std::vector<Wall> walls;
  std::vector<Room> rooms;
  /// Each tag, with ground that has it.
  std::vector<std::pair<std::string, Box>> grounds;
  std::vector<Refuge> refuges;

  static auto fields(auto& self) {
    return std::tie(self.kind, self.extent, self.walls, self.rooms, self.grounds, self.refuges);
  }
};

/// What such a building adds to a city, besides walls and tags.
struct Annex {
  struct Room {
    std::string name;
    std::vector<std::string> visitors;

    static auto fields(auto& self) { return std::tie(self.name, self.visitors); }
  };

  /// The id of its first place, which is the whole building. Those of its rooms follow.
  PlaceId first;
  std::vector<Place> places;
  std::vector<Room> rooms;
  std::vector<Refuge> refuges;

  PlaceId place_of(std::size_t room) const { return PlaceId::at(first.value + 1 + room); }
  /// The first room that is for one of those kinds, or else the first that is for anybody, or else
  /// the building itself.
  PlaceId room_for(std::span<const std::string> visitor) const;

  static auto fields(auto& self) {
    return std::tie(self.first, self.places, self.rooms, self.refuges);
  }
};

/// A box in the axes of something that stands at `origin` and faces `front`.
inline Shape shape_in_city(const Box& own, Vec2 origin, Vec2 front) {
  Shape shape = Shape::of(own);
  for (Vec2& corner : shape.rings.front()) {
    corner = origin + front * corner.x + left_of(front) * corner.y;
  }
  return shape;
}

}  // namespace throng::city
