#pragma once

#include <vector>

#include "base/box_index.h"
#include "city/model/origin.h"

namespace throng::city {

/// The ways of a map along which a timetable's vehicles can run.
class ServiceArea {
 public:
  enum class Reach : std::uint8_t {
    off_the_map,
    /// Among the ways, but too far from each.
    out_of_reach,
    beside_a_way,
  };

  /// The ways are in metres from `centre`.
  ServiceArea(LonLat centre, std::vector<Segment> ways);

  LonLat centre() const { return centre_; }
  bool is_empty() const { return ways_.empty(); }
  Reach reach_of(LonLat stop) const;

 private:
  LonLat centre_;
  Projection projection_;
  std::vector<Segment> ways_;
  BoxIndex index_;
  Box extent_;
};

/// The metres east and north from one place to another that is within some tens of kilometres.
Vec2 offset_between(LonLat from, LonLat to);

}  // namespace throng::city
