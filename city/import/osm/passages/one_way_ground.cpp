#include "city/import/osm/passages/one_way_ground.h"

#include <set>

#include "base/region/region.h"
#include "city/model/loose_grid.h"

namespace throng::city {
namespace {

constexpr float railing_thickness = 0.1F;
/// A way is measured at intervals of this many metres.
constexpr float survey_step = 0.5F;

/// The usual speeds of EN 115, in m/s. An escalator's 0.5 is along a slope of 30 degrees.
constexpr float escalator_speed = 0.43F;
constexpr float moving_walkway_speed = 0.65F;

class RailingDrafter {
 public:
  RailingDrafter(std::span<const OneWay> one_ways, const CrossSections& sections, CityDraft& draft)
      : sections_(sections), draft_(draft) {
    for (const OneWay& one_way : one_ways) {
      one_ways_.insert(one_way.way);
    }
  }

  void draft(const Way& way) {
    const float half_width = way.profile.half_width;
    const auto strip = [&](float reach) {
      return Region::along(way.line->points, reach, Region::EndCap::flat);
    };
    std::vector<Region> neighbours;
    for (const Way* other : sections_.ways_near(way, half_width)) {
      neighbours.push_back(Region::along(other->line->points, half_width, Region::EndCap::flat));
    }
    const Region openings = openings_of(way);
    const Region sides = strip(half_width + railing_thickness) - strip(half_width) -
                         Region::union_of(std::move(neighbours));
    // A fence gives way to generated sidewalks, but nobody steps off the side of an escalator.
    add(way.profile.is_conveyor ? GroundEffect::locked_gate : GroundEffect::fence, way,
        sides - openings);
    add(GroundEffect::locked_gate, way, partitions_of(way) - openings);
  }

 private:
  void add(GroundEffect effect, const Way& way, const Region& railing) {
    if (Shape shape = railing.shape(); !shape.empty())
      draft_.ground.push_back({effect, way.level, std::move(shape)});
  }

  /// Where two-way ground joins the way: at its junctions, and at the paths to doors.
  Region openings_of(const Way& way) const {
    const MapLine& line = *way.line;
    const float max_radius = std::max(length(line.points) / 3, way.profile.half_width);
    std::vector<Region> openings;
    for (const Way* other : sections_.ways_near(way, 0)) {
      const float radius =
          length(Vec2{way.profile.half_width + railing_thickness, other->full_half_width()});
      for (std::size_t index = 0; index < line.nodes.size(); ++index) {
        if (!one_ways_.contains(other) &&
            std::ranges::count(other->line->nodes, line.nodes[index]) > 0)
          openings.emplace_back(Shape::disc(line.points[index], std::min(radius, max_radius)));
      }
    }
    if (way.profile.is_conveyor) return Region::union_of(std::move(openings));
    const Box bounds = Shape{{line.points}}.bounds().grown(way.profile.half_width + 1);
    for (const std::uint32_t index : area_index_.overlapping(bounds)) {
      const RawArea& area = draft_.raw_areas[index];
      const bool is_access = area.kind == AreaKind::walking_area || area.kind == AreaKind::crossing;
      if (is_access && area.level == way.level) openings.emplace_back(area.shape);
    }
    return Region::union_of(std::move(openings));
  }

  /// Railings towards the ways that run close beside this one, halfway to them if need be.
  Region partitions_of(const Way& way) const {
    constexpr float max_neighbour_gap = 2;
    constexpr float min_spacing = 0.7F;
    constexpr float parallel_sine = 0.8F;
    const Line& points = way.line->points;
    const float full_offset = way.profile.half_width + railing_thickness / 2;
    const float reach = full_offset + std::max(full_offset, max_neighbour_gap);
    const float metres = length(points);
    std::vector<Region> partitions;
    for (const float side : {1.0F, -1.0F}) {
      std::vector<Line> runs(1);
      for_each_sample({{0, 0}, {metres, 0}}, survey_step, [&](Vec2 sample) {
        const Vec2 centre = point_along(points, sample.x);
        const Vec2 aside = left_of(direction_along(points, sample.x)) * side;
        const auto spacing =
            sections_.distance_to_way({centre, centre + aside * reach}, way.level, parallel_sine);
        if (spacing >= min_spacing) {
          runs.back().push_back(centre + aside * std::min(full_offset, *spacing / 2));
        } else if (!runs.back().empty()) {
          runs.emplace_back();
        }
      });
      for (const Line& run : runs) {
        if (run.size() > 1)
          partitions.push_back(Region::along(run, railing_thickness / 2, Region::EndCap::flat));
      }
    }
    return Region::union_of(std::move(partitions));
  }

  const CrossSections& sections_;
  CityDraft& draft_;
  std::set<const Way*> one_ways_;
  BoxIndex area_index_ = BoxIndex::of(draft_.raw_areas, shape_bounds);
};

/// Names the tag that gives the object a direction: a conditional one, if it has any.
void report_direction(const Tags& tags, MapObject object, const char* why, ImportReport& report) {
  TagFinding finding{TagFinding::Treatment::ignored, "", "", why};
  for (const auto& [key, value] : tags) {
    const bool is_about_direction = key.find("oneway") != std::string::npos || key == "conveying" ||
                                    key.starts_with("foot:") || key.starts_with("access:");
    if (is_about_direction && !finding.key.ends_with(":conditional"))
      std::tie(finding.key, finding.value) = std::tie(key, value);
  }
  report.add(std::move(finding), object);
}

/// Somebody who is jostled into the mouth of a way can still step out again.
std::span<const Span> beyond_mouth(std::span<const Span> stretch) {
  constexpr std::size_t mouth_steps = 2;
  return stretch.subspan(std::min(mouth_steps, stretch.size() / 4));
}

Region ground_along(std::span<const Span> stretch) {
  constexpr float half_depth = 0.05F;
  std::vector<Region> pieces;
  pieces.emplace_back(stretch.front().band(half_depth));
  for (std::size_t index = 1; index < stretch.size(); ++index) {
    const Segment& a = stretch[index - 1].line;
    const Segment& b = stretch[index].line;
    pieces.push_back(Region::convex_hull(std::array{a.from, a.to, b.from, b.to}));
  }
  return Region::union_of(std::move(pieces)).simplified(half_depth / 2);
}

class OneWayLineDrafter {
 public:
  OneWayLineDrafter(std::span<const Span> gates, CrossSections& sections, CityDraft& draft)
      : sections_(sections), draft_(draft) {
    std::ranges::for_each(gates, [&](const Span& gate) { take(gate); });
  }

  void draft(const OneWay& one_way) {
    const Way& way = *one_way.way;
    Line points = way.line->points;
    if (one_way.direction == WayDirection::backward) std::ranges::reverse(points);
    const float half_width = way.full_half_width();
    Passage passage{way.level};
    // The ground at a junction belongs to both ways, and must not carry off those who pass by.
    std::vector<Region> ground;
    // A road has a sidewalk somewhere on each side, depending on how it was fitted.
    constexpr float lane_spacing = 1.5F;
    const int lanes = way.profile.use == WayUse::road ? floor_to_int(half_width / lane_spacing) : 0;
    for (int lane = -lanes; lane <= lanes; ++lane) {
      const float offset = static_cast<float>(lane) * lane_spacing;
      for (const std::vector<Span>& whole : stretches_of(points, way.level, offset, half_width)) {
        const std::span<const Span> stretch = beyond_mouth(whole);
        add_lines(stretch, passage);
        ground.push_back(ground_along(stretch));
      }
    }
    passage.shape = Region::union_of(std::move(ground)).shape();
    if (passage.one_way_lines.empty() || passage.shape.empty()) {
      return report_direction(way.line->tags, MapObject::way(way.line->id),
                              "the way is too short, or lies on other ground", draft_.report);
    }
    if (way.profile.is_conveyor)
      passage.speed = way.profile.use == WayUse::steps ? escalator_speed : moving_walkway_speed;
    ++draft_.report.found[way.profile.is_conveyor ? "escalators and moving walkways"
                                                  : "ways that are one-way for walkers"];
    draft_.city.passages.push_back(std::move(passage));
  }

 private:
  void take(const Span& span) {
    index_.add(span.line.bounds(), static_cast<std::uint32_t>(taken_.size()));
    taken_.push_back(span);
  }

  /// Whether there is a gate or a line within that many metres ahead of the span, or behind it.
  bool has_line_within(float metres, const Span& span) const {
    const Vec2 middle = span.line.at(0.5F);
    const Segment path{middle - span.forward() * metres, middle + span.forward() * metres};
    return index_.any_in(path.bounds(), [&](std::uint32_t index) {
      return taken_[index].level == span.level && path.intersection(taken_[index].line);
    });
  }

  /// The cross-sections of each stretch of the way that has a wall on both sides.
  std::vector<std::vector<Span>> stretches_of(const Line& points, Level level, float offset,
                                              float half_width) {
    // People change level at a way's end, and need room to stand there.
    constexpr float landing = 0.7F;
    const float metres = length(points);
    const float inset = std::min(half_width + landing, metres / 3);
    std::vector<std::vector<Span>> stretches(1);
    for_each_sample({{inset, 0}, {metres - inset, 0}}, survey_step, [&](Vec2 sample) {
      const Vec2 forward = direction_along(points, sample.x);
      const Position at{point_along(points, sample.x) + left_of(forward) * offset, level};
      const std::optional<Span> span = sections_.span_at(at, forward, half_width);
      if (span && span->is_sealed) return stretches.back().push_back(*span);
      if (!stretches.back().empty()) stretches.emplace_back();
    });
    std::erase_if(stretches, std::ranges::empty);
    return stretches;
  }

  /// A stretch gets a line at both its ends, so nobody gets far into it the wrong way. Those
  /// between limit how far anybody can turn back.
  void add_lines(std::span<const Span> stretch, Passage& passage) {
    constexpr float usual_spacing = 4;
    const auto add = [&](const Span& span, float spacing) {
      if (has_line_within(spacing, span)) return;
      take(span);
      passage.one_way_lines.push_back(span.wall_to_wall());
    };
    add(stretch.front(), min_one_way_spacing);
    add(stretch.back(), min_one_way_spacing);
    for (const Span& span : stretch) {
      add(span, usual_spacing);
    }
  }

  CrossSections& sections_;
  CityDraft& draft_;
  std::vector<Span> taken_;
  LooseGrid<std::uint32_t> index_;
};

}  // namespace

std::optional<WayDirection> only_direction_of(const TagReader& tags, MapObject object,
                                              ImportReport& report) {
  const OpeningHours forward = access_of(tags, Traveller::walker, WayDirection::forward).hours;
  const OpeningHours backward = access_of(tags, Traveller::walker, WayDirection::backward).hours;
  if (forward == backward) return std::nullopt;
  if (backward.is_never()) return WayDirection::forward;
  if (forward.is_never()) return WayDirection::backward;
  report_direction(tags.tags(), object, "walkers keep to the unconditional direction", report);
  Tags unconditional;
  for (const auto& [key, value] : tags.tags()) {
    if (!key.ends_with(":conditional")) unconditional.set(key, value);
  }
  return unconditional == tags.tags() ? std::nullopt
                                      : only_direction_of(unconditional, object, report);
}

void draft_railings(std::span<const OneWay> one_ways, const CrossSections& sections,
                    CityDraft& draft) {
  if (one_ways.empty()) return;
  RailingDrafter drafter(one_ways, sections, draft);
  for (const OneWay& one_way : one_ways) {
    // A road's sidewalks are not where its width says.
    if (one_way.way->profile.use != WayUse::road)
      draft.try_import([&] { drafter.draft(*one_way.way); });
  }
}

void draft_one_way_lines(std::span<const OneWay> one_ways, std::span<const Span> gates,
                         CrossSections& sections, CityDraft& draft) {
  OneWayLineDrafter drafter(gates, sections, draft);
  for (const OneWay& one_way : one_ways) {
    draft.try_import([&] { drafter.draft(one_way); });
  }
}

}  // namespace throng::city
