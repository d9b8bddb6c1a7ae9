#include "city/model/ground_raster.h"

namespace throng::city {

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

GroundRaster::GroundRaster(const Box& square, float cell_size)
    : box_(square),
      cell_size_(cell_size),
      side_(floor_to_int(square.size().x / cell_size + 0.5F)),
      cells_(static_cast<std::size_t>(side_) * side_) {}

Vec2 GroundRaster::centre(int column, int row) const {
  return box_.low +
         Vec2{static_cast<float>(column) + 0.5F, static_cast<float>(row) + 0.5F} * cell_size_;
}

int GroundRaster::index_from(float offset) const {
  return std::clamp(-floor_to_int(0.5F - offset / cell_size_), 0, side_);
}

void GroundRaster::fill(const Shape& shape, auto&& repaint) {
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
      repaint(cells_[index_of(column, crossings[i].first)]);
    }
  }
}

void GroundRaster::stroke(const Segment& whole, float reach, auto&& repaint) {
  const auto line = clip(whole, box_.grown(reach));
  if (!line) return;
  const float spacing = 2 * reach;
  for_each_sample(*line, spacing, [&](Vec2 sample) {
    const Box box = Box::around(sample, reach + std::min(spacing, line->length()) / 2);
    const int first = column_from(box.low.x);
    const int end = column_from(box.high.x);
    for (int row = row_from(box.low.y); row < row_from(box.high.y); ++row) {
      for (int column = first; column < end; ++column) {
        GroundTags repainted = cell(column, row);
        repaint(repainted);
        if (repainted != cell(column, row) && line->distance_to(centre(column, row)) < reach)
          cells_[index_of(column, row)] = repainted;
      }
    }
  });
}

void GroundRaster::outline(const Shape& shape, float reach, auto&& repaint) {
  if (reach > 0) shape.for_each_edge([&](const Segment& edge) { stroke(edge, reach, repaint); });
}

bool GroundRaster::paint_areas(Level level, const Atlas& atlas) {
  constexpr float max_crack_width = 0.6F;
  bool has_open_ground = false;
  for (const AreaId id : atlas.leaves_near(box_.grown(max_crack_width))) {
    const Area& leaf = atlas.city().areas[id];
    const GroundTags own = tags_of(leaf.kind, atlas.city().is_authored);
    if (own == 0 || leaf.level != level) continue;
    const auto repaint = [&](GroundTags& tags) { tags = tags == 0 ? 0 : own; };
    fill(leaf.shape, repaint);
    // A gap between two flights of steps, or between two lawns, must not become a cheap shortcut.
    if (own == tag::steps || own == tag::lawn) outline(leaf.shape, max_crack_width / 2, repaint);
    has_open_ground = has_open_ground || (own & tag::open) != 0;
  }
  return has_open_ground;
}

void GroundRaster::paint_passages(Level level, const Atlas& atlas, float wall_margin) {
  for (const Passage* passage : atlas.passages_near(box_.grown(wall_margin), level)) {
    if (!passage->is_step_free)
      fill(passage->shape, [](GroundTags& tags) { tags |= tags == 0 ? 0 : tag::not_step_free; });
    for (const Segment& line : passage->one_way_lines) {
      if (wall_margin > 0) stroke(line, wall_margin, [](GroundTags& tags) { tags = 0; });
    }
  }
}

// The patches give the same raster in any order.
void GroundRaster::paint_edits(Level level, const Overlay& overlay, float wall_margin) {
  overlay.any_patch_in(
      box_.grown(wall_margin), level, [&](const CityEdit& edit, const Patch& patch) {
        const GroundTags added = edit.kind == CityEdit::Kind::obstacle ? 0 : overlay.tags_of(edit);
        const auto repaint = [&](GroundTags& tags) {
          tags = tags == 0 || added == 0 ? 0 : tags | added;
        };
        fill(patch.shape, repaint);
        outline(patch.shape, wall_margin, repaint);
        return false;
      });
}

void GroundRaster::paint(const Tile& tile, const Atlas& atlas, const Overlay& overlay,
                         Options options) {
  fill(tile.floor, [](GroundTags& tags) { tags = tag::sidewalk; });
  if (paint_areas(tile.key.level, atlas) && options.limits_open_ground)
    outline(tile.floor, open_ground_distance, [](GroundTags& tags) { tags &= ~tag::open; });
  outline(tile.floor, options.wall_margin, [](GroundTags& tags) { tags = 0; });
  paint_passages(tile.key.level, atlas, options.wall_margin);
  paint_edits(tile.key.level, overlay, options.wall_margin);
}

void GroundRaster::cut(const Segment& line) {
  // Of two neighbours on opposite sides of the line, one is within half a cell of it.
  stroke(line, 0.51F * cell_size_, [](GroundTags& tags) { tags = 0; });
}

void GroundRaster::tag_disc(Vec2 middle, float radius, GroundTags added) {
  stroke({middle, middle}, radius, [&](GroundTags& tags) { tags |= tags == 0 ? 0 : added; });
}

}  // namespace throng::city
