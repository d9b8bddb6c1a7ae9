#include "city/scene/scene_plan.h"

#include "base/error.h"
#include "base/space.h"
#include "base/text.h"
#include "city/compile/doors.h"
#include "city/model/overlay.h"
#include "city/scene/storeys.h"

namespace throng::city {
namespace {

/// Geometry between these heights above the floor blocks a person.
constexpr Heights body{0.25F, 1.8F};

struct Part {
  NodeName name;
  /// The innermost node name, for messages.
  std::string node;
  std::span<const Triangle> triangles;
  Heights heights;
  std::span<const std::optional<Rgb>> colours;
};

std::pair<AreaKind, Ground> meaning_of(Role role) {
  switch (role) {
    case Role::sidewalk: return {AreaKind::sidewalk, Ground::path};
    case Role::crossing: return {AreaKind::crossing, Ground::path};
    case Role::roadway: return {AreaKind::roadway, Ground::carriageway};
    case Role::junction: return {AreaKind::junction, Ground::carriageway};
    case Role::square: return {AreaKind::square, Ground::open};
    case Role::park: return {AreaKind::park, Ground::open};
    case Role::room: return {AreaKind::room, Ground::path};
    case Role::stairs: return {AreaKind::steps, Ground::path};
    case Role::ramp: return {AreaKind::footway, Ground::path};
    case Role::water: return {AreaKind::water, Ground::barrier};
    default: return {AreaKind::walking_area, Ground::open};
  }
}

/// Each piece gets its own hull, because one node can contain a whole row of bollards.
Region hulls_of_pieces(const Part& part) {
  const Region shadow = footprint_of(part.triangles) | slice_of(part.triangles, part.heights);
  std::vector<Region> hulls;
  for (const Ring& ring : shadow.shape().rings) {
    hulls.push_back(Region::around(ring));
  }
  return Region::united(std::move(hulls));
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

class ScenePlanner {
 public:
  ScenePlanner(const Scene& scene, Plan& plan) : plan_(plan) {
    for (const ScenePart& source : scene.parts) {
      if (source.triangles.empty()) continue;
      Part part{read_names(source.path), source.path.empty() ? "" : source.path.back(),
                source.triangles, heights_of(source.triangles), source.colours};
      if (part.name.role == Role::unnamed) infer_role(part);
      parts_.push_back(std::move(part));
    }
  }

  void plan() {
    plan_.city.is_drawn = true;
    add_surfaces();
    for (const Part& part : parts_) {
      const Role role = part.name.role;
      if (role == Role::building || role == Role::wall || role == Role::obstacle) add_solid(part);
      if (role == Role::obstacle || role == Role::object || role == Role::decor) add_prop(part);
      // Inner doors and lifts become smart objects, which the viewer draws instead of the model.
      if (role != Role::place && !is_inner_door(part) && !is_lift(part)) add_model(part);
    }
    join_levels(surfaces_, plan_);
    add_places_and_doors();
    add_blocks();
    add_road_graphs();
  }

 private:
  void infer_role(Part& part) {
    constexpr float least_floor = 4;
    const bool is_flat = part.heights.high - part.heights.low < body.low;
    const bool is_floor = is_flat && footprint_of(part.triangles).shape().area() >= least_floor;
    part.name.role = is_floor ? Role::parcel : is_flat ? Role::decor : Role::obstacle;
    const char* taken_as = is_floor ? "ground" : is_flat ? "only shown" : "an obstacle";
    constexpr std::size_t most_named = 10;
    if (++plan_.report.inferred["nodes told by their shape alone"] <= most_named) {
      plan_.report.notes.push_back(
          fmt::format("node \"{}\" is taken to be {}{}", part.node, taken_as, part.name.hint));
    }
  }

  void add_surfaces() {
    for (const Part& part : parts_) {
      if (!is_surface(part.name.role)) continue;
      Surface surface{part.name, top_faces(part.triangles)};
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
    assign_levels(surfaces_, plan_);
    for (const Surface& surface : surfaces_) {
      const auto [kind, ground] = meaning_of(surface.name.role);
      plan_.add({kind, belongs_to_a_street(kind) ? surface.name.street : surface.name.label,
                 surface.level, surface.shape},
                ground);
      ++plan_.report.found["surfaces"];
      const bool is_somewhere = surface.name.role >= Role::square &&
                                surface.name.role <= Role::room && !surface.name.label.empty();
      if (is_somewhere) {
        const std::string_view its_kind =
            surface.name.role == Role::parcel ? "parcel" : name_of(kind);
        plan_.sites.push_back(
            site_of_area(surface.name.label, std::string(its_kind), surface.shape, surface.level));
      }
      if (surface.name.role == Role::room)
        plan_.shelter_points.push_back({Region(surface.shape).inner_point(), surface.level});
    }
  }

  /// Returns the storey that the part stands on.
  Level level_under(const Part& part) const {
    Level best = ground_level;
    for (const auto& [level, sheet] : plan_.city.sheets) {
      if (level < first_staircase && sheet.height <= part.heights.low + 0.5F) best = level;
    }
    return best;
  }

  bool has_an_inside(const Part& building) const {
    const Shape hull = hull_of(building.triangles).shape();
    return std::any_of(surfaces_.begin(), surfaces_.end(), [&](const Surface& surface) {
      return surface.name.role == Role::room && hull.contains(Region(surface.shape).inner_point());
    });
  }

  void add_solid(const Part& part) {
    const bool is_closed_building = part.name.role == Role::building && !has_an_inside(part);
    for (const auto& [level, sheet] : plan_.city.sheets) {
      // An obstacle blocks however low it is.
      const float lowest =
          part.name.role == Role::obstacle && level == level_under(part) ? -body.low : body.low;
      const Heights slab{sheet.height + lowest, sheet.height + body.high};
      if (level >= first_staircase || part.heights.high < slab.low || part.heights.low > slab.high)
        continue;
      Region region =
          part.name.role == Role::obstacle ? hulls_of_pieces(part) : slice_of(part.triangles, slab);
      if (is_closed_building) region = region | footprint_of(part.triangles);
      const Shape shape = region.shape();
      if (shape.empty()) continue;
      const SolidId id =
          plan_.city.solids.add({part.name.label, level, shape, part.heights.high - sheet.height});
      plan_.ground.push_back({Ground::building, level, shape});
      if (!is_closed_building || level != ground_level) continue;
      plan_.lots.push_back({AreaKind::building, part.name.label, level, shape});
      plan_.sites.push_back(
          {site_of_area(part.name.label, "building", shape).place, Site::Form::whole_building, id});
      closed_buildings_.push_back(id);
    }
    ++plan_.report.found[part.name.role == Role::building ? "buildings"
                         : part.name.role == Role::wall   ? "walls"
                                                          : "obstacles"];
  }

  void add_model(const Part& part) {
    Model model{std::string(name_of(part.name.role)),
                part.name.role == Role::building && !has_an_inside(part),
                {part.triangles.begin(), part.triangles.end()},
                {part.colours.begin(), part.colours.end()}};
    model.colours.resize(model.triangles.size());
    plan_.city.scenery.models.push_back(std::move(model));
  }

  static bool is_lift(const Part& part) {
    return part.name.role == Role::object && fold(part.name.kind) == "lift";
  }

  bool is_inner_door(const Part& part) const {
    if (part.name.role != Role::door) return false;
    const Vec2 point = hull_of(part.triangles).inner_point();
    return std::ranges::none_of(parts_, [&](const Part& other) {
      return other.name.role == Role::building && !has_an_inside(other) &&
             hull_of(other.triangles).grown(1).shape().contains(point);
    });
  }

  void add_prop(const Part& part) {
    const Role role = part.name.role;
    const Prop::Role as = role == Role::object     ? Prop::Role::smart_object
                          : role == Role::obstacle ? Prop::Role::obstacle
                                                   : Prop::Role::shown;
    const Position position{hull_of(part.triangles).inner_point(), level_under(part)};
    const Segment front = longest_side_of(hull_of(part.triangles).shape());
    plan_.city.props.push_back(
        {as, part.name.kind, part.name.label, position, degrees_of(right_of(front.direction()))});
    if (is_lift(part)) {
      Shaft& shaft = plan_.city.shafts.emplace_back(position.point);
      for (const auto& [level, sheet] : plan_.city.sheets) {
        if (level < first_staircase && level >= position.level && sheet.height < part.heights.high)
          shaft.levels.push_back(level);
      }
    }
    plan_.amenities.emplace_back(position, activities_at(part.name.kind));
    if (role != Role::obstacle)
      ++plan_.report.found[role == Role::object ? "smart objects" : "objects that are only shown"];
  }

  SolidId building_near(Vec2 point, float reach) const {
    for (const SolidId id : closed_buildings_) {
      if (Patch{ground_level, plan_.city.solids[id].shape}.is_near({point, point}, ground_level,
                                                                   reach))
        return id;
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
    for (const Solid& solid : plan_.city.solids) {
      if (solid.level == ground_level) add_segments(barriers, solid.shape);
    }
    DoorPlanner doors(plan_, lines, std::move(barriers));
    for (const Part& part : parts_) {
      if (part.name.role != Role::place && part.name.role != Role::door) continue;
      const Region hull = hull_of(part.triangles);
      const SolidId building =
          building_near(hull.inner_point(), part.name.role == Role::door ? 1 : 0);
      if (part.name.role == Role::place) {
        if (part.name.kind.empty())
          throw InputError("node \"{}\" needs a kind, as in place_cafe_Blue_Cafe", part.node);
        plan_.sites.push_back(
            building
                ? site_of_point(part.name.label, part.name.kind, {hull.inner_point()}, building)
                : site_of_area(part.name.label, part.name.kind, hull.shape(), level_under(part)));
      } else if (building) {
        doors.add_mapped(building, hull.inner_point());
        if (!part.name.label.empty())
          plan_.sites.push_back(
              site_of_point(part.name.label, "door", {hull.inner_point()}, building));
      } else {
        // A labelled door is also a place, so that it can be a goal and can be closed by name.
        if (!part.name.label.empty())
          plan_.sites.push_back(
              site_of_area(part.name.label, "door", hull.grown(0.4F).shape(), level_under(part)));
        const Segment side = longest_side_of(hull.shape());
        plan_.city.props.push_back({Prop::Role::smart_object,
                                    "automatic_door",
                                    part.name.label,
                                    {hull.inner_point(), level_under(part)},
                                    degrees_of(right_of(side.direction())),
                                    {{"width", side.length()}}});
      }
    }
    doors.add_for_sites();
  }

  /// A named block covers the convex hull of its nodes. The remainder is one unnamed block.
  void add_blocks() {
    Box extent;
    for (const Lot& lot : plan_.lots) {
      extent.add(lot.shape.bounds());
    }
    plan_.street_points = points_over(extent);
    std::map<std::pair<std::string, std::string>, std::vector<Triangle>> by_block;
    for (const Part& part : parts_) {
      if (part.name.block.empty() && part.name.quarter.empty()) continue;
      std::vector<Triangle>& triangles = by_block[{part.name.quarter, part.name.block}];
      triangles.insert(triangles.end(), part.triangles.begin(), part.triangles.end());
    }
    Region left(Shape::of(extent.grown(1)));
    for (const auto& [names, triangles] : by_block) {
      const Region hull = hull_of(triangles);
      if (!(hull & left).empty())
        plan_.blocks.push_back({names.second, names.first, (hull & left).shape()});
      left = left - hull;
    }
    if (!left.empty()) plan_.blocks.push_back({"", "", left.shape()});
  }

  /// Links the middles of the roadways, junctions and crossings that touch each other.
  void add_road_graphs() {
    constexpr float town_speed = 30 / 3.6F;
    constexpr Travellers on_wheels =
        just(Traveller::bicycle) | just(Traveller::car) | just(Traveller::bus);
    RoadGraphs& roads = plan_.city.roads;
    std::vector<const Surface*> driven;
    for (const Surface& surface : surfaces_) {
      if (!may_use(Traveller::car, meaning_of(surface.name.role).first)) continue;
      driven.push_back(&surface);
      roads.nodes.push_back({Region(surface.shape).inner_point(), surface.level});
      roads.street_names.push_back(surface.name.street);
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
          roads.links.add({end, middle, on_wheels, town_speed, end, driven[a]->level});
          roads.links.add({middle, end, on_wheels, town_speed, end, driven[a]->level});
        }
      }
    }
  }

  Plan& plan_;
  std::vector<Part> parts_;
  std::vector<Surface> surfaces_;
  std::vector<SolidId> closed_buildings_;
};

}  // namespace

void plan_scene(const Scene& scene, Plan& plan) {
  ScenePlanner(scene, plan).plan();
}

}  // namespace throng::city
