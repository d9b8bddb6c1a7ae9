#include "city/import/osm/furniture.h"

#include "base/geometry_3d.h"
#include "base/region/region.h"
#include "base/text.h"
#include "city/import/osm/map/tags.h"

namespace throng::city {

void draft_furniture(const Map& map, const StreetLines& lines, CityDraft& draft) {
  constexpr float max_walkway_distance = 5;
  constexpr float half_width = 1.2F;
  constexpr float max_road_distance = 20;
  std::vector<Segment> segments = lines.street_sides;
  segments.insert(segments.end(), lines.paths.begin(), lines.paths.end());
  const SegmentIndex walkways(std::move(segments));
  const SegmentIndex roads(lines.roads);

  for (const MapPoint& point : map.points) {
    const std::string_view kind = object_kind(point.tags);
    if (kind.empty()) continue;
    const bool is_bench = kind == "bench";
    Prop prop{Prop::Role::smart_object,
              std::string(kind),
              std::string(point.tags["name"]),
              {point.position, level_of(point.tags)}};
    const auto walkway = walkways.nearest(point.position, max_walkway_distance, [&](Vec2 near) {
      return !roads.crosses({point.position, near});
    });
    const auto faced =
        is_bench && walkway ? walkway : roads.nearest(point.position, max_road_distance);
    prop.heading = degrees_of(faced.value_or(point.position) - point.position);
    if (const auto bearing = parse_number(point.tags["direction"]); bearing && is_bench)
      prop.heading = static_cast<float>(std::remainder(90 - *bearing, 360));

    // A stop is often mapped on the road or at its very edge, so it is moved to the walkway.
    if (!is_bench && walkway) prop.position.point = *walkway + direction_of(prop.heading) * 0.7F;
    if (is_bench && walkway && prop.position.level == ground_level) {
      draft.try_import([&] {
        draft.add({AreaKind::walking_area, "", ground_level,
                   Region::along(std::array{point.position, *walkway}, half_width).shape()},
                  GroundEffect::open);
      });
    }
    draft.city.props.push_back(std::move(prop));
  }
}

}  // namespace throng::city
