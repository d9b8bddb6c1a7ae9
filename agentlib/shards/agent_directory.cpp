#include "agentlib/shards/agent_directory.h"

#include <numeric>

#include "agentlib/fields/travel_field.h"

namespace throng::agentlib {
namespace {

constexpr Section people_section{"people"};
constexpr Section person_count_section{"person count"};
constexpr Section parties_section{"parties"};
constexpr Section fields_section{"travel fields"};

using StoredField = std::pair<FieldId, TravelField>;

template <class Item, class Key = std::identity>
std::vector<Item> sorted(std::vector<Item> items, Key key = {}) {
  std::ranges::sort(items, {}, key);
  return items;
}

}  // namespace

PersonId AgentDirectory::add(Person person) {
  const PersonId id{id_count_++};
  owners_.put(id, lead_rank);
  local_.add({id, std::move(person)});
  // The next commit migrates the person to the rank that owns their spot.
  if (is_distributed()) local_.new_people.push_back(id);
  return id;
}

const Person& AgentDirectory::person_elsewhere(PersonId id) const {
  THRONG_ASSERT(contains(id));
  return is_remote(id) ? remote_.copy_of(id).person : forgotten_person_;
}

std::vector<PersonId> AgentDirectory::forget_departed(Tick left_by) {
  remote_.flush_and_clear();
  std::vector<PersonId> all;
  for (const auto& departed : rpc_.call_all<agentlib::forget_departed>(left_by)) {
    all.insert(all.end(), departed.begin(), departed.end());
  }
  for (const PersonId id : all) {
    ++forgotten_by_rank_[owners_.take(id)];
  }
  return sorted(std::move(all));
}

Party& AgentDirectory::edit(PartyId id) {
  if (is_distributed()) remote_.mark_changed(id);
  return local_.parties[id];
}

// The other ranks drop their copies when they next report their load.
void AgentDirectory::remove_party(PartyId id) {
  THRONG_ASSERT(local_.parties[id].members.empty());
  remote_.flush();
  local_.parties.take(id);
  local_.split_parties.erase(id);
}

void AgentDirectory::set_arrival_radius(GatheringId id, const ArrivalRadius& arrival_radius) {
  for (Rank rank = 1; rank < rpc_.size(); ++rank) {
    remote_.updates_for(rank).arrival_radii.emplace_back(id, arrival_radius);
  }
  local_.arrival_radii.put(id, arrival_radius);
}

void AgentDirectory::remove_arrival_radius(GatheringId id) {
  for (Rank rank = 1; rank < rpc_.size(); ++rank) {
    remote_.updates_for(rank).removed_gatherings.push_back(id);
  }
  local_.arrival_radii.erase(id);
}

void AgentDirectory::set_zones(ObjectId id, std::vector<Zone> zones) {
  const auto& known = local_.zones.by_object();
  if (known.contains(id) ? known[id] == zones : zones.empty()) return;
  for (Rank rank = 1; rank < rpc_.size(); ++rank) {
    remote_.updates_for(rank).zones.emplace_back(id, zones);
  }
  local_.zones.set(id, std::move(zones));
}

void AgentDirectory::set_field(FieldId id, TravelField field) {
  for (Rank rank = 1; rank < rpc_.size(); ++rank) {
    rpc_.send<put_field>(rank, id, field);
  }
  local_.fields[id] = std::make_shared<const TravelField>(std::move(field));
}

void AgentDirectory::remove_field(FieldId id) {
  for (Rank rank = 1; rank < rpc_.size(); ++rank) {
    rpc_.send<erase_field>(rank, id);
  }
  erase_field(local_, id);
}

std::optional<Body> AgentDirectory::body_of(PersonId id) const {
  if (!is_remote(id)) return local_.body_of(id);
  const std::optional<NeighbourState>& state = remote_.copy_of(id).neighbour_state;
  return state ? std::optional(state->body) : std::nullopt;
}

void AgentDirectory::wake(PersonId id) {
  if (!is_remote(id)) return local_.wake(id);
  if (auto& state = remote_.copy_of(id).neighbour_state) state->body.steer_at = 0;
  remote_.updates_for(owners_[id]).woken.push_back(id);
}

void AgentDirectory::spawn_body(const Body& body) {
  pending_spawns_.emplace(CellKey::of(body.position), std::pair{body.position, body.z});
  add_body(body);
}

void AgentDirectory::add_body(const Body& body) {
  const Rank owner = owners_[body.id];
  (owner == lead_rank ? local_.arriving : remote_.updates_for(owner).arriving).push_back(body);
}

bool AgentDirectory::anybody_within(const Circle& circle, float z) const {
  const auto is_own = [&](Slot slot) { return local_.is_own(slot); };
  bool is_anybody = local_.bodies.any_within(circle.centre, z, circle.radius, is_own);
  if (!is_anybody) remote_.for_each_within(circle, z, [&](const auto&) { is_anybody = true; });
  const auto has_spawned_in = [&](std::uint32_t first, std::uint32_t last) {
    for (std::uint32_t key = first; key <= last; ++key) {
      for (auto [entry, end] = pending_spawns_.equal_range(key); entry != end; ++entry) {
        const auto [position, height] = entry->second;
        if (is_within(position, height, circle.centre, z, circle.radius)) return true;
      }
    }
    return false;
  };
  return is_anybody || CellKey::any_row_of(circle.centre, circle.radius, has_spawned_in);
}

std::vector<NeighbourState> AgentDirectory::within(const Circle& circle, float z) const {
  std::vector<NeighbourState> found;
  local_.bodies.for_each_within(circle.centre, z, circle.radius, [&](Slot slot) {
    if (local_.is_own(slot)) found.push_back(local_.neighbour_state_at(slot));
  });
  remote_.for_each_within(circle, z, [&](const NeighbourState& other) { found.push_back(other); });
  return found;
}

void AgentDirectory::for_each_within(const Circle& circle, float z,
                                     const std::function<void(PersonId, Vec2)>& visit) const {
  const Bodies& bodies = local_.bodies;
  bodies.for_each_within(circle.centre, z, circle.radius, [&](Slot slot) {
    if (local_.is_own(slot)) visit(bodies.id_at(slot), bodies.position_at(slot));
  });
  remote_.for_each_within(
      circle, z, [&](const NeighbourState& other) { visit(other.body.id, other.body.position); });
}

template <auto Call>
std::vector<ResultOf<Call>> AgentDirectory::ask_all(const auto&... arguments) const {
  remote_.flush();
  return rpc_.call_all<Call>(arguments...);
}

template <auto Call>
ResultOf<Call> AgentDirectory::gather(const auto&... arguments) const {
  std::vector<ResultOf<Call>> lists = ask_all<Call>(arguments...);
  for (std::size_t rank = 1; rank < lists.size(); ++rank) {
    std::ranges::move(lists[rank], std::back_inserter(lists.front()));
  }
  return std::move(lists.front());
}

std::vector<Notice> AgentDirectory::steer(Tick tick) {
  remote_.flush_and_clear();
  return sorted(gather<steer_shard>(tick),
                [](const Notice& notice) { return std::pair{notice.person, notice.progress}; });
}

std::uint64_t AgentDirectory::move(Tick tick, const std::vector<Hazard>& hazards) {
  constexpr Tick rebalance_period = 5 * ticks_per_second;
  for (const auto& [id, body] : std::exchange(carried_, {})) {
    if ((*this)[id].presence != Presence::outdoors) continue;
    remove_body(id);
    add_body(body);
  }
  remote_.flush_and_clear();
  const bool is_starting = rpc_.size() < rpc_.total_ranks();
  if (is_starting) rpc_.start_ranks();
  std::optional<Partition> partition;
  if (is_starting || (is_distributed() && tick % rebalance_period == 0))
    partition = local_.partition.rebalanced(ask_all<report_load>());
  return finish_commit(ask_all<move_shard>(tick, hazards, partition));
}

void AgentDirectory::commit() {
  remote_.flush_and_clear();
  finish_commit(ask_all<commit_shard>(std::optional<Partition>()));
}

std::uint64_t AgentDirectory::finish_commit(std::span<const CommitResult> results) {
  pending_spawns_ = decltype(pending_spawns_)();
  std::uint64_t fingerprint = 0;
  for (const CommitResult& result : results) {
    fingerprint += result.fingerprint;
    for (const auto& [id, rank] : result.migrations) {
      owners_[id] = rank;
    }
  }
  return fingerprint;
}

void AgentDirectory::on_city_change(const city::Change& change) {
  for (Rank rank = 1; rank < rpc_.size(); ++rank) {
    rpc_.send<apply_city_change>(rank, change);
  }
  apply_city_change(local_, change);
}

std::vector<PersonId> AgentDirectory::present_within(const std::optional<Vec2>& centre,
                                                     float radius) const {
  return sorted(gather<query::present_within>(centre, radius));
}

std::vector<PersonId> AgentDirectory::blocked_by(const city::CityEdit& city_edit) const {
  return sorted(gather<query::blocked_by>(city_edit));
}

std::vector<QueueingPerson> AgentDirectory::queueing() const {
  return sorted(gather<query::queueing>(), &QueueingPerson::id);
}

std::vector<city::Jam> AgentDirectory::jams() const {
  std::vector<city::Jam> jams = gather<query::jams>();
  std::ranges::stable_sort(jams, {}, &city::Jam::level);
  return jams;
}

std::uint64_t AgentDirectory::count_background(const ViewFilter& view) const {
  const std::vector<std::uint64_t> counts = ask_all<query::count_background>(view);
  return std::reduce(counts.begin(), counts.end());
}

std::vector<RenderState> AgentDirectory::render_states_in(const ViewFilter& view, Tick tick) const {
  std::vector<RenderState> render_states = gather<query::render_states_in>(view, tick);
  if (is_distributed()) std::ranges::sort(render_states, {}, &RenderState::id);
  return render_states;
}

std::vector<DensitySample> AgentDirectory::density_samples() const {
  return gather<query::density_samples>();
}

std::vector<Body> AgentDirectory::bodies_in(const Box& box) const {
  return sorted(gather<query::bodies_in>(box), &Body::id);
}

std::vector<std::pair<PersonId, PlaceId>> AgentDirectory::occupants_of(
    const std::vector<PlaceId>& places) const {
  return sorted(gather<query::occupants_of>(places));
}

std::vector<NearbyPedestrian> AgentDirectory::pedestrians_in(const std::vector<Box>& boxes) const {
  std::vector<NearbyPedestrian> found = gather<query::pedestrians_in>(boxes);
  if (is_distributed()) std::ranges::sort(found, {}, &NearbyPedestrian::box);
  return found;
}

WalkerCounts AgentDirectory::count_walkers() const {
  WalkerCounts all;
  for (const auto& [entered, walking, stuck] : ask_all<query::count_walkers>()) {
    all = {all.entered + entered, all.walking + walking, all.stuck + stuck};
  }
  return all;
}

std::vector<std::uint64_t> AgentDirectory::count_by_rank() const {
  std::vector<std::uint64_t> counts = forgotten_by_rank_;
  for (auto count = counts.begin(); const WalkerCounts& held : ask_all<query::count_walkers>()) {
    *count++ += held.entered;
  }
  return counts;
}

void AgentDirectory::for_each_record(const std::function<void(const PersonRecord&)>& visit) const {
  constexpr std::ptrdiff_t batch_size = 8192;
  const std::vector<PersonId> all = ids();
  for (auto first = all.begin(); first != all.end();) {
    const std::vector batch(first, first + std::min(batch_size, all.end() - first));
    const auto records = ask_all<query::records>(batch);
    std::vector<std::size_t> taken(records.size());
    for (const PersonId id : batch) {
      visit(records[owners_[id]].at(taken[owners_[id]]++));
    }
    first += std::ssize(batch);
  }
}

void AgentDirectory::validate() const {
  for (const std::optional<std::string>& fault : ask_all<query::find_fault>()) {
    if (fault) throw AssertionFailure("{}", *fault);
  }
  for (const PersonId id : ids()) {
    THRONG_ASSERT(local_.people.contains(id) != is_remote(id));
  }
}

void AgentDirectory::save(StateWriter& state) const {
  state.write(person_count_section, id_count_);
  state.write_list<PersonRecord>(people_section, owners_.size(),
                                 [&](const auto& add) { for_each_record(add); });
  state.write(parties_section, local_.parties);
  state.write_list<StoredField>(fields_section, local_.fields.size(), [&](const auto& add) {
    for (const auto& [id, field] : local_.fields) {
      add({id, *field});
    }
  });
}

void AgentDirectory::restore(StateReader& state) {
  state.read_list<PersonRecord>(people_section, [&](PersonRecord record) {
    // These cannot wait for `validate`, because the ids and the position size and sort arrays.
    if (!record.id || contains(record.id)) throw InputError("stored people are out of order");
    id_count_ = record.id.value + 1;
    owners_.put(record.id, lead_rank);
    if (record.body && (record.body->id != record.id || !is_in_range(record.body->position / 2)))
      throw InputError("the stored body of {} is not in the city", name_of(record.id));
    local_.add(std::move(record));
  });
  id_count_ = std::max(id_count_, state.read<std::uint32_t>(person_count_section));
  forgotten_by_rank_[lead_rank] = count_forgotten();
  state.read(parties_section, local_.parties);
  state.read_list<StoredField>(fields_section, [&](StoredField stored) {
    set_field(stored.first, std::move(stored.second));
  });
  commit();
}

}  // namespace throng::agentlib
