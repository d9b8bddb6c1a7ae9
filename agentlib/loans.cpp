// AgentDirectory's cache of people and grid blocks that other ranks own.

#include "agentlib/drop_repeats.h"
#include "agentlib/people.h"

namespace throng::agentlib {
namespace {

/// Sends each rank its part of a query, all at once. `take` gets each item with its answer.
template <auto Method, class Item>
void ask_each(Crew& crew, std::vector<std::vector<Item>>& parts, auto&& take) {
  for (Rank rank = 1; rank < crew.size(); ++rank) {
    drop_repeats(parts[rank]);
    if (!parts[rank].empty()) crew.tell<Method>(rank, parts[rank]);
  }
  for (Rank rank = 1; rank < crew.size(); ++rank) {
    if (parts[rank].empty()) continue;
    auto answers = crew.answer<Method>(rank);
    for (std::size_t i = 0; i < answers.size(); ++i) {
      take(parts[rank][i], std::move(answers[i]));
    }
  }
}

}  // namespace

void People::fetch(std::span<const PersonId> ids) const {
  if (crew_.size() == 1) return;
  std::vector<std::vector<PersonId>> parts(crew_.size());
  for (const PersonId id : ids) {
    if (!is_here(id) && !loans_.contains(id.value)) parts[owners_[id]].push_back(id);
  }
  ask_each<&Shard::lend>(
      crew_, parts, [&](PersonId id, Loan loan) { loans_.emplace(id.value, std::move(loan)); });
}

// Loops visit people in order of id, and a group's members have consecutive ids. So this reads
// ahead, and doubles the window each time that the guess was right.
Loan& People::borrow(PersonId id) const {
  constexpr std::uint32_t longest_run = 4096;
  if (const auto found = loans_.find(id.value); found != loans_.end()) return found->second;
  const bool goes_on = id.value >= run_end_ && id.value < run_end_ + 2 * run_length_;
  run_length_ = goes_on ? std::min(2 * run_length_, longest_run) : 1;
  run_end_ = std::min(id.value + run_length_, static_cast<std::uint32_t>(size()));
  std::vector<PersonId> run;
  for (PersonId next = id; next.value < run_end_; ++next.value) {
    run.push_back(next);
  }
  fetch(run);
  return loans_.at(id.value);
}

Person& People::edit(PersonId id) {
  if (is_here(id)) return own().people()[id];
  changed_people_.push_back(id);
  return borrow(id).person;
}

Party& People::edit(PartyId id) {
  if (crew_.size() > 1) changed_parties_.push_back(id);
  return own().parties()[id];
}

std::optional<Body> People::body_of(PersonId id) const {
  if (!is_here(id)) {
    const std::optional<Sighting>& sighting = borrow(id).sighting;
    return sighting ? std::optional(sighting->body) : std::nullopt;
  }
  const Bodies& bodies = own().bodies();
  return bodies.contains(id) ? std::optional(bodies.at(bodies.slot_of(id))) : std::nullopt;
}

std::optional<Sighting> People::sighting_of(PersonId id) const {
  if (!is_here(id)) return borrow(id).sighting;
  const Bodies& bodies = own().bodies();
  return bodies.contains(id) ? std::optional(own().sight(bodies.slot_of(id))) : std::nullopt;
}

void People::wake(PersonId id) {
  if (is_here(id)) return own().wake(id);
  if (std::optional<Sighting>& sighting = borrow(id).sighting) sighting->body.review_at = 0;
  amendments_[owners_[id]].woken.push_back(id);
}

void People::give_body(const Body& body) {
  is_here(body.id) ? own().add_body(body) : amendments_[owners_[body.id]].arriving.push_back(body);
}

void People::take_body(PersonId id) {
  is_here(id) ? own().remove_body(id) : amendments_[owners_[id]].leaving.push_back(id);
}

void People::for_each_foreign_plot(const Circle& circle, auto&& visit) const {
  if (crew_.size() == 1) return;
  CellKey::any_row_of(circle.centre, circle.radius, [&](std::uint32_t first, std::uint32_t last) {
    const Rank owner = own().territories().owner_of(first / CellKey::row_step);
    for (std::uint32_t plot = first - first % Shard::cells_in_a_plot;
         owner != lead_rank && plot <= last; plot += Shard::cells_in_a_plot) {
      visit(plot, owner);
    }
    return false;
  });
}

void People::survey(std::span<const Circle> circles) const {
  if (crew_.size() == 1) return;
  std::vector<std::vector<std::uint32_t>> parts(crew_.size());
  for (const Circle& circle : circles) {
    for_each_foreign_plot(circle, [&](std::uint32_t plot, Rank owner) {
      if (!plots_.contains(plot)) parts[owner].push_back(plot);
    });
  }
  ask_each<&Shard::survey>(crew_, parts, [&](std::uint32_t plot, std::vector<Sighting> found) {
    plots_.emplace(plot, std::move(found));
  });
}

void People::for_each_foreigner(const Circle& circle, float z, auto&& visit) const {
  for_each_foreign_plot(circle, [&](std::uint32_t plot, Rank) {
    if (!plots_.contains(plot)) survey({&circle, 1});
    for (const Sighting& other : plots_.at(plot)) {
      if (is_within(other.body.position, other.body.z, circle.centre, z, circle.radius))
        visit(other);
    }
  });
}

bool People::anybody_within(const Circle& circle, float z) const {
  bool is_anybody = own().bodies().any_within(circle.centre, z, circle.radius,
                                              [&](Slot slot) { return own().is_own(slot); });
  if (!is_anybody) for_each_foreigner(circle, z, [&](const Sighting&) { is_anybody = true; });
  return is_anybody;
}

std::vector<Sighting> People::within(const Circle& circle, float z) const {
  std::vector<Sighting> found;
  own().bodies().for_each_within(circle.centre, z, circle.radius, [&](Slot slot) {
    if (own().is_own(slot)) found.push_back(own().sight(slot));
  });
  for_each_foreigner(circle, z, [&](const Sighting& other) { found.push_back(other); });
  return found;
}

void People::for_each_within(const Circle& circle, float z,
                             const std::function<void(PersonId, Vec2)>& visit) const {
  const Bodies& bodies = own().bodies();
  bodies.for_each_within(circle.centre, z, circle.radius, [&](Slot slot) {
    if (own().is_own(slot)) visit(bodies.id_at(slot), bodies.position_at(slot));
  });
  for_each_foreigner(circle, z,
                     [&](const Sighting& other) { visit(other.body.id, other.body.position); });
}

void People::hand_back() const {
  drop_repeats(changed_people_);
  for (const PersonId id : std::exchange(changed_people_, {})) {
    amendments_[owners_[id]].people.emplace_back(id, loans_.at(id.value).person);
  }
  drop_repeats(changed_parties_);
  for (const PartyId id : std::exchange(changed_parties_, {})) {
    own().mind(id);
    for (const PersonId member : party(id).members) {
      auto& parties = amendments_[owners_[member]].parties;
      if (!is_here(member) && (parties.empty() || parties.back().first != id))
        parties.emplace_back(id, party(id));
    }
  }
  own().amend(std::exchange(amendments_[lead_rank], {}));
  for (Rank rank = 1; rank < crew_.size(); ++rank) {
    if (!amendments_[rank].empty())
      crew_.tell<&Shard::amend>(rank, std::exchange(amendments_[rank], {}));
  }
}

void People::return_loans() {
  hand_back();
  // The tables are replaced, because clear() takes time in proportion to their peak size.
  if (!loans_.empty()) loans_ = decltype(loans_)();
  if (!plots_.empty()) plots_ = decltype(plots_)();
}

}  // namespace throng::agentlib
