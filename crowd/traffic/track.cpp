#include "crowd/traffic/track.h"

namespace throng::traffic {

namespace {

/// Drops nearly collinear points, since one just before a corner leaves no room to round it.
Line without_needless_points(std::span<const Vec2> line) {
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

void Track::set_knots(std::vector<Knot> all) {
  constexpr float sideways_acceleration = 2.5F;
  constexpr float slowest_bend = 2.5F;
  constexpr float no_bend = 36;
  knots = std::move(all);
  knots.front().along = length = 0;
  bounds = Box::around(knots.front().point, 0);
  for (std::size_t index = 1; index < knots.size(); ++index) {
    const Knot& from = knots[index - 1];
    Knot& to = knots[index];
    to.along = length += std::max(distance(from.point, to.point), 0.01F);
    bounds.add(to.point);
    const float radius =
        (to.along - from.along) / std::max(distance(from.heading, to.heading), 1e-6F);
    const float speed = std::max(std::sqrt(sideways_acceleration * radius), slowest_bend);
    if (speed > no_bend) continue;
    if (limits.empty() || limits.back().to != from.along) limits.push_back({from.along, 0, speed});
    limits.back() = {limits.back().from, to.along, std::min(limits.back().speed, speed)};
  }
}

Knot Track::at(float along) const {
  const auto to =
      std::ranges::lower_bound(knots.begin() + 1, knots.end() - 1, along, {}, &Knot::along);
  const Knot& from = *(to - 1);
  const float share = std::clamp((along - from.along) / (to->along - from.along), 0.0F, 1.0F);
  const Vec2 heading =
      from.heading == to->heading ? from.heading : unit(between(from.heading, to->heading, share));
  return {between(from.point, to->point, share), heading == Vec2{} ? from.heading : heading,
          from.z + (to->z - from.z) * share, along};
}

float Track::nearest_to(Vec2 point) const {
  std::pair best{infinity, 0.0F};
  for (std::size_t index = 1; index < knots.size(); ++index) {
    const Segment piece{knots[index - 1].point, knots[index].point};
    best =
        std::min(best, {piece.distance_to(point),
                        knots[index - 1].along + piece.share_nearest_to(point) * piece.length()});
  }
  return best.second;
}

std::vector<Knot> rounded(std::span<const Vec2> drawn) {
  const Line line = without_needless_points(drawn);
  constexpr float longest_cut = 7;
  constexpr float pieces_for_a_radian = 5;
  std::vector<Knot> knots{{line[0], unit(line[1] - line[0])}};
  const auto add = [&](Vec2 point, Vec2 heading) {
    if (distance(point, knots.back().point) > 0.05F && heading != Vec2{})
      knots.push_back({point, heading});
  };
  for (std::size_t index = 1; index + 1 < line.size(); ++index) {
    const Segment in{line[index - 1], line[index]};
    const Segment out{line[index], line[index + 1]};
    const float bend = distance(in.direction(), out.direction());
    if (bend < 1e-3F && knots.size() == 1) continue;
    const float cut = std::min({in.length() / 2, out.length() / 2, longest_cut});
    const Segment first{in.to - in.direction() * cut, in.to};
    const Segment second{out.from, out.from + out.direction() * cut};
    const int pieces = floor_to_int(bend * pieces_for_a_radian) + 1;
    for (int piece = 0; piece <= pieces; ++piece) {
      const float share = static_cast<float>(piece) / static_cast<float>(pieces);
      const Segment tangent{first.at(share), second.at(share)};
      add(tangent.at(share), tangent.direction());
    }
  }
  knots.push_back({line.back(), unit(line.back() - line[line.size() - 2])});
  return knots;
}

std::vector<Knot> shifted(std::span<const Knot> knots, float left) {
  std::vector<Knot> beside;
  for (Knot knot : knots) {
    knot.point += left_of(knot.heading) * left;
    if (beside.empty() || dot(knot.point - beside.back().point, knot.heading) > 0)
      beside.push_back(knot);
  }
  if (beside.size() == 1) beside.push_back(beside.front());
  return beside;
}

std::vector<Knot> curve_between(const Knot& from, const Knot& to) {
  // With Bezier handles this long, a right-angle turn is very nearly a quarter circle.
  constexpr float handle_share = 0.39F;
  constexpr int pieces = 8;
  const Vec2 chord = to.point - from.point;
  if (distance(from.heading, to.heading) < 0.02F && std::abs(cross(from.heading, chord)) < 0.05F)
    return {from, to};
  const float handle = length(chord) * handle_share;
  const Segment first{from.point, from.point + from.heading * handle};
  const Segment last{to.point - to.heading * handle, to.point};
  std::vector<Knot> knots{from};
  for (int piece = 1; piece < pieces; ++piece) {
    const float share = static_cast<float>(piece) / pieces;
    const Vec2 middle = between(first.to, last.from, share);
    const Segment tangent{between(first.at(share), middle, share),
                          between(middle, last.at(share), share)};
    if (tangent.direction() != Vec2{})
      knots.push_back({tangent.at(share), tangent.direction(), from.z + (to.z - from.z) * share});
  }
  knots.push_back(to);
  return knots;
}

Line part_of(std::span<const Vec2> line, float from, float to) {
  constexpr float shortest_piece = 0.05F;
  Line part{point_along(line, from)};
  float along = 0;
  for (std::size_t index = 1; index < line.size(); ++index) {
    along += distance(line[index - 1], line[index]);
    if (along > from + shortest_piece && along < to - shortest_piece &&
        distance(part.back(), line[index]) > shortest_piece)
      part.push_back(line[index]);
  }
  part.push_back(point_along(line, to));
  return part;
}

}  // namespace throng::traffic
