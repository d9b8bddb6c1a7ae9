#include "city/import/osm/passages/gate_sites.h"

namespace throng::city {
namespace {

/// A way as it leaves a node in one direction.
struct GateArm {
  const Way* way = nullptr;
  /// The node's distance from the start of the way.
  float start = 0;
  /// 1 along the way, and -1 against it.
  float sign = 1;
};

class SpanFinder {
 public:
  SpanFinder(const GateSite& site, CrossSections& sections) : site_(site), sections_(sections) {}

  /// For a node where a way passes through or ends, or only a fence does.
  std::optional<Span> at_node(std::span<const GateArm> arms) {
    float half_width = 1;
    for (const GateArm& arm : arms) {
      half_width = std::max(half_width, arm.way->profile.half_width);
    }
    std::optional<Span> best;
    Vec2 forward;
    if (!arms.empty()) {
      const Way& way = *arms.front().way;
      forward = direction_along(way.line->points, arms.front().start);
      best = sections_.span_at({site_.point, way.level}, forward, half_width);
      // Beside a carriageway, people keep to sidewalks that the barrier does not reach.
      if (!best && way.profile.use == WayUse::road) return std::nullopt;
    }
    for (const auto& [fence, index] : site_.fences) {
      const Vec2 normal = left_of(unit(tangent_at(fence->points, index)));
      const Level level = arms.empty() ? level_of(fence->tags) : arms.front().way->level;
      prefer(best, sections_.span_at({site_.point, level},
                                     dot(normal, forward) < 0 ? -normal : normal, half_width));
    }
    search(arms, survey_interval, best);
    return best;
  }

  /// For a node where other ground would lead round a line: one that lies beyond that ground.
  std::optional<Span> beyond_node(std::span<const GateArm> arms) {
    float clearance = 0;
    for (const auto& [way, index] : site_.ways) {
      clearance = std::max(clearance, way->full_half_width() + survey_interval);
    }
    std::optional<Span> best;
    search(arms, clearance, best);
    return best;
  }

 private:
  static constexpr float survey_interval = 0.5F;

  static void prefer(std::optional<Span>& best, const std::optional<Span>& next) {
    if (next && (!best || (next->is_sealed && !best->is_sealed))) best = next;
  }

  void search(std::span<const GateArm> arms, float from, std::optional<Span>& best) {
    constexpr int max_steps = 6;
    for (int step = 0; step < max_steps && !(best && best->is_sealed); ++step) {
      for (const auto& [way, start, sign] : arms) {
        const Line& points = way->line->points;
        const float room = sign > 0 ? length(points) - start : start;
        const float wanted = from + static_cast<float>(step) * survey_interval;
        if (wanted >= room && step > 0) continue;
        const float offset = start + sign * (wanted < room ? wanted : room / 2);
        prefer(best, sections_.span_at({point_along(points, offset), way->level},
                                       direction_along(points, offset), way->profile.half_width));
      }
    }
  }

  const GateSite& site_;
  CrossSections& sections_;
};

}  // namespace

std::vector<Span> spans_at(const GateSite& site, bool bars_roads, CrossSections& sections) {
  const auto is_road = [](const auto& user) { return user.first->profile.use == WayUse::road; };
  const bool has_road = std::ranges::any_of(site.ways, is_road);
  const bool has_only_roads = has_road && std::ranges::all_of(site.ways, is_road);
  if (has_only_roads && !bars_roads) return {};

  std::vector<GateArm> arms;
  for (const auto& user : site.ways) {
    const auto& [way, index] = user;
    if (is_road(user) != has_only_roads) continue;
    const float start = length(std::span(way->line->points).first(index + 1));
    if (index > 0) arms.push_back({way, start, -1});
    if (index + 1 < way->line->points.size()) arms.push_back({way, start, 1});
  }

  SpanFinder finder(site, sections);
  std::vector<Span> spans;
  const auto add = [&](const std::optional<Span>& span) {
    if (span && (span->is_sealed || !has_only_roads)) spans.push_back(*span);
  };
  if (arms.size() > 2 || (arms.size() == 1 && has_road && !has_only_roads)) {
    for (const GateArm& arm : arms) {
      add(finder.beyond_node({&arm, 1}));
    }
  } else if (arms.size() == 2 && arms[0].way->level != arms[1].way->level) {
    add(finder.beyond_node(arms));
  } else {
    add(finder.at_node(arms));
  }
  return spans;
}

}  // namespace throng::city
