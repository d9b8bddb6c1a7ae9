#pragma once

// The state of one front of a march. All times are in metres of free walking.

#include <queue>

#include "agentlib/fields/march_grid.h"

namespace throng::agentlib {

using FrontId = std::uint16_t;

/// A cell that a front can claim.
struct FrontOffer {
  float distance = 0;
  MarchGrid::CellId cell = 0;
  /// The cell from which the front has come. A target has none.
  MarchGrid::CellId next_cell = MarchGrid::no_cell;
  bool changes_level = false;

  friend bool operator>(const FrontOffer& a, const FrontOffer& b) {
    return std::tie(a.distance, a.cell, a.next_cell) > std::tie(b.distance, b.cell, b.next_cell);
  }
};

/// A person whom a front has met, at that distance.
struct FrontMeeting {
  const FieldPedestrian* pedestrian = nullptr;
  float distance = 0;
  Vec2 direction;

  /// Turning round is worth a few metres.
  float cost() const {
    constexpr float cost_of_turning_round = 4;
    return distance + cost_of_turning_round * std::max(-dot(pedestrian->course, direction), 0.0F);
  }
  friend bool operator>(const FrontMeeting& a, const FrontMeeting& b) {
    return std::pair(a.cost(), a.pedestrian->id) > std::pair(b.cost(), b.pedestrian->id);
  }
};

template <class Item>
using MinHeap = std::priority_queue<Item, std::vector<Item>, std::greater<>>;

/// The ground and the people that drain into one target or one bottleneck.
struct Front {
  /// People would sooner wait than walk. At 1, any walk during a wait would be free.
  static constexpr float wait_weight = 0.7F;
  /// A person changes to another way only for a gain of this much, plus this share of the wait.
  static constexpr float min_gain = 0.7F;
  static constexpr float min_gain_share = 0.2F;

  /// The flow at a bottleneck is measured from the people within this many metres of it.
  static constexpr float observed_depth = 2;

  TravelField::Region region;
  /// Null for the front of a target.
  const Bottleneck* bottleneck = nullptr;
  /// In people per second.
  float capacity = infinity;
  /// When the last person so far will have passed the bottleneck and reached the target.
  float busy_until = 0;
  /// Fronts that touch drain the same room. They form a disjoint set, whose root has their sum.
  FrontId room = 0;
  float room_capacity = 0;

  /// The people just before the bottleneck: their number, slowdowns and speeds towards it.
  int waiting = 0;
  float slowdown_sum = 0;
  float speed_sum = 0;

  std::uint32_t previous_region = FieldCell::no_region;
  MinHeap<FrontOffer> offers;
  /// The people who were on another way. The front takes them if that comes too late.
  MinHeap<FrontMeeting> undecided;
  /// The time under which the front is in the schedule.
  float scheduled_at = infinity;

  /// The region, with its efficiency moved towards what has been seen. Counterflow, a slow user or
  /// a shut door thus makes a bottleneck less attractive than its width does.
  TravelField::Region observed_region() const {
    constexpr int min_waiting = 6;
    constexpr float learning_rate = 0.15F;
    constexpr float forgetting_rate = 0.03F;
    TravelField::Region next = region;
    if (waiting < min_waiting || slowdown_sum < static_cast<float>(waiting) / 2) {
      next.efficiency += forgetting_rate * (1 - region.efficiency);
    } else {
      const float seen = std::clamp(speed_sum / observed_depth / bottleneck->capacity, 0.02F, 1.5F);
      next.efficiency += learning_rate * (seen - region.efficiency);
    }
    return next;
  }

  float wait_at(float distance) const { return std::max(busy_until - distance, 0.0F); }
  float next_cell_time() const {
    if (offers.empty()) return infinity;
    return offers.top().distance + wait_weight * wait_at(offers.top().distance);
  }
  float next_change_time() const {
    if (undecided.empty()) return infinity;
    const FrontMeeting& next = undecided.top();
    return next.cost() + min_gain + (wait_weight + min_gain_share) * wait_at(next.distance);
  }
  float next_time() const { return std::min(next_cell_time(), next_change_time()); }
};

}  // namespace throng::agentlib
