#pragma once

#include "agentlib/people.h"
#include "crowd/traffic/streets.h"

namespace throng::traffic {

/// What drivers see of people in one tick, and what people are to see of them.
class Sightlines {
 public:
  explicit Sightlines(Streets& streets) : streets_(streets) {}

  /// Before anybody moves. `is_aboard` tells whom to overlook.
  void look(const agentlib::People& people, const std::function<bool(PersonId)>& is_aboard,
            Tick now);
  /// Instead, while nobody is outdoors.
  void look_away();

  /// How far the vehicle at that position among those on the road can go before it touches
  /// somebody.
  float way_clear_for(std::size_t index) const {
    return index < watches_.size() ? watches_[index].way_clear : infinity;
  }

  /// After the vehicles have moved, and before any has come or gone.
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
  /// In the order of the vehicles on the road.
  std::vector<Watch> watches_;
  std::vector<CrossingId> crossings_;
};

}  // namespace throng::traffic
