#include "city/service/building_placement.h"

#include "base/geometry_3d.h"
#include "base/sections.h"
#include "city/compile/city_draft.h"

namespace throng::city {
namespace {

Position site_of(const proto::Spot& spot, const Atlas& atlas) {
  if (!spot.has_point()) {
    const std::span<const PlaceId> found = atlas.place_names().find(spot.place());
    if (found.empty()) throw InputError("{}", atlas.place_names().explain_not_found(spot.place()));
    return atlas.city().places[found.front()].position;
  }
  const Origin& origin = atlas.city().origin;
  const Position site{{static_cast<float>(spot.point().x() - origin.x),
                       static_cast<float>(spot.point().y() - origin.y)},
                      static_cast<Level>(spot.point().level())};
  if (!is_in_range(site.point) || !atlas.city().levels.contains(site.level))
    throw InputError("{:g}, {:g} is outside the city", spot.point().x(), spot.point().y());
  return site;
}

}  // namespace

std::vector<Change> changes_for(const proto::Building& building, const Atlas& atlas) {
  if (atlas.building_named(building.name()) != nullptr)
    throw InputError("there is a building named {} already", building.name());
  const auto plan = from_blob<FloorPlan>(floor_plan_blob, building.premises());
  const Position site = site_of(building.at(), atlas);
  const Vec2 front = direction_of(building.heading());
  const auto in_city = [&](Vec2 local) {
    return Position{site.point + front * local.x + left_of(front) * local.y, site.level};
  };

  PlacedBuilding placed{PlaceId::at(atlas.city().places.size())};
  const auto add_place = [&](std::string name, const std::string& kind, Box area, Box middle) {
    const Position position = in_city(middle.centre());
    placed.places.push_back({std::move(name), kind, shape_in_city(area, site.point, front),
                             position, activities_at(kind)});
    placed.places.back().access_points = {{position.point, NetworkId{0}, {}}};
  };
  add_place(building.name(), plan.kind, plan.extent,
            plan.rooms.empty() ? plan.extent : plan.rooms[0].area);
  for (const FloorPlan::Room& room : plan.rooms) {
    add_place(building.name() + " " + room.name, room.kind, room.area, room.area);
    placed.rooms.push_back({room.name, room.visitors});
  }
  for (const Refuge& refuge : plan.refuges) {
    placed.refuges.push_back({refuge.kind, in_city(refuge.position.point)});
  }

  std::vector<Change> changes;
  for (const auto& [tag, area] : plan.tagged_areas) {
    const Patch patch{site.level, shape_in_city(area, site.point, front)};
    changes.push_back({{CityEdit::Kind::tag, tag, {patch}}});
  }
  CityEdit walls{
      CityEdit::Kind::obstacle, wall_edit_name(building.name()), {}, {}, std::move(placed)};
  for (const auto& [line, thickness] : plan.walls) {
    const Box local = Segment{{}, {line.length(), 0}}.bounds().grown(thickness / 2);
    const Segment wall{in_city(line.from).point, in_city(line.to).point};
    walls.patches.push_back({site.level, shape_in_city(local, wall.from, wall.direction())});
  }
  changes.push_back({std::move(walls)});
  atlas.check(changes);
  return changes;
}

void place_initial_buildings(const proto::RunSpec& run, Atlas& atlas) {
  for (const proto::Building& building : run.buildings()) {
    try {
      for (const Change& change : changes_for(building, atlas)) {
        atlas.apply(change);
      }
    } catch (const InputError& error) {
      throw InputError("{}: {}", building.source(), error.what());
    }
  }
}

}  // namespace throng::city
