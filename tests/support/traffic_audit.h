#pragma once

#include "tests/support/test_world.h"

namespace throng::tests {

/// Checks traffic from positions and speeds alone, independently of the collision avoidance code.
class TrafficAudit {
 public:
  /// Call this after each step.
  void check(const TestWorld& world);
  /// Steps and checks. Returns whether the condition became true within `max_ticks`.
  bool run_until(TestWorld& world, const std::function<bool()>& is_true, Tick max_ticks);
  void run(TestWorld& world, Tick ticks) {
    run_until(world, [] { return false; }, ticks);
  }

  /// Each colliding pair, with the time and place of its first contact.
  std::map<std::string, std::string> collisions;
  Tick longest_stand = 0;
  /// One entry for each time that a vehicle decelerated faster than real brakes allow.
  std::vector<std::string> excessive_brakings;
  double metres_driven = 0;
  std::uint64_t vehicle_steps = 0;

 private:
  struct Record {
    Vec2 position;
    float speed = 0;
    /// The vehicle has stayed within a metre of `anchor` from the tick `since` onwards.
    Vec2 anchor;
    Tick since = 0;
  };

  /// The keys are vehicle numbers.
  std::map<std::uint32_t, Record> records_;
};

}  // namespace throng::tests
