#pragma once

#include <memory>
#include <optional>
#include <span>

#include "city/model/city.h"

// NOLINTBEGIN(*-identifier-naming): Detour's names
class dtNavMesh;
class dtNavMeshQuery;
// NOLINTEND(*-identifier-naming)

namespace throng::city {

/// Identifies a polygon of a tile's navmesh.
struct PolygonRef {
  TileId tile;
  std::uint16_t polygon = 0;

  bool operator==(const PolygonRef&) const = default;
};

/// A point on the navmesh, with the polygon that contains it.
struct NavPoint {
  Vec2 point;
  PolygonRef polygon_ref;
};

struct NavPolygon {
  struct Edge {
    Segment line;
    /// The polygon across this edge, if there is one in the same tile.
    std::optional<std::uint16_t> neighbour;
    bool is_on_border = false;
  };

  std::vector<Edge> edges;
  GroundTags tags = 0;
  float area = 0;
};

/// The Detour meshes of a city's tiles. Each tile is a separate mesh, because one mesh has only 22
/// bits for tile and polygon ids together. WalkGraph connects the tiles. A Navmesh is safe to read
/// from several threads as long as none modifies it.
class Navmesh {
 public:
  explicit Navmesh(const City& city);

  void replace(TileId tile, const TileMesh& mesh);

  const City& city() const { return city_; }
  std::vector<TileId> all_tiles() const;
  /// Returns null for a tile in which nobody can stand.
  const dtNavMesh* mesh_of(TileId tile) const { return tiles_[tile].mesh.get(); }
  const std::vector<GroundTags>& tags_of(TileId tile) const { return tiles_[tile].tags; }
  GroundTags tags_at(PolygonRef polygon_ref) const;
  Level level_of(PolygonRef polygon_ref) const { return city_.tiles[polygon_ref.tile].key.level; }
  std::vector<NavPolygon> polygons_of(TileId tile) const;

 private:
  struct Loaded {
    std::shared_ptr<dtNavMesh> mesh;
    std::vector<GroundTags> tags;
  };

  const City& city_;
  Table<TileId, Loaded> tiles_;
};

/// The cost of a metre of ground, by its tags. Costs are scaled so that none is below 1, which the
/// A* heuristic requires.
class GroundCosts {
 public:
  /// The cost of a metre of forbidden ground, which a route can leave but not enter.
  static constexpr float forbidden = 1000;

  /// `weights` is indexed by tag bit. `in_use` is the union of the tags of all ground.
  GroundCosts(const std::vector<float>& weights, GroundTags in_use);

  float of(GroundTags tags) const;
  /// Whether two costs differ enough that a route should turn to stay on the cheaper ground.
  static bool differ_sharply(float a, float b) { return std::max(a, b) > 1.3F * std::min(a, b); }
  /// Whether any ground is cheaper than a plain floor or square.
  bool has_cheaper_ground() const {
    return of(tag::sidewalk | tag::open) > 1 || of(tag::square | tag::open) > 1;
  }
  bool operator==(const GroundCosts&) const = default;

 private:
  std::vector<float> weights_;
  float scale_ = 1;
};

/// A path between two points of one tile.
struct LocalPath {
  /// The weighted length in metres, forwards and backwards. The cost is infinite for a direction
  /// that enters forbidden ground.
  std::array<float, 2> cost{};
  /// The corners of the path, without its two end points.
  Line corners;
};

/// Searches the navmesh. Each thread needs its own instance.
class NavmeshQuery {
 public:
  explicit NavmeshQuery(const Navmesh& navmesh);

  /// Returns the nearest point of each polygon within `radius`, nearest first.
  std::vector<NavPoint> nav_points_near(Position at, float radius);
  /// Both points must be in the same connected component of one tile.
  std::optional<LocalPath> path(const NavPoint& from, const NavPoint& to, const GroundCosts& costs);

  /// Runs Dijkstra's search over the start's component, to serve later `path_from_flood` calls.
  void flood(const NavPoint& from, const GroundCosts& costs);
  std::optional<LocalPath> path_from_flood(const NavPoint& to, const GroundCosts& costs);

  /// Returns the path from the start of the last flood through the given polygons of its tile.
  LocalPath path_through(std::span<const std::uint16_t> polygons, Vec2 to,
                         const GroundCosts& costs);

 private:
  void select_tile(TileId tile);
  LocalPath straighten(Vec2 from, Vec2 to, std::span<const std::uint32_t> corridor,
                       const GroundCosts& costs);

  const Navmesh& navmesh_;
  std::shared_ptr<dtNavMeshQuery> query_;
  TileId tile_;
  Vec2 corner_;
  std::uint32_t first_ref_ = 0;
  Vec2 flooded_from_;
  /// Scratch buffers, kept between searches to avoid allocations.
  Line points_;
  std::vector<float> costs_;
};

}  // namespace throng::city
