#include "agentlib/groups/queue_layout.h"

#include <functional>
#include <queue>
#include <set>

#include "agentlib/groups/thoroughfares.h"
#include "base/geometry_3d.h"

namespace throng::agentlib {
namespace {

/// How far from the queue a passer-by can walk. A narrower way is left only where no wider can be.
constexpr std::array way_widths{2.0F, 1.2F, 0.7F};
constexpr float queue_wall_gap = 0.35F;

class QueueLayout {
 public:
  QueueLayout(Position head, Vec2 back, float spacing, const city::Atlas& atlas)
      : head_(head), back_(back), spacing_(spacing), atlas_(atlas) {
    for (std::size_t index = 0; index < rays_.size(); ++index) {
      rays_[index] = direction_of(static_cast<float>(360 * index) / ray_count);
    }
    add(head.point);
  }

  std::vector<Vec2> grow_to(std::size_t count) && {
    while (spots_.size() < count && narrowness_ < way_widths.size()) {
      if (!grow()) ++narrowness_;
    }
    return std::move(spots_);
  }

 private:
  using Cell = std::pair<int, int>;
  static constexpr std::size_t ray_count = 24;

  struct Step {
    /// The best comes first. A step into the open begins a new row.
    enum class Kind : std::uint8_t { first_row, along_wall, beside_row, into_open };

    Kind kind = Kind::into_open;
    /// Among equals, the step that keeps the queue more compact is better.
    float from_centre = 0;
    Vec2 spot;
    Vec2 direction;
  };

  /// Adds one spot. Returns false if none leaves a way of the present width.
  bool grow() {
    constexpr std::size_t min_row = 4;
    constexpr std::size_t nearby = 400;
    const std::size_t afar = narrowness_ + 1 < way_widths.size() ? 1000 : 10'000;
    const std::optional<Vec2> along_wall = wall_direction_at(spots_.back(), direction_);
    direction_ = along_wall.value_or(direction_);
    const std::optional<Step> step = best_step();
    const bool row_ends = !step || step->kind == Step::Kind::into_open;
    const bool lacks_room_to_fold = row_ends && is_first_row_ && spots_.size() < min_row;
    is_first_row_ = is_first_row_ && !row_ends && step->direction == direction_;

    // To stand at the wall opposite would make passers-by cross the queue.
    const auto is_at_near_wall = [&](Vec2 spot) {
      return wall_direction_at(spot, direction_) &&
             dot(unit(city::nearest_wall(walls_.near(spot), spot).away), back_) > -0.7F;
    };
    if (lacks_room_to_fold && skip_to(nearby, is_at_near_wall)) return true;
    if (step) {
      add(step->spot);
      direction_ = step->direction;
      return true;
    }
    const auto keeps_shape = [&](Vec2 spot) {
      return (along_wall && wall_direction_at(spot, direction_)) ||
             !spots_near(spot, 1.1F * spacing_).empty();
    };
    return skip_to(afar, keeps_shape) || skip_to(afar, [](Vec2) { return true; });
  }

  std::optional<Step> best_step() {
    const Vec2 last = spots_.back();
    const Vec2 centre = head_.point + offset_sum_ / static_cast<float>(spots_.size());
    std::optional<Step> best;
    for (const Vec2 direction :
         {direction_, left_of(direction_), right_of(direction_), -direction_}) {
      const Vec2 wanted = last + direction * spacing_;
      const Vec2 spot = walls_.push_from_walls(wanted, queue_wall_gap);
      const Step step{kind_of_step(spot, direction), distance(spot, centre), spot, direction};
      const bool is_better = !best || std::pair(step.kind, step.from_centre) <
                                          std::pair(best->kind, best->from_centre);
      if (is_better && can_step(last, wanted) && is_good(spot)) best = step;
    }
    return best;
  }

  Step::Kind kind_of_step(Vec2 spot, Vec2 direction) const {
    constexpr float max_row_length = 14;
    constexpr float min_room = 2.5F;
    // In the open, the first row takes at most half of the room ahead.
    const float row_length = distance(spots_.back(), head_.point);
    const float room = std::max(row_length, min_room) + spacing_;
    if (is_first_row_ && direction == direction_ && row_length < max_row_length &&
        walls_.free_distance(spots_.back(), direction, room) >= room)
      return Step::Kind::first_row;
    if (dot(wall_direction_at(spot, direction).value_or(Vec2{}), direction) > 0.9F)
      return Step::Kind::along_wall;
    const auto has_neighbour = [&](Vec2 side) {
      return !spots_near(spot + side * spacing_, spacing_ / 2).empty();
    };
    return has_neighbour(left_of(direction)) || has_neighbour(right_of(direction))
               ? Step::Kind::beside_row
               : Step::Kind::into_open;
  }

  /// Set if the point is beside a wall of some length: its direction that is nearer to `wanted`.
  std::optional<Vec2> wall_direction_at(Vec2 point, Vec2 wanted) const {
    constexpr float beside = 0.7F;
    constexpr float min_length = 3;
    const city::NearestWall wall = city::nearest_wall(walls_.near(point), point);
    if (wall.distance > beside) return std::nullopt;
    const Vec2 along = left_of(unit(wall.away));
    if (along == Vec2{} || std::min(walls_.clearance(point + along * min_length),
                                    walls_.clearance(point - along * min_length)) > beside)
      return std::nullopt;
    return dot(along, wanted) >= 0 ? along : -along;
  }

  /// Searches that many points round the last spot, nearest first, and goes on at the first good
  /// one.
  bool skip_to(std::size_t max_cells, const std::function<bool(Vec2)>& is_wanted) {
    constexpr std::array<Cell, 4> offsets{{{1, 0}, {0, 1}, {0, -1}, {-1, 0}}};
    const Vec2 last = spots_.back();
    const auto point_of = [&](Cell cell) {
      return last + (direction_ * static_cast<float>(cell.first) +
                     left_of(direction_) * static_cast<float>(cell.second)) *
                        (spacing_ / 2);
    };
    std::set<Cell> seen{Cell{}};
    for (std::queue<Cell> frontier({Cell{}}); !frontier.empty() && seen.size() < max_cells;
         frontier.pop()) {
      const Cell cell = frontier.front();
      const Vec2 spot = walls_.push_from_walls(point_of(cell), queue_wall_gap);
      if (is_wanted(spot) && is_good(spot)) {
        add(spot);
        return true;
      }
      for (const auto& [along, across] : offsets) {
        const Cell next{cell.first + along, cell.second + across};
        if (seen.contains(next) || !can_step(point_of(cell), point_of(next))) continue;
        seen.insert(next);
        frontier.push(next);
      }
    }
    return false;
  }

  void add(Vec2 spot) {
    spots_.push_back(spot);
    by_cell_[cell_of(spot)].push_back(spot);
    offset_sum_ += spot - head_.point;
  }

  // Where a spot may be.

  bool can_step(Vec2 from, Vec2 to) const {
    return is_in_range(to) && walls_.is_clear({from, to}) &&
           atlas_.has_standing_room({to, head_.level});
  }

  bool is_good(Vec2 spot) {
    // Whoever has been served needs room to leave.
    constexpr float exit_radius = 2.5F;
    const Vec2 offset = spot - head_.point;
    if (length(offset) < exit_radius && dot(offset, back_) < -spacing_ / 2) return false;
    return spots_near(spot, 0.9F * spacing_).empty() && leaves_a_way(spot) &&
           !thoroughfares_.contains(spot) && atlas_.has_standing_room({spot, head_.level});
  }

  // Others can pass a spot if a circle round it has one wide arc that is free of walls and of the
  // queue. Two arcs mean that it would close the gap between two of those.
  bool leaves_a_way(Vec2 spot) const {
    constexpr float body_radius = 0.22F;
    constexpr float passing_distance = 0.8F;
    constexpr std::size_t wide_arc = 8;
    constexpr std::size_t sliver = 2;
    const float radius = way_widths.at(narrowness_);
    const float berth = std::min(passing_distance, 0.9F * radius);
    const std::vector<Vec2> others = spots_near(spot, radius + berth);
    std::array<bool, ray_count> is_free{};
    std::ranges::transform(rays_, is_free.begin(), [&](Vec2 ray) {
      const Segment line{spot, spot + ray * radius};
      const auto is_in_the_way = [&](Vec2 other) {
        return distance(other, line.to) < berth || line.distance_to(other) < 2 * body_radius;
      };
      return std::ranges::none_of(others, is_in_the_way) &&
             walls_.clearance(line.to) >= body_radius && walls_.is_clear(line);
    });
    std::ranges::rotate(is_free, std::ranges::find(is_free, false));
    std::vector<std::size_t> arcs{0, 0};
    for (const bool is_open : is_free) {
      is_open ? void(++arcs.back()) : arcs.push_back(0);
    }
    std::ranges::sort(arcs, std::greater());
    return arcs[0] >= wide_arc && arcs[1] <= sliver;
  }

  Cell cell_of(Vec2 point) const {
    const float size = std::max(spacing_, 3.0F);
    return {floor_to_int(point.x / size), floor_to_int(point.y / size)};
  }

  std::vector<Vec2> spots_near(Vec2 point, float radius) const {
    const Box box = Box::around(point, radius);
    const Cell low = cell_of(box.low);
    const Cell high = cell_of(box.high);
    std::vector<Vec2> near;
    for (int column = low.first; column <= high.first; ++column) {
      for (auto cell = by_cell_.lower_bound({column, low.second});
           cell != by_cell_.end() && cell->first <= Cell{column, high.second}; ++cell) {
        std::ranges::copy_if(cell->second, std::back_inserter(near),
                             [&](Vec2 spot) { return distance(spot, point) < radius; });
      }
    }
    return near;
  }

  Position head_;
  Vec2 back_;
  float spacing_;
  const city::Atlas& atlas_;
  const city::WallGrid& walls_ = atlas_.walls(head_.level);
  Thoroughfares thoroughfares_{atlas_, head_};
  std::array<Vec2, ray_count> rays_;

  std::vector<Vec2> spots_;
  std::map<Cell, std::vector<Vec2>> by_cell_;
  /// An index into `way_widths`.
  std::size_t narrowness_ = 0;
  Vec2 direction_ = back_;
  bool is_first_row_ = true;
  /// The sum of the spots' offsets from the head.
  Vec2 offset_sum_;
};

}  // namespace

std::vector<Vec2> lay_out_queue(Position head, Vec2 back, float spacing, std::size_t count,
                                const city::Atlas& atlas) {
  return QueueLayout(head, back, spacing, atlas).grow_to(count);
}

}  // namespace throng::agentlib
