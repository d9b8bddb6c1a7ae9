#include "crowd/traffic/network/track.h"

namespace throng::traffic {
namespace {

/// Drops nearly collinear points, since one just before a corner leaves no room to round it.
Line simplified(std::span<const Vec2> line) {
  constexpr float tolerance = 0.15F;
  Line kept{line.front()};
  std::size_t from = 0;
  for (std::size_t index = 1; index + 1 < line.size(); ++index) {
    const Segment shortcut{line[from], line[index + 1]};
    if (std::ranges::all_of(line.subspan(from, index + 1 - from),
                            [&](Vec2 point) { return shortcut.distance_to(point) < tolerance; }))
      continue;
    kept.push_back(line[from = index]);
  }
  kept.push_back(line.back());
  return kept;
}

}  // namespace

void Track::set_points(std::vector<TrackPoint> all) {
  constexpr float lateral_acceleration = 2.5F;
  constexpr float min_bend_speed = 2.5F;
  constexpr float max_bend_speed = 36;
  points = std::move(all);
  points.front().along = length = 0;
  bounds = Box::around(points.front().point, 0);
  for (std::size_t index = 1; index < points.size(); ++index) {
    const TrackPoint& from = points[index - 1];
    TrackPoint& to = points[index];
    to.along = length += std::max(distance(from.point, to.point), 0.01F);
    bounds.add(to.point);
    const float radius =
        (to.along - from.along) / std::max(distance(from.heading, to.heading), 1e-6F);
    const float speed = std::max(std::sqrt(lateral_acceleration * radius), min_bend_speed);
    if (speed > max_bend_speed) continue;
    if (speed_limits.empty() || speed_limits.back().to != from.along)
      speed_limits.push_back({from.along, 0, speed});
    speed_limits.back().to = to.along;
    speed_limits.back().speed = std::min(speed_limits.back().speed, speed);
  }
}

TrackPoint Track::at(float along) const {
  const auto to =
      std::ranges::lower_bound(points.begin() + 1, points.end() - 1, along, {}, &TrackPoint::along);
  const TrackPoint& from = *(to - 1);
  const float share = std::clamp((along - from.along) / (to->along - from.along), 0.0F, 1.0F);
  const Vec2 heading =
      from.heading == to->heading ? from.heading : unit(lerp(from.heading, to->heading, share));
  return {lerp(from.point, to->point, share), heading == Vec2{} ? from.heading : heading,
          from.z + (to->z - from.z) * share, along};
}

float Track::nearest_to(Vec2 point) const {
  std::pair best{infinity, 0.0F};
  for (std::size_t index = 1; index < points.size(); ++index) {
    const Segment piece{points[index - 1].point, points[index].point};
    const float along = points[index - 1].along + piece.fraction_nearest_to(point) * piece.length();
    best = std::min(best, {piece.distance_to(point), along});
  }
  return best.second;
}

std::vector<TrackPoint> round_corners(std::span<const Vec2> polyline) {
  const Line line = simplified(polyline);
  constexpr float max_corner_cut = 7;
  constexpr float pieces_per_radian = 5;
  std::vector<TrackPoint> points{{line[0], unit(line[1] - line[0])}};
  const auto add = [&](Vec2 point, Vec2 heading) {
    if (distance(point, points.back().point) > 0.05F && heading != Vec2{})
      points.push_back({point, heading});
  };
  for (std::size_t index = 1; index + 1 < line.size(); ++index) {
    const Segment in{line[index - 1], line[index]};
    const Segment out{line[index], line[index + 1]};
    const float bend = distance(in.direction(), out.direction());
    if (bend < 1e-3F && points.size() == 1) continue;
    const float cut = std::min({in.length() / 2, out.length() / 2, max_corner_cut});
    const Segment first{in.to - in.direction() * cut, in.to};
    const Segment second{out.from, out.from + out.direction() * cut};
    const int pieces = floor_to_int(bend * pieces_per_radian) + 1;
    for (int piece = 0; piece <= pieces; ++piece) {
      const float share = static_cast<float>(piece) / static_cast<float>(pieces);
      const Segment tangent{first.at(share), second.at(share)};
      add(tangent.at(share), tangent.direction());
    }
  }
  points.push_back({line.back(), unit(line.back() - line[line.size() - 2])});
  return points;
}

std::vector<TrackPoint> offset_sideways(std::span<const TrackPoint> points, float left) {
  std::vector<TrackPoint> beside;
  for (TrackPoint track_point : points) {
    track_point.point += left_of(track_point.heading) * left;
    if (beside.empty() || dot(track_point.point - beside.back().point, track_point.heading) > 0)
      beside.push_back(track_point);
  }
  if (beside.size() == 1) beside.push_back(beside.front());
  return beside;
}

std::vector<TrackPoint> curve_between(const TrackPoint& from, const TrackPoint& to) {
  // With Bezier handles this long, a right-angle turn is very nearly a quarter circle.
  constexpr float handle_share = 0.39F;
  constexpr int pieces = 8;
  const Vec2 chord = to.point - from.point;
  if (distance(from.heading, to.heading) < 0.02F && std::abs(cross(from.heading, chord)) < 0.05F)
    return {from, to};
  const float handle = length(chord) * handle_share;
  const Segment first{from.point, from.point + from.heading * handle};
  const Segment last{to.point - to.heading * handle, to.point};
  std::vector<TrackPoint> points{from};
  for (int piece = 1; piece < pieces; ++piece) {
    const float share = static_cast<float>(piece) / pieces;
    const Vec2 middle = lerp(first.to, last.from, share);
    const Segment tangent{lerp(first.at(share), middle, share),
                          lerp(middle, last.at(share), share)};
    if (tangent.direction() != Vec2{})
      points.push_back({tangent.at(share), tangent.direction(), from.z + (to.z - from.z) * share});
  }
  points.push_back(to);
  return points;
}

std::vector<TrackPoint> loop_between(const TrackPoint& from, const TrackPoint& to, Vec2 centre,
                                     float radius, Vec2 ahead, Vec2 kerb) {
  std::vector<TrackPoint> points{from};
  for (const TrackPoint& next : {TrackPoint{centre + kerb * radius, ahead, from.z},
                                 TrackPoint{centre + ahead * radius, -kerb, from.z},
                                 TrackPoint{centre - kerb * radius, -ahead, to.z}, to}) {
    const std::vector<TrackPoint> part = curve_between(points.back(), next);
    points.insert(points.end(), part.begin() + 1, part.end());
  }
  return points;
}

Line slice_line(std::span<const Vec2> line, float from, float to) {
  constexpr float min_piece_length = 0.05F;
  Line part{point_along(line, from)};
  float along = 0;
  for (std::size_t index = 1; index < line.size(); ++index) {
    along += distance(line[index - 1], line[index]);
    if (along > from + min_piece_length && along < to - min_piece_length &&
        distance(part.back(), line[index]) > min_piece_length)
      part.push_back(line[index]);
  }
  part.push_back(point_along(line, to));
  return part;
}

}  // namespace throng::traffic
