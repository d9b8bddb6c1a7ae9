#pragma once

// An OpenStreetMap extract as read, in local metres and not yet interpreted.

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <string>
#include <vector>

#include "base/shape.h"
#include "city/model/origin.h"

namespace throng::city {

using OsmId = std::int64_t;

class Tags {
 public:
  void set(std::string key, std::string value) { values_[std::move(key)] = std::move(value); }

  /// Returns an empty string if the key is absent.
  std::string_view operator[](std::string_view key) const {
    const auto found = values_.find(key);
    return found == values_.end() ? std::string_view() : found->second;
  }
  /// Whether the key is present with any value except `no`.
  bool has(std::string_view key) const { return !is(key, {"", "no"}); }
  bool is(std::string_view key, std::initializer_list<std::string_view> values) const {
    return std::find(values.begin(), values.end(), (*this)[key]) != values.end();
  }
  auto begin() const { return values_.begin(); }
  auto end() const { return values_.end(); }
  bool operator==(const Tags&) const = default;

 private:
  std::map<std::string, std::string, std::less<>> values_;
};

struct MapPoint {
  OsmId id = 0;
  Vec2 position;
  Tags tags;
};

/// A way, or one unbroken part of a way that lacks some nodes. It has at least two points.
struct MapLine {
  OsmId id = 0;
  std::vector<OsmId> nodes;
  Line points;
  Tags tags;
  /// Whether the way goes on beyond the first point, and beyond the last, out of the map.
  std::array<bool, 2> is_cut{};
};

/// A closed way or a multipolygon.
struct MapArea {
  /// The id of the way or of the relation.
  OsmId id = 0;
  Shape shape;
  Tags tags;
};

/// A turn restriction or a bus route. Its members need not be on the map.
struct MapRelation {
  struct Member {
    OsmId id = 0;
    /// A member that is not a way is a node.
    bool is_way = false;
    std::string role;
  };

  OsmId id = 0;
  std::vector<Member> members;
  Tags tags;
};

struct Map {
  LonLat centre;
  /// Anything outside this box is not part of the city.
  Box extent;
  /// The nodes that have tags, sorted by id.
  std::vector<MapPoint> points;
  std::vector<MapLine> lines;
  std::vector<MapArea> areas;
  std::vector<MapRelation> relations;

  /// Returns null if the node is missing or has no tags.
  const MapPoint* tagged_node(OsmId id) const {
    const auto found = std::ranges::lower_bound(points, id, {}, &MapPoint::id);
    return found != points.end() && found->id == id ? &*found : nullptr;
  }
  /// Returns an empty set of tags if the node has none.
  const Tags& tags_at(OsmId node) const {
    static const Tags none;
    const MapPoint* point = tagged_node(node);
    return point != nullptr ? point->tags : none;
  }
};

}  // namespace throng::city
