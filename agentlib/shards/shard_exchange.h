#pragma once

// The data that ranks exchange without the lead: migrants, halos and distant companions. All ranks
// call each exchange together. With one rank, these functions do nothing.

#include "agentlib/shards/shard.h"

namespace throng::agentlib {

/// The people who have left a rank, each with their new rank.
using Migrations = std::vector<std::pair<PersonId, Rank>>;

/// Hands over the people who are beyond a border, and renews the halo. A commit must follow.
Migrations exchange_migrants(Shard& shard, bool is_repartitioned);
/// Nobody has moved since the halos were sent, but steering has changed aims and desired speeds.
void refresh_halos(Shard& shard);
/// Refreshes only the fields that steering changes and the kernel reads from a neighbour.
void refresh_halo_aims(Shard& shard);
std::vector<RightOfWay::HaloPerson> exchange_halo_people(Shard& shard);
/// Fills `remote_bodies` with the companions and leaders who are beyond the halo.
void fetch_remote_companions(Shard& shard);
void forget_unused_parties(Shard& shard);

}  // namespace throng::agentlib
