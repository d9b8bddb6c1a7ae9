#include "city/mesh/builder/navmesh_builder.h"

#include <DetourAlloc.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <memory>
#include <span>

#include "base/error.h"

namespace throng::city {
namespace {

/// The number of extra cells on each side of a tile, which show Recast that the ground goes on.
constexpr int border = 2;
constexpr float cell_height = 0.2F;
constexpr int headroom_in_cells = 10;
constexpr int corners_per_polygon = DT_VERTS_PER_POLYGON;

constexpr float map_cell_size = 0.2F;
constexpr float authored_cell_size = 0.1F;
constexpr float featureless_cell_size = 0.8F;

/// Ground farther than this from a wall is `open`. The value must be less than `tile_margin`.
constexpr float open_ground_distance = 2.5F;

constexpr float max_crack_width = 0.6F;

/// Walkable ground for which this returns zero counts as a sidewalk.
GroundTags tags_of(AreaKind leaf, bool is_authored) {
  switch (leaf) {
    case AreaKind::park: return tag::lawn;
    case AreaKind::square: return tag::square | tag::open;
    case AreaKind::shared_street: return tag::street;
    case AreaKind::steps: return tag::steps;
    case AreaKind::crossing: return tag::crossing;
    case AreaKind::room:
    case AreaKind::walking_area: return is_authored ? tag::sidewalk | tag::open : 0;
    default: return 0;
  }
}

struct Layer {
  const Shape* shape = nullptr;
  GroundTags tags = 0;
};

/// Everything that a tile's mesh depends on lies in this box.
Box surroundings_of(const Tile& tile) {
  return tile.key.bounds().grown(open_ground_distance);
}

/// An obstacle is a layer without tags. The layers give the same raster in any order.
std::vector<Layer> edits_on(const Tile& tile, const Overlay& overlay) {
  const Box box = surroundings_of(tile);
  std::vector<Layer> layers;
  overlay.any_patch_in(box, tile.key.level, [&](const CityEdit& edit, const Patch& patch) {
    if (touches(patch.shape, box))
      layers.push_back(
          {&patch.shape, edit.kind == CityEdit::Kind::obstacle ? 0 : overlay.tags_of(edit)});
    return false;
  });
  return layers;
}

/// The ground tags at the centre of each cell of a tile, or zero where nobody can stand. Painting
/// the cells from the exact polygons, rather than eroding voxels, keeps thin walls closed and
/// narrow doors open.
class TileRaster {
 public:
  /// The raster includes the edits in the atlas's overlay.
  TileRaster(const Tile& tile, const Atlas& atlas) {
    const Box surroundings = surroundings_of(tile);
    bool is_featureless = !has_edge_in(tile.floor, surroundings);
    std::vector<Layer> leaves;
    for (const AreaId id : atlas.leaves_near(surroundings)) {
      const Area& leaf = atlas.city().areas[id];
      const GroundTags tags = tags_of(leaf.kind, atlas.city().is_authored);
      if (tags == 0 || leaf.level != tile.key.level) continue;
      leaves.push_back({&leaf.shape, tags});
      is_featureless = is_featureless && !has_edge_in(leaf.shape, surroundings);
    }
    const std::vector<Layer> edited = edits_on(tile, atlas.overlay());
    is_featureless = is_featureless && edited.empty();

    cell_size_ = is_featureless             ? featureless_cell_size
                 : atlas.city().is_authored ? authored_cell_size
                                            : map_cell_size;
    side_ = static_cast<int>(std::lround(tile_size / cell_size_)) + 2 * border;
    box_ = tile.key.bounds().grown(border * cell_size_);
    cells_.resize(static_cast<std::size_t>(side_) * side_);
    paint_ground(tile, leaves);

    // The margin is just enough to keep a cell's corners on the floor. More would close doors.
    const float wall_margin = 0.15F + cell_size_ / 2;
    outline(tile.floor, wall_margin, [](GroundTags& tags) { tags = 0; });
    for (const Layer& layer : edited) {
      const auto repaint = [&](GroundTags& tags) {
        tags = tags == 0 || layer.tags == 0 ? 0 : tags | layer.tags;
      };
      fill(*layer.shape, repaint);
      outline(*layer.shape, wall_margin, repaint);
    }
  }

  float cell_size() const { return cell_size_; }
  int side() const { return side_; }
  GroundTags& cell(int column, int row) {
    return cells_[static_cast<std::size_t>(row) * side_ + column];
  }

 private:
  Vec2 centre(int column, int row) const {
    return box_.low +
           Vec2{static_cast<float>(column) + 0.5F, static_cast<float>(row) + 0.5F} * cell_size_;
  }

  void fill(const Shape& shape, auto&& repaint) {
    std::vector<std::pair<int, float>> crossings;
    shape.for_each_edge([&](const Segment& edge) {
      const Box box = edge.bounds();
      for (int row = row_from(box.low.y); row < row_from(box.high.y); ++row) {
        crossings.emplace_back(
            row, edge.at((centre(0, row).y - edge.from.y) / (edge.to.y - edge.from.y)).x);
      }
    });
    std::sort(crossings.begin(), crossings.end());
    for (std::size_t i = 1; i < crossings.size(); i += 2) {
      const int end = column_from(crossings[i].second);
      for (int column = column_from(crossings[i - 1].second); column < end; ++column) {
        repaint(cell(column, crossings[i].first));
      }
    }
  }

  /// Repaints the ground within `reach` of a shape's boundary.
  void outline(const Shape& shape, float reach, auto&& repaint) {
    const float spacing = 2 * reach;
    shape.for_each_edge([&](const Segment& whole) {
      const auto edge = clip(whole, box_.grown(reach));
      if (!edge) return;
      for_each_sample(*edge, spacing, [&](Vec2 sample) {
        const Box box = Box::around(sample, reach + spacing / 2);
        const int first = column_from(box.low.x);
        const int end = column_from(box.high.x);
        for (int row = row_from(box.low.y); row < row_from(box.high.y); ++row) {
          for (int column = first; column < end; ++column) {
            GroundTags repainted = cell(column, row);
            repaint(repainted);
            if (repainted != cell(column, row) && edge->distance_to(centre(column, row)) < reach)
              cell(column, row) = repainted;
          }
        }
      });
    });
  }

  void paint_ground(const Tile& tile, std::span<const Layer> leaves) {
    fill(tile.floor, [](GroundTags& tags) { tags = tag::sidewalk; });
    bool has_open_ground = false;
    for (const Layer& leaf : leaves) {
      const auto repaint = [&](GroundTags& tags) { tags = tags == 0 ? 0 : leaf.tags; };
      fill(*leaf.shape, repaint);
      // A gap between two flights of steps, or between two lawns, must not become a cheap shortcut.
      if (leaf.tags == tag::steps || leaf.tags == tag::lawn)
        outline(*leaf.shape, max_crack_width / 2, repaint);
      has_open_ground = has_open_ground || (leaf.tags & tag::open) != 0;
    }
    if (has_open_ground && cell_size_ != featureless_cell_size) {
      outline(tile.floor, open_ground_distance, [](GroundTags& tags) { tags &= ~tag::open; });
    }
  }

  /// These return the first column or row whose centre is at or beyond a coordinate.
  int column_from(float x) const { return index_from(x - box_.low.x); }
  int row_from(float y) const { return index_from(y - box_.low.y); }
  int index_from(float offset) const {
    return std::clamp(-floor_to_int(0.5F - offset / cell_size_), 0, side_);
  }

  float cell_size_ = 0;
  int side_ = 0;
  Box box_;
  std::vector<GroundTags> cells_;
};

/// Returns an empty string on failure.
std::string detour_data(rcPolyMesh& mesh) {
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

template <class T>
auto owned(T* object, void (*release)(T*)) {
  return std::unique_ptr<T, void (*)(T*)>(object, release);
}

}  // namespace

bool is_edited(const Tile& tile, const Overlay& overlay) {
  const Box box = surroundings_of(tile);
  return overlay.any_patch_in(box, tile.key.level, [&](const CityEdit&, const Patch& patch) {
    return touches(patch.shape, box);
  });
}

TileMesh build_navmesh(const Tile& tile, const Atlas& atlas) {
  const auto require = [centre = tile.key.bounds().centre()](bool succeeded) {
    if (!succeeded)
      throw Failure("cannot build the navmesh near x={:.0f}, y={:.0f}", centre.x, centre.y);
  };
  TileRaster raster(tile, atlas);
  const float cell_size = raster.cell_size();
  TileMesh result;

  rcContext context(false);
  const float overhang = border * cell_size;
  const std::array low{-overhang, 0.0F, -overhang};
  const std::array high{tile_size + overhang, 1.0F, tile_size + overhang};
  const auto field = owned(rcAllocHeightfield(), rcFreeHeightField);
  require(rcCreateHeightfield(&context, *field, raster.side(), raster.side(), low.data(),
                              high.data(), cell_size, cell_height));
  for (int row = 0; row < raster.side(); ++row) {
    for (int column = 0; column < raster.side(); ++column) {
      const GroundTags tags = raster.cell(column, row);
      if (tags != 0)
        require(rcAddSpan(&context, *field, column, row, 0, 1, area_for(tags, result.tags), 1));
    }
  }

  const auto cells_in = [&](float square_metres) {
    return static_cast<int>(square_metres / square(cell_size));
  };
  constexpr float min_island_area = 0.1F;
  constexpr float min_region_area = 40;
  constexpr float edge_error_in_cells = 1;
  const auto compact = owned(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
  const auto mesh = owned(rcAllocPolyMesh(), rcFreePolyMesh);
  require(rcBuildCompactHeightfield(&context, headroom_in_cells, 1, *field, *compact));
  if (compact->spanCount == 0) return {};
  require(rcBuildDistanceField(&context, *compact));
  require(rcBuildRegions(&context, *compact, border, cells_in(min_island_area),
                         cells_in(min_region_area)));
  const auto trace_regions = [&] {
    auto traced = owned(rcAllocContourSet(), rcFreeContourSet);
    require(rcBuildContours(&context, *compact, edge_error_in_cells, 0, *traced));
    return traced;
  };
  auto contours = trace_regions();
  if (is_too_intricate(*contours)) {
    require(split_regions(*compact));
    contours = trace_regions();
  }
  if (contours->nconts == 0) return {};
  require(rcBuildPolyMesh(&context, *contours, corners_per_polygon, *mesh));
  if (mesh->npolys > 0) result.data = detour_data(*mesh);
  require(mesh->npolys == 0 || !result.data.empty());
  return result;
}

}  // namespace throng::city
