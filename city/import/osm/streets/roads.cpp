#include "city/import/osm/streets/roads.h"

namespace throng::city {
namespace {

constexpr float max_piece_length = 20;
constexpr float min_sidewalk_width = 1.5F;
constexpr float min_half_road_width = 1.5F;
/// A footway up to this many metres beyond the kerb counts as the road's sidewalk.
constexpr float max_verge_width = 8;

constexpr float nearly_parallel = 0.85F;

/// Returns the distance to a footway that runs beside most of the piece on that side, if any. One
/// that lies behind a wall counts only as an arcade, where the street has no room for a sidewalk.
std::optional<float> distance_to_footway(const RoadPiece& piece, std::size_t side,
                                         const RoadSurroundings& around) {
  const float half_width = piece.section.half_width;
  const Vec2 reach = piece.towards(side) * (half_width + max_verge_width);
  const bool may_be_arcade = piece.way->profile.is_sidewalk_separate[side] ||
                             piece.way->profile.rank == WayProfile::Rank::main_road;
  std::vector<float> distances;
  for (const float fraction : {0.2F, 0.5F, 0.8F}) {
    const Segment ray{piece.centre.at(fraction), piece.centre.at(fraction) + reach};
    const auto hit = around.footways.first_hit(ray, nearly_parallel);
    const float wall = around.building_walls.first_hit(ray).value_or(infinity);
    if (hit && (*hit < wall || (may_be_arcade && wall < half_width + min_sidewalk_width)))
      distances.push_back(*hit);
  }
  if (distances.size() < 2) return std::nullopt;
  return *std::min_element(distances.begin(), distances.end());
}

/// Returns the distance to a road that leaves only a sliver of ground all along that side, if any.
/// Routes would lead along such a sliver, in single file between the traffic.
std::optional<float> distance_to_adjacent_road(const RoadPiece& piece, std::size_t side,
                                               const RoadLines& roads) {
  constexpr float max_half_width = 15;
  const float reach = piece.section.half_width + min_sidewalk_width + max_half_width;
  float farthest = 0;
  for (const float fraction : {0.0F, 0.5F, 1.0F}) {
    const Vec2 from = piece.centre.at(fraction);
    const Vec2 outwards = piece.towards(side);
    const auto hit =
        roads.index().first_hit({from + outwards, from + outwards * reach}, nearly_parallel);
    const Way* other = hit ? roads.nearest(from + outwards * (1 + *hit), 1) : nullptr;
    if (other == nullptr) return std::nullopt;
    farthest = std::max(farthest, 1 + *hit);
    if (1 + *hit > piece.section.half_width + min_sidewalk_width + other->profile.half_width)
      return std::nullopt;
  }
  return farthest;
}

void fit_piece(RoadPiece& piece, const RoadSurroundings& around) {
  const WayProfile& profile = piece.way->profile;
  CrossSection& section = piece.section;
  section.half_width = profile.half_width;
  section.is_shared = profile.use == WayUse::shared;
  if (section.is_shared) return;

  // A tagged width is kept at the expense of the carriageway, whose own is usually a guess.
  float room = 0;
  for (const std::optional<float> tagged : profile.tagged_sidewalk_widths) {
    room = std::max(room, tagged.value_or(min_sidewalk_width));
  }
  const float to_building = around.building_walls.gap_to(piece.centre, profile.half_width + room);
  const bool is_walked = profile.has_sidewalk[0] || profile.has_sidewalk[1];
  const bool is_narrow = to_building < profile.half_width + room &&
                         to_building < min_half_road_width + std::min(room, min_sidewalk_width);
  const std::array footways{distance_to_footway(piece, 0, around),
                            distance_to_footway(piece, 1, around)};
  const bool has_own_footway =
      profile.rank == WayProfile::Rank::main_road && (footways[0] || footways[1]);
  section.is_shared = is_narrow && is_walked && !has_own_footway;
  if (section.is_shared) return;

  float half_width = to_building - room;
  for (std::size_t side = 0; side < 2; ++side) {
    if (const std::optional<float> footway = footways[side]) {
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
    if (section.sidewalks[side] != Sidewalk::generated) continue;
    if (const auto road = distance_to_adjacent_road(piece, side, around.roads)) {
      section.sidewalks[side] = Sidewalk::displaced;
      piece.to_sidewalk[side] = *road;
    } else {
      section.sidewalk_widths[side] = piece.way->sidewalk_width(side);
      piece.to_sidewalk[side] = section.half_width + section.sidewalk_widths[side] / 2;
    }
  }
}

}  // namespace

Way way_of(const MapLine& line) {
  const TagReader tags(line.tags);
  const auto is_driven = [&](WayDirection direction) {
    return access_of(tags, Traveller::car, direction).is_ever_open() ||
           access_of(tags, Traveller::bus, direction).is_ever_open();
  };
  if (tags.word(".use").empty()) return {&line};
  return {&line,
          profile_of(tags),
          level_of(tags),
          {is_driven(WayDirection::forward), is_driven(WayDirection::backward)}};
}

SegmentIndex index_ways(std::span<const Way> ways, Level level,
                        std::initializer_list<WayUse> uses) {
  std::vector<Segment> segments;
  for (const Way& way : ways) {
    if (way.level == level && std::ranges::count(uses, way.profile.use) > 0)
      add_segments(segments, way.line->points);
  }
  return SegmentIndex(std::move(segments));
}

RoadLines::RoadLines(std::span<const Way> ways, Level level)
    : index_(index_ways(ways, level, {WayUse::road})) {
  for (const Way& way : ways) {
    if (way.level == level && way.profile.use == WayUse::road)
      way_of_segment_.insert(way_of_segment_.end(), way.line->points.size() - 1, &way);
  }
}

const Way* RoadLines::nearest(Vec2 point, float radius) const {
  const auto segment = index_.nearest_segment(point, radius);
  return segment ? way_of_segment_[*segment] : nullptr;
}

Carriageways::Carriageways(std::span<const Road> roads) {
  for (const Road& road : roads) {
    for (const RoadPiece& piece : road) {
      if (!piece.section.is_shared) pieces_.push_back(&piece);
    }
  }
  index_ = BoxIndex::of(pieces_, [](const RoadPiece* piece) {
    return piece->centre.bounds().grown(piece->section.half_width + 1);
  });
}

bool Carriageways::covers(Position at) const {
  constexpr float margin = 0.2F;
  return index_.any_at(at.point, [&](std::uint32_t index) {
    const RoadPiece& piece = *pieces_[index];
    return piece.way->level == at.level &&
           piece.centre.distance_to(at.point) < piece.section.half_width + margin;
  });
}

const RoadPiece* Carriageways::beside(Position at) const {
  constexpr float max_distance_to_kerb = 5;
  const RoadPiece* nearest = nullptr;
  float least = max_distance_to_kerb;
  for (const std::uint32_t near : index_.overlapping(Box::around(at.point, least))) {
    const RoadPiece& piece = *pieces_[near];
    const float to_kerb = piece.centre.distance_to(at.point) - piece.section.half_width;
    if (piece.way->level != at.level || to_kerb >= least) continue;
    least = to_kerb;
    nearest = &piece;
  }
  return nearest != nullptr && nearest->centre.distance_to(at.point) > 1 ? nearest : nullptr;
}

std::vector<std::pair<const RoadPiece*, Vec2>> Carriageways::crossed_by(const Segment& line,
                                                                        Level level) const {
  constexpr float min_sine = 0.7F;
  std::vector<std::pair<const RoadPiece*, Vec2>> found;
  for (const std::uint32_t near : index_.overlapping(line.bounds())) {
    const Segment& centre = pieces_[near]->centre;
    const Vec2 more = centre.direction() * 0.05F;
    const auto fraction = line.intersection({centre.from - more, centre.to + more});
    if (fraction && pieces_[near]->way->level == level &&
        std::abs(cross(line.direction(), centre.direction())) >= min_sine)
      found.emplace_back(pieces_[near], line.at(*fraction));
  }
  return found;
}

void record_widths(const Road& road, RoadWidths& widths) {
  OsmId from = 0;
  float min_half_width = infinity;
  for (const RoadPiece& piece : road) {
    if (piece.from_node != 0) from = piece.from_node;
    min_half_width = std::min(min_half_width, piece.section.half_width);
    if (piece.to_node != 0) widths[{from, piece.to_node}] = std::exchange(min_half_width, infinity);
  }
}

Road fit_road(const Way& way, const RoadSurroundings& around) {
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
      RoadPiece piece{.way = &way,
                      .centre = {cut(part), cut(part + 1)},
                      .from_node = part == 0 ? line.nodes[i - 1] : 0,
                      .to_node = part + 1 == count ? line.nodes[i] : 0};
      fit_piece(piece, around);
      road.push_back(piece);
    }
  }
  return road;
}

}  // namespace throng::city
