#pragma once

#include "tests/scenes.h"

namespace throng::tests {

/// Judges traffic by where things are alone, and by none of the means that keep them apart.
class TrafficAudit {
 public:
  /// After each step.
  void look(const Scene& scene);
  /// Steps, and looks each time. Returns whether it came true within that many ticks.
  bool run_until(Scene& scene, const std::function<bool()>& is_true, Tick most);
  void run(Scene& scene, Tick ticks) {
    run_until(scene, [] { return false; }, ticks);
  }

  /// Who touched whom, with when and where it first happened.
  std::map<std::string, std::string> collisions;
  Tick longest_stand = 0;
  /// The vehicles that have lost speed faster than brakes could take it off, each time.
  std::vector<std::string> jolts;
  double metres_driven = 0;
  std::uint64_t vehicle_steps = 0;

 private:
  struct Record {
    Vec2 position;
    float speed = 0;
    /// It has not got a metre from here since then.
    Vec2 mark;
    Tick since = 0;
  };

  /// By number.
  std::map<std::uint32_t, Record> records_;
};

}  // namespace throng::tests
