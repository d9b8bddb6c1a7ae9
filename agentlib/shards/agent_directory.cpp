// AgentDirectory's operations on all ranks.

#include "agentlib/shards/agent_directory.h"

#include <numeric>

namespace throng::agentlib {
namespace {

constexpr Section people_section{"people"};
constexpr Section parties_section{"parties"};

}  // namespace

PersonId AgentDirectory::add(Person person) {
  const PersonId id = owners_.add(lead_rank);
  local_shard().add({id, std::move(person)});
  return id;
}

PartyId AgentDirectory::add_party() {
  const PartyId id = PartyId::at(local_shard().parties().size());
  local_shard().parties().put(id, {});
  return id;
}

void AgentDirectory::set_arrival_radius(GatheringId id, const ArrivalRadius& arrival_radius) {
  if (!arrival_radii_.contains(id)) arrival_radii_.resize(id.value + 1);
  arrival_radii_[id] = arrival_radius;
  for (ShardUpdates& updates : updates_) {
    updates.arrival_radii.emplace_back(id, arrival_radius);
  }
}

void AgentDirectory::set_zones(ObjectId id, std::vector<Zone> zones) {
  const auto& known = local_shard().zones().by_object();
  if (known.contains(id) ? known[id] == zones : zones.empty()) return;
  for (Rank rank = 1; rank < rpc_.size(); ++rank) {
    updates_[rank].zones.emplace_back(id, zones);
  }
  local_shard().zones().set(id, std::move(zones));
}

template <auto Method>
ResultOf<Method> AgentDirectory::gather(const auto&... arguments) const {
  flush_updates();
  std::vector<ResultOf<Method>> lists = rpc_.call_all<Method>(arguments...);
  ResultOf<Method> all = std::move(lists.front());
  for (std::size_t rank = 1; rank < lists.size(); ++rank) {
    std::ranges::move(lists[rank], std::back_inserter(all));
  }
  return all;
}

std::vector<Notice> AgentDirectory::steer(Tick tick) {
  flush_and_clear_caches();
  std::vector<Notice> notices = gather<&Shard::steer>(tick);
  std::ranges::sort(notices, {},
                    [](const Notice& notice) { return std::pair{notice.person, notice.progress}; });
  return notices;
}

std::uint64_t AgentDirectory::move(Tick tick, const std::vector<Hazard>& hazards) {
  flush_and_clear_caches();
  const std::optional<Partition> partition = rebalance(tick);
  return apply_migrations(rpc_.call_all<&Shard::move>(tick, hazards, partition));
}

void AgentDirectory::commit() {
  flush_and_clear_caches();
  apply_migrations(rpc_.call_all<&Shard::commit>());
}

std::optional<Partition> AgentDirectory::rebalance(Tick tick) {
  constexpr Tick period = 5 * ticks_per_second;
  if (rpc_.size() < rpc_.total_ranks()) {
    rpc_.start_ranks();
    updates_.resize(rpc_.size());
    for (const GatheringId id : arrival_radii_.ids()) {
      set_arrival_radius(id, arrival_radii_[id]);
    }
    for (Rank rank = 1; rank < rpc_.size(); ++rank) {
      for (const ObjectId id : local_shard().zones().by_object().ids()) {
        updates_[rank].zones.emplace_back(id, local_shard().zones().by_object()[id]);
      }
    }
    flush_updates();
  } else if (rpc_.size() == 1 || tick % period != 0) {
    return std::nullopt;
  }
  return local_shard().partition().rebalanced(rpc_.call_all<&Shard::report_load>());
}

std::uint64_t AgentDirectory::apply_migrations(std::span<const MigrationResult> migrations) {
  std::uint64_t fingerprint = 0;
  for (const MigrationResult& migration : migrations) {
    fingerprint += migration.fingerprint;
    for (const auto& [id, rank] : migration.moves) {
      owners_[id] = rank;
    }
  }
  return fingerprint;
}

void AgentDirectory::on_city_change(const city::Change& change) {
  for (Rank rank = 1; rank < rpc_.size(); ++rank) {
    rpc_.send<&Shard::on_city_change>(rank, change);
  }
  local_shard().on_city_change(change);
}

std::vector<PersonId> AgentDirectory::present_within(const std::optional<Vec2>& centre,
                                                     float radius) const {
  std::vector<PersonId> found = gather<&Shard::present_within>(centre, radius);
  std::sort(found.begin(), found.end());
  return found;
}

std::vector<PersonId> AgentDirectory::blocked_by(const city::CityEdit& city_edit) const {
  std::vector<PersonId> found = gather<&Shard::blocked_by>(city_edit);
  std::sort(found.begin(), found.end());
  return found;
}

std::vector<city::Jam> AgentDirectory::jams() const {
  std::vector<city::Jam> jams = gather<&Shard::jams>();
  std::ranges::stable_sort(jams, {}, &city::Jam::level);
  return jams;
}

std::uint64_t AgentDirectory::count_background(const ViewFilter& view) const {
  const std::vector<std::uint64_t> counts = rpc_.call_all<&Shard::count_background>(view);
  return std::reduce(counts.begin(), counts.end());
}

std::vector<RenderState> AgentDirectory::render_states_in(const ViewFilter& view, Tick tick) const {
  std::vector<RenderState> render_states = gather<&Shard::render_states_in>(view, tick);
  if (rpc_.size() > 1) std::ranges::sort(render_states, {}, &RenderState::id);
  return render_states;
}

std::vector<DensitySample> AgentDirectory::density_samples() const {
  return gather<&Shard::density_samples>();
}

std::vector<Body> AgentDirectory::bodies_in(const Box& box) const {
  std::vector<Body> found = gather<&Shard::bodies_in>(box);
  std::ranges::sort(found, {}, &Body::id);
  return found;
}

std::vector<std::pair<PersonId, PlaceId>> AgentDirectory::occupants_of(
    const std::vector<PlaceId>& places) const {
  std::vector<std::pair<PersonId, PlaceId>> found = gather<&Shard::occupants_of>(places);
  std::ranges::sort(found);
  return found;
}

std::vector<NearbyPedestrian> AgentDirectory::pedestrians_in(const std::vector<Box>& boxes) const {
  std::vector<NearbyPedestrian> found = gather<&Shard::pedestrians_in>(boxes);
  if (is_distributed()) std::ranges::sort(found, {}, &NearbyPedestrian::box);
  return found;
}

WalkerCounts AgentDirectory::count_walkers() const {
  flush_updates();
  WalkerCounts all;
  for (const WalkerCounts& count : rpc_.call_all<&Shard::count_walkers>()) {
    all.walking += count.walking;
    all.stuck += count.stuck;
  }
  return all;
}

std::vector<std::uint64_t> AgentDirectory::count_by_rank() const {
  flush_updates();
  std::vector<std::uint64_t> counts = rpc_.call_all<&Shard::headcount>();
  counts.resize(rpc_.total_ranks());
  return counts;
}

void AgentDirectory::for_each_record(const std::function<void(const PersonRecord&)>& visit) const {
  constexpr std::uint32_t batch_size = 8192;
  flush_updates();
  for (PersonId first{0}; contains(first); first.value += batch_size) {
    const auto records = rpc_.call_all<&Shard::records>(first, batch_size);
    std::vector<std::size_t> taken(records.size());
    for (PersonId id = first; id.value < first.value + batch_size && contains(id); ++id.value) {
      visit(records[owners_[id]].at(taken[owners_[id]]++));
    }
  }
}

void AgentDirectory::save(StateWriter& state) const {
  state.write_list<PersonRecord>(people_section, size(),
                                 [&](const auto& add) { for_each_record(add); });
  const std::size_t parties = local_shard().parties().size();
  state.write_list<Party>(parties_section, parties, [&](const auto& add) {
    for (const PartyId id : IdRange<PartyId>{parties}) {
      add(party(id));
    }
  });
}

void AgentDirectory::restore(StateReader& state) {
  state.read_list<PersonRecord>(people_section, [&](PersonRecord record) {
    if (record.id != owners_.add(lead_rank)) throw InputError("stored people are out of order");
    if (record.body && (record.body->id != record.id || !is_in_range(record.body->position / 2)))
      throw InputError("the stored body of {} is not in the city", name_of(record.id));
    local_shard().add(std::move(record));
  });
  state.read_list<Party>(parties_section,
                         [&](Party stored) { edit(add_party()) = std::move(stored); });
  commit();
}

}  // namespace throng::agentlib
