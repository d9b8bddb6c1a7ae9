#pragma once

#include "agentlib/population_view.h"
#include "agentlib/shards/agent_directory.h"
#include "crowd/traffic/driving/streets.h"

namespace throng::traffic {

/// Finds the people in drivers' way in one tick, and the hazards that people must avoid.
class PedestrianSensing {
 public:
  explicit PedestrianSensing(Streets& streets) : streets_(streets) {}

  /// Call each tick, before anybody moves. People for whom `is_aboard` is true are ignored.
  void update(const agentlib::PopulationView& population,
              const std::function<bool(PersonId)>& is_aboard);

  /// How far the vehicle at `index` in Streets::active can drive before it touches a person.
  float clear_distance_for(std::size_t index) const {
    return index < views_.size() ? views_[index].clear_distance : infinity;
  }

  /// Call after the vehicles have moved, and before any is added or removed.
  std::vector<agentlib::Hazard> hazards(Tick now) const;

 private:
  struct VehicleView {
    bool has_people_near = false;
    float clear_distance = infinity;
  };

  Streets& streets_;
  /// Indexed like Streets::active.
  std::vector<VehicleView> views_;
  std::vector<CrossingId> crossings_;
};

}  // namespace throng::traffic
