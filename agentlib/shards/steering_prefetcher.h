#pragma once

#include "agentlib/steering/steering.h"

namespace throng::agentlib {

/// A steering update goes from body to person to party to route, and each step is a cache miss.
/// This class prefetches each of them a few people ahead, so that the memory latency overlaps with
/// useful work.
class SteeringPrefetcher {
 public:
  /// How many entries ahead the first prefetch is issued.
  static constexpr int prefetch_distance = 20;

  SteeringPrefetcher(std::span<const Slot> due, const PersonTable& people,
                     const SteeringContext& context)
      : due_(due), people_(people), context_(context), next_line_(due.empty() ? 0 : due.front()) {}

  /// Call this for each index into `due`, starting at `-prefetch_distance`. It must be inlined,
  /// because GCC drops a call that only prefetches.
  [[gnu::always_inline]] void prefetch_for(int position) {
    if (const Slot* slot = at(position + prefetch_distance)) prefetch_bodies_up_to(*slot);
    if (const Slot* slot = at(position + 15)) {
      people_.prefetch_index(context_.bodies.id_at(*slot));
    }
    if (const Slot* slot = at(position + 12)) {
      __builtin_prefetch(&person_at(*slot));
      __builtin_prefetch(&person_at(*slot).cold);
      for (const std::uint32_t cell : cells_[(position + 12) % cells_.size()] = cells_of(*slot)) {
        walls_of(*slot).prefetch_cell(cell);
      }
    }
    if (const Slot* slot = at(position + 9)) {
      context_.parties.prefetch_index(person_at(*slot).party);
      for (const std::uint32_t cell : cells_[(position + 9) % cells_.size()]) {
        walls_of(*slot).prefetch_walls(cell);
      }
    }
    if (const Slot* slot = at(position + 6)) {
      __builtin_prefetch(&party_at(*slot));
      __builtin_prefetch(&party_at(*slot).cold);
    }
    if (const Slot* slot = at(position + 3)) {
      const Party& party = party_at(*slot);
      party.route.waypoints.prefetch(person_at(*slot).leg);
      context_.bodies.prefetch_slot_of(party.members.front());
    }
  }

 private:
  /// Several people who are due share each cache line of a column, so each line is asked for once.
  [[gnu::always_inline]] void prefetch_bodies_up_to(Slot slot) {
    constexpr Slot slots_per_line = 64 / sizeof(float);
    for (; next_line_ < slot + slots_per_line; next_line_ += slots_per_line) {
      prefetch_line(BodyColumns::fields(context_.bodies.columns()));
    }
  }
  template <class... Columns>
  [[gnu::always_inline]] void prefetch_line(const std::tuple<Columns...>& columns) const {
    prefetch_line(columns, std::index_sequence_for<Columns...>());
  }
  template <std::size_t... Index>
  [[gnu::always_inline]] void prefetch_line(const auto& columns,
                                            std::index_sequence<Index...> /*all*/) const {
    (__builtin_prefetch(&std::get<Index>(columns)[next_line_]), ...);
  }
  const Slot* at(int position) const {
    return position >= 0 && position < std::ssize(due_) ? &due_[position] : nullptr;
  }
  const Person& person_at(Slot slot) const { return people_[context_.bodies.id_at(slot)]; }
  const Party& party_at(Slot slot) const { return context_.parties[person_at(slot).party]; }
  const city::WallGrid& walls_of(Slot slot) const {
    return context_.atlas.walls(context_.bodies.columns().level[slot]);
  }
  /// The wall cells where the person stands and where they will look.
  std::array<std::uint32_t, 2> cells_of(Slot slot) const {
    constexpr float look_ahead = 4;
    const BodyColumns& c = context_.bodies.columns();
    const Vec2 here = context_.bodies.position_at(slot);
    const Vec2 ahead = here + Vec2{c.heading_x[slot], c.heading_y[slot]} * look_ahead;
    return {walls_of(slot).cell_of(here), walls_of(slot).cell_of(ahead)};
  }

  std::span<const Slot> due_;
  const PersonTable& people_;
  const SteeringContext& context_;
  Slot next_line_;
  /// A ring buffer of the wall cells of the last few entries.
  std::array<std::array<std::uint32_t, 2>, 4> cells_{};
};

}  // namespace throng::agentlib
