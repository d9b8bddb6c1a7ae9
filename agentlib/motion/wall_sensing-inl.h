// Finds each body's nearest wall. Highway includes this file once for each instruction set, so the
// guard toggles.

#if defined(THRONG_AGENTLIB_WALL_SENSING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef THRONG_AGENTLIB_WALL_SENSING_INL_H
#undef THRONG_AGENTLIB_WALL_SENSING_INL_H
#else
#define THRONG_AGENTLIB_WALL_SENSING_INL_H
#endif

#include "agentlib/motion/simd_geometry-inl.h"
#include "agentlib/motion/wall_avoidance.h"

HWY_BEFORE_NAMESPACE();
namespace throng::agentlib::HWY_NAMESPACE {

/// The nearest walls of a batch's bodies. The number of quads near a body cannot be predicted, so
/// pairs of a body and a quad are queued, and then tested in one loop without a branch.
class NearestWalls {
 public:
  // NOLINTNEXTLINE(*-member-init): the queue is filled before it is read
  HWY_INLINE NearestWalls(const BodyColumns& c, Slot begin) : c_(c), begin_(begin) {
    squared_.fill(Quad::Floats{} + square(city::WallGrid::query_radius));
  }

  HWY_INLINE void add(Slot slot, std::span<const city::WallQuad> walls) {
    std::size_t first = 0;
    do {
      if (queued_ + stride > queue_.size()) test_queued();
      for (std::size_t next = 0; next < stride; ++next) {
        queue_[queued_ + next] = {walls.data() + std::min(first + next, walls.size()), slot};
      }
      queued_ += std::min(stride, walls.size() - first);
      first += stride;
    } while (first < walls.size());
  }

  HWY_INLINE void write_to(StepBatch& steps) {
    test_queued();
    for (Slot index = 0; index < StepBatch::capacity; index += lane_count()) {
      const auto squared = by_lane(squared_, index);
      const auto x = by_lane(x_, index);
      const auto y = by_lane(y_, index);
      Floats least = squared[0];
      Vectors away{x[0], y[0]};
      for (int lane = 1; lane < Quad::lanes; ++lane) {
        const Mask is_nearer = Lt(squared[lane], least);
        least = Min(squared[lane], least);
        away = {IfThenElse(is_nearer, x[lane], away.x), IfThenElse(is_nearer, y[lane], away.y)};
      }
      store(Sqrt(least), steps.wall_distance, index);
      store(away, steps.from_wall_x, steps.from_wall_y, index);
    }
    // A vector that starts at the last body reads beyond the batch.
    store(splat(city::WallGrid::query_radius), steps.wall_distance, StepBatch::capacity);
    store({splat(0), splat(0)}, steps.from_wall_x, steps.from_wall_y, StepBatch::capacity);
  }

 private:
  using Quad = city::WallQuad;
  /// For each body, a value for the nearest wall so far in each lane of the quads.
  using PerQuadLane = std::array<Quad::Floats, StepBatch::capacity>;

  struct Pair {
    const Quad* quad;
    Slot slot;
  };
  /// Few cells have more quads than this.
  static constexpr std::size_t stride = 4;
  static constexpr std::size_t prefetch_distance = 48;

  HWY_INLINE static std::array<Floats, Quad::lanes> by_lane(const PerQuadLane& values, Slot index) {
    std::array<Floats, Quad::lanes> lanes;  // NOLINT(*-member-init): filled at once
    // NOLINTNEXTLINE(*-reinterpret-cast): a vector type may alias its elements
    LoadInterleaved4(FloatTag(), reinterpret_cast<const float*>(&values[index]), lanes[0], lanes[1],
                     lanes[2], lanes[3]);
    return lanes;
  }

  [[gnu::flatten]] void test_queued() {
    const std::size_t count = std::exchange(queued_, 0);
    for (std::size_t entry = 0; entry < std::min(prefetch_distance, count); ++entry) {
      __builtin_prefetch(queue_[entry].quad);
    }
    const float* xs = c_.x.data();
    const float* ys = c_.y.data();
    for (std::size_t entry = 0; entry < count; ++entry) {
      __builtin_prefetch(queue_[std::min(entry + prefetch_distance, count - 1)].quad);
      const auto [quad, slot] = queue_[entry];
      const Slot index = slot - begin_;
      const Vec2 point{xs[slot], ys[slot]};
      const Quad::Offsets away = quad->offsets_to(point);
      const Quad::Mask is_in_front = quad->facing(point);
      const Quad::Mask is_nearer = away.squared < squared_[index];
      x_[index] = is_nearer ? (is_in_front ? away.x : 0) : x_[index];
      y_[index] = is_nearer ? (is_in_front ? away.y : 0) : y_[index];
      squared_[index] = is_nearer ? away.squared : squared_[index];
    }
  }

  const BodyColumns& c_;
  Slot begin_;
  std::array<Pair, std::size_t{2} * StepBatch::capacity> queue_;
  std::size_t queued_ = 0;
  PerQuadLane squared_;
  PerQuadLane x_{};
  PerQuadLane y_{};
};

/// Updates `wall_clearance`, and fills in what the batch says about walls. `range` must be less
/// than WallGrid::query_radius.
HWY_INLINE void sense_walls(const city::LevelWallGrids& walls, float range, BodyColumns& c,
                            StepBatch& steps) {
  list_nearby_walls(walls, range, c, steps);
  const std::span bodies = std::span(steps.beside_walls).first(steps.count_beside_walls);
  NearestWalls nearest(c, steps.begin);
  for (const StepBatch::BesideWalls& body : bodies) {
    nearest.add(body.slot, body.walls());
  }
  nearest.write_to(steps);

  Slot count = 0;
  for (const StepBatch::BesideWalls body : bodies) {
    const float distance = steps.wall_distance[body.slot - steps.begin];
    c.wall_clearance[body.slot] = distance;
    steps.beside_walls[count] = body;
    count += static_cast<Slot>(distance < StepBatch::max_wall_reach);
  }
  steps.count_beside_walls = count;
}

}  // namespace throng::agentlib::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
