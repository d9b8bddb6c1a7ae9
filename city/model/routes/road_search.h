#pragma once

#include <functional>
#include <map>

#include "base/box_index.h"
#include "city/model/overlay.h"
#include "city/model/routes/road_rules.h"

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
    /// The path has used a link that is open to through traffic.
    bool has_left_start_area = false;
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
    /// The rules at the time of travel. If null, the route is one that holds at any time.
    const RoadRules* rules = nullptr;
    /// What it costs to go through where only `destination` traffic may. Infinity forbids it.
    float through_seconds = 300;
    /// The links that lead up to the start, in order, for turn bans that began on them.
    std::span<const LinkId> passed;
  };

  explicit RoadSearch(const RoadGraphs& roads);

  const RoadGraphs& roads() const { return roads_; }
  std::span<const LinkId> links_from(std::uint32_t node) const { return outgoing_[node]; }
  std::span<const LinkId> links_into(std::uint32_t node) const { return incoming_[node]; }
  /// Whether the turn is ever allowed. The two links must meet at a node.
  bool may_turn(TravelMode travel_mode, LinkId from, LinkId to) const;
  /// Whether the rules allow the turn onto the last link of `path`, which has at least two.
  bool may_turn(TravelMode travel_mode, std::span<const LinkId> path, const RoadRules& rules) const;
  /// Such a turn is allowed only at a turning place, in front of a barrier that stops the mode, and
  /// for buses at a dead end.
  bool is_u_turn(LinkId from, LinkId to) const;
  /// Whether a barrier or a ban closes some turn onto the link at some times only.
  bool has_timed_turn_onto(LinkId to) const;
  /// Zero unless the node is a turning place.
  float turning_radius_at(std::uint32_t node) const;

  /// A path enters a link that is closed for the time being only to get out of a closure.
  void run(RoadTree& tree, const Query& query) const;

 private:
  TravelModes find_modes_turning_round(LinkId id) const;
  bool has_room_to_turn_round(LinkId id) const;
  /// Infinity if the turn is not allowed after the path that `tree` has to `from`.
  float turn_seconds(LinkId from, LinkId to, const RoadTree& tree, const Query& query,
                     const RoadRules& rules) const;
  /// `has_come_along(links)` says whether the path up to and including `from` ends with `links`.
  RoadAccess access_of_turn(TravelMode travel_mode, LinkId from, LinkId to, const RoadRules& rules,
                            auto&& has_come_along) const;

  const RoadGraphs& roads_;
  RoadRules rules_at_any_time_{roads_};
  CellLists<LinkId> outgoing_;
  CellLists<LinkId> incoming_;
  /// The indices of the bans by their last link, and of the barriers by their node.
  CellLists<std::uint32_t> turn_bans_;
  CellLists<std::uint32_t> barriers_;
  std::map<std::uint32_t, float> turning_radii_;
  /// The modes that may turn round at the end of each link.
  Table<LinkId, TravelModes> turning_round_;
  Table<LinkId, Vec2> directions_;
  float top_speed_ = 1;
};

/// Whether a closure or an obstacle lies on a link. A patch that contains `start` may be left.
bool is_link_blocked(const RoadGraphs& roads, LinkId link, const Overlay& overlay,
                     std::optional<Position> start = std::nullopt);

}  // namespace throng::city
