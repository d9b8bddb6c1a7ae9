#include "city/import/osm/streets/crossing_fitter.h"

namespace throng::city {
namespace {

constexpr int max_extra_metres = 16;

}  // namespace

std::optional<Segment> CrossingFitter::across(const RoadPiece& piece, Vec2 at) const {
  const auto left = far_kerb(piece, at, 0);
  const auto right = far_kerb(piece, at, 1);
  return left && right ? std::optional(Segment{*left, *right}) : std::nullopt;
}

/// The crossing is extended over the other half of a dual carriageway, if that is adjacent.
std::optional<Vec2> CrossingFitter::far_kerb(const RoadPiece& piece, Vec2 at,
                                             std::size_t side) const {
  const bool is_bare = piece.section.sidewalks[side] == Sidewalk::none;
  const Vec2 outwards = piece.towards(side);
  Vec2 end = at + outwards * (is_bare ? piece.section.half_width + landing_width / 2
                                      : piece.to_sidewalk[side]);
  if (is_bare) end = beyond_median(piece, end, outwards).value_or(end);
  for (int extra = 0; extra <= max_extra_metres; ++extra, end += outwards) {
    if (!carriageways_.covers({end, piece.way->level})) return end;
  }
  return std::nullopt;
}

/// A median has no sidewalk to arrive at, so the crossing goes on to that of the other half.
std::optional<Vec2> CrossingFitter::beyond_median(const RoadPiece& piece, Vec2 from,
                                                  Vec2 outwards) const {
  const Segment ray{from, from + outwards * max_extra_metres};
  std::optional<Vec2> nearest;
  for (const auto& [other, point] : carriageways_.crossed_by(ray, piece.way->level)) {
    const std::size_t side = dot(other->towards(0), outwards) > 0 ? 0 : 1;
    const Vec2 end = point + outwards * other->to_sidewalk[side];
    const bool is_other_half = other->section.sidewalks[side] != Sidewalk::none &&
                               other->section.sidewalks[1 - side] == Sidewalk::none;
    if (is_other_half && !bounds_.block({from, end}, piece.way->level) &&
        (!nearest || distance(from, end) < distance(from, *nearest)))
      nearest = end;
  }
  return nearest;
}

}  // namespace throng::city
