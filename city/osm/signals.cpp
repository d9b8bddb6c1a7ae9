#include "city/osm/signals.h"

#include <set>

#include "base/box_index.h"
#include "base/random.h"
#include "base/space.h"

namespace throng::city {
namespace {

bool shows_signals(const Tags& tags) {
  return tags.is("crossing", {"traffic_signals", "pelican", "toucan"}) ||
         tags.has("crossing:signals") ||
         (tags.is("highway", {"traffic_signals"}) && tags.has("crossing"));
}

bool denies_signals(const Tags& tags) {
  return tags.is("crossing", {"uncontrolled", "unmarked", "zebra", "marked", "informal"}) ||
         tags.is("crossing:signals", {"no"});
}

/// A point where a mapped or inferred crossing meets the centre line of a road.
struct Passage {
  const Road* road = nullptr;
  const RoadPiece* piece = nullptr;
  Vec2 point;
  /// The direction in which people walk.
  Vec2 course;
  /// The tags of the mapped footway, or null for an inferred crossing.
  const Tags* tags = nullptr;
  bool is_marked = false;
};

std::vector<Passage> mapped_passages(std::span<const Way> ways, std::span<const Road> roads) {
  std::map<OsmId, std::pair<Vec2, const Tags*>> footways;
  for (const Way& way : ways) {
    if (way.profile.use == WayUse::road || way.profile.use == WayUse::shared) continue;
    const Line& points = way.line->points;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Vec2 course =
          points[std::min(i + 1, points.size() - 1)] - points[std::max<std::size_t>(i, 1) - 1];
      footways[way.line->nodes[i]] = {unit(course), &way.line->tags};
    }
  }
  std::vector<Passage> passages;
  for (const Road& road : roads) {
    for (const RoadPiece& piece : road.pieces) {
      for (const auto& [node, point] :
           {std::pair{piece.from_node, piece.centre.from}, {piece.to_node, piece.centre.to}}) {
        const auto footway = footways.find(node);
        if (footway == footways.end() || piece.section.is_shared) continue;
        passages.push_back({&road, &piece, point, footway->second.first, footway->second.second,
                            is_painted_crossing(*footway->second.second)});
        footways.erase(footway);
      }
    }
  }
  return passages;
}

std::vector<Passage> passages_of(std::span<const Way> ways, std::span<const Road> roads,
                                 std::span<const Crossing> inferred) {
  std::vector<Passage> passages = mapped_passages(ways, roads);
  std::vector<std::pair<const Road*, const RoadPiece*>> pieces;
  for (const Road& road : roads) {
    for (const RoadPiece& piece : road.pieces) {
      if (!piece.section.is_shared) pieces.emplace_back(&road, &piece);
    }
  }
  const BoxIndex index =
      BoxIndex::of(pieces, [](const auto& entry) { return entry.second->centre.bounds(); });
  // An inferred crossing may span both halves of a dual carriageway.
  for (const Crossing& crossing : inferred) {
    for (const std::uint32_t near : index.overlapping(crossing.across.bounds().grown(1))) {
      const auto [road, piece] = pieces[near];
      const Vec2 more = piece->centre.direction() * 0.05F;
      const auto share =
          crossing.across.crossing({piece->centre.from - more, piece->centre.to + more});
      if (!share || std::abs(cross(crossing.across.direction(), piece->centre.direction())) < 0.7F)
        continue;
      passages.push_back({road, piece, crossing.across.at(*share), crossing.across.direction(),
                          nullptr, crossing.is_marked});
    }
  }
  return passages;
}

/// An index of the map's nodes that have signal or crossing tags.
class SignalNodes {
 public:
  explicit SignalNodes(const Map& map) {
    for (const MapPoint& point : map.points) {
      if (point.tags.is("highway", {"traffic_signals", "crossing"}) || point.tags.has("crossing"))
        nodes_.push_back(&point);
    }
    index_ = BoxIndex::of(
        nodes_, [](const MapPoint* node) { return Box::around(node->position, junction_radius); });
  }

  /// Returns the tags that give a crosswalk its signals, or null if it has none.
  const Tags* signals_at(const Passage& passage) const {
    constexpr float same_crossing = 2.5F;
    const Tags* own = nullptr;
    const Tags* of_junction = nullptr;
    bool is_denied = passage.tags != nullptr && denies_signals(*passage.tags);
    index_.for_each_at(passage.point, [&](std::uint32_t index) {
      const MapPoint& node = *nodes_[index];
      const float apart = distance(node.position, passage.point);
      if (apart < same_crossing && shows_signals(node.tags)) own = &node.tags;
      if (apart < same_crossing && denies_signals(node.tags)) is_denied = true;
      if (apart < junction_radius && node.tags.is("highway", {"traffic_signals"}) &&
          !node.tags.has("crossing"))
        of_junction = &node.tags;
    });
    if (own != nullptr) return own;
    if (passage.tags != nullptr && shows_signals(*passage.tags)) return passage.tags;
    return is_denied ? nullptr : of_junction;
  }

  /// The tags of the crossing's node take precedence over those of its way.
  bool is_zebra(const Passage& passage) const {
    bool is_marked = passage.is_marked;
    index_.for_each_at(passage.point, [&](std::uint32_t index) {
      const MapPoint& node = *nodes_[index];
      if (distance(node.position, passage.point) < 0.5F && node.tags.has("crossing"))
        is_marked = !is_unmarked(node.tags);
    });
    return is_marked;
  }

 private:
  static constexpr float junction_radius = 16;

  std::vector<const MapPoint*> nodes_;
  BoxIndex index_;
};

double to_a_decimetre(float metres) {
  return std::round(metres * 10.0) / 10;
}

Oblong area_of(const Passage& passage) {
  constexpr float painted_width = 3;
  constexpr float most_skew = 1.5F;
  const Vec2 along = passage.piece->centre.direction();
  const float length = 2 * passage.piece->section.half_width;
  const float skew = std::abs(dot(passage.course, along)) /
                     std::max(std::abs(cross(passage.course, along)), 0.01F);
  return {passage.point, left_of(along),
          Vec2{length, painted_width + length * std::min(skew, most_skew)} / 2};
}

/// Duplicates arise where a footway and a cycleway cross side by side, or where two road pieces
/// meet. The one with signals is kept, or else the zebra, or else the wider.
std::vector<Passage> without_twins(const std::vector<Passage>& all, const SignalNodes& nodes) {
  constexpr float same_crossing = 2;
  const auto merit_of = [&](std::uint32_t index) {
    return std::tuple(nodes.signals_at(all[index]) != nullptr, nodes.is_zebra(all[index]),
                      area_of(all[index]).half.y, index);
  };
  const BoxIndex near = BoxIndex::of(
      all, [](const Passage& passage) { return Box::around(passage.point, same_crossing); });
  std::vector<Passage> kept;
  for (std::uint32_t index = 0; index < all.size(); ++index) {
    bool is_outdone = false;
    near.for_each_at(all[index].point, [&](std::uint32_t other) {
      is_outdone =
          is_outdone ||
          (other != index && distance(all[other].point, all[index].point) < same_crossing &&
           std::abs(dot(area_of(all[other]).axis, area_of(all[index]).axis)) > 0.7F &&
           merit_of(other) > merit_of(index));
    });
    if (!is_outdone) kept.push_back(all[index]);
  }
  return kept;
}

Prop light_at(const Passage& passage, const Tags& tags, Level level) {
  const Oblong area = area_of(passage);
  return {Prop::Role::smart_object,
          "traffic_light",
          std::string(passage.road->line->tags["name"]),
          {passage.point, level},
          degrees_of(area.axis),
          {{"length", to_a_decimetre(2 * area.half.x)},
           {"width", to_a_decimetre(2 * area.half.y)},
           {"button", tags.has("button_operated") ? 1 : 0}}};
}

/// A relation between two lights of one junction: whether they are green at the same time.
struct Tie {
  /// Links are applied cheapest first, because the links of a junction can contradict each other.
  float doubt = 0;
  std::uint32_t light = 0;
  bool is_in_step = false;

  friend auto operator<=>(const Tie&, const Tie&) = default;
};

// Consecutive lights along a road are in phase, even round a bend, so that traffic does not stop at
// each of them.
std::optional<Tie> tie_between(const Prop& from, const Prop& to, std::uint32_t index) {
  constexpr float same_junction = 32;
  constexpr float nearly_across = 0.45F;
  const Vec2 apart = to.position.point - from.position.point;
  const float askew = std::max(std::abs(dot(unit(apart), direction_of(from.heading))),
                               std::abs(dot(unit(apart), direction_of(to.heading))));
  if (askew < nearly_across) return Tie{length(apart) * (1 + askew), index, true};
  if (length(apart) > same_junction) return std::nullopt;
  const float alike = std::abs(dot(direction_of(from.heading), direction_of(to.heading)));
  return Tie{300 + length(apart) - 200 * std::abs(alike - 0.7F), index, alike > 0.7F};
}

/// Gives each light an offset and a stage. The first light of each junction sets the timing.
void coordinate(std::vector<Prop>& lights) {
  constexpr float same_block = 55;
  constexpr std::uint32_t longest_offset = 60;
  const BoxIndex index = BoxIndex::of(
      lights, [](const Prop& light) { return Box::around(light.position.point, same_block); });
  for (std::uint32_t first = 0; first < lights.size(); ++first) {
    const double offset = Random(0, first, 0, "signal offset").below(longest_offset);
    // In `open`, each link's phase is relative to the first light.
    for (std::set<Tie> open{{0, first, true}}; !open.empty();) {
      const Tie tie = open.extract(open.begin()).value();
      Prop& light = lights[tie.light];
      if (!light.settings.emplace("offset", offset).second) continue;
      light.settings["stage"] = tie.is_in_step ? 1 : 2;
      index.for_each_at(light.position.point, [&](std::uint32_t other) {
        if (const auto next = tie_between(light, lights[other], other))
          open.insert({next->doubt, other, next->is_in_step == tie.is_in_step});
      });
    }
  }
}

}  // namespace

void plan_crossings_for_traffic(const Map& map, std::span<const Way> ways,
                                std::span<const Road> roads, std::span<const Crossing> inferred,
                                City& city) {
  const SignalNodes nodes(map);
  std::vector<Prop> lights;
  for (const Passage& passage : without_twins(passages_of(ways, roads, inferred), nodes)) {
    city.roads.crossings.push_back({area_of(passage), ways.front().level, nodes.is_zebra(passage)});
    if (const Tags* tags = nodes.signals_at(passage))
      lights.push_back(light_at(passage, *tags, ways.front().level));
  }
  coordinate(lights);
  std::ranges::move(lights, std::back_inserter(city.props));
}

}  // namespace throng::city
