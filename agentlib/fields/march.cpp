// Each target, and each bottleneck that the march passes, has a front of its own. Fronts pass
// through each other, and each claims cells in order of distance. So its directions lead straight
// into its queue, and not round it.
//
// Queues decide only when a front gets to a cell. A front meets people in the order in which they
// would reach its bottleneck, and each whom it takes keeps that busy for a while. The front then
// has to wait, and others take the people that it would have met next. So one pass shares a crowd
// among its ways, with no iteration that could oscillate.

#include "agentlib/fields/march.h"

#include <deque>

#include "agentlib/core/walking_model.h"
#include "agentlib/fields/march_front.h"

namespace throng::agentlib {
namespace {

using CellId = MarchGrid::CellId;

class March {
 public:
  March(const FieldRequest& request, FieldGround& ground, const Zones& zones)
      : request_(request), atlas_(ground.atlas), grid_(request, ground, zones) {
    if (request.previous == nullptr) return;
    for (std::uint32_t index = 0; const auto& region : request.previous->regions) {
      previous_regions_.emplace(key_of(region.outlet), index++);
    }
  }

  TravelField run() {
    for (std::uint32_t index = 0; index < request_.targets.size(); ++index) {
      start_at_target(index);
    }
    while (!schedule_.empty() && claimed_ < request_.max_cells) {
      const auto [time, id] = schedule_.top();
      schedule_.pop();
      if (time >= end_time_) break;
      if (time == fronts_[id].scheduled_at) advance(id);
    }
    TravelField field;
    field.targets = request_.targets;
    std::ranges::transform(fronts_, std::back_inserter(field.regions), &Front::observed_region);
    field.has_choice = has_choice_;
    grid_.store(next_levels_, field);
    for (std::size_t index = 0; const FieldPedestrian& pedestrian : request_.pedestrians) {
      const FrontId choice = choices_[index++];
      if (pedestrian.is_user && choice != FieldCell::no_region)
        field.choices.emplace_back(pedestrian.id, choice);
    }
    return field;
  }

 private:
  static std::tuple<Level, float, float> key_of(Position at) {
    return {at.level, at.point.x, at.point.y};
  }

  // Fronts.

  FrontId add_front(Front front) {
    const auto id = static_cast<FrontId>(fronts_.size());
    front.room = id;
    if (const auto old = previous_regions_.find(key_of(front.region.outlet));
        old != previous_regions_.end()) {
      front.previous_region = old->second;
      front.region.efficiency = request_.previous->regions[old->second].efficiency;
    }
    if (front.bottleneck != nullptr)
      front.capacity =
          std::min(front.capacity, front.bottleneck->capacity * front.region.efficiency);
    front.room_capacity = front.capacity;
    fronts_.push_back(std::move(front));
    return id;
  }

  void start_at_target(std::uint32_t index) {
    constexpr float door_radius = 0.5F;
    constexpr float waypoint_radius = 4;
    const auto& [place, entrance, position] = request_.targets[index];
    const Vec2 point = position.point;
    const Level level = position.level;
    const Shape* shape = place && !entrance ? &atlas_.city().places[place].shape : nullptr;
    const float radius = entrance ? door_radius : waypoint_radius;
    const auto is_inside = [&](Vec2 centre) {
      if (shape != nullptr) return shape->contains(centre);
      return distance(centre, point) < radius && atlas_.walls(level).is_clear({centre, point});
    };

    const FrontId id = add_front({.region = {position, index}});
    const Box box = shape != nullptr ? shape->bounds() : Box::around(point, radius);
    BlockKey::for_each_over(box, level, [&](BlockKey key) {
      const Box near = key.bounds().grown(BlockKey::cell_size);
      if (grid_.distance_to_users(key) > request_.max_walk ||
          (shape != nullptr && !has_edge_in(*shape, near)))
        return;
      const CellId first = grid_.load(key);
      for (CellId cell = first; cell < first + BlockKey::cell_count; ++cell) {
        const Vec2 centre = key.centre_of(cell - first);
        if (box.contains(centre) && grid_[cell].cost > 0 && !grid_[cell].is_closed &&
            is_inside(centre))
          offer(id, {0, cell});
      }
    });
    schedule(id);
  }

  /// The front that goes on beyond a bottleneck that `parent` has met.
  FrontId front_beyond(const Bottleneck& bottleneck, bool is_forward, FrontId parent) {
    // Much wider ways than what lies ahead have no queue of their own. Their people wait for the
    // same bottleneck, and would gain nothing by spreading over them.
    constexpr float max_capacity_ratio = 1.5F;
    const std::pair key(&bottleneck, is_forward);
    if (const auto known = fronts_by_bottleneck_.find(key); known != fronts_by_bottleneck_.end())
      return known->second;
    const float capacity_ahead = fronts_[room_of(parent)].room_capacity;
    if (bottleneck.capacity > max_capacity_ratio * capacity_ahead ||
        fronts_.size() >= FieldCell::no_region)
      return parent;
    const FrontId id =
        add_front({.region = {bottleneck.middle(), fronts_[parent].region.target, parent},
                   .bottleneck = &bottleneck,
                   .capacity = capacity_ahead,
                   .busy_until = fronts_[parent].busy_until});
    return fronts_by_bottleneck_[key] = id;
  }

  FrontId room_of(FrontId id) {
    while (fronts_[id].room != id) {
      id = fronts_[id].room = fronts_[fronts_[id].room].room;
    }
    return id;
  }

  void join_rooms(FrontId one, FrontId other) {
    one = room_of(one);
    other = room_of(other);
    if (one == other) return;
    has_choice_ = true;
    fronts_[other].room = one;
    fronts_[one].room_capacity += fronts_[other].room_capacity;
  }

  /// A front waits for every bottleneck ahead of it too. Otherwise a gap beside a queue would seem
  /// to be a way past it.
  void inherit_wait(Front& front) {
    for (std::uint32_t next = front.region.next; next != FieldCell::no_region;
         next = fronts_[next].region.next) {
      front.busy_until = std::max(front.busy_until, fronts_[next].busy_until);
    }
  }

  void schedule(FrontId id) {
    Front& front = fronts_[id];
    const float time = front.next_time();
    if (time >= front.scheduled_at) return;
    front.scheduled_at = time;
    schedule_.emplace(time, id);
  }

  /// Lets a front go on for as long as it is the earliest.
  void advance(FrontId id) {
    /// Saves most changes of front, at the cost of an error of less than a cell.
    constexpr float slack = BlockKey::cell_size / 2;
    Front& front = fronts_[id];
    inherit_wait(front);
    while (claimed_ < request_.max_cells) {
      const float cell_time = front.next_cell_time();
      const float time = std::min(cell_time, front.next_change_time());
      if (time >= end_time_ || (!schedule_.empty() && time > schedule_.top().first + slack)) break;
      if (time < cell_time) {
        take(id, front.undecided.top(), time);
        front.undecided.pop();
        continue;
      }
      const FrontOffer next = front.offers.top();
      front.offers.pop();
      if (may_claim(id, grid_[next.cell], next.distance)) claim(id, next, time);
    }
    front.scheduled_at = infinity;
    schedule(id);
  }

  // People.

  /// Whether the person is still on the way to another bottleneck than this front's.
  bool is_on_other_way(const FieldPedestrian& pedestrian, const Front& front) const {
    if (request_.previous == nullptr) return false;
    const std::uint32_t own = request_.previous->region_of(pedestrian.id);
    if (own == FieldCell::no_region || own == front.previous_region) return false;
    const auto here = request_.previous->sample(pedestrian.position, own);
    return here && here->region == own;
  }

  void meet(FrontId id, const FrontMeeting& meeting, float time) {
    constexpr float same_way_cosine = 0.7F;
    const FieldPedestrian& pedestrian = *meeting.pedestrian;
    if (choice_of(pedestrian) != FieldCell::no_region) return;
    if (pedestrian.is_user && is_on_other_way(pedestrian, fronts_[id])) {
      fronts_[id].undecided.push(meeting);
    } else if (pedestrian.is_user || dot(pedestrian.course, meeting.direction) > same_way_cosine) {
      take(id, meeting, time);
    }
  }

  void take(FrontId id, const FrontMeeting& meeting, float time) {
    /// Covers the ground that the last user may be pushed onto.
    constexpr float margin = 4;
    const FieldPedestrian& pedestrian = *meeting.pedestrian;
    if (choice_of(pedestrian) != FieldCell::no_region) return;
    choice_of(pedestrian) = id;
    if (pedestrian.is_user && --users_left_ == 0) end_time_ = time + margin;
    Front& front = fronts_[id];
    if (front.bottleneck == nullptr) return;
    if (front.bottleneck->line.distance_to(pedestrian.position.point) < Front::observed_depth) {
      ++front.waiting;
      front.slowdown_sum += pedestrian.slowdown;
      front.speed_sum += dot(pedestrian.velocity, meeting.direction);
    }
    front.busy_until =
        std::max(front.busy_until, meeting.distance) + model::mean_speed / front.capacity;
  }

  FrontId& choice_of(const FieldPedestrian& pedestrian) {
    return choices_[&pedestrian - request_.pedestrians.data()];
  }

  // Cells.

  /// Whether the front's way leads on through the other's bottleneck. A front comes after those.
  bool leads_to(std::uint32_t id, std::uint32_t other) const {
    while (id != FieldCell::no_region && id > other) {
      id = fronts_[id].region.next;
    }
    return id == other;
  }

  bool may_claim(FrontId id, const MarchGrid::Cell& cell, float distance) const {
    if (cell.layer_count == 0) return cell.cost > 0;
    // There is no better way than one without a bottleneck.
    if (cell.layer_count == TravelField::max_layers ||
        fronts_[cell.layers[0].result.region()].bottleneck == nullptr)
      return false;
    // Nor is anything gained by a longer way to the same bottleneck, which may even be a circle.
    return std::ranges::none_of(
        std::span(cell.layers).first(cell.layer_count), [&](const MarchGrid::Layer& layer) {
          const std::uint32_t region = layer.result.region();
          return region == id || (layer.distance < distance && leads_to(id, region));
        });
  }

  void offer(FrontId id, const FrontOffer& next) {
    MarchGrid::Cell& cell = grid_[next.cell];
    if (cell.offered_by == id && next.distance >= cell.offered_distance) return;
    cell.offered_by = id;
    cell.offered_distance = next.distance;
    fronts_[id].offers.push(next);
  }

  /// The distance of each neighbour that a way of this front can lead to, or else infinity.
  std::array<float, 4> distances_around(CellId cell, FrontId id) {
    std::array<float, 4> distances{infinity, infinity, infinity, infinity};
    const MarchGrid::Cell& own = grid_[cell];
    const std::array neighbours = grid_.neighbours_of(cell);
    for (const MarchGrid::Side side : MarchGrid::all_sides) {
      const MarchGrid::Cell* other = neighbours[side];
      if (other == nullptr || (other->is_closed && !own.is_closed) ||
          (own.barred_sides >> side & 1) != 0)
        continue;
      distances[side] = other->distance_in(id);
      if ((own.crossed_sides >> side & 1) == 0) continue;
      const Bottleneck* between = grid_.bottleneck_on(cell, side);
      if (between->capacity == 0) distances[side] = infinity;
      if (between == fronts_[id].bottleneck)
        distances[side] = other->distance_in(fronts_[id].region.next);
    }
    return distances;
  }

  /// The first-order upwind solution of the eikonal equation.
  float distance_of(CellId cell, FrontId id) {
    const auto [west, east, south, north] = distances_around(cell, id);
    const float across = std::min(west, east);
    const float up = std::min(south, north);
    if (std::min(across, up) == infinity) return infinity;
    const float cost = grid_[cell].cost;
    const float difference = std::min(std::abs(across - up), cost);
    return std::min(across, up) +
           (difference + std::sqrt(2 * square(cost) - square(difference))) / 2;
  }

  Vec2 direction_at(const FrontOffer& taken, FrontId id) {
    if (taken.next_cell == MarchGrid::no_cell) return {};
    if (taken.changes_level) return unit(grid_[taken.next_cell].layers[0].result.direction());
    const auto [west, east, south, north] = distances_around(taken.cell, id);
    const auto descent = [&](float back, float forward) {
      const float drop = std::max(taken.distance - std::min(back, forward), 0.0F);
      return back < forward ? -drop : drop;
    };
    const Vec2 direction = unit({descent(west, east), descent(south, north)});
    if (direction != Vec2{}) return direction;
    // Where two bottlenecks nearly meet, no neighbour may count as part of the way.
    return unit(grid_.position_of(taken.next_cell).point - grid_.position_of(taken.cell).point);
  }

  void claim(FrontId id, const FrontOffer& taken, float time) {
    const Vec2 direction = direction_at(taken, id);
    MarchGrid::Cell& cell = grid_[taken.cell];
    if (cell.layer_count > 0) join_rooms(id, static_cast<FrontId>(cell.layers[0].result.region()));
    cell.layers[cell.layer_count++] = {FieldCell::of(id, direction, taken.changes_level),
                                       taken.distance};
    claimed_ += cell.layer_count == 1 ? 1 : 0;
    if (taken.changes_level)
      next_levels_[{taken.cell, id}] = grid_.position_of(taken.next_cell).level;
    if (cell.has_people) {
      grid_.for_each_pedestrian_in(taken.cell, [&](const FieldPedestrian& pedestrian) {
        meet(id, {&pedestrian, taken.distance, direction}, time);
      });
    }
    if (taken.distance + grid_.distance_to_users(taken.cell) > request_.max_walk) return;
    for (const MarchGrid::Side side : MarchGrid::all_sides) {
      spread(id, taken, side);
    }
    if (cell.has_transfer && !taken.changes_level && taken.distance > 0)
      spread_to_other_levels(id, taken);
  }

  /// Whether anybody may step from one cell to the next.
  static bool is_passable(const MarchGrid::Cell& from, const MarchGrid::Cell& to) {
    return from.cost > 0 && (from.is_closed || !to.is_closed);
  }

  void spread(FrontId id, const FrontOffer& taken, MarchGrid::Side side) {
    const CellId to = grid_.load_neighbour(taken.cell, side);
    const MarchGrid::Cell& cell = grid_[to];
    if (!is_passable(cell, grid_[taken.cell]) || (cell.barred_sides >> (side ^ 1) & 1) != 0 ||
        !may_claim(id, cell, taken.distance))
      return;
    const Bottleneck* between = grid_.bottleneck_on(taken.cell, side);
    if (between == nullptr) return offer(id, {distance_of(to, id), to, taken.cell});
    if (between->capacity == 0 || between == fronts_[id].bottleneck) return;
    const Segment& line = between->line;
    const bool is_forward = cross(line.to - line.from, grid_.position_of(to).point - line.from) > 0;
    const FrontId beyond = front_beyond(*between, is_forward, id);
    const float distance = distance_of(to, beyond);
    offer(beyond, {distance < infinity ? distance : taken.distance + cell.cost, to, taken.cell});
    if (beyond != id) schedule(beyond);
  }

  void spread_to_other_levels(FrontId id, const FrontOffer& taken) {
    for (const auto& [to, bottleneck] : grid_.transfers_from(taken.cell)) {
      const MarchGrid::Cell& cell = grid_[to];
      if (bottleneck == fronts_[id].bottleneck || !is_passable(cell, grid_[taken.cell]) ||
          !may_claim(id, cell, taken.distance))
        continue;
      const bool is_forward = grid_.position_of(to).level == bottleneck->level;
      const FrontId beyond = front_beyond(*bottleneck, is_forward, id);
      offer(beyond, {taken.distance, to, taken.cell, true});
      if (beyond != id) schedule(beyond);
    }
  }

  const FieldRequest& request_;
  const city::Atlas& atlas_;
  MarchGrid grid_;
  std::map<std::tuple<Level, float, float>, std::uint32_t> previous_regions_;

  /// A front's index is that of its region.
  std::deque<Front> fronts_;
  /// A bottleneck has a front for each direction. The order of the addresses is never used.
  std::map<std::pair<const Bottleneck*, bool>, FrontId> fronts_by_bottleneck_;
  MinHeap<std::pair<float, FrontId>> schedule_;
  MarchGrid::NextLevels next_levels_;
  /// For each pedestrian of the request.
  std::vector<FrontId> choices_ =
      std::vector<FrontId>(request_.pedestrians.size(), FieldCell::no_region);

  std::size_t claimed_ = 0;
  bool has_choice_ = false;
  std::ptrdiff_t users_left_ =
      std::ranges::count_if(request_.pedestrians, &FieldPedestrian::is_user);
  float end_time_ = infinity;
};

}  // namespace

TravelField march(const FieldRequest& request, FieldGround& ground, const Zones& zones) {
  THRONG_ASSERT(std::ranges::any_of(request.pedestrians, &FieldPedestrian::is_user));
  ground.trim();
  return March(request, ground, zones).run();
}

}  // namespace throng::agentlib
