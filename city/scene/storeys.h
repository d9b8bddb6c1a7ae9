#pragma once

#include "city/compile/plan.h"
#include "city/scene/node_names.h"
#include "city/scene/solid_geometry.h"

namespace throng::city {

/// A part of a scene that is walked or driven on.
struct Surface {
  NodeName name;
  std::vector<Triangle> faces;
  Shape shape;
  Level level = ground_level;

  bool climbs() const { return name.role == Role::stairs || name.role == Role::ramp; }
  bool is_walkable() const {
    return name.role != Role::roadway && name.role != Role::junction && name.role != Role::water;
  }
};

/// Gives each surface its level, and adds the levels' heights and slopes to the draft. Storeys are
/// numbered by height, with 0 for the storey nearest to z = 0.
void assign_levels(std::vector<Surface>& surfaces, Plan& plan);

/// Joins surfaces of different levels wherever they meet at the same height, and removes floor that
/// has no headroom under a staircase. Call this after the draft's solids are added.
void join_levels(std::span<const Surface> surfaces, Plan& plan);

}  // namespace throng::city
