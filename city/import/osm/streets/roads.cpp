#include "city/import/osm/streets/roads.h"

namespace throng::city {
namespace {

constexpr float max_piece_length = 20;
constexpr float min_sidewalk_width = 1.5F;
constexpr float min_half_road_width = 1.5F;
/// A footway up to this many metres beyond the kerb counts as the road's sidewalk.
constexpr float max_verge_width = 8;

/// Returns the distance to a footway that runs beside most of the piece on that side, if any.
std::optional<float> distance_to_footway(const RoadPiece& piece, std::size_t side,
                                         const SegmentIndex& footways,
                                         const SegmentIndex& building_walls) {
  constexpr float nearly_parallel = 0.85F;
  const Vec2 reach = piece.towards(side) * (piece.section.half_width + max_verge_width);
  std::vector<float> distances;
  for (const float fraction : {0.2F, 0.5F, 0.8F}) {
    const Segment ray{piece.centre.at(fraction), piece.centre.at(fraction) + reach};
    const auto hit = footways.first_hit(ray, nearly_parallel);
    if (hit && *hit < building_walls.first_hit(ray).value_or(infinity)) distances.push_back(*hit);
  }
  if (distances.size() < 2) return std::nullopt;
  return *std::min_element(distances.begin(), distances.end());
}

void fit_piece(RoadPiece& piece, const WayProfile& profile, const SegmentIndex& footways,
               const SegmentIndex& building_walls) {
  CrossSection& section = piece.section;
  section.half_width = profile.half_width;
  const float to_building =
      building_walls.gap_to(piece.centre, profile.half_width + min_sidewalk_width);
  float half_width = to_building - min_sidewalk_width;
  const bool is_walked = profile.has_sidewalk[0] || profile.has_sidewalk[1];
  if (half_width < min_half_road_width && is_walked) {
    section.is_shared = true;
    return;
  }

  for (std::size_t side = 0; side < 2; ++side) {
    if (const auto footway = distance_to_footway(piece, side, footways, building_walls)) {
      section.sidewalks[side] = Sidewalk::mapped;
      piece.to_sidewalk[side] = *footway;
      half_width = std::min(half_width, *footway - min_sidewalk_width);
    } else if (profile.has_sidewalk[side]) {
      section.sidewalks[side] = Sidewalk::generated;
    }
  }
  // The narrowing is quantised, so that neighbouring pieces mostly match and can be merged.
  constexpr float step = 0.5F;
  const float narrowing = std::ceil((profile.half_width - half_width) / step - 0.01F) * step;
  section.half_width = std::max(profile.half_width - narrowing, min_half_road_width);
  for (std::size_t side = 0; side < 2; ++side) {
    if (section.sidewalks[side] == Sidewalk::generated) {
      piece.to_sidewalk[side] = section.half_width + sidewalk_width / 2;
    }
  }
}

}  // namespace

void record_widths(const Road& road, RoadWidths& widths) {
  OsmId from = 0;
  float min_half_width = infinity;
  for (const RoadPiece& piece : road) {
    if (piece.from_node != 0) from = piece.from_node;
    min_half_width = std::min(min_half_width, piece.section.half_width);
    if (piece.to_node != 0) widths[{from, piece.to_node}] = std::exchange(min_half_width, infinity);
  }
}

Road fit_road(const Way& way, const SegmentIndex& footways, const SegmentIndex& building_walls) {
  const MapLine& line = *way.line;
  Road road;
  for (std::size_t i = 1; i < line.points.size(); ++i) {
    const Segment segment{line.points[i - 1], line.points[i]};
    const int count = floor_to_int(segment.length() / max_piece_length) + 1;
    const auto cut = [&](int part) {
      return part == count ? segment.to
                           : segment.at(static_cast<float>(part) / static_cast<float>(count));
    };
    for (int part = 0; part < count; ++part) {
      RoadPiece piece{.line = &line,
                      .centre = {cut(part), cut(part + 1)},
                      .from_node = part == 0 ? line.nodes[i - 1] : 0,
                      .to_node = part + 1 == count ? line.nodes[i] : 0};
      fit_piece(piece, way.profile, footways, building_walls);
      road.push_back(piece);
    }
  }
  return road;
}

}  // namespace throng::city
