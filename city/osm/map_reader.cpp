#include "city/osm/map_reader.h"

#include <fcntl.h>
#include <osmium/area/assembler.hpp>
#include <osmium/io/bzip2_compression.hpp>
#include <osmium/io/gzip_compression.hpp>
#include <osmium/io/pbf_input.hpp>
#include <osmium/io/xml_input.hpp>

#include <unordered_map>

#include "base/error.h"
#include "base/text.h"
#include "city/osm/tags.h"

namespace throng::city {
namespace {

/// libosmium's name for the format, or null.
const char* format_of(const Path& path) {
  const std::string name = fold(path.filename().string());
  for (const char* format : {"osm", "pbf", "osm.gz", "osm.bz2"}) {
    if (name.ends_with(std::string(".") + format)) return format;
  }
  return nullptr;
}

Tags tags_of(const osmium::OSMObject& object) {
  Tags tags;
  for (const osmium::Tag& tag : object.tags()) {
    tags.set(tag.key(), to_valid_utf8(tag.value()));
  }
  return tags;
}

LonLat lon_lat_of(osmium::Location location) {
  return {location.lon(), location.lat()};
}

/// The objects of a file by id, so that nothing depends on the order they were written in.
struct Objects {
  Objects(osmium::memory::Buffer& buffer, const std::optional<MapWindow>& window) {
    for (const osmium::Node& node : buffer.select<osmium::Node>()) {
      if (!node.visible() || !node.location().valid() || !is_inside(node.location(), window))
        continue;
      locations[node.id()] = node.location();
      if (!node.tags().empty()) tagged_nodes[node.id()] = &node;
    }
    for (osmium::Way& way : buffer.select<osmium::Way>()) {
      if (way.visible()) ways[way.id()] = &way;
    }
    for (const osmium::Relation& relation : buffer.select<osmium::Relation>()) {
      if (relation.visible() && relation.tags().has_tag("type", "multipolygon")) {
        multipolygons[relation.id()] = &relation;
      }
    }
  }

  static bool is_inside(osmium::Location at, const std::optional<MapWindow>& window) {
    return !window || (window->south_west.lon <= at.lon() && at.lon() <= window->north_east.lon &&
                       window->south_west.lat <= at.lat() && at.lat() <= window->north_east.lat);
  }

  std::unordered_map<OsmId, osmium::Location> locations;
  std::map<OsmId, const osmium::Node*> tagged_nodes;
  std::map<OsmId, osmium::Way*> ways;
  std::map<OsmId, const osmium::Relation*> multipolygons;
};

/// The middle of the streets, since ferries and boundaries can reach far beyond a city.
LonLat centre_of(const Objects& objects) {
  osmium::Box box;
  for (const auto& [id, way] : objects.ways) {
    if (!way->tags().has_key("highway")) continue;
    for (const osmium::NodeRef& node : way->nodes()) {
      const auto found = objects.locations.find(node.ref());
      if (found != objects.locations.end()) box.extend(found->second);
    }
  }
  if (!box.valid()) throw InputError("the map has no streets or paths");
  const LonLat low = lon_lat_of(box.bottom_left());
  const LonLat high = lon_lat_of(box.top_right());
  const LonLat centre{(low.lon + high.lon) / 2, (low.lat + high.lat) / 2};
  if (!is_in_range(Projection(centre).to_local(low)) ||
      !is_in_range(Projection(centre).to_local(high))) {
    throw InputError("the streets span more than {} km; cut out a part with `throng import --bbox`",
                     2 * max_coordinate / 1000);
  }
  return centre;
}

class MapBuilder {
 public:
  MapBuilder(const Objects& objects, ImportReport& report)
      : objects_(objects),
        report_(report),
        map_{.centre = centre_of(objects)},
        projection_(map_.centre) {}

  Map build() && {
    for (const auto& [id, node] : objects_.tagged_nodes) {
      if (const auto position = position_of(node->location()))
        map_.points.push_back({id, *position, tags_of(*node)});
    }
    for (const auto& [id, way] : objects_.ways) {
      add_way(*way);
    }
    for (const auto& [id, relation] : objects_.multipolygons) {
      add_multipolygon(*relation);
    }
    return std::move(map_);
  }

 private:
  std::optional<Vec2> position_of(osmium::Location location) const {
    if (!location.valid()) return std::nullopt;
    const Vec2 position = projection_.to_local(lon_lat_of(location));
    return is_in_range(position) ? std::optional(position) : std::nullopt;
  }

  void add_way(osmium::Way& way) {
    for (osmium::NodeRef& node : way.nodes()) {
      const auto found = objects_.locations.find(node.ref());
      node.set_location(found == objects_.locations.end() ? osmium::Location() : found->second);
    }
    const Tags tags = tags_of(way);
    if (way.nodes().size() > 3 && way.is_closed() && describes_an_area(tags)) add_area(tags, way);
    if (describes_a_line(tags)) add_lines(way, tags);
  }

  void add_lines(const osmium::Way& way, const Tags& tags) {
    MapLine line{.tags = tags};
    const auto finish_line = [&] {
      if (line.points.size() > 1) map_.lines.push_back(line);
      line.nodes.clear();
      line.points.clear();
    };
    bool is_clipped = false;
    for (const osmium::NodeRef& node : way.nodes()) {
      const auto position = position_of(node.location());
      if (!position) {
        is_clipped = true;
        finish_line();
      } else if (line.points.empty() || line.points.back() != *position) {
        line.nodes.push_back(node.ref());
        line.points.push_back(*position);
      }
    }
    finish_line();
    if (is_clipped) ++report_.inferred["ways cut short where their nodes are missing"];
  }

  void add_multipolygon(const osmium::Relation& relation) {
    const Tags tags = tags_of(relation);
    if (!describes_an_area(tags)) return;
    std::vector<const osmium::Way*> members;
    for (const osmium::RelationMember& member : relation.members()) {
      if (member.type() != osmium::item_type::way) continue;
      const auto found = objects_.ways.find(member.ref());
      if (found == objects_.ways.end()) return count_broken_area();
      members.push_back(found->second);
    }
    add_area(tags, relation, members);
  }

  void add_area(const Tags& tags, const auto&... source) {
    constexpr std::size_t initial_size = 4096;
    osmium::memory::Buffer buffer(initial_size, osmium::memory::Buffer::auto_grow::yes);
    osmium::area::AssemblerConfig config;
    config.create_empty_areas = false;
    if (!osmium::area::Assembler(config)(source..., buffer) || buffer.committed() == 0) {
      return count_broken_area();
    }
    const auto& area = buffer.get<osmium::Area>(0);
    Shape shape;
    for (const osmium::OuterRing& outline : area.outer_rings()) {
      if (!add_ring(shape, outline)) return count_broken_area();
      for (const osmium::InnerRing& hole : area.inner_rings(outline)) {
        add_ring(shape, hole);
      }
    }
    if (shape.empty()) return count_broken_area();
    map_.areas.push_back({std::move(shape), tags});
  }

  /// libosmium's rings run the way that ours do.
  bool add_ring(Shape& shape, const osmium::NodeRefList& nodes) const {
    constexpr float smallest_area = 0.01F;
    Ring ring;
    for (const osmium::NodeRef& node : nodes) {
      const auto position = position_of(node.location());
      if (!position) return false;
      ring.push_back(*position);
    }
    ring.pop_back();
    if (std::abs(signed_area(ring)) < smallest_area) return false;
    shape.rings.push_back(std::move(ring));
    return true;
  }

  void count_broken_area() { ++report_.left_out["areas that are incomplete or broken"]; }

  const Objects& objects_;
  ImportReport& report_;
  Map map_;
  Projection projection_;
};

Map read(const osmium::io::File& file, const std::string& name,
         const std::optional<MapWindow>& window, ImportReport& report) {
  try {
    osmium::memory::Buffer buffer = osmium::io::read_file(file, osmium::osm_entity_bits::nwr);
    const Objects objects(buffer, window);
    return MapBuilder(objects, report).build();
  } catch (const osmium::xml_error& error) {
    const std::string line = error.line == 0 ? "" : fmt::format(":{}", error.line);
    throw InputError("{}{}: not valid OpenStreetMap XML: {}", name, line, error.error_string);
  } catch (const InputError& error) {
    throw InputError("{}: {}", name, error.what());
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    throw InputError("{}: not a valid map: {}", name, error.what());
  }
}

}  // namespace

bool is_map_file(const Path& path) {
  return format_of(path) != nullptr;
}

Map read_map(const Path& path, const std::optional<MapWindow>& window, ImportReport& report) {
  if (!is_map_file(path)) {
    throw InputError("{}: a map's name must end in .osm, .osm.pbf, .osm.gz or .osm.bz2",
                     path.string());
  }
  if (File(path, O_RDONLY).read(1).empty())
    throw InputError("{}: the file is empty", path.string());
  // An absolute path, because libosmium would download one that starts like a URL.
  const osmium::io::File file(std::filesystem::absolute(path).string(), format_of(path));
  return read(file, path.string(), window, report);
}

Map read_map_xml(std::string_view xml, ImportReport& report) {
  return read(osmium::io::File(xml.data(), xml.size(), "osm"), "the map", std::nullopt, report);
}

}  // namespace throng::city
