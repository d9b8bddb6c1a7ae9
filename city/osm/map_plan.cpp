#include "city/osm/map_plan.h"

#include "city/osm/doors.h"
#include "city/osm/tags.h"
#include "city/region.h"

namespace throng::city {
namespace {

/// The solid buildings of a map.
class Buildings {
 public:
  Buildings(const Map& map, Plan& plan) : plan_(plan) {
    for (const MapArea& area : map.areas) {
      if (!is_solid_building(area.tags)) continue;
      const Area building{AreaKind::building, whole_city, std::string(area.tags["name"]),
                          area.shape};
      ids_.push_back(plan.add_area(building, Ground::building));
      sources_.push_back(&area);
      add_segments(walls_, area.shape);
    }
    index_ = BoxIndex::of(sources_, [](const MapArea* area) { return area->shape.bounds(); });
    plan.report.found["buildings"] = ids_.size();
  }

  std::size_t size() const { return ids_.size(); }
  const std::vector<Segment>& walls() const { return walls_; }
  bool any_near(Vec2 point, float reach) const {
    return !index_.overlapping(Box::around(point, reach)).empty();
  }

  void for_each(auto&& visit) const {
    for (std::size_t i = 0; i < ids_.size(); ++i) {
      visit(ids_[i], *sources_[i]);
    }
  }

  /// The building that holds the point or has it on its outline. Of several, the largest.
  AreaId at(Vec2 point) const {
    constexpr float on_the_outline = 0.3F;
    return largest(Box::around(point, on_the_outline), [&](const Shape& shape) {
      return shape.contains(point) ||
             shape.edge_nearest_to(point).distance_to(point) < on_the_outline;
    });
  }

  AreaId largest_within(const Shape& grounds) const {
    return largest(grounds.bounds(),
                   [&](const Shape& shape) { return grounds.contains(shape.bounds().centre()); });
  }

 private:
  AreaId largest(const Box& box, auto&& is_wanted) const {
    AreaId best;
    for (const std::uint32_t index : index_.overlapping(box)) {
      const Shape& shape = sources_[index]->shape;
      if (is_wanted(shape) && (!best || shape.area() > plan_.areas[best].shape.area()))
        best = ids_[index];
    }
    return best;
  }

  const Plan& plan_;
  std::vector<AreaId> ids_;
  std::vector<const MapArea*> sources_;
  std::vector<Segment> walls_;
  BoxIndex index_;
};

/// Adds squares, parks, water and fences. Squares join `lines`, and what bars the way `obstacles`.
void plan_open_ground(const Map& map, Plan& plan, StreetLines& lines,
                      std::vector<Segment>& obstacles) {
  for (const MapArea& area : map.areas) {
    if (is_off_the_ground(area.tags) || area.tags.has("building")) continue;
    const auto add = [&](AreaKind kind, Ground ground, const char* counted_as) {
      plan.add_area({kind, whole_city, std::string(area.tags["name"]), area.shape}, ground);
      ++plan.report.found[counted_as];
    };
    if (is_square(area.tags)) {
      add(AreaKind::square, Ground::square, "squares");
      add_segments(lines.street_sides, area.shape);
    } else if (is_park(area.tags)) {
      add(AreaKind::park, Ground::lawn, "parks");
    } else if (is_water(area.tags)) {
      add(AreaKind::water, Ground::water, "bodies of water");
      add_segments(obstacles, area.shape);
    }
  }
  for (const MapLine& line : map.lines) {
    constexpr float half_thickness = 0.15F;
    if (!is_fence(line.tags) || is_off_the_ground(line.tags)) continue;
    plan.ground.push_back(
        {Ground::fence, Region::along(line.points, half_thickness, Region::Ends::flat).shape()});
  }
}

Site site_at(Vec2 position, const Tags& tags, AreaId building) {
  constexpr float extent_of_a_point = 0.2F;
  return {{std::string(tags["name"]),
           place_kind(tags),
           Shape::disc(position, extent_of_a_point),
           position,
           {}},
          building ? Site::Form::in_building : Site::Form::open_point,
          building,
          tags.has("shop")};
}

Site site_of(const MapArea& area, const Buildings& buildings, const Plan& plan) {
  Site site = site_of_area(std::string(area.tags["name"]), place_kind(area.tags), area.shape);
  if (is_square(area.tags) || is_park(area.tags)) return site;
  // A room in a building, or grounds such as a school's, whose main building stands for them.
  const AreaId around = buildings.at(site.place.position);
  const AreaId main = around ? around : buildings.largest_within(area.shape);
  const Vec2 position =
      main == around ? site.place.position : Region(plan.areas[main].shape).inner_point();
  Site result = site_at(position, area.tags, main);
  if (area.shape.contains(position)) result.place.shape = area.shape;
  return result;
}

void plan_sites(const Map& map, const Buildings& buildings, Plan& plan) {
  buildings.for_each([&](AreaId id, const MapArea& area) {
    const std::string tagged = place_kind(area.tags);
    const std::string kind = tagged.empty() ? building_kind(area.tags) : tagged;
    if (kind.empty()) return;
    Site site = site_of_area(std::string(area.tags["name"]), kind, area.shape);
    plan.sites.push_back(
        {std::move(site.place), Site::Form::whole_building, id, area.tags.has("shop")});
  });
  for (const MapArea& area : map.areas) {
    if (!is_solid_building(area.tags) && !place_kind(area.tags).empty()) {
      plan.sites.push_back(site_of(area, buildings, plan));
    }
  }
  for (const MapPoint& point : map.points) {
    if (!place_kind(point.tags).empty()) {
      plan.sites.push_back(site_at(point.position, point.tags, buildings.at(point.position)));
    }
  }
}

void plan_doors(const Map& map, const Buildings& buildings, const Plan& plan, DoorPlanner& doors) {
  for (const MapPoint& point : map.points) {
    if (!point.tags.has("entrance") || point.tags.is("entrance", {"emergency", "exit", "garage"}))
      continue;
    if (const AreaId building = buildings.at(point.position))
      doors.add_mapped(building, point.position);
  }
  for (const Site& site : plan.sites) {
    if (site.form == Site::Form::in_building)
      doors.add_for_tenant(site.building, site.place.position);
  }
  for (const Site& site : plan.sites) {
    if (site.building) doors.add_fallback(site.building);
  }
}

void plan_street_points(const StreetLines& lines, const Buildings& buildings, Plan& plan) {
  constexpr float spacing = 4;
  constexpr float built_up_within = 40;
  /// With fewer, the mappers have drawn the streets and hardly any of their buildings.
  constexpr std::size_t enough_buildings = 100;
  for (const auto* walkways : {&lines.street_sides, &lines.paths}) {
    for (const Segment& walkway : *walkways) {
      for_each_sample(walkway, spacing, [&](Vec2 point) {
        if (buildings.size() < enough_buildings || buildings.any_near(point, built_up_within)) {
          plan.street_points.push_back(point);
        }
      });
    }
  }
}

}  // namespace

void plan_map(const Map& map, Plan& plan) {
  plan.origin = {.on_earth = true, .place = map.centre};
  const Buildings buildings(map, plan);
  StreetLines lines = plan_streets(map, SegmentIndex(buildings.walls()), plan);
  std::vector<Segment> obstacles = buildings.walls();
  obstacles.insert(obstacles.end(), lines.roads.begin(), lines.roads.end());
  plan_open_ground(map, plan, lines, obstacles);
  plan_sites(map, buildings, plan);
  DoorPlanner doors(plan, lines, std::move(obstacles));
  plan_doors(map, buildings, plan, doors);
  plan_street_points(lines, buildings, plan);
}

}  // namespace throng::city
