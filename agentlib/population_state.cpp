#include "agentlib/population_state.h"

#include "agentlib/shards/agent_directory.h"

namespace throng::agentlib {

void PopulationState::validate() const {
  const AgentDirectory& all = *people;
  all.validate();
  arbiter.validate(all.size());
  gatherings.validate();

  // Each back reference is checked in one direction, and counted to prove the other.
  decltype(counts) found{};
  found[static_cast<std::size_t>(Presence::gone)] =
      static_cast<std::uint32_t>(all.count_forgotten());
  std::size_t members = 0;
  std::size_t spot_holders = 0;
  for (const PersonId id : all.ids()) {
    const Person& person = all[id];
    THRONG_ASSERT(person.presence <= Presence::gone && person.activity <= Activity::steered);
    THRONG_ASSERT(person.body_traits.physique <= Physique::wheelchair);
    THRONG_ASSERT(!person.place() || atlas.city().places.contains(person.place()));
    THRONG_ASSERT(person.party ? all.has_party(person.party) || person.presence == Presence::gone
                               : person.presence != Presence::outdoors);
    ++found[static_cast<std::size_t>(person.presence)];
    if (person.party && person.presence != Presence::gone) ++members;
    if (person.gathering()) ++spot_holders;
  }
  for (const PartyId id : all.party_ids()) {
    const Party& party = all.party(id);
    THRONG_ASSERT(!party.leader() || all.contains(party.leader()));
    THRONG_ASSERT(!party.gathering || gatherings.contains(party.gathering));
    for (const PersonId member : party.members) {
      THRONG_ASSERT(all[member].party == id && all[member].presence != Presence::gone);
      THRONG_ASSERT(party.is_non_flocking(member) != all[member].walk_options.flocks);
      --members;
    }
  }
  for (const GatheringId id : gatherings.ids()) {
    for (const PersonId holder : gatherings[id].holders) {
      THRONG_ASSERT(!holder || all[holder].gathering() == id);
      if (holder) --spot_holders;
    }
  }
  THRONG_ASSERT(found == counts && members == 0 && spot_holders == 0);
  for (const PersonId id : waiting_to_spawn) {
    THRONG_ASSERT(all[id].presence == Presence::expected || all[id].presence == Presence::indoors);
  }
}

}  // namespace throng::agentlib
