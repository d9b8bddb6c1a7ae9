#pragma once

#include "agentlib/groups/gatherings.h"

namespace throng::agentlib {

inline bool is_audience(const Gathering& gathering) {
  return gathering.formation.kind == Formation::Kind::face && gathering.formation.focus;
}

/// Where the holder of an audience's spot wants to stand. They head from it towards the focus, and
/// at an eagerness of 100 % as far as the front edge, which runs through the first spot.
inline Vec2 pressed_forward(const Gathering& audience, Vec2 spot, std::uint8_t eagerness) {
  const Vec2 focus = *audience.formation.focus;
  const Vec2 first = audience.spots.front();
  const float share = static_cast<float>(eagerness) / 100;
  // The first spot is seldom exactly in front of the focus, so it would give a slanted edge.
  const Vec2 forward = unit(focus - audience.site.anchor.point);
  const float edge_to_focus = dot(focus - first, forward);
  // An audience that stands all round its focus has no edge.
  if (edge_to_focus < audience.formation.spacing) return spot + (first - spot) * share;
  const float behind_edge = std::max(dot(first - spot, forward), 0.0F);
  return spot + (focus - spot) * (share * behind_edge / (behind_edge + edge_to_focus));
}

}  // namespace throng::agentlib
