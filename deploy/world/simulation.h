#pragma once

#include "crowd/service/crowd_service.h"
#include "smartobjects/service/object_service.h"

namespace throng::deploy {

/// People, traffic and objects in one city: the services CROWD and SMART OBJECT, which run their
/// ticks together. It has no sockets, so the world process and a LocalCluster can both drive it.
class Simulation {
 public:
  /// Populates the city, or restores the participants' saved state. `ranks` may be null.
  Simulation(proto::Participant& crowd_link, proto::Participant& object_link, city::City compiled,
             agentlib::Ranks* ranks);

  /// Call once both participants have a grant. A grant of no ticks is a set-up round.
  void begin_grant();
  /// Runs one of the granted ticks.
  void step();
  void validate() const;

  const city::Atlas& atlas() const { return atlas_; }
  agentlib::Population& population() { return population_; }
  smartobjects::ObjectService& object_service() { return objects_; }
  crowd::CrowdService& crowd_service() { return crowd_; }

 private:
  proto::Participant& crowd_link_;
  proto::Participant& object_link_;
  city::Atlas atlas_;
  agentlib::Population population_;
  smartobjects::ObjectService objects_;
  crowd::CrowdService crowd_;
};

}  // namespace throng::deploy
