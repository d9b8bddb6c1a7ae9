#include "city/import/osm/scenery/sea.h"

#include "base/region/region.h"

namespace throng::city {
namespace {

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

}  // namespace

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

}  // namespace throng::city
