#include "city/model/validation.h"

#include <cmath>

#include "base/archive.h"

namespace throng::city {
namespace {

/// Checks every stored number in `value`, however deeply it is nested.
template <class T>
void validate_numbers(const T& value) {
  if constexpr (std::is_floating_point_v<T>) {
    THRONG_ASSERT(std::isfinite(value));
  } else if constexpr (std::is_same_v<T, Shape>) {
    THRONG_ASSERT(std::ranges::none_of(value.rings, std::ranges::empty));
    validate_numbers(value.rings);
  } else if constexpr (Record<T>) {
    validate_numbers(T::fields(value));
  } else if constexpr (Wrapper<T>) {
    validate_numbers(T::wrapped(value));
  } else if constexpr (TupleLike<T>) {
    std::apply([](const auto&... parts) { (validate_numbers(parts), ...); }, value);
  } else if constexpr (Optional<T>) {
    if (value) validate_numbers(*value);
  } else if constexpr (!Scalar<T> && !std::is_same_v<T, std::string>) {
    for (const auto& item : value) {
      validate_numbers(item);
    }
  }
}

void validate_roads(const RoadGraphs& roads) {
  for (const RoadGraphs::Link& link : roads.links) {
    THRONG_ASSERT(link.from < roads.nodes.size() && link.to < roads.nodes.size());
    THRONG_ASSERT(link.street < roads.street_names.size());
  }
  const auto is_link = [&](LinkId id) { return roads.links.contains(id); };
  for (const RoadGraphs::TurnBan& ban : roads.turn_bans) {
    THRONG_ASSERT(ban.links.size() >= 2 && std::ranges::all_of(ban.links, is_link));
  }
  for (const RoadGraphs::BusRoute& route : roads.bus_routes) {
    THRONG_ASSERT(std::ranges::all_of(route.links, is_link));
  }
}

}  // namespace

void validate_city(const City& city) {
  validate_numbers(city);
  validate_roads(city.roads);
  for (const AreaId id : city.areas.ids()) {
    const Area& area = city.areas[id];
    THRONG_ASSERT(area.kind <= AreaKind::room && (!area.parent || area.parent < id));
  }
  for (const Entrance& entrance : city.entrances) {
    THRONG_ASSERT(city.solids.contains(entrance.building));
    THRONG_ASSERT(!entrance.shop || city.places.contains(entrance.shop));
  }
  for (const Place& place : city.places) {
    for (const AccessPoint& access : place.access_points) {
      THRONG_ASSERT(!access.entrance || city.entrances.contains(access.entrance));
    }
  }
  THRONG_ASSERT(std::ranges::is_sorted(city.tiles, {}, &Tile::key));
  for (const Tile& tile : city.tiles) {
    THRONG_ASSERT(city.levels.contains(tile.key.level));
  }
  THRONG_ASSERT(city.scenery.buildings.empty() ||
                city.scenery.buildings.size() == city.solids.size());
}

void validate_overlay(const Overlay& overlay, const City& city) {
  validate_numbers(overlay);
  THRONG_ASSERT(overlay.tag_names().size() <= tag::max_count);
  const auto is_entrance = [&](EntranceId id) { return city.entrances.contains(id); };
  for (const CityEdit& edit : overlay.edits()) {
    THRONG_ASSERT(std::ranges::all_of(edit.doors, is_entrance));
    THRONG_ASSERT(edit.kind != CityEdit::Kind::tag ||
                  std::ranges::count(overlay.tag_names(), edit.name) == 1);
    if (!edit.placed_building) continue;
    const PlacedBuilding& building = *edit.placed_building;
    THRONG_ASSERT(building.places.size() == 1 + building.rooms.size());
    THRONG_ASSERT(building.first_place.value + building.places.size() <= city.places.size());
  }
}

}  // namespace throng::city
