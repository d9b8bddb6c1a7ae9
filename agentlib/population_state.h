#pragma once

#include <memory>

#include "agentlib/core/arbiter.h"
#include "agentlib/groups/gatherings.h"
#include "agentlib/interaction/mailboxes.h"

namespace throng::agentlib {

class AgentDirectory;
struct WalkingParameters;

/// The state behind a Population, which its view reads and its commands change.
struct PopulationState : Mailboxes {
  const city::Atlas& atlas;
  Seed seed = 0;
  /// The parameters and the clips come from the scenario, so they are not saved.
  std::shared_ptr<const WalkingParameters> parameters;
  Clips clips;
  std::unique_ptr<AgentDirectory> people;

  Tick tick = 0;
  /// The number of people with each Presence.
  std::array<std::uint32_t, 4> counts{};
  /// The people who are expected or indoors, and are waiting to appear outdoors.
  std::set<PersonId> waiting_to_spawn;
  /// The people who were placed since the last commit or move.
  std::vector<PersonId> placed;
  Arbiter arbiter;
  Gatherings gatherings;
  /// The people who belong to each building.
  std::map<ObjectId, std::vector<PersonId>> inhabitants_by_building;
  std::uint64_t city_change_count = 0;

  void validate() const;

  THRONG_FIELDS(tick, counts, waiting_to_spawn, arbiter, dirty, message_queue, inhabitant_requests,
                inhabitants_by_building);
};

}  // namespace throng::agentlib
