#pragma once

#include <map>
#include <set>

#include "city/routing/router.h"

namespace throng::city {

/// The routes that people are waiting for. Those who wait for the same route on connected ground
/// share one search, so a change costs each of them only a look-up.
class WayWatches {
 public:
  struct WantedRoute {
    std::uint64_t tag = 0;
    RouteQuery query;

    THRONG_FIELDS(tag, query);
  };

  struct Opened {
    std::uint32_t person = 0;
    std::uint64_t tag = 0;
    PlaceId place;
  };

  /// Replaces the person's watch, or ends it if `routes` is empty. All must have the same start and
  /// profile. The one with the tag 0 also ends the watch once it has become impossible for good.
  void set(std::uint32_t person, std::vector<WantedRoute> routes);
  /// Call this after each change to the city, with the tiles that it touches.
  void on_change(std::span<const TileId> tiles, bool can_open_a_way);
  /// Ends and returns the watches that have a route, in order of person. It tests only the new
  /// ones, unless a change can have opened a way.
  std::vector<Opened> take_opened(const Router& router);

  THRONG_FIELDS(watches_);

 private:
  struct Watch {
    std::vector<WantedRoute> routes;
    /// These two are derived on demand: the queries without their start, and the start's polygon.
    std::vector<std::string> keys;
    std::optional<PolygonRef> start;

    void validate_fields() const { THRONG_ASSERT(!routes.empty()); }
    THRONG_FIELDS(routes);
  };

  using Answers = std::map<std::pair<Reachability::Part, std::string_view>, RouteAnswer>;

  static std::optional<Opened> test(Watch& watch, const Router& router, Answers& answers);

  std::map<std::uint32_t, Watch> watches_;
  std::set<std::uint32_t> untested_;
  std::set<TileId> changed_tiles_;
  bool must_test_all_ = false;
};

}  // namespace throng::city
