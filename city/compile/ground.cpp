#include "city/compile/ground.h"

#include <map>
#include <set>

#include "city/region.h"

namespace throng::city {
namespace {

bool is_walkable(Ground ground) {
  return ground <= Ground::passage;
}

/// Mapped shapes that were meant to touch often miss by a hair, which would leave a wall between.
Region with_cracks_closed(const Region& region) {
  constexpr float widest_crack = 0.6F;
  return region.grown(widest_crack / 2).grown(-widest_crack / 2);
}

}  // namespace

GroundSurvey::GroundSurvey(const std::vector<GroundPiece>& pieces)
    : pieces_(pieces),
      index_(BoxIndex::of(pieces, [](const GroundPiece& piece) { return piece.shape.bounds(); })) {}

std::vector<TileKey> GroundSurvey::tiles() const {
  std::set<TileKey> keys;
  for (const GroundPiece& piece : pieces_) {
    if (!is_walkable(piece.ground) || piece.shape.empty()) continue;
    const Box bounds = piece.shape.bounds().grown(1);
    const TileKey first = TileKey::of(bounds.low);
    const TileKey last = TileKey::of(bounds.high);
    for (int row = first.row; row <= last.row; ++row) {
      for (int column = first.column; column <= last.column; ++column) {
        keys.insert({row, column});
      }
    }
  }
  return {keys.begin(), keys.end()};
}

TileGround GroundSurvey::survey(TileKey key) const {
  const Box box = key.bounds().grown(tile_margin);
  const Region frame(Shape::of(box));
  const std::vector<std::uint32_t> near = index_.overlapping(box);
  const auto all = [&](Ground ground) {
    std::vector<Region> parts;
    for (const std::uint32_t index : near) {
      if (pieces_[index].ground != ground) continue;
      const Box bounds = pieces_[index].shape.bounds();
      Region part(pieces_[index].shape);
      const bool is_inside = box.contains(bounds.low) && box.contains(bounds.high);
      parts.push_back(is_inside ? std::move(part) : part & frame);
    }
    return Region::united(std::move(parts));
  };

  const Region carriageway = all(Ground::carriageway);
  const Region unwalkable = carriageway | all(Ground::water);
  const Region ways = (all(Ground::roadside) - carriageway) | all(Ground::path);
  const Region paved = ways | (all(Ground::square) - unwalkable);
  const Region lawn = all(Ground::lawn) - unwalkable;
  Region floor = paved | lawn;
  if (!floor.empty()) {
    floor = with_cracks_closed(floor) - (all(Ground::fence) - ways) - all(Ground::building);
  }
  constexpr float unseen = 0.005F;
  return {(floor | all(Ground::passage)).simplified(unseen).shape(), (lawn - paved).shape()};
}

}  // namespace throng::city
