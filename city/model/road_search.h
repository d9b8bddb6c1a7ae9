#pragma once

#include <functional>

#include "base/box_index.h"
#include "city/model/overlay.h"
#include "city/model/road_graphs.h"

namespace throng::city {

/// The quickest ways from some links to others. It can be used again and again, and then costs only
/// as much as each search reaches.
class RoadTree {
 public:
  /// To the end of the link; infinite if it has not been reached.
  float seconds_to(LinkId link) const { return steps_[link].seconds; }
  /// In the order in which they were reached.
  const std::vector<LinkId>& reached() const { return reached_; }
  /// From a start to a link that has been reached, with both.
  std::vector<LinkId> way_to(LinkId link) const;

 private:
  friend class RoadSearch;

  struct Step {
    float seconds = infinity;
    LinkId before;
  };

  Table<LinkId, Step> steps_;
  std::vector<LinkId> reached_;
};

/// Searches from link to link rather than from node to node, since what may follow at a node
/// depends on how it was reached. Safe to share between threads.
class RoadSearch {
 public:
  struct Wish {
    Traveller traveller = Traveller::car;
    /// Each with the seconds that have gone by there.
    std::vector<std::pair<LinkId, float>> starts;
    /// How long a link seems to take, given its time at the limit: no less, and infinite to bar it.
    std::function<float(LinkId, float)> seconds_on;
    /// If any, the search makes for it and stops there.
    LinkId goal;
    float most_seconds = infinity;
  };

  explicit RoadSearch(const RoadGraphs& roads);

  const RoadGraphs& roads() const { return roads_; }
  std::span<const LinkId> links_from(std::uint32_t node) const { return leaving_[node]; }
  std::span<const LinkId> links_into(std::uint32_t node) const { return arriving_[node]; }
  /// For two that meet. Nobody doubles back.
  bool may_turn(Traveller traveller, LinkId from, LinkId to) const;

  void grow(RoadTree& tree, const Wish& wish) const;

 private:
  /// `before` gives the link that was taken before another.
  bool is_allowed(Traveller traveller, LinkId from, LinkId to, auto&& before) const;

  const RoadGraphs& roads_;
  CellLists<LinkId> leaving_;
  CellLists<LinkId> arriving_;
  /// By their last link.
  CellLists<const RoadGraphs::Ban*> bans_;
  Table<LinkId, Vec2> directions_;
  float top_speed_ = 1;
};

/// Whether a closure or an obstacle lies on a link. From `spared`, one that holds it can be left.
bool is_barred(const RoadGraphs& roads, LinkId link, const Overlay& overlay,
               std::optional<Position> spared = std::nullopt);

}  // namespace throng::city
