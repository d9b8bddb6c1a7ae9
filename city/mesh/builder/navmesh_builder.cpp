#include "city/mesh/builder/navmesh_builder.h"

#include <DetourAlloc.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <memory>

#include "base/error.h"
#include "city/mesh/builder/tile_raster.h"

namespace throng::city {
namespace {

constexpr int border = TileRaster::border;
constexpr float cell_height = 0.2F;
constexpr int headroom_in_cells = 10;
constexpr int corners_per_polygon = DT_VERTS_PER_POLYGON;

void require(bool succeeded, TileKey key) {
  const Vec2 centre = key.bounds().centre();
  if (!succeeded)
    throw Failure("cannot build the navmesh near x={:.0f}, y={:.0f}", centre.x, centre.y);
}

std::string detour_data(TileKey key, rcPolyMesh& mesh) {
  std::fill_n(mesh.flags, mesh.npolys, 1);
  dtNavMeshCreateParams params{};
  params.verts = mesh.verts;
  params.vertCount = mesh.nverts;
  params.polys = mesh.polys;
  params.polyAreas = mesh.areas;
  params.polyFlags = mesh.flags;
  params.polyCount = mesh.npolys;
  params.nvp = mesh.nvp;
  std::copy_n(mesh.bmin, 3, params.bmin);
  std::copy_n(mesh.bmax, 3, params.bmax);
  params.cs = mesh.cs;
  params.ch = mesh.ch;
  params.walkableHeight = headroom_in_cells * cell_height;
  params.walkableClimb = 2 * cell_height;
  params.buildBvTree = true;

  unsigned char* data = nullptr;
  int size = 0;
  require(dtCreateNavMeshData(&params, &data, &size), key);
  const std::unique_ptr<unsigned char, decltype(&dtFree)> owner(data, dtFree);
  return {data, data + size};
}

/// Returns Recast's area id for those tags, and appends them to `listed` if they are new.
std::uint8_t area_for(GroundTags tags, std::vector<GroundTags>& listed) {
  auto found = std::find(listed.begin(), listed.end(), tags);
  if (found == listed.end() && listed.size() + 1 == RC_WALKABLE_AREA) {
    // Recast has run out of area ids, so the last area gets these tags as well.
    *--found |= tags;
  } else if (found == listed.end()) {
    found = listed.insert(found, tags);
  }
  return static_cast<std::uint8_t>(found - listed.begin() + 1);
}

template <class T>
auto owned(T* object, void (*release)(T*)) {
  return std::unique_ptr<T, void (*)(T*)>(object, release);
}

}  // namespace

TileMesh build_navmesh(const Tile& tile, const Atlas& atlas) {
  const TileKey key = tile.key;
  const TileRaster raster(tile, atlas);
  const float cell_size = raster.cell_size();
  TileMesh result;

  rcContext context(false);
  const float overhang = border * cell_size;
  const std::array low{-overhang, 0.0F, -overhang};
  const std::array high{tile_size + overhang, 1.0F, tile_size + overhang};
  const auto field = owned(rcAllocHeightfield(), rcFreeHeightField);
  require(rcCreateHeightfield(&context, *field, raster.side(), raster.side(), low.data(),
                              high.data(), cell_size, cell_height),
          key);
  for (int row = 0; row < raster.side(); ++row) {
    for (int column = 0; column < raster.side(); ++column) {
      const GroundTags tags = raster.at(column, row);
      if (tags != 0)
        require(rcAddSpan(&context, *field, column, row, 0, 1, area_for(tags, result.tags), 1),
                key);
    }
  }

  const auto cells_in = [&](float square_metres) {
    return static_cast<int>(square_metres / square(cell_size));
  };
  constexpr float min_island_area = 0.1F;
  constexpr float min_region_area = 40;
  constexpr float edge_error_in_cells = 1;
  const auto compact = owned(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
  const auto contours = owned(rcAllocContourSet(), rcFreeContourSet);
  const auto mesh = owned(rcAllocPolyMesh(), rcFreePolyMesh);
  require(rcBuildCompactHeightfield(&context, headroom_in_cells, 1, *field, *compact), key);
  if (compact->spanCount == 0) return {};
  require(rcBuildDistanceField(&context, *compact) &&
              rcBuildRegions(&context, *compact, border, cells_in(min_island_area),
                             cells_in(min_region_area)) &&
              rcBuildContours(&context, *compact, edge_error_in_cells, 0, *contours),
          key);
  if (contours->nconts == 0) return {};
  require(rcBuildPolyMesh(&context, *contours, corners_per_polygon, *mesh), key);
  if (mesh->npolys > 0) result.data = detour_data(key, *mesh);
  return result;
}

}  // namespace throng::city
