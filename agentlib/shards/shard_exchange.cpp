// The data that ranks exchange without the lead: migrants, halos and distant companions.

#include "agentlib/core/sort_unique.h"
#include "agentlib/shards/shard.h"
#include "agentlib/steering/flock.h"
#include "base/archive.h"

namespace throng::agentlib {
namespace {

/// Sends every other rank `message_for(rank)`, and returns their messages, indexed by rank.
template <class Message>
std::vector<Message> exchange_with_all(Ranks& ranks, auto&& message_for) {
  for (Rank rank = 0; rank < ranks.count(); ++rank) {
    if (rank != ranks.own()) ranks.send(rank, to_bytes(message_for(rank)));
  }
  std::vector<Message> messages(ranks.count());
  for (Rank rank = 0; rank < ranks.count(); ++rank) {
    if (rank != ranks.own()) messages[rank] = from_bytes<Message>(ranks.receive(rank));
  }
  return messages;
}

}  // namespace

void Shard::join(Ranks& ranks, city::Atlas* own_atlas) {
  ranks_ = &ranks;
  own_atlas_ = own_atlas;
}

void Shard::exchange_with_ranks(bool is_repartitioned, MigrationResult& migration) {
  const Rank own = ranks_->own();
  std::vector<ExchangePacket> packets(ranks_->count());
  std::erase_if(arriving_, [&](const Body& body) { return !route_body(body, packets, migration); });
  const BodyColumns& c = bodies_.columns();
  const auto check_slots = [&](Slot first, Slot end) {
    for (Slot slot = first; slot < end; ++slot) {
      const PersonId id = bodies_.id_at(slot);
      const bool is_inside = partition_.owner_at(c.y[slot] - Partition::halo) == own &&
                             partition_.owner_at(c.y[slot] + Partition::halo) == own;
      if (!id || (is_own(slot) && is_inside)) continue;
      if (!(is_own(slot) && route_body(bodies_.at(slot), packets, migration))) bodies_.remove(id);
    }
  };
  // The keys reflect positions before this step. Bodies that were well inside need no check.
  constexpr Row margin = Partition::halo_rows + 1;
  const auto [first_row, end_row] = partition_.rows_of(own);
  const Slot inner_first = std::max(first_own_, bodies_.first_in_row(first_row + margin));
  const Slot inner_end = std::min(end_own_, bodies_.first_in_row(end_row - margin));
  check_slots(0, inner_first);
  check_slots(std::max(inner_first, inner_end), static_cast<Slot>(bodies_.size()));

  std::vector<PersonId> unplaced = std::exchange(new_people_, {});
  if (is_repartitioned) unplaced = people_.ids();
  for (const PersonId id : unplaced) {
    if (!people_.contains(id)) continue;
    const Person& person = people_[id];
    const Rank owner = partition_.owner_at(person.spot().point.y);
    if (person.presence != Presence::outdoors && owner != own) {
      emigrate(id, std::nullopt, owner, packets[owner], migration);
    } else if (person.presence != Presence::gone && parties_[person.party].leader()) {
      track_party(person.party);
    }
  }

  unpack(std::move(packets[own]));
  for (ExchangePacket& packet : exchange_with_all<ExchangePacket>(
           *ranks_, [&](Rank rank) { return std::move(packets[rank]); })) {
    unpack(std::move(packet));
  }
}

bool Shard::route_body(const Body& body, std::vector<ExchangePacket>& packets,
                       MigrationResult& migration) {
  const float y = body.position.y;
  const Rank owner = partition_.owner_at(y);
  for (int rank = partition_.owner_at(y - Partition::halo);
       rank <= partition_.owner_at(y + Partition::halo); ++rank) {
    if (rank != owner) packets[rank].halo.push_back(body);
  }
  if (owner == ranks_->own()) return true;
  emigrate(body.id, body, owner, packets[owner], migration);
  return false;
}

void Shard::emigrate(PersonId id, const std::optional<Body>& body, Rank to, ExchangePacket& packet,
                     MigrationResult& migration) {
  const Person& person =
      packet.migrants.emplace_back(id, people_.take(id), body, right_of_way_.state_of(id)).person;
  right_of_way_.set_state(id, {});
  migration.moves.emplace_back(id, to);
  if (person.presence == Presence::gone) return;
  if (to != lead_rank) packet.parties.try_emplace(person.party, parties_[person.party]);
  track_party(person.party);
}

void Shard::unpack(ExchangePacket packet) {
  for (auto& [id, party] : packet.parties) {
    parties_.put(id, std::move(party));
  }
  for (PersonRecord& migrant : packet.migrants) {
    if (migrant.person.presence != Presence::gone) track_party(migrant.person.party);
    if (migrant.body) arriving_.push_back(*migrant.body);
    right_of_way_.set_state(migrant.id, migrant.right_of_way);
    people_.put(migrant.id, std::move(migrant.person));
  }
  arriving_.insert(arriving_.end(), packet.halo.begin(), packet.halo.end());
}

template <class Item>
std::vector<Item> Shard::exchange_halos(const std::function<Item(Slot)>& describe) {
  if (ranks_ == nullptr) return {};
  const Rank own = ranks_->own();
  const auto [first_row, end_row] = partition_.rows_of(own);
  std::vector<Rank> neighbours;
  const auto send = [&](int neighbour, Row from, Row to, float reach) {
    if (neighbour < 0 || neighbour >= ranks_->count()) return;
    std::vector<Item> items;
    const Slot end = std::min(end_own_, bodies_.first_in_row(to));
    for (Slot slot = std::max(first_own_, bodies_.first_in_row(from)); slot < end; ++slot) {
      if (partition_.owner_at(bodies_.columns().y[slot] + reach) != own)
        items.push_back(describe(slot));
    }
    ranks_->send(neighbours.emplace_back(static_cast<Rank>(neighbour)), to_bytes(items));
  };
  constexpr Row halo_rows = Partition::halo_rows;
  send(own - 1, first_row, std::min(first_row + halo_rows, end_row), -Partition::halo);
  send(own + 1, end_row - halo_rows, end_row, Partition::halo);

  std::vector<Item> received;
  for (const Rank neighbour : neighbours) {
    const auto items = from_bytes<std::vector<Item>>(ranks_->receive(neighbour));
    received.insert(received.end(), items.begin(), items.end());
  }
  return received;
}

// Nobody has moved since the halos were sent, but steering has changed aims and desired speeds.
void Shard::refresh_halos() {
  for (const Body& body : exchange_halos<Body>([&](Slot slot) { return bodies_.at(slot); })) {
    bodies_.replace(body);
  }
}

// Of the fields that steering changes, the kernel reads only these two from a neighbour.
void Shard::refresh_halo_speeds() {
  using HaloSpeed = std::tuple<PersonId, float, float>;
  BodyColumns& c = bodies_.columns();
  const auto halo_speed_at = [&](Slot slot) {
    return HaloSpeed{bodies_.id_at(slot), c.desired_speed[slot], c.z[slot]};
  };
  for (const auto& [id, desired_speed, z] : exchange_halos<HaloSpeed>(halo_speed_at)) {
    c.desired_speed[bodies_.slot_of(id)] = desired_speed;
    c.z[bodies_.slot_of(id)] = z;
  }
}

std::vector<RightOfWay::HaloPerson> Shard::exchange_halo_people() {
  return exchange_halos<RightOfWay::HaloPerson>([&](Slot slot) {
    const PersonId id = bodies_.id_at(slot);
    const Person& person = people_[id];
    return RightOfWay::HaloPerson{id, goal_of(person, parties_[person.party]),
                                  person.progress_tracker.since, right_of_way_.state_of(id)};
  });
}

void Shard::track_party(PartyId party) {
  if (ranks_ != nullptr && (parties_[party].leader() || can_flock(parties_[party])))
    split_parties_.insert(party);
}

std::vector<PersonId> Shard::missing_companions() {
  const auto is_local = [&](PersonId id) { return people_.contains(id); };
  std::vector<PersonId> missing;
  std::erase_if(split_parties_, [&](PartyId id) {
    const Party& party = parties_[id];
    if (std::ranges::none_of(party.members, is_local)) return true;
    if (party.leader()) missing.push_back(party.leader());
    const bool is_split = can_flock(party) && !std::ranges::all_of(party.members, is_local);
    if (is_split) missing.insert(missing.end(), party.members.begin(), party.members.end());
    // A leader need not be a member, so no migration would signal a leader who leaves this rank.
    return !is_split && !party.leader();
  });
  std::erase_if(missing, [&](PersonId id) { return is_local(id) || bodies_.contains(id); });
  sort_unique(missing);
  return missing;
}

void Shard::fetch_remote_companions() {
  if (ranks_ == nullptr) return;
  const std::vector<PersonId> missing = missing_companions();
  const auto wanted =
      exchange_with_all<std::vector<PersonId>>(*ranks_, [&](Rank) { return std::tie(missing); });
  const auto bodies_for = [&](Rank rank) {
    std::vector<Body> found;
    for (const PersonId id : wanted[rank]) {
      if (people_.contains(id) && bodies_.contains(id))
        found.push_back(bodies_.at(bodies_.slot_of(id)));
    }
    return found;
  };
  remote_bodies_.clear();
  for (const auto& bodies : exchange_with_all<std::vector<Body>>(*ranks_, bodies_for)) {
    for (const Body& body : bodies) {
      remote_bodies_.emplace(body.id, body);
    }
  }
}

void Shard::forget_unused_parties() {
  if (ranks_ == nullptr || ranks_->own() == lead_rank) return;
  std::vector<bool> is_used;
  for (const PersonId id : people_.ids()) {
    const PartyId party = people_[id].party;
    if (party.value >= is_used.size()) is_used.resize(party.value + 1);
    is_used[party.value] = true;
  }
  for (const PartyId id : parties_.ids()) {
    if (id.value < is_used.size() && is_used[id.value]) continue;
    parties_.take(id);
    split_parties_.erase(id);
  }
}

}  // namespace throng::agentlib
