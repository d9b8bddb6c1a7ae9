// Frozen: the links along which 0.1 routed its buses. Do not follow changes to crowd/traffic/ here.
#pragma once

#include <optional>

#include "city/model/city.h"
#include "city/model/timetable.h"

namespace throng::migration::v0_1 {

using city::LinkId;
using city::RoadGraphs;
using city::TravelMode;

/// The links that meet at each node, and the turns that are allowed between them.
class RoadIndex {
 public:
  explicit RoadIndex(const RoadGraphs& graphs);

  /// `previous` gives the link that was taken before a link, for bans of more than two links.
  bool may_turn(TravelMode mode, LinkId from, LinkId to,
                const std::vector<LinkId>& previous = {}) const;

  const RoadGraphs& roads;
  std::vector<std::vector<LinkId>> outgoing;
  std::vector<std::vector<LinkId>> incoming;
  Table<LinkId, Vec2> directions;

 private:
  Table<LinkId, std::vector<const RoadGraphs::TurnBan*>> bans_by_last_link_;
};

/// A part of a pattern of the timetable, or of a route of the map, that a bus can drive.
struct BusRoute {
  struct Call {
    /// An index into the pattern's stops, and an index into `links`.
    std::size_t stop = 0;
    std::size_t link = 0;
    RoadGraphs::BusStop sign;
  };

  std::vector<LinkId> links;
  std::vector<Call> calls;
  std::size_t pattern = 0;
};

std::vector<BusRoute> route_buses(const city::City& city, const RoadIndex& index,
                                  const std::optional<city::Timetable>& timetable);

}  // namespace throng::migration::v0_1
