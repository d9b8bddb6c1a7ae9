#include "crowd/traffic/conflicts.h"

#include "agentlib/hazard.h"

namespace throng::traffic {
namespace {

/// The area that a vehicle sweeps while its centre is in a short span.
struct Print {
  Span span;
  Oblong area;
  float radius = 0;
  float z = 0;
};

std::vector<Print> prints_on(const Track& track, Traveller kind, const Box& within) {
  constexpr float longest_step = 0.75F;
  constexpr float sharpest_step = 0.08F;
  constexpr float margin = 0.05F;
  const Vec2 half = build_of(kind).half();
  std::vector<Print> prints;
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
      const Span span{first.along + metres * (step / steps),
                      first.along + metres * ((step + 1) / steps)};
      if (!within.contains(between(first.point, last.point, (step + 0.5F) / steps))) continue;
      const Knot middle = track.at((span.from + span.to) / 2);
      const Vec2 more{std::abs(dot(middle.heading, half_step)) + half.y * swing + margin,
                      std::abs(cross(middle.heading, half_step)) + half.x * swing + margin};
      prints.push_back(
          {span, {middle.point, middle.heading, half + more}, length(half + more), middle.z});
    }
  }
  return prints;
}

/// The shortest distance from the end of `from` to the start of `to`; infinite beyond about `most`.
float metres_between(const Network& network, TrackId from, TrackId to, float most) {
  float least = infinity;
  for (const TrackId next : network[from].onward) {
    if (next == to) return 0;
    const float metres = std::max(network[next].length, 0.5F);
    if (metres < most)
      least =
          std::min(least, network[next].length + metres_between(network, next, to, most - metres));
  }
  return least;
}

void unite(std::vector<Span>& spans) {
  std::ranges::sort(spans, {}, &Span::from);
  for (const Span part : std::exchange(spans, {})) {
    if (spans.empty() || spans.back().to < part.from) spans.push_back(part);
    spans.back().to = std::max(spans.back().to, part.to);
  }
}

/// Whether vehicles can reach `to`, which lies shortly after `from`, without driving on `from`.
bool is_joined(const Network& network, TrackId from, TrackId to, float most) {
  while (to != from && most > 0 && network[to].backward.size() == 1) {
    to = network[to].backward.front();
    most -= std::max(network[to].length, 0.5F);
  }
  return to != from;
}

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
        joins_ahead_(to_other_ < infinity && is_joined(network, own, other, close_)),
        is_fork_(own_.is_connector && other_.is_connector && own_.backward == other_.backward),
        shares_a_level_(std::ranges::find_first_of(own_.levels, other_.levels) !=
                        own_.levels.end()) {}

  void add_conflicts(std::span<const Print> own, std::span<const Print> theirs,
                     Conflicts& conflicts) const {
    std::vector<Piece> pieces;
    for (const Print& mine : own) {
      for (const Print& print : theirs) {
        if (!touch(mine, print)) continue;
        if (is_in_line(mine.span.from, print.span.from)) {
          if (is_fork_) conflicts.parts_at = std::max(conflicts.parts_at, mine.span.to);
          // A vehicle that has merged in from another road is closer than car-following allows.
          const bool is_known =
              !conflicts.contested.empty() && conflicts.contested.back().from == mine.span.from;
          if (joins_ahead_ && !is_known) conflicts.contested.push_back(mine.span);
          continue;
        }

        // Conflicts are kept short, so that no vehicle waits for another to clear a long bend.
        constexpr float longest = 6;
        if (pieces.empty() || pieces.back().own.to < mine.span.from - 1 ||
            mine.span.from > pieces.back().own.from + longest)
          pieces.push_back({mine.span});
        Piece& piece = pieces.back();
        piece.own.to = mine.span.to;
        piece.is_across = piece.is_across || dot(mine.area.axis, print.area.axis) < 0.6F;
        piece.theirs.push_back(print.span);
      }
    }
    // In a bend, the other vehicle can touch this one with its nose and later with its tail. It may
    // stop and wait in between, so that part must not count as a conflict.
    for (Piece& piece : pieces) {
      unite(piece.theirs);
      for (const Span span : piece.theirs) {
        conflicts.all.push_back({piece.own, other_id_, other_kind_, span, piece.is_across});
      }
    }
  }

 private:
  struct Piece {
    Span own;
    std::vector<Span> theirs;
    bool is_across = false;
  };
  bool touch(const Print& a, const Print& b) const {
    return distance_squared(a.area.centre, b.area.centre) < square(a.radius + b.radius) &&
           (shares_a_level_ || std::abs(a.z - b.z) < agentlib::Hazard::headroom) &&
           a.area.overlaps(b.area);
  }

  bool is_in_line(float mine, float theirs) const {
    return own_.length - mine + to_other_ + theirs < close_ ||
           other_.length - theirs + from_other_ + mine < close_ ||
           ((is_fork_ || &own_ == &other_) && std::abs(mine - theirs) < close_);
  }

  const Track& own_;
  const Track& other_;
  TrackId other_id_;
  Traveller other_kind_;
  /// Two vehicles closer than this along one path are following each other, not in conflict.
  float close_;
  float to_other_;
  float from_other_;
  bool joins_ahead_;
  bool is_fork_;
  bool shares_a_level_;
};

}  // namespace

Conflicts ConflictTable::find(TrackId id, Traveller kind) const {
  constexpr float slack = 2;
  const Track& track = network_[id];
  const float own_reach = length(build_of(kind).half()) + slack;
  const std::vector<Print> prints = prints_on(track, kind, track.bounds.grown(1));
  Conflicts conflicts;
  std::vector<Print> near;
  for (const TrackId other :
       network_.tracks_near(track.bounds.grown(own_reach + network_.longest_vehicle() / 2 + 1))) {
    for (const Traveller other_kind : vehicle_kinds) {
      // A lane can cross itself, for example in a spiral tunnel.
      if ((other == id && track.is_connector) || !has(network_[other].travellers, other_kind))
        continue;
      const float reach = own_reach + length(build_of(other_kind).half());
      const Box within = network_[other].bounds.grown(reach);
      near.clear();
      std::ranges::copy_if(prints, std::back_inserter(near),
                           [&](const Print& print) { return within.contains(print.area.centre); });
      if (near.empty()) continue;
      Pairing(network_, id, kind, other, other_kind)
          .add_conflicts(near, prints_on(network_[other], other_kind, track.bounds.grown(reach)),
                         conflicts);
    }
  }
  for (const Conflict& conflict : conflicts.all) {
    conflicts.contested.push_back(conflict.own);
    if (conflict.is_across) conflicts.crossed.push_back(conflict.own);
  }
  unite(conflicts.contested);
  unite(conflicts.crossed);
  return conflicts;
}

}  // namespace throng::traffic
