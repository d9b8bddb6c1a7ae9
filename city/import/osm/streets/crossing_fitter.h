#pragma once

#include "city/import/osm/streets/roads.h"

namespace throng::city {

/// The width of the ground at the end of a crossing, on a side that has no sidewalk.
inline constexpr float landing_width = 2;

/// Finds where a crossing ends on each side of its road.
class CrossingFitter {
 public:
  CrossingFitter(std::span<const Road> roads, const StreetBounds& bounds)
      : carriageways_(roads), bounds_(bounds) {}

  const Carriageways& carriageways() const { return carriageways_; }
  /// Returns the line from left to right, or nothing if one side is roadway for too far.
  std::optional<Segment> across(const RoadPiece& piece, Vec2 at) const;

 private:
  std::optional<Vec2> far_kerb(const RoadPiece& piece, Vec2 at, std::size_t side) const;
  std::optional<Vec2> beyond_median(const RoadPiece& piece, Vec2 from, Vec2 outwards) const;

  Carriageways carriageways_;
  const StreetBounds& bounds_;
};

}  // namespace throng::city
