#pragma once

#include "agentlib/fields/travel_field.h"
#include "city/model/atlas.h"

namespace throng::agentlib {

struct WalkingParameters;

/// A line across a way that limits the flow along it.
struct Bottleneck {
  Segment line;
  Level level = ground_level;
  /// In people per second. Zero for a gap that is too narrow for a body.
  float capacity = 0;

  Position middle() const { return {line.at(0.5F), level}; }
  /// Orders bottlenecks from the narrowest, and tells them apart.
  auto rank() const { return std::tuple(capacity, level, middle().point.x, middle().point.y); }
};

/// No bottleneck between walls reaches farther than the blocks next to that of its middle.
inline constexpr float max_bottleneck_width = 10;
static_assert(max_bottleneck_width < 2 * BlockKey::size);

/// The walls that come into the box, in an order that does not depend on the grid's cells. One-way
/// lines are left out, because they narrow nothing.
std::vector<Segment> walls_touching(const Box& box, Level level, const city::Atlas& atlas);
/// The places in a block where the distance between two walls is at a local minimum.
std::vector<Bottleneck> narrowings_in(BlockKey block, const city::Atlas& atlas,
                                      const WalkingParameters& parameters);
/// The stair or ramp that a joint leads onto. Joints that lie side by side give the same one.
Bottleneck bottleneck_at(const city::Joint& joint, const city::Atlas& atlas,
                         const WalkingParameters& parameters);
/// Sorts bottlenecks by rank, and drops each that nearly coincides with an earlier one.
void merge_bottlenecks(std::vector<Bottleneck>& bottlenecks);

}  // namespace throng::agentlib
