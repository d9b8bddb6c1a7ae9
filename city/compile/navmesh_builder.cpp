#include "city/compile/navmesh_builder.h"

#include <DetourAlloc.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <memory>

#include "base/error.h"
#include "city/routing/navmesh.h"

namespace throng::city {
namespace {

/// Cells beyond the tile's edge, from which Recast learns that the ground goes on.
constexpr int border = 2;
constexpr float cell_height = 0.2F;
constexpr int headroom_in_cells = 10;
constexpr int corners_per_polygon = DT_VERTS_PER_POLYGON;

/// The kind of ground at the centre of each cell. Painting it from the exact polygons, rather than
/// eroding voxels, keeps a thin wall shut and a narrow door open.
class Raster {
 public:
  Raster(TileKey key, float cell_size)
      : cell_size_(cell_size),
        side_(static_cast<int>(std::lround(tile_size / cell_size)) + 2 * border),
        corner_(key.bounds().grown(border * cell_size).low),
        cells_(static_cast<std::size_t>(side_) * side_, RC_NULL_AREA) {}

  int side() const { return side_; }
  std::uint8_t& at(int column, int row) {
    return cells_[static_cast<std::size_t>(row) * side_ + column];
  }

  void fill(const Shape& shape, std::uint8_t kind, auto&& may_paint) {
    std::vector<std::vector<float>> crossings(side_);
    shape.for_each_edge([&](const Segment& edge) {
      const Box box = edge.bounds();
      for (int row = row_from(box.low.y); row < row_from(box.high.y); ++row) {
        crossings[row].push_back(
            edge.at((centre(0, row).y - edge.from.y) / (edge.to.y - edge.from.y)).x);
      }
    });
    for (int row = 0; row < side_; ++row) {
      std::vector<float>& xs = crossings[row];
      std::sort(xs.begin(), xs.end());
      for (std::size_t i = 1; i < xs.size(); i += 2) {
        for (int column = column_from(xs[i - 1]); column < column_from(xs[i]); ++column) {
          if (may_paint(at(column, row))) at(column, row) = kind;
        }
      }
    }
  }

  /// Repaints the ground within `reach` of a shape's boundary.
  void outline(const Shape& shape, float reach, std::uint8_t kind) {
    constexpr float spacing = 0.5F;
    shape.for_each_edge([&](const Segment& edge) {
      for_each_sample(edge, spacing, [&](Vec2 sample) {
        const Box box = Box::around(sample, reach + spacing / 2);
        for (int row = row_from(box.low.y); row < row_from(box.high.y); ++row) {
          for (int column = column_from(box.low.x); column < column_from(box.high.x); ++column) {
            std::uint8_t& cell = at(column, row);
            if (cell != RC_NULL_AREA && edge.distance_to(centre(column, row)) < reach) cell = kind;
          }
        }
      });
    });
  }

 private:
  Vec2 centre(int column, int row) const {
    return corner_ +
           Vec2{static_cast<float>(column) + 0.5F, static_cast<float>(row) + 0.5F} * cell_size_;
  }
  /// The first column or row whose centre is at or beyond a coordinate.
  int column_from(float x) const { return index_from(x - corner_.x); }
  int row_from(float y) const { return index_from(y - corner_.y); }
  int index_from(float offset) const {
    return std::clamp(-floor_to_int(0.5F - offset / cell_size_), 0, side_);
  }

  float cell_size_;
  int side_;
  Vec2 corner_;
  std::vector<std::uint8_t> cells_;
};

Raster paint(TileKey key, const TileGround& ground, float cell_size) {
  // Enough to keep every corner of a cell on the floor, and no more, so that doors stay open.
  const float wall_margin = 0.15F + cell_size / 2;
  constexpr float verge_margin = 0.3F;
  Raster raster(key, cell_size);
  raster.fill(ground.floor, paved_ground, [](std::uint8_t) { return true; });
  raster.fill(ground.lawn, lawn_ground, [](std::uint8_t cell) { return cell != RC_NULL_AREA; });
  raster.outline(ground.lawn, verge_margin, lawn_ground);
  raster.outline(ground.floor, wall_margin, RC_NULL_AREA);
  return raster;
}

bool is_featureless(TileKey key, const TileGround& ground) {
  const Box box = key.bounds().grown(tile_margin / 2);
  bool has_edge = false;
  for (const Shape* shape : {&ground.floor, &ground.lawn}) {
    shape->for_each_edge([&](const Segment& edge) { has_edge = has_edge || clip(edge, box); });
  }
  return !has_edge;
}

void require(bool has_worked, TileKey key) {
  const Vec2 centre = key.bounds().centre();
  if (!has_worked)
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

template <class T>
auto owned(T* object, void (*release)(T*)) {
  return std::unique_ptr<T, void (*)(T*)>(object, release);
}

}  // namespace

std::string build_navmesh(TileKey key, const TileGround& ground, float cell_size) {
  constexpr float open_ground_cell_size = 0.8F;
  if (is_featureless(key, ground)) cell_size = open_ground_cell_size;
  Raster raster = paint(key, ground, cell_size);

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
      const std::uint8_t kind = raster.at(column, row);
      if (kind != RC_NULL_AREA)
        require(rcAddSpan(&context, *field, column, row, 0, 1, kind, 1), key);
    }
  }

  const auto cells_in = [&](float square_metres) {
    return static_cast<int>(square_metres / square(cell_size));
  };
  constexpr float smallest_island = 0.1F;
  constexpr float smallest_region = 40;
  constexpr float edge_error_in_cells = 1;
  const auto compact = owned(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
  const auto contours = owned(rcAllocContourSet(), rcFreeContourSet);
  const auto mesh = owned(rcAllocPolyMesh(), rcFreePolyMesh);
  require(rcBuildCompactHeightfield(&context, headroom_in_cells, 1, *field, *compact), key);
  if (compact->spanCount == 0) return {};
  require(rcBuildDistanceField(&context, *compact) &&
              rcBuildRegions(&context, *compact, border, cells_in(smallest_island),
                             cells_in(smallest_region)) &&
              rcBuildContours(&context, *compact, edge_error_in_cells, 0, *contours),
          key);
  if (contours->nconts == 0) return {};
  require(rcBuildPolyMesh(&context, *contours, corners_per_polygon, *mesh), key);
  return mesh->npolys == 0 ? std::string() : detour_data(key, *mesh);
}

}  // namespace throng::city
