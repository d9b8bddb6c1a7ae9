#include "city/compile/floor.h"

#include "base/region/region.h"

namespace throng::city {
namespace {

/// Shapes that are meant to touch often leave a thin gap, which would become a wall.
Region with_cracks_closed(const Region& region) {
  constexpr float max_crack_width = 0.6F;
  try {
    return region.grown(max_crack_width / 2).grown(-max_crack_width / 2);
  } catch (const GeometryError&) {
    return region | Region();  // A few cracks are better than no ground.
  }
}

/// Kerbs, fences and buildings cut thin strips and spikes from the ground, in which people would
/// get wedged. The limit is just under the narrowest way that a map can give.
Region without_slivers(const Region& region) {
  constexpr float max_sliver_width = 0.46F;
  // Growing a little too far leaves the rest of the outline exactly as it is.
  constexpr float overshoot = 0.02F;
  try {
    return region & region.grown(-max_sliver_width / 2).grown(max_sliver_width / 2 + overshoot);
  } catch (const GeometryError&) {
    return region | Region();
  }
}

Region union_in(const Box& box, Level level, std::initializer_list<GroundEffect> effects,
                std::span<const GroundPiece> pieces, const BoxIndex& piece_index) {
  std::vector<Region> parts;
  for (const std::uint32_t index : piece_index.overlapping(box)) {
    const GroundPiece& piece = pieces[index];
    if (piece.level == level && std::ranges::count(effects, piece.effect) > 0)
      parts.push_back(Region::within(piece.shape, box));
  }
  return Region::union_of(std::move(parts));
}

/// A scrap is at most this many metres across.
constexpr float max_scrap_size = 6;

/// Where guessed sidewalks meet paths and kerbs, they enclose scraps of land that are paved in
/// reality. Left out, these would be pillars, and bays in which a crowd traps people.
Region scraps_between(const Region& streets, const Region& roadside, const Box& box) {
  constexpr float touching_distance = 0.05F;
  std::vector<Region> scraps;
  for (const Ring& ring : streets.shape().rings) {
    const Shape hole{{{ring.rbegin(), ring.rend()}}};
    const Vec2 size = hole.bounds().size();
    if (signed_area(ring) > 0 || std::max(size.x, size.y) > max_scrap_size) continue;
    // The overlap leaves no crack between the scrap and its neighbours.
    Region scrap = Region::within(Region(hole).grown(touching_distance).shape(), box);
    if (!(scrap & roadside).empty()) scraps.push_back(std::move(scrap));
  }
  return Region::union_of(std::move(scraps));
}

}  // namespace

Shape floor_in(const Box& box, Level level, std::span<const GroundPiece> pieces,
               const BoxIndex& piece_index) {
  const auto all = [&](GroundEffect effect) {
    return union_in(box, level, {effect}, pieces, piece_index);
  };

  const Region carriageway = all(GroundEffect::carriageway);
  const Region roadside = all(GroundEffect::roadside) - carriageway;
  Region open = all(GroundEffect::open);
  if (!roadside.empty()) {
    const Region streets =
        union_in(box.grown(max_scrap_size), level,
                 {GroundEffect::roadside, GroundEffect::path, GroundEffect::carriageway}, pieces,
                 piece_index);
    open = open | scraps_between(streets, roadside, box);
  }
  const Region ways = roadside | all(GroundEffect::path);
  Region floor = ways | (open - carriageway);
  if (!floor.empty()) {
    floor = with_cracks_closed(floor) - (all(GroundEffect::barrier) - ways) -
            (all(GroundEffect::fence) - roadside) - all(GroundEffect::building);
    floor = without_slivers(floor);
  }
  constexpr float simplify_tolerance = 0.005F;
  return ((floor | all(GroundEffect::passage)) - all(GroundEffect::locked_gate))
      .simplified(simplify_tolerance)
      .shape();
}

}  // namespace throng::city
