// How a rank's people steer and move.

#include "agentlib/shard.h"

#include <atomic>
#include <bit>

#include "agentlib/kernel.h"
#include "base/threads.h"

namespace throng::agentlib {
namespace {

using Stopwatch = std::chrono::steady_clock;

constexpr std::size_t reviews_at_a_time = 32;

/// A review goes from a person to their party to its route, and each is a cache miss. Asking for
/// those of many people at once lets the misses overlap. GCC would drop a call that only does that.
[[gnu::always_inline]] inline void fetch_ahead(std::span<const Slot> slots, const Persons& people,
                                               const Surroundings& around) {
  const auto person_at = [&](Slot slot) -> const Person& {
    return people[around.bodies.id_at(slot)];
  };
  const BodyColumns& c = around.bodies.columns();
  // The walls where they stand, and where they will look.
  std::array<std::array<std::uint32_t, 2>, reviews_at_a_time> cells;  // NOLINT(*-member-init)
  for (std::size_t index = 0; index < slots.size(); ++index) {
    constexpr float seconds_ahead = 3;
    const Slot slot = slots[index];
    people.prefetch_index(around.bodies.id_at(slot));
    around.bodies.prefetch(slot);
    const city::WallGrid& walls = around.atlas.walls(c.level[slot]);
    const Vec2 here = around.bodies.position_at(slot);
    cells[index] = {
        walls.cell_of(here),
        walls.cell_of(here + Vec2{c.velocity_x[slot], c.velocity_y[slot]} * seconds_ahead)};
    walls.prefetch_cell(cells[index][0]);
    walls.prefetch_cell(cells[index][1]);
  }
  for (const Slot slot : slots) {
    __builtin_prefetch(&person_at(slot));
    __builtin_prefetch(&person_at(slot).circumstances);
  }
  for (std::size_t index = 0; index < slots.size(); ++index) {
    const city::WallGrid& walls = around.atlas.walls(c.level[slots[index]]);
    walls.prefetch_walls(cells[index][0]);
    walls.prefetch_walls(cells[index][1]);
    around.parties.prefetch_index(person_at(slots[index]).party);
  }
  for (const Slot slot : slots) {
    __builtin_prefetch(&around.parties[person_at(slot).party]);
    __builtin_prefetch(&around.parties[person_at(slot).party].arrangements);
  }
  for (const Slot slot : slots) {
    const Party& party = around.parties[person_at(slot).party];
    party.route.waypoints.prefetch(person_at(slot).leg);
    around.bodies.prefetch_slot_of(party.members.front());
  }
}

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
  constexpr Slot bodies_per_task = 2048;
  // People look at each other's bodies as they choose, so no choice takes effect before all are
  // made.
  std::vector<Choices> choices((end_own_ - first_own_) / bodies_per_task + 1);
  in_parallel(choices.size(), [&](std::size_t task) {
    const Slot first = first_own_ + static_cast<Slot>(task) * bodies_per_task;
    choices[task] = choose(first, std::min(first + bodies_per_task, end_own_), around);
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
  Choices made;
  made.reserve((end - first) / 6);
  std::array<Slot, reviews_at_a_time> due{};
  for (Slot next = first; next < end;) {
    std::size_t count = 0;
    for (; next < end && count < due.size(); ++next) {
      due[count] = next;
      count += static_cast<std::size_t>(review_at[next] <= around.tick);
    }
    fetch_ahead(std::span(due).first(count), people_, around);
    for (const Slot slot : std::span(due).first(count)) {
      const Body body = bodies_.at(slot);
      made.emplace_back(slot, agentlib::steer(people_[body.id], body, around));
    }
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
  // The kernel looks for no walls while it takes them to be far off.
  if (steering.ignores_walls)
    c.wall_free[slot] = *steering.ignores_walls ? city::WallGrid::reach : 0;
  // Somebody who has just appeared faces where they are going.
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
    // Somebody on a seat or in a lift stays there, and so does somebody who waits at a kerb.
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
