#pragma once

#include "crowd/orders/orders.h"
#include "crowd/plans/mind_locomotion.h"

namespace throng::crowd {

/// Frees the people who have left, and then the plan runs, plans, groups and gatherings that nobody
/// can use again. It marks what is in use and sweeps the rest, so the code that hands ids around
/// keeps no counts. When it runs depends only on the run's state.
class GarbageCollector {
 public:
  GarbageCollector(const OrderTargets& parts, MindLocomotion& locomotion)
      : parts_(parts), locomotion_(locomotion) {}

  /// Call once the run is populated, because set-up leaves no garbage.
  void start_counting() { ids_at_last_sweep_ = ids_given(); }
  /// Any order may leave something unused.
  void count_order() { ++orders_since_sweep_; }

  /// Call between two ticks. Returns the people whom it has freed, in order of id.
  std::vector<PersonId> collect_if_due();

  THRONG_FIELDS(ids_at_last_sweep_, orders_since_sweep_);

 private:
  std::uint64_t ids_given() const;
  bool is_due() const;
  std::vector<PartyId> runs_in_reserve() const;
  std::vector<GroupId> groups_referred_to() const;

  const OrderTargets& parts_;
  CrowdContext& context_ = parts_.context;
  MindLocomotion& locomotion_;
  std::uint64_t ids_at_last_sweep_ = 0;
  std::uint64_t orders_since_sweep_ = 0;
};

}  // namespace throng::crowd
