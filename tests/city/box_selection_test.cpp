#include "city/import/osm/reader/box_selection.h"

#include <gtest/gtest.h>
#include <osmium/builder/attr.hpp>

#include "city/import/osm/reader/osm_objects.h"

namespace throng::city {
namespace {

/// Nodes 1 m apart in rows of 1,200, in no geographical order, with a way along each of a few rows.
OsmHeader visit_a_large_grid(osmium::osm_entity_bits::type wanted, const OsmVisitor& visit) {
  namespace attr = osmium::builder::attr;
  constexpr int side = 1200;
  osmium::memory::Buffer buffer(4096, osmium::memory::Buffer::auto_grow::yes);
  const auto visit_added = [&](std::size_t offset) {
    visit(buffer.get<osmium::OSMObject>(offset));
    buffer.clear();
  };
  const auto id_at = [](int row, int column) { return OsmId{1} + row * 7 % side * side + column; };
  const std::size_t node = osmium::builder::add_node(buffer, attr::_id(1));
  for (int index = 0; index < side * side && (wanted & osmium::osm_entity_bits::node) != 0;
       ++index) {
    auto& moved = buffer.get<osmium::Node>(node);
    moved.set_location({index % side * 1e-5, std::floor(index * 1.0 / side) * 1e-5});
    visit(moved.set_id(id_at(index / side, index % side)));
  }
  buffer.clear();
  for (int row = 5; row < side && (wanted & osmium::osm_entity_bits::way) != 0; row += 100) {
    visit_added(osmium::builder::add_way(
        buffer, attr::_id(row),
        attr::_nodes({id_at(row, 0), id_at(row, 50), id_at(row, side - 1)})));
  }
  return {};
}

TEST(BoxSelection, KeepsLittleMoreThanTheBoxOfALargeFile) {
  const OsmSource source = select_box(visit_a_large_grid, {{0.95e-4, -1e-6}, {1.95e-4, 0.95e-4}});
  std::size_t nodes = 0;
  source(osmium::osm_entity_bits::node, [&](const osmium::OSMObject&) { ++nodes; });
  EXPECT_GE(nodes, 103);
  EXPECT_LE(nodes, 100 + 3 * 12);
  const OsmObjects objects(source);
  for (const osmium::NodeRef& node : objects.ways.at(5)->nodes()) {
    EXPECT_TRUE(node.location().valid());
  }
  EXPECT_FALSE(objects.ways.contains(1105));
}

}  // namespace
}  // namespace throng::city
