#include "city/import/osm/streets/signals.h"

#include <set>

#include "base/box_index.h"
#include "base/geometry_3d.h"
#include "base/random.h"

namespace throng::city {
namespace {

/// A point where a mapped or inferred crossing meets the centre line of a road.
struct Crosswalk {
  const RoadPiece* piece = nullptr;
  Vec2 point;
  /// The direction in which people walk.
  Vec2 direction;
  /// The tags of the mapped footway, or null for an inferred crossing.
  const Tags* tags = nullptr;
  bool is_marked = false;
  /// The tags that give the crosswalk its signals, or null if it has none.
  const Tags* signals = nullptr;
};

std::vector<Crosswalk> crosswalks_of(std::span<const Way> ways, std::span<const Road> roads,
                                     std::span<const InferredCrossing> inferred) {
  std::map<OsmId, std::pair<Vec2, const Tags*>> footways;
  for (const Way& way : ways) {
    if (way.profile.use == WayUse::road || way.profile.use == WayUse::shared) continue;
    const Line& points = way.line->points;
    for (std::size_t i = 0; i < points.size(); ++i) {
      footways[way.line->nodes[i]] = {unit(tangent_at(points, i)), &way.line->tags};
    }
  }
  std::vector<Crosswalk> crosswalks;
  const std::vector<const RoadPiece*> pieces = carriageways_of(roads);
  for (const RoadPiece* piece : pieces) {
    for (const auto& [node, point] :
         {std::pair{piece->from_node, piece->centre.from}, {piece->to_node, piece->centre.to}}) {
      const auto footway = footways.extract(node);
      if (!footway) continue;
      const auto [direction, tags] = footway.mapped();
      crosswalks.push_back({piece, point, direction, tags, is_painted_crossing(*tags)});
    }
  }
  const auto index = BoxIndex::of(pieces, [](const auto* piece) { return piece->centre.bounds(); });
  // An inferred crossing may span both halves of a dual carriageway.
  for (const auto& [road, across, is_marked] : inferred) {
    for (const std::uint32_t near : index.overlapping(across.bounds().grown(1))) {
      const Segment& centre = pieces[near]->centre;
      const Vec2 more = centre.direction() * 0.05F;
      const auto fraction = across.intersection({centre.from - more, centre.to + more});
      if (!fraction || std::abs(cross(across.direction(), centre.direction())) < 0.7F) continue;
      crosswalks.push_back(
          {pieces[near], across.at(*fraction), across.direction(), nullptr, is_marked});
    }
  }
  return crosswalks;
}

/// Finds each crosswalk's signals and markings. The tags of its node override those of its way.
void apply_node_tags(const Map& map, std::span<Crosswalk> crosswalks) {
  constexpr float junction_radius = 16;
  constexpr float same_crossing = 2.5F;
  const BoxIndex index = BoxIndex::of(map.points, [&](const MapPoint& node) {
    const bool is_relevant =
        node.tags.is("highway", {"traffic_signals", "crossing"}) || node.tags.has("crossing");
    return is_relevant ? Box::around(node.position, junction_radius) : Box();
  });
  for (Crosswalk& crosswalk : crosswalks) {
    const Tags* of_junction = nullptr;
    bool is_denied = crosswalk.tags != nullptr && denies_signals(*crosswalk.tags);
    if (crosswalk.tags != nullptr && shows_signals(*crosswalk.tags))
      crosswalk.signals = crosswalk.tags;
    index.for_each_at(crosswalk.point, [&](std::uint32_t node) {
      const Tags& tags = map.points[node].tags;
      const float separation = distance(map.points[node].position, crosswalk.point);
      const bool is_junction = tags.is("highway", {"traffic_signals"}) && !tags.has("crossing");
      if (separation < same_crossing && shows_signals(tags)) crosswalk.signals = &tags;
      if (separation < same_crossing && denies_signals(tags)) is_denied = true;
      if (separation < junction_radius && is_junction) of_junction = &tags;
      if (separation < 0.5F && tags.has("crossing")) crosswalk.is_marked = !is_unmarked(tags);
    });
    if (crosswalk.signals == nullptr && !is_denied) crosswalk.signals = of_junction;
  }
}

double round_to_decimetre(float metres) {
  return std::round(metres * 10.0) / 10;
}

OrientedBox area_of(const Crosswalk& crosswalk) {
  constexpr float painted_width = 3;
  constexpr float max_skew = 1.5F;
  const Vec2 along = crosswalk.piece->centre.direction();
  const float length = 2 * crosswalk.piece->section.half_width;
  const float skew = std::abs(dot(crosswalk.direction, along)) /
                     std::max(std::abs(cross(crosswalk.direction, along)), 0.01F);
  return {crosswalk.point, left_of(along),
          Vec2{length, painted_width + length * std::min(skew, max_skew)} / 2};
}

/// Duplicates arise where a footway and a cycleway cross side by side, or where two road pieces
/// meet. The one with signals is kept, or else the zebra, or else the wider.
std::vector<Crosswalk> without_duplicates(const std::vector<Crosswalk>& all) {
  constexpr float same_crossing = 2;
  const auto priority_of = [&](std::uint32_t index) {
    return std::tuple(all[index].signals != nullptr, all[index].is_marked,
                      area_of(all[index]).half_size.y, index);
  };
  const BoxIndex near = BoxIndex::of(
      all, [](const Crosswalk& crosswalk) { return Box::around(crosswalk.point, same_crossing); });
  std::vector<Crosswalk> kept;
  for (std::uint32_t index = 0; index < all.size(); ++index) {
    const bool is_duplicate = near.any_at(all[index].point, [&](std::uint32_t other) {
      return other != index && distance(all[other].point, all[index].point) < same_crossing &&
             std::abs(dot(area_of(all[other]).axis, area_of(all[index]).axis)) > 0.7F &&
             priority_of(other) > priority_of(index);
    });
    if (!is_duplicate) kept.push_back(all[index]);
  }
  return kept;
}

Prop light_at(const Crosswalk& crosswalk, Level level) {
  const OrientedBox area = area_of(crosswalk);
  return {Prop::Role::smart_object,
          "traffic_light",
          std::string(crosswalk.piece->line->tags["name"]),
          {crosswalk.point, level},
          degrees_of(area.axis),
          {{"length", round_to_decimetre(2 * area.half_size.x)},
           {"width", round_to_decimetre(2 * area.half_size.y)},
           {"button", crosswalk.signals->has("button_operated") ? 1 : 0}}};
}

/// A relation between two lights of one junction: whether they are green at the same time.
struct PhaseLink {
  /// Links are applied cheapest first, because the links of a junction can contradict each other.
  float cost = 0;
  std::uint32_t light = 0;
  bool is_in_phase = false;

  friend auto operator<=>(const PhaseLink&, const PhaseLink&) = default;
};

// Consecutive lights along a road are in phase, even round a bend, so that traffic does not stop at
// each of them.
std::optional<PhaseLink> phase_link_between(const Prop& from, const Prop& to, std::uint32_t index) {
  constexpr float same_junction = 32;
  constexpr float nearly_across = 0.45F;
  const Vec2 offset = to.position.point - from.position.point;
  const float misalignment = std::max(std::abs(dot(unit(offset), direction_of(from.heading))),
                                      std::abs(dot(unit(offset), direction_of(to.heading))));
  if (misalignment < nearly_across)
    return PhaseLink{length(offset) * (1 + misalignment), index, true};
  if (length(offset) > same_junction) return std::nullopt;
  const float alignment = std::abs(dot(direction_of(from.heading), direction_of(to.heading)));
  return PhaseLink{300 + length(offset) - 200 * std::abs(alignment - 0.7F), index,
                   alignment > 0.7F};
}

/// Gives each light an offset and a stage. The first light of each junction sets the timing.
void coordinate_lights(std::vector<Prop>& lights) {
  constexpr float same_block = 55;
  constexpr std::uint32_t max_offset = 60;
  const BoxIndex index = BoxIndex::of(
      lights, [](const Prop& light) { return Box::around(light.position.point, same_block); });
  for (std::uint32_t first = 0; first < lights.size(); ++first) {
    const double offset = Random(0, first, 0, "signal offset").below(max_offset);
    // In `open`, each link's phase is relative to the first light.
    for (std::set<PhaseLink> open{{0, first, true}}; !open.empty();) {
      const PhaseLink phase_link = open.extract(open.begin()).value();
      Prop& light = lights[phase_link.light];
      if (!light.settings.emplace("offset", offset).second) continue;
      light.settings["stage"] = phase_link.is_in_phase ? 1 : 2;
      index.for_each_at(light.position.point, [&](std::uint32_t other) {
        if (const auto next = phase_link_between(light, lights[other], other))
          open.insert({next->cost, other, next->is_in_phase == phase_link.is_in_phase});
      });
    }
  }
}

}  // namespace

void draft_crossings_for_traffic(const Map& map, std::span<const Way> ways,
                                 std::span<const Road> roads,
                                 std::span<const InferredCrossing> inferred, City& city) {
  const Level level = ways.front().level;
  std::vector<Crosswalk> crosswalks = crosswalks_of(ways, roads, inferred);
  apply_node_tags(map, crosswalks);
  std::vector<Prop> lights;
  for (const Crosswalk& crosswalk : without_duplicates(crosswalks)) {
    city.roads.crossings.push_back({area_of(crosswalk), level, crosswalk.is_marked});
    if (crosswalk.signals != nullptr) lights.push_back(light_at(crosswalk, level));
  }
  coordinate_lights(lights);
  std::ranges::move(lights, std::back_inserter(city.props));
}

}  // namespace throng::city
