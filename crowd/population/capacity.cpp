#include "crowd/population/capacity.h"

#include <algorithm>

#include "proto/limits.h"

namespace throng::crowd {
namespace {

/// Everybody who waits to appear looks for room in every tick.
constexpr std::uint64_t max_waiting = 100'000;

double walkable_area_of(const city::City& city) {
  double area = 0;
  for (const city::TileId id : city.tiles.ids()) {
    area += city.tiles[id].floor.area();
  }
  return area;
}

}  // namespace

void require_unused_ids(std::uint64_t count, const CrowdContext& context) {
  if (context.population.people().size() + count > proto::max_people)
    throw InputError("a run can have at most {} people", proto::max_people);
}

// The bound is generous: the ground fills as densely as new people can stand, and is clear again a
// second later.
void require_room(std::uint64_t count, double area, double ticks) {
  constexpr double people_per_square_metre = 4;
  const double room = area * people_per_square_metre * (1 + ticks / ticks_per_second);
  if (static_cast<double>(count) > room + static_cast<double>(max_waiting))
    throw InputError(
        "there is room for at most {:.0f} of the {} people {}, and at most {} can wait for room",
        room, count, ticks > 0 ? "in that time" : "at once", max_waiting);
}

void require_room(std::uint64_t count, const SpawnSpec& spawn_spec, PlaceId place, double ticks,
                  const city::City& city) {
  constexpr double area_per_street_start = 20;
  if (count <= max_waiting) return;
  // People who are added at a place spread out from it as far as they must.
  double area = walkable_area_of(city);
  if (!place && !spawn_spec.area.empty()) {
    area = std::min<double>(area, spawn_spec.area.area());
  } else if (!place && !spawn_spec.positions.empty()) {
    area = static_cast<double>(spawn_spec.positions.size());
  } else if (!place) {
    area = std::min(area, area_per_street_start * static_cast<double>(city.spawn_points.size()));
  }
  require_room(count, area, ticks);
}

}  // namespace throng::crowd
