#include "agentlib/bodies.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>

#include "base/threads.h"

namespace throng::agentlib {
namespace {

/// Fewer bodies than this are not worth waking a thread for.
constexpr std::size_t bodies_per_task = 4096;

/// A body's new key in the high 32 bits, and its old slot in the low 32 bits.
using Move = std::uint64_t;

/// A range of consecutive slots that one task sorts.
struct Stretch {
  Slot first = 0;
  Slot end = 0;
  /// The bodies of this chunk that have changed cell.
  std::vector<Move> leaving;
  std::size_t staying = 0;
  /// The bodies that have changed cell and now sort into this chunk.
  std::span<const Move> coming;
  Slot first_after = 0;
};

/// Grows by little. A vector would double, and with huge pages most unused capacity is resident.
template <class Item>
void resize_snugly(std::vector<Item>& column, std::size_t size, Item filler = {}) {
  constexpr std::size_t parts_for_one_spare = 32;
  if (size > column.capacity()) column.reserve(size + size / parts_for_one_spare);
  column.resize(size, filler);
}

/// Reorders columns. Each is paired with a scratch column, which is filled and then swapped in.
template <class... Columns>
void permute(std::span<const Slot> order, std::pair<Columns&, Columns&>... pairs) {
  in_parallel(0, order.size(), bodies_per_task, [&](Slot first, Slot end) {
    [&](auto... ends) {
      for (Slot slot = first; slot < end; ++slot) {
        const Slot from = order[slot];
        ((ends.second[slot] = ends.first[from]), ...);
      }
    }(std::pair(pairs.first.data(), pairs.second.data())...);
  });
  (pairs.first.swap(pairs.second), ...);
}

template <class Column>
std::pair<Column&, Column&> via(Column& column, Column& spare) {
  return {column, spare};
}

}  // namespace

Bodies::Bodies() {
  resize_columns(0);
}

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
          .pace = c.pace[slot],
          .review_at = c.review_at[slot],
          .girth = c.girth[slot],
          .wariness = c.wariness[slot]};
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
  c.pace[slot] = body.pace;
  c.review_at[slot] = body.review_at;
  c.girth[slot] = body.girth;
  c.wariness[slot] = body.wariness;
  c.wall_free[slot] = 0;
}

void Bodies::resize_columns(std::size_t count) {
  std::apply([&](auto&... columns) { (resize_snugly(columns, count + BodyColumns::padding), ...); },
             std::tuple_cat(BodyColumns::fields(columns_),
                            std::tie(spare_.x, spare_.y, spare_.velocity_x, spare_.velocity_y,
                                     spare_words_, spare_levels_)));
}

void Bodies::commit(std::span<const Body> arriving) {
  auto count = static_cast<Slot>(size());
  resize_columns(count + arriving.size());
  for (const Body& body : arriving) {
    if (body.id.value >= slots_.size()) resize_snugly(slots_, body.id.value + 1, no_slot);
    store(count++, body);
  }
  order_by_cell(count);
  move_into_order();
}

// Most bodies keep their cell from one tick to the next, and so are still in order. Only the others
// are sorted. Each chunk then merges its incoming bodies with those that have stayed.
void Bodies::order_by_cell(std::size_t count) {
  constexpr std::uint32_t no_cell = UINT32_MAX;
  resize_snugly(keys_, count, no_cell);
  std::vector<Stretch> stretches(count / bodies_per_task + 1);
  // Until the merge, each chunk lists its staying slots in its part of the scratch words.
  const std::span<Slot> stayers = spare_words_;
  in_parallel(stretches.size(), [&](std::size_t index) {
    Stretch& stretch = stretches[index];
    stretch.first = static_cast<Slot>(index * bodies_per_task);
    stretch.end = static_cast<Slot>(std::min(stretch.first + bodies_per_task, count));
    std::array<Move, bodies_per_task> moves;  // NOLINT(*-member-init): filled before it is read
    std::size_t moved = 0;
    Slot stayed = stretch.first;
    for (Slot slot = stretch.first; slot < stretch.end; ++slot) {
      if (columns_.id[slot] == PersonId::none) continue;
      const std::uint32_t key = CellKey::of(position_at(slot));
      const auto has_stayed = static_cast<Slot>(key == keys_[slot]);
      stayers[stayed] = slot;
      moves[moved] = Move{key} << 32 | slot;
      stayed += has_stayed;
      moved += 1 - has_stayed;
    }
    stretch.staying = stayed - stretch.first;
    stretch.leaving.assign(moves.data(), moves.data() + moved);
  });

  std::vector<Move> moves;
  for (const Stretch& stretch : stretches) {
    moves.insert(moves.end(), stretch.leaving.begin(), stretch.leaving.end());
  }
  hwy::Sorter()(moves.data(), moves.size(), hwy::SortAscending());
  auto next = moves.cbegin();
  std::size_t total = 0;
  for (Stretch& stretch : stretches) {
    const Move limit = Move{stretch.end < count ? keys_[stretch.end] : no_cell} << 32;
    stretch.coming = {next, std::lower_bound(next, moves.cend(), limit)};
    next += std::ssize(stretch.coming);
    stretch.first_after = static_cast<Slot>(total);
    total += stretch.staying + stretch.coming.size();
  }

  resize_snugly(order_, total);
  in_parallel(stretches.size(), [&](std::size_t index) {
    const Stretch& stretch = stretches[index];
    const Slot* stayer = stayers.data() + stretch.first;
    const Slot* end = stayer + stretch.staying;
    Slot* to = order_.data() + stretch.first_after;
    for (const Move move : stretch.coming) {
      while (stayer != end && keys_[*stayer] < move >> 32) {
        *to++ = *stayer++;
      }
      *to++ = static_cast<Slot>(move);
    }
    std::copy(stayer, end, to);
  });
}

void Bodies::move_into_order() {
  BodyColumns& c = columns_;
  auto& [one, two, three, four] = spare_;
  permute(order_, via(c.velocity_x, one), via(c.velocity_y, two), via(c.heading_x, three),
          via(c.heading_y, four));
  permute(order_, via(c.speed, one), via(c.pace, two), via(c.girth, three), via(c.wariness, four));
  permute(order_, via(c.aim_x, one), via(c.aim_y, two), via(c.wall_free, three),
          via(c.review_at, spare_words_));
  permute(order_, via(c.x, one), via(c.y, two), via(c.z, three), via(c.id, spare_words_),
          via(c.level, spare_levels_));
  keys_.resize(order_.size());
  in_parallel(0, size(), bodies_per_task, [&](Slot first, Slot end) {
    for (Slot slot = first; slot < end; ++slot) {
      keys_[slot] = CellKey::of(position_at(slot));
      slots_[c.id[slot]] = slot;
    }
  });
}

}  // namespace throng::agentlib
