#pragma once

#include <functional>
#include <optional>

#include "base/box_index.h"
#include "base/shape.h"

namespace throng::city {

void add_segments(std::vector<Segment>& segments, std::span<const Vec2> line);
void add_segments(std::vector<Segment>& segments, const Shape& shape);

/// A spatial index over line segments, used while importing.
class SegmentIndex {
 public:
  explicit SegmentIndex(std::vector<Segment> segments);

  /// Returns the nearest point on any segment within `radius` that `is_wanted` accepts.
  std::optional<Vec2> nearest(Vec2 point, float radius,
                              const std::function<bool(Vec2)>& is_wanted = {}) const;
  /// Like `nearest`, but returns the index of the segment.
  std::optional<std::size_t> nearest_segment(Vec2 point, float radius,
                                             const std::function<bool(Vec2)>& is_wanted = {}) const;
  /// The distance from a line to the nearest segment, capped at `limit`.
  float gap_to(const Segment& line, float limit) const;
  bool crosses(const Segment& line) const { return first_hit(line).has_value(); }
  /// Returns the distance along `ray` to the first segment that it hits. A segment counts only if
  /// the sine of its angle to the ray is at least `min_sine`.
  std::optional<float> first_hit(const Segment& ray, float min_sine = 0) const;

 private:
  std::vector<Segment> segments_;
  BoxIndex index_;
};

}  // namespace throng::city
