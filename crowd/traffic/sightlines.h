#pragma once

#include "agentlib/people.h"
#include "crowd/traffic/streets.h"

namespace throng::traffic {

/// Finds the people in drivers' way in one tick, and the hazards that people must avoid.
class Sightlines {
 public:
  explicit Sightlines(Streets& streets) : streets_(streets) {}

  /// Call before anybody moves. People for whom `is_aboard` is true are ignored.
  void look(const agentlib::People& people, const std::function<bool(PersonId)>& is_aboard,
            Tick now);
  /// Call instead of `update` while nobody is outdoors.
  void look_away();

  /// How far the vehicle at `index` in Streets::active can drive before it touches a person.
  float way_clear_for(std::size_t index) const {
    return index < watches_.size() ? watches_[index].way_clear : infinity;
  }

  /// Call after the vehicles have moved, and before any is added or removed.
  std::vector<agentlib::Hazard> hazards(Tick now) const;

 private:
  struct Watch {
    bool has_company = false;
    float way_clear = infinity;
  };

  static float foresight_of(const Vehicle& vehicle);
  Box surroundings_of(const Vehicle& vehicle) const;
  float way_clear(const Vehicle& vehicle, std::span<const agentlib::Passer> people) const;
  void add_path(const Vehicle& vehicle, std::vector<agentlib::Hazard>& hazards) const;

  Streets& streets_;
  /// Indexed like Streets::active.
  std::vector<Watch> watches_;
  std::vector<CrossingId> crossings_;
};

}  // namespace throng::traffic
