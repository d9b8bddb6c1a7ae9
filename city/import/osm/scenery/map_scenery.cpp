#include "city/import/osm/scenery/map_scenery.h"

#include "base/random.h"
#include "base/region/region.h"
#include "city/import/osm/map/tag_values.h"
#include "city/import/osm/map/tags.h"

namespace throng::city {
namespace {

/// Scatters trees at random, because a map rarely has the individual trees of a wood.
void scatter_trees(const MapArea& area, const Shape& shape, std::vector<Tree>& trees) {
  constexpr float square_metres_each = 120;
  constexpr float max_tries = 20'000;
  const Box box = shape.bounds();
  Random random(0, static_cast<std::uint32_t>(area.id), 0, "wood");
  for (int tries =
           floor_to_int(std::min(box.size().x * box.size().y / square_metres_each, max_tries));
       tries > 0; --tries) {
    const Vec2 point = random.in(box);
    if (shape.contains(point)) trees.push_back({point});
  }
}

void add_trees(const Map& map, std::vector<Tree>& trees) {
  constexpr float row_spacing = 9;
  for (const MapPoint& point : map.points) {
    if (point.tags.is("natural", {"tree"}))
      trees.push_back(
          {point.position, std::clamp(length_in(point.tags["height"]).value_or(0), 0.0F, 60.0F)});
  }
  for (const MapLine& line : map.lines) {
    for (std::size_t i = 1; i < line.points.size() && line.tags.is("natural", {"tree_row"}); ++i) {
      for_each_sample({line.points[i - 1], line.points[i]}, row_spacing,
                      [&](Vec2 point) { trees.push_back({point}); });
    }
  }
}

void add_asphalt(CityDraft& draft) {
  std::map<Level, std::vector<Region>> roadways;
  for (const RawArea& raw_area : draft.raw_areas) {
    if (raw_area.kind == AreaKind::roadway)
      draft.try_import([&] { roadways[raw_area.level].emplace_back(raw_area.shape); });
  }
  for (auto& entry : roadways) {
    draft.try_import([&] {
      draft.city.scenery.asphalt[entry.first] = Region::union_of(std::move(entry.second)).shape();
    });
  }
}

std::vector<Line> closed_off(std::span<const MapLine* const> coastlines, const Shape& frame) {
  std::map<OsmId, int> ends_at;
  for (const MapLine* line : coastlines) {
    ++ends_at[line->nodes.front()];
    ++ends_at[line->nodes.back()];
  }
  std::vector<Line> lines{frame.rings.front()};
  lines.front().push_back(lines.front().front());
  for (const MapLine* line : coastlines) {
    lines.push_back(line->points);
    for (const auto& [node, end] : {std::pair{line->nodes.front(), line->points.front()},
                                    {line->nodes.back(), line->points.back()}}) {
      const Segment side = frame.edge_nearest_to(end);
      if (ends_at[node] == 1)
        lines.push_back({end, side.nearest_to(end) + right_of(side.direction())});
    }
  }
  return lines;
}

/// Scores a face as sea: the metres of coast that have it on their right, less those on their left.
float sea_score(const Shape& face, std::span<const MapLine* const> coastlines) {
  constexpr float probe_offset = 0.2F;
  const Box bounds = face.bounds().grown(1);
  float metres = 0;
  for (const MapLine* line : coastlines) {
    for (std::size_t i = 1; i < line->points.size(); ++i) {
      const Segment shore{line->points[i - 1], line->points[i]};
      if (!bounds.contains(shore.from)) continue;
      const Vec2 seaward = right_of(shore.direction()) * probe_offset;
      if (face.contains(shore.at(0.5F) + seaward)) metres += shore.length();
      // Land counts fourfold: a face on both sides was not closed off, and may contain the city.
      if (face.contains(shore.at(0.5F) - seaward)) metres -= 4 * shore.length();
    }
  }
  return metres;
}

/// Returns the area to the right of a map's coastlines, within its extent. A coastline that the
/// extract cuts off is extended to the nearest edge.
Shape sea_of(const Map& map) {
  std::vector<const MapLine*> coastlines;
  for (const MapLine& line : map.lines) {
    if (line.tags.is("natural", {"coastline"})) coastlines.push_back(&line);
  }
  if (coastlines.empty()) return {};
  std::vector<Region> sea = Region::faces_between(closed_off(coastlines, Shape::of(map.extent)));
  std::erase_if(sea, [&](const Region& face) { return sea_score(face.shape(), coastlines) <= 0; });
  return Region::union_of(std::move(sea)).shape();
}

}  // namespace

void add_lane_lines(Scenery& scenery, const Tags& road, Level level, const Line& centre,
                    float half_width) {
  constexpr float min_lane_width = 2.4F;
  const int lanes =
      floor_to_int(std::clamp(number_in(road["lanes"]).value_or(road.has("oneway") ? 1.0F : 2.0F),
                              0.0F, 2 * half_width / min_lane_width));
  for (int lane = 1; lane < lanes && !road.is("lane_markings", {"no"}); ++lane) {
    const float aside = half_width * (2 * static_cast<float>(lane) / static_cast<float>(lanes) - 1);
    Line line;
    for (std::size_t i = 0; i < centre.size(); ++i) {
      line.push_back(centre[i] + left_of(unit(tangent_at(centre, i))) * aside);
    }
    scenery.linear_features.push_back({LinearFeature::Kind::lane_line, level, std::move(line)});
  }
}

void draft_scenery(const Map& map, CityDraft& draft) {
  Scenery& scenery = draft.city.scenery;
  add_asphalt(draft);
  add_trees(map, scenery.trees);
  draft.try_import([&] {
    Shape sea = sea_of(map);
    if (!sea.empty()) scenery.land_covers.push_back({LandCover::Kind::sea, std::move(sea)});
  });
  for (const MapArea& area : map.areas) {
    const auto kind = land_cover_of(area.tags);
    if (!kind || area.tags.has("building") || level_of(area.tags) < 0) continue;
    draft.try_import([&] {
      Shape shape = Region::within(area.shape, map.extent).shape();
      if (shape.empty()) return;
      if (kind == LandCover::Kind::wood) scatter_trees(area, shape, scenery.trees);
      scenery.land_covers.push_back({*kind, std::move(shape)});
    });
  }
  for (const MapLine& line : map.lines) {
    const auto kind = linear_feature_of(line.tags);
    if (kind && level_of(line.tags) == ground_level)
      scenery.linear_features.push_back({*kind, ground_level, line.points});
  }
}

}  // namespace throng::city
