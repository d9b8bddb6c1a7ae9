#include "city/service/building_placement.h"

#include "base/geometry_3d.h"
#include "base/sections.h"
#include "base/text.h"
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

class BuildingPlacer {
 public:
  BuildingPlacer(const proto::Building& building, const Atlas& atlas)
      : name_(building.name()),
        floor_plan_(from_blob<FloorPlan>(floor_plan_blob, building.premises())),
        site_(site_of(building.at(), atlas)),
        front_(direction_of(building.heading())),
        first_place_(PlaceId::at(atlas.city().places.size())) {}

  std::vector<Change> changes() const {
    std::vector<Change> all;
    all.reserve(floor_plan_.tagged_areas.size() + 1);
    for (const auto& [tag, area] : floor_plan_.tagged_areas) {
      all.push_back({{CityEdit::Kind::tag, tag, {{site_.level, to_city(area)}}}});
    }
    CityEdit walls{.kind = CityEdit::Kind::obstacle,
                   .name = wall_edit_name(name_),
                   .placed_building = placed_building()};
    for (const auto& [line, thickness] : floor_plan_.walls) {
      const Box local = Segment{{}, {line.length(), 0}}.bounds().grown(thickness / 2);
      const Vec2 from = to_city(line.from).point;
      walls.patches.push_back(
          {site_.level, shape_in_city(local, from, unit(to_city(line.to).point - from))});
    }
    all.push_back({std::move(walls)});
    return all;
  }

 private:
  Shape to_city(const Box& local) const { return shape_in_city(local, site_.point, front_); }
  Position to_city(Vec2 local) const {
    return {site_.point + front_ * local.x + left_of(front_) * local.y, site_.level};
  }

  Place place_for(std::string name, const std::string& kind, const Box& area, Vec2 middle) const {
    const Position position = to_city(middle);
    return {std::move(name),     kind,
            to_city(area),       position,
            activities_at(kind), {{position.point, NetworkId{0}, {}}}};
  }

  PlacedBuilding placed_building() const {
    PlacedBuilding placed_building{first_place_};
    const Box& first_room =
        floor_plan_.rooms.empty() ? floor_plan_.extent : floor_plan_.rooms[0].area;
    placed_building.places.push_back(
        place_for(name_, floor_plan_.kind, floor_plan_.extent, first_room.centre()));
    for (const FloorPlan::Room& room : floor_plan_.rooms) {
      placed_building.places.push_back(
          place_for(name_ + " " + room.name, room.kind, room.area, room.area.centre()));
      placed_building.rooms.push_back({room.name, room.visitors});
    }
    for (const Refuge& refuge : floor_plan_.refuges) {
      placed_building.refuges.push_back({refuge.kind, to_city(refuge.position.point)});
    }
    return placed_building;
  }

  std::string name_;
  FloorPlan floor_plan_;
  Position site_;
  Vec2 front_;
  PlaceId first_place_;
};

}  // namespace

std::vector<Change> changes_for(const proto::Building& building, const Atlas& atlas) {
  if (atlas.building_named(building.name()) != nullptr)
    throw InputError("there is a building named {} already", building.name());
  std::vector<Change> changes = BuildingPlacer(building, atlas).changes();
  Overlay trial_overlay = atlas.overlay();
  for (const Change& change : changes) {
    trial_overlay.apply(change);
  }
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
