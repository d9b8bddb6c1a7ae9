#pragma once

#include "smartobjects/runtime/object_plans.h"

namespace throng::smartobjects {

/// Shows the people who wait for an object's slots where to stand.
class Queues {
 public:
  /// Each floor and each side of the object has its own queue.
  void update(ObjectId id, const ObjectPlans& plans, ObjectStore& store);

 private:
  /// Only a cache: the spots follow from the other fields and the city.
  struct Layout {
    Vec2 head;
    Vec2 back;
    std::uint64_t city_changes = 0;
    std::size_t planned_for = 0;
    std::vector<Vec2> spots;
  };
  /// The floor, and whether the queue is behind the object.
  using Side = std::pair<Level, bool>;

  std::map<ObjectId, std::map<Side, Layout>> layouts_;
};

}  // namespace throng::smartobjects
