#include "city/import/osm/reader/box_selection.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace throng::city {
namespace {

namespace entities = osmium::osm_entity_bits;

/// The locations of the nodes in a box, and of a fixed number of the nearest ones outside it. Those
/// reveal the ways that cross or surround the box without having a node in it.
class NearNodes {
 public:
  explicit NearNodes(const GeoBounds& box) : box_(box) {}

  void add(const osmium::Node& node) {
    if (!node.location().valid()) return;
    const double gap = gap_to(node.location());
    if (gap > horizon_) return;
    nodes_.emplace_back(node.id(), node.location());
    if (gap == 0) ++inside_;
    if (nodes_.size() < inside_ + 2 * kept_outside) return;
    const auto end = nodes_.begin() + static_cast<std::ptrdiff_t>(inside_ + kept_outside);
    std::ranges::nth_element(nodes_, end, {},
                             [&](const osmium::NodeRef& any) { return gap_to(any.location()); });
    horizon_ = gap_to(end->location());
    nodes_.erase(end, nodes_.end());
  }

  /// Call this between `add` and `location_of`.
  void sort() { std::ranges::sort(nodes_, {}, id_of); }

  /// The location is invalid if the node is far away or missing.
  osmium::Location location_of(const osmium::NodeRef& node) const {
    if (node.location().valid())
      return gap_to(node.location()) <= horizon_ ? node.location() : osmium::Location();
    const auto found = std::ranges::lower_bound(nodes_, node.ref(), {}, id_of);
    return found != nodes_.end() && found->ref() == node.ref() ? found->location()
                                                               : osmium::Location();
  }

 private:
  static constexpr std::size_t kept_outside = 500'000;

  static osmium::object_id_type id_of(const osmium::NodeRef& node) { return node.ref(); }

  /// In degrees.
  double gap_to(osmium::Location at) const {
    return std::max({0.0, box_.south_west.lon - at.lon(), at.lon() - box_.north_east.lon,
                     box_.south_west.lat - at.lat(), at.lat() - box_.north_east.lat});
  }

  GeoBounds box_;
  std::vector<osmium::NodeRef> nodes_;
  std::size_t inside_ = 0;
  double horizon_ = 360;
};

class Selection {
 public:
  Selection(const OsmSource& source, const GeoBounds& box) : box_(box), near_nodes_(box) {
    if (!select_in_order(source)) {
      near_nodes_.sort();
      source(entities::way, [&](const osmium::OSMObject& way) { consider(way); });
      source(entities::relation, [&](const osmium::OSMObject& relation) { consider(relation); });
    }
    near_nodes_ = NearNodes(box);
    outcodes_of_ways_ = {};
    if (missing_ways_.empty()) return;
    source(entities::way, [&](const osmium::OSMObject& way) {
      if (missing_ways_.contains(way.id())) select(static_cast<const osmium::Way&>(way));
    });
  }

  bool contains(const osmium::OSMObject& object) const {
    if (object.type() == osmium::item_type::way) return ways_.contains(object.id());
    if (object.type() == osmium::item_type::relation) return relations_.contains(object.id());
    const osmium::Location at = static_cast<const osmium::Node&>(object).location();
    return (at.valid() && box_.outcode({at.lon(), at.lat()}) == 0) || nodes_.contains(object.id());
  }

 private:
  using Ids = std::unordered_set<osmium::object_id_type>;

  /// The sides of the box that all the known parts of an object are beyond. One with an unknown
  /// part may be anywhere.
  struct Whereabouts {
    bool is_near = false;
    unsigned outcode = ~0U;

    void add(std::optional<unsigned> part) {
      is_near = is_near || part;
      outcode &= part.value_or(0);
    }
  };

  /// One pass is enough if the nodes come first and the relations last. Returns whether they do.
  bool select_in_order(const OsmSource& source) {
    osmium::item_type reached = osmium::item_type::node;
    bool is_in_order = true;
    source(entities::nwr, [&](const osmium::OSMObject& object) {
      is_in_order = is_in_order && object.type() >= reached;
      if (object.type() == osmium::item_type::node)
        return near_nodes_.add(static_cast<const osmium::Node&>(object));
      if (!is_in_order) return;
      if (std::exchange(reached, object.type()) == osmium::item_type::node) near_nodes_.sort();
      consider(object);
    });
    return is_in_order;
  }

  void consider(const osmium::OSMObject& object) {
    object.type() == osmium::item_type::way
        ? consider_way(static_cast<const osmium::Way&>(object))
        : consider_relation(static_cast<const osmium::Relation&>(object));
  }

  void consider_way(const osmium::Way& way) {
    Whereabouts where;
    for (const osmium::NodeRef& node : way.nodes()) {
      const osmium::Location at = near_nodes_.location_of(node);
      where.add(at.valid() ? std::optional(box_.outcode({at.lon(), at.lat()})) : std::nullopt);
    }
    if (!where.is_near) return;
    outcodes_of_ways_[way.id()] = where.outcode;
    if (where.outcode == 0) select(way);
  }

  void select(const osmium::Way& way) {
    ways_.insert(way.id());
    for (const osmium::NodeRef& node : way.nodes()) {
      nodes_.insert(node.ref());
    }
  }

  void consider_relation(const osmium::Relation& relation) {
    const bool is_area = relation.tags().has_tag("type", "multipolygon") &&
                         !relation.tags().has_tag("boundary", "administrative");
    Whereabouts where;
    bool has_selected_way = false;
    for (const osmium::RelationMember& member : relation.members()) {
      if (member.type() != osmium::item_type::way) continue;
      const auto found = outcodes_of_ways_.find(member.ref());
      where.add(found != outcodes_of_ways_.end() ? std::optional(found->second) : std::nullopt);
      has_selected_way = has_selected_way || ways_.contains(member.ref());
    }
    if (!has_selected_way && !(is_area && where.is_near && where.outcode == 0)) return;
    relations_.insert(relation.id());
    for (const osmium::RelationMember& member : relation.members()) {
      if (is_area && member.type() == osmium::item_type::way && !ways_.contains(member.ref()))
        missing_ways_.insert(member.ref());
    }
  }

  GeoBounds box_;
  NearNodes near_nodes_;
  std::unordered_map<osmium::object_id_type, unsigned> outcodes_of_ways_;
  Ids nodes_;
  Ids ways_;
  Ids relations_;
  Ids missing_ways_;
};

}  // namespace

OsmSource select_box(const OsmSource& source, const GeoBounds& box) {
  return [source, selection = std::make_shared<Selection>(source, box)](entities::type wanted,
                                                                        const OsmVisitor& visit) {
    return source(wanted, [&](const osmium::OSMObject& object) {
      if (selection->contains(object)) visit(object);
    });
  };
}

}  // namespace throng::city
