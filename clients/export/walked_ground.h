#pragma once

#include "base/region/region.h"
#include "city/model/city.h"
#include "clients/user_region.h"

namespace throng::clients {

/// Builds one polygon of the walkable ground that the tracks lie on.
class WalkedGround {
 public:
  /// All levels are merged. Throws InputError if the region has no walkable ground.
  WalkedGround(const city::City& city, const std::optional<UserRegion>& region);

  /// Records a visited position, in the user's coordinates.
  void add_position(double x, double y);
  /// Returns the visited pieces of ground, joined by strips of negligible width. If no piece was
  /// visited, returns the largest.
  Region polygon() const;

 private:
  const city::Origin& origin_;
  /// The connected pieces of ground. The largest comes first.
  std::vector<Shape> pieces_;
  /// One position for each visited square metre, by column and row.
  std::map<std::pair<int, int>, Vec2> visited_;
};

}  // namespace throng::clients
