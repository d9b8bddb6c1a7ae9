#include "crowd/plans/waiting_spot.h"

#include <numbers>
#include <queue>
#include <set>

#include "city/model/closed_ground.h"

namespace throng::crowd {
namespace {

/// Spots lie on one grid for everybody, so that each can be reserved.
constexpr float spot_spacing = 0.7F;

using GridCell = std::pair<int, int>;

Vec2 point_of(GridCell cell) {
  return Vec2{static_cast<float>(cell.first), static_cast<float>(cell.second)} * spot_spacing;
}

constexpr float diagonal = 1 / std::numbers::sqrt2_v<float>;
/// The sine and cosine of a sixteenth of a circle.
constexpr float sine = 0.3827F;
constexpr float cosine = 0.9239F;
constexpr std::array<Vec2, 8> axes{{{1, 0},
                                    {cosine, sine},
                                    {diagonal, diagonal},
                                    {sine, cosine},
                                    {0, 1},
                                    {-sine, cosine},
                                    {-diagonal, diagonal},
                                    {-cosine, sine}}};
/// People can pass somebody who stands in a passage this wide.
constexpr float roomy_width = 2.5F;

float width_along(Vec2 axis, Vec2 point, const city::WallGrid& walls) {
  return walls.free_distance(point, axis, roomy_width) +
         walls.free_distance(point, -axis, roomy_width);
}

float passage_width_at(Vec2 point, const city::WallGrid& walls) {
  float width = roomy_width;
  for (const Vec2 axis : axes) {
    width = std::min(width, width_along(axis, point, walls));
  }
  return width;
}

bool is_before_a_doorway(Vec2 point, const city::WallGrid& walls) {
  constexpr float max_door_width = 1.8F;
  constexpr float step = 0.3F;
  constexpr int steps = 6;
  constexpr float look_beyond = 1;
  const auto faces_doorway = [&](Vec2 direction) {
    // A corner narrows too, but leads nowhere.
    const float reach =
        walls.free_distance(point, direction, steps * step + 2 * look_beyond) - look_beyond;
    for (int count = 1; count <= steps && static_cast<float>(count) * step < reach; ++count) {
      const Vec2 ahead = point + direction * (static_cast<float>(count) * step);
      if (width_along(left_of(direction), ahead, walls) < max_door_width) return true;
    }
    return false;
  };
  return std::ranges::any_of(
      axes, [&](Vec2 axis) { return faces_doorway(axis) || faces_doorway(-axis); });
}

/// How bad it is to wait at the point, as the metres that a person would walk to avoid it.
float drawback_of(Position at, const city::Atlas& atlas) {
  constexpr float unsafe = 100;
  constexpr float obstructing = 30;
  constexpr float among_slow_traffic = 5;
  constexpr float before_a_doorway = 6;
  constexpr float per_metre_too_narrow = 10;
  if (atlas.overlay().has(city::CityEdit::Kind::closure, at)) return unsafe;
  const city::AreaKind kind = atlas.city().areas[atlas.area_at(at)].kind;
  if (city::is_conflict_area(kind) || kind == city::AreaKind::roadway) return unsafe;
  if (atlas.is_on_steps(at)) return obstructing;
  const auto is_near = [&](const city::Shaft& shaft) {
    return distance(shaft.point, at.point) < roomy_width;
  };
  const std::vector<city::EnclosingArea> areas = atlas.enclosing_areas(at);
  if (std::ranges::count(areas, "entrance", &city::EnclosingArea::kind) > 0 ||
      std::ranges::any_of(atlas.shafts(), is_near))
    return obstructing;
  const city::WallGrid& walls = atlas.walls(at.level);
  return (kind == city::AreaKind::shared_street ? among_slow_traffic : 0) +
         (is_before_a_doorway(at.point, walls) ? before_a_doorway : 0) +
         per_metre_too_narrow * (roomy_width - passage_width_at(at.point, walls));
}

/// Visits the spots that can be walked to from a point, nearest first.
class SpotSearch {
 public:
  SpotSearch(Position from, const city::Atlas& atlas) : level_(from.level), atlas_(atlas) {
    const Vec2 scaled = from.point / spot_spacing + Vec2{0.5F, 0.5F};
    add_cells_around({floor_to_int(scaled.x), floor_to_int(scaled.y)}, from.point, 0);
  }

  /// Returns the next spot and the metres to it, unless those are `limit` or more.
  std::optional<std::pair<Position, float>> next(float limit) {
    constexpr std::size_t max_cells = 1000;
    if (open_.empty() || open_.top().first >= limit) return std::nullopt;
    const auto [metres, cell] = open_.top();
    open_.pop();
    if (seen_.size() < max_cells) add_cells_around(cell, point_of(cell), metres);
    return std::pair{Position{point_of(cell), level_}, metres};
  }

 private:
  using Entry = std::pair<float, GridCell>;

  void add_cells_around(GridCell middle, Vec2 from, float metres) {
    constexpr float corner_gap = 0.2F;
    for (const int column : {middle.first - 1, middle.first, middle.first + 1}) {
      for (const int row : {middle.second - 1, middle.second, middle.second + 1}) {
        const Position to{point_of({column, row}), level_};
        if (seen_.contains({column, row}) || !atlas_.has_standing_room(to) ||
            !atlas_.walls(level_).is_clear({from, to.point}, corner_gap) ||
            city::enters_closed_ground(atlas_.overlay(), {from, to.point}, level_))
          continue;
        seen_.emplace(column, row);
        open_.emplace(metres + distance(from, to.point), GridCell{column, row});
      }
    }
  }

  Level level_;
  const city::Atlas& atlas_;
  std::set<GridCell> seen_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open_;
};

}  // namespace

void stop_out_of_the_way(PersonId person, const CrowdContext& context) {
  // The cost of a spot on which somebody stands already, who will have to make room.
  constexpr float occupied = 3;
  context.walking.halt_and_release_spot(person);
  if (context.person(person).presence != agentlib::Presence::outdoors) return;
  const Position here = context.population.start_position_of(person);
  float least_cost = drawback_of(here, context.atlas);
  if (least_cost == 0) return;

  agentlib::GatheringId best;
  SpotSearch search(here, context.atlas);
  while (const auto next = search.next(least_cost)) {
    const auto [spot, metres] = *next;
    float cost = metres + drawback_of(spot, context.atlas);
    if (cost >= least_cost) continue;
    // A gathering of one holds the spot until the person walks on.
    const agentlib::GatheringId id = context.gatherings.open({}, {{}, spot, {0, 1}}, spot.point);
    if (!context.gatherings[id].holders.empty()) continue;
    if (!context.population.is_free(spot)) cost += occupied;
    if (cost >= least_cost) continue;
    least_cost = cost;
    best = id;
  }
  if (best) context.walking.join_gathering(person, best, here.point);
  if (best) context.walking.set_pose(person, agentlib::Pose::standing);
}

}  // namespace throng::crowd
