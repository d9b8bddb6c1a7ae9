// Shard's steering and movement phases.

#include "agentlib/shard.h"

#include <atomic>
#include <bit>

#include "agentlib/fetch_ahead.h"
#include "agentlib/kernel.h"
#include "base/threads.h"

namespace throng::agentlib {
namespace {

using Stopwatch = std::chrono::steady_clock;

constexpr Slot bodies_per_review_task = 2048;

}  // namespace

std::vector<Notice> Shard::steer(Tick tick) {
  const Surroundings around = surroundings(tick);
  find_distant_companions();
  const Stopwatch::time_point start = Stopwatch::now();
  std::vector<Notice> notices = review_everyone(around);
  busy_for_ += Stopwatch::now() - start;
  if (tick % RightOfWay::period == 0) give_way(around);
  return notices;
}

std::vector<Notice> Shard::review_everyone(const Surroundings& around) {
  // People read each other's bodies while steering, so no result is applied until all have been
  // computed.
  std::vector<Choices> choices((end_own_ - first_own_) / bodies_per_review_task + 1);
  in_parallel(choices.size(), [&](std::size_t task) {
    const Slot first = first_own_ + static_cast<Slot>(task) * bodies_per_review_task;
    choices[task] = choose(first, std::min(first + bodies_per_review_task, end_own_), around);
  });

  std::vector<std::vector<Notice>> raised(choices.size());
  in_parallel(choices.size(), [&](std::size_t task) {
    std::vector<Notice>& notices = raised[task];
    for (const auto& [slot, steering] : std::exchange(choices[task], {})) {
      review(slot, steering, around.tick);
      const PersonId id = bodies_.id_at(slot);
      if (steering.progress != Progress::under_way) notices.push_back({id, steering.progress});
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

Shard::Choices Shard::choose(Slot first, Slot end, const Surroundings& around) {
  const std::vector<Tick>& review_at = bodies_.columns().review_at;
  std::array<Slot, bodies_per_review_task> due;  // NOLINT(*-member-init): filled before it is read
  int count = 0;
  for (Slot slot = first; slot < end; ++slot) {
    due[count] = slot;
    count += static_cast<int>(review_at[slot] <= around.tick);
  }
  Choices made;
  made.reserve(count);
  FetchAhead fetch({due.data(), due.data() + count}, people_, around);
  for (int position = -FetchAhead::lead; position < count; ++position) {
    fetch.before(position);
    if (position < 0) continue;
    const Body body = bodies_.at(due[position]);
    made.emplace_back(due[position], agentlib::steer(people_[body.id], body, around));
  }
  return made;
}

void Shard::review(Slot slot, const Steering& steering, Tick tick) {
  BodyColumns& c = bodies_.columns();
  const Vec2 position = bodies_.position_at(slot);
  std::tie(c.aim_x[slot], c.aim_y[slot]) = Vec2::fields(steering.aim);
  c.pace[slot] = steering.pace;
  c.wariness[slot] = steering.wariness;
  c.review_at[slot] = steering.ticks == never ? never : tick + steering.ticks;
  if (steering.level) {
    c.level[slot] = *steering.level;
    c.z[slot] = atlas_.height_at({position, *steering.level});
    c.wall_free[slot] = 0;
  }
  // The kernel skips walls while `wall_clearance` says that they are far away.
  if (steering.ignores_walls)
    c.wall_free[slot] = *steering.ignores_walls ? city::WallGrid::reach : 0;
  // A person who has just spawned faces their aim.
  const bool is_new = c.heading_x[slot] == 0 && c.heading_y[slot] == 0;
  if (steering.facing != Vec2{} || is_new) {
    const Vec2 facing = steering.facing != Vec2{} ? steering.facing : unit(steering.aim - position);
    std::tie(c.heading_x[slot], c.heading_y[slot]) = Vec2::fields(facing);
  }
}

void Shard::give_way(const Surroundings& around) {
  constexpr float aim_ahead = 2;
  refresh_strips();
  for (const auto& [id, direction] : right_of_way_.negotiate(around, people_, swap_guests())) {
    const Slot slot = bodies_.slot_of(id);
    const Vec2 at = bodies_.position_at(slot);
    const Person& person = people_[id];
    // People on a seat, in a lift, at a barrier or on a detour do not yield.
    if (person.held_by || person.detour() || person.is_carried() ||
        (person.is_lent() && !person.task()->step.is_queueing && person.task()->is_there))
      continue;
    if (!person.takes_steps() &&
        atlas_.crosses_steps({at, at + direction}, bodies_.columns().level[slot]))
      continue;
    review(slot,
           {.aim = at + direction * aim_ahead,
            .pace = person.free_speed() * model::pace_giving_way,
            .ticks = RightOfWay::period},
           around.tick);
  }
}

Settlement Shard::move(Tick tick, const std::vector<Hazard>& hazards,
                       const std::optional<Territories>& territories) {
  const std::vector<Exposure> exposures = find_exposures(hazards);
  yield_to_traffic(hazards, exposures, tick);
  refresh_paces();
  const Stopwatch::time_point start = Stopwatch::now();
  move_bodies(bodies_, atlas_.all_walls(), atlas_.city().driving_side, seed_, tick);
  keep_out_of_vehicles(hazards, exposures);
  if (atlas_.has_slopes()) follow_slopes();
  busy_for_ += Stopwatch::now() - start;
  return settle_in(territories);
}

void Shard::follow_slopes() {
  constexpr Slot bodies_per_task = 8192;
  BodyColumns& c = bodies_.columns();
  const bool is_ground_flat = atlas_.is_flat(ground_level);
  in_parallel(first_own_, end_own_, bodies_per_task, [&](Slot first, Slot end) {
    for (Slot slot = first; slot < end; ++slot) {
      if (c.level[slot] != ground_level || !is_ground_flat)
        c.z[slot] = atlas_.height_at({bodies_.position_at(slot), c.level[slot]});
    }
  });
}

Settlement Shard::settle_in(const std::optional<Territories>& territories) {
  Settlement settlement;
  if (territories) territories_ = *territories;
  for (const PersonId id : std::exchange(leaving_, {})) {
    bodies_.remove(id);
  }
  if (ranks_ != nullptr) cross_borders(territories.has_value(), settlement);
  const Stopwatch::time_point start = Stopwatch::now();
  bodies_.commit(std::exchange(arriving_, {}));
  busy_for_ += Stopwatch::now() - start;

  const auto [first_row, end_row] = territories_.rows_of(ranks_ ? ranks_->own() : lead_rank);
  first_own_ = bodies_.first_in_row(first_row);
  end_own_ = bodies_.first_in_row(end_row);
  settlement.fingerprint = fingerprint();
  return settlement;
}

std::uint64_t Shard::fingerprint() const {
  constexpr std::uint64_t odd_and_irregular = 0x9e3779b97f4a7c15;
  const BodyColumns& c = bodies_.columns();
  constexpr Slot bodies_per_task = 16384;
  std::atomic<std::uint64_t> total = 0;
  in_parallel(first_own_, end_own_, bodies_per_task, [&](Slot first, Slot end) {
    std::uint64_t sum = 0;
    for (Slot slot = first; slot < end; ++slot) {
      const auto where = std::bit_cast<std::uint64_t>(bodies_.position_at(slot));
      const std::uint64_t mixed = (where ^ c.id[slot] * odd_and_irregular) * odd_and_irregular;
      sum += mixed ^ mixed >> 32;
    }
    total += sum;
  });
  return total;
}

}  // namespace throng::agentlib
