#include "viewer/core/frame/density_map.h"

namespace throng::viewer {
namespace {

/// The weights of a quadratic B-spline for the cell that holds a point and for its two neighbours.
std::array<float, 3> bspline_weights(float within_cell) {
  const float before = square(1 - within_cell) / 2;
  const float after = square(within_cell) / 2;
  return {before, 1 - before - after, after};
}

}  // namespace

DensityMap::DensityMap(const Box& box, std::span<const InterpolatedPerson> people,
                       const Snapshot& snapshot, float low, float high)
    : values(static_cast<std::size_t>(cells) * cells) {
  // Cells snap to a fixed grid, so that the map does not shimmer when the camera moves.
  while (cell_size * (cells - 2) < std::max(box.size().x, box.size().y)) {
    cell_size *= 2;
  }
  const Vec2 corner = box.centre() / cell_size - Vec2{cells, cells} / 2;
  bounds.low = Vec2{std::round(corner.x), std::round(corner.y)} * cell_size;
  bounds.high = bounds.low + Vec2{cells, cells} * cell_size;

  const Box inner = bounds.grown(-1.01F * cell_size);
  for (const InterpolatedPerson& person : people) {
    const Vec2 point = xy_of(person.feet);
    if (!inner.contains(point) || person.feet.z() < low || person.feet.z() > high) continue;
    const auto weight =
        static_cast<float>(snapshot.foreground.contains(point) ? 1 : snapshot.thinning);
    const Vec2 cell = (point - bounds.low) / cell_size;
    const std::array across = bspline_weights(cell.x - std::floor(cell.x));
    const std::array along = bspline_weights(cell.y - std::floor(cell.y));
    const int first = (floor_to_int(cell.y) - 1) * cells + floor_to_int(cell.x) - 1;
    for (int row = 0; row < 3; ++row) {
      for (int column = 0; column < 3; ++column) {
        values[first + row * cells + column] +=
            weight * along.at(row) * across.at(column) / square(cell_size);
      }
    }
  }
}

}  // namespace throng::viewer
