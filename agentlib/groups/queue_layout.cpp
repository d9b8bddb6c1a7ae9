#include "agentlib/groups/queue_layout.h"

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
      : head_(head), spacing_(spacing), atlas_(atlas), direction_(back) {
    for (std::size_t index = 0; index < rays_.size(); ++index) {
      rays_[index] = direction_of(static_cast<float>(360 * index) / ray_count);
    }
    add(head.point);
  }

  std::vector<Vec2> grow_to(std::size_t count) && {
    while (spots_.size() < count && narrowness_ < way_widths.size()) {
      const std::optional<Vec2> along_wall = direction_along_wall();
      if (along_wall && !is_folded_) direction_ = *along_wall;
      const bool has_grown = (should_go_on(along_wall.has_value()) && go_on()) || fold() ||
                             go_on() || skip_to_nearest_spot();
      if (!has_grown) ++narrowness_;
    }
    return std::move(spots_);
  }

 private:
  using Cell = std::pair<int, int>;
  static constexpr std::size_t ray_count = 24;

  // The ways to add a spot. Each returns whether it could.

  bool go_on() {
    if (!try_step(direction_)) return false;
    row_length_ += spacing_;
    return true;
  }

  /// Begins a row that runs back beside the last. All rows of a block are added on one side.
  bool fold() {
    constexpr float look_aside = 6;
    const auto room = [&](Vec2 side) {
      return walls_.free_distance(spots_.back(), side, look_aside);
    };
    const Vec2 left = left_of(direction_);
    if (!is_folded_) fold_side_ = room(left) >= room(-left) ? left : -left;
    if (!try_step(fold_side_)) return false;
    direction_ = -direction_;
    is_folded_ = true;
    return true;
  }

  /// Searches outwards from the last spot, and begins anew at the first that will do.
  bool skip_to_nearest_spot() {
    constexpr std::array<Cell, 4> offsets{{{1, 0}, {0, 1}, {0, -1}, {-1, 0}}};
    const std::size_t max_cells = narrowness_ + 1 < way_widths.size() ? 1000 : 10'000;
    const Vec2 last = spots_.back();
    const auto point_of = [&](Cell cell) {
      return last + (direction_ * static_cast<float>(cell.first) +
                     left_of(direction_) * static_cast<float>(cell.second)) *
                        (spacing_ / 2);
    };
    std::set<Cell> seen{{}};
    for (std::queue<Cell> frontier({Cell{}}); !frontier.empty() && seen.size() < max_cells;
         frontier.pop()) {
      const Cell cell = frontier.front();
      if (const Vec2 spot = walls_.push_from_walls(point_of(cell), queue_wall_gap); is_good(spot)) {
        add(spot);
        direction_ = unit(spot - head_.point);
        row_length_ = 0;
        is_folded_ = false;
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

  bool try_step(Vec2 direction) {
    const Vec2 wanted = spots_.back() + direction * spacing_;
    if (!can_step(spots_.back(), wanted)) return false;
    const Vec2 spot = walls_.push_from_walls(wanted, queue_wall_gap);
    if (!is_good(spot)) return false;
    add(spot);
    return true;
  }

  void add(Vec2 spot) {
    spots_.push_back(spot);
    by_cell_[cell_of(spot)].push_back(spot);
  }

  // The shape.

  /// Set if the last spot is beside a wall that goes on in roughly the queue's direction.
  std::optional<Vec2> direction_along_wall() const {
    constexpr float beside = 0.9F;
    constexpr float look_ahead = 1.5F;
    const Vec2 last = spots_.back();
    const city::NearestWall wall = city::nearest_wall(walls_.near(last), last);
    const Vec2 tangent = left_of(unit(wall.away));
    const Vec2 along = dot(tangent, direction_) >= 0 ? tangent : -tangent;
    if (wall.distance > beside || walls_.clearance(last + along * look_ahead) > beside)
      return std::nullopt;
    return along;
  }

  /// A folded row ends with the one beside it. In the open, a row takes half of the room at most.
  bool should_go_on(bool is_along_wall) const {
    constexpr float max_row_length = 14;
    constexpr float min_room = 2.5F;
    const Vec2 next = spots_.back() + direction_ * spacing_;
    if (is_folded_) return !spots_near(next - fold_side_ * spacing_, spacing_ / 2).empty();
    const float room = std::max(row_length_, min_room) + spacing_;
    return is_along_wall || (row_length_ < max_row_length &&
                             walls_.free_distance(spots_.back(), direction_, room) >= room);
  }

  // Where a spot may be.

  bool can_step(Vec2 from, Vec2 to) const {
    return is_in_range(to) && walls_.is_clear({from, to}) &&
           atlas_.has_standing_room({to, head_.level});
  }

  bool is_good(Vec2 spot) {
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
  float spacing_;
  const city::Atlas& atlas_;
  const city::WallGrid& walls_ = atlas_.walls(head_.level);
  Thoroughfares thoroughfares_{atlas_, head_};
  std::array<Vec2, ray_count> rays_;

  std::vector<Vec2> spots_;
  std::map<Cell, std::vector<Vec2>> by_cell_;
  /// An index into `way_widths`.
  std::size_t narrowness_ = 0;
  Vec2 direction_;
  float row_length_ = 0;
  bool is_folded_ = false;
  Vec2 fold_side_;
};

}  // namespace

std::vector<Vec2> lay_out_queue(Position head, Vec2 back, float spacing, std::size_t count,
                                const city::Atlas& atlas) {
  return QueueLayout(head, back, spacing, atlas).grow_to(count);
}

}  // namespace throng::agentlib
