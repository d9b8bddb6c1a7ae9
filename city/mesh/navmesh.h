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

/// A polygon of a tile's navmesh.
struct Footing {
  TileId tile;
  std::uint16_t polygon = 0;
};

/// A point on the navmesh.
struct Foothold {
  Vec2 point;
  Footing footing;
};

struct NavPolygon {
  struct Edge {
    Segment line;
    /// The polygon of the same tile on its other side, if any.
    std::optional<std::uint16_t> neighbour;
    bool is_on_border = false;
  };

  std::vector<Edge> edges;
  GroundTags tags = 0;
  float area = 0;
};

/// The Detour meshes of a city's tiles. Each tile is a mesh of its own, because one mesh has only
/// 22 bits for tiles and polygons together, and the graph joins them anyway. Safe to share between
/// threads while nobody changes it.
class Navmesh {
 public:
  explicit Navmesh(const City& city);

  void replace(TileId tile, const TileMesh& mesh);

  const City& city() const { return city_; }
  /// Null for a tile that nobody fits on.
  const dtNavMesh* mesh_of(TileId tile) const { return tiles_[tile].mesh.get(); }
  const std::vector<GroundTags>& tags_of(TileId tile) const { return tiles_[tile].tags; }
  GroundTags tags_at(Footing footing) const;
  Level level_of(Footing footing) const { return city_.tiles[footing.tile].key.level; }
  std::vector<NavPolygon> polygons_of(TileId tile) const;

 private:
  struct Loaded {
    std::shared_ptr<dtNavMesh> mesh;
    std::vector<GroundTags> tags;
  };

  const City& city_;
  Table<TileId, Loaded> tiles_;
};

/// What a metre of ground costs, by its tags. The cheapest costs 1, as the searches' estimates
/// need.
class GroundCosts {
 public:
  /// Forbidden ground can be left but not entered, and costs this much meanwhile.
  static constexpr float forbidden = 1000;

  /// `weights` are by bit, and `in_use` are the tags that any ground has.
  GroundCosts(const std::vector<float>& weights, GroundTags in_use);

  float of(GroundTags tags) const;
  /// Whether it is worth a turn to stay on the cheaper of two grounds.
  static bool differ_much(float a, float b) { return std::max(a, b) > 1.3F * std::min(a, b); }
  /// Whether any ground is cheaper than a plain floor or square.
  bool rewards_detours() const {
    return of(tag::sidewalk | tag::open) > 1 || of(tag::square | tag::open) > 1;
  }

 private:
  std::vector<float> weights_;
  float scale_ = 1;
};

/// The way between two points of one tile.
struct LocalPath {
  /// Metres, weighted by the ground, forwards and backwards. Infinite where it enters forbidden
  /// ground.
  std::array<float, 2> cost{};
  /// The turns between the two ends.
  Line corners;
};

/// Searches the navmesh. Each thread needs its own.
class NavmeshQuery {
 public:
  explicit NavmeshQuery(const Navmesh& navmesh);

  /// The nearest point of each polygon within `radius`, nearest first.
  std::vector<Foothold> footholds_near(Position at, float radius);
  /// Both must be in the same patch of one tile.
  std::optional<LocalPath> path(const Foothold& from, const Foothold& to, const GroundCosts& costs);

  /// Searches the whole patch around a start once, for any number of `path_from_flood` afterwards.
  void flood(const Foothold& from, const GroundCosts& costs);
  std::optional<LocalPath> path_from_flood(const Foothold& to, const GroundCosts& costs);

  /// From the start of the flood, through those polygons of its tile.
  LocalPath path_through(std::span<const std::uint16_t> polygons, Vec2 to,
                         const GroundCosts& costs);

 private:
  void turn_to(TileId tile);
  LocalPath straighten(Vec2 from, Vec2 to, std::span<const std::uint32_t> corridor,
                       const GroundCosts& costs);

  const Navmesh& navmesh_;
  std::shared_ptr<dtNavMeshQuery> query_;
  TileId tile_;
  Vec2 flooded_from_;
  /// Kept between searches for their memory.
  Line points_;
  std::vector<float> costs_;
};

}  // namespace throng::city
