#include "city/osm/sites.h"

#include "base/region/region.h"
#include "city/osm/map_scenery.h"

namespace throng::city {

SitePlanner::SitePlanner(const Map& map, Plan& plan) : map_(map), plan_(plan) {
  for (const MapArea& area : map.areas) {
    if (!is_solid_building(area.tags)) continue;
    const std::string name(area.tags["name"]);
    plan.add({AreaKind::building, name, ground_level, area.shape}, Ground::building);
    plan.city.solids.add({name, ground_level, area.shape, height_of_building(area.tags)});
    plan.city.scenery.buildings.push_back(architecture_of(area.tags));
    buildings_.add(&area);
    add_segments(walls_, area.shape);
  }
  index_ = BoxIndex::of(buildings_, [](const MapArea* area) { return area->shape.bounds(); });
  plan.report.found["buildings"] = buildings_.size();
}

SolidId SitePlanner::largest_building(const Box& box,
                                      const std::function<bool(const Shape&)>& is_wanted) const {
  SolidId best;
  for (const std::uint32_t index : index_.overlapping(box)) {
    const Shape& shape = buildings_[{index}]->shape;
    if (is_wanted(shape) && (!best || shape.area() > buildings_[best]->shape.area()))
      best = {index};
  }
  return best;
}

SolidId SitePlanner::building_at(Vec2 point) const {
  constexpr float on_the_outline = 0.3F;
  return largest_building(Box::around(point, on_the_outline), [&](const Shape& shape) {
    return shape.contains(point) ||
           shape.edge_nearest_to(point).distance_to(point) < on_the_outline;
  });
}

Site SitePlanner::site_of(const MapArea& area) const {
  const std::string name(area.tags["name"]);
  Site site = site_of_area(name, place_kind(area.tags), area.shape, level_of(area.tags));
  if (is_square(area.tags) || is_park(area.tags)) return site;
  // The area is a room in a building, or a campus that is represented by its main building.
  Position position = site.place.position;
  SolidId building = building_at(position.point);
  if (!building) {
    building = largest_building(area.shape.bounds(), [&](const Shape& shape) {
      return area.shape.contains(shape.bounds().centre());
    });
    if (building) position.point = Region(buildings_[building]->shape).inner_point();
  }
  site = site_of_point(name, place_kind(area.tags), position, building);
  if (area.shape.contains(position.point)) site.place.shape = area.shape;
  return site;
}

void SitePlanner::add(Site site, const Tags& tags) {
  if (tags.has("shop")) site.place.activities |= just(Activity::shop);
  plan_.sites.push_back(std::move(site));
}

void SitePlanner::plan_places() {
  for (const SolidId id : buildings_.ids()) {
    const MapArea& area = *buildings_[id];
    const std::string kind =
        place_kind(area.tags).empty() ? building_kind(area.tags) : place_kind(area.tags);
    if (kind.empty()) continue;
    plan_.attempt([&] {
      add({site_of_area(std::string(area.tags["name"]), kind, area.shape).place,
           Site::Form::whole_building, id},
          area.tags);
    });
  }
  for (const MapArea& area : map_.areas) {
    plan_.attempt([&] {
      if (!is_solid_building(area.tags) && !place_kind(area.tags).empty())
        add(site_of(area), area.tags);
      if (is_shelter(area.tags)) plan_.shelter_points.push_back({Region(area.shape).inner_point()});
    });
  }
  for (const MapPoint& point : map_.points) {
    const Position position{point.position, level_of(point.tags)};
    const std::string kind = place_kind(point.tags);
    if (!kind.empty())
      add(site_of_point(std::string(point.tags["name"]), kind, position,
                        building_at(point.position)),
          point.tags);
    if (is_shelter(point.tags)) plan_.shelter_points.push_back(position);
    if (point.tags.is("amenity", {"bench"}))
      plan_.amenities.emplace_back(position, activities_at("bench"));
  }
}

void SitePlanner::plan_doors(DoorPlanner& doors) const {
  for (const MapPoint& point : map_.points) {
    if (!point.tags.has("entrance") || point.tags.is("entrance", {"emergency", "exit", "garage"}))
      continue;
    if (const SolidId building = building_at(point.position))
      plan_.attempt([&] { doors.add_mapped(building, point.position, kind_of_door(point.tags)); });
  }
  doors.add_for_sites();
}

void SitePlanner::plan_street_points(const StreetLines& lines, bool has_few_buildings) {
  constexpr float spacing = 4;
  constexpr float built_up_within = 40;
  for (const auto* walkways : {&lines.street_sides, &lines.paths}) {
    for (const Segment& walkway : *walkways) {
      for_each_sample(walkway, spacing, [&](Vec2 point) {
        const bool is_built_up =
            has_few_buildings || !index_.overlapping(Box::around(point, built_up_within)).empty();
        if (is_built_up) plan_.street_points.push_back(point);
      });
    }
  }
}

void SitePlanner::plan(const StreetLines& lines, std::vector<Segment> barriers) {
  plan_places();
  constexpr std::size_t enough_buildings = 100;
  // On such a map the streets are drawn, but hardly any places along them.
  const bool has_few_buildings =
      buildings_.size() * 2 < lines.corners.size() || buildings_.size() < enough_buildings;
  for (const Vec2 corner : has_few_buildings ? lines.corners : Line()) {
    plan_.sites.push_back(site_of_point("", "street_corner", {corner}));
    ++plan_.report.inferred["street corners that serve as places"];
  }
  barriers.insert(barriers.end(), walls_.begin(), walls_.end());
  barriers.insert(barriers.end(), lines.roads.begin(), lines.roads.end());
  DoorPlanner doors(plan_, lines, std::move(barriers));
  plan_doors(doors);
  plan_street_points(lines, has_few_buildings);
}

}  // namespace throng::city
