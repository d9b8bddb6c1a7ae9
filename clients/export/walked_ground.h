#pragma once

#include "base/region/region.h"
#include "city/model/city.h"
#include "clients/user_region.h"

namespace throng::clients {

/// The walkable ground that tracks lie on, as one polygon.
class WalkedGround {
 public:
  /// All levels are laid over each other. Throws InputError if the region has no ground.
  WalkedGround(const city::City& city, const std::optional<UserRegion>& region);

  /// Somebody was there, in the user's own coordinates.
  void note(double x, double y);
  /// The pieces that anybody was on, or else the largest. Strips that are too thin to matter join
  /// them.
  Region polygon() const;

 private:
  const city::Origin& origin_;
  /// The largest comes first.
  std::vector<Shape> pieces_;
  /// A spot in each square metre in which anybody was, by column and row.
  std::map<std::pair<int, int>, Vec2> spots_;
};

}  // namespace throng::clients
