#pragma once

#include <array>

#include "city/model/road_graphs.h"

namespace throng::city {

using RoadAccess = RoadGraphs::Access;

/// What the rules of the road graphs say at one time. It is evaluated once, so asking is cheap.
class RoadRules {
 public:
  /// For plans that must hold at any time. An access that changes counts as `destination`, which a
  /// route avoids where it can. Speed limits and bus lanes count only if they always apply.
  explicit RoadRules(const RoadGraphs& roads) : RoadRules(roads, nullptr, 0) {}
  RoadRules(const RoadGraphs& roads, const Calendar& calendar, Tick tick)
      : RoadRules(roads, &calendar, tick) {}

  RoadAccess access(LinkId link, TravelMode mode) const { return links_[link].access[slot(mode)]; }
  float speed_limit(LinkId link, TravelMode mode) const { return links_[link].speeds[slot(mode)]; }
  bool has_bus_lanes(LinkId link) const { return links_[link].has_bus_lanes; }
  /// These take an index into RoadGraphs::turn_bans, and into RoadGraphs::barriers.
  RoadAccess access_at_ban(std::size_t ban, TravelMode mode) const {
    return bans_[ban][slot(mode)];
  }
  RoadAccess access_at_barrier(std::size_t barrier, TravelMode mode) const {
    return barriers_[barrier][slot(mode)];
  }

  /// Whether any link, turn or barrier that is open to the mode at other times is closed now.
  bool has_closures_for(TravelMode mode) const { return has_mode(modes_with_closures_, mode); }
  /// The first later tick at which an answer may be different, or `never`.
  Tick next_change() const { return next_change_; }

 private:
  class Evaluator;

  template <class Value>
  using PerMode = std::array<Value, all_travel_modes.size()>;

  struct LinkRules {
    PerMode<float> speeds{};
    PerMode<RoadAccess> access{};
    bool has_bus_lanes = false;
  };

  RoadRules(const RoadGraphs& roads, const Calendar* calendar, Tick tick);
  static std::size_t slot(TravelMode mode) { return static_cast<std::size_t>(mode); }

  Table<LinkId, LinkRules> links_;
  std::vector<PerMode<RoadAccess>> bans_;
  std::vector<PerMode<RoadAccess>> barriers_;
  TravelModes modes_with_closures_ = 0;
  Tick next_change_ = never;
};

}  // namespace throng::city
