#include "city/import/osm/streets/blocks.h"

#include <fmt/core.h>

#include "base/region/region.h"

namespace throng::city {
namespace {

/// Open country is cut into blocks of at most this many metres, to keep the work per block small.
constexpr float max_block_size = 400;

void add_in_pieces(const Region& face, std::vector<Shape>& shapes) {
  Shape shape = face.shape();
  if (shape.empty()) return;
  const Box box = shape.bounds();
  if (std::max(box.size().x, box.size().y) <= max_block_size)
    return shapes.push_back(std::move(shape));
  Box first = box.grown(1);
  Box second = first;
  if (box.size().x > box.size().y) {
    first.high.x = second.low.x = box.centre().x;
  } else {
    first.high.y = second.low.y = box.centre().y;
  }
  add_in_pieces(face & Region(Shape::of(first)), shapes);
  add_in_pieces(face & Region(Shape::of(second)), shapes);
}

std::string quarter_at(Vec2 point, std::span<const MapPoint* const> named, const Box& extent) {
  constexpr float side = 1000;
  const auto separation = [&](const MapPoint* node) { return distance(node->position, point); };
  if (!named.empty()) return std::string(std::ranges::min(named, {}, separation)->tags["name"]);
  const Vec2 square = (point - extent.low) / side;
  return fmt::format("Quarter {}-{}", floor_to_int(square.x) + 1, floor_to_int(square.y) + 1);
}

}  // namespace

std::vector<Block> blocks_of(const Map& map, std::span<const Way> ways, const Box& extent) {
  std::vector<Line> lines{Shape::of(extent).rings.front()};
  lines.front().push_back(extent.low);
  for (const Way& way : ways) {
    const bool is_street =
        way.profile.use == WayUse::road ||
        way.line->tags.is("highway", {"pedestrian", "living_street", "residential"});
    if (is_street && way.level == ground_level) lines.push_back(way.line->points);
  }
  std::vector<Shape> shapes;
  for (const Region& face : Region::faces_between(lines)) {
    add_in_pieces(face, shapes);
  }

  std::vector<const MapPoint*> quarters;
  for (const MapPoint& point : map.points) {
    if (is_quarter(point.tags)) quarters.push_back(&point);
  }
  std::vector<Block> blocks;
  for (Shape& shape : shapes) {
    const std::string quarter = quarter_at(shape.bounds().centre(), quarters, extent);
    blocks.push_back({fmt::format("Block {}", blocks.size() + 1), quarter, std::move(shape)});
  }
  return blocks;
}

}  // namespace throng::city
