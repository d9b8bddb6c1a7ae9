#include "agentlib/shards/shard_exchange.h"

#include "agentlib/steering/flock.h"
#include "base/archive.h"
#include "base/sort_unique.h"

namespace throng::agentlib {
namespace {

/// The data that one rank sends another during a commit.
struct ExchangePacket {
  std::vector<PersonRecord> migrants;
  std::map<PartyId, Party> parties;
  std::vector<Body> halo;

  THRONG_FIELDS(migrants, parties, halo);
};
/// Indexed by the receiving rank.
using Packets = std::vector<ExchangePacket>;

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

void emigrate(Shard& shard, PersonId id, const std::optional<Body>& body, Rank to,
              ExchangePacket& packet) {
  packet.migrants.emplace_back(id, shard.people.take(id), body, shard.right_of_way.state_of(id));
  shard.right_of_way.set_state(id, {});
  const Person& person = packet.migrants.back().person;
  if (person.presence == Presence::gone) return;
  if (to != lead_rank) packet.parties.try_emplace(person.party, shard.parties[person.party]);
  shard.track_party(person.party);
}

/// Returns whether this rank still owns the body.
bool route_body(Shard& shard, const Body& body, Packets& packets) {
  const float y = body.position.y;
  const Rank owner = shard.partition.owner_at(y);
  for (int rank = shard.partition.owner_at(y - Partition::halo);
       rank <= shard.partition.owner_at(y + Partition::halo); ++rank) {
    if (rank != owner) packets[rank].halo.push_back(body);
  }
  if (owner == shard.ranks->own()) return true;
  emigrate(shard, body.id, body, owner, packets[owner]);
  return false;
}

void unpack(Shard& shard, ExchangePacket packet) {
  for (auto& [id, party] : packet.parties) {
    shard.parties.put(id, std::move(party));
  }
  for (PersonRecord& migrant : packet.migrants) {
    if (migrant.person.presence != Presence::gone) shard.track_party(migrant.person.party);
    shard.add(std::move(migrant));
  }
  shard.arriving.insert(shard.arriving.end(), packet.halo.begin(), packet.halo.end());
}

/// Sends each neighbour `describe(slot)` for the bodies in its halo, and returns what they send.
template <class Item>
std::vector<Item> exchange_halos(Shard& shard, const auto& describe) {
  if (shard.ranks == nullptr) return {};
  const Rank own = shard.ranks->own();
  const auto [first_row, end_row] = shard.partition.rows_of(own);
  std::vector<Rank> neighbours;
  const auto send = [&](int neighbour, Row from, Row to, float reach) {
    if (neighbour < 0 || neighbour >= shard.ranks->count()) return;
    std::vector<Item> items;
    const Slot first = std::max(shard.first_own, shard.bodies.first_in_row(from));
    const Slot end = std::min(shard.end_own, shard.bodies.first_in_row(to));
    for (Slot slot = first; slot < end; ++slot) {
      if (shard.partition.owner_at(shard.bodies.columns().y[slot] + reach) != own)
        items.push_back(describe(slot));
    }
    shard.ranks->send(neighbours.emplace_back(static_cast<Rank>(neighbour)), to_bytes(items));
  };
  constexpr Row halo_rows = Partition::halo_rows;
  send(own - 1, first_row, std::min(first_row + halo_rows, end_row), -Partition::halo);
  send(own + 1, end_row - halo_rows, end_row, Partition::halo);

  std::vector<Item> received;
  for (const Rank neighbour : neighbours) {
    const auto items = from_bytes<std::vector<Item>>(shard.ranks->receive(neighbour));
    received.insert(received.end(), items.begin(), items.end());
  }
  return received;
}

std::vector<PersonId> missing_companions(Shard& shard) {
  const auto is_local = [&](PersonId id) { return shard.people.contains(id); };
  std::vector<PersonId> missing;
  std::erase_if(shard.split_parties, [&](PartyId id) {
    const Party& party = shard.parties[id];
    if (std::ranges::none_of(party.members, is_local)) return true;
    if (party.leader()) missing.push_back(party.leader());
    const bool is_split = can_flock(party) && !std::ranges::all_of(party.members, is_local);
    if (is_split) missing.insert(missing.end(), party.members.begin(), party.members.end());
    // A leader need not be a member, so no migration would signal a leader who leaves this rank.
    return !is_split && !party.leader();
  });
  std::erase_if(missing, [&](PersonId id) { return is_local(id) || shard.bodies.contains(id); });
  sort_unique(missing);
  return missing;
}

}  // namespace

Migrations exchange_migrants(Shard& shard, bool is_repartitioned) {
  if (shard.ranks == nullptr) return {};
  const Rank own = shard.ranks->own();
  const Partition& partition = shard.partition;
  Bodies& bodies = shard.bodies;
  Packets packets(shard.ranks->count());
  std::erase_if(shard.arriving,
                [&](const Body& body) { return !route_body(shard, body, packets); });
  const BodyColumns& c = bodies.columns();
  const auto check_slots = [&](Slot first, Slot end) {
    for (Slot slot = first; slot < end; ++slot) {
      const PersonId id = bodies.id_at(slot);
      const bool is_inside = partition.owner_at(c.y[slot] - Partition::halo) == own &&
                             partition.owner_at(c.y[slot] + Partition::halo) == own;
      if (!id || (shard.is_own(slot) && is_inside)) continue;
      if (!(shard.is_own(slot) && route_body(shard, bodies.at(slot), packets))) bodies.remove(id);
    }
  };
  // The keys reflect positions before this step. Bodies that were well inside need no check.
  constexpr Row margin = Partition::halo_rows + 1;
  const auto [first_row, end_row] = partition.rows_of(own);
  const Slot inner_first = std::max(shard.first_own, bodies.first_in_row(first_row + margin));
  const Slot inner_end = std::min(shard.end_own, bodies.first_in_row(end_row - margin));
  check_slots(0, inner_first);
  check_slots(std::max(inner_first, inner_end), static_cast<Slot>(bodies.size()));

  std::vector<PersonId> unplaced = std::exchange(shard.new_people, {});
  if (is_repartitioned) unplaced = shard.people.ids();
  for (const PersonId id : unplaced) {
    if (!shard.people.contains(id)) continue;
    const Person& person = shard.people[id];
    const Rank owner = partition.owner_at(person.spot().point.y);
    if (person.presence != Presence::outdoors && owner != own) {
      emigrate(shard, id, std::nullopt, owner, packets[owner]);
    } else if (person.presence != Presence::gone && shard.parties[person.party].leader()) {
      shard.track_party(person.party);
    }
  }

  Migrations migrations;
  unpack(shard, std::move(packets[own]));
  const auto send_to = [&](Rank rank) {
    for (const PersonRecord& migrant : packets[rank].migrants) {
      migrations.emplace_back(migrant.id, rank);
    }
    return std::move(packets[rank]);
  };
  for (ExchangePacket& packet : exchange_with_all<ExchangePacket>(*shard.ranks, send_to)) {
    unpack(shard, std::move(packet));
  }
  return migrations;
}

void refresh_halos(Shard& shard) {
  for (const Body& body :
       exchange_halos<Body>(shard, [&](Slot slot) { return shard.bodies.at(slot); })) {
    shard.bodies.replace(body);
  }
}

void refresh_halo_aims(Shard& shard) {
  using HaloAim = std::tuple<PersonId, Vec2, float, float>;
  BodyColumns& c = shard.bodies.columns();
  const auto halo_aim_at = [&](Slot slot) {
    return HaloAim{shard.bodies.id_at(slot), shard.bodies.aim_at(slot), c.desired_speed[slot],
                   c.z[slot]};
  };
  for (const auto& [id, aim, desired_speed, z] : exchange_halos<HaloAim>(shard, halo_aim_at)) {
    const Slot slot = shard.bodies.slot_of(id);
    std::tie(c.aim_x[slot], c.aim_y[slot]) = Vec2::fields(aim);
    c.desired_speed[slot] = desired_speed;
    c.z[slot] = z;
  }
}

std::vector<RightOfWay::HaloPerson> exchange_halo_people(Shard& shard) {
  return exchange_halos<RightOfWay::HaloPerson>(shard, [&](Slot slot) {
    const PersonId id = shard.bodies.id_at(slot);
    const Person& person = shard.people[id];
    return RightOfWay::HaloPerson{id, goal_of(person, shard.parties[person.party]),
                                  person.progress_tracker.since, shard.right_of_way.state_of(id)};
  });
}

void fetch_remote_companions(Shard& shard) {
  if (shard.ranks == nullptr) return;
  const std::vector<PersonId> missing = missing_companions(shard);
  const auto ask = [&](Rank) { return std::tie(missing); };
  const auto wanted = exchange_with_all<std::vector<PersonId>>(*shard.ranks, ask);
  const auto bodies_for = [&](Rank rank) {
    std::vector<Body> found;
    for (const PersonId id : wanted[rank]) {
      if (const auto body = shard.body_of(id); body && shard.people.contains(id))
        found.push_back(*body);
    }
    return found;
  };
  shard.remote_bodies.clear();
  for (const auto& bodies : exchange_with_all<std::vector<Body>>(*shard.ranks, bodies_for)) {
    for (const Body& body : bodies) {
      shard.remote_bodies.emplace(body.id, body);
    }
  }
}

void forget_unused_parties(Shard& shard) {
  if (shard.ranks == nullptr || shard.ranks->own() == lead_rank) return;
  std::vector<PartyId> used;
  for (const PersonId id : shard.people.ids()) {
    used.push_back(shard.people[id].party);
  }
  sort_unique(used);
  for (const PartyId id : shard.parties.ids()) {
    if (std::ranges::binary_search(used, id)) continue;
    shard.parties.take(id);
    shard.split_parties.erase(id);
  }
}

}  // namespace throng::agentlib
