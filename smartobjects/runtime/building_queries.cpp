#include "smartobjects/runtime/building_queries.h"

#include "agentlib/shards/agent_directory.h"

namespace throng::smartobjects {
namespace {

Shape outline_of(const Object& building, const Kind& kind) {
  return city::shape_in_city(kind.building->floor_plan.extent, building.position.point,
                             direction_of(building.heading));
}

}  // namespace

void require_valid_site(const Object& building, const ObjectStore& store) {
  constexpr float sample_spacing = 1;
  const Kind& kind = store.kinds[building.kind];
  const Shape outline = outline_of(building, kind);
  const Ring& corners = outline.rings.front();
  const city::City& city = store.atlas.city();
  const Vec2 across = corners[3] - corners[0];
  for_each_sample({corners[0], corners[1]}, sample_spacing, [&](Vec2 edge) {
    for_each_sample({edge, edge + across}, sample_spacing, [&](Vec2 point) {
      if (city.is_walkable({point, building.position.level})) return;
      const Vec2 size = kind.building->floor_plan.extent.size();
      throw InputError(
          "a {} needs {:g} by {:g} m of walkable ground, and there is none at {:.0f}, {:.0f}",
          underscores_to_spaces(kind.name), size.x, size.y, city.origin.x + point.x,
          city.origin.y + point.y);
    });
  });

  const city::Patch ground{building.position.level, outline};
  for (const KindId kind_id : store.kinds.ids()) {
    if (!store.kinds[kind_id].building) continue;
    for (const auto& [x, id] : store.of_kind(kind_id)) {
      const Object& other = store[id];
      const Shape other_outline = outline_of(other, store.kinds[kind_id]);
      bool overlaps = other.position.level == ground.level && other_outline.contains(corners[0]);
      other_outline.for_each_edge([&](const Segment& edge) {
        overlaps = overlaps || ground.is_near(edge, other.position.level, 0);
      });
      if (overlaps) throw InputError("it would overlap {}", other.name);
    }
  }
}

bool is_closed(const Object& object, const city::Atlas& atlas) {
  return atlas.overlay().has(city::CityEdit::Kind::closure, object.position);
}

bool is_inside(PersonId person, ObjectId building, const ObjectStore& store) {
  const Object& object = store[building];
  const Position at = store.population.position_of(person);
  return store.population.people()[person].presence == agentlib::Presence::outdoors &&
         at.level == object.position.level &&
         outline_of(object, store.kind_of(building)).contains(at.point);
}

std::size_t count_staff(ObjectId building, const ObjectStore& store) {
  const auto tenants = store.population.inhabitants_by_building().find(building);
  if (tenants == store.population.inhabitants_by_building().end()) return 0;
  return std::ranges::count_if(tenants->second,
                               [&](PersonId person) { return is_inside(person, building, store); });
}

}  // namespace throng::smartobjects
