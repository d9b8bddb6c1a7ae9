#include "city/import/osm/reader/map_extent.h"

#include <array>
#include <set>

namespace throng::city {
namespace {

/// Returns the points where a line enters and leaves the box, by the method of Liang and Barsky.
std::optional<std::array<osmium::Location, 2>> part_in(const GeoBounds& box, LonLat from,
                                                       LonLat to) {
  if ((box.outcode(from) & box.outcode(to)) != 0) return std::nullopt;
  double enters = 0;
  double leaves = 1;
  for (const auto axis : {&LonLat::lon, &LonLat::lat}) {
    const double change = to.*axis - from.*axis;
    if (change == 0) continue;
    const double low = (box.south_west.*axis - from.*axis) / change;
    const double high = (box.north_east.*axis - from.*axis) / change;
    enters = std::max(enters, std::min(low, high));
    leaves = std::min(leaves, std::max(low, high));
  }
  if (enters > leaves) return std::nullopt;
  const auto at = [&](double share) {
    return osmium::Location(std::lerp(from.lon, to.lon, share), std::lerp(from.lat, to.lat, share));
  };
  return std::array{at(enters), at(leaves)};
}

Box local_bounds(const GeoBounds& bounds, LonLat centre) {
  const auto [low, high] = bounds;
  Box box;
  for (const LonLat corner : {low, high, LonLat{low.lon, high.lat}, LonLat{high.lon, low.lat}}) {
    box.add(Projection(centre).to_local(corner));
  }
  return box;
}

/// Returns nothing if the streets are too far apart.
std::optional<Map> map_around(const osmium::Box& streets, const std::optional<GeoBounds>& bbox) {
  constexpr float margin = 250;
  const LonLat low = lon_lat_of(streets.bottom_left());
  const LonLat high = lon_lat_of(streets.top_right());
  Map map{.centre = {(low.lon + high.lon) / 2, (low.lat + high.lat) / 2}};
  const Box box = local_bounds({low, high}, map.centre);
  if (!is_in_range(box.low) || !is_in_range(box.high)) return std::nullopt;
  map.extent = box.grown(margin);
  if (!bbox) return map;
  // Parks and water end at the box. The projection is only good near the streets.
  constexpr double reach = 0.1;
  constexpr float overhang = 5;
  const auto near = [&](LonLat corner) {
    return LonLat{std::clamp(corner.lon, low.lon - reach, high.lon + reach),
                  std::clamp(corner.lat, low.lat - reach, high.lat + reach)};
  };
  const Box limit =
      local_bounds({near(bbox->south_west), near(bbox->north_east)}, map.centre).grown(overhang);
  map.extent = {limit.nearest_to(map.extent.low), limit.nearest_to(map.extent.high)};
  return map;
}

/// Extends a box by the streets that lie wholly within a kilometre or two of it.
osmium::Box with_nearby(const osmium::Box& core, const std::vector<osmium::Box>& streets) {
  constexpr double reach = 0.02;
  const LonLat low = lon_lat_of(core.bottom_left());
  const LonLat high = lon_lat_of(core.top_right());
  const GeoBounds limit{{low.lon - reach, low.lat - reach}, {high.lon + reach, high.lat + reach}};
  osmium::Box box = core;
  for (const osmium::Box& street : streets) {
    if ((limit.outcode(lon_lat_of(street.bottom_left())) |
         limit.outcode(lon_lat_of(street.top_right()))) == 0)
      box.extend(street);
  }
  return box;
}

}  // namespace

std::vector<osmium::NodeRef> nodes_within(const osmium::Way& way,
                                          const std::optional<GeoBounds>& bbox) {
  if (!bbox) return {way.nodes().begin(), way.nodes().end()};
  std::vector<osmium::NodeRef> nodes;
  osmium::Location previous;
  const auto is_inside = [&](osmium::Location at) {
    return at.valid() && bbox->outcode(lon_lat_of(at)) == 0;
  };
  for (const osmium::NodeRef& node : way.nodes()) {
    const osmium::Location at = node.location();
    if (previous.valid() && at.valid()) {
      if (const auto ends = part_in(*bbox, lon_lat_of(previous), lon_lat_of(at))) {
        const auto [entry, exit] = *ends;
        if (!is_inside(previous) && entry != at) nodes.emplace_back(node_id_at(entry), entry);
        if (!is_inside(at)) nodes.emplace_back(node_id_at(exit), exit);
      }
    }
    nodes.push_back(is_inside(at) ? node : osmium::NodeRef());
    previous = at;
  }
  return nodes;
}

// An extract can have the whole of each route that touches it, however far that leads. Such streets
// are known by lying outside the bounds that the file states, or else by making the map too large.
Map empty_map_for(const OsmObjects& objects, const std::optional<GeoBounds>& bbox,
                  std::vector<std::string>& notes) {
  std::set<OsmId> members;
  for (const auto& [id, relation] : objects.relations) {
    for (const osmium::RelationMember& member : relation->members()) {
      if (member.type() == osmium::item_type::way) members.insert(member.ref());
    }
  }
  const osmium::Box& stated = objects.header.bounds;
  osmium::Box all_ways;
  osmium::Box all_streets;
  std::vector<osmium::Box> streets;
  osmium::Box asked_for;
  osmium::Box in_no_relation;
  for (const auto& [id, way] : objects.ways) {
    osmium::Box box;
    bool is_asked_for = bbox || !stated.valid() || !members.contains(id);
    for (const osmium::NodeRef& node : nodes_within(*way, bbox)) {
      if (!node.location().valid()) continue;
      box.extend(node.location());
      is_asked_for = is_asked_for || stated.contains(node.location());
    }
    all_ways.extend(box);
    if (!way->tags().has_key("highway") || !box.valid()) continue;
    all_streets.extend(streets.emplace_back(box));
    if (is_asked_for) asked_for.extend(box);
    if (!members.contains(id)) in_no_relation.extend(box);
  }
  if (!all_ways.valid())
    throw InputError(
        "the map has no streets or paths{}",
        bbox ? " within --bbox, whose order is west,south,east,north (longitude first)" : "");
  const osmium::Box& wanted = asked_for.valid()     ? asked_for
                              : all_streets.valid() ? all_streets
                                                    : all_ways;
  if (const auto map = map_around(wanted, bbox)) return *map;
  if (const auto map = in_no_relation.valid()
                           ? map_around(with_nearby(in_no_relation, streets), bbox)
                           : std::nullopt) {
    notes.emplace_back(
        "routes lead too far for one city, so their streets are cut off beyond the others");
    return *map;
  }
  throw InputError("the streets span more than {} km; cut out a part with `throng import --bbox`",
                   2 * max_coordinate / 1000);
}

}  // namespace throng::city
