#include "city/osm/osm_objects.h"

#include <expat.h>
#include <fcntl.h>
#include <osmium/io/bzip2_compression.hpp>
#include <osmium/io/gzip_compression.hpp>
#include <osmium/io/pbf_input.hpp>
#include <osmium/io/xml_input.hpp>

namespace throng::city {
namespace {

using Deleted = std::set<std::pair<char, OsmId>>;

/// JOSM keeps what its user deleted, with an attribute that libosmium passes over.
Deleted deleted_in(std::string_view xml) {
  Deleted deleted;
  if (xml.find("delete") == std::string_view::npos && !is_utf16(xml)) return deleted;
  const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser(
      XML_ParserCreate(nullptr), XML_ParserFree);
  XML_SetUserData(parser.get(), &deleted);
  XML_SetStartElementHandler(parser.get(), [](void* into, const char* element,
                                              const char** attributes) {
    bool is_deleted = false;
    OsmId id = 0;
    for (; *attributes != nullptr; attributes += 2) {
      const std::string_view name = attributes[0];
      is_deleted = is_deleted || (name == "action" && std::string_view(attributes[1]) == "delete");
      if (name == "id") id = std::strtoll(attributes[1], nullptr, 10);
    }
    if (is_deleted) static_cast<Deleted*>(into)->emplace(element[0], id);
  });
  constexpr std::size_t portion = 1 << 24;
  for (std::size_t at = 0; at < xml.size(); at += portion) {
    XML_Parse(parser.get(), &xml[at], static_cast<int>(std::min(portion, xml.size() - at)), 0);
  }
  return deleted;
}

}  // namespace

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
                       const std::optional<MapWindow>& within)
    : window(within) {
  const bool is_pbf = std::string_view(format) == "pbf";
  buffer =
      osmium::io::read_file(osmium::io::File(bytes.data(), bytes.size(), is_pbf ? "pbf" : "osm"),
                            osmium::osm_entity_bits::nwr);
  const Deleted deleted = is_pbf ? Deleted() : deleted_in(bytes);
  const auto is_live = [&](const osmium::OSMObject& object) {
    return object.visible() &&
           !deleted.contains({osmium::item_type_to_char(object.type()), object.id()});
  };
  // Overpass can give an object a second time, as a skeleton without its tags.
  const auto keep = [&](auto& by_id, auto& object) {
    if (is_live(object) && (!object.tags().empty() || !by_id.contains(object.id())))
      by_id[object.id()] = &object;
  };
  for (const osmium::Node& node : buffer.select<osmium::Node>()) {
    if (!is_live(node) || !location_of({node.id(), node.location()}).valid()) continue;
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
      (!window || (window->south_west.lon <= at.lon() && at.lon() <= window->north_east.lon &&
                   window->south_west.lat <= at.lat() && at.lat() <= window->north_east.lat));
  return is_inside ? at : osmium::Location();
}

}  // namespace throng::city
