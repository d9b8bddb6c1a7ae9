#include "crowd/traffic/conflicts.h"

#include "agentlib/hazard.h"

namespace throng::traffic {
namespace {

/// All that a vehicle covers while its centre is in a short span.
struct Footprint {
  Span span;
  Oblong area;
  float radius = 0;
  float z = 0;
};

std::vector<Footprint> footprints_on(const Track& track, Traveller kind, const Box& within) {
  constexpr float longest_step = 0.75F;
  constexpr float sharpest_step = 0.08F;
  constexpr float margin = 0.05F;
  const Vec2 half = build_of(kind).half();
  std::vector<Footprint> prints;
  for (std::size_t index = 1; index < track.knots.size(); ++index) {
    const Knot& first = track.knots[index - 1];
    const Knot& last = track.knots[index];
    if (!Segment{first.point, last.point}.bounds().overlaps(within)) continue;
    const float metres = last.along - first.along;
    const float bend = distance(first.heading, last.heading);
    const float steps = std::floor(std::max(metres / longest_step, bend / sharpest_step)) + 1;
    const Vec2 half_step = (last.point - first.point) / (2 * steps);
    const float swing = bend / (2 * steps);
    for (float step = 0; step < steps; ++step) {
      const Span span{first.along + metres * (step / steps), first.along + metres * ((step + 1) / steps)};
      if (!within.contains(between(first.point, last.point, (step + 0.5F) / steps))) continue;
      const Knot middle = track.at((span.from + span.to) / 2);
      const Vec2 more{std::abs(dot(middle.heading, half_step)) + half.y * swing + margin,
                      std::abs(cross(middle.heading, half_step)) + half.x * swing + margin};
      prints.push_back({span, {middle.point, middle.heading, half + more}, length(half + more), middle.z});
    }
  }
  return prints;
}

/// The shortest way from the end of one track to the start of another; infinite if it is long.
float metres_between(const Network& network, TrackId from, TrackId to, float most) {
  float least = infinity;
  for (const TrackId next : network[from].onward) {
    if (next == to) return 0;
    const float metres = std::max(network[next].length, 0.5F);
    if (metres < most)
      least = std::min(least, network[next].length + metres_between(network, next, to, most - metres));
  }
  return least;
}

/// Two tracks, and a kind of vehicle on each.
class Pairing {
 public:
  Pairing(const Network& network, TrackId own, Traveller kind, TrackId other, Traveller other_kind)
      : own_(network[own]),
        other_(network[other]),
        other_id_(other),
        other_kind_(other_kind),
        close_(touching(kind, other_kind) + 3),
        to_other_(metres_between(network, own, other, close_)),
        from_other_(metres_between(network, other, own, close_)),
        is_fork_(own_.is_connector && other_.is_connector && own_.backward == other_.backward),
        shares_a_level_(std::ranges::find_first_of(own_.levels, other_.levels) != own_.levels.end()) {}

  void add_conflicts(std::span<const Footprint> own, std::span<const Footprint> theirs,
                     Conflicts& conflicts) const {
    // The last of each sort, which the next may carry on.
    std::array<std::optional<std::size_t>, 2> open;
    for (const Footprint& mine : own) {
      for (const Footprint& print : theirs) {
        if (!touch(mine, print)) continue;
        const bool in_line = is_in_line(mine.span.from, print.span.from);
        if (in_line && is_fork_) conflicts.parts_at = std::max(conflicts.parts_at, mine.span.to);
        std::optional<std::size_t>& last = open.at(in_line ? 1 : 0);
        if (!last || conflicts.all[*last].own.to < mine.span.from - 1) {
          last = conflicts.all.size();
          conflicts.all.push_back({mine.span, other_id_, other_kind_, print.span, in_line});
        }
        Conflict& conflict = conflicts.all[*last];
        conflict.own.to = mine.span.to;
        conflict.theirs = {std::min(conflict.theirs.from, print.span.from),
                           std::max(conflict.theirs.to, print.span.to)};
      }
    }
  }

 private:
  bool touch(const Footprint& a, const Footprint& b) const {
    return distance_squared(a.area.centre, b.area.centre) < square(a.radius + b.radius) &&
           (shares_a_level_ || std::abs(a.z - b.z) < agentlib::Hazard::headroom) &&
           a.area.overlaps(b.area);
  }

  bool is_in_line(float mine, float theirs) const {
    return own_.length - mine + to_other_ + theirs < close_ ||
           other_.length - theirs + from_other_ + mine < close_ ||
           (is_fork_ && std::abs(mine - theirs) < close_);
  }

  const Track& own_;
  const Track& other_;
  TrackId other_id_;
  Traveller other_kind_;
  /// Two that are in line are never much nearer than this.
  float close_;
  float to_other_;
  float from_other_;
  bool is_fork_;
  bool shares_a_level_;
};

}  // namespace

Conflicts ConflictTable::find(TrackId id, Traveller kind) const {
  constexpr float slack = 2;
  const Track& track = network_[id];
  const float own_reach = length(build_of(kind).half()) + slack;
  const std::vector<Footprint> prints = footprints_on(track, kind, track.bounds.grown(1));
  Conflicts conflicts;
  std::vector<Footprint> near;
  for (const TrackId other : network_.tracks_near(track.bounds.grown(own_reach + network_.longest_vehicle() / 2 + 1))) {
    for (const Traveller other_kind : vehicle_kinds) {
      if (other == id || !has(network_[other].travellers, other_kind)) continue;
      const float reach = own_reach + length(build_of(other_kind).half());
      const Box within = network_[other].bounds.grown(reach);
      near.clear();
      std::ranges::copy_if(prints, std::back_inserter(near),
                           [&](const Footprint& print) { return within.contains(print.area.centre); });
      if (near.empty()) continue;
      Pairing(network_, id, kind, other, other_kind)
          .add_conflicts(near, footprints_on(network_[other], other_kind, track.bounds.grown(reach)), conflicts);
    }
  }
  std::ranges::stable_sort(conflicts.all, {}, [](const Conflict& any) { return any.own.from; });
  for (const Conflict& conflict : conflicts.all) {
    std::vector<Span>& spans = conflicts.contested;
    if (conflict.is_in_line) continue;
    if (spans.empty() || spans.back().to < conflict.own.from) spans.push_back(conflict.own);
    spans.back().to = std::max(spans.back().to, conflict.own.to);
  }
  return conflicts;
}

}  // namespace throng::traffic
