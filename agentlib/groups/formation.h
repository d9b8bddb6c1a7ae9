#pragma once

#include <optional>

#include "city/model/atlas.h"

namespace throng::agentlib {

/// The arrangement in which people stand at a shared goal.
struct Formation {
  enum class Kind : std::uint8_t { spread, line, queue, circle, face };

  Kind kind = Kind::spread;
  /// The distance between neighbours, in metres.
  float spacing = 0.9F;
  /// The point that people look at. Kind::face requires it.
  std::optional<Vec2> focus;

  void validate_fields() const { THRONG_ASSERT(spacing > 0.5F && spacing < 100); }
  THRONG_FIELDS(kind, spacing, focus);
};

/// Where a formation is laid out.
struct FormationSite {
  /// An optional outdoor place, which is filled before the ground around it.
  PlaceId place;
  Position anchor;
  /// The unit direction in which people arrive.
  Vec2 approach;

  THRONG_FIELDS(place, anchor, approach);
};

/// Returns at least `count` spots if there is room, in the order in which to fill them. Each is
/// reachable from the anchor. A circle's first ring holds `expected` people. If walls cut a shape
/// short, the remaining spots are spread around it, and may lie close to earlier ones.
std::vector<Vec2> lay_out(const Formation& formation, const FormationSite& site, std::size_t count,
                          std::size_t expected, const city::Atlas& atlas);

/// The unit direction that a person on the spot faces, or zero if any direction will do.
Vec2 facing_in(const Formation& formation, const FormationSite& site, std::span<const Vec2> spots,
               std::size_t index);

}  // namespace throng::agentlib
