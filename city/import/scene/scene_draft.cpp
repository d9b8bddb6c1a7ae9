#include "city/import/scene/scene_draft.h"

#include "base/error.h"
#include "base/geometry_3d.h"
#include "base/text.h"
#include "city/compile/door_placer.h"
#include "city/import/scene/storeys.h"
#include "city/model/overlay.h"

namespace throng::city {
namespace {

/// Geometry between these heights above the floor blocks a person.
constexpr HeightRange body_heights{0.25F, 1.8F};

struct Part : NodeName {
  /// The innermost node name, for messages.
  std::string node;
  std::span<const Triangle> triangles;
  HeightRange heights;
  std::span<const std::optional<Rgb>> colours;
};

std::pair<AreaKind, GroundEffect> meaning_of(NodeRole role) {
  switch (role) {
    case NodeRole::sidewalk: return {AreaKind::sidewalk, GroundEffect::path};
    case NodeRole::crossing: return {AreaKind::crossing, GroundEffect::path};
    case NodeRole::roadway: return {AreaKind::roadway, GroundEffect::carriageway};
    case NodeRole::junction: return {AreaKind::junction, GroundEffect::carriageway};
    case NodeRole::square: return {AreaKind::square, GroundEffect::open};
    case NodeRole::park: return {AreaKind::park, GroundEffect::open};
    case NodeRole::room: return {AreaKind::room, GroundEffect::path};
    case NodeRole::stairs: return {AreaKind::steps, GroundEffect::path};
    case NodeRole::ramp: return {AreaKind::footway, GroundEffect::path};
    case NodeRole::water: return {AreaKind::water, GroundEffect::barrier};
    default: return {AreaKind::walking_area, GroundEffect::open};
  }
}

/// Each piece gets its own hull, because one node can contain a whole row of bollards.
Region hulls_of_pieces(const Part& part) {
  const Region shadow = footprint_of(part.triangles) | slice_of(part.triangles, part.heights);
  std::vector<Region> hulls;
  for (const Ring& ring : shadow.shape().rings) {
    hulls.push_back(Region::convex_hull(ring));
  }
  return Region::union_of(std::move(hulls));
}

/// Among sides of about equal length, the southernmost is chosen.
Segment longest_side_of(const Shape& hull) {
  Segment longest;
  hull.for_each_edge([&](const Segment& side) {
    const float gain = side.length() - longest.length();
    if (gain > 0.01F || (gain > -0.01F && side.at(0.5F).y < longest.at(0.5F).y)) longest = side;
  });
  return longest;
}

class SceneDrafter {
 public:
  SceneDrafter(const Scene& scene, CityDraft& draft) : draft_(draft) {
    for (const ScenePart& source : scene.parts) {
      if (source.triangles.empty()) continue;
      Part part{read_names(source.path), source.path.empty() ? "" : source.path.back(),
                source.triangles, heights_of(source.triangles), source.colours};
      if (part.role == NodeRole::unnamed) infer_role(part);
      parts_.push_back(std::move(part));
    }
  }

  void draft() {
    draft_.city.is_authored = true;
    add_surfaces();
    for (const Part& part : parts_) {
      const NodeRole role = part.role;
      if (role == NodeRole::building || role == NodeRole::wall || role == NodeRole::obstacle)
        add_solid(part);
      if (role == NodeRole::obstacle || role == NodeRole::object || role == NodeRole::decor)
        add_prop(part);
      // Inner doors and lifts become smart objects, which the viewer draws instead of the model.
      if (role != NodeRole::place && !is_inner_door(part) && !is_lift(part)) add_model(part);
    }
    join_levels(surfaces_, draft_);
    add_places_and_doors();
    add_blocks();
    add_road_graphs();
  }

 private:
  void infer_role(Part& part) {
    constexpr float min_floor_area = 4;
    const bool is_flat = part.heights.high - part.heights.low < body_heights.low;
    const bool is_floor = is_flat && footprint_of(part.triangles).shape().area() >= min_floor_area;
    part.role = is_floor ? NodeRole::parcel : is_flat ? NodeRole::decor : NodeRole::obstacle;
    const char* taken_as = is_floor ? "ground" : is_flat ? "only shown" : "an obstacle";
    constexpr std::size_t max_named = 10;
    if (++draft_.report.inferred["nodes told by their shape alone"] <= max_named) {
      draft_.report.notes.push_back(
          fmt::format("node \"{}\" is taken to be {}{}", part.node, taken_as, part.hint));
    }
  }

  void add_surfaces() {
    for (const Part& part : parts_) {
      if (!is_surface(part.role)) continue;
      Surface surface{static_cast<const NodeName&>(part), top_faces(part.triangles)};
      surface.shape = footprint_of(surface.faces).shape();
      if (surface.shape.empty())
        throw InputError(
            "node \"{}\" has no face that is level enough to stand on; are its faces whole, and "
            "which axis is up?",
            part.node);
      surfaces_.push_back(std::move(surface));
    }
    if (surfaces_.empty())
      throw InputError("there is no ground; name some nodes like sidewalk_1 or floor_hall");
    assign_levels(surfaces_, draft_);
    for (const Surface& surface : surfaces_) {
      const auto [kind, effect] = meaning_of(surface.role);
      draft_.add({kind, is_street_part(kind) ? surface.street : surface.label, surface.level,
                  surface.shape},
                 effect);
      ++draft_.report.found["surfaces"];
      const bool is_place = surface.role >= NodeRole::square && surface.role <= NodeRole::room &&
                            !surface.label.empty();
      if (is_place) {
        const std::string_view its_kind =
            surface.role == NodeRole::parcel ? "parcel" : name_of(kind);
        draft_.sites.push_back(
            site_of_area(surface.label, std::string(its_kind), surface.shape, surface.level));
      }
      if (surface.role == NodeRole::room)
        draft_.shelter_candidates.push_back({Region(surface.shape).inner_point(), surface.level});
    }
  }

  /// Returns the storey that the part stands on.
  Level level_under(const Part& part) const {
    Level best = ground_level;
    for (const auto& [level, geometry] : draft_.city.levels) {
      if (level < first_staircase_level && geometry.height <= part.heights.low + 0.5F) best = level;
    }
    return best;
  }

  /// Whether the part is a building with no room inside.
  bool is_closed_building(const Part& part) const {
    if (part.role != NodeRole::building) return false;
    const Shape hull = hull_of(part.triangles).shape();
    return std::ranges::none_of(surfaces_, [&](const Surface& surface) {
      return surface.role == NodeRole::room && hull.contains(Region(surface.shape).inner_point());
    });
  }

  void add_solid(const Part& part) {
    const bool is_obstacle = part.role == NodeRole::obstacle;
    const bool is_closed = is_closed_building(part);
    for (const auto& [level, geometry] : draft_.city.levels) {
      // An obstacle blocks however low it is.
      const bool stands_here = is_obstacle && level == level_under(part);
      const float lowest = stands_here ? -body_heights.low : body_heights.low;
      const HeightRange slab{geometry.height + lowest, geometry.height + body_heights.high};
      if (level >= first_staircase_level || part.heights.high < slab.low ||
          part.heights.low > slab.high)
        continue;
      Region region = is_obstacle ? hulls_of_pieces(part) : slice_of(part.triangles, slab);
      if (is_closed) region = region | footprint_of(part.triangles);
      const Shape shape = region.shape();
      if (shape.empty()) continue;
      const SolidId id =
          draft_.city.solids.add({part.label, level, shape, part.heights.high - geometry.height});
      draft_.ground.push_back({GroundEffect::building, level, shape});
      if (!is_closed || level != ground_level) continue;
      draft_.raw_areas.push_back({AreaKind::building, part.label, level, shape});
      draft_.sites.push_back(
          {site_of_area(part.label, "building", shape).place, Site::Form::whole_building, id});
      closed_buildings_.push_back(id);
    }
    ++draft_.report.found[std::string(name_of(part.role)) + "s"];
  }

  void add_model(const Part& part) {
    SceneModel model{std::string(name_of(part.role)),
                     is_closed_building(part),
                     {part.triangles.begin(), part.triangles.end()},
                     {part.colours.begin(), part.colours.end()}};
    model.colours.resize(model.triangles.size());
    draft_.city.scenery.models.push_back(std::move(model));
  }

  static bool is_lift(const Part& part) {
    return part.role == NodeRole::object && fold(part.kind) == "lift";
  }

  bool is_inner_door(const Part& part) const {
    if (part.role != NodeRole::door) return false;
    const Vec2 point = hull_of(part.triangles).inner_point();
    return std::ranges::none_of(parts_, [&](const Part& other) {
      return is_closed_building(other) && hull_of(other.triangles).grown(1).shape().contains(point);
    });
  }

  Prop prop_of(const Part& part, Prop::Role role, const std::string& kind) const {
    const Region hull = hull_of(part.triangles);
    const float heading = degrees_of(right_of(longest_side_of(hull.shape()).direction()));
    return {role, kind, part.label, {hull.inner_point(), level_under(part)}, heading};
  }

  void add_prop(const Part& part) {
    const NodeRole role = part.role;
    const Prop::Role as = role == NodeRole::object     ? Prop::Role::smart_object
                          : role == NodeRole::obstacle ? Prop::Role::obstacle
                                                       : Prop::Role::decor;
    const Position position = draft_.city.props.emplace_back(prop_of(part, as, part.kind)).position;
    if (is_lift(part)) {
      Shaft& shaft = draft_.city.shafts.emplace_back(position.point);
      for (const auto& [level, geometry] : draft_.city.levels) {
        if (level < first_staircase_level && level >= position.level &&
            geometry.height < part.heights.high)
          shaft.levels.push_back(level);
      }
    }
    draft_.amenities.emplace_back(position, activities_at(part.kind));
    if (role == NodeRole::object) ++draft_.report.found["smart objects"];
    if (role == NodeRole::decor) ++draft_.report.found["objects that are only shown"];
  }

  SolidId building_near(Vec2 point, float reach) const {
    for (const SolidId id : closed_buildings_) {
      const Patch footprint{ground_level, draft_.city.solids[id].shape};
      if (footprint.is_near({point, point}, ground_level, reach)) return id;
    }
    return {};
  }

  void add_places_and_doors() {
    StreetLines lines;
    std::vector<Segment> barriers;
    for (const Surface& surface : surfaces_) {
      if (surface.level == ground_level && surface.is_walkable())
        add_segments(lines.street_sides, surface.shape);
    }
    for (const Solid& solid : draft_.city.solids) {
      if (solid.level == ground_level) add_segments(barriers, solid.shape);
    }
    DoorPlacer doors(draft_, lines, std::move(barriers));
    for (const Part& part : parts_) {
      if (part.role != NodeRole::place && part.role != NodeRole::door) continue;
      const Region hull = hull_of(part.triangles);
      const Vec2 point = hull.inner_point();
      const SolidId building = building_near(point, part.role == NodeRole::door ? 1 : 0);
      if (part.role == NodeRole::place) {
        if (part.kind.empty())
          throw InputError("node \"{}\" needs a kind, as in place_cafe_Blue_Cafe", part.node);
        draft_.sites.push_back(
            building ? site_of_point(part.label, part.kind, {point}, building)
                     : site_of_area(part.label, part.kind, hull.shape(), level_under(part)));
      } else if (building) {
        doors.add_mapped(building, point);
        if (!part.label.empty())
          draft_.sites.push_back(site_of_point(part.label, "door", {point}, building));
      } else {
        // A labelled door is also a place, so that it can be a goal and can be closed by name.
        if (!part.label.empty())
          draft_.sites.push_back(
              site_of_area(part.label, "door", hull.grown(0.4F).shape(), level_under(part)));
        draft_.city.props.push_back(prop_of(part, Prop::Role::smart_object, "automatic_door"));
        draft_.city.props.back().settings["width"] = longest_side_of(hull.shape()).length();
      }
    }
    doors.add_for_sites();
  }

  /// A named block covers the convex hull of its nodes. The remainder is one unnamed block.
  void add_blocks() {
    const Box extent = draft_.extent();
    draft_.spawn_candidates = points_over(extent);
    std::map<std::pair<std::string, std::string>, std::vector<Triangle>> by_block;
    for (const Part& part : parts_) {
      if (part.block.empty() && part.quarter.empty()) continue;
      std::vector<Triangle>& triangles = by_block[{part.quarter, part.block}];
      triangles.insert(triangles.end(), part.triangles.begin(), part.triangles.end());
    }
    Region remaining(Shape::of(extent.grown(1)));
    for (const auto& [names, triangles] : by_block) {
      const Region hull = hull_of(triangles);
      if (!(hull & remaining).empty())
        draft_.blocks.push_back({names.second, names.first, (hull & remaining).shape()});
      remaining = remaining - hull;
    }
    if (!remaining.empty()) draft_.blocks.push_back({"", "", remaining.shape()});
  }

  /// Links the middles of the roadways, junctions and crossings that touch each other.
  void add_road_graphs() {
    constexpr float town_speed = 30 / 3.6F;
    constexpr TravelModes vehicle_modes =
        mask_of(TravelMode::bicycle) | mask_of(TravelMode::car) | mask_of(TravelMode::bus);
    RoadGraphs& roads = draft_.city.roads;
    std::vector<const Surface*> driven;
    for (const Surface& surface : surfaces_) {
      if (!may_use(TravelMode::car, meaning_of(surface.role).first)) continue;
      driven.push_back(&surface);
      roads.nodes.push_back({Region(surface.shape).inner_point(), surface.level});
      roads.street_names.push_back(surface.street);
    }
    for (std::uint32_t a = 0; a < driven.size(); ++a) {
      for (std::uint32_t b = a + 1; b < driven.size(); ++b) {
        if (driven[a]->level != driven[b]->level ||
            !driven[a]->shape.bounds().grown(1).overlaps(driven[b]->shape.bounds()))
          continue;
        const Region contact = Region(driven[a]->shape).grown(0.2F) & Region(driven[b]->shape);
        if (contact.shape().area() < 0.3F) continue;  // Only corners touch.
        const auto middle = static_cast<std::uint32_t>(roads.nodes.size());
        roads.nodes.push_back({contact.inner_point(), driven[a]->level});
        for (const std::uint32_t end : {a, b}) {
          roads.links.add({end, middle, vehicle_modes, town_speed, end, driven[a]->level});
          roads.links.add({middle, end, vehicle_modes, town_speed, end, driven[a]->level});
        }
      }
    }
  }

  CityDraft& draft_;
  std::vector<Part> parts_;
  std::vector<Surface> surfaces_;
  std::vector<SolidId> closed_buildings_;
};

}  // namespace

void draft_scene(const Scene& scene, CityDraft& draft) {
  SceneDrafter(scene, draft).draft();
}

}  // namespace throng::city
