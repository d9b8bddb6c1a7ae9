#pragma once

#include "crowd/traffic/network/lane_network.h"

namespace throng::traffic {

/// What each id of a lane network stands for, in the compiled city's terms. A checkpoint holds this
/// beside the ids, because another version of Throng may build another network from the same city.
struct NetworkNames {
  /// A lane of the carriageway that begins with `link`. For a connector, that is the lane which it
  /// leads to, and the other fields name the lane which it comes from.
  struct TrackName {
    LinkId link;
    std::uint8_t lane = 0;
    LinkId from_link;
    std::uint8_t from_lane = 0;

    bool operator==(const TrackName&) const = default;
    THRONG_FIELDS(link, lane, from_link, from_lane);
  };

  Table<CarriagewayId, std::vector<LinkId>> ways;
  Table<TrackId, TrackName> tracks;

  static NetworkNames of(const LaneNetwork& network);
  /// These return the id in `network` that has the same name, or else an invalid id.
  CarriagewayId find(CarriagewayId stored, const LaneNetwork& network) const;
  TrackId find(TrackId stored, const LaneNetwork& network) const;

  THRONG_FIELDS(ways, tracks);
};

}  // namespace throng::traffic
