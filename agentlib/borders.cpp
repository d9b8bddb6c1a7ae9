// The data that ranks exchange without the lead: migrants, halos and distant companions.

#include "agentlib/drop_repeats.h"
#include "agentlib/flock.h"
#include "agentlib/shard.h"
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

void Shard::cross_borders(bool have_moved, Settlement& settlement) {
  const Rank own = ranks_->own();
  std::vector<Parcel> parcels(ranks_->count());
  std::erase_if(arriving_, [&](const Body& body) { return !dispatch(body, parcels, settlement); });
  const BodyColumns& c = bodies_.columns();
  const auto sort_out = [&](Slot first, Slot end) {
    for (Slot slot = first; slot < end; ++slot) {
      const PersonId id = bodies_.id_at(slot);
      const bool is_inside = territories_.owner_at(c.y[slot] - Territories::strip) == own &&
                             territories_.owner_at(c.y[slot] + Territories::strip) == own;
      if (!id || (is_own(slot) && is_inside)) continue;
      if (!(is_own(slot) && dispatch(bodies_.at(slot), parcels, settlement))) bodies_.remove(id);
    }
  };
  // The keys reflect positions before this step. Bodies that were well inside need no check.
  constexpr Row margin = Territories::rows_in_a_strip + 1;
  const auto [first_row, end_row] = territories_.rows_of(own);
  const Slot inner_first = std::max(first_own_, bodies_.first_in_row(first_row + margin));
  const Slot inner_end = std::min(end_own_, bodies_.first_in_row(end_row - margin));
  sort_out(0, inner_first);
  sort_out(std::max(inner_first, inner_end), static_cast<Slot>(bodies_.size()));

  std::vector<PersonId> unplaced = std::exchange(newcomers_, {});
  if (have_moved) unplaced = people_.ids();
  for (const PersonId id : unplaced) {
    if (!people_.contains(id)) continue;
    const Person& person = people_[id];
    const Rank home = territories_.owner_at(person.spot().point.y);
    if (person.presence != Presence::outdoors && home != own) {
      emigrate(id, std::nullopt, home, parcels[home], settlement);
    } else if (person.presence != Presence::gone && parties_[person.party].leader()) {
      mind(person.party);
    }
  }

  unpack(std::move(parcels[own]));
  for (Parcel& parcel :
       exchange_with_all<Parcel>(*ranks_, [&](Rank rank) { return std::move(parcels[rank]); })) {
    unpack(std::move(parcel));
  }
}

bool Shard::dispatch(const Body& body, std::vector<Parcel>& parcels, Settlement& settlement) {
  const float y = body.position.y;
  const Rank home = territories_.owner_at(y);
  for (int rank = territories_.owner_at(y - Territories::strip);
       rank <= territories_.owner_at(y + Territories::strip); ++rank) {
    if (rank != home) parcels[rank].strip.push_back(body);
  }
  if (home == ranks_->own()) return true;
  emigrate(body.id, body, home, parcels[home], settlement);
  return false;
}

void Shard::emigrate(PersonId id, const std::optional<Body>& body, Rank to, Parcel& parcel,
                     Settlement& settlement) {
  const Person& person =
      parcel.migrants.emplace_back(id, people_.take(id), body, right_of_way_.standing_of(id))
          .person;
  right_of_way_.set_standing(id, {});
  settlement.moves.emplace_back(id, to);
  if (person.presence == Presence::gone) return;
  if (to != lead_rank) parcel.parties.try_emplace(person.party, parties_[person.party]);
  mind(person.party);
}

void Shard::unpack(Parcel parcel) {
  for (auto& [id, party] : parcel.parties) {
    parties_.put(id, std::move(party));
  }
  for (PersonRecord& migrant : parcel.migrants) {
    if (migrant.person.presence != Presence::gone) mind(migrant.person.party);
    if (migrant.body) arriving_.push_back(*migrant.body);
    right_of_way_.set_standing(migrant.id, migrant.standing);
    people_.put(migrant.id, std::move(migrant.person));
  }
  arriving_.insert(arriving_.end(), parcel.strip.begin(), parcel.strip.end());
}

template <class Item>
std::vector<Item> Shard::swap_strips(const std::function<Item(Slot)>& describe) {
  if (ranks_ == nullptr) return {};
  const Rank own = ranks_->own();
  const auto [first_row, end_row] = territories_.rows_of(own);
  std::vector<Rank> neighbours;
  const auto send = [&](int neighbour, Row from, Row to, float reach) {
    if (neighbour < 0 || neighbour >= ranks_->count()) return;
    std::vector<Item> items;
    const Slot end = std::min(end_own_, bodies_.first_in_row(to));
    for (Slot slot = std::max(first_own_, bodies_.first_in_row(from)); slot < end; ++slot) {
      if (territories_.owner_at(bodies_.columns().y[slot] + reach) != own)
        items.push_back(describe(slot));
    }
    ranks_->send(neighbours.emplace_back(static_cast<Rank>(neighbour)), to_bytes(items));
  };
  constexpr Row rows_in_a_strip = Territories::rows_in_a_strip;
  send(own - 1, first_row, std::min(first_row + rows_in_a_strip, end_row), -Territories::strip);
  send(own + 1, end_row - rows_in_a_strip, end_row, Territories::strip);

  std::vector<Item> received;
  for (const Rank neighbour : neighbours) {
    const auto items = from_bytes<std::vector<Item>>(ranks_->receive(neighbour));
    received.insert(received.end(), items.begin(), items.end());
  }
  return received;
}

// Nobody has moved since the halos were sent, but steering has changed aims and desired speeds.
void Shard::refresh_strips() {
  for (const Body& body : swap_strips<Body>([&](Slot slot) { return bodies_.at(slot); })) {
    bodies_.replace(body);
  }
}

// Of the fields that steering changes, the kernel reads only these two from a neighbour.
void Shard::refresh_paces() {
  using Pace = std::tuple<PersonId, float, float>;
  BodyColumns& c = bodies_.columns();
  const auto pace_at = [&](Slot slot) {
    return Pace{bodies_.id_at(slot), c.pace[slot], c.z[slot]};
  };
  for (const auto& [id, pace, z] : swap_strips<Pace>(pace_at)) {
    c.pace[bodies_.slot_of(id)] = pace;
    c.z[bodies_.slot_of(id)] = z;
  }
}

std::vector<RightOfWay::Guest> Shard::swap_guests() {
  return swap_strips<RightOfWay::Guest>([&](Slot slot) {
    const PersonId id = bodies_.id_at(slot);
    const Person& person = people_[id];
    return RightOfWay::Guest{id, goal_of(person, parties_[person.party]), person.headway.since,
                             right_of_way_.standing_of(id)};
  });
}

void Shard::mind(PartyId party) {
  if (ranks_ != nullptr && (parties_[party].leader() || can_flock(parties_[party])))
    straddling_.insert(party);
}

std::vector<PersonId> Shard::missing_companions() {
  const auto is_here = [&](PersonId id) { return people_.contains(id); };
  std::vector<PersonId> missing;
  std::erase_if(straddling_, [&](PartyId id) {
    const Party& party = parties_[id];
    if (std::ranges::none_of(party.members, is_here)) return true;
    if (party.leader()) missing.push_back(party.leader());
    const bool is_split = can_flock(party) && !std::ranges::all_of(party.members, is_here);
    if (is_split) missing.insert(missing.end(), party.members.begin(), party.members.end());
    // A leader need not be a member, so no migration would signal a leader who leaves this rank.
    return !is_split && !party.leader();
  });
  std::erase_if(missing, [&](PersonId id) { return is_here(id) || bodies_.contains(id); });
  drop_repeats(missing);
  return missing;
}

void Shard::find_distant_companions() {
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
  distant_.clear();
  for (const auto& bodies : exchange_with_all<std::vector<Body>>(*ranks_, bodies_for)) {
    for (const Body& body : bodies) {
      distant_.emplace(body.id, body);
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
    straddling_.erase(id);
  }
}

}  // namespace throng::agentlib
