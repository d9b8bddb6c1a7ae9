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

std::vector<TileId> Navmesh::all_tiles() const {
  std::vector<TileId> all;
  all.reserve(tiles_.size());
  for (const TileId tile : tiles_.ids()) {
    all.push_back(tile);
  }
  return all;
}

GroundTags Navmesh::tags_at(PolygonRef polygon_ref) const {
  const auto [tile, polygon] = polygon_ref;
  return tags_of(tile)[only_tile(*mesh_of(tile)).polys[polygon].getArea() - 1];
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
  constexpr float narrow_weight = 3;
  constexpr float slit_weight = 50;
  // Somebody who needs a step-free route does not leave closed ground by steps or a stile either.
  if ((tags & (tag::not_step_free | tag::steps)) != 0 && weights_[tag::steps_bit] == infinity)
    return (tags & tag::closed) != 0 ? forbidden * forbidden : forbidden;
  float cost = scale_ * ((tags & tag::slit) != 0     ? slit_weight
                         : (tags & tag::narrow) != 0 ? narrow_weight
                                                     : 1);
  for (tags &= tag::named; tags != 0; tags &= tags - 1) {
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
  corner_ = navmesh_.city().tiles[tile].key.bounds().low;
  first_ref_ = mesh.getPolyRefBase(&only_tile(mesh));
}

std::vector<NavPoint> NavmeshQuery::nav_points_near(Position at, float radius) {
  std::vector<NavPoint> found;
  const dtQueryFilter any_ground;
  for (const TileId tile : navmesh_.city().tiles_over(Box::around(at.point, radius), at.level)) {
    if (navmesh_.mesh_of(tile) == nullptr) continue;
    select_tile(tile);
    const Point3 centre = to_tile(at.point, corner_);
    const Point3 reach{radius, 2, radius};
    std::array<dtPolyRef, max_polygons> refs;  // NOLINT(*-member-init): Detour fills it
    int count = 0;
    query_->queryPolygons(centre.data(), reach.data(), &any_ground, refs.data(), &count,
                          max_polygons);
    for (const dtPolyRef ref : std::span(refs.data(), count)) {
      Point3 nearest{};
      query_->closestPointOnPolyBoundary(ref, centre.data(), nearest.data());
      const auto polygon = static_cast<std::uint16_t>(ref - first_ref_);
      const NavPoint nav_point{from_tile(nearest.data(), corner_), {tile, polygon}};
      if (distance(nav_point.point, at.point) <= radius) found.push_back(nav_point);
    }
  }
  const auto separation = [&](const NavPoint& to) { return distance_squared(to.point, at.point); };
  std::ranges::stable_sort(found, {}, separation);
  return found;
}

std::optional<LocalPath> NavmeshQuery::path(const NavPoint& from, const NavPoint& to,
                                            const GroundCosts& costs) {
  select_tile(from.polygon_ref.tile);
  const dtQueryFilter filter = filter_for(navmesh_.tags_of(tile_), costs);
  Corridor corridor;  // NOLINT(*-member-init): Detour fills it
  int size = 0;
  const dtStatus status =
      query_->findPath(first_ref_ + from.polygon_ref.polygon, first_ref_ + to.polygon_ref.polygon,
                       to_tile(from.point, corner_).data(), to_tile(to.point, corner_).data(),
                       &filter, corridor.data(), &size, max_polygons);
  if (dtStatusFailed(status) || dtStatusDetail(status, DT_PARTIAL_RESULT)) return std::nullopt;
  return straighten(from.point, to.point, std::span(corridor).first(size), costs);
}

void NavmeshQuery::flood(const NavPoint& from, const GroundCosts& costs) {
  select_tile(from.polygon_ref.tile);
  flooded_from_ = from.point;
  const dtQueryFilter filter = filter_for(navmesh_.tags_of(tile_), costs);
  int listed = 0;
  query_->findPolysAroundCircle(first_ref_ + from.polygon_ref.polygon,
                                to_tile(from.point, corner_).data(), 2 * tile_size, &filter,
                                nullptr, nullptr, nullptr, &listed, 0);
}

std::optional<LocalPath> NavmeshQuery::path_from_flood(const NavPoint& to,
                                                       const GroundCosts& costs) {
  Corridor corridor;  // NOLINT(*-member-init): Detour fills it
  int size = 0;
  const dtPolyRef end = first_ref_ + to.polygon_ref.polygon;
  if (dtStatusFailed(query_->getPathFromDijkstraSearch(end, corridor.data(), &size, max_polygons)))
    return std::nullopt;
  return straighten(flooded_from_, to.point, std::span(corridor).first(size), costs);
}

LocalPath NavmeshQuery::path_through(std::span<const std::uint16_t> polygons, Vec2 to,
                                     const GroundCosts& costs) {
  std::vector<dtPolyRef> corridor(polygons.begin(), polygons.end());
  for (dtPolyRef& polygon : corridor) {
    polygon += first_ref_;
  }
  return straighten(flooded_from_, to, corridor, costs);
}

LocalPath NavmeshQuery::straighten(Vec2 from, Vec2 to, std::span<const dtPolyRef> corridor,
                                   const GroundCosts& costs) {
  // NOLINTBEGIN(*-member-init): Detour fills them
  Corridor entered;
  std::array<Point3, max_polygons> straight;
  // NOLINTEND(*-member-init)
  int count = 0;
  query_->findStraightPath(to_tile(from, corner_).data(), to_tile(to, corner_).data(),
                           corridor.data(), static_cast<int>(corridor.size()), straight[0].data(),
                           nullptr, entered.data(), &count, max_polygons,
                           DT_STRAIGHTPATH_AREA_CROSSINGS);

  points_.clear();
  costs_.clear();
  for (int i = 0; i < count; ++i) {
    points_.push_back(from_tile(straight[i].data(), corner_));
    // Detour reports no polygon for the last point, or for a point that it merges with the last.
    const dtPolyRef ref = entered[i] != 0 ? entered[i] : corridor.back();
    const auto polygon = static_cast<std::uint16_t>(ref - first_ref_);
    if (i + 1 < count) costs_.push_back(costs.of(navmesh_.tags_at({tile_, polygon})));
  }
  return weighted_path(points_, costs_);
}

}  // namespace throng::city
