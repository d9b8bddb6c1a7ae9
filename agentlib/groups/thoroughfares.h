#pragma once

#include <map>

#include "city/model/atlas.h"

namespace throng::agentlib {

/// The ground of one level that people need in order to get through, and on which nobody should
/// queue: in and before doorways, openings, stairs, lifts and crossings.
class Thoroughfares {
 public:
  /// A doorstep at the `head` is what people queue for, and so does not count.
  Thoroughfares(const city::Atlas& atlas, Position head) : atlas_(atlas), head_(head) {}

  bool contains(Vec2 point);

 private:
  /// The ground within `margin` of a line or a point.
  struct Strip {
    Segment line;
    float margin = 0;
  };

  std::vector<Strip> find_strips(const Box& area) const;

  const city::Atlas& atlas_;
  Position head_;
  /// Filled square by square, as the questions come.
  std::map<std::pair<int, int>, std::vector<Strip>> strips_;
};

}  // namespace throng::agentlib
