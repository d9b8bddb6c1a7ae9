#include "city/mesh/builder/navmesh_builder.h"

#include <DetourAlloc.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <cstring>
#include <memory>
#include <optional>

#include "base/error.h"

namespace throng::city {
namespace {

constexpr int border = tile_raster_border;
constexpr float cell_height = 0.2F;
constexpr int headroom_in_cells = 10;
constexpr int corners_per_polygon = DT_VERTS_PER_POLYGON;

/// Returns an empty string on failure.
std::string detour_data(rcPolyMesh& mesh) {
  if (mesh.npolys >= DT_EXT_LINK) return "";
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
  if (!dtCreateNavMeshData(&params, &data, &size)) return "";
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

/// Recast's time for a contour grows with the cube of its corners. This is about 0.2 s of it.
bool is_too_intricate(const rcContourSet& contours) {
  constexpr double max_work = 400.0 * 400 * 400;
  double work = 0;
  for (const rcContour& contour : std::span(contours.conts, contours.nconts)) {
    const double corners = contour.nverts;
    work += corners * corners * corners;
  }
  return work > max_work;
}

/// Cuts the regions into connected pieces of small squares, which bounds the corners of a contour.
/// Returns false if there are too many pieces for Recast.
bool split_regions(rcCompactHeightfield& field) {
  constexpr int square_side = 32;
  const int cell_count = field.width * field.height;
  // A cell has at most one span, because the raster is flat.
  const auto region_at = [&](int cell) -> std::uint16_t {
    return field.cells[cell].count == 0 ? 0 : field.spans[field.cells[cell].index].reg;
  };
  const auto square_of = [&](int cell) {
    return std::pair{(cell % field.width - border) / square_side,
                     (cell / field.width - border) / square_side};
  };
  std::vector<std::uint16_t> pieces(cell_count);
  field.maxRegions = 0;
  for (int seed = 0; seed < cell_count; ++seed) {
    const std::uint16_t region = region_at(seed);
    if (pieces[seed] != 0 || region == 0 || (region & RC_BORDER_REG) != 0) continue;
    if (++field.maxRegions == RC_BORDER_REG) return false;
    pieces[seed] = field.maxRegions;
    for (std::vector<int> open{seed}; !open.empty();) {
      const int cell = open.back();
      open.pop_back();
      // The border's own regions surround all others, so every neighbour exists.
      for (const int next : {cell - 1, cell + 1, cell - field.width, cell + field.width}) {
        if (pieces[next] != 0 || region_at(next) != region || square_of(next) != square_of(seed))
          continue;
        pieces[next] = field.maxRegions;
        open.push_back(next);
      }
    }
  }
  for (int cell = 0; cell < cell_count; ++cell) {
    if (pieces[cell] != 0) field.spans[field.cells[cell].index].reg = pieces[cell];
  }
  return true;
}

// Recast drops a region of one cell, which can be all that links two others. The next two functions
// give such a cell a companion.

/// A way that runs through a tile's corner may have only the corner cell in that tile.
GroundTags cell_with_corners_widened(const GroundRaster& raster, int column, int row) {
  const int last = raster.side() - 1 - border;
  const GroundTags own = raster.cell(column, row);
  if (own != 0 || (row != border && row != last)) return own;
  if (column != border + 1 && column != last - 1) return 0;
  const int corner = column == border + 1 ? border : last;
  return raster.cell(corner, row == border ? row + 1 : row - 1) == 0 ? raster.cell(corner, row) : 0;
}

/// Joins each speck to a neighbouring region of similar ground. Slivers between two kinds of paving
/// leave chains of specks, which would also become holes and islands.
void merge_specks(rcCompactHeightfield& field, std::span<const GroundTags> tags_by_area) {
  constexpr int max_speck_cells = 10;
  constexpr GroundTags similar = tag::sidewalk | tag::crossing | tag::street | tag::square |
                                 tag::open | tag::lawn | tag::narrow;
  struct RegionCells {
    int cells = 0;
    GroundTags tags = 0;
    /// A span of the region that this one joins.
    std::optional<unsigned> host;
    bool is_host = false;
  };
  std::vector<RegionCells> regions(field.maxRegions + 1);
  // A cell has at most one span, because the raster is flat.
  const auto region_at = [&](int cell) -> RegionCells* {
    const int id = field.cells[cell].count == 0 ? 0 : field.spans[field.cells[cell].index].reg;
    return id == 0 || (id & RC_BORDER_REG) != 0 ? nullptr : &regions[id];
  };
  const auto for_each_cell = [&](const auto& visit) {
    for (int cell = 0; cell < field.width * field.height; ++cell) {
      if (RegionCells* region = region_at(cell)) visit(cell, field.cells[cell].index, *region);
    }
  };
  for_each_cell([&](int, unsigned span, RegionCells& region) {
    ++region.cells;
    region.tags = tags_by_area[field.areas[span] - 1];
  });
  for_each_cell([&](int cell, unsigned, RegionCells& speck) {
    if (speck.cells > max_speck_cells || speck.is_host) return;
    const GroundTags ignored = similar | (speck.cells == 1 ? tag::slit : 0);
    for (const int next : {cell - 1, cell + 1, cell - field.width, cell + field.width}) {
      RegionCells* other = region_at(next);
      if (speck.host || other == nullptr || other->host || other == &speck ||
          (other->cells <= max_speck_cells && speck.cells > 1) ||
          ((other->tags ^ speck.tags) & ~ignored) != 0)
        continue;
      speck.host = unsigned{field.cells[next].index};
      other->is_host = true;
    }
  });
  for_each_cell([&](int, unsigned span, const RegionCells& speck) {
    if (!speck.host) return;
    field.spans[span].reg = field.spans[*speck.host].reg;
    field.areas[span] = field.areas[*speck.host];
  });
}

/// Whether a region has been simplified away.
bool lacks_a_region(const rcContourSet& contours, const rcCompactHeightfield& field) {
  std::vector<bool> is_traced(field.maxRegions + 1);
  for (const rcContour& contour : std::span(contours.conts, contours.nconts)) {
    is_traced[contour.reg] = true;
  }
  return std::ranges::any_of(std::span(field.spans, field.spanCount), [&](const auto& span) {
    return span.reg != 0 && (span.reg & RC_BORDER_REG) == 0 && !is_traced[span.reg];
  });
}

/// Recast only warns of a contour that it cannot use, and goes on without part of the ground.
class WatchedContext : public rcContext {
 public:
  bool has_lost_ground = false;

 private:
  void doLog(rcLogCategory category, const char* message, int /*length*/) override {
    const bool is_about_memory = std::strstr(message, "Expanding") != nullptr;
    has_lost_ground = has_lost_ground || (category != RC_LOG_PROGRESS && !is_about_memory);
  }
};

template <class T>
auto owned(T* object, void (*release)(T*)) {
  return std::unique_ptr<T, void (*)(T*)>(object, release);
}

}  // namespace

TileMesh build_navmesh(const Tile& tile, const Atlas& atlas, const Overlay& overlay) {
  const auto require = [centre = tile.key.bounds().centre()](bool succeeded) {
    if (!succeeded)
      throw Failure("cannot build the navmesh near x={:.0f}, y={:.0f}", centre.x, centre.y);
  };
  const GroundRaster raster = rasterise(tile, atlas, overlay);
  const float cell_size = raster.cell_size();
  TileMesh result;

  WatchedContext context;
  const float overhang = border * cell_size;
  const std::array low{-overhang, 0.0F, -overhang};
  const std::array high{tile_size + overhang, 1.0F, tile_size + overhang};
  const auto field = owned(rcAllocHeightfield(), rcFreeHeightField);
  require(rcCreateHeightfield(&context, *field, raster.side(), raster.side(), low.data(),
                              high.data(), cell_size, cell_height));
  for (int row = 0; row < raster.side(); ++row) {
    for (int column = 0; column < raster.side(); ++column) {
      const GroundTags tags = cell_with_corners_widened(raster, column, row);
      if (tags != 0)
        require(rcAddSpan(&context, *field, column, row, 0, 1, area_for(tags, result.tags), 1));
    }
  }

  const auto cells_in = [&](float square_metres) {
    return static_cast<int>(square_metres / square(cell_size));
  };
  constexpr float min_island_area = 0.1F;
  constexpr float min_region_area = 40;
  const auto compact = owned(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
  require(rcBuildCompactHeightfield(&context, headroom_in_cells, 1, *field, *compact));
  if (compact->spanCount == 0) return {};
  require(rcBuildDistanceField(&context, *compact));
  // If every cell touches an edge, as in a lone narrow path, the watershed would not start.
  compact->maxDistance = std::max<std::uint16_t>(compact->maxDistance, 1);
  require(rcBuildRegions(&context, *compact, border, cells_in(min_island_area),
                         cells_in(min_region_area)));

  // The two sides of a thin region can cross when they are simplified. Small regions cross less
  // often, and those that follow their cells never do.
  struct Attempt {
    bool splits_regions;
    float edge_error_in_cells;
  };
  // With an error of a whole cell, a single row of cells along the tile's border vanishes.
  constexpr std::array<Attempt, 4> attempts{
      {{false, 1}, {false, 0.99F}, {true, 0.99F}, {false, 0.4F}}};
  for (const Attempt& attempt : attempts) {
    context.has_lost_ground = false;
    if (attempt.splits_regions) require(split_regions(*compact));
    merge_specks(*compact, result.tags);
    const auto contours = owned(rcAllocContourSet(), rcFreeContourSet);
    require(rcBuildContours(&context, *compact, attempt.edge_error_in_cells, 0, *contours));
    if (&attempt == &attempts[0] && lacks_a_region(*contours, *compact)) continue;
    if (&attempt <= &attempts[1] && is_too_intricate(*contours)) continue;
    if (contours->nconts == 0) return {};
    const auto mesh = owned(rcAllocPolyMesh(), rcFreePolyMesh);
    const bool is_built = rcBuildPolyMesh(&context, *contours, corners_per_polygon, *mesh);
    if (is_built && mesh->npolys == 0) return {};
    // If the finest mesh is too large for Detour, the one before must do.
    if (std::string data = is_built ? detour_data(*mesh) : ""; !data.empty())
      result.data = std::move(data);
    if (!context.has_lost_ground) break;
  }
  require(!result.data.empty());
  return result;
}

}  // namespace throng::city
