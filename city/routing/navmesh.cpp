#include "city/routing/navmesh.h"

#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>

#include "base/error.h"

namespace throng::city {
namespace {

/// More polygons than a tile has in practice, and so more than any path across one.
constexpr int most_polygons = 2048;
/// People will walk this much farther to stay off the grass.
constexpr float lawn_cost = 2.5F;

/// Detour's axes are east, up and north, from the tile's corner.
using Point3 = std::array<float, 3>;

Point3 to_tile(Vec2 point, Vec2 corner) {
  return {point.x - corner.x, 0, point.y - corner.y};
}
Vec2 from_tile(const float* point, Vec2 corner) {
  return corner + Vec2{point[0], point[2]};
}

const dtMeshTile& sole_tile(const dtNavMesh& mesh) {
  return *mesh.getTile(0);
}
dtPolyRef first_ref(const dtNavMesh& mesh) {
  return mesh.getPolyRefBase(&sole_tile(mesh));
}

const dtQueryFilter& walking_costs() {
  static const dtQueryFilter filter = [] {
    dtQueryFilter costs;
    costs.setAreaCost(lawn_ground, lawn_cost);
    return costs;
  }();
  return filter;
}

std::shared_ptr<dtNavMesh> load_mesh(const std::string& data) {
  if (data.empty()) return nullptr;
  // Detour writes its links into the data, so it gets a copy.
  auto* copy = static_cast<unsigned char*>(dtAlloc(data.size(), DT_ALLOC_PERM));
  std::copy(data.begin(), data.end(), copy);
  std::shared_ptr<dtNavMesh> mesh(dtAllocNavMesh(), dtFreeNavMesh);
  if (dtStatusFailed(mesh->init(copy, static_cast<int>(data.size()), DT_TILE_FREE_DATA))) {
    dtFree(copy);
    throw InputError("the city's navmesh is damaged; import its map again");
  }
  return mesh;
}

}  // namespace

Navmesh::Navmesh(const City& city) : city_(city) {
  for (const Tile& tile : city.tiles) {
    meshes_.add(load_mesh(tile.navmesh));
  }
}

std::vector<NavPolygon> Navmesh::polygons_of(TileId tile) const {
  if (mesh_of(tile) == nullptr) return {};
  const dtMeshTile& data = sole_tile(*mesh_of(tile));
  const Vec2 corner = city_.tiles[tile].key.bounds().low;
  std::vector<NavPolygon> polygons;
  for (const dtPoly& source : std::span(data.polys, data.header->polyCount)) {
    NavPolygon& polygon = polygons.emplace_back();
    polygon.is_lawn = source.getArea() == lawn_ground;
    for (const std::size_t vertex : std::span(source.verts, source.vertCount)) {
      polygon.corners.push_back(from_tile(&data.verts[3 * vertex], corner));
    }
    for (int edge = 0; edge < source.vertCount; ++edge) {
      if ((source.neis[edge] & DT_EXT_LINK) != 0) {
        polygon.border_edges.push_back(
            {polygon.corners[edge], polygon.corners[(edge + 1) % source.vertCount]});
      } else if (source.neis[edge] != 0) {
        polygon.neighbours.push_back(static_cast<std::uint16_t>(source.neis[edge] - 1));
      }
    }
  }
  return polygons;
}

NavmeshQuery::NavmeshQuery(const Navmesh& navmesh)
    : navmesh_(navmesh), query_(dtAllocNavMeshQuery(), dtFreeNavMeshQuery) {}

void NavmeshQuery::turn_to(TileId tile) {
  if (tile == tile_) return;
  if (dtStatusFailed(query_->init(navmesh_.mesh_of(tile), most_polygons))) throw std::bad_alloc();
  tile_ = tile;
}

std::vector<Foothold> NavmeshQuery::footholds_near(Vec2 point, float radius) {
  std::vector<Foothold> found;
  const auto search_tile = [&](TileKey key) {
    const TileId tile = navmesh_.city().tile_with(key);
    if (!tile || navmesh_.mesh_of(tile) == nullptr) return;
    turn_to(tile);
    const Vec2 corner = key.bounds().low;
    const Point3 centre = to_tile(point, corner);
    const Point3 reach{radius, 2, radius};
    std::array<dtPolyRef, most_polygons> refs;  // NOLINT(*-member-init): Detour fills it
    int count = 0;
    query_->queryPolygons(centre.data(), reach.data(), &walking_costs(), refs.data(), &count,
                          most_polygons);
    for (const dtPolyRef ref : std::span(refs.data(), count)) {
      Point3 nearest{};
      query_->closestPointOnPolyBoundary(ref, centre.data(), nearest.data());
      const auto polygon = static_cast<std::uint16_t>(ref - first_ref(*navmesh_.mesh_of(tile)));
      const Foothold foothold{from_tile(nearest.data(), corner), {tile, polygon}};
      if (distance(foothold.point, point) <= radius) found.push_back(foothold);
    }
  };

  const Box box = Box::around(point, radius);
  for (int row = TileKey::of(box.low).row; row <= TileKey::of(box.high).row; ++row) {
    for (int column = TileKey::of(box.low).column; column <= TileKey::of(box.high).column;
         ++column) {
      search_tile({row, column});
    }
  }
  std::stable_sort(found.begin(), found.end(), [&](const Foothold& a, const Foothold& b) {
    return distance_squared(a.point, point) < distance_squared(b.point, point);
  });
  return found;
}

std::optional<LocalPath> NavmeshQuery::path(const Foothold& from, const Foothold& to) {
  const TileId tile = from.footing.tile;
  if (tile != to.footing.tile || navmesh_.patch_of(from.footing) != navmesh_.patch_of(to.footing)) {
    return std::nullopt;
  }
  turn_to(tile);
  const dtNavMesh& mesh = *navmesh_.mesh_of(tile);
  const Vec2 corner = navmesh_.city().tiles[tile].key.bounds().low;
  const Point3 start = to_tile(from.point, corner);
  const Point3 end = to_tile(to.point, corner);

  // NOLINTBEGIN(*-member-init): Detour fills them
  std::array<dtPolyRef, most_polygons> corridor;
  std::array<dtPolyRef, most_polygons> entered;
  std::array<Point3, most_polygons> points;
  // NOLINTEND(*-member-init)
  int corridor_size = 0;
  const dtStatus status = query_->findPath(
      first_ref(mesh) + from.footing.polygon, first_ref(mesh) + to.footing.polygon, start.data(),
      end.data(), &walking_costs(), corridor.data(), &corridor_size, most_polygons);
  if (dtStatusFailed(status) || dtStatusDetail(status, DT_PARTIAL_RESULT)) return std::nullopt;
  int count = 0;
  query_->findStraightPath(start.data(), end.data(), corridor.data(), corridor_size,
                           points[0].data(), nullptr, entered.data(), &count, most_polygons,
                           DT_STRAIGHTPATH_AREA_CROSSINGS);

  LocalPath path;
  for (int i = 1; i < count; ++i) {
    unsigned char ground = paved_ground;
    mesh.getPolyArea(entered[i - 1], &ground);
    const Vec2 point = from_tile(points[i].data(), corner);
    path.cost += distance(from_tile(points[i - 1].data(), corner), point) *
                 walking_costs().getAreaCost(ground);
    if (i + 1 < count) path.corners.push_back(point);
  }
  return path;
}

}  // namespace throng::city
