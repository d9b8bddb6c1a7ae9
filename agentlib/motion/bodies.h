#pragma once

#include <span>
#include <vector>

#include "agentlib/core/walking_model.h"
#include "base/id_map.h"
#include "base/position.h"
#include "base/time.h"

namespace throng::agentlib {

/// Everything that the walking kernel knows about a person.
struct Body {
  PersonId id;
  Vec2 position;
  /// The level whose walls constrain the body.
  Level level = ground_level;
  /// The elevation of the feet.
  float z = 0;
  /// Not normalised, so that it can pass through zero in a turn on the spot.
  Vec2 heading;
  Vec2 velocity;
  /// The speed along the heading, before contacts and walls are applied.
  float speed = 0;
  /// The point that the person is walking towards.
  Vec2 aim;
  /// Zero for a person who is standing.
  float desired_speed = 0;
  /// The tick of the next steering update, which chooses `aim` and `desired_speed`.
  Tick steer_at = 0;
  /// The radius in excess of an average adult's, in metres.
  float extra_radius = 0;
  /// How strongly the person steers around others, from 0 to 1. Even at 0, they brake for others.
  float avoidance_weight = 1;
  /// How hard the person presses on in a crowd, from 0 to 1.
  float eagerness = 0;
  /// Multiplies the speed that a given headway allows. It sets the capacity of stairs.
  float headway_factor = 1;

  THRONG_FIELDS(id, position, level, z, heading, velocity, speed, aim, desired_speed, steer_at,
                extra_radius, avoidance_weight, eagerness, headway_factor);
};

/// Whether a body is within `radius` of a point, and at about its height.
inline bool is_within(Vec2 body, float body_z, Vec2 point, float z, float radius) {
  return distance_squared(body, point) < square(radius) &&
         std::abs(body_z - z) < model::neighbour_height;
}

/// A body's index in the arrays. It changes from tick to tick.
using Slot = std::uint32_t;

/// The sort key of bodies: by rows as high as the neighbour range, then by metre-wide cells. The
/// neighbours of a run of consecutive bodies then form three runs: below, beside and above.
struct CellKey {
  static constexpr std::uint32_t row_step = 1 << 16;
  static constexpr std::uint32_t cells_in_range = 2;
  static_assert(cells_in_range >= model::neighbour_range);

  static std::uint32_t of(Vec2 point) {
    constexpr int middle = 1 << 15;
    const int row = floor_to_int(point.y / model::neighbour_range) + middle;
    return row * row_step + floor_to_int(point.x) + middle;
  }

  /// Calls `visit(first, last)` with the range of keys that a square around `centre` covers in each
  /// row, until a call returns true.
  static bool any_row_of(Vec2 centre, float reach, auto&& visit) {
    // Keys wrap round beyond these limits. A NaN becomes the lower one.
    constexpr float limit = 2 * max_coordinate;
    const auto clamped = [&](float value) {
      return std::min(std::max(-limit, value), float{limit});
    };
    const Box box{{clamped(centre.x - reach), clamped(centre.y - reach)},
                  {clamped(centre.x + reach), clamped(centre.y + reach)}};
    const std::uint32_t first = of(box.low);
    const std::uint32_t width = of({box.high.x, box.low.y}) - first;
    for (std::uint32_t row = first; row <= of(box.high); row += row_step) {
      if (visit(row, row + width)) return true;
    }
    return false;
  }
};

/// The bodies as a structure of arrays, indexed by slot.
struct BodyColumns {
  /// Unused slots at the end, so that the widest vector can be loaded from the last body.
  static constexpr std::size_t padding = 16;

  std::vector<std::uint32_t> id, steer_at;
  std::vector<Level> level;
  std::vector<float> x, y, z, heading_x, heading_y, velocity_x, velocity_y, speed, aim_x, aim_y,
      desired_speed, extra_radius, avoidance_weight, eagerness, headway_factor;
  /// A lower bound on the distance to the nearest wall. It saves look-ups and changes no result.
  std::vector<float> wall_clearance;

  THRONG_FIELDS(id, steer_at, level, x, y, z, heading_x, heading_y, velocity_x, velocity_y, speed,
                aim_x, aim_y, desired_speed, extra_radius, avoidance_weight, eagerness,
                headway_factor, wall_clearance);
};

/// Output buffers for a pass that must not overwrite its input. They hold no state.
struct ScratchColumns {
  std::vector<float> x, y, velocity_x, velocity_y;
  /// The unit direction towards the aim, or zero for a person who is standing.
  std::vector<float> course_x, course_y;
};

/// Bodies, sorted by cell. Their order within a cell is arbitrary, so nothing may depend on it.
class Bodies {
 public:
  Bodies() { resize_columns(0); }

  std::size_t size() const { return keys_.size(); }
  bool contains(PersonId id) const { return slots_.contains(id); }
  Slot slot_of(PersonId id) const { return slots_[id]; }
  Vec2 position_at(Slot slot) const { return {columns_.x[slot], columns_.y[slot]}; }
  Vec2 aim_at(Slot slot) const { return {columns_.aim_x[slot], columns_.aim_y[slot]}; }
  PersonId id_at(Slot slot) const { return {columns_.id[slot]}; }
  bool is_standing(Slot slot) const { return columns_.desired_speed[slot] == 0; }
  Body at(Slot slot) const;
  /// Lets a loop that will soon need many bodies overlap its cache misses.
  [[gnu::always_inline]] void prefetch_slot_of(PersonId id) const { slots_.prefetch(id); }

  /// The first slot whose key is not less than `key`.
  Slot first_from(std::uint32_t key) const {
    return static_cast<Slot>(std::lower_bound(keys_.begin(), keys_.end(), key) - keys_.begin());
  }

  /// A quicker search for a result that is known to be at or shortly after `from`.
  Slot first_from(std::uint32_t key, Slot from) const {
    std::size_t stride = 1;
    for (; from + stride < size() && keys_[from + stride] < key; stride *= 2) {
      from += static_cast<Slot>(stride);
    }
    const std::uint32_t* keys = keys_.data();
    return static_cast<Slot>(
        std::lower_bound(keys + from, keys + std::min(from + stride, size()), key) - keys);
  }

  Slot first_in_row(std::uint32_t row) const { return first_from(row * CellKey::row_step); }

  /// Overwrites the stored body that has the same id. Both must be in the same cell.
  void replace(const Body& body) { store(slot_of(body.id), body); }
  /// Leaves a slot with no id until the next commit.
  void remove(PersonId id) { columns_.id[slots_.take(id)] = PersonId::none; }
  /// Adds the arriving bodies, drops the removed ones, and restores the order by cell.
  void commit(std::span<const Body> arriving = {});

  /// Whether `test(slot)` holds for any body within `radius` of the point and near that height.
  bool any_within(Vec2 point, float z, float radius, auto&& test) const {
    return CellKey::any_row_of(point, radius, [&](std::uint32_t first, std::uint32_t last) {
      for (Slot slot = first_from(first); slot < size() && keys_[slot] <= last; ++slot) {
        if (is_within(position_at(slot), columns_.z[slot], point, z, radius) && test(slot))
          return true;
      }
      return false;
    });
  }
  /// Visits the slot of each body within `radius` and near that height, in an unspecified order.
  void for_each_within(Vec2 point, float z, float radius, auto&& visit) const {
    any_within(point, z, radius, [&](Slot slot) {
      visit(slot);
      return false;
    });
  }
  /// Visits the slot of each body in the box, at any height. The box must be in the city's range.
  void for_each_in(const Box& box, auto&& visit) const {
    if (box.empty()) return;
    const std::uint32_t first = CellKey::of(box.low);
    const std::uint32_t last = CellKey::of(box.high);
    for (Slot slot = first_from(first); slot < size() && keys_[slot] <= last;) {
      const std::uint32_t row = keys_[slot] - keys_[slot] % CellKey::row_step;
      for (slot = first_from(row + first % CellKey::row_step, slot);
           slot < size() && keys_[slot] <= row + last % CellKey::row_step; ++slot) {
        if (box.contains(position_at(slot))) visit(slot);
      }
      slot = first_from(row + CellKey::row_step, slot);
    }
  }
  /// Holds after a commit.
  void validate() const;
  BodyColumns& columns() { return columns_; }
  const BodyColumns& columns() const { return columns_; }
  ScratchColumns& scratch_columns() { return scratch_; }
  std::span<const std::uint32_t> keys() const { return keys_; }

 private:
  void resize_columns(std::size_t count);
  void store(Slot slot, const Body& body);
  void order_by_cell(std::size_t count);
  void apply_order();

  BodyColumns columns_;
  ScratchColumns scratch_;
  std::vector<std::uint32_t> scratch_words_;
  std::vector<Level> scratch_levels_;
  std::vector<std::uint32_t> keys_;
  IdMap<PersonId, Slot> slots_;
  /// For each slot, the slot that its body had before the last commit.
  std::vector<Slot> order_;
};

}  // namespace throng::agentlib
