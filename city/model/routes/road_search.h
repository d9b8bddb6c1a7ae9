#pragma once

#include <functional>

#include "base/box_index.h"
#include "city/model/overlay.h"
#include "city/model/road_graphs.h"

namespace throng::city {

/// The shortest-path tree that a RoadSearch fills. A tree can be reused, and each later search then
/// costs time only for the links that it reaches.
class RoadTree {
 public:
  /// The travel time to the end of the link, or infinity if the link was not reached.
  float seconds_to(LinkId link) const { return steps_[link].seconds; }
  /// The links that were reached, in the order in which the search settled them.
  const std::vector<LinkId>& reached() const { return reached_; }
  /// Returns the links from a start link to a reached link, including both.
  std::vector<LinkId> path_to(LinkId link) const;

 private:
  friend class RoadSearch;

  struct Step {
    float seconds = infinity;
    LinkId previous;
  };

  Table<LinkId, Step> steps_;
  std::vector<LinkId> reached_;
};

/// Finds the quickest paths on the road graphs. It searches links rather than nodes, because the
/// allowed turns at a node depend on the incoming link. It is safe to share between threads.
class RoadSearch {
 public:
  struct Query {
    TravelMode travel_mode = TravelMode::car;
    /// The start links, each with the seconds already spent on entering it.
    std::vector<std::pair<LinkId, float>> starts;
    /// Maps a link and its free-flow time to a time that is no shorter. Infinity blocks the link.
    std::function<float(LinkId, float)> link_seconds;
    /// If a goal is set, the search is directed towards it (A*) and stops there.
    LinkId goal;
    float max_seconds = infinity;
  };

  explicit RoadSearch(const RoadGraphs& roads);

  const RoadGraphs& roads() const { return roads_; }
  std::span<const LinkId> links_from(std::uint32_t node) const { return outgoing_[node]; }
  std::span<const LinkId> links_into(std::uint32_t node) const { return incoming_[node]; }
  /// The two links must meet at a node. U-turns are never allowed.
  bool may_turn(TravelMode travel_mode, LinkId from, LinkId to) const;

  void run(RoadTree& tree, const Query& query) const;

 private:
  /// `before` maps a link to the link that was taken before it.
  bool is_allowed(TravelMode travel_mode, LinkId from, LinkId to, auto&& previous) const;

  const RoadGraphs& roads_;
  CellLists<LinkId> outgoing_;
  CellLists<LinkId> incoming_;
  /// The bans are indexed by their last link.
  CellLists<const RoadGraphs::TurnBan*> turn_bans_;
  Table<LinkId, Vec2> directions_;
  float top_speed_ = 1;
};

/// Whether a closure or an obstacle lies on a link. A patch that contains `start` may be left.
bool is_link_blocked(const RoadGraphs& roads, LinkId link, const Overlay& overlay,
                     std::optional<Position> start = std::nullopt);

}  // namespace throng::city
