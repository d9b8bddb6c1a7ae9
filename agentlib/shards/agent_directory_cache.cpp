// AgentDirectory's cache of people and grid blocks that other ranks own.

#include "agentlib/core/sort_unique.h"
#include "agentlib/shards/agent_directory.h"

namespace throng::agentlib {
namespace {

/// Sends each rank its part of a query, all at once. `take` gets each item with its answer.
template <auto Method, class Item>
void query_each_rank(ShardRpc& rpc, std::vector<std::vector<Item>>& parts, auto&& take) {
  for (Rank rank = 1; rank < rpc.size(); ++rank) {
    sort_unique(parts[rank]);
    if (!parts[rank].empty()) rpc.send<Method>(rank, parts[rank]);
  }
  for (Rank rank = 1; rank < rpc.size(); ++rank) {
    if (parts[rank].empty()) continue;
    auto answers = rpc.receive<Method>(rank);
    for (std::size_t i = 0; i < answers.size(); ++i) {
      take(parts[rank][i], std::move(answers[i]));
    }
  }
}

}  // namespace

void AgentDirectory::fetch(std::span<const PersonId> ids) const {
  if (rpc_.size() == 1) return;
  std::vector<std::vector<PersonId>> parts(rpc_.size());
  for (const PersonId id : ids) {
    if (!is_local(id) && !remote_copies_.contains(id.value)) parts[owners_[id]].push_back(id);
  }
  query_each_rank<&Shard::copy_people>(rpc_, parts, [&](PersonId id, RemoteAgentCopy copy) {
    remote_copies_.emplace(id.value, std::move(copy));
  });
}

// Loops visit people in order of id, and a group's members have consecutive ids. So this reads
// ahead, and doubles the window each time that the guess was right.
RemoteAgentCopy& AgentDirectory::remote_copy_of(PersonId id) const {
  constexpr std::uint32_t max_read_ahead = 4096;
  if (const auto found = remote_copies_.find(id.value); found != remote_copies_.end())
    return found->second;
  const bool is_sequential =
      id.value >= read_ahead_end_ && id.value < read_ahead_end_ + 2 * read_ahead_length_;
  read_ahead_length_ = is_sequential ? std::min(2 * read_ahead_length_, max_read_ahead) : 1;
  read_ahead_end_ = std::min(id.value + read_ahead_length_, static_cast<std::uint32_t>(size()));
  std::vector<PersonId> read_ahead_ids;
  for (PersonId next = id; next.value < read_ahead_end_; ++next.value) {
    read_ahead_ids.push_back(next);
  }
  fetch(read_ahead_ids);
  return remote_copies_.at(id.value);
}

Person& AgentDirectory::edit(PersonId id) {
  if (is_local(id)) return local_shard().people()[id];
  changed_people_.push_back(id);
  return remote_copy_of(id).person;
}

Party& AgentDirectory::edit(PartyId id) {
  if (rpc_.size() > 1) changed_parties_.push_back(id);
  return local_shard().parties()[id];
}

std::optional<Body> AgentDirectory::body_of(PersonId id) const {
  if (!is_local(id)) {
    const std::optional<NeighbourState>& neighbour_state = remote_copy_of(id).neighbour_state;
    return neighbour_state ? std::optional(neighbour_state->body) : std::nullopt;
  }
  const Bodies& bodies = local_shard().bodies();
  return bodies.contains(id) ? std::optional(bodies.at(bodies.slot_of(id))) : std::nullopt;
}

std::optional<NeighbourState> AgentDirectory::neighbour_state_of(PersonId id) const {
  if (!is_local(id)) return remote_copy_of(id).neighbour_state;
  const Bodies& bodies = local_shard().bodies();
  return bodies.contains(id) ? std::optional(local_shard().neighbour_state_at(bodies.slot_of(id)))
                             : std::nullopt;
}

void AgentDirectory::wake(PersonId id) {
  if (is_local(id)) return local_shard().wake(id);
  if (std::optional<NeighbourState>& neighbour_state = remote_copy_of(id).neighbour_state)
    neighbour_state->body.steer_at = 0;
  updates_[owners_[id]].woken.push_back(id);
}

void AgentDirectory::add_body(const Body& body) {
  is_local(body.id) ? local_shard().add_body(body)
                    : updates_[owners_[body.id]].arriving.push_back(body);
}

void AgentDirectory::remove_body(PersonId id) {
  is_local(id) ? local_shard().remove_body(id) : updates_[owners_[id]].leaving.push_back(id);
}

void AgentDirectory::for_each_remote_block(const Circle& circle, auto&& visit) const {
  if (rpc_.size() == 1) return;
  CellKey::any_row_of(circle.centre, circle.radius, [&](std::uint32_t first, std::uint32_t last) {
    const Rank owner = local_shard().partition().owner_of(first / CellKey::row_step);
    for (std::uint32_t block = first - first % Shard::cells_per_block;
         owner != lead_rank && block <= last; block += Shard::cells_per_block) {
      visit(block, owner);
    }
    return false;
  });
}

void AgentDirectory::fetch_bodies(std::span<const Circle> circles) const {
  if (rpc_.size() == 1) return;
  std::vector<std::vector<std::uint32_t>> parts(rpc_.size());
  for (const Circle& circle : circles) {
    for_each_remote_block(circle, [&](std::uint32_t block, Rank owner) {
      if (!remote_blocks_.contains(block)) parts[owner].push_back(block);
    });
  }
  query_each_rank<&Shard::bodies_in_blocks>(
      rpc_, parts, [&](std::uint32_t block, std::vector<NeighbourState> found) {
        remote_blocks_.emplace(block, std::move(found));
      });
}

void AgentDirectory::for_each_remote_body(const Circle& circle, float z, auto&& visit) const {
  for_each_remote_block(circle, [&](std::uint32_t block, Rank) {
    if (!remote_blocks_.contains(block)) fetch_bodies({&circle, 1});
    for (const NeighbourState& other : remote_blocks_.at(block)) {
      if (is_within(other.body.position, other.body.z, circle.centre, z, circle.radius))
        visit(other);
    }
  });
}

bool AgentDirectory::anybody_within(const Circle& circle, float z) const {
  bool is_anybody = local_shard().bodies().any_within(
      circle.centre, z, circle.radius, [&](Slot slot) { return local_shard().is_own(slot); });
  if (!is_anybody)
    for_each_remote_body(circle, z, [&](const NeighbourState&) { is_anybody = true; });
  return is_anybody;
}

std::vector<NeighbourState> AgentDirectory::within(const Circle& circle, float z) const {
  std::vector<NeighbourState> found;
  local_shard().bodies().for_each_within(circle.centre, z, circle.radius, [&](Slot slot) {
    if (local_shard().is_own(slot)) found.push_back(local_shard().neighbour_state_at(slot));
  });
  for_each_remote_body(circle, z, [&](const NeighbourState& other) { found.push_back(other); });
  return found;
}

void AgentDirectory::for_each_within(const Circle& circle, float z,
                                     const std::function<void(PersonId, Vec2)>& visit) const {
  const Bodies& bodies = local_shard().bodies();
  bodies.for_each_within(circle.centre, z, circle.radius, [&](Slot slot) {
    if (local_shard().is_own(slot)) visit(bodies.id_at(slot), bodies.position_at(slot));
  });
  for_each_remote_body(
      circle, z, [&](const NeighbourState& other) { visit(other.body.id, other.body.position); });
}

void AgentDirectory::flush_updates() const {
  sort_unique(changed_people_);
  for (const PersonId id : std::exchange(changed_people_, {})) {
    updates_[owners_[id]].people.emplace_back(id, remote_copies_.at(id.value).person);
  }
  sort_unique(changed_parties_);
  for (const PartyId id : std::exchange(changed_parties_, {})) {
    local_shard().track_party(id);
    for (const PersonId member : party(id).members) {
      auto& parties = updates_[owners_[member]].parties;
      if (!is_local(member) && (parties.empty() || parties.back().first != id))
        parties.emplace_back(id, party(id));
    }
  }
  local_shard().apply_updates(std::exchange(updates_[lead_rank], {}));
  for (Rank rank = 1; rank < rpc_.size(); ++rank) {
    if (!updates_[rank].empty())
      rpc_.send<&Shard::apply_updates>(rank, std::exchange(updates_[rank], {}));
  }
}

void AgentDirectory::flush_and_clear_caches() {
  flush_updates();
  // The tables are replaced, because clear() takes time in proportion to their peak size.
  if (!remote_copies_.empty()) remote_copies_ = decltype(remote_copies_)();
  if (!remote_blocks_.empty()) remote_blocks_ = decltype(remote_blocks_)();
}

}  // namespace throng::agentlib
