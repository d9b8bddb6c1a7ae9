#pragma once

#include "city/model/overlay.h"

namespace throng::city {

/// Whether walking along the line would enter closed ground. Leaving it is allowed.
inline bool enters_closed_ground(const Overlay& overlay, const Segment& line, Level level) {
  return overlay.any_patch_in(line.bounds(), level, [&](const CityEdit& edit, const Patch& patch) {
    return edit.kind == CityEdit::Kind::closure && !patch.shape.contains(line.from) &&
           patch.shape.any_edge([&](const Segment& edge) { return line.intersection(edge); });
  });
}

}  // namespace throng::city
