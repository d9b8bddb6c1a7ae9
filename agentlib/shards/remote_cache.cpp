#include "agentlib/shards/remote_cache.h"

#include "base/sort_unique.h"

namespace throng::agentlib {
namespace {

/// Sends each rank its part of a query, all at once. Stores each answer under its item.
template <auto Call, class Item>
void query_each_rank(ShardRpc& rpc, std::vector<std::vector<Item>>& parts, auto& cache) {
  for (Rank rank = 1; rank < rpc.size(); ++rank) {
    sort_unique(parts[rank]);
    if (!parts[rank].empty()) rpc.send<Call>(rank, parts[rank]);
  }
  for (Rank rank = 1; rank < rpc.size(); ++rank) {
    if (parts[rank].empty()) continue;
    auto answers = rpc.receive<Call>(rank);
    for (std::size_t i = 0; i < answers.size(); ++i) {
      cache.emplace(parts[rank][i], std::move(answers[i]));
    }
  }
}

}  // namespace

void RemoteCache::fetch(std::span<const PersonId> ids) {
  if (rpc_.size() == 1) return;
  std::vector<std::vector<PersonId>> parts(rpc_.size());
  for (const PersonId id : ids) {
    if (owners_.contains(id) && owners_[id] != lead_rank && !copies_.contains(id))
      parts[owners_[id]].push_back(id);
  }
  query_each_rank<query::copy_people>(rpc_, parts, copies_);
}

// Loops visit people in order of id, and a group's members have consecutive ids. So this reads
// ahead, and doubles the window each time that the guess was right.
RemoteAgentCopy& RemoteCache::copy_of(PersonId id) {
  constexpr std::uint32_t max_read_ahead = 4096;
  if (const auto found = copies_.find(id); found != copies_.end()) return found->second;
  const bool is_sequential =
      id.value >= read_ahead_end_ && id.value < read_ahead_end_ + 2 * read_ahead_length_;
  read_ahead_length_ = is_sequential ? std::min(2 * read_ahead_length_, max_read_ahead) : 1;
  read_ahead_end_ = id.value + read_ahead_length_;
  std::vector<PersonId> read_ahead_ids;
  for (PersonId next = id; next.value < read_ahead_end_; ++next.value) {
    read_ahead_ids.push_back(next);
  }
  fetch(read_ahead_ids);
  return copies_.at(id);
}

void RemoteCache::for_each_block(const Circle& circle, auto&& visit) const {
  if (rpc_.size() == 1) return;
  CellKey::any_row_of(circle.centre, circle.radius, [&](std::uint32_t first, std::uint32_t last) {
    const Rank owner = local_.partition.owner_of(first / CellKey::row_step);
    for (std::uint32_t block = first - first % query::cells_per_block;
         owner != lead_rank && block <= last; block += query::cells_per_block) {
      visit(block, owner);
    }
    return false;
  });
}

void RemoteCache::fetch_bodies(std::span<const Circle> circles) {
  if (rpc_.size() == 1) return;
  std::vector<std::vector<std::uint32_t>> parts(rpc_.size());
  for (const Circle& circle : circles) {
    for_each_block(circle, [&](std::uint32_t block, Rank owner) {
      if (!blocks_.contains(block)) parts[owner].push_back(block);
    });
  }
  query_each_rank<query::bodies_in_blocks>(rpc_, parts, blocks_);
}

void RemoteCache::for_each_within(const Circle& circle, float z,
                                  const std::function<void(const NeighbourState&)>& visit) {
  for_each_block(circle, [&](std::uint32_t block, Rank) {
    if (!blocks_.contains(block)) fetch_bodies({&circle, 1});
    for (const NeighbourState& other : blocks_.at(block)) {
      if (is_within(other.body.position, other.body.z, circle.centre, z, circle.radius))
        visit(other);
    }
  });
}

void RemoteCache::flush() {
  sort_unique(changed_people_);
  for (const PersonId id : std::exchange(changed_people_, {})) {
    updates_[owners_[id]].people.emplace_back(id, copies_.at(id).person);
  }
  sort_unique(changed_parties_);
  for (const PartyId id : std::exchange(changed_parties_, {})) {
    local_.track_party(id);
    for (const PersonId member : local_.parties[id].members) {
      auto& parties = updates_[owners_[member]].parties;
      if (owners_[member] != lead_rank && (parties.empty() || parties.back().first != id))
        parties.emplace_back(id, local_.parties[id]);
    }
  }
  for (Rank rank = 1; rank < rpc_.size(); ++rank) {
    if (!updates_[rank].empty()) rpc_.send<apply_updates>(rank, std::exchange(updates_[rank], {}));
  }
}

void RemoteCache::flush_and_clear() {
  flush();
  // The tables are replaced, because clear() takes time in proportion to their peak size.
  if (!copies_.empty()) copies_ = decltype(copies_)();
  if (!blocks_.empty()) blocks_ = decltype(blocks_)();
}

}  // namespace throng::agentlib
