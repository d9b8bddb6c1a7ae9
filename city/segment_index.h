#pragma once

#include <functional>
#include <optional>

#include "base/box_index.h"
#include "base/shape.h"

namespace throng::city {

void add_segments(std::vector<Segment>& segments, std::span<const Vec2> line);
void add_segments(std::vector<Segment>& segments, const Shape& shape);

/// Searches among the lines of a map while it is being interpreted.
class SegmentIndex {
 public:
  explicit SegmentIndex(std::vector<Segment> segments);

  /// The nearest point on any segment within `radius` that `is_wanted` accepts.
  std::optional<Vec2> nearest(Vec2 point, float radius,
                              const std::function<bool(Vec2)>& is_wanted = {}) const;
  /// Its position in the list.
  std::optional<std::size_t> nearest_segment(Vec2 point, float radius,
                                             const std::function<bool(Vec2)>& is_wanted = {}) const;
  /// The distance from a line to the nearest segment, or `limit` if that is less.
  float gap_to(const Segment& line, float limit) const;
  bool crosses(const Segment& line) const { return first_hit(line).has_value(); }
  /// How far along `ray` it meets a segment, counting only those whose angle to the ray has a sine
  /// of at least `least_sine`.
  std::optional<float> first_hit(const Segment& ray, float least_sine = 0) const;

 private:
  std::vector<Segment> segments_;
  BoxIndex index_;
};

}  // namespace throng::city
