// AgentDirectory's operations on all ranks.

#include "agentlib/people.h"

#include <numeric>

namespace throng::agentlib {

PersonId People::add(Person person) {
  const PersonId id = owners_.add(lead_rank);
  own().add({id, std::move(person)});
  return id;
}

PartyId People::add_party() {
  const PartyId id = PartyId::at(own().parties().size());
  own().parties().put(id, {});
  return id;
}

void People::set_fringe(GatheringId id, const Fringe& fringe) {
  if (!fringes_.contains(id)) fringes_.resize(id.value + 1);
  fringes_[id] = fringe;
  for (Amendments& amendments : amendments_) {
    amendments.fringes.emplace_back(id, fringe);
  }
}

void People::set_zones(ObjectId id, std::vector<Zone> zones) {
  const auto& known = own().zones().by_object();
  if (known.contains(id) ? known[id] == zones : zones.empty()) return;
  for (Rank rank = 1; rank < crew_.size(); ++rank) {
    amendments_[rank].zones.emplace_back(id, zones);
  }
  own().zones().set(id, std::move(zones));
}

template <auto Method>
ResultOf<Method> People::gather(const auto&... arguments) const {
  hand_back();
  std::vector<ResultOf<Method>> lists = crew_.ask_all<Method>(arguments...);
  ResultOf<Method> all = std::move(lists.front());
  for (std::size_t rank = 1; rank < lists.size(); ++rank) {
    std::ranges::move(lists[rank], std::back_inserter(all));
  }
  return all;
}

std::vector<Notice> People::steer(Tick tick) {
  return_loans();
  std::vector<Notice> notices = gather<&Shard::steer>(tick);
  std::ranges::sort(notices, {},
                    [](const Notice& notice) { return std::pair{notice.person, notice.progress}; });
  return notices;
}

std::uint64_t People::move(Tick tick, const std::vector<Hazard>& hazards) {
  return_loans();
  const std::optional<Territories> territories = rebalance(tick);
  return note(crew_.ask_all<&Shard::move>(tick, hazards, territories));
}

void People::commit() {
  return_loans();
  note(crew_.ask_all<&Shard::settle>());
}

std::optional<Territories> People::rebalance(Tick tick) {
  constexpr Tick period = 5 * ticks_per_second;
  if (crew_.size() < crew_.size_when_mustered()) {
    crew_.muster();
    amendments_.resize(crew_.size());
    for (const GatheringId id : fringes_.ids()) {
      set_fringe(id, fringes_[id]);
    }
    for (Rank rank = 1; rank < crew_.size(); ++rank) {
      for (const ObjectId id : own().zones().by_object().ids()) {
        amendments_[rank].zones.emplace_back(id, own().zones().by_object()[id]);
      }
    }
    hand_back();
  } else if (crew_.size() == 1 || tick % period != 0) {
    return std::nullopt;
  }
  return own().territories().rebalanced(crew_.ask_all<&Shard::report_load>());
}

std::uint64_t People::note(std::span<const Settlement> settlements) {
  std::uint64_t fingerprint = 0;
  for (const Settlement& settlement : settlements) {
    fingerprint += settlement.fingerprint;
    for (const auto& [id, rank] : settlement.moves) {
      owners_[id] = rank;
    }
  }
  return fingerprint;
}

void People::notice_change(const city::Change& change) {
  for (Rank rank = 1; rank < crew_.size(); ++rank) {
    crew_.tell<&Shard::notice_change>(rank, change);
  }
  own().notice_change(change);
}

std::vector<PersonId> People::present_within(const std::optional<Vec2>& centre,
                                             float radius) const {
  std::vector<PersonId> found = gather<&Shard::present_within>(centre, radius);
  std::sort(found.begin(), found.end());
  return found;
}

std::vector<PersonId> People::barred_by(const city::Alteration& alteration) const {
  std::vector<PersonId> found = gather<&Shard::barred_by>(alteration);
  std::sort(found.begin(), found.end());
  return found;
}

std::vector<city::Jam> People::jams() const {
  std::vector<city::Jam> jams = gather<&Shard::jams>();
  std::ranges::stable_sort(jams, {}, &city::Jam::level);
  return jams;
}

std::uint64_t People::count_background(const View& view) const {
  const std::vector<std::uint64_t> counts = crew_.ask_all<&Shard::count_background>(view);
  return std::reduce(counts.begin(), counts.end());
}

std::vector<Likeness> People::portray(const View& view, Tick tick) const {
  std::vector<Likeness> likenesses = gather<&Shard::portray>(view, tick);
  if (crew_.size() > 1) std::ranges::sort(likenesses, {}, &Likeness::id);
  return likenesses;
}

std::vector<Glimpse> People::glimpses() const {
  return gather<&Shard::glimpses>();
}

std::vector<Body> People::bodies_in(const Box& box) const {
  std::vector<Body> found = gather<&Shard::bodies_in>(box);
  std::ranges::sort(found, {}, &Body::id);
  return found;
}

std::vector<std::pair<PersonId, PlaceId>> People::occupants_of(
    const std::vector<PlaceId>& places) const {
  std::vector<std::pair<PersonId, PlaceId>> found = gather<&Shard::occupants_of>(places);
  std::ranges::sort(found);
  return found;
}

std::vector<Passer> People::passers_in(const std::vector<Box>& boxes) const {
  std::vector<Passer> found = gather<&Shard::passers_in>(boxes);
  if (is_spread()) std::ranges::sort(found, {}, &Passer::box);
  return found;
}

Walkers People::count_walkers() const {
  hand_back();
  Walkers all;
  for (const Walkers& count : crew_.ask_all<&Shard::count_walkers>()) {
    all.walking += count.walking;
    all.stuck += count.stuck;
  }
  return all;
}

std::vector<std::uint64_t> People::count_by_rank() const {
  hand_back();
  std::vector<std::uint64_t> counts = crew_.ask_all<&Shard::headcount>();
  counts.resize(crew_.size_when_mustered());
  return counts;
}

void People::for_each_record(const std::function<void(const PersonRecord&)>& visit) const {
  constexpr std::uint32_t at_a_time = 8192;
  hand_back();
  for (PersonId first{0}; contains(first); first.value += at_a_time) {
    const auto records = crew_.ask_all<&Shard::records>(first, at_a_time);
    std::vector<std::size_t> taken(records.size());
    for (PersonId id = first; id.value < first.value + at_a_time && contains(id); ++id.value) {
      visit(records[owners_[id]].at(taken[owners_[id]]++));
    }
  }
}

void People::save(ArchiveWriter& archive) const {
  archive.begin_part("people");
  archive.write(static_cast<std::uint32_t>(size()));
  for_each_record([&](const PersonRecord& record) { archive.write(record); });
  archive.begin_part("parties and their routes");
  archive.write(static_cast<std::uint32_t>(own().parties().size()));
  for (const PartyId id : IdRange<PartyId>{own().parties().size()}) {
    archive.write(party(id));
  }
}

void People::restore(ArchiveReader& archive) {
  for (auto left = archive.next<std::uint32_t>(); left > 0; --left) {
    auto record = archive.next<PersonRecord>();
    if (record.id != owners_.add(lead_rank)) throw InputError("stored people are out of order");
    if (record.body && (record.body->id != record.id || !is_in_range(record.body->position / 2)))
      throw InputError("the stored body of {} is not in the city", name_of(record.id));
    own().add(std::move(record));
  }
  for (auto left = archive.next<std::uint32_t>(); left > 0; --left) {
    archive.read(edit(add_party()));
  }
  commit();
}

}  // namespace throng::agentlib
