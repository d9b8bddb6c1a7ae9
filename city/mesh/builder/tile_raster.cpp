#include "city/mesh/builder/tile_raster.h"

#include "city/mesh/builder/gaps.h"

namespace throng::city {
namespace {

struct Resolution {
  float cell_size = 0;
  float wall_margin = 0;

  /// A narrower gap leaves too few cells for Recast's simplified outlines to stay apart.
  constexpr float min_width() const { return 2 * wall_margin + 2.5F * cell_size; }
};

/// With these margins, no two neighbouring cells have a gap between them that stops a body.
constexpr Resolution featureless_resolution{0.8F, 0.55F};
constexpr Resolution map_resolution{0.2F, 0.25F};
constexpr Resolution drawing_resolution{0.1F, 0.198F};
/// This keeps every cell that a body's centre can touch. The gaps that stop a body must be cut.
constexpr Resolution tight_resolution{0.1F, 0.119F};
static_assert(tight_resolution.wall_margin + 0.7072F * tight_resolution.cell_size <
              min_passable_width / 2);

/// The widths below which ground gets these tags.
constexpr float narrow_width = 0.85F;
constexpr float slit_width = 0.47F;

/// Everything that a tile's mesh depends on lies in this box.
Box surroundings_of(const Tile& tile) {
  return tile.key.bounds().grown(open_ground_distance);
}

/// Whether the tile's ground is the same all over, so that large cells will do.
bool is_featureless(const Tile& tile, const Atlas& atlas, const Overlay& overlay) {
  const Box box = surroundings_of(tile);
  const auto has_border = [&](AreaId id) {
    const Area& leaf = atlas.city().areas[id];
    return tags_of(leaf.kind, atlas.city().is_authored) != 0 && leaf.level == tile.key.level &&
           has_edge_in(leaf.shape, box);
  };
  return !has_edge_in(tile.floor, box) && !is_edited(tile, overlay) &&
         atlas.passages_near(box, tile.key.level).empty() &&
         std::ranges::none_of(atlas.leaves_near(box), has_border);
}

std::vector<Segment> walls_around(const Tile& tile, const Overlay& overlay) {
  const Box box = surroundings_of(tile);
  std::vector<Segment> walls;
  const auto add = [&](const Segment& wall) {
    if (const auto part = clip(wall, box)) walls.push_back(*part);
  };
  tile.floor.for_each_edge(add);
  const std::ptrdiff_t compiled = std::ssize(walls);
  overlay.any_patch_in(box, tile.key.level, [&](const CityEdit& edit, const Patch& patch) {
    if (edit.kind == CityEdit::Kind::obstacle)
      patch.shape.for_each_edge([&](const Segment& edge) { add({edge.to, edge.from}); });
    return false;
  });
  // The order of the patches depends on past changes, and would decide ties between walls.
  std::ranges::sort(walls.begin() + compiled, walls.end(), {}, [](const Segment& wall) {
    return std::array{wall.from.x, wall.from.y, wall.to.x, wall.to.y};
  });
  return walls;
}

/// Whether a way through the tile can be narrower than `width`. A wedge leads nowhere, unless its
/// neck is in the next tile.
bool has_way_under(float width, const Tile& tile, std::span<const Gap> gaps) {
  const Box box = tile.key.bounds();
  return std::ranges::any_of(gaps, [&](const Gap& gap) {
    const Vec2 middle = gap.across.at(0.5F);
    return gap.across.length() >= min_passable_width && gap.across.length() < width &&
           box.grown(width).contains(middle) &&
           (gap.is_neck || !box.grown(-width / 2).contains(middle));
  });
}

/// One-way lines cut a way into short pieces, and Recast simplifies a thin piece to nothing.
bool has_narrow_one_way(const Tile& tile, const Atlas& atlas) {
  constexpr float min_width = 2;
  return std::ranges::any_of(atlas.one_way_lines_near(surroundings_of(tile), tile.key.level),
                             [](const Segment& line) { return line.length() < min_width; });
}

void paint_gap(const Gap& gap, GroundRaster& raster) {
  const float width = gap.across.length();
  if (width < min_passable_width) return raster.cut(gap.across);
  if (width < narrow_width && gap.is_in_passage)
    raster.tag_disc(gap.across.at(0.5F), width / 2, tag::narrow);
  if (width < slit_width && gap.is_neck) raster.tag_disc(gap.across.at(0.5F), width / 2, tag::slit);
}

}  // namespace

bool is_edited(const Tile& tile, const Overlay& overlay) {
  const Box box = surroundings_of(tile);
  return overlay.any_patch_in(box, tile.key.level, [&](const CityEdit&, const Patch& patch) {
    return touches(patch.shape, box);
  });
}

GroundRaster rasterise(const Tile& tile, const Atlas& atlas, const Overlay& overlay) {
  const bool is_plain = is_featureless(tile, atlas, overlay);
  const Resolution usual = is_plain                   ? featureless_resolution
                           : atlas.city().is_authored ? drawing_resolution
                                                      : map_resolution;
  const std::vector<Gap> gaps = find_gaps(walls_around(tile, overlay));
  const auto [cell_size, wall_margin] =
      has_way_under(usual.min_width(), tile, gaps) || has_narrow_one_way(tile, atlas)
          ? tight_resolution
          : usual;
  GroundRaster raster(tile.key.bounds().grown(tile_raster_border * cell_size), cell_size);
  raster.paint(tile, atlas, overlay, {.wall_margin = wall_margin, .limits_open_ground = !is_plain});
  for (const Gap& gap : gaps) {
    paint_gap(gap, raster);
  }
  return raster;
}

}  // namespace throng::city
