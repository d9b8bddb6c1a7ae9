#include "clients/export/walked_ground.h"

namespace throng::clients {
namespace {

/// Connects two pieces. Only some corners are tried, so the strip may not be the shortest.
Region strip_between(const Shape& piece, const Shape& other) {
  constexpr std::size_t corners_tried = 16;
  constexpr float half_width = 0.01F;
  const Ring& outline = piece.rings.front();
  std::optional<Segment> best;
  for (std::size_t index = 0; index < outline.size(); index += outline.size() / corners_tried + 1) {
    const Segment edge = other.edge_nearest_to(outline[index]);
    const Segment gap{outline[index], edge.at(edge.fraction_nearest_to(outline[index]))};
    if (!best || gap.length() < best->length()) best = gap;
  }
  return Region::along(std::array{best->from, best->to}, half_width);
}

}  // namespace

WalkedGround::WalkedGround(const city::City& city, const std::optional<UserRegion>& region)
    : origin_(city.origin) {
  const auto local = [&](double x, double y) {
    constexpr double limit = 2 * max_coordinate;
    return Vec2{static_cast<float>(std::clamp(x - origin_.x, -limit, limit)),
                static_cast<float>(std::clamp(y - origin_.y, -limit, limit))};
  };
  // The margin keeps a person on the very edge of the region inside the polygon.
  Box box = Box::around({}, 2 * max_coordinate);
  if (region)
    box = Box{local(region->west, region->south), local(region->east, region->north)}.grown(0.01F);
  std::vector<Region> floors;
  for (const city::TileId id : city.tiles.ids()) {
    const Shape& floor = city.tiles[id].floor;
    if (floor.bounds().overlaps(box)) floors.push_back(Region::within(floor, box));
  }
  // The seams between tiles leave redundant points on straight edges.
  constexpr float tolerance = 0.0005F;
  Shape all = Region::union_of(std::move(floors)).simplified(tolerance).shape();
  for (Ring& ring : all.rings) {
    if (signed_area(ring) > 0 || pieces_.empty()) pieces_.emplace_back();
    pieces_.back().rings.push_back(std::move(ring));
  }
  if (pieces_.empty()) throw InputError("--region: has no walkable ground");
  std::swap(pieces_.front(), *std::ranges::max_element(pieces_, {}, &Shape::area));
}

void WalkedGround::add_position(double x, double y) {
  const Vec2 position{static_cast<float>(x - origin_.x), static_cast<float>(y - origin_.y)};
  if (pieces_.size() > 1)
    visited_.try_emplace({floor_to_int(position.x), floor_to_int(position.y)}, position);
}

Region WalkedGround::polygon() const {
  const auto was_walked_on = [&](const Shape& piece) {
    const Box bounds = piece.bounds();
    return std::any_of(visited_.lower_bound({floor_to_int(bounds.low.x), INT32_MIN}),
                       visited_.upper_bound({floor_to_int(bounds.high.x), INT32_MAX}),
                       [&](const auto& entry) {
                         return bounds.contains(entry.second) && piece.contains(entry.second);
                       });
  };
  std::vector<Region> parts;
  const Shape* first = nullptr;
  for (const Shape& piece : pieces_) {
    if (!was_walked_on(piece)) continue;
    parts.emplace_back(piece);
    if (first == nullptr) first = &piece;
    if (first != &piece) parts.push_back(strip_between(piece, *first));
  }
  return parts.empty() ? Region(pieces_.front()) : Region::union_of(std::move(parts));
}

}  // namespace throng::clients
