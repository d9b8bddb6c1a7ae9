#include "city/import/osm/reader/map_reader.h"

#include <fcntl.h>
#include <osmium/area/assembler.hpp>

#include <set>

#include "base/error.h"
#include "base/region/region.h"
#include "base/text.h"
#include "city/import/osm/map/tags.h"
#include "city/import/osm/reader/box_selection.h"
#include "city/import/osm/reader/map_extent.h"

namespace throng::city {
namespace {

/// Returns libosmium's name for the file's format, or null if the file is not a map.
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

class MapBuilder {
 public:
  MapBuilder(const OsmObjects& objects, const std::optional<GeoBounds>& bbox, ImportReport& report)
      : objects_(objects), bbox_(bbox), report_(report) {}

  Map build() && {
    std::ranges::copy(objects_.header.warnings, std::back_inserter(report_.notes));
    for (const auto& [id, node] : objects_.tagged_nodes) {
      const auto position = position_of(node->location());
      if (position && map_.extent.contains(*position))
        map_.points.push_back({id, *position, tags_of(*node)});
    }
    for (const auto& [id, relation] : objects_.relations) {
      if (relation->tags().has_tag("type", "multipolygon")) add_multipolygon(*relation);
      add_traffic_relation(*relation);
    }
    for (const auto& [id, way] : objects_.ways) {
      const Tags tags = tags_of(*way);
      const bool is_ring =
          way->nodes().size() > 3 && way->is_closed() && !multipolygon_outlines_.contains(id);
      if (is_ring && describes_an_area(tags)) add_area(id, tags, *way);
      if (describes_a_line(tags, is_ring)) add_lines(*way, tags);
    }
    return std::move(map_);
  }

 private:
  std::optional<Vec2> position_of(osmium::Location location) const {
    if (!location.valid()) return std::nullopt;
    const Vec2 position = projection_.to_local(lon_lat_of(location));
    return is_in_range(position) ? std::optional(position) : std::nullopt;
  }

  void add_lines(const osmium::Way& way, const Tags& tags) {
    MapLine line{.id = way.id(), .tags = tags};
    const auto finish_line = [&] {
      if (line.points.size() > 1) map_.lines.push_back(line);
      line.nodes.clear();
      line.points.clear();
    };
    const std::size_t first = map_.lines.size();
    bool is_clipped = false;
    for (const osmium::NodeRef& node : nodes_within(way, bbox_)) {
      const auto position = position_of(node.location());
      if (!position || !map_.extent.contains(*position)) {
        is_clipped = true;
        finish_line();
      } else if (line.points.empty() || line.points.back() != *position) {
        line.nodes.push_back(node.ref());
        line.points.push_back(*position);
      }
    }
    finish_line();
    for (MapLine& part : std::span(map_.lines).subspan(first)) {
      part.is_cut = {part.nodes.front() != way.nodes().front().ref(),
                     part.nodes.back() != way.nodes().back().ref()};
    }
    if (is_clipped)
      ++report_.inferred["ways cut short where their nodes are missing or far outside"];
  }

  void add_traffic_relation(const osmium::Relation& relation) {
    MapRelation read{.id = relation.id(), .tags = tags_of(relation)};
    if (!is_turn_restriction(read.tags) && !is_bus_line(read.tags)) return;
    for (const osmium::RelationMember& member : relation.members()) {
      if (member.type() == osmium::item_type::relation) continue;
      read.members.push_back(
          {member.ref(), member.type() == osmium::item_type::way, member.role()});
    }
    map_.relations.push_back(std::move(read));
  }

  void add_multipolygon(const osmium::Relation& relation) {
    std::vector<const osmium::Way*> members;
    std::vector<const osmium::Way*> outlines;
    bool is_whole = true;
    for (const osmium::RelationMember& member : relation.members()) {
      if (member.type() != osmium::item_type::way) continue;
      const auto found = objects_.ways.find(member.ref());
      is_whole = is_whole && found != objects_.ways.end();
      if (found == objects_.ways.end()) continue;
      members.push_back(found->second);
      if (std::string_view(member.role()) != "inner") outlines.push_back(found->second);
    }

    Tags tags = tags_of(relation);
    // Old maps put the tags on the outline rather than on the relation.
    const bool is_old_style = !describes_an_area(tags) && !outlines.empty() &&
                              std::ranges::all_of(outlines, [&](const auto* way) {
                                return tags_of(*way) == tags_of(*outlines.front());
                              });
    if (is_old_style) tags = tags_of(*outlines.front());
    if (!describes_an_area(tags)) return;
    if (!is_whole) return count_broken_area();
    if (!add_area(relation.id(), tags, relation, members) || !is_old_style) return;
    for (const osmium::Way* outline : outlines) {
      multipolygon_outlines_.insert(outline->id());
    }
  }

  bool add_area(OsmId id, const Tags& tags, const auto&... source) {
    constexpr std::size_t initial_size = 4096;
    osmium::memory::Buffer buffer(initial_size, osmium::memory::Buffer::auto_grow::yes);
    osmium::area::AssemblerConfig config;
    config.create_empty_areas = false;
    const bool is_assembled =
        osmium::area::Assembler(config)(source..., buffer) && buffer.committed() > 0;
    Shape shape = is_assembled ? shape_of(buffer.get<osmium::Area>(0)) : Shape();
    if (shape.empty()) {
      count_broken_area();
      return false;
    }
    if (!shape.bounds().overlaps(map_.extent)) return true;
    // A lake or a forest can reach farther than any city does.
    if (!is_in_range(shape.bounds().low) || !is_in_range(shape.bounds().high))
      shape = part_within_extent(shape);
    if (!shape.empty()) map_.areas.push_back({id, std::move(shape), tags});
    return true;
  }

  Shape part_within_extent(const Shape& shape) try {
    return Region::within(shape, map_.extent).shape();
  } catch (const GeometryError&) {
    count_broken_area();
    return {};
  }

  Shape shape_of(const osmium::Area& area) const {
    Shape shape;
    for (const osmium::OuterRing& outline : area.outer_rings()) {
      if (!add_ring(shape, outline)) continue;
      for (const osmium::InnerRing& hole : area.inner_rings(outline)) {
        add_ring(shape, hole);
      }
    }
    return shape;
  }

  /// libosmium winds its rings in the same direction as Shape does.
  bool add_ring(Shape& shape, const osmium::NodeRefList& nodes) const {
    constexpr float min_area = 0.01F;
    constexpr float max_reach = 3e6F;
    Ring ring;
    for (const osmium::NodeRef& node : nodes) {
      ring.push_back(projection_.to_local(lon_lat_of(node.location())));
      if (!(length(ring.back()) < max_reach)) return false;
    }
    ring.pop_back();
    if (std::abs(signed_area(ring)) < min_area) return false;
    shape.rings.push_back(std::move(ring));
    return true;
  }

  void count_broken_area() { ++report_.left_out["areas that are incomplete or broken"]; }

  const OsmObjects& objects_;
  std::optional<GeoBounds> bbox_;
  ImportReport& report_;
  Map map_ = empty_map_for(objects_, bbox_, report_.notes);
  Projection projection_{map_.centre};
  std::set<OsmId> multipolygon_outlines_;
};

Map build_map(const std::string& name, const OsmSource& source,
              const std::optional<GeoBounds>& bbox, ImportReport& report) try {
  return MapBuilder(OsmObjects(bbox ? select_box(source, *bbox) : source), bbox, report).build();
} catch (const MalformedXml& error) {
  throw InputError("{}:{}", name, error.what());
} catch (const InputError& error) {
  throw InputError("{}: {}", name, error.what());
} catch (const std::bad_alloc&) {
  throw;
} catch (const std::exception& error) {
  throw InputError("{}: not a valid map: {}", name, error.what());
}

}  // namespace

bool is_map_file(const Path& path) {
  return format_of(path) != nullptr;
}

Map read_map(const Path& path, const std::optional<GeoBounds>& bbox, ImportReport& report) {
  if (!is_map_file(path))
    throw InputError("{}: a map's name must end in .osm, .osm.pbf, .osm.gz or .osm.bz2",
                     path.string());
  if (File(path, O_RDONLY).read(1).empty())
    throw InputError("{}: the file is empty", path.string());
  return build_map(path.string(), osm_file_source(path, format_of(path)), bbox, report);
}

Map read_map_xml(std::string_view xml, ImportReport& report) {
  return build_map("the map", osm_text_source(xml), std::nullopt, report);
}

}  // namespace throng::city
