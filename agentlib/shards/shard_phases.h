#pragma once

// The calls by which the lead changes a shard. All ranks steer, move and commit together.

#include "agentlib/interaction/hazard.h"
#include "agentlib/shards/shard_exchange.h"

namespace throng::agentlib {

/// The changes that the lead has made to one rank's state.
struct ShardUpdates {
  std::vector<std::pair<PersonId, Person>> people;
  std::vector<std::pair<PartyId, Party>> parties;
  std::vector<std::pair<GatheringId, ArrivalRadius>> arrival_radii;
  std::vector<GatheringId> removed_gatherings;
  std::vector<std::pair<ObjectId, std::vector<Zone>>> zones;
  std::vector<PersonId> woken;
  std::vector<PersonId> leaving;
  std::vector<Body> arriving;

  THRONG_FIELDS(people, parties, arrival_radii, removed_gatherings, zones, woken, leaving,
                arriving);
  bool empty() const {
    return std::apply([](const auto&... lists) { return (lists.empty() && ...); }, fields(*this));
  }
};

struct CommitResult {
  Migrations migrations;
  /// A hash of the rank's own positions. Its sum over ranks does not depend on the partition.
  std::uint64_t fingerprint = 0;

  THRONG_FIELDS(migrations, fingerprint);
};

/// Steers the people who are due. The notices are unsorted.
std::vector<Notice> steer_shard(Shard& shard, Tick tick);
/// Moves the bodies by one tick and commits.
CommitResult move_shard(Shard& shard, Tick tick, const std::vector<Hazard>& hazards,
                        const std::optional<Partition>& partition);
/// Applies added and removed bodies, switches to the partition if one is given, and migrates the
/// people who are then beyond a border.
CommitResult commit_shard(Shard& shard, const std::optional<Partition>& partition);

void apply_updates(Shard& shard, const ShardUpdates& updates);
void apply_city_change(Shard& shard, const city::Change& change);
void put_field(Shard& shard, FieldId id, const TravelField& field);
void erase_field(Shard& shard, FieldId id);

/// Frees and returns the people who left the world at `left_by` or earlier.
std::vector<PersonId> forget_departed(Shard& shard, Tick left_by);
/// Also restarts the clock of busy time, and drops the parties that the rank no longer needs.
RankLoad report_load(Shard& shard);

}  // namespace throng::agentlib
