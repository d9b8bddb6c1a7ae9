// Shard's steering and movement phases.

#include "agentlib/shards/shard.h"

#include <atomic>
#include <bit>

#include "agentlib/motion/kernel.h"
#include "agentlib/shards/steering_prefetcher.h"
#include "base/threads.h"

namespace throng::agentlib {
namespace {

using Stopwatch = std::chrono::steady_clock;

constexpr Slot bodies_per_steering_task = 2048;

}  // namespace

std::vector<Notice> Shard::steer(Tick tick) {
  const SteeringContext context = steering_context(tick);
  fetch_remote_companions();
  const Stopwatch::time_point start = Stopwatch::now();
  std::vector<Notice> notices = steer_due_people(context);
  busy_time_ += Stopwatch::now() - start;
  if (tick % RightOfWay::period == 0) give_way(context);
  return notices;
}

std::vector<Notice> Shard::steer_due_people(const SteeringContext& context) {
  // People read each other's bodies while steering, so no result is applied until all have been
  // computed.
  std::vector<SteeringResults> results((end_own_ - first_own_) / bodies_per_steering_task + 1);
  parallel_for(results.size(), [&](std::size_t task) {
    const Slot first = first_own_ + static_cast<Slot>(task) * bodies_per_steering_task;
    results[task] =
        steer_slots(first, std::min(first + bodies_per_steering_task, end_own_), context);
  });

  std::vector<std::vector<Notice>> raised(results.size());
  parallel_for(results.size(), [&](std::size_t task) {
    std::vector<Notice>& notices = raised[task];
    for (const auto& [slot, steering] : std::exchange(results[task], {})) {
      apply_steering(slot, steering, context.tick);
      const PersonId id = bodies_.id_at(slot);
      if (steering.progress != Progress::in_progress) notices.push_back({id, steering.progress});
      if (steering.sensed_by) notices.push_back({id, Progress::sensed, steering.sensed_by});
      if (steering.held_up_by) notices.push_back({id, Progress::held_up, steering.held_up_by});
    }
  });
  std::vector<Notice> all;
  for (const std::vector<Notice>& notices : raised) {
    all.insert(all.end(), notices.begin(), notices.end());
  }
  return all;
}

Shard::SteeringResults Shard::steer_slots(Slot first, Slot end, const SteeringContext& context) {
  const std::vector<Tick>& steer_at = bodies_.columns().steer_at;
  std::array<Slot, bodies_per_steering_task>
      due;  // NOLINT(*-member-init): filled before it is read
  int count = 0;
  for (Slot slot = first; slot < end; ++slot) {
    due[count] = slot;
    count += static_cast<int>(steer_at[slot] <= context.tick);
  }
  SteeringResults results;
  results.reserve(count);
  SteeringPrefetcher prefetcher({due.data(), due.data() + count}, people_, context);
  for (int position = -SteeringPrefetcher::prefetch_distance; position < count; ++position) {
    prefetcher.prefetch_for(position);
    if (position < 0) continue;
    const Body body = bodies_.at(due[position]);
    results.emplace_back(due[position], agentlib::steer(people_[body.id], body, context));
  }
  return results;
}

void Shard::apply_steering(Slot slot, const Steering& steering, Tick tick) {
  BodyColumns& c = bodies_.columns();
  const Vec2 position = bodies_.position_at(slot);
  std::tie(c.aim_x[slot], c.aim_y[slot]) = Vec2::fields(steering.aim);
  c.desired_speed[slot] = steering.desired_speed;
  c.avoidance_weight[slot] = steering.avoidance_weight;
  c.steer_at[slot] = steering.ticks == never ? never : tick + steering.ticks;
  if (steering.level) {
    c.level[slot] = *steering.level;
    c.z[slot] = atlas_.height_at({position, *steering.level});
    c.wall_clearance[slot] = 0;
  }
  // The kernel skips walls while `wall_clearance` says that they are far away.
  if (steering.ignores_walls)
    c.wall_clearance[slot] = *steering.ignores_walls ? city::WallGrid::query_radius : 0;
  // A person who has just spawned faces their aim.
  const bool is_new = c.heading_x[slot] == 0 && c.heading_y[slot] == 0;
  if (steering.facing != Vec2{} || is_new) {
    const Vec2 facing = steering.facing != Vec2{} ? steering.facing : unit(steering.aim - position);
    std::tie(c.heading_x[slot], c.heading_y[slot]) = Vec2::fields(facing);
  }
}

void Shard::give_way(const SteeringContext& context) {
  constexpr float aim_ahead = 2;
  refresh_halos();
  for (const auto& [id, direction] :
       right_of_way_.negotiate(context, people_, exchange_halo_people())) {
    const Slot slot = bodies_.slot_of(id);
    const Vec2 at = bodies_.position_at(slot);
    const Person& person = people_[id];
    // People on a seat, in a lift, at a barrier or on a detour do not yield.
    if (person.held_by || person.detour() || person.is_carried() ||
        (person.is_on_task() && !person.task()->step.is_queueing && person.task()->is_at_spot))
      continue;
    if (!person.can_use_stairs() &&
        atlas_.crosses_steps({at, at + direction}, bodies_.columns().level[slot]))
      continue;
    apply_steering(slot,
                   {.aim = at + direction * aim_ahead,
                    .desired_speed = person.free_speed() * model::yielding_speed_factor,
                    .ticks = RightOfWay::period},
                   context.tick);
  }
}

MigrationResult Shard::move(Tick tick, const std::vector<Hazard>& hazards,
                            const std::optional<Partition>& partition) {
  const std::vector<HazardContact> contacts = find_hazard_contacts(hazards);
  yield_to_traffic(hazards, contacts, tick);
  refresh_halo_speeds();
  const Stopwatch::time_point start = Stopwatch::now();
  move_bodies(bodies_, atlas_.all_walls(), atlas_.city().driving_side, seed_, tick);
  keep_out_of_vehicles(hazards, contacts);
  if (atlas_.has_slopes()) follow_slopes();
  busy_time_ += Stopwatch::now() - start;
  return commit_with_partition(partition);
}

void Shard::follow_slopes() {
  constexpr Slot bodies_per_task = 8192;
  BodyColumns& c = bodies_.columns();
  const bool is_ground_flat = atlas_.is_flat(ground_level);
  parallel_for(first_own_, end_own_, bodies_per_task, [&](Slot first, Slot end) {
    for (Slot slot = first; slot < end; ++slot) {
      if (c.level[slot] != ground_level || !is_ground_flat)
        c.z[slot] = atlas_.height_at({bodies_.position_at(slot), c.level[slot]});
    }
  });
}

MigrationResult Shard::commit_with_partition(const std::optional<Partition>& partition) {
  MigrationResult migration;
  if (partition) partition_ = *partition;
  for (const PersonId id : std::exchange(leaving_, {})) {
    bodies_.remove(id);
  }
  if (ranks_ != nullptr) exchange_with_ranks(partition.has_value(), migration);
  const Stopwatch::time_point start = Stopwatch::now();
  bodies_.commit(std::exchange(arriving_, {}));
  busy_time_ += Stopwatch::now() - start;

  const auto [first_row, end_row] = partition_.rows_of(ranks_ ? ranks_->own() : lead_rank);
  first_own_ = bodies_.first_in_row(first_row);
  end_own_ = bodies_.first_in_row(end_row);
  migration.fingerprint = fingerprint();
  return migration;
}

std::uint64_t Shard::fingerprint() const {
  constexpr std::uint64_t hash_multiplier = 0x9e3779b97f4a7c15;
  const BodyColumns& c = bodies_.columns();
  constexpr Slot bodies_per_task = 16384;
  std::atomic<std::uint64_t> total = 0;
  parallel_for(first_own_, end_own_, bodies_per_task, [&](Slot first, Slot end) {
    std::uint64_t sum = 0;
    for (Slot slot = first; slot < end; ++slot) {
      const auto where = std::bit_cast<std::uint64_t>(bodies_.position_at(slot));
      const std::uint64_t mixed = (where ^ c.id[slot] * hash_multiplier) * hash_multiplier;
      sum += mixed ^ mixed >> 32;
    }
    total += sum;
  });
  return total;
}

}  // namespace throng::agentlib
