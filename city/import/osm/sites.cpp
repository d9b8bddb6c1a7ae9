#include "city/import/osm/sites.h"

#include "base/region/region.h"
#include "city/import/osm/map/tags.h"

namespace throng::city {

SiteDrafter::SiteDrafter(const Map& map, CityDraft& draft) : map_(map), draft_(draft) {
  for (const MapArea& area : map.areas) {
    if (!is_solid_building(area.tags)) continue;
    const std::string name(area.tags["name"]);
    draft.add({AreaKind::building, name, ground_level, area.shape}, GroundEffect::building);
    draft.city.solids.add({name, ground_level, area.shape, height_of_building(area.tags)});
    draft.city.scenery.buildings.push_back(appearance_of(area.tags));
    buildings_.add(&area);
    add_segments(walls_, area.shape);
  }
  index_ = BoxIndex::of(buildings_, [](const MapArea* area) { return area->shape.bounds(); });
  draft.report.found["buildings"] = buildings_.size();
}

SolidId SiteDrafter::largest_building(const Box& box,
                                      const std::function<bool(const Shape&)>& is_wanted) const {
  SolidId best;
  for (const std::uint32_t index : index_.overlapping(box)) {
    const Shape& shape = buildings_[{index}]->shape;
    if (is_wanted(shape) && (!best || shape.area() > buildings_[best]->shape.area()))
      best = {index};
  }
  return best;
}

SolidId SiteDrafter::building_at(Vec2 point) const {
  constexpr float outline_tolerance = 0.3F;
  return largest_building(Box::around(point, outline_tolerance), [&](const Shape& shape) {
    return shape.contains(point) ||
           shape.edge_nearest_to(point).distance_to(point) < outline_tolerance;
  });
}

Site SiteDrafter::site_of(const MapArea& area) const {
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

void SiteDrafter::add(Site site, const Tags& tags) {
  if (tags.has("shop")) site.place.activities |= mask_of(PlaceActivity::shop);
  draft_.sites.push_back(std::move(site));
}

void SiteDrafter::draft_places() {
  for (const SolidId id : buildings_.ids()) {
    const MapArea& area = *buildings_[id];
    const std::string kind =
        place_kind(area.tags).empty() ? building_kind(area.tags) : place_kind(area.tags);
    if (kind.empty()) continue;
    draft_.try_import([&] {
      add({site_of_area(std::string(area.tags["name"]), kind, area.shape).place,
           Site::Form::whole_building, id},
          area.tags);
    });
  }
  for (const MapArea& area : map_.areas) {
    draft_.try_import([&] {
      if (!is_solid_building(area.tags) && !place_kind(area.tags).empty())
        add(site_of(area), area.tags);
      if (is_shelter(area.tags))
        draft_.shelter_candidates.push_back({Region(area.shape).inner_point()});
    });
  }
  for (const MapPoint& point : map_.points) {
    const Position position{point.position, level_of(point.tags)};
    const std::string kind = place_kind(point.tags);
    if (!kind.empty())
      add(site_of_point(std::string(point.tags["name"]), kind, position,
                        building_at(point.position)),
          point.tags);
    if (is_shelter(point.tags)) draft_.shelter_candidates.push_back(position);
    if (object_kind(point.tags) == "bench")
      draft_.amenities.emplace_back(position, activities_at("bench"));
  }
}

void SiteDrafter::draft_doors(DoorPlacer& doors) const {
  for (const MapPoint& point : map_.points) {
    if (!is_public_entrance(point.tags)) continue;
    if (const SolidId building = building_at(point.position))
      draft_.try_import(
          [&] { doors.add_mapped(building, point.position, door_kind_of(point.tags)); });
  }
  doors.add_for_sites();
}

void SiteDrafter::draft_spawn_candidates(const StreetLines& lines, bool has_few_buildings) {
  constexpr float spacing = 4;
  constexpr float built_up_within = 40;
  for (const auto* walkways : {&lines.street_sides, &lines.paths}) {
    for (const Segment& walkway : *walkways) {
      for_each_sample(walkway, spacing, [&](Vec2 point) {
        const bool is_built_up =
            has_few_buildings || !index_.overlapping(Box::around(point, built_up_within)).empty();
        if (is_built_up) draft_.spawn_candidates.push_back(point);
      });
    }
  }
}

void SiteDrafter::draft(const StreetLines& lines, std::vector<Segment> barriers) {
  draft_places();
  constexpr std::size_t enough_buildings = 100;
  // On such a map the streets are drawn, but hardly any places along them.
  const bool has_few_buildings =
      buildings_.size() * 2 < lines.corners.size() || buildings_.size() < enough_buildings;
  for (const Vec2 corner : has_few_buildings ? lines.corners : Line()) {
    draft_.sites.push_back(site_of_point("", "street_corner", {corner}));
    ++draft_.report.inferred["street corners that serve as places"];
  }
  barriers.insert(barriers.end(), walls_.begin(), walls_.end());
  barriers.insert(barriers.end(), lines.roads.begin(), lines.roads.end());
  DoorPlacer doors(draft_, lines, std::move(barriers));
  draft_doors(doors);
  draft_spawn_candidates(lines, has_few_buildings);
}

}  // namespace throng::city
