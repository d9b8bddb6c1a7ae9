#pragma once

#include "city/compile/city_draft.h"
#include "city/import/scene/node_names.h"
#include "city/import/scene/solid_geometry.h"

namespace throng::city {

/// A part of a scene that is walked or driven on.
struct Surface : NodeName {
  std::vector<Triangle> faces;
  Shape shape;
  Level level = ground_level;

  bool climbs() const { return role == NodeRole::stairs || role == NodeRole::ramp; }
  bool is_walkable() const {
    return role != NodeRole::roadway && role != NodeRole::junction && role != NodeRole::water;
  }
};

/// Gives each surface its level, and adds the levels' heights and slopes to the draft. Storeys are
/// numbered by height, with 0 for the storey nearest to z = 0.
void assign_levels(std::vector<Surface>& surfaces, CityDraft& draft);

/// Joins surfaces of different levels wherever they meet at the same height, and removes floor that
/// has no headroom under a staircase. Call this after the draft's solids are added.
void join_levels(std::span<const Surface> surfaces, CityDraft& draft);

}  // namespace throng::city
