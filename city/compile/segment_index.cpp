#include "city/compile/segment_index.h"

namespace throng::city {

void add_segments(std::vector<Segment>& segments, std::span<const Vec2> line) {
  for (std::size_t i = 1; i < line.size(); ++i) {
    segments.push_back({line[i - 1], line[i]});
  }
}

void add_segments(std::vector<Segment>& segments, const Shape& shape) {
  shape.for_each_edge([&](const Segment& edge) { segments.push_back(edge); });
}

SegmentIndex::SegmentIndex(std::vector<Segment> segments)
    : segments_(std::move(segments)),
      index_(BoxIndex::of(segments_, [](const Segment& segment) { return segment.bounds(); })) {}

std::optional<Vec2> SegmentIndex::nearest(Vec2 point, float radius,
                                          const std::function<bool(Vec2)>& is_wanted) const {
  const auto index = nearest_segment(point, radius, is_wanted);
  return index ? std::optional(segments_[*index].nearest_to(point)) : std::nullopt;
}

std::optional<std::size_t> SegmentIndex::nearest_segment(
    Vec2 point, float radius, const std::function<bool(Vec2)>& is_wanted) const {
  std::optional<std::size_t> best;
  for (const std::uint32_t index : index_.overlapping(Box::around(point, radius))) {
    const Vec2 candidate = segments_[index].nearest_to(point);
    if (distance(candidate, point) >= radius || (is_wanted && !is_wanted(candidate))) continue;
    radius = distance(candidate, point);
    best = index;
  }
  return best;
}

float SegmentIndex::gap_to(const Segment& line, float limit) const {
  for (const std::uint32_t index : index_.overlapping(line.bounds().grown(limit))) {
    limit = std::min(limit, gap_between(line, segments_[index]));
  }
  return limit;
}

std::optional<float> SegmentIndex::first_hit(const Segment& ray, float min_sine) const {
  std::optional<float> first;
  for (const std::uint32_t index : index_.overlapping(ray.bounds())) {
    const auto fraction = ray.intersection(segments_[index]);
    if (!fraction || std::abs(cross(ray.direction(), segments_[index].direction())) < min_sine)
      continue;
    first = std::min(first.value_or(infinity), *fraction * ray.length());
  }
  return first;
}

}  // namespace throng::city
