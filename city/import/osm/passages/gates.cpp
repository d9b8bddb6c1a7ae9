#include "city/import/osm/passages/gates.h"

#include "base/geometry_3d.h"
#include "city/import/osm/passages/gate_sites.h"
#include "city/import/osm/passages/one_way_ground.h"

namespace throng::city {
namespace {

constexpr float gate_half_thickness = 0.15F;
/// Thick enough to hold a row of the navmesh's cells at any angle.
constexpr float restriction_half_depth = 0.35F;

/// What a node asks of walkers.
struct GateRule {
  NodeProfile profile;
  OpeningHours open;
  bool is_step_free = true;
  std::optional<WayDirection> direction;

  bool is_shut() const { return open.is_never(); }
  /// A row of posts is as wide as the way.
  std::optional<float> width() const {
    return profile.is_row_of_posts ? std::nullopt : profile.clearance;
  }
  bool is_needed() const {
    return !open.is_always() || !is_step_free || direction || profile.leads ||
           profile.is_turnstile || width();
  }
};

struct MappedGate {
  const MapPoint* node = nullptr;
  GateRule rule;
  GateSite site;
};

class GateDrafter {
 public:
  GateDrafter(const Map& map, CrossSections& sections, CityDraft& draft)
      : map_(map), sections_(sections), draft_(draft) {}

  std::vector<Span> draft(std::span<const Way> ways) && {
    find_gates(ways);
    for (const auto& [node, gate] : gates_) {
      draft_.try_import([&, &mapped = gate] { add(mapped); });
    }
    return std::move(spans_);
  }

 private:
  void find_gates(std::span<const Way> ways) {
    for (const MapPoint& point : map_.points) {
      const TagReader tags(point.tags);
      const NodeProfile profile = node_profile_of(tags);
      if (profile.bars == NodeProfile::Bars::nothing) continue;
      const GateRule rule{profile, hours_of(tags, Traveller::walker),
                          !hours_of(tags, Traveller::wheelchair).is_never(),
                          only_direction_of(tags, MapObject::node(point.id), draft_.report)};
      if (rule.is_needed()) gates_[point.id] = {&point, rule, {point.position}};
    }
    const auto for_each_gate_on = [&](const MapLine& line, auto&& visit) {
      for (std::size_t index = 0; index < line.nodes.size(); ++index) {
        const auto gate = gates_.find(line.nodes[index]);
        if (gate != gates_.end()) visit(gate->second.site, index);
      }
    };
    for (const Way& way : ways) {
      for_each_gate_on(*way.line,
                       [&](GateSite& site, auto index) { site.ways.emplace_back(&way, index); });
    }
    for (const MapLine& line : map_.lines) {
      if (!line.tags.has("barrier") || line.tags.has("highway")) continue;
      for_each_gate_on(line,
                       [&](GateSite& site, auto index) { site.fences.emplace_back(&line, index); });
    }
  }

  void report(const MappedGate& gate, TagFinding::Treatment treatment, const std::string& key,
              std::string why) {
    draft_.report.add({treatment, key, std::string(gate.node->tags[key]), std::move(why)},
                      MapObject::node(gate.node->id));
  }

  void add(const MappedGate& gate) {
    const GateRule& rule = gate.rule;
    if (gate.site.ways.empty() && gate.site.fences.empty()) return;
    if (rule.profile.is_lift || is_door(gate.site)) return add_threshold(gate);
    const bool bars_roads = rule.profile.bars == NodeProfile::Bars::all_ways;
    const std::vector<Span> spans = spans_at(gate.site, bars_roads, sections_);
    if (spans.empty() && rule.profile.is_turnstile && !rule.is_shut())
      report(gate, TagFinding::Treatment::dropped, "barrier",
             "people have no ground to pass it on");
    if (spans.empty()) return;
    spans_.insert(spans_.end(), spans.begin(), spans.end());
    if (rule.is_shut()) {
      std::ranges::for_each(spans, [&](const Span& span) { close(span); });
      ++draft_.report.found["gates that are private or locked"];
      return;
    }
    const Vec2 heading = only_heading_at(gate);
    for (const Span& span : spans) {
      add_opening(dot(span.forward(), heading) < 0 ? span.reversed() : span, heading != Vec2{},
                  gate);
    }
    if (!rule.open.is_always()) ++draft_.report.found["gates with opening hours"];
    if (!rule.is_step_free) ++draft_.report.found["barriers that wheelchairs cannot pass"];
    if (heading != Vec2{}) ++draft_.report.found["gates that are one-way for walkers"];
  }

  void add_opening(const Span& span, bool is_one_way, const MappedGate& gate) {
    const GateRule& rule = gate.rule;
    const Span opening = narrowed(span, rule.width().value_or(infinity));
    const Shape ground = span.band(restriction_half_depth);
    if (rule.profile.is_turnstile) add_turnstiles(opening, gate);
    if (!rule.open.is_always())
      draft_.city.timed_closures.push_back({rule.open, {{span.level, ground}}});
    Passage passage{span.level, ground, rule.is_step_free};
    if (is_one_way) passage.one_way_lines = {opening.wall_to_wall()};
    if (is_one_way || !rule.is_step_free) draft_.city.passages.push_back(std::move(passage));
  }

  /// A lift or a door does not bar the ways that lead to it. It only keeps out wheelchairs here.
  void add_threshold(const MappedGate& gate) {
    constexpr float radius = 1;
    if (gate.rule.profile.is_turnstile)
      report(gate, TagFinding::Treatment::dropped, "barrier", "it is a building's door");
    if (gate.rule.is_shut() || gate.rule.is_step_free) return;
    for (const auto& [way, index] : gate.site.ways) {
      draft_.city.passages.push_back({way->level, Shape::disc(gate.site.point, radius), false});
    }
  }

  void close(const Span& span) {
    draft_.ground.push_back(
        {GroundEffect::locked_gate, span.level, span.band(gate_half_thickness)});
  }

  /// Closes both ends of the span, and returns the opening that is left.
  Span narrowed(const Span& span, float width) {
    constexpr float min_post_width = 0.05F;
    const float post_width = (span.line.length() - width) / 2;
    if (post_width < min_post_width) return span;
    const Vec2 along = span.line.direction();
    const Span opening{
        span.level, {span.line.from + along * post_width, span.line.to - along * post_width}, true};
    const auto [left, right] = opening.wall_to_wall();
    close({span.level, {span.line.from, left}});
    close({span.level, {right, span.line.to}});
    return opening;
  }

  /// The only direction in which the gate may be passed, roughly, or else zero.
  Vec2 only_heading_at(const MappedGate& gate) {
    const GateRule& rule = gate.rule;
    for (const auto& [way, index] : gate.site.ways) {
      // A turnstile on a one-way path must face those who come along it.
      auto direction = rule.direction;
      if (!direction && rule.profile.is_turnstile)
        direction =
            only_direction_of(way->line->tags, MapObject::way(way->line->id), draft_.report);
      if (direction)
        return tangent_at(way->line->points, index) * (direction == WayDirection::forward ? 1 : -1);
    }
    if (!rule.direction && !rule.profile.leads) return {};
    const Vec2 inwards = rule.profile.leads ? inwards_at(gate.site) : Vec2{};
    if (inwards == Vec2{}) {
      report(gate, TagFinding::Treatment::ignored, rule.direction ? "oneway" : "entrance",
             "nothing shows which side is which, so both directions are open");
    }
    return rule.profile.leads == NodeProfile::Leads::in ? inwards : -inwards;
  }

  /// The area on whose outline the point lies, or null. A square counts last, because it often
  /// borders on whatever a gate belongs to.
  const MapArea* area_bordering(Vec2 point) const {
    constexpr float outline_tolerance = 0.05F;
    const MapArea* found = nullptr;
    for (const std::uint32_t index :
         area_index_.overlapping(Box::around(point, outline_tolerance))) {
      const MapArea& area = map_.areas[index];
      if (area.shape.edge_nearest_to(point).distance_to(point) < outline_tolerance &&
          (found == nullptr || is_square(found->tags) || is_solid_building(area.tags)))
        found = &area;
    }
    return found;
  }

  /// The direction into the ring of fence or the area that the gate belongs to, or else zero.
  Vec2 inwards_at(const GateSite& site) const {
    for (const auto& [fence, index] : site.fences) {
      if (fence->nodes.front() == fence->nodes.back())
        return left_of(tangent_at(fence->points, index)) * signed_area(fence->points);
    }
    const MapArea* area = area_bordering(site.point);
    return area != nullptr ? left_of(area->shape.edge_nearest_to(site.point).direction()) : Vec2{};
  }

  /// Whether the node is a building's door, through which no way leads on.
  bool is_door(const GateSite& site) const {
    const MapArea* area = area_bordering(site.point);
    if (area == nullptr || !is_solid_building(area->tags) || site.ways.size() > 1) return false;
    return std::ranges::all_of(site.ways, [](const auto& user) {
      return user.second == 0 || user.second + 1 == user.first->line->nodes.size();
    });
  }

  /// Each turnstile's own fences close the rest of its share of the span.
  void add_turnstiles(const Span& span, const MappedGate& gate) {
    constexpr float lane_pitch = 1;
    constexpr float rounding = 0.02F;
    const float width = span.line.length();
    const int lanes = std::max(floor_to_int(width / lane_pitch + rounding), 1);
    for (int lane = 0; lane < lanes; ++lane) {
      const Vec2 point =
          span.line.at((static_cast<float>(lane) + 0.5F) / static_cast<float>(lanes));
      draft_.city.props.push_back({Prop::Role::smart_object,
                                   "turnstile",
                                   std::string(gate.node->tags["name"]),
                                   {point, span.level},
                                   degrees_of(-span.forward()),
                                   {{"width", width / static_cast<float>(lanes)}}});
    }
  }

  const Map& map_;
  CrossSections& sections_;
  CityDraft& draft_;
  BoxIndex area_index_ = BoxIndex::of(map_.areas, shape_bounds);
  std::map<OsmId, MappedGate> gates_;
  std::vector<Span> spans_;
};

}  // namespace

std::vector<Span> draft_gates(const Map& map, std::span<const Way> ways, CrossSections& sections,
                              CityDraft& draft) {
  return GateDrafter(map, sections, draft).draft(ways);
}

}  // namespace throng::city
