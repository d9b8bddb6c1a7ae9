#pragma once

#include "crowd/traffic/network.h"

namespace throng::traffic {

/// A stretch of a track, by where a vehicle's centre is.
struct Span {
  float from = 0;
  float to = 0;
};

/// A vehicle in `own` could touch one of `kind` that is in `theirs` on another track. Two that are
/// one behind the other are in no conflict, since they keep their distance by following.
struct Conflict {
  Span own;
  TrackId track;
  Traveller kind = Traveller::car;
  Span theirs;
  /// The other goes across its way or against it, rather than beside it.
  bool is_across = false;
};

/// All that a vehicle of one kind can come up against on one track.
struct Conflicts {
  std::vector<Conflict> all;
  /// Where it would stand in somebody's way, in order.
  std::vector<Span> contested;
  /// Those parts of that where the other goes across.
  std::vector<Span> crossed;
  /// On a connector, from here on it is clear of those who take another from the same lane.
  float parts_at = 0;
};

/// Finds conflicts from the ground that vehicles cover, and knows nothing of junctions. So a map
/// can be as odd as it likes. A track's are worked out when they are first wanted.
class ConflictTable {
 public:
  explicit ConflictTable(const Network& network) : network_(network) {
    known_.resize(network.tracks().count);
  }

  const Conflicts& of(TrackId track, Traveller kind) const {
    Boxed<Conflicts>& conflicts = known_[track][index_of(kind)];
    if (!conflicts) conflicts = find(track, kind);
    return *conflicts;
  }

 private:
  Conflicts find(TrackId id, Traveller kind) const;

  const Network& network_;
  mutable Table<TrackId, std::array<Boxed<Conflicts>, vehicle_kinds.size()>> known_;
};

}  // namespace throng::traffic
