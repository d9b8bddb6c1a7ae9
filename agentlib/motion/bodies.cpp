#include "agentlib/motion/bodies.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cstring>

#include "base/threads.h"

namespace throng::agentlib {
namespace {

/// Fewer bodies than this are not worth waking a thread for.
constexpr std::size_t bodies_per_task = 4096;

/// A body's new key in the high 32 bits, and its old slot in the low 32 bits.
using CellMove = std::uint64_t;

/// A range of consecutive slots that one task sorts.
struct SortChunk {
  Slot first = 0;
  Slot end = 0;
  /// The bodies of this chunk that have changed cell.
  std::vector<CellMove> leaving;
  std::size_t staying = 0;
  /// The bodies that have changed cell and now sort into this chunk.
  std::span<const CellMove> incoming;
  Slot output_start = 0;
};

/// Grows by little. A vector would double, and with huge pages most unused capacity is resident.
template <class Item>
void resize_tightly(std::vector<Item>& column, std::size_t size, Item filler = {}) {
  constexpr std::size_t growth_divisor = 32;
  if (size > column.capacity()) column.reserve(size + size / growth_divisor);
  column.resize(size, filler);
}

/// Few bodies change places in a tick, so the new order is mostly runs of the old one. A run is
/// copied as a block of this many slots, whose surplus the next run overwrites.
constexpr Slot max_run = 8;
static_assert(max_run <= BodyColumns::padding);

/// The new slots at which runs begin.
std::vector<Slot> run_starts(std::span<const Slot> order) {
  std::vector<Slot> starts(order.size() + 1);
  std::size_t count = 0;
  Slot expected = 0;
  for (Slot slot = 0; slot < order.size(); ++slot) {
    starts[count] = slot;
    count += static_cast<std::size_t>(slot % max_run == 0) |
             static_cast<std::size_t>(order[slot] != expected);
    expected = order[slot] + 1;
  }
  starts.resize(count);
  return starts;
}

/// Reorders columns. Each is paired with a scratch column, which is filled and then swapped in.
template <class... Columns>
void permute(std::span<const Slot> order, std::span<const Slot> starts,
             std::tuple<Columns&, Columns&>... pairs) {
  parallel_for(0, starts.size(), bodies_per_task / max_run, [&](Slot first, Slot end) {
    const auto end_slot = static_cast<Slot>(end < starts.size() ? starts[end] : order.size());
    [&](auto... pointers) {
      Slot run = first;
      for (; run < end && starts[run] + max_run <= end_slot; ++run) {
        const Slot to = starts[run];
        const Slot from = order[to];
        (std::memcpy(pointers.second + to, pointers.first + from, max_run * sizeof *pointers.first),
         ...);
      }
      // A whole block would reach into another task's slots.
      for (Slot slot = run < end ? starts[run] : end_slot; slot < end_slot; ++slot) {
        ((pointers.second[slot] = pointers.first[order[slot]]), ...);
      }
    }(std::pair(std::get<0>(pairs).data(), std::get<1>(pairs).data())...);
  });
  (std::get<0>(pairs).swap(std::get<1>(pairs)), ...);
}

}  // namespace

Body Bodies::at(Slot slot) const {
  const BodyColumns& c = columns_;
  return {.id = {c.id[slot]},
          .position = {c.x[slot], c.y[slot]},
          .level = c.level[slot],
          .z = c.z[slot],
          .heading = {c.heading_x[slot], c.heading_y[slot]},
          .velocity = {c.velocity_x[slot], c.velocity_y[slot]},
          .speed = c.speed[slot],
          .aim = {c.aim_x[slot], c.aim_y[slot]},
          .desired_speed = c.desired_speed[slot],
          .steer_at = c.steer_at[slot],
          .extra_radius = c.extra_radius[slot],
          .avoidance_weight = c.avoidance_weight[slot],
          .eagerness = c.eagerness[slot],
          .headway_factor = c.headway_factor[slot]};
}

void Bodies::store(Slot slot, const Body& body) {
  BodyColumns& c = columns_;
  c.id[slot] = body.id.value;
  std::tie(c.x[slot], c.y[slot]) = Vec2::fields(body.position);
  std::tie(c.heading_x[slot], c.heading_y[slot]) = Vec2::fields(body.heading);
  std::tie(c.velocity_x[slot], c.velocity_y[slot]) = Vec2::fields(body.velocity);
  std::tie(c.aim_x[slot], c.aim_y[slot]) = Vec2::fields(body.aim);
  c.level[slot] = body.level;
  c.z[slot] = body.z;
  c.speed[slot] = body.speed;
  c.desired_speed[slot] = body.desired_speed;
  c.steer_at[slot] = body.steer_at;
  c.extra_radius[slot] = body.extra_radius;
  c.avoidance_weight[slot] = body.avoidance_weight;
  c.eagerness[slot] = body.eagerness;
  c.headway_factor[slot] = body.headway_factor;
  c.wall_clearance[slot] = 0;
}

void Bodies::resize_columns(std::size_t count) {
  std::apply(
      [&](auto&... columns) { (resize_tightly(columns, count + BodyColumns::padding), ...); },
      std::tuple_cat(
          BodyColumns::fields(columns_),
          std::tie(scratch_.x, scratch_.y, scratch_.velocity_x, scratch_.velocity_y,
                   scratch_.course_x, scratch_.course_y, scratch_words_, scratch_levels_)));
}

void Bodies::commit(std::span<const Body> arriving) {
  auto count = static_cast<Slot>(size());
  resize_columns(count + arriving.size());
  for (const Body& body : arriving) {
    slots_.put(body.id, count);
    store(count++, body);
  }
  order_by_cell(count);
  apply_order();
}

// Most bodies keep their cell from one tick to the next, and so are still in order. Only the others
// are sorted. Each chunk then merges its incoming bodies with those that have stayed.
void Bodies::order_by_cell(std::size_t count) {
  constexpr std::uint32_t no_cell = UINT32_MAX;
  resize_tightly(keys_, count, no_cell);
  std::vector<SortChunk> chunks(count / bodies_per_task + 1);
  // Until the merge, each chunk lists its staying slots in its part of the scratch words.
  const std::span<Slot> staying_slots = scratch_words_;
  parallel_for(chunks.size(), [&](std::size_t index) {
    SortChunk& chunk = chunks[index];
    chunk.first = static_cast<Slot>(index * bodies_per_task);
    chunk.end = static_cast<Slot>(std::min(chunk.first + bodies_per_task, count));
    std::array<CellMove, bodies_per_task> moves;  // NOLINT(*-member-init): filled before it is read
    std::size_t moved = 0;
    Slot stayed = chunk.first;
    for (Slot slot = chunk.first; slot < chunk.end; ++slot) {
      if (columns_.id[slot] == PersonId::none) continue;
      const std::uint32_t key = CellKey::of(position_at(slot));
      const auto has_stayed = static_cast<Slot>(key == keys_[slot]);
      staying_slots[stayed] = slot;
      moves[moved] = CellMove{key} << 32 | slot;
      stayed += has_stayed;
      moved += 1 - has_stayed;
    }
    chunk.staying = stayed - chunk.first;
    chunk.leaving.assign(moves.data(), moves.data() + moved);
  });

  std::vector<CellMove> moves;
  for (const SortChunk& chunk : chunks) {
    moves.insert(moves.end(), chunk.leaving.begin(), chunk.leaving.end());
  }
  hwy::Sorter()(moves.data(), moves.size(), hwy::SortAscending());
  auto next = moves.cbegin();
  std::size_t total = 0;
  for (SortChunk& chunk : chunks) {
    const CellMove limit = CellMove{chunk.end < count ? keys_[chunk.end] : no_cell} << 32;
    chunk.incoming = {next, std::lower_bound(next, moves.cend(), limit)};
    next += std::ssize(chunk.incoming);
    chunk.output_start = static_cast<Slot>(total);
    total += chunk.staying + chunk.incoming.size();
  }

  resize_tightly(order_, total);
  parallel_for(chunks.size(), [&](std::size_t index) {
    const SortChunk& chunk = chunks[index];
    const Slot* staying_slot = staying_slots.data() + chunk.first;
    const Slot* end = staying_slot + chunk.staying;
    Slot* to = order_.data() + chunk.output_start;
    for (const CellMove move : chunk.incoming) {
      while (staying_slot != end && keys_[*staying_slot] < move >> 32) {
        *to++ = *staying_slot++;
      }
      *to++ = static_cast<Slot>(move);
    }
    std::copy(staying_slot, end, to);
  });
}

void Bodies::apply_order() {
  BodyColumns& c = columns_;
  auto& [one, two, three, four, five, six] = scratch_;
  const std::vector<Slot> starts = run_starts(order_);
  permute(order_, starts, std::tie(c.velocity_x, one), std::tie(c.velocity_y, two),
          std::tie(c.heading_x, three), std::tie(c.heading_y, four));
  permute(order_, starts, std::tie(c.speed, one), std::tie(c.desired_speed, two),
          std::tie(c.extra_radius, three), std::tie(c.avoidance_weight, four),
          std::tie(c.eagerness, five), std::tie(c.headway_factor, six));
  permute(order_, starts, std::tie(c.aim_x, one), std::tie(c.aim_y, two),
          std::tie(c.wall_clearance, three), std::tie(c.steer_at, scratch_words_));
  permute(order_, starts, std::tie(c.x, one), std::tie(c.y, two), std::tie(c.z, three),
          std::tie(c.id, scratch_words_), std::tie(c.level, scratch_levels_));
  keys_.resize(order_.size());
  parallel_for(0, size(), bodies_per_task, [&](Slot first, Slot end) {
    for (Slot slot = first; slot < end; ++slot) {
      keys_[slot] = CellKey::of(position_at(slot));
      slots_[id_at(slot)] = slot;
    }
  });
}

void Bodies::validate() const {
  THRONG_ASSERT(std::ranges::is_sorted(keys_));
  for (Slot slot = 0; slot < size(); ++slot) {
    THRONG_ASSERT(contains(id_at(slot)) && slot_of(id_at(slot)) == slot);
    THRONG_ASSERT(std::min(columns_.speed[slot], columns_.desired_speed[slot]) >=
                  -model::fastest_speed);
    THRONG_ASSERT(std::abs(columns_.extra_radius[slot]) < model::neighbour_range);
    THRONG_ASSERT(is_in_range(position_at(slot) / 2) &&
                  keys_[slot] == CellKey::of(position_at(slot)));
  }
}

}  // namespace throng::agentlib
