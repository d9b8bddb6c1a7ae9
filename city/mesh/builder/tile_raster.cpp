#include "city/mesh/builder/tile_raster.h"

namespace throng::city {
namespace {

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

}  // namespace

Vec2 TileRaster::centre(int column, int row) const {
  return box_.low +
         Vec2{static_cast<float>(column) + 0.5F, static_cast<float>(row) + 0.5F} * cell_size_;
}

void TileRaster::fill(const Shape& shape, auto&& repaint) {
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
void TileRaster::outline(const Shape& shape, float reach, auto&& repaint) {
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

void TileRaster::paint_ground(const Tile& tile, std::span<const Layer> leaves) {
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

TileRaster::TileRaster(const Tile& tile, const Atlas& atlas) {
  const Box surroundings = tile.key.bounds().grown(open_ground_distance);
  bool is_featureless = !has_edge_in(tile.floor, surroundings);
  std::vector<Layer> leaves;
  for (const AreaId id : atlas.leaves_near(surroundings)) {
    const Area& leaf = atlas.city().areas[id];
    const GroundTags tags = tags_of(leaf.kind, atlas.city().is_authored);
    if (tags == 0 || leaf.level != tile.key.level) continue;
    leaves.push_back({&leaf.shape, tags});
    is_featureless = is_featureless && !has_edge_in(leaf.shape, surroundings);
  }
  // An obstacle is a layer without tags.
  std::vector<Layer> edited;
  for (const CityEdit& edit : atlas.overlay().edits()) {
    for (const Patch& patch : edit.patches) {
      if (patch.level != tile.key.level || !touches(patch.shape, surroundings)) continue;
      edited.push_back({&patch.shape,
                        edit.kind == CityEdit::Kind::obstacle ? 0 : atlas.overlay().tags_of(edit)});
      is_featureless = false;
    }
  }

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

}  // namespace throng::city
