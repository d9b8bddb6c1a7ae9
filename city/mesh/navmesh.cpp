#include "city/mesh/navmesh.h"

#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>

#include <bit>

#include "base/error.h"

namespace throng::city {
namespace {

/// No path across a tile passes this many polygons.
constexpr int max_polygons = 1024;

/// Detour's axes are east, up and north, measured from the tile's corner.
using Point3 = std::array<float, 3>;

Point3 to_tile(Vec2 point, Vec2 corner) {
  return {point.x - corner.x, 0, point.y - corner.y};
}
Vec2 from_tile(const float* point, Vec2 corner) {
  return corner + Vec2{point[0], point[2]};
}

const dtMeshTile& only_tile(const dtNavMesh& mesh) {
  return *mesh.getTile(0);
}
dtPolyRef first_ref(const dtNavMesh& mesh) {
  return mesh.getPolyRefBase(&only_tile(mesh));
}

using Corridor = std::array<dtPolyRef, max_polygons>;

dtQueryFilter filter_for(std::span<const GroundTags> tags_by_area, const GroundCosts& costs) {
  dtQueryFilter filter;
  int area = 0;
  for (const GroundTags tags : tags_by_area) {
    filter.setAreaCost(++area, costs.of(tags));
  }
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

/// `costs` holds the cost per metre of each segment between consecutive `points`.
LocalPath weighted_path(std::span<const Vec2> points, std::span<const float> costs) {
  LocalPath path;
  float total = 0;
  float previous = 0;
  for (std::size_t i = 0; i < costs.size(); ++i) {
    const float piece = distance(points[i], points[i + 1]);
    if (piece < 0.001F) continue;
    total += piece * costs[i];
    if (previous != 0) {
      const bool is_forbidden = costs[i] >= GroundCosts::forbidden;
      if (is_forbidden != (previous >= GroundCosts::forbidden))
        path.cost[is_forbidden ? 0 : 1] = infinity;
      const Vec2 last = path.corners.empty() ? points[0] : path.corners.back();
      const bool is_a_turn = Segment{last, points[i + 1]}.distance_to(points[i]) > 0.005F;
      if (is_a_turn || GroundCosts::differ_sharply(previous, costs[i]))
        path.corners.push_back(points[i]);
    }
    previous = costs[i];
  }
  path.cost = {path.cost[0] + total, path.cost[1] + total};
  return path;
}

}  // namespace

Navmesh::Navmesh(const City& city) : city_(city) {
  for (const Tile& tile : city.tiles) {
    tiles_.add({load_mesh(tile.mesh.data), tile.mesh.tags});
  }
}

void Navmesh::replace(TileId tile, const TileMesh& mesh) {
  tiles_[tile] = {load_mesh(mesh.data), mesh.tags};
}

GroundTags Navmesh::tags_at(PolygonRef polygon_ref) const {
  return tags_of(
      polygon_ref
          .tile)[only_tile(*mesh_of(polygon_ref.tile)).polys[polygon_ref.polygon].getArea() - 1];
}

std::vector<NavPolygon> Navmesh::polygons_of(TileId tile) const {
  if (mesh_of(tile) == nullptr) return {};
  const dtMeshTile& data = only_tile(*mesh_of(tile));
  const Vec2 corner = city_.tiles[tile].key.bounds().low;
  std::vector<NavPolygon> polygons;
  polygons.reserve(data.header->polyCount);
  for (const dtPoly& source : std::span(data.polys, data.header->polyCount)) {
    const auto vertex = [&](int index) {
      return from_tile(&data.verts[3 * source.verts[index % source.vertCount]], corner);
    };
    NavPolygon& polygon = polygons.emplace_back();
    polygon.tags = tags_of(tile)[source.getArea() - 1];
    polygon.edges.reserve(source.vertCount);
    for (int index = 0; index < source.vertCount; ++index) {
      NavPolygon::Edge& edge = polygon.edges.emplace_back();
      edge.line = {vertex(index), vertex(index + 1)};
      edge.is_on_border = (source.neis[index] & DT_EXT_LINK) != 0;
      if (!edge.is_on_border && source.neis[index] != 0) edge.neighbour = source.neis[index] - 1;
      polygon.area += std::abs(cross(edge.line.from - vertex(0), edge.line.to - vertex(0))) / 2;
    }
  }
  return polygons;
}

GroundCosts::GroundCosts(const std::vector<float>& weights, GroundTags in_use) : weights_(weights) {
  for (std::size_t bit = 0; bit < weights.size(); ++bit) {
    if ((in_use >> bit & 1) != 0 && weights[bit] < 1) scale_ /= weights[bit];
  }
}

float GroundCosts::of(GroundTags tags) const {
  float cost = scale_;
  for (; tags != 0; tags &= tags - 1) {
    cost *= weights_[std::countr_zero(tags)];
  }
  return cost == infinity ? forbidden : std::min(cost, forbidden / 2);
}

NavmeshQuery::NavmeshQuery(const Navmesh& navmesh)
    : navmesh_(navmesh), query_(dtAllocNavMeshQuery(), dtFreeNavMeshQuery) {}

void NavmeshQuery::select_tile(TileId tile) {
  if (tile == tile_) return;
  // With a search node for every polygon, Detour cannot run out of nodes.
  const dtNavMesh& mesh = *navmesh_.mesh_of(tile);
  const int nodes = std::max(max_polygons, only_tile(mesh).header->polyCount);
  if (dtStatusFailed(query_->init(&mesh, nodes))) throw std::bad_alloc();
  tile_ = tile;
}

std::vector<NavPoint> NavmeshQuery::nav_points_near(Position at, float radius) {
  std::vector<NavPoint> found;
  const dtQueryFilter any_ground;
  for (const TileKey key : TileKey::over(Box::around(at.point, radius), at.level)) {
    const TileId tile = navmesh_.city().find_tile(key);
    if (!tile || navmesh_.mesh_of(tile) == nullptr) continue;
    select_tile(tile);
    const Vec2 corner = key.bounds().low;
    const Point3 centre = to_tile(at.point, corner);
    const Point3 reach{radius, 2, radius};
    std::array<dtPolyRef, max_polygons> refs;  // NOLINT(*-member-init): Detour fills it
    int count = 0;
    query_->queryPolygons(centre.data(), reach.data(), &any_ground, refs.data(), &count,
                          max_polygons);
    for (const dtPolyRef ref : std::span(refs.data(), count)) {
      Point3 nearest{};
      query_->closestPointOnPolyBoundary(ref, centre.data(), nearest.data());
      const auto polygon = static_cast<std::uint16_t>(ref - first_ref(*navmesh_.mesh_of(tile)));
      const NavPoint nav_point{from_tile(nearest.data(), corner), {tile, polygon}};
      if (distance(nav_point.point, at.point) <= radius) found.push_back(nav_point);
    }
  }
  std::stable_sort(found.begin(), found.end(), [&](const NavPoint& a, const NavPoint& b) {
    return distance_squared(a.point, at.point) < distance_squared(b.point, at.point);
  });
  return found;
}

std::optional<LocalPath> NavmeshQuery::path(const NavPoint& from, const NavPoint& to,
                                            const GroundCosts& costs) {
  select_tile(from.polygon_ref.tile);
  const dtPolyRef first = first_ref(*navmesh_.mesh_of(tile_));
  const Vec2 corner = navmesh_.city().tiles[tile_].key.bounds().low;
  const dtQueryFilter filter = filter_for(navmesh_.tags_of(tile_), costs);
  Corridor corridor;  // NOLINT(*-member-init): Detour fills it
  int size = 0;
  const dtStatus status =
      query_->findPath(first + from.polygon_ref.polygon, first + to.polygon_ref.polygon,
                       to_tile(from.point, corner).data(), to_tile(to.point, corner).data(),
                       &filter, corridor.data(), &size, max_polygons);
  if (dtStatusFailed(status) || dtStatusDetail(status, DT_PARTIAL_RESULT)) return std::nullopt;
  return straighten(from.point, to.point, std::span(corridor).first(size), costs);
}

void NavmeshQuery::flood(const NavPoint& from, const GroundCosts& costs) {
  select_tile(from.polygon_ref.tile);
  flooded_from_ = from.point;
  const dtQueryFilter filter = filter_for(navmesh_.tags_of(tile_), costs);
  int listed = 0;
  query_->findPolysAroundCircle(
      first_ref(*navmesh_.mesh_of(tile_)) + from.polygon_ref.polygon,
      to_tile(from.point, navmesh_.city().tiles[tile_].key.bounds().low).data(), 2 * tile_size,
      &filter, nullptr, nullptr, nullptr, &listed, 0);
}

std::optional<LocalPath> NavmeshQuery::path_from_flood(const NavPoint& to,
                                                       const GroundCosts& costs) {
  Corridor corridor;  // NOLINT(*-member-init): Detour fills it
  int size = 0;
  const dtPolyRef end = first_ref(*navmesh_.mesh_of(tile_)) + to.polygon_ref.polygon;
  if (dtStatusFailed(query_->getPathFromDijkstraSearch(end, corridor.data(), &size, max_polygons)))
    return std::nullopt;
  return straighten(flooded_from_, to.point, std::span(corridor).first(size), costs);
}

LocalPath NavmeshQuery::path_through(std::span<const std::uint16_t> polygons, Vec2 to,
                                     const GroundCosts& costs) {
  std::vector<dtPolyRef> corridor(polygons.begin(), polygons.end());
  for (dtPolyRef& polygon : corridor) {
    polygon += first_ref(*navmesh_.mesh_of(tile_));
  }
  return straighten(flooded_from_, to, corridor, costs);
}

LocalPath NavmeshQuery::straighten(Vec2 from, Vec2 to, std::span<const dtPolyRef> corridor,
                                   const GroundCosts& costs) {
  const dtNavMesh& mesh = *navmesh_.mesh_of(tile_);
  const Vec2 corner = navmesh_.city().tiles[tile_].key.bounds().low;
  // NOLINTBEGIN(*-member-init): Detour fills them
  Corridor entered;
  std::array<Point3, max_polygons> straight;
  // NOLINTEND(*-member-init)
  int count = 0;
  query_->findStraightPath(to_tile(from, corner).data(), to_tile(to, corner).data(),
                           corridor.data(), static_cast<int>(corridor.size()), straight[0].data(),
                           nullptr, entered.data(), &count, max_polygons,
                           DT_STRAIGHTPATH_AREA_CROSSINGS);

  points_.clear();
  costs_.clear();
  for (int i = 0; i < count; ++i) {
    points_.push_back(from_tile(straight[i].data(), corner));
    // Detour reports no polygon for the last point, or for a point that it merges with the last.
    const dtPoly& polygon =
        only_tile(mesh).polys[(entered[i] != 0 ? entered[i] : corridor.back()) - first_ref(mesh)];
    if (i + 1 < count) costs_.push_back(costs.of(navmesh_.tags_of(tile_)[polygon.getArea() - 1]));
  }
  return weighted_path(points_, costs_);
}

}  // namespace throng::city
