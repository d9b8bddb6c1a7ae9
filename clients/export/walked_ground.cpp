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
    const Segment gap{outline[index], edge.at(edge.share_nearest_to(outline[index]))};
    if (!best || gap.length() < best->length()) best = gap;
  }
  return Region::along(std::array{best->from, best->to}, half_width);
}

}  // namespace

WalkedGround::WalkedGround(const city::City& city, const std::optional<UserRegion>& region)
    : origin_(city.origin) {
  const auto local = [&](double x, double y) {
    constexpr double farthest = 2 * max_coordinate;
    return Vec2{static_cast<float>(std::clamp(x - origin_.x, -farthest, farthest)),
                static_cast<float>(std::clamp(y - origin_.y, -farthest, farthest))};
  };
  // The margin keeps a person on the very edge of the region inside the polygon.
  const Box box =
      region
          ? Box{local(region->west, region->south), local(region->east, region->north)}.grown(0.01F)
          : Box::around({}, 2 * max_coordinate);
  std::vector<Region> floors;
  for (const city::TileId id : city.tiles.ids()) {
    const Shape& floor = city.tiles[id].floor;
    if (floor.bounds().overlaps(box)) floors.push_back(Region::within(floor, box));
  }
  // The seams between tiles leave redundant points on straight edges.
  constexpr float a_hair = 0.0005F;
  Shape all = Region::united(std::move(floors)).simplified(a_hair).shape();
  for (Ring& ring : all.rings) {
    if (signed_area(ring) > 0 || pieces_.empty()) pieces_.emplace_back();
    pieces_.back().rings.push_back(std::move(ring));
  }
  if (pieces_.empty()) throw InputError("--region: has no walkable ground");
  std::swap(pieces_.front(), *std::ranges::max_element(pieces_, {}, &Shape::area));
}

void WalkedGround::note(double x, double y) {
  const Vec2 spot{static_cast<float>(x - origin_.x), static_cast<float>(y - origin_.y)};
  if (pieces_.size() > 1) spots_.try_emplace({floor_to_int(spot.x), floor_to_int(spot.y)}, spot);
}

Region WalkedGround::polygon() const {
  const auto was_walked_on = [&](const Shape& piece) {
    const Box bounds = piece.bounds();
    return std::any_of(
        spots_.lower_bound({floor_to_int(bounds.low.x), INT32_MIN}),
        spots_.upper_bound({floor_to_int(bounds.high.x), INT32_MAX}),
        [&](const auto& any) { return bounds.contains(any.second) && piece.contains(any.second); });
  };
  std::vector<Region> parts;
  const Shape* first = nullptr;
  for (const Shape& piece : pieces_) {
    if (!was_walked_on(piece)) continue;
    parts.emplace_back(piece);
    if (first == nullptr) {
      first = &piece;
    } else {
      parts.push_back(strip_between(piece, *first));
    }
  }
  return parts.empty() ? Region(pieces_.front()) : Region::united(std::move(parts));
}

}  // namespace throng::clients
