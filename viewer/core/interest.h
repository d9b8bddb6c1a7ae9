#pragma once

#include <vector>

#include "base/geometry.h"
#include "base/id.h"

namespace throng::viewer {

/// The part of the world that the viewer has a use for.
struct Interest {
  /// Of those beyond the foreground, no more than this are drawn.
  static constexpr std::uint32_t most_people = 40'000;

  /// Empty for the whole city.
  Box region;
  /// Where everybody must be shown, however many are in the region.
  Box foreground;
  std::vector<PersonId> people;
  /// Besides those of `people`.
  std::uint32_t routes = 0;
  bool wants_trails = false;

  /// With room for the camera to move in before it needs another.
  Interest with_margin() const {
    Interest wider = *this;
    wider.region = with_margin(region);
    wider.foreground = with_margin(foreground);
    return wider;
  }

  /// Whether it has all that is needed, and not far more.
  bool serves(const Interest& needed) const {
    return serves(region, needed.region) && serves(foreground, needed.foreground) &&
           people == needed.people && routes == needed.routes;
  }

 private:
  static Box with_margin(const Box& box) {
    return box.empty() ? box : box.grown(10 + 0.1F * std::max(box.size().x, box.size().y));
  }
  static bool serves(const Box& box, const Box& needed) {
    const auto area_of = [](const Box& any) { return any.size().x * any.size().y; };
    return needed.empty() || (box.contains(needed.low) && box.contains(needed.high) &&
                              area_of(box) < 2 * area_of(with_margin(needed)));
  }
};

}  // namespace throng::viewer
