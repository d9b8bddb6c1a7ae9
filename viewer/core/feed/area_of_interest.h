#pragma once

#include <vector>

#include "base/geometry.h"
#include "base/id.h"

namespace throng::viewer {

/// The area of interest: the part of the world for which the viewer needs frames.
struct AreaOfInterest {
  /// The most people to draw outside the foreground.
  static constexpr std::uint32_t max_people = 40'000;

  /// Empty for the whole city.
  Box region;
  /// The area in which people are never thinned out, however many are in the region.
  Box foreground;
  std::vector<PersonId> people;
  /// How many routes are wanted in addition to those of `people`.
  std::uint32_t routes = 0;
  bool wants_trails = false;

  /// Returns a larger copy, so that the camera can move a little without a new subscription.
  AreaOfInterest with_margin() const {
    return {with_margin(region), with_margin(foreground), people, routes, wants_trails};
  }

  /// Whether this interest includes `needed` without being much larger than it.
  bool covers(const AreaOfInterest& needed) const {
    return covers(region, needed.region) && covers(foreground, needed.foreground) &&
           people == needed.people && routes == needed.routes;
  }

 private:
  static Box with_margin(const Box& box) {
    return box.empty() ? box : box.grown(10 + 0.1F * std::max(box.size().x, box.size().y));
  }
  static bool covers(const Box& box, const Box& needed) {
    const auto area_of = [](const Box& any) { return any.size().x * any.size().y; };
    return needed.empty() || (box.contains(needed.low) && box.contains(needed.high) &&
                              area_of(box) < 2 * area_of(with_margin(needed)));
  }
};

}  // namespace throng::viewer
