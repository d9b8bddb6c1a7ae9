#include "agentlib/formation.h"

#include <numbers>
#include <queue>
#include <set>

namespace throng::agentlib {
namespace {

/// Rotates a direction anticlockwise by up to a third of a circle. Taylor series replace the
/// library's sine and cosine, whose results vary by host.
Vec2 turned(Vec2 direction, float radians) {
  float cosine = 1;
  float sine = 1;
  for (const float term : {10.0F, 8.0F, 6.0F, 4.0F, 2.0F}) {
    cosine = 1 - cosine * square(radians) / (term * (term - 1));
    sine = 1 - sine * square(radians) / (term * (term + 1));
  }
  return unit(direction * cosine + left_of(direction) * (sine * radians));
}

/// The direction that a line faces: towards its focus, or else towards arriving people.
Vec2 front_of(const Formation& formation, const Venue& venue) {
  const Vec2 to_focus = formation.focus ? unit(*formation.focus - venue.anchor.point) : Vec2{};
  return to_focus == Vec2{} ? -venue.approach : to_focus;
}

class Layout {
 public:
  Layout(const Formation& formation, const Venue& venue, const city::Atlas& atlas)
      : formation_(formation), venue_(venue), anchor_(venue.anchor.point), atlas_(atlas) {}

  /// Fills a row from the middle outwards, and starts another behind it on reaching the walls.
  std::vector<Vec2> line(std::size_t count) const {
    const Vec2 front = front_of(formation_, venue_);
    const Vec2 along = right_of(front) * formation_.spacing;
    std::vector<Vec2> spots;
    for (Vec2 middle = anchor_; spots.size() < count;) {
      spots.push_back(middle);
      Vec2 right = middle;
      Vec2 left = middle;
      for (bool has_grown = true; has_grown && spots.size() < count;) {
        has_grown = step_on(right, along, spots);
        has_grown = step_on(left, -along, spots) || has_grown;
      }
      const Vec2 behind = middle - front * formation_.spacing;
      if (!can_step(middle, behind)) break;
      middle = behind;
    }
    return spots;
  }

  /// Extends back against the approach direction, and bends where it meets a wall or itself.
  std::vector<Vec2> queue(std::size_t count) const {
    constexpr float eighth = std::numbers::pi_v<float> / 4;
    constexpr std::array bends{0.0F, eighth, -eighth, 2 * eighth, -2 * eighth};
    constexpr std::ptrdiff_t most_compared = 500;
    std::vector<Vec2> spots{anchor_};
    for (Vec2 back = -venue_.approach; spots.size() < count;) {
      const auto* const bend = std::find_if(bends.begin(), bends.end(), [&](float radians) {
        const Vec2 next = spots.back() + turned(back, radians) * formation_.spacing;
        return can_step(spots.back(), next) &&
               std::none_of(
                   spots.end() - std::min(std::ssize(spots), most_compared), spots.end(),
                   [&](Vec2 spot) { return distance(spot, next) < 0.9F * formation_.spacing; });
      });
      if (bend == bends.end()) break;
      back = turned(back, *bend);
      spots.push_back(spots.back() + back * formation_.spacing);
    }
    return spots;
  }

  /// Fills concentric rings, each from its far side round to the side where people arrive.
  std::vector<Vec2> circle(std::size_t count, std::size_t expected) const {
    constexpr float full_turn = 2 * std::numbers::pi_v<float>;
    constexpr std::size_t added_per_ring = 6;
    constexpr float least_radius = 0.6F;
    constexpr int most_empty_rings = 2;
    std::vector<Vec2> spots;
    std::size_t seats = std::max<std::size_t>(expected, 2);
    float radius =
        std::max(static_cast<float>(seats) * formation_.spacing / full_turn, least_radius);
    for (int empty_rings = 0; spots.size() < count && empty_rings < most_empty_rings;) {
      const std::size_t before = spots.size();
      const float half_step = full_turn / static_cast<float>(2 * seats);
      std::array ends{venue_.approach, venue_.approach};
      for (std::size_t seat = 0; seat < seats; ++seat) {
        Vec2& end = ends[seat % 2];
        const float radians = seat % 2 == 0 ? -half_step : half_step;
        if (seat > 0) end = turned(turned(end, radians), radians);
        if (can_step(anchor_, anchor_ + end * radius)) spots.push_back(anchor_ + end * radius);
      }
      empty_rings += static_cast<int>(spots.size() == before);
      seats += added_per_ring;
      radius += formation_.spacing;
    }
    return spots;
  }

  /// Fills a hexagonal grid outwards from the spot that is nearest to `centre`.
  std::vector<Vec2> spread(std::size_t count, Vec2 centre) const {
    constexpr std::size_t scouted = 400;
    Cell first{};
    if (centre != anchor_) {
      const std::vector<Cell> cells = flood({}, scouted, centre);
      first = *std::min_element(cells.begin(), cells.end(), [&](Cell a, Cell b) {
        return remoteness(a, centre) < remoteness(b, centre);
      });
    }
    std::vector<Vec2> spots;
    for (const Cell& cell : flood(first, count, centre)) {
      spots.push_back(point_of(cell));
    }
    return spots;
  }

 private:
  using Cell = std::pair<int, int>;

  bool can_step(Vec2 from, Vec2 to) const {
    const Level level = venue_.anchor.level;
    return is_in_range(to) && atlas_.has_standing_room({to, level}) &&
           atlas_.walls(level).is_clear({from, to});
  }

  bool step_on(Vec2& from, Vec2 stride, std::vector<Vec2>& spots) const {
    if (!can_step(from, from + stride)) return false;
    from += stride;
    spots.push_back(from);
    return true;
  }

  /// The grid's rows run perpendicular to the direction that people face.
  Vec2 point_of(Cell cell) const {
    constexpr float row_height = std::numbers::sqrt3_v<float> / 2;
    const Vec2 front = front_of(formation_, venue_);
    const auto row = static_cast<float>(cell.second);
    const Vec2 offset =
        right_of(front) * (static_cast<float>(cell.first) + row / 2) + front * (row * row_height);
    return anchor_ + offset * formation_.spacing;
  }

  std::pair<bool, float> remoteness(Cell cell, Vec2 centre) const {
    const Vec2 point = point_of(cell);
    const bool is_outside =
        venue_.place && !atlas_.city().places[venue_.place].shape.contains(point);
    return {is_outside, distance(point, is_outside ? anchor_ : centre)};
  }

  std::vector<Cell> flood(Cell first, std::size_t count, Vec2 centre) const {
    constexpr std::array<Cell, 6> around{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {-1, 1}, {1, -1}}};
    using Entry = std::pair<std::pair<bool, float>, Cell>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> frontier;
    frontier.emplace(remoteness(first, centre), first);
    std::set seen{first};
    std::vector<Cell> cells;
    while (!frontier.empty() && cells.size() < count) {
      const Cell cell = cells.emplace_back(frontier.top().second);
      frontier.pop();
      for (const auto& [along, across] : around) {
        const Cell next{cell.first + along, cell.second + across};
        if (seen.contains(next) || !can_step(point_of(cell), point_of(next))) continue;
        seen.insert(next);
        frontier.emplace(remoteness(next, centre), next);
      }
    }
    return cells;
  }

  const Formation& formation_;
  const Venue& venue_;
  Vec2 anchor_;
  const city::Atlas& atlas_;
};

}  // namespace

std::vector<Vec2> lay_out(const Formation& formation, const Venue& venue, std::size_t count,
                          std::size_t expected, const city::Atlas& atlas) {
  const Layout layout(formation, venue, atlas);
  std::vector<Vec2> spots;
  switch (formation.kind) {
    case Formation::Kind::spread: return layout.spread(count, venue.anchor.point);
    case Formation::Kind::face:
      // An audience fills its place from the front.
      return layout.spread(
          count, venue.place ? formation.focus.value_or(venue.anchor.point) : venue.anchor.point);
    case Formation::Kind::line: spots = layout.line(count); break;
    case Formation::Kind::queue: spots = layout.queue(count); break;
    case Formation::Kind::circle: spots = layout.circle(count, expected); break;
  }
  if (spots.size() < count) {
    const std::vector<Vec2> rest = layout.spread(count, venue.anchor.point);
    spots.insert(spots.end(), rest.begin(), rest.end());
  }
  return spots;
}

Vec2 facing_in(const Formation& formation, const Venue& venue, std::span<const Vec2> spots,
               std::size_t index) {
  using Kind = Formation::Kind;
  if (formation.kind == Kind::queue && index > 0) return unit(spots[index - 1] - spots[index]);
  if (formation.focus) return unit(*formation.focus - spots[index]);
  switch (formation.kind) {
    case Kind::queue: return venue.approach;
    case Kind::line: return front_of(formation, venue);
    case Kind::circle: return unit(venue.anchor.point - spots[index]);
    case Kind::spread:
    case Kind::face: break;
  }
  return {};
}

}  // namespace throng::agentlib
