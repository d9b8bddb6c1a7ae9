#pragma once

#include <optional>

#include "city/model/atlas.h"

namespace throng::agentlib {

/// How people stand who share a goal.
struct Formation {
  enum class Kind : std::uint8_t { spread, line, queue, circle, face };

  Kind kind = Kind::spread;
  /// Between neighbours, in metres.
  float spacing = 0.9F;
  /// The point that they look at. `face` needs one.
  std::optional<Vec2> focus;

  static auto fields(auto& self) { return std::tie(self.kind, self.spacing, self.focus); }
};

/// Where a formation is laid out.
struct Venue {
  /// If any, a place in the open that is filled before the ground around it.
  PlaceId place;
  Position anchor;
  /// The unit direction in which people come.
  Vec2 approach;

  static auto fields(auto& self) { return std::tie(self.place, self.anchor, self.approach); }
};

/// At least `count` spots if the ground has room, in the order in which they are to be taken. Each
/// can be walked to from the anchor. `expected` people close the first ring of a circle. Where
/// walls cut a figure short, the rest are spread around it, and may then lie close to earlier ones.
std::vector<Vec2> lay_out(const Formation& formation, const Venue& venue, std::size_t count,
                          std::size_t expected, const city::Atlas& atlas);

/// The unit direction in which somebody looks from a spot; zero if it does not matter.
Vec2 facing_in(const Formation& formation, const Venue& venue, std::span<const Vec2> spots,
               std::size_t index);

}  // namespace throng::agentlib
