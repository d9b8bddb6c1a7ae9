#pragma once

#include "base/oriented_box.h"
#include "city/import/osm/streets/crossings.h"

namespace throng::city {

/// A point where a mapped or inferred crossing meets the centre line of a road.
struct Crosswalk {
  const RoadPiece* piece = nullptr;
  Vec2 point;
  /// The direction in which people walk.
  Vec2 direction;
  /// It is empty if the map does not say.
  std::optional<bool> is_marked;
  /// It is empty if the map does not say, and no junction's signals are near.
  std::optional<bool> has_signals;
  bool has_button = false;

  /// The box's axis runs from kerb to kerb.
  OrientedBox area() const;
};

std::vector<Crosswalk> find_crosswalks(const Map& map, std::span<const Way> ways,
                                       std::span<const Road> roads, const RoadNodes& nodes,
                                       std::span<const InferredCrossing> inferred);

}  // namespace throng::city
