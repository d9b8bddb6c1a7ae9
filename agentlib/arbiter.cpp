#include "agentlib/arbiter.h"

#include <algorithm>

namespace throng::agentlib {

void Arbiter::shout(PersonId person, Concern concern, float loudness) {
  stirred_.insert(person);
  std::vector<Demon>& demons = contests_[person].demons;
  for (Demon& demon : demons) {
    if (demon.concern != concern) continue;
    demon.loudness = loudness;
    return;
  }
  demons.push_back({concern, loudness});
}

void Arbiter::hush(PersonId person, Concern concern) {
  const auto contest = contests_.find(person);
  if (contest == contests_.end()) return;
  std::erase_if(contest->second.demons,
                [&](const Demon& demon) { return demon.concern == concern; });
  stirred_.insert(person);
}

void Arbiter::forget(PersonId person) {
  contests_.erase(person);
  stirred_.erase(person);
}

std::vector<Arbiter::Handover> Arbiter::resolve() {
  std::vector<Handover> handovers;
  for (const PersonId person : std::exchange(stirred_, {})) {
    Contest& contest = contests_.at(person);
    const auto claim = [&](const Demon& demon) {
      return std::pair{demon.loudness, demon.concern == contest.holder};
    };
    const auto loudest =
        std::max_element(contest.demons.begin(), contest.demons.end(),
                         [&](const Demon& a, const Demon& b) { return claim(a) < claim(b); });
    const Concern winner = contest.demons.empty() ? Concern{} : loudest->concern;
    if (winner != contest.holder) handovers.push_back({person, contest.holder, winner});
    contest.holder = winner;
    if (contest.demons.empty()) contests_.erase(person);
  }
  return handovers;
}

Concern Arbiter::holder_of(PersonId person) const {
  const auto contest = contests_.find(person);
  return contest == contests_.end() ? Concern{} : contest->second.holder;
}

std::span<const Demon> Arbiter::demons_of(PersonId person) const {
  const auto contest = contests_.find(person);
  return contest == contests_.end() ? std::span<const Demon>() : contest->second.demons;
}

}  // namespace throng::agentlib
