#pragma once

#include <set>
#include <vector>

#include "base/id.h"

namespace throng::agentlib {

/// Where people and the objects that guard entrances meet. People know nothing of doors: they find
/// an entrance open or shut, and leave records that the objects read in a later phase of the tick.
struct Doorways {
  struct Record {
    EntranceId entrance;
    PersonId person;
  };

  /// Written by objects. An entrance that has none is always open.
  std::set<EntranceId> shut;
  /// Who, in this tick, stands behind an entrance and wants to come out.
  std::vector<Record> waiting_inside;
  /// Who, in this tick, went in or came out.
  std::vector<Record> passed;
};

}  // namespace throng::agentlib
