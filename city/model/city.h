#pragma once

// The compiled city: plain data that never changes during a run.

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "base/id.h"
#include "base/shape.h"
#include "city/model/origin.h"

namespace throng::city {

/// Where areas overlap, a point belongs to the kind that comes later here.
enum class AreaKind : std::uint8_t {
  city,
  street,
  walking_area,
  park,
  square,
  water,
  sidewalk,
  roadway,
  junction,
  shared_street,
  footway,
  crossing,
  building,
};

std::string_view name_of(AreaKind kind);

/// A node of the area tree. One without a shape covers what its children cover.
struct Area {
  AreaKind kind = AreaKind::city;
  AreaId parent;
  std::string name;
  Shape shape;

  static auto fields(auto& self) { return std::tie(self.kind, self.parent, self.name, self.shape); }
};

inline constexpr AreaId whole_city{0};

/// The way into a building.
struct Entrance {
  AreaId building;
  /// On the building's outline.
  Vec2 door;
  /// Just outside, where a person stands before going in and after coming out.
  Vec2 doorstep;
  /// The first shop that is reached through it, if any.
  PlaceId shop;

  static auto fields(auto& self) {
    return std::tie(self.building, self.door, self.doorstep, self.shop);
  }
};

/// A point where a route to a place can end.
struct Access {
  Vec2 point;
  NetworkId network;
  /// None for a place in the open.
  EntranceId entrance;

  static auto fields(auto& self) { return std::tie(self.point, self.network, self.entrance); }
};

/// Somewhere that people go to.
struct Place {
  std::string name;
  std::string kind;
  /// Whoever stands in this shape is in the place.
  Shape shape;
  /// A point in the shape. Those who have gone indoors are here.
  Vec2 position;
  /// Empty if the place cannot be reached on foot.
  std::vector<Access> accesses;

  const std::string& label() const { return name.empty() ? kind : name; }
  static auto fields(auto& self) {
    return std::tie(self.name, self.kind, self.shape, self.position, self.accesses);
  }
};

inline constexpr float tile_size = 51.2F;

struct TileKey {
  std::int32_t row = 0;
  std::int32_t column = 0;

  static TileKey of(Vec2 point) {
    return {floor_to_int(point.y / tile_size), floor_to_int(point.x / tile_size)};
  }
  Box bounds() const;
  friend auto operator<=>(TileKey, TileKey) = default;
  static auto fields(auto& self) { return std::tie(self.row, self.column); }
};

using TileId = Id<struct TileTag>;
using NodeId = Id<struct NodeTag>;

/// A square of ground, compiled without regard to any other.
struct Tile {
  TileKey key;
  /// The exact walkable ground. It reaches a little beyond the tile.
  Shape floor;
  /// Detour's data for this tile, in coordinates from its south-west corner. May be empty.
  std::string navmesh;
  /// For each polygon of the navmesh, the patch it belongs to: a part that hangs together here.
  std::vector<std::uint16_t> patch_of_polygon;
  std::vector<NetworkId> network_of_patch;

  static auto fields(auto& self) {
    return std::tie(self.key, self.floor, self.navmesh, self.patch_of_polygon,
                    self.network_of_patch);
  }
};

/// A polygon of a tile's navmesh.
struct Footing {
  TileId tile;
  std::uint16_t polygon = 0;

  static auto fields(auto& self) { return std::tie(self.tile, self.polygon); }
};

/// The pedestrian graph. Its nodes are points where the navmeshes of two tiles meet, and its edges
/// are the best ways across a tile.
struct WalkGraph {
  struct Node {
    Vec2 point;
    std::array<Footing, 2> sides;

    static auto fields(auto& self) { return std::tie(self.point, self.sides); }
  };

  /// Walkable in both directions.
  struct Edge {
    NodeId from;
    NodeId to;
    /// Metres, weighted by the ground.
    float cost = 0;
    /// The turns between the two nodes, as a stretch of `corners`.
    std::uint32_t first_corner = 0;
    std::uint32_t corner_count = 0;

    static auto fields(auto& self) {
      return std::tie(self.from, self.to, self.cost, self.first_corner, self.corner_count);
    }
  };

  Table<NodeId, Node> nodes;
  std::vector<Edge> edges;
  std::vector<Vec2> corners;

  static auto fields(auto& self) { return std::tie(self.nodes, self.edges, self.corners); }
};

/// A point on a built-up street, from which a person can set out.
struct StreetSpot {
  Vec2 point;
  NetworkId network;

  static auto fields(auto& self) { return std::tie(self.point, self.network); }
};

struct City {
  Origin origin;
  Table<AreaId, Area> areas;
  Table<PlaceId, Place> places;
  Table<EntranceId, Entrance> entrances;
  /// In order of key.
  Table<TileId, Tile> tiles;
  /// The edge of the walkable ground: walls, kerbs and banks alike.
  std::vector<Segment> walls;
  /// The edge of lawns, which can be crossed but are not cut across idly.
  std::vector<Segment> verges;
  WalkGraph graph;
  std::vector<StreetSpot> street_spots;

  /// None if there is no ground there.
  TileId tile_with(TileKey key) const;
  bool is_walkable(Vec2 point) const;
  /// The area's own name, or that of the street it is a part of.
  const std::string& display_name(const Area& area) const {
    return area.parent && areas[area.parent].kind == AreaKind::street ? areas[area.parent].name
                                                                      : area.name;
  }

  static auto fields(auto& self) {
    return std::tie(self.origin, self.areas, self.places, self.entrances, self.tiles, self.walls,
                    self.verges, self.graph, self.street_spots);
  }
};

}  // namespace throng::city
