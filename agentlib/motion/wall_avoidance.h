#pragma once

#include "agentlib/motion/bodies.h"
#include "city/model/walls/wall_grid.h"

namespace throng::agentlib {

/// Shortens or deflects a step so that it keeps its distance from every wall. The step must be at
/// most half a metre long, and `near` must hold the walls near its start.
Vec2 slide_along_walls(std::span<const city::WallQuad> near, Vec2 position, Vec2 step);

/// The proposed steps of a run of consecutive bodies, which each pass of the kernel hands on to the
/// next.
struct StepBatch {
  /// A batch of this size fits in the L1 cache.
  static constexpr Slot capacity = 256;
  /// The most that the pushes of others add to a person's speed, in m/s.
  static constexpr float max_contact_speed = 0.6F;
  /// The distance within which a wall may limit any step.
  static constexpr float max_wall_reach =
      model::wall_distance + (model::fastest_speed + max_contact_speed) * seconds_per_tick;
  /// Indexed by slot minus `begin`.
  using Column = std::array<float, capacity + BodyColumns::padding>;

  Slot begin;
  Slot end;
  Column wanted_x, wanted_y, step_x, step_y, speed;
  /// The distance to the nearest wall, which is exact within the range that `sense_walls` was given
  /// and otherwise beyond it.
  Column wall_distance;
  /// Within that range, the vector from the wall. It is zero for a wall that faces away.
  Column from_wall_x, from_wall_y;

  /// A body that walls may obstruct.
  struct BesideWalls {
    /// Not a span, whose constructor would make every batch clear this list.
    const city::WallQuad* quads;
    std::uint32_t quad_count;
    Slot slot;

    std::span<const city::WallQuad> walls() const { return {quads, quad_count}; }
  };
  std::array<BesideWalls, capacity> beside_walls;
  Slot count_beside_walls;
};

/// Fills `beside_walls` with the bodies that may be within `range` of a wall, or whose step may
/// reach one. Those that it looks up get the greatest `wall_clearance`, for the caller to correct.
void list_nearby_walls(const city::LevelWallGrids& walls, float range, BodyColumns& c,
                       StepBatch& steps);

/// Deflects and shortens the steps that walls obstruct.
void avoid_walls(const BodyColumns& c, StepBatch& steps);

}  // namespace throng::agentlib
