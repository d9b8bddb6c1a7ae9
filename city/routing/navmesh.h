#pragma once

#include <memory>
#include <optional>

#include "city/model/city.h"

// NOLINTBEGIN(*-identifier-naming): Detour's names
class dtNavMesh;
class dtNavMeshQuery;
// NOLINTEND(*-identifier-naming)

namespace throng::city {

/// Recast's area numbers.
inline constexpr std::uint8_t paved_ground = 1;
inline constexpr std::uint8_t lawn_ground = 2;

/// A point on the navmesh.
struct Foothold {
  Vec2 point;
  Footing footing;
};

struct NavPolygon {
  Ring corners;
  bool is_lawn = false;
  /// The polygons of the same tile that share an edge with it.
  std::vector<std::uint16_t> neighbours;
  /// Its edges on the tile's border.
  std::vector<Segment> border_edges;
};

/// The Detour meshes of a city's tiles. Each tile is a mesh of its own, because one mesh has only
/// 22 bits for tiles and polygons together, and the graph joins them anyway. Safe to share between
/// threads.
class Navmesh {
 public:
  explicit Navmesh(const City& city);

  const City& city() const { return city_; }
  /// Null for a tile that nobody fits on.
  const dtNavMesh* mesh_of(TileId tile) const { return meshes_[tile].get(); }
  std::vector<NavPolygon> polygons_of(TileId tile) const;

  std::uint16_t patch_of(Footing footing) const {
    return city_.tiles[footing.tile].patch_of_polygon[footing.polygon];
  }
  NetworkId network_of(Footing footing) const {
    return city_.tiles[footing.tile].network_of_patch[patch_of(footing)];
  }

 private:
  const City& city_;
  Table<TileId, std::shared_ptr<dtNavMesh>> meshes_;
};

/// The way between two points of one tile.
struct LocalPath {
  /// Metres, weighted by the ground.
  float cost = 0;
  /// The turns between the two ends.
  Line corners;
};

/// Searches the navmesh. Each thread needs its own.
class NavmeshQuery {
 public:
  explicit NavmeshQuery(const Navmesh& navmesh);

  /// The nearest point of each polygon within `radius`, nearest first.
  std::vector<Foothold> footholds_near(Vec2 point, float radius);
  /// Nothing unless both are in the same patch of one tile.
  std::optional<LocalPath> path(const Foothold& from, const Foothold& to);

 private:
  void turn_to(TileId tile);

  const Navmesh& navmesh_;
  std::shared_ptr<dtNavMeshQuery> query_;
  TileId tile_;
};

}  // namespace throng::city
