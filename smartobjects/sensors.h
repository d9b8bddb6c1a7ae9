#pragma once

#include "smartobjects/plans.h"

namespace throng::smartobjects {

/// Objects' perception. A sensor sleeps until somebody walks into it, and then looks round every
/// few ticks until nobody is left.
class Sensors {
 public:
  Sensors(Inventory& inventory, Plans& plans) : inventory_(inventory), plans_(plans) {}

  void wake(ObjectId id);
  /// Somebody behind its entrance wants to come out.
  void knock(ObjectId id, PersonId person);
  bool is_awake(ObjectId id) const { return watches_.contains(id); }

  void look_round();

  static auto fields(auto& self) { return std::tie(self.watches_); }

 private:
  struct Watch {
    /// In order of id.
    std::vector<PersonId> seen;
    Tick due = 0;
    /// It counts as occupied until then.
    Tick knock_lasts = 0;

    static auto fields(auto& self) { return std::tie(self.seen, self.due, self.knock_lasts); }
  };

  agentlib::Circle range_of(ObjectId id) const;
  /// Returns whether it is occupied.
  bool look(ObjectId id, Watch& watch);

  Inventory& inventory_;
  Plans& plans_;
  std::map<ObjectId, Watch> watches_;
};

}  // namespace throng::smartobjects
