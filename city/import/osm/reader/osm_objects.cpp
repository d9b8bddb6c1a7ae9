#include "city/import/osm/reader/osm_objects.h"

#include <fcntl.h>
#include <osmium/io/bzip2_compression.hpp>
#include <osmium/io/gzip_compression.hpp>
#include <osmium/io/pbf_input.hpp>

#include "city/import/osm/reader/xml_parser.h"

namespace throng::city {

std::string read_map_bytes(const Path& path, const char* format) {
  const osmium::io::file_compression compression = osmium::io::File("", format).compression();
  if (compression == osmium::io::file_compression::none) return read_file(path);
  const auto decompressor = osmium::io::CompressionFactory::instance().create_decompressor(
      compression, open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string bytes;
  for (std::string more = decompressor->read(); !more.empty(); more = decompressor->read()) {
    bytes += more;
  }
  decompressor->close();
  return bytes;
}

OsmObjects::OsmObjects(std::string_view bytes, const char* format,
                       const std::optional<GeoBounds>& within)
    : bbox(within) {
  buffer = std::string_view(format) == "pbf"
               ? osmium::io::read_file(osmium::io::File(bytes.data(), bytes.size(), format),
                                       osmium::osm_entity_bits::nwr)
               : parse_osm_xml(bytes, warnings);
  // Overpass can output an object a second time, as a skeleton without its tags.
  const auto keep = [&](auto& by_id, auto& object) {
    if (object.visible() && (!object.tags().empty() || !by_id.contains(object.id())))
      by_id[object.id()] = &object;
  };
  for (const osmium::Node& node : buffer.select<osmium::Node>()) {
    if (!node.visible() || !location_of({node.id(), node.location()}).valid()) continue;
    locations[node.id()] = node.location();
    if (!node.tags().empty()) tagged_nodes[node.id()] = &node;
  }
  for (osmium::Way& way : buffer.select<osmium::Way>()) {
    keep(ways, way);
  }
  for (const osmium::Relation& relation : buffer.select<osmium::Relation>()) {
    keep(relations, relation);
  }
}

osmium::Location OsmObjects::location_of(const osmium::NodeRef& node) const {
  const auto found = locations.find(node.ref());
  const osmium::Location at = found == locations.end() ? node.location() : found->second;
  const bool is_inside =
      at.valid() &&
      (!bbox || (bbox->south_west.lon <= at.lon() && at.lon() <= bbox->north_east.lon &&
                 bbox->south_west.lat <= at.lat() && at.lat() <= bbox->north_east.lat));
  return is_inside ? at : osmium::Location();
}

}  // namespace throng::city
