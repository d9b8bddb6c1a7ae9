#pragma once

#include <string>

#include "base/id.h"
#include "base/time.h"

namespace throng::crowd {

/// What the groups of a crowd do by themselves.
struct Crowd {
  std::string name;
  /// The file and line that describe it, for errors.
  std::string source;
  bool runs_errands = false;
  /// A kind or a name. Without one, and without errands, the crowd stands.
  std::string goal;
  bool leaves_on_arrival = false;
  /// What its routes are weighed by; empty for the default.
  std::string profile;

  /// `source` is left out: moving a scenario must not change a run's hash.
  static auto fields(auto& self) {
    return std::tie(self.name, self.runs_errands, self.goal, self.leaves_on_arrival, self.profile);
  }
};

enum class Phase : std::uint8_t {
  /// Has nowhere to go for now.
  resting,
  /// Has asked CITY for a route.
  routing,
  /// Has its route, and enters the world later.
  expected,
  walking,
  /// Has asked CITY whether it is where it was ordered to.
  confirming,
};

/// People with a common intention. Their motion is agentlib's, in the party with the same id.
struct Group {
  /// Empty for somebody who is alone.
  std::string name;
  /// None for a group that was created by an order.
  CrowdId crowd;
  /// The goal of its last order. Once it has had one, it does nothing by itself.
  std::string order;
  Phase phase = Phase::resting;
  /// Counts its journeys, so that a late answer about an earlier one is known for what it is.
  std::uint32_t journey = 0;
  PlaceId destination;
  std::uint32_t still_walking = 0;
  /// When it enters the world, or sets out on its next errand.
  Tick due = 0;

  static auto fields(auto& self) {
    return std::tie(self.name, self.crowd, self.order, self.phase, self.journey, self.destination,
                    self.still_walking, self.due);
  }
};

/// Counted per person.
struct Trips {
  std::uint64_t started = 0;
  std::uint64_t arrived = 0;
  std::uint64_t failed = 0;

  static auto fields(auto& self) { return std::tie(self.started, self.arrived, self.failed); }
};

}  // namespace throng::crowd
