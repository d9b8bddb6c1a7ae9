#include "agentlib/shards/shard_phases.h"

#include <atomic>
#include <bit>
#include <set>

#include "agentlib/fields/travel_field.h"
#include "agentlib/motion/kernel.h"
#include "agentlib/shards/steering_prefetcher.h"
#include "agentlib/steering/traffic_avoidance.h"
#include "base/threads.h"

namespace throng::agentlib {
namespace {

using Stopwatch = std::chrono::steady_clock;
using SteeringResults = std::vector<std::pair<Slot, Steering>>;
/// Each is a body's slot and the index of a hazard near it. They are sorted.
using HazardContacts = std::vector<std::pair<Slot, std::uint32_t>>;

constexpr Slot bodies_per_task = 2048;

/// Steers the people in these slots who are due.
SteeringResults steer_slots(Shard& shard, Slot first, Slot end, const SteeringContext& context) {
  const std::vector<Tick>& steer_at = shard.bodies.columns().steer_at;
  std::array<Slot, bodies_per_task> due;  // NOLINT(*-member-init): filled before it is read
  int count = 0;
  for (Slot slot = first; slot < end; ++slot) {
    due[count] = slot;
    count += static_cast<int>(steer_at[slot] <= context.tick);
  }
  SteeringResults results;
  results.reserve(count);
  SteeringPrefetcher prefetcher({due.data(), due.data() + count}, shard.people, context);
  for (int position = -SteeringPrefetcher::prefetch_distance; position < count; ++position) {
    prefetcher.prefetch_for(position);
    if (position < 0) continue;
    const Body body = shard.bodies.at(due[position]);
    results.emplace_back(due[position], steer(shard.people[body.id], body, context));
  }
  return results;
}

std::vector<Notice> steer_due_people(Shard& shard, const SteeringContext& context) {
  // People read each other's bodies while steering, so no result is applied until all have been
  // computed.
  std::vector<SteeringResults> results((shard.end_own - shard.first_own) / bodies_per_task + 1);
  parallel_for(results.size(), [&](std::size_t task) {
    const Slot first = shard.first_own + static_cast<Slot>(task) * bodies_per_task;
    const Slot end = std::min(first + bodies_per_task, shard.end_own);
    results[task] = steer_slots(shard, first, end, context);
  });

  const auto apply = [&](std::size_t task, std::vector<Notice>& notices) {
    for (const auto& [slot, steering] : std::exchange(results[task], {})) {
      shard.apply_steering(slot, steering, context.tick);
      const PersonId id = shard.bodies.id_at(slot);
      if (steering.progress != Progress::in_progress) notices.push_back({id, steering.progress});
      if (steering.sensed_by) notices.push_back({id, Progress::sensed, steering.sensed_by});
      if (steering.held_up_by) notices.push_back({id, Progress::held_up, steering.held_up_by});
    }
  };
  std::vector<Notice> all;
  for (const auto& notices : parallel_collect<std::vector<Notice>>(results.size(), 1, apply)) {
    all.insert(all.end(), notices.begin(), notices.end());
  }
  return all;
}

void give_way(Shard& shard, const SteeringContext& context) {
  constexpr float aim_ahead = 2;
  refresh_halos(shard);
  const std::vector<RightOfWay::HaloPerson> halo = exchange_halo_people(shard);
  for (const auto& [id, direction] : shard.right_of_way.negotiate(context, shard.people, halo)) {
    const Slot slot = shard.bodies.slot_of(id);
    const Vec2 at = shard.bodies.position_at(slot);
    const Person& person = shard.people[id];
    // People on a seat, in a lift, at a barrier or on a detour do not yield.
    if (person.held_by || person.detour() || person.is_carried() ||
        (person.is_on_task() && !person.task()->step.is_queueing && person.task()->is_at_spot))
      continue;
    const Level level = shard.bodies.columns().level[slot];
    if ((!person.can_use_stairs() && shard.atlas.crosses_steps({at, at + direction}, level)) ||
        dot(direction, shard.atlas.conveyor_velocity_at({at, level}).value_or(Vec2{})) < 0)
      continue;
    const float speed = person.free_speed() * model::yielding_speed_factor;
    const Steering aside{at + direction * aim_ahead, speed, RightOfWay::period};
    shard.apply_steering(slot, aside, context.tick);
  }
}

/// There are far fewer vehicles than people, so each hazard looks up the people near it.
HazardContacts find_hazard_contacts(const Shard& shard, std::span<const Hazard> hazards) {
  HazardContacts contacts;
  const std::vector<float>& z = shard.bodies.columns().z;
  for (std::uint32_t index = 0; index < hazards.size(); ++index) {
    const OrientedBox reach = hazards[index].area.grown(Hazard::range);
    shard.for_each_in(reach.bounds(), [&](Slot slot) {
      if (reach.contains(shard.bodies.position_at(slot)) &&
          std::abs(z[slot] - hazards[index].z) < Hazard::max_height_difference)
        contacts.emplace_back(slot, index);
    });
  }
  std::ranges::sort(contacts);
  return contacts;
}

void yield_to_traffic(Shard& shard, std::span<const Hazard> hazards, const HazardContacts& contacts,
                      Tick tick) {
  const SteeringContext context = shard.steering_context(tick);
  std::vector<std::uint32_t> near;
  for (auto next = contacts.begin(); next != contacts.end();) {
    const Slot slot = next->first;
    for (near.clear(); next != contacts.end() && next->first == slot; ++next) {
      near.push_back(next->second);
    }
    const Body body = shard.bodies.at(slot);
    Person& person = shard.people[body.id];
    const std::optional<Steering> steering = avoid_traffic(person, body, hazards, near, context);
    if (!steering) continue;
    shard.apply_steering(slot, *steering, tick);
    person.progress_at = person.yielded_at = tick;
    if (steering->desired_speed == 0) person.progress_tracker = {body.position, tick};
  }
}

// The kernel has left the previous positions in the scratch columns.
void keep_out_of_vehicles(Shard& shard, std::span<const Hazard> hazards,
                          const HazardContacts& contacts) {
  BodyColumns& c = shard.bodies.columns();
  const ScratchColumns& before = shard.bodies.scratch_columns();
  // The second pass stops anybody who has slid from one vehicle into another.
  for (const bool may_slide : {true, false}) {
    for (const auto& [slot, index] : contacts) {
      if (hazards[index].kind != Hazard::Kind::vehicle) continue;
      const Vec2 from{before.x[slot], before.y[slot]};
      const Vec2 wanted = shard.bodies.position_at(slot) - from;
      const bool has_walls = !shard.people[shard.bodies.id_at(slot)].detour();
      Vec2 step = step_clear_of(hazards[index].area, from, wanted,
                                has_walls ? &shard.atlas.walls(c.level[slot]) : nullptr);
      if (step == wanted || (!may_slide && keeps_clear_of(hazards[index].area, from, wanted)))
        continue;
      if (!may_slide) step = {};
      std::tie(c.x[slot], c.y[slot]) = std::pair{from.x + step.x, from.y + step.y};
      c.velocity_x[slot] = step.x * ticks_per_second;
      c.velocity_y[slot] = step.y * ticks_per_second;
      c.wall_clearance[slot] = 0;
    }
  }
}

void follow_slopes(Shard& shard) {
  constexpr Slot slopes_per_task = 8192;
  BodyColumns& c = shard.bodies.columns();
  const bool is_ground_flat = shard.atlas.is_flat(ground_level);
  parallel_for(shard.first_own, shard.end_own, slopes_per_task, [&](Slot first, Slot end) {
    for (Slot slot = first; slot < end; ++slot) {
      if (c.level[slot] != ground_level || !is_ground_flat)
        c.z[slot] = shard.atlas.height_at({shard.bodies.position_at(slot), c.level[slot]});
    }
  });
}

std::uint64_t fingerprint_of(const Shard& shard) {
  constexpr std::uint64_t hash_multiplier = 0x9e3779b97f4a7c15;
  const BodyColumns& c = shard.bodies.columns();
  constexpr Slot hashes_per_task = 16384;
  std::atomic<std::uint64_t> total = 0;
  parallel_for(shard.first_own, shard.end_own, hashes_per_task, [&](Slot first, Slot end) {
    std::uint64_t sum = 0;
    for (Slot slot = first; slot < end; ++slot) {
      const auto where = std::bit_cast<std::uint64_t>(shard.bodies.position_at(slot));
      const std::uint64_t mixed = (where ^ c.id[slot] * hash_multiplier) * hash_multiplier;
      sum += mixed ^ mixed >> 32;
    }
    total += sum;
  });
  return total;
}

// A body that has spawned since the last commit has no slot yet.
void remove_leaving_bodies(Shard& shard) {
  std::multiset<PersonId> without_slot;
  for (const PersonId id : std::exchange(shard.leaving, {})) {
    if (shard.bodies.contains(id)) {
      shard.bodies.remove(id);
    } else {
      without_slot.insert(id);
    }
  }
  if (without_slot.empty()) return;
  std::erase_if(shard.arriving,
                [&](const Body& body) { return !without_slot.extract(body.id).empty(); });
}

}  // namespace

std::vector<Notice> steer_shard(Shard& shard, Tick tick) {
  const SteeringContext context = shard.steering_context(tick);
  fetch_remote_companions(shard);
  const Stopwatch::time_point start = Stopwatch::now();
  std::vector<Notice> notices = steer_due_people(shard, context);
  shard.busy_time += Stopwatch::now() - start;
  if (tick % RightOfWay::period == 0) give_way(shard, context);
  return notices;
}

CommitResult move_shard(Shard& shard, Tick tick, const std::vector<Hazard>& hazards,
                        const std::optional<Partition>& partition) {
  const HazardContacts contacts = find_hazard_contacts(shard, hazards);
  yield_to_traffic(shard, hazards, contacts, tick);
  refresh_halo_aims(shard);
  const Stopwatch::time_point start = Stopwatch::now();
  const city::Atlas& atlas = shard.atlas;
  move_bodies(shard.bodies, atlas.all_walls(), shard.parameters, atlas.city().driving_side,
              shard.seed, tick);
  keep_out_of_vehicles(shard, hazards, contacts);
  if (atlas.has_slopes()) follow_slopes(shard);
  shard.busy_time += Stopwatch::now() - start;
  return commit_shard(shard, partition);
}

CommitResult commit_shard(Shard& shard, const std::optional<Partition>& partition) {
  if (partition) shard.partition = *partition;
  remove_leaving_bodies(shard);
  Migrations migrations = exchange_migrants(shard, partition.has_value());
  const Stopwatch::time_point start = Stopwatch::now();
  shard.bodies.commit(std::exchange(shard.arriving, {}));
  shard.busy_time += Stopwatch::now() - start;

  const Rank own = shard.ranks != nullptr ? shard.ranks->own() : lead_rank;
  const auto [first_row, end_row] = shard.partition.rows_of(own);
  shard.first_own = shard.bodies.first_in_row(first_row);
  shard.end_own = shard.bodies.first_in_row(end_row);
  return {std::move(migrations), fingerprint_of(shard)};
}

void apply_updates(Shard& shard, const ShardUpdates& updates) {
  for (const auto& [id, person] : updates.people) {
    shard.people[id] = person;
  }
  for (const auto& [id, party] : updates.parties) {
    shard.parties.put(id, party);
    shard.track_party(id);
  }
  for (const auto& [id, arrival_radius] : updates.arrival_radii) {
    shard.arrival_radii.put(id, arrival_radius);
  }
  for (const GatheringId id : updates.removed_gatherings) {
    shard.arrival_radii.erase(id);
  }
  for (const auto& [id, zones] : updates.zones) {
    shard.zones.set(id, zones);
  }
  for (const PersonId id : updates.woken) {
    shard.wake(id);
  }
  shard.leaving.insert(shard.leaving.end(), updates.leaving.begin(), updates.leaving.end());
  shard.arriving.insert(shard.arriving.end(), updates.arriving.begin(), updates.arriving.end());
}

void apply_city_change(Shard& shard, const city::Change& change) {
  if (shard.own_atlas != nullptr) shard.own_atlas->apply(change);
  std::ranges::fill(shard.bodies.columns().wall_clearance, 0.0F);
}

void put_field(Shard& shard, FieldId id, const TravelField& field) {
  shard.fields[id] = std::make_shared<const TravelField>(field);
}

void erase_field(Shard& shard, FieldId id) {
  shard.fields.erase(id);
}

std::vector<PersonId> forget_departed(Shard& shard, Tick left_by) {
  std::vector<PersonId> departed;
  for (const PersonId id : shard.people.ids()) {
    // Leaving halts a person, which is the last thing to set `progress_at`.
    const Person& person = shard.people[id];
    if (person.presence != Presence::gone || person.progress_at > left_by) continue;
    shard.people.take(id);
    departed.push_back(id);
  }
  return departed;
}

RankLoad report_load(Shard& shard) {
  constexpr float bodiless_weight = 1.0F / 16;
  forget_unused_parties(shard);
  RankLoad load{.seconds = std::exchange(shard.busy_time, {}).count()};
  for (Slot first = shard.first_own, end = 0; first < shard.end_own; first = end) {
    const Row row = shard.bodies.keys()[first] / CellKey::row_step;
    end = shard.bodies.first_in_row(row + 1);
    load.rows.emplace_back(row, static_cast<float>(end - first));
  }
  std::map<Row, float> others;
  for (const PersonId id : shard.people.ids()) {
    if (!shard.bodies.contains(id) && shard.people[id].presence != Presence::gone)
      others[row_of(shard.people[id].spot().point.y)] += bodiless_weight;
  }
  load.rows.insert(load.rows.end(), others.begin(), others.end());
  return load;
}

}  // namespace throng::agentlib
