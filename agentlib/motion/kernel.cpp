// Each SIMD lane handles one person, and iterates over that person's own neighbours. The
// neighbours' contributions are summed in fixed point, where addition is exact. So the result does
// not depend on their order, on the number of lanes, or on which people share a vector.

#include "agentlib/motion/kernel.h"

#include <array>

#include "agentlib/motion/step_constants.h"
#include "agentlib/motion/wall_avoidance.h"
#include "base/threads.h"

// Highway compiles this file once for each instruction set.
// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "agentlib/motion/kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include "agentlib/motion/neighbour_box-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace throng::agentlib::HWY_NAMESPACE {
namespace {

constexpr Slot batch_size = StepBatch::capacity;

/// Sums have a resolution of 2^-16 and room for thousands of neighbours.
constexpr float fixed_point = 65536;

/// Bodies go through all passes a batch at a time.
struct Batch : StepBatch {
  /// These are copies because a vector load may reach into the next batch, which writes in place.
  Column facing_x, facing_y, last_speed;
};

/// The people in one vector, one to a lane.
struct WalkerLanes {
  Vectors position;
  Floats z;
  Floats extra_radius;
  /// The unit heading.
  Vectors facing;
  /// The unit direction towards the aim.
  Vectors course;
  /// Positive where people pass on the right.
  Floats side_bias;
};

/// One neighbour for each lane of Walkers.
struct NeighbourLanes {
  Vectors position;
  Vectors velocity;
  Floats z;
  Floats extra_radius;
  Floats desired_speed;
  /// False in a lane that has no neighbours left.
  Mask is_valid;
};

/// The accumulated effect of the neighbours so far.
struct NeighbourSums {
  Ints turn_x, turn_y, crowding, sidestep, contact_x, contact_y;
  Floats speed_limit;
};

/// Finds the bodies of one row that lie within range of successive runs of walkers.
class RowCursor {
 public:
  RowCursor(std::span<const std::uint32_t> keys, std::uint32_t key_offset, std::uint32_t first_key)
      : keys_(keys), key_offset_(key_offset) {
    const std::uint32_t lowest = first_key + key_offset - CellKey::cells_in_range;
    begin_ = end_ =
        static_cast<Slot>(std::lower_bound(keys.begin(), keys.end(), lowest) - keys.begin());
  }

  std::pair<Slot, Slot> advance(std::uint32_t first_key, std::uint32_t last_key) {
    const std::uint32_t lowest = first_key + key_offset_ - CellKey::cells_in_range;
    const std::uint32_t highest = last_key + key_offset_ + CellKey::cells_in_range;
    begin_ = first_not_below(lowest, begin_);
    end_ = first_not_below(highest + 1, std::max(begin_, end_));
    return {begin_, end_};
  }

 private:
  HWY_INLINE Slot first_not_below(std::uint32_t key, Slot slot) const {
    const hn::RebindToUnsigned<FloatTag> words;
    for (const Slot stride = 2 * lane_count(); slot + stride <= keys_.size(); slot += stride) {
      const auto below = static_cast<Slot>(
          CountTrue(words, Lt(LoadU(words, &keys_[slot]), Set(words, key))) +
          CountTrue(words, Lt(LoadU(words, &keys_[slot + lane_count()]), Set(words, key))));
      if (below < stride) return slot + below;
    }
    while (slot < keys_.size() && keys_[slot] < key) {
      ++slot;
    }
    return slot;
  }
  std::span<const std::uint32_t> keys_;
  std::uint32_t key_offset_;
  Slot begin_;
  Slot end_;
};

/// Excludes the person themself and anybody at the same point, to whom there is no direction.
HWY_INLINE Mask is_in_range(Floats distance_squared) {
  return And(Lt(distance_squared, splat(square(model::neighbour_range))),
             Gt(distance_squared, splat(1e-12F)));
}

HWY_INLINE void add_neighbour(const WalkerLanes& me, const NeighbourLanes& other,
                              NeighbourSums& sum) {
  using namespace model;
  const Vectors offset = other.position - me.position;
  const Floats squared = dot(offset, offset);
  // Every term below is zero at the edge of the range, so no other mask is needed.
  const Mask in_range = And(And(other.is_valid, is_in_range(squared)),
                            Lt(Abs(other.z - me.z), splat(neighbour_height)));
  const Floats separation = Sqrt(IfThenElse(in_range, squared, splat(square(neighbour_range))));
  const Floats inverse = splat(1) / separation;
  const Floats ahead = dot(me.facing, offset);
  // Subtracting the extra radii makes larger bodies keep the same gaps as average ones.
  const Floats extra_radii = me.extra_radius + other.extra_radius;
  const Floats spacing = separation - extra_radii;
  const Floats aside = positive_part(Abs(cross(me.facing, offset)) - extra_radii);

  constexpr float even_part = repulsion * fixed_point * (1 + repulsion_from_behind) / 2;
  constexpr float facing_part = repulsion * fixed_point * (1 - repulsion_from_behind) / 2;
  const Floats nearness = positive_part(splat(1) - spacing * splat(1 / repulsion_range));
  const Floats weight = splat(even_part) + splat(facing_part) * ahead * inverse;
  const Floats pressure = nearness * nearness * nearness * weight;
  const Floats push = pressure * inverse;
  sum.crowding = sum.crowding + to_ints(pressure);
  sum.turn_x = sum.turn_x - to_ints(offset.x * push);
  sum.turn_y = sum.turn_y - to_ints(offset.y * push);

  const Floats if_standing =
      IfThenElseZero(Eq(other.desired_speed, splat(0)), splat(standing_as_oncoming));
  const Floats oncoming = positive_part(if_standing - dot(me.course, other.velocity));
  const Floats to_left = cross(me.course, offset) + me.side_bias;
  const Floats in_path = positive_part(splat(1) - Abs(to_left) * splat(1 / sidestep_width));
  const Floats urgency =
      (splat(neighbour_range) - separation) * splat(sidestep * fixed_point / neighbour_range);
  const Floats to_right = CopySignToAbs(oncoming * in_path * urgency, to_left);
  sum.sidestep =
      sum.sidestep + to_ints(IfThenElseZero(Gt(dot(me.course, offset), splat(0)), to_right));

  const Floats off_centre = aside * aside * splat(1 / square(path_half_width));
  const Mask in_the_way = And(in_range, And(Gt(ahead, splat(0)), Lt(off_centre, splat(1))));
  const Floats safe_speed = (spacing - splat(standstill_spacing)) * splat(1 / time_gap) +
                            off_centre * splat(path_edge_speed);
  sum.speed_limit = IfThenElse(in_the_way, Min(sum.speed_limit, safe_speed), sum.speed_limit);

  const Floats overlap = splat(contact_distance) - spacing;

  const Floats contact_push =
      positive_part(overlap) * inverse * splat(contact_stiffness * fixed_point);
  sum.contact_x = sum.contact_x - to_ints(offset.x * contact_push);
  sum.contact_y = sum.contact_y - to_ints(offset.y * contact_push);
}

HWY_INLINE void add_neighbours(const WalkerLanes& me, const NeighbourBox& neighbour_box,
                               Ints own_slots, Mask used, const BodyColumns& c, Slot begin,
                               Slot end, NeighbourSums& sum) {
  static constexpr std::array lane_bits{0x1,   0x2,   0x4,   0x8,   0x10,   0x20,   0x40,   0x80,
                                        0x100, 0x200, 0x400, 0x800, 0x1000, 0x2000, 0x4000, 0x8000};
  const IntTag ints;
  for (; begin < end; begin += lane_count()) {
    // On a sidewalk, each lane has only a few of these bodies in range, and the lanes differ in
    // which. So each lane collects its neighbours in a bit mask, and then visits them in turn.
    Ints left = Zero(ints);
    const Slot count = std::min(lane_count(), end - begin);
    for (Slot lane = 0; lane < count; ++lane) {
      const Mask is_seen =
          neighbour_box.contains(splat(c.x[begin + lane]), splat(c.y[begin + lane]));
      left = Or(left, IfThenElseZero(RebindMask(ints, is_seen), Set(ints, lane_bits[lane])));
    }
    // Clear the person's own bit. A shift of 16 clears none, for a person outside this run.
    const Ints own_lane = own_slots - Set(ints, static_cast<int>(begin));
    const Ints self = Set(ints, 1)
                      << Min(IfThenElse(Lt(own_lane, Zero(ints)), Set(ints, 16), own_lane),
                             Set(ints, 16));
    left = IfThenElseZero(RebindMask(ints, used), AndNot(self, left));
    while (!AllTrue(ints, Eq(left, Zero(ints)))) {
      const Ints lowest = And(left, Neg(left));
      left = Xor(left, lowest);
      // The exponent of a power of two is the bit's index. A lane with no bits left reads the first
      // slot, which unlike the padding is sure to hold a body.
      const Ints bit = hn::ShiftRight<23>(BitCast(ints, to_floats(lowest))) - Set(ints, 127);
      const auto lanes = IndicesFromVec(FloatTag(), Max(bit, Zero(ints)));
      const auto pick = [&](const std::vector<float>& column)
                            HWY_ATTR { return TableLookupLanes(load(column, begin), lanes); };
      add_neighbour(me,
                    {{pick(c.x), pick(c.y)},
                     {pick(c.velocity_x), pick(c.velocity_y)},
                     pick(c.z),
                     pick(c.extra_radius),
                     pick(c.desired_speed),
                     RebindMask(FloatTag(), Gt(lowest, Zero(ints)))},
                    sum);
    }
  }
}

/// Two numbers from -1 to 1 for each person, as a hash of their id and the key.
HWY_INLINE Vectors noise_for(const std::uint32_t* ids, std::uint32_t key) {
  const hn::RebindToUnsigned<FloatTag> words;
  auto bits = Xor(Mul(LoadU(words, ids), Set(words, 0x9e3779b1U)), Set(words, key));
  bits = Mul(Xor(bits, hn::ShiftRight<16>(bits)), Set(words, 0x7feb352dU));
  bits = Mul(Xor(bits, hn::ShiftRight<15>(bits)), Set(words, 0x846ca68bU));
  const Ints mixed = BitCast(IntTag(), Xor(bits, hn::ShiftRight<16>(bits)));
  return Vectors{to_floats(mixed), to_floats(hn::ShiftLeft<16>(mixed))} * splat(0x1p-31F);
}

HWY_INLINE void propose_step(const WalkerLanes& me, const NeighbourSums& sum, const BodyColumns& c,
                             Slot slot, std::uint32_t noise_key, Batch& batch) {
  using namespace model;
  const Floats scale = splat(1 / fixed_point);
  const Floats desired_speed = load(c.desired_speed, slot);
  const Slot index = slot - batch.begin;
  const Floats last_speed = load(batch.last_speed, index);

  const Floats crush_speed_limit =
      positive_part(splat(crush_repulsion) - to_floats(sum.crowding) * scale);
  const Floats allowed =
      Min(Min(Max(sum.speed_limit, splat(shuffle_speed)), crush_speed_limit), desired_speed);
  const Floats speed = Min(allowed, last_speed + splat(acceleration * seconds_per_tick));
  const Vectors contact = Vectors{to_floats(sum.contact_x), to_floats(sum.contact_y)} * scale;
  const Floats contact_scale =
      splat(contact_speed_limit) / Max(length(contact), splat(contact_speed_limit));
  const Vectors step = (me.facing * speed + contact * contact_scale) * splat(seconds_per_tick);

  const Floats slowdown =
      positive_part(splat(1) - last_speed / Max(desired_speed, splat(slowest_speed)));
  const Vectors avoidance = Vectors{to_floats(sum.turn_x), to_floats(sum.turn_y)} +
                            right_of(me.course) * to_floats(sum.sidestep);
  const Vectors jitter = noise_for(&c.id[slot], noise_key) * (splat(noise) * slowdown);
  const Vectors wanted = me.course + (avoidance * scale + jitter) * load(c.avoidance_weight, slot);

  store(wanted, batch.wanted_x, batch.wanted_y, index);
  store(step, batch.step_x, batch.step_y, index);
  store(speed, batch.speed, index);
}

void load_headings(const BodyColumns& c, Batch& batch) {
  Slot index = 0;
  for (; batch.begin + index < batch.end; index += lane_count()) {
    store(unit(load(c.heading_x, c.heading_y, batch.begin + index)), batch.facing_x, batch.facing_y,
          index);
    store(load(c.speed, batch.begin + index), batch.last_speed, index);
  }
  // Later passes read whole vectors, also beyond the last body.
  for (StepBatch::Column* column : {&batch.facing_x, &batch.facing_y, &batch.last_speed}) {
    store(splat(0), *column, index);
  }
  for (StepBatch::Column* column :
       {&batch.wanted_x, &batch.wanted_y, &batch.step_x, &batch.step_y, &batch.speed}) {
    store(splat(0), *column, batch.end - batch.begin);
  }
}

void propose_batch_steps(const Bodies& bodies, float side_bias, std::uint32_t noise_key,
                         Batch& batch) {
  const BodyColumns& c = bodies.columns();
  const std::span<const std::uint32_t> keys = bodies.keys();
  std::array rows{RowCursor(keys, -CellKey::row_step, keys[batch.begin]),
                  RowCursor(keys, 0, keys[batch.begin]),
                  RowCursor(keys, CellKey::row_step, keys[batch.begin])};

  for (Slot first = batch.begin; first < batch.end;) {
    // A vector holds people of one row only. The next vector overwrites what surplus lanes store.
    Slot last = std::min(first + lane_count(), batch.end) - 1;
    while (keys[last] / CellKey::row_step != keys[first] / CellKey::row_step) {
      --last;
    }
    const Mask used = FirstN(FloatTag(), last - first + 1);
    const Vectors position = load(c.x, c.y, first);
    const WalkerLanes me{position,
                         load(c.z, first),
                         load(c.extra_radius, first),
                         load(batch.facing_x, batch.facing_y, first - batch.begin),
                         unit(load(c.aim_x, c.aim_y, first) - position),
                         splat(side_bias)};
    const Ints zero = Zero(IntTag());
    NeighbourSums sum{zero, zero, zero, zero, zero, zero, splat(model::fastest_speed)};
    const NeighbourBox neighbour_box(position, me.course, me.facing, me.extra_radius);
    const Ints own_slots = Iota(IntTag(), static_cast<int>(first));
    for (RowCursor& row : rows) {
      const auto [begin, end] = row.advance(keys[first], keys[last]);
      add_neighbours(me, neighbour_box, own_slots, used, c, begin, end, sum);
    }
    propose_step(me, sum, c, first, noise_key, batch);
    first = last + 1;
  }
}

/// Positions and velocities go to `next`, because other batches still read the old values.
void apply_steps(const Batch& batch, BodyColumns& c, ScratchColumns& next) {
  for (Slot slot = batch.begin; slot < batch.end; slot += lane_count()) {
    const Slot index = slot - batch.begin;
    const Vectors step = load(batch.step_x, batch.step_y, index);
    const Vectors heading = load(c.heading_x, c.heading_y, slot);
    const Vectors turn = unit(load(batch.wanted_x, batch.wanted_y, index)) - heading;
    const Floats turn_rate =
        IfThenElseZero(Gt(load(c.desired_speed, slot), splat(0)), splat(model::turn_rate));

    store(load(c.x, c.y, slot) + step, next.x, next.y, slot);
    store(step * splat(ticks_per_second), next.velocity_x, next.velocity_y, slot);
    store(heading + turn * turn_rate, c.heading_x, c.heading_y, slot);
    store(load(batch.speed, index), c.speed, slot);
    store(load(c.wall_clearance, slot) - length(step), c.wall_clearance, slot);
  }
}

void move_batch(Bodies& bodies, const city::LevelWallGrids& walls, float side_bias,
                std::uint32_t noise_key, Slot begin) {
  Batch batch;  // NOLINT(*-member-init): each pass fills what the next one reads
  batch.begin = begin;
  batch.end = std::min(begin + batch_size, static_cast<Slot>(bodies.size()));
  load_headings(bodies.columns(), batch);
  propose_batch_steps(bodies, side_bias, noise_key, batch);
  avoid_walls(walls, bodies.columns(), batch);
  apply_steps(batch, bodies.columns(), bodies.scratch_columns());
}

}  // namespace
}  // namespace throng::agentlib::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace throng::agentlib {

HWY_EXPORT(move_batch);

void move_bodies(Bodies& bodies, const city::LevelWallGrids& walls, city::DrivingSide side,
                 Seed seed, Tick tick) {
  const float side_bias = side == city::DrivingSide::right ? model::side_bias : -model::side_bias;
  constexpr Slot batch_size = HWY_NAMESPACE::batch_size;
  constexpr Slot batches_per_task = 8;
  const auto batches = static_cast<Slot>((bodies.size() + batch_size - 1) / batch_size);
  const std::uint32_t noise_key = Random(seed, 0, tick / ticks_per_second, "walking noise").bits();
  parallel_for(0, batches, batches_per_task, [&](Slot first, Slot end) {
    for (Slot batch = first; batch < end; ++batch) {
      HWY_DYNAMIC_DISPATCH(move_batch)(bodies, walls, side_bias, noise_key, batch * batch_size);
    }
  });

  BodyColumns& c = bodies.columns();
  ScratchColumns& next = bodies.scratch_columns();
  c.x.swap(next.x);
  c.y.swap(next.y);
  c.velocity_x.swap(next.velocity_x);
  c.velocity_y.swap(next.velocity_y);
}

}  // namespace throng::agentlib
#endif
