#include "smartobjects/buildings.h"

namespace throng::smartobjects {

Shape outline_of(const Object& building, const Kind& kind) {
  return city::shape_in_city(kind.building->premises.extent, building.position.point,
                             direction_of(building.heading));
}

void require_site(const Object& building, const Inventory& inventory) {
  constexpr float between_probes = 1;
  const Kind& kind = inventory.kinds[building.kind];
  const Shape outline = outline_of(building, kind);
  const Ring& corners = outline.rings.front();
  const city::City& city = inventory.atlas.city();
  const Vec2 across = corners[3] - corners[0];
  for_each_sample({corners[0], corners[1]}, between_probes, [&](Vec2 edge) {
    for_each_sample({edge, edge + across}, between_probes, [&](Vec2 point) {
      if (city.is_walkable({point, building.position.level})) return;
      const Vec2 size = kind.building->premises.extent.size();
      throw InputError(
          "a {} needs {:g} by {:g} m of walkable ground, and there is none at {:.0f}, {:.0f}",
          spaced(kind.name), size.x, size.y, city.origin.x + point.x, city.origin.y + point.y);
    });
  });

  const city::Patch ground{building.position.level, outline};
  for (const KindId any : inventory.kinds.ids()) {
    if (!inventory.kinds[any].building) continue;
    for (const auto& [east, id] : inventory.of_kind(any)) {
      const Object& other = inventory[id];
      const Shape theirs = outline_of(other, inventory.kinds[any]);
      bool overlaps = other.position.level == ground.level && theirs.contains(corners[0]);
      theirs.for_each_edge([&](const Segment& edge) {
        overlaps = overlaps || ground.is_near(edge, other.position.level, 0);
      });
      if (overlaps) throw InputError("it would overlap {}", other.name);
    }
  }
}

bool is_closed(const Object& object, const city::Atlas& atlas) {
  return atlas.overlay().has(city::Alteration::Kind::closure, object.position);
}

bool is_inside(PersonId person, ObjectId building, const Inventory& inventory) {
  const Object& object = inventory[building];
  const Position at = inventory.population.position_of(person);
  return inventory.population.people()[person].presence == agentlib::Presence::outdoors &&
         at.level == object.position.level &&
         outline_of(object, inventory.kind_of(building)).contains(at.point);
}

std::size_t count_staff(ObjectId building, const Inventory& inventory) {
  const auto tenants = inventory.population.tenants().find(building);
  if (tenants == inventory.population.tenants().end()) return 0;
  return std::ranges::count_if(
      tenants->second, [&](PersonId person) { return is_inside(person, building, inventory); });
}

}  // namespace throng::smartobjects
