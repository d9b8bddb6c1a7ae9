#include "agentlib/bodies.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>

#include "base/threads.h"

namespace throng::agentlib {
namespace {

/// Fewer bodies than this are not worth waking a thread for.
constexpr std::size_t bodies_per_task = 4096;

void for_each_column_pair(BodyColumns& a, BodyColumns& b, auto&& visit) {
  std::apply(
      [&](auto&... firsts) {
        std::apply([&](auto&... seconds) { (visit(firsts, seconds), ...); },
                   BodyColumns::fields(b));
      },
      BodyColumns::fields(a));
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
  for_each_column_pair(columns_, spare_, [&](auto& column, auto& spare) {
    column.resize(count + BodyColumns::padding);
    spare.resize(count + BodyColumns::padding);
  });
}

void Bodies::commit(std::span<const Body> arriving) {
  auto count = static_cast<Slot>(size());
  resize_columns(count + arriving.size());
  for (const Body& body : arriving) {
    if (body.id.value >= slots_.size()) slots_.resize(body.id.value + 1, no_slot);
    store(count++, body);
  }
  order_by_cell(count);
  move_into_order();
}

// Most bodies keep their cell from one tick to the next and so are still in order. Only the others
// are sorted, and then the two lists are merged.
void Bodies::order_by_cell(std::size_t count) {
  keys_.resize(count, 0);  // No cell has the key 0, so arrivals count as moved.
  stayed_.resize(count);
  moved_.resize(count);
  std::size_t stayed = 0;
  std::size_t moved = 0;
  for (Slot slot = 0; slot < count; ++slot) {
    if (columns_.id[slot] == PersonId::none) continue;
    const std::uint32_t key = CellKey::of(position_at(slot));
    const auto has_stayed = static_cast<std::size_t>(key == keys_[slot]);
    stayed_[stayed] = moved_[moved] = std::uint64_t{key} << 32 | slot;
    stayed += has_stayed;
    moved += 1 - has_stayed;
  }
  hwy::Sorter()(moved_.data(), moved, hwy::SortAscending());
  order_.resize(stayed + moved);
  std::merge(stayed_.data(), stayed_.data() + stayed, moved_.data(), moved_.data() + moved,
             order_.data());
}

void Bodies::move_into_order() {
  keys_.resize(order_.size());
  in_parallel(0, size(), bodies_per_task, [&](Slot first, Slot end) {
    const std::uint64_t* order = order_.data();
    for_each_column_pair(columns_, spare_, [&](const auto& column, auto& spare) {
      const auto* from = column.data();
      auto* to = spare.data();
      for (Slot slot = first; slot < end; ++slot) {
        to[slot] = from[static_cast<Slot>(order[slot])];
      }
    });
    for (Slot slot = first; slot < end; ++slot) {
      keys_[slot] = static_cast<std::uint32_t>(order[slot] >> 32);
      slots_[spare_.id[slot]] = slot;
    }
  });
  std::swap(columns_, spare_);
}

}  // namespace throng::agentlib
