#include "city/model/city.h"

namespace throng::city {

std::string_view name_of(AreaKind kind) {
  switch (kind) {
    case AreaKind::city: return "city";
    case AreaKind::street: return "street";
    case AreaKind::walking_area: return "walking_area";
    case AreaKind::park: return "park";
    case AreaKind::square: return "square";
    case AreaKind::water: return "water";
    case AreaKind::sidewalk: return "sidewalk";
    case AreaKind::roadway: return "roadway";
    case AreaKind::junction: return "junction";
    case AreaKind::shared_street: return "shared_street";
    case AreaKind::footway: return "footway";
    case AreaKind::crossing: return "crossing";
    case AreaKind::building: return "building";
  }
  return "unknown";
}

Box TileKey::bounds() const {
  const auto corner = [](int x, int y) {
    return Vec2{static_cast<float>(x), static_cast<float>(y)} * tile_size;
  };
  return {corner(column, row), corner(column + 1, row + 1)};
}

TileId City::tile_with(TileKey key) const {
  const auto found = std::partition_point(tiles.begin(), tiles.end(),
                                          [&](const Tile& tile) { return tile.key < key; });
  return found != tiles.end() && found->key == key ? TileId::at(found - tiles.begin()) : TileId{};
}

bool City::is_walkable(Vec2 point) const {
  if (!is_in_range(point)) return false;
  const TileId tile = tile_with(TileKey::of(point));
  return tile && tiles[tile].floor.contains(point);
}

}  // namespace throng::city
