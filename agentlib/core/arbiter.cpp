#include "agentlib/core/arbiter.h"

#include <algorithm>

namespace throng::agentlib {

void Arbiter::bid(PersonId person, Concern concern, float loudness) {
  dirty_.insert(person);
  std::vector<Demon>& demons = bids_[person].demons;
  const auto known = std::ranges::find(demons, concern, &Demon::concern);
  (known != demons.end() ? *known : demons.emplace_back(concern)).loudness = loudness;
}

void Arbiter::withdraw(PersonId person, Concern concern) {
  const auto bids = bids_.find(person);
  if (bids == bids_.end()) return;
  std::erase_if(bids->second.demons, [&](const Demon& demon) { return demon.concern == concern; });
  dirty_.insert(person);
}

std::vector<Arbiter::Handover> Arbiter::resolve() {
  std::vector<Handover> handovers;
  for (const PersonId person : std::exchange(dirty_, {})) {
    PersonBids& bids = bids_.at(person);
    const auto priority = [&](const Demon& demon) {
      return std::pair{demon.loudness, demon.concern == bids.holder};
    };
    const auto loudest = std::ranges::max_element(bids.demons, {}, priority);
    const Concern winner = bids.demons.empty() ? Concern{} : loudest->concern;
    if (winner != bids.holder) handovers.push_back({person, bids.holder, winner});
    bids.holder = winner;
    if (bids.demons.empty()) bids_.erase(person);
  }
  return handovers;
}

Concern Arbiter::holder_of(PersonId person) const {
  const auto bids = bids_.find(person);
  return bids == bids_.end() ? Concern{} : bids->second.holder;
}

std::span<const Demon> Arbiter::demons_of(PersonId person) const {
  const auto bids = bids_.find(person);
  return bids == bids_.end() ? std::span<const Demon>() : bids->second.demons;
}

std::vector<Concern> Arbiter::concerns() const {
  std::vector<Concern> all;
  for (const auto& [person, bids] : bids_) {
    for (const Demon& demon : bids.demons) {
      all.push_back(demon.concern);
    }
  }
  return all;
}

void Arbiter::validate(std::size_t person_count) const {
  THRONG_ASSERT(std::ranges::all_of(dirty_, [&](PersonId id) { return bids_.contains(id); }));
  for (const auto& [person, bids] : bids_) {
    const bool holder_bids = std::ranges::count(bids.demons, bids.holder, &Demon::concern) == 1;
    THRONG_ASSERT(person.value < person_count && (holder_bids || dirty_.contains(person)));
  }
}

}  // namespace throng::agentlib
