#include "city/import/osm/reader/osm_objects.h"

#include <unordered_map>

namespace throng::city {
namespace {

constexpr std::size_t initial_buffer_size = 1 << 16;

using NodeLocations = std::unordered_map<OsmId, osmium::Location>;

bool lacks_id(const osmium::NodeRef& node) {
  return node.location().valid() && node.ref() == node_id_at(node.location());
}

/// Overpass can give a way's points without their ids. Such a point is the node that the file has
/// at its location, if any. A node with tags is preferred, and then the highest id.
void identify_nodes(OsmObjects& objects, const NodeLocations& locations) {
  std::unordered_map<OsmId, OsmId> real_ids;
  const auto for_each_way_node = [&](const auto& visit) {
    for (const auto& [id, way] : objects.ways) {
      std::ranges::for_each(way->nodes(), visit);
    }
  };
  for_each_way_node([&](const osmium::NodeRef& node) {
    if (lacks_id(node)) real_ids.emplace(node.ref(), node.ref());
  });
  if (real_ids.empty()) return;
  const auto offer = [&](const osmium::NodeRef& node) {
    const auto found =
        node.location().valid() ? real_ids.find(node_id_at(node.location())) : real_ids.end();
    const auto rank = [&](OsmId id) { return std::pair{objects.tagged_nodes.contains(id), id}; };
    if (found != real_ids.end() && rank(node.ref()) > rank(found->second))
      found->second = node.ref();
  };
  for_each_way_node(offer);
  for (const auto& [id, location] : locations) {
    offer({id, location});
  }
  for_each_way_node([&](osmium::NodeRef& node) {
    if (lacks_id(node)) node.set_ref(real_ids.at(node.ref()));
  });
}

}  // namespace

OsmObjects::OsmObjects(const OsmSource& source)
    : buffer(initial_buffer_size, osmium::memory::Buffer::auto_grow::yes) {
  NodeLocations locations;
  header = source(osmium::osm_entity_bits::nwr, [&](const osmium::OSMObject& object) {
    if (object.type() == osmium::item_type::node) {
      const osmium::Location at = static_cast<const osmium::Node&>(object).location();
      if (!at.valid()) return;
      locations[object.id()] = at;
      if (object.tags().empty()) return;
    }
    buffer.add_item(object);
    buffer.commit();
  });
  // Overpass can output an object a second time, as a skeleton without its tags.
  const auto keep = [&](auto& by_id, auto& object) {
    if (!object.tags().empty() || !by_id.contains(object.id())) by_id[object.id()] = &object;
  };
  for (const osmium::Node& node : buffer.select<osmium::Node>()) {
    keep(tagged_nodes, node);
  }
  for (osmium::Way& way : buffer.select<osmium::Way>()) {
    keep(ways, way);
    for (osmium::NodeRef& node : way.nodes()) {
      if (const auto found = locations.find(node.ref()); found != locations.end())
        node.set_location(found->second);
    }
  }
  for (const osmium::Relation& relation : buffer.select<osmium::Relation>()) {
    keep(relations, relation);
  }
  identify_nodes(*this, locations);
}

}  // namespace throng::city
