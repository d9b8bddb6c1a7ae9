// Each SIMD lane handles one person, and iterates over that person's own neighbours. The
// neighbours' contributions are summed in fixed point, where addition is exact. So the result does
// not depend on their order, on the number of lanes, or on which people share a vector.

#include "agentlib/motion/kernel.h"

#include <array>

#include "agentlib/motion/step_coefficients.h"
#include "agentlib/motion/wall_avoidance.h"
#include "base/threads.h"

// Highway compiles this file once for each instruction set.
// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "agentlib/motion/kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include "agentlib/motion/walker_lanes-inl.h"
#include "agentlib/motion/wall_sensing-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace throng::agentlib::HWY_NAMESPACE {
namespace {

constexpr Slot batch_size = StepBatch::capacity;

/// Bodies go through all passes a batch at a time.
struct Batch : StepBatch {
  /// These are copies because a vector load may reach into the next batch, which writes in place.
  Column facing_x, facing_y, last_speed;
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

HWY_INLINE void add_neighbours(WalkerLanes& walkers, const FieldOfView& view, Ints own_slots,
                               Mask used, const BodyColumns& c, const ScratchColumns& courses,
                               Slot begin, Slot end) {
  static constexpr std::array lane_bits{0x1,   0x2,   0x4,   0x8,   0x10,   0x20,   0x40,   0x80,
                                        0x100, 0x200, 0x400, 0x800, 0x1000, 0x2000, 0x4000, 0x8000};
  const IntTag ints;
  for (; begin < end; begin += lane_count()) {
    // On a sidewalk, each lane has only a few of these bodies in range, and the lanes differ in
    // which. So each lane collects its neighbours in a bit mask, and then visits them in turn.
    Ints left = Zero(ints);
    const Slot count = std::min(lane_count(), end - begin);
    for (Slot lane = 0; lane < count; ++lane) {
      const Mask is_seen = view.may_contain(splat(c.x[begin + lane]), splat(c.y[begin + lane]));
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
      walkers.add({.position = {pick(c.x), pick(c.y)},
                   .z = pick(c.z),
                   .extra_radius = pick(c.extra_radius),
                   .velocity = {pick(c.velocity_x), pick(c.velocity_y)},
                   .course = {pick(courses.course_x), pick(courses.course_y)},
                   .desired_speed = pick(c.desired_speed),
                   .is_valid = RebindMask(FloatTag(), Gt(lowest, Zero(ints)))});
    }
  }
}

/// A number from -1 to 1 for each person, as a hash of their id and the key.
HWY_INLINE Floats noise_for(const std::uint32_t* ids, std::uint32_t key) {
  const hn::RebindToUnsigned<FloatTag> words;
  auto bits = Xor(Mul(LoadU(words, ids), Set(words, 0x9e3779b1U)), Set(words, key));
  bits = Mul(Xor(bits, hn::ShiftRight<16>(bits)), Set(words, 0x7feb352dU));
  bits = Mul(Xor(bits, hn::ShiftRight<15>(bits)), Set(words, 0x846ca68bU));
  return to_floats(BitCast(IntTag(), bits)) * splat(0x1p-31F);
}

void find_courses(Bodies& bodies, Slot begin, Slot end) {
  constexpr float min_aim_distance = 1e-4F;
  const BodyColumns& c = bodies.columns();
  ScratchColumns& courses = bodies.scratch_columns();
  for (Slot slot = begin; slot < end; slot += lane_count()) {
    const Vectors to_aim = load(c.aim_x, c.aim_y, slot) - load(c.x, c.y, slot);
    const Floats separation = length(to_aim);
    const Mask is_walking =
        And(Gt(load(c.desired_speed, slot), splat(0)), Gt(separation, splat(min_aim_distance)));
    store(to_aim * IfThenElseZero(is_walking, splat(1) / separation), courses.course_x,
          courses.course_y, slot);
  }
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

void propose_steps(Bodies& bodies, const StepCoefficients& coefficients, std::uint32_t noise_key,
                   Batch& batch) {
  const BodyColumns& c = bodies.columns();
  const ScratchColumns& courses = bodies.scratch_columns();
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
    const Slot index = first - batch.begin;
    WalkerLanes walkers(
        coefficients, c, first, load(courses.course_x, courses.course_y, first),
        load(batch.facing_x, batch.facing_y, index),
        {load(batch.wall_distance, index), load(batch.from_wall_x, batch.from_wall_y, index)});
    const FieldOfView view = walkers.field_of_view();
    const Ints own_slots = Iota(IntTag(), static_cast<int>(first));
    for (RowCursor& row : rows) {
      const auto [begin, end] = row.advance(keys[first], keys[last]);
      add_neighbours(walkers, view, own_slots, used, c, courses, begin, end);
    }
    const Floats last_speed = load(batch.last_speed, index);
    const Floats speed = walkers.speed(last_speed);
    store(speed, batch.speed, index);
    store(walkers.velocity(speed) * splat(seconds_per_tick), batch.step_x, batch.step_y, index);
    store(walkers.wanted_direction(last_speed, noise_for(&c.id[first], noise_key)), batch.wanted_x,
          batch.wanted_y, index);
    first = last + 1;
  }
}

/// Positions and velocities go to `next`, because other batches still read the old values.
void apply_steps(const Batch& batch, float turn_share, BodyColumns& c, ScratchColumns& next) {
  for (Slot slot = batch.begin; slot < batch.end; slot += lane_count()) {
    const Slot index = slot - batch.begin;
    const Vectors step = load(batch.step_x, batch.step_y, index);
    const Vectors heading = load(c.heading_x, c.heading_y, slot);
    const Vectors turn = unit(load(batch.wanted_x, batch.wanted_y, index)) - heading;
    const Floats turn_rate =
        IfThenElseZero(is_nonzero(load(next.course_x, next.course_y, slot)), splat(turn_share));

    store(load(c.x, c.y, slot) + step, next.x, next.y, slot);
    store(step * splat(ticks_per_second), next.velocity_x, next.velocity_y, slot);
    store(heading + turn * turn_rate, c.heading_x, c.heading_y, slot);
    store(load(batch.speed, index), c.speed, slot);
    store(load(c.wall_clearance, slot) - length(step), c.wall_clearance, slot);
  }
}

void move_batch(Bodies& bodies, const city::LevelWallGrids& walls,
                const StepCoefficients& coefficients, std::uint32_t noise_key, Slot begin) {
  Batch batch;  // NOLINT(*-member-init): each pass fills what the next one reads
  batch.begin = begin;
  batch.end = std::min(begin + batch_size, static_cast<Slot>(bodies.size()));
  load_headings(bodies.columns(), batch);
  sense_walls(walls, coefficients.wall_range, bodies.columns(), batch);
  propose_steps(bodies, coefficients, noise_key, batch);
  avoid_walls(bodies.columns(), batch);
  apply_steps(batch, coefficients.turn_rate, bodies.columns(), bodies.scratch_columns());
}

}  // namespace
}  // namespace throng::agentlib::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace throng::agentlib {

HWY_EXPORT(find_courses);
HWY_EXPORT(move_batch);

void move_bodies(Bodies& bodies, const city::LevelWallGrids& walls,
                 const WalkingParameters& parameters, city::DrivingSide side, Seed seed,
                 Tick tick) {
  const StepCoefficients coefficients(parameters, side == city::DrivingSide::right);
  constexpr Slot batch_size = HWY_NAMESPACE::batch_size;
  constexpr Slot batches_per_task = 8;
  const auto batches = static_cast<Slot>((bodies.size() + batch_size - 1) / batch_size);
  const std::uint32_t noise_key = Random(seed, 0, tick / ticks_per_second, "walking noise").bits();
  parallel_for(0, batches, 8 * batches_per_task, [&](Slot first, Slot end) {
    const Slot end_slot = std::min(end * batch_size, static_cast<Slot>(bodies.size()));
    HWY_DYNAMIC_DISPATCH(find_courses)(bodies, first * batch_size, end_slot);
  });
  parallel_for(0, batches, batches_per_task, [&](Slot first, Slot end) {
    for (Slot batch = first; batch < end; ++batch) {
      HWY_DYNAMIC_DISPATCH(move_batch)(bodies, walls, coefficients, noise_key, batch * batch_size);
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
