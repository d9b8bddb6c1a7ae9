#pragma once

#include <functional>
#include <unordered_map>

#include "agentlib/shards/shard_rpc.h"

namespace throng::agentlib {

struct Circle {
  Vec2 centre;
  float radius = 0;
};

/// The lead's write-back cache of the people and bodies that other ranks own. A read that misses
/// blocks for a round trip to the owner, so code that knows what it will read fetches it first.
/// Only the lead's main thread may use it, and never during a collective phase.
class RemoteCache {
 public:
  RemoteCache(Shard& local, ShardRpc& rpc, const IdMap<PersonId, Rank>& owners)
      : local_(local), rpc_(rpc), owners_(owners), updates_(rpc.total_ranks()) {}

  // These block unless everything that they need is cached.

  void fetch(std::span<const PersonId> ids);
  void fetch_bodies(std::span<const Circle> circles);
  RemoteAgentCopy& copy_of(PersonId id);
  Person& edit(PersonId id) {
    changed_people_.push_back(id);
    return copy_of(id).person;
  }
  void for_each_within(const Circle& circle, float z,
                       const std::function<void(const NeighbourState&)>& visit);

  // These never block.

  /// The next flush sends the party to the ranks that own its members.
  void mark_changed(PartyId id) { changed_parties_.push_back(id); }
  ShardUpdates& updates_for(Rank rank) { return updates_[rank]; }
  /// Sends the pending changes to the ranks. The copies stay valid.
  void flush();
  /// Also drops the copies. Call it before the ranks change their people.
  void flush_and_clear();

 private:
  struct IdHash {
    std::size_t operator()(PersonId id) const noexcept { return id.value; }
  };

  /// Visits the first key and the owner of each remote block that the circle touches.
  void for_each_block(const Circle& circle, auto&& visit) const;

  Shard& local_;
  ShardRpc& rpc_;
  const IdMap<PersonId, Rank>& owners_;
  std::unordered_map<PersonId, RemoteAgentCopy, IdHash> copies_;
  std::unordered_map<std::uint32_t, std::vector<NeighbourState>> blocks_;
  std::vector<PersonId> changed_people_;
  std::vector<PartyId> changed_parties_;
  std::vector<ShardUpdates> updates_;
  /// The read-ahead window: the range of ids that was last fetched together.
  std::uint32_t read_ahead_end_ = 0;
  std::uint32_t read_ahead_length_ = 1;
};

}  // namespace throng::agentlib
