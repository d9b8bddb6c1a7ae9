#pragma once

#include "smartobjects/plans.h"

namespace throng::smartobjects {

/// Detects people near objects. A sensor sleeps until a person enters its zone, and then scans
/// every few ticks until the zone is empty.
class Sensors {
 public:
  Sensors(Inventory& inventory, Plans& plans) : inventory_(inventory), plans_(plans) {}

  void wake(ObjectId id);
  /// Reports that a person inside the building wants to leave through this door.
  void knock(ObjectId id, PersonId person);
  bool is_awake(ObjectId id) const { return watches_.contains(id); }

  void look_round();

  static auto fields(auto& self) { return std::tie(self.watches_); }

 private:
  struct Watch {
    /// The people found by the last scan, in order of id.
    std::vector<PersonId> seen;
    Tick due = 0;
    /// After a knock, the sensor counts as occupied until this tick.
    Tick knock_lasts = 0;

    static auto fields(auto& self) { return std::tie(self.seen, self.due, self.knock_lasts); }
  };

  agentlib::Circle range_of(ObjectId id) const;
  /// Returns whether the sensor is occupied.
  bool look(ObjectId id, Watch& watch);

  Inventory& inventory_;
  Plans& plans_;
  std::map<ObjectId, Watch> watches_;
};

}  // namespace throng::smartobjects
