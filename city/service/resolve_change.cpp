#include "city/service/resolve_change.h"

#include "base/error.h"
#include "base/region/region.h"
#include "base/text.h"
#include "proto/geometry.h"

namespace throng::city {
namespace {

using Kind = CityEdit::Kind;

/// Adds the door paths and crossings that a closed street would cut off from all other ground.
/// People can walk out of closed ground, but would be trapped on these.
Region with_enclosed_ground(const Region& closed, Level level, const Atlas& atlas) {
  const City& city = atlas.city();
  constexpr float max_depth = 30;
  constexpr float max_area = 100;
  const Shape surroundings = closed.grown(max_depth).shape();
  std::vector<Region> floors;
  for (const TileId id : city.tiles_over(surroundings.bounds(), level)) {
    if (touches(surroundings, city.tiles[id].key.bounds()))
      floors.push_back(Region::within(city.tiles[id].floor, city.tiles[id].key.bounds().grown(1)));
  }
  const auto is_enclosed = [&](const Shape& scrap) {
    const auto leads_off = [&](const Joint& joint) { return scrap.contains(joint.point); };
    const auto has_lift = [&](const Shaft& shaft) { return scrap.contains(shaft.point); };
    return scrap.area() > 0 && scrap.area() < max_area &&
           !scrap.any_edge([&](const Segment& edge) { return !surroundings.contains(edge.to); }) &&
           std::ranges::none_of(city.joints, leads_off) &&
           std::ranges::none_of(city.shafts, has_lift);
  };
  std::vector<Region> parts;
  const Shape open = (Region::union_of(std::move(floors)) - closed).shape();
  for (const Ring& ring : open.rings) {
    const Shape scrap{{ring}};
    if (!is_enclosed(scrap)) continue;
    const Region region(scrap);
    if (region.empty()) continue;
    const AreaKind kind = city.areas[atlas.area_at({region.inner_point(), level})].kind;
    if (kind == AreaKind::walking_area || kind == AreaKind::crossing)
      parts.push_back(region.grown(0.05F));
  }
  return closed | Region::union_of(std::move(parts));
}

/// With `skips_junctions`, the ground where other streets cross this street is left out, so that
/// those streets stay open.
std::vector<Patch> ground_of_street(const Atlas& atlas, std::span<const AreaId> street,
                                    bool skips_junctions) {
  constexpr float junction_margin = 6;
  constexpr float roadway_margin = 3.5F;
  const City& city = atlas.city();
  const auto is_part = [&](const Area& area) {
    // A pedestrian street is often mapped as an area too.
    return std::binary_search(street.begin(), street.end(), area.parent) ||
           (area.kind == AreaKind::square && area.name == city.areas[street.front()].name);
  };
  std::map<Level, std::vector<Region>> parts;
  for (const Area& area : city.areas) {
    if (!is_part(area) || (skips_junctions && area.kind == AreaKind::crossing)) continue;
    std::vector<Region> skipped;
    for (const AreaId id : atlas.leaves_near(area.shape.bounds().grown(junction_margin))) {
      const Area& other = city.areas[id];
      const bool is_another_street =
          (other.kind == AreaKind::roadway || other.kind == AreaKind::shared_street) &&
          !is_part(other) && !city.display_name(other).empty();
      if (!skips_junctions || other.level != area.level ||
          (other.kind != AreaKind::junction && !is_another_street))
        continue;
      skipped.push_back(
          Region(other.shape).grown(is_another_street ? roadway_margin : junction_margin));
    }
    // Each area is grown slightly, to close the seams between leaves.
    parts[area.level].push_back(Region(area.shape).grown(0.05F) -
                                Region::union_of(std::move(skipped)));
  }
  std::vector<Patch> patches;
  for (auto& [level, regions] : parts) {
    Region ground = Region::union_of(std::move(regions));
    if (skips_junctions && !ground.empty()) ground = with_enclosed_ground(ground, level, atlas);
    Patch patch{level, ground.simplified(0.02F).shape()};
    if (!patch.shape.empty()) patches.push_back(std::move(patch));
  }
  return patches;
}

void add_target(CityEdit& edit, const std::string& target, const Atlas& atlas) {
  const City& city = atlas.city();
  const std::vector<AreaId> street = streets_named(city, unquoted(target));
  try {
    if (!street.empty()) edit.patches = ground_of_street(atlas, street, edit.kind == Kind::closure);
  } catch (const GeometryError& error) {
    throw InputError("the shape of \"{}\" cannot be worked out: {}", unquoted(target),
                     error.what());
  }
  const std::span<const PlaceId> places =
      street.empty() ? atlas.place_names().find(target) : std::span<const PlaceId>();
  for (const PlaceId id : places) {
    const Place& place = city.places[id];
    if (edit.kind != Kind::closure || !place.access_points.front().entrance) {
      edit.patches.push_back({place.position.level, place.shape});
      continue;
    }
    for (const AccessPoint& access : place.access_points) {
      edit.doors.push_back(access.entrance);
    }
  }
  if (!street.empty() || !places.empty()) return;

  NearMatch match(unquoted(target));
  for (const Area& area : city.areas) {
    if (area.kind == AreaKind::street) match.consider(area.name);
  }
  for (const Place& place : city.places) {
    match.consider(place.name);
  }
  throw InputError("no street, and no place that can be reached, has the name \"{}\"{}",
                   unquoted(target), match.hint());
}

Patch patch_of(const proto::Change& change, const City& city) {
  constexpr float max_radius = 1000;
  const auto level = static_cast<Level>(change.level());
  if (level != change.level() || !city.levels.contains(level))
    throw InputError("the city has no level {}", change.level());
  Shape shape = proto::from_wire(change.area());
  if (change.has_circle()) {
    const proto::Change::Circle& circle = change.circle();
    if (!(circle.radius() >= 0.1F && circle.radius() <= max_radius))
      throw InputError("the radius must be from 0.1 to {} m", max_radius);
    shape = Shape::disc({static_cast<float>(circle.x() - city.origin.x),
                         static_cast<float>(circle.y() - city.origin.y)},
                        circle.radius());
  }
  for (const Ring& ring : shape.rings) {
    if (ring.size() < 3 || !std::all_of(ring.begin(), ring.end(), is_in_range))
      throw InputError("that area is not within the city");
  }
  if (city.tiles_over(shape.bounds(), level).empty())
    throw InputError("there is no ground in that area");
  return {level, std::move(shape)};
}

}  // namespace

std::vector<AreaId> streets_named(const City& city, std::string_view name) {
  const std::string wanted = fold(name);
  std::vector<AreaId> found;
  for (const AreaId id : city.areas.ids()) {
    if (city.areas[id].kind == AreaKind::street && !wanted.empty() &&
        fold(city.areas[id].name) == wanted)
      found.push_back(id);
  }
  return found;
}

Change resolve_change(const proto::Change& change, const Atlas& atlas, const Overlay& overlay) {
  const Kind kind = change.kind() == proto::Change::CLOSURE ? Kind::closure
                    : change.kind() == proto::Change::TAG   ? Kind::tag
                                                            : Kind::obstacle;
  Change result{{kind, fold(unquoted(change.name()))}, change.lifts()};
  const std::string& name = result.edit.name;
  if (name.empty()) throw InputError("a change needs a name");
  if (change.lifts()) {
    if (overlay.find(kind, name) != nullptr) return result;
    const std::span<const PlaceId> places = atlas.place_names().find(change.name());
    const AfterHours* hours = places.empty() ? nullptr : atlas.after_hours(places.front());
    if (kind == Kind::closure && hours != nullptr) {
      throw InputError(
          "\"{}\" is closed {} by the map's opening hours, which a run follows unless it has "
          "--opening-hours false",
          unquoted(change.name()), hours->until);
    }
    NearMatch match(name);
    for (const CityEdit& edit : overlay.edits()) {
      if (edit.kind == kind && !edit.object && !edit.after_hours) match.consider(edit.name);
    }
    const char* what = kind == Kind::closure ? "nothing is closed under the name"
                       : kind == Kind::tag   ? "no ground has been tagged"
                                             : "there is no obstacle named";
    throw InputError("{} \"{}\"{}", what, unquoted(change.name()), match.hint());
  }
  if (kind == Kind::tag && name == "closed")
    throw InputError("to close ground, say close rather than tag");
  if (change.has_target()) {
    add_target(result.edit, change.target(), atlas);
  } else {
    result.edit.patches = {patch_of(change, atlas.city())};
  }
  return result;
}

}  // namespace throng::city
