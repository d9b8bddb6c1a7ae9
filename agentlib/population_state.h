#pragma once

#include <functional>
#include <memory>

#include "agentlib/core/arbiter.h"
#include "agentlib/groups/gatherings.h"
#include "agentlib/interaction/encounters.h"
#include "agentlib/interaction/inhabitant_request.h"
#include "agentlib/interaction/messages.h"

namespace throng::agentlib {

class AgentDirectory;

/// The state behind a Population, which its view reads and its commands change.
struct PopulationState {
  const city::Atlas& atlas;
  Seed seed = 0;
  /// The clips come from the scenario, so they are not saved.
  Clips clips;
  std::unique_ptr<AgentDirectory> people;

  Tick tick = 0;
  /// The number of people with each Presence.
  std::array<std::uint32_t, 4> counts{};
  /// The people who are expected or indoors, and are waiting to appear outdoors.
  std::set<PersonId> waiting_to_spawn;
  Arbiter arbiter;
  Gatherings gatherings;
  bool tracks_dirty = false;
  std::set<PersonId> dirty;

  Encounters encounters;
  MessageQueue message_queue;
  std::vector<InhabitantRequest> inhabitant_requests;
  std::map<ObjectId, std::vector<PersonId>> inhabitants_by_building;
  std::vector<Hazard> hazards;
  std::function<bool(Vec2, float)> is_in_traffic;
  std::uint64_t city_change_count = 0;

  void mark_dirty(PersonId id) {
    if (tracks_dirty) dirty.insert(id);
  }
  void validate() const;

  THRONG_FIELDS(tick, counts, waiting_to_spawn, arbiter, dirty, message_queue, inhabitant_requests,
                inhabitants_by_building);
};

}  // namespace throng::agentlib
