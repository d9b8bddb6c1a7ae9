#include "city/model/city.h"

#include "base/error.h"

namespace throng::city {

std::vector<TileKey> TileKey::over(const Box& box, Level level) {
  std::vector<TileKey> keys;
  if (box.empty()) return keys;
  const TileKey first = of({box.low, level});
  const TileKey last = of({box.high, level});
  for (int row = first.row; row <= last.row; ++row) {
    for (int column = first.column; column <= last.column; ++column) {
      keys.push_back({level, row, column});
    }
  }
  return keys;
}

Box TileKey::bounds() const {
  const auto corner = [](int x, int y) {
    return Vec2{static_cast<float>(x), static_cast<float>(y)} * tile_size;
  };
  return {corner(column, row), corner(column + 1, row + 1)};
}

TileId City::find_tile(TileKey key) const {
  const auto found = std::partition_point(tiles.begin(), tiles.end(),
                                          [&](const Tile& tile) { return tile.key < key; });
  return found != tiles.end() && found->key == key ? TileId::at(found - tiles.begin()) : TileId{};
}

std::vector<TileId> City::tiles_over(const Box& box, Level level) const {
  std::vector<TileId> found;
  if (box.empty()) return found;
  const TileKey first = TileKey::of({box.low, level});
  const TileKey last = TileKey::of({box.high, level});
  auto tile = tiles.begin();
  for (int row = first.row; row <= last.row; ++row) {
    const TileKey west{level, row, first.column};
    tile = std::partition_point(tile, tiles.end(), [&](const Tile& any) { return any.key < west; });
    for (; tile != tiles.end() && tile->key <= TileKey{level, row, last.column}; ++tile) {
      found.push_back(TileId::at(tile - tiles.begin()));
    }
  }
  return found;
}

Position City::position_at(double x, double y, std::int32_t level) const {
  const double east = x - origin.x;
  const double north = y - origin.y;
  if (!(std::abs(east) <= max_coordinate && std::abs(north) <= max_coordinate))
    throw InputError("{:g}, {:g} is outside the city", x, y);
  const Position position{{static_cast<float>(east), static_cast<float>(north)},
                          static_cast<Level>(level)};
  if (position.level != level || !levels.contains(position.level))
    throw InputError("there is no level {}", level);
  return position;
}

bool City::is_walkable(Position at) const {
  if (!is_in_range(at.point)) return false;
  const TileId tile = find_tile(TileKey::of(at));
  return tile && tiles[tile].floor.contains(at.point);
}

}  // namespace throng::city
