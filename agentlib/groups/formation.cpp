#include "agentlib/groups/formation.h"

#include <numbers>
#include <queue>
#include <set>

#include "agentlib/groups/queue_layout.h"
#include "city/model/closed_ground.h"

namespace throng::agentlib {
namespace {

/// Rotates a direction anticlockwise by up to a third of a circle. Taylor series replace the
/// library's sine and cosine, whose results vary by host.
Vec2 rotated_by_radians(Vec2 direction, float radians) {
  float cosine = 1;
  float sine = 1;
  for (const float term : {10.0F, 8.0F, 6.0F, 4.0F, 2.0F}) {
    cosine = 1 - cosine * square(radians) / (term * (term - 1));
    sine = 1 - sine * square(radians) / (term * (term + 1));
  }
  return unit(direction * cosine + left_of(direction) * (sine * radians));
}

/// The direction that a line faces: towards its focus, or else towards arriving people.
Vec2 front_of(const Formation& formation, const FormationSite& site) {
  const Vec2 to_focus = formation.focus ? unit(*formation.focus - site.anchor.point) : Vec2{};
  return to_focus == Vec2{} ? -site.approach : to_focus;
}

class FormationLayout {
 public:
  FormationLayout(const Formation& formation, const FormationSite& site, const city::Atlas& atlas)
      : formation_(formation), site_(site), atlas_(atlas) {}

  /// Fills a row from the middle outwards, and starts another behind it on reaching the walls.
  std::vector<Vec2> line(std::size_t count) const {
    const Vec2 along = right_of(front_) * formation_.spacing;
    std::vector<Vec2> spots;
    const auto extend = [&](Vec2& end, Vec2 offset) {
      if (!can_step(end, end + offset)) return false;
      spots.push_back(end += offset);
      return true;
    };
    for (Vec2 middle = anchor_; spots.size() < count;) {
      spots.push_back(middle);
      Vec2 right = middle;
      Vec2 left = middle;
      for (bool has_grown = true; has_grown && spots.size() < count;) {
        has_grown = extend(right, along);
        has_grown = extend(left, -along) || has_grown;
      }
      const Vec2 behind = middle - front_ * formation_.spacing;
      if (!can_step(middle, behind)) break;
      middle = behind;
    }
    return spots;
  }

  /// Fills concentric rings, each from its far side round to the side where people arrive.
  std::vector<Vec2> circle(std::size_t count, std::size_t expected) const {
    constexpr float full_turn = 2 * std::numbers::pi_v<float>;
    constexpr std::size_t added_per_ring = 6;
    constexpr float min_radius = 0.6F;
    constexpr int max_empty_rings = 2;
    std::vector<Vec2> spots;
    // A ring with more seats would lie wholly outside any city.
    constexpr std::size_t max_seats = 600'000;
    std::size_t seats = std::clamp<std::size_t>(expected, 2, max_seats);
    float radius = std::max(static_cast<float>(seats) * formation_.spacing / full_turn, min_radius);
    for (int empty_rings = 0; spots.size() < count && empty_rings < max_empty_rings;) {
      const std::size_t before = spots.size();
      const float half_step = full_turn / static_cast<float>(2 * seats);
      std::array ends{site_.approach, site_.approach};
      for (std::size_t seat = 0; seat < seats; ++seat) {
        Vec2& end = ends[seat % 2];
        const float radians = seat % 2 == 0 ? -half_step : half_step;
        if (seat > 0) end = rotated_by_radians(rotated_by_radians(end, radians), radians);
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
    constexpr std::size_t max_cells_searched = 400;
    Cell first{};
    if (centre != anchor_) {
      const std::vector<Cell> cells = flood_fill({}, max_cells_searched, centre);
      first = std::ranges::min(cells, {}, [&](Cell cell) { return fill_priority(cell, centre); });
    }
    std::vector<Vec2> spots;
    for (const Cell& cell : flood_fill(first, count, centre)) {
      spots.push_back(point_of(cell));
    }
    return spots;
  }

 private:
  using Cell = std::pair<int, int>;

  bool can_step(Vec2 from, Vec2 to) const {
    const Level level = site_.anchor.level;
    return is_in_range(to) && atlas_.has_standing_room({to, level}) &&
           atlas_.walls(level).is_clear({from, to}) &&
           !city::enters_closed_ground(atlas_.overlay(), {from, to}, level);
  }

  /// The grid's rows run perpendicular to the direction that people face.
  Vec2 point_of(Cell cell) const {
    constexpr float row_height = std::numbers::sqrt3_v<float> / 2;
    const auto row = static_cast<float>(cell.second);
    const float column = static_cast<float>(cell.first) + row / 2;
    return anchor_ + (right_of(front_) * column + front_ * (row * row_height)) * formation_.spacing;
  }

  std::pair<bool, float> fill_priority(Cell cell, Vec2 centre) const {
    const Vec2 point = point_of(cell);
    const bool is_outside = site_.place && !atlas_.city().places[site_.place].shape.contains(point);
    return {is_outside, distance(point, is_outside ? anchor_ : centre)};
  }

  std::vector<Cell> flood_fill(Cell first, std::size_t count, Vec2 centre) const {
    constexpr std::array<Cell, 6> offsets{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {-1, 1}, {1, -1}}};
    using Entry = std::pair<std::pair<bool, float>, Cell>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> frontier;
    frontier.emplace(fill_priority(first, centre), first);
    std::set seen{first};
    std::vector<Cell> cells;
    while (!frontier.empty() && cells.size() < count) {
      const Cell cell = cells.emplace_back(frontier.top().second);
      frontier.pop();
      for (const auto& [along, across] : offsets) {
        const Cell next{cell.first + along, cell.second + across};
        if (seen.contains(next) || !can_step(point_of(cell), point_of(next))) continue;
        seen.insert(next);
        frontier.emplace(fill_priority(next, centre), next);
      }
    }
    return cells;
  }

  const Formation& formation_;
  const FormationSite& site_;
  const city::Atlas& atlas_;
  Vec2 anchor_ = site_.anchor.point;
  Vec2 front_ = front_of(formation_, site_);
};

}  // namespace

std::vector<Vec2> lay_out(const Formation& formation, const FormationSite& site, std::size_t count,
                          std::size_t expected, const city::Atlas& atlas) {
  using Kind = Formation::Kind;
  const FormationLayout layout(formation, site, atlas);
  std::vector<Vec2> spots;
  if (formation.kind == Kind::line) spots = layout.line(count);
  if (formation.kind == Kind::queue)
    spots = lay_out_queue(site.anchor, -site.approach, formation.spacing, count, atlas);
  if (formation.kind == Kind::circle) spots = layout.circle(count, expected);
  if (spots.size() >= count) return spots;
  // An audience fills its place from the front.
  const bool is_audience = formation.kind == Kind::face && site.place && formation.focus;
  const auto rest = layout.spread(count, is_audience ? *formation.focus : site.anchor.point);
  spots.insert(spots.end(), rest.begin(), rest.end());
  return spots;
}

Vec2 facing_in(const Formation& formation, const FormationSite& site, std::span<const Vec2> spots,
               std::size_t index) {
  using Kind = Formation::Kind;
  if (formation.kind == Kind::queue && index > 0) return unit(spots[index - 1] - spots[index]);
  if (formation.focus) return unit(*formation.focus - spots[index]);
  if (formation.kind == Kind::queue) return site.approach;
  if (formation.kind == Kind::line) return front_of(formation, site);
  return formation.kind == Kind::circle ? unit(site.anchor.point - spots[index]) : Vec2{};
}

}  // namespace throng::agentlib
