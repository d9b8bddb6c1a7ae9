#include "crowd/traffic/network/conflicts.h"

#include "agentlib/interaction/hazard.h"

namespace throng::traffic {
namespace {

/// The area that a vehicle sweeps while its centre is in a short span.
struct SweptArea {
  Span span;
  OrientedBox area;
  float radius = 0;
  float z = 0;
};

std::vector<SweptArea> swept_areas_on(const Track& track, VehicleKind kind, const Box& within) {
  constexpr float max_step_length = 0.75F;
  constexpr float max_step_bend = 0.08F;
  constexpr float margin = 0.05F;
  const Vec2 half = vehicle_type_of(kind).half_size();
  std::vector<SweptArea> swept_areas;
  for (std::size_t index = 1; index < track.points.size(); ++index) {
    const TrackPoint& first = track.points[index - 1];
    const TrackPoint& last = track.points[index];
    if (!Segment{first.point, last.point}.bounds().overlaps(within)) continue;
    const float metres = last.along - first.along;
    const float bend = distance(first.heading, last.heading);
    const float steps = std::floor(std::max(metres / max_step_length, bend / max_step_bend)) + 1;
    const Vec2 half_step = (last.point - first.point) / (2 * steps);
    const float swing = bend / (2 * steps);
    for (float step = 0; step < steps; ++step) {
      const Span span{first.along + metres * (step / steps),
                      first.along + metres * ((step + 1) / steps)};
      if (!within.contains(lerp(first.point, last.point, (step + 0.5F) / steps))) continue;
      const TrackPoint middle = track.at((span.from + span.to) / 2);
      const Vec2 padding{std::abs(dot(middle.heading, half_step)) + half.y * swing + margin,
                         std::abs(cross(middle.heading, half_step)) + half.x * swing + margin};
      swept_areas.push_back(
          {span, {middle.point, middle.heading, half + padding}, length(half + padding), middle.z});
    }
  }
  return swept_areas;
}

/// Groups a track's swept areas into stretches, so that two long tracks need no test of each pair.
class Stretches {
 public:
  explicit Stretches(std::span<const SweptArea> areas) {
    const auto size = static_cast<std::size_t>(std::sqrt(static_cast<float>(areas.size()))) + 8;
    while (!areas.empty()) {
      Stretch& stretch = stretches_.emplace_back();
      stretch.areas = areas.first(std::min(size, areas.size()));
      areas = areas.subspan(stretch.areas.size());
      for (const SweptArea& swept : stretch.areas) {
        stretch.bounds.add(reach_of(swept));
      }
    }
  }

  /// Visits, in order, at least those that can overlap `swept`.
  void for_each_near(const SweptArea& swept, const auto& visit) const {
    const Box reach = reach_of(swept);
    for (const Stretch& stretch : stretches_) {
      if (stretch.bounds.overlaps(reach)) std::ranges::for_each(stretch.areas, visit);
    }
  }

 private:
  struct Stretch {
    std::span<const SweptArea> areas;
    Box bounds;
  };

  static Box reach_of(const SweptArea& swept) {
    constexpr float rounding = 0.1F;
    return Box::around(swept.area.centre, swept.radius + rounding);
  }

  std::vector<Stretch> stretches_;
};

/// The shortest distance from the end of `from` to the start of `to`; infinite beyond about `most`.
float metres_between(const LaneNetwork& network, TrackId from, TrackId to, float most) {
  float least = infinity;
  for (const TrackId next : network[from].successors) {
    if (next == to) return 0;
    const float metres = std::max(network[next].length, 0.5F);
    if (metres < most)
      least =
          std::min(least, network[next].length + metres_between(network, next, to, most - metres));
  }
  return least;
}

void merge_spans(std::vector<Span>& spans) {
  std::ranges::sort(spans, {}, &Span::from);
  for (const Span part : std::exchange(spans, {})) {
    if (spans.empty() || spans.back().to < part.from) spans.push_back(part);
    spans.back().to = std::max(spans.back().to, part.to);
  }
}

/// Whether vehicles can reach `to`, which lies shortly after `from`, without driving on `from`.
bool is_joined(const LaneNetwork& network, TrackId from, TrackId to, float most) {
  while (to != from && most > 0 && network[to].predecessors.size() == 1) {
    to = network[to].predecessors.front();
    most -= std::max(network[to].length, 0.5F);
  }
  return to != from;
}

struct TrackPair {
  const LaneNetwork& network;
  TrackId own_id;
  VehicleKind kind;
  TrackId other_id;
  VehicleKind other_kind;
  const Track& own = network[own_id];
  const Track& other = network[other_id];
  /// Two vehicles closer than this along one path are following each other, not in conflict.
  float following_range = bumper_distance(kind, other_kind) + 3;
  float to_other = metres_between(network, own_id, other_id, following_range);
  float from_other = metres_between(network, other_id, own_id, following_range);
  bool joins_ahead = to_other < infinity && is_joined(network, own_id, other_id, following_range);
  bool is_fork = own.is_connector && other.is_connector && own.predecessors == other.predecessors;
  /// A loop can be so tight that a vehicle would touch the one that it follows.
  bool has_loop = own.turns_round || other.turns_round;
  bool shares_a_level = std::ranges::find_first_of(own.levels, other.levels) != own.levels.end();

  void add_conflicts(std::span<const SweptArea> ours, std::span<const SweptArea> theirs,
                     Conflicts& conflicts) const {
    std::vector<Piece> pieces;
    const Stretches stretches(theirs);
    for (const SweptArea& mine : ours) {
      stretches.for_each_near(mine, [&](const SweptArea& swept) {
        if (!overlap(mine, swept)) return;
        if (!has_loop && is_following(mine.span.from, swept.span.from)) {
          if (is_fork) conflicts.diverges_at = std::max(conflicts.diverges_at, mine.span.to);
          // A vehicle that has merged in from another road is closer than car-following allows.
          const bool is_known =
              !conflicts.contested.empty() && conflicts.contested.back().from == mine.span.from;
          if (joins_ahead && !is_known) conflicts.contested.push_back(mine.span);
          return;
        }
        // Conflicts are kept short, so that no vehicle waits for another to clear a long bend.
        constexpr float max_conflict_length = 6;
        if (pieces.empty() || pieces.back().own.to < mine.span.from - 1 ||
            mine.span.from > pieces.back().own.from + max_conflict_length)
          pieces.push_back({mine.span});
        Piece& piece = pieces.back();
        piece.own.to = mine.span.to;
        piece.is_across =
            piece.is_across || has_loop || dot(mine.area.axis, swept.area.axis) < 0.6F;
        piece.theirs.push_back(swept.span);
      });
    }
    // In a bend, the other vehicle can touch this one with its nose and later with its tail. It may
    // stop and wait in between, so that part must not count as a conflict.
    for (Piece& piece : pieces) {
      merge_spans(piece.theirs);
      for (const Span span : piece.theirs) {
        conflicts.all.push_back({piece.own, other_id, other_kind, span, piece.is_across});
      }
    }
  }

 private:
  struct Piece {
    Span own;
    std::vector<Span> theirs;
    bool is_across = false;
  };
  bool overlap(const SweptArea& a, const SweptArea& b) const {
    return distance_squared(a.area.centre, b.area.centre) < square(a.radius + b.radius) &&
           (shares_a_level || std::abs(a.z - b.z) < agentlib::Hazard::max_height_difference) &&
           a.area.overlaps(b.area);
  }

  bool is_following(float mine, float theirs) const {
    return own.length - mine + to_other + theirs < following_range ||
           other.length - theirs + from_other + mine < following_range ||
           ((is_fork || &own == &other) && std::abs(mine - theirs) < following_range);
  }
};

}  // namespace

Conflicts ConflictTable::compute(TrackId id, VehicleKind kind) const {
  constexpr float slack = 2;
  const Track& track = network_[id];
  const float own_reach = length(vehicle_type_of(kind).half_size()) + slack;
  const std::vector<SweptArea> swept_areas = swept_areas_on(track, kind, track.bounds.grown(1));
  Conflicts conflicts;
  std::vector<SweptArea> near;
  for (const TrackId other :
       network_.tracks_near(track.bounds.grown(own_reach + network_.longest_vehicle() / 2 + 1))) {
    for (const VehicleKind other_kind : city::vehicle_kinds) {
      // A lane can cross itself, for example in a spiral tunnel, and so can a loop.
      if ((other == id && track.is_connector && !track.turns_round) ||
          !has_mode(network_[other].travel_modes, vehicle_type_of(other_kind).travel_mode))
        continue;
      const float reach = own_reach + length(vehicle_type_of(other_kind).half_size());
      const Box within = network_[other].bounds.grown(reach);
      near.clear();
      const auto is_near = [&](const SweptArea& one) { return within.contains(one.area.centre); };
      std::ranges::copy_if(swept_areas, std::back_inserter(near), is_near);
      if (near.empty()) continue;
      const auto theirs = swept_areas_on(network_[other], other_kind, track.bounds.grown(reach));
      TrackPair{network_, id, kind, other, other_kind}.add_conflicts(near, theirs, conflicts);
    }
  }
  for (const Conflict& conflict : conflicts.all) {
    conflicts.contested.push_back(conflict.own);
    if (conflict.is_across) conflicts.crossed.push_back(conflict.own);
  }
  merge_spans(conflicts.contested);
  merge_spans(conflicts.crossed);
  return conflicts;
}

}  // namespace throng::traffic
