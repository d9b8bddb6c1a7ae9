#include "city/import/osm/reader/driving_side.h"

#include "base/child_process.h"
#include "base/error.h"
#include "city/import/osm/reader/osm_objects.h"

namespace throng::city {
namespace {

struct Country {
  /// The points are longitudes and latitudes.
  Shape shape;
  /// `left`, `right` for an exception inside a country that keeps left, or else empty.
  std::string side;
};

/// An installed program has the file beside it. deploy/cmake/Dependencies.cmake has the same list.
Path borders_file() {
  for (const Path& folder : {this_program().parent_path(), Path("/usr/local/share/josm/data"),
                             Path("/usr/share/josm/data")}) {
    if (std::filesystem::exists(folder / "boundaries.osm")) return folder / "boundaries.osm";
  }
  throw Failure("{}: the country borders are missing; install Throng again, or the package josm",
                this_program().replace_filename("boundaries.osm").string());
}

std::vector<Country> read_countries(const Path& path) try {
  const OsmObjects objects(osm_file_source(path, "osm"));
  std::map<OsmId, Ring> rings;
  std::vector<Country> countries;
  const auto add = [&](const osmium::TagList& tags, Shape shape) {
    if (tags.has_key("ISO3166-1:alpha2"))
      countries.push_back({std::move(shape), tags.get_value_by_key("driving_side", "")});
  };
  for (const auto& [id, way] : objects.ways) {
    for (const osmium::NodeRef& node : way->nodes()) {
      const osmium::Location at = node.location();
      rings[id].push_back({static_cast<float>(at.lon()), static_cast<float>(at.lat())});
    }
    add(way->tags(), {{rings.at(id)}});
  }
  for (const auto& [id, relation] : objects.relations) {
    Shape shape;
    for (const osmium::RelationMember& member : relation->members()) {
      shape.rings.push_back(rings.at(member.ref()));
    }
    add(relation->tags(), std::move(shape));
  }
  if (countries.empty()) throw Failure("it has no countries");
  return countries;
} catch (const std::exception& error) {
  throw Failure("{}: the country borders are damaged: {}", path.string(), error.what());
}

}  // namespace

DrivingSide driving_side_at(LonLat lon_lat) {
  static const std::vector<Country> countries = read_countries(borders_file());
  const Vec2 point{static_cast<float>(lon_lat.lon), static_cast<float>(lon_lat.lat)};
  // Territories overlap: Hong Kong (left) lies in China (empty), and Gibraltar (right) in the
  // United Kingdom (left). A point outside all of them belongs to the nearest.
  const auto rank = [&](const Country& country) {
    const Shape& shape = country.shape;
    return std::tuple(shape.contains(point) ? 0 : shape.edge_nearest_to(point).distance_to(point),
                      country.side.empty(), country.side == "left");
  };
  return std::ranges::min_element(countries, {}, rank)->side == "left" ? DrivingSide::left
                                                                       : DrivingSide::right;
}

}  // namespace throng::city
