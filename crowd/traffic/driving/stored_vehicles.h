// Brings the vehicles of a checkpoint, whose ids are those of `names`, onto today's lane network.
#pragma once

#include "crowd/traffic/driving/streets.h"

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

/// The vehicle with today's ids. Returns nothing if its route can no longer be driven, or if one of
/// its tracks is missing or has another length.
std::optional<Vehicle> renumbered(Vehicle vehicle, const NetworkNames& names,
                                  const LaneNetwork& network);

/// Stands a vehicle that could not be renumbered as near to `point` as it can without being in the
/// way, and plans its path afresh. A bus follows `line`, and another vehicle as much of its stored
/// route as can be driven. Returns false if there is no room, and leaves the vehicle without legs.
bool put_back(Streets& streets, VehicleId id, const NetworkNames& names, Vec2 point,
              const std::vector<CarriagewayId>& line);

}  // namespace throng::traffic
