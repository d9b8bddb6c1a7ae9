#pragma once

#include "crowd/traffic/network/lane_network.h"

namespace throng::traffic {

/// A range of positions of a vehicle's centre, in metres along a track.
struct Span {
  float from = 0;
  float to = 0;
};

/// A vehicle in `own` could touch a vehicle of `kind` that is in `theirs` on `track`. Vehicles that
/// follow each other are not in conflict, because car-following keeps them apart.
struct Conflict {
  Span own;
  TrackId track;
  VehicleKind kind;
  Span theirs;
  /// The other vehicle crosses or opposes this one's direction, instead of running beside it.
  bool is_across = false;
};

/// All conflicts of one kind of vehicle on one track.
struct Conflicts {
  std::vector<Conflict> all;
  /// The spans in which a stopped vehicle would block another, in order.
  std::vector<Span> contested;
  /// The parts of `contested` in which the other vehicle goes across.
  std::vector<Span> crossed;
  /// On a connector, where a vehicle is clear of those on other connectors from the same lane.
  float diverges_at = 0;
};

/// Finds conflicts from vehicles' footprints alone, with no model of junctions, so any geometry
/// works. A track's conflicts are computed on first use.
class ConflictTable {
 public:
  explicit ConflictTable(const LaneNetwork& network) : network_(network) {
    cache_.resize(network.tracks().count);
  }

  const Conflicts& of(TrackId track, VehicleKind kind) const {
    HeapOptional<Conflicts>& conflicts = cache_[track][kind.value];
    if (!conflicts) conflicts = compute(track, kind);
    return *conflicts;
  }

 private:
  Conflicts compute(TrackId id, VehicleKind kind) const;

  const LaneNetwork& network_;
  mutable Table<TrackId, std::array<HeapOptional<Conflicts>, city::vehicle_kinds.count>> cache_;
};

}  // namespace throng::traffic
