#pragma once

#include <set>

#include "city/model/atlas.h"
#include "proto/run.pb.h"

namespace throng::city {

/// Keeps an overlay in step with the city's timed closures. It stores nothing, since what is closed
/// follows from the tick.
class ClosingTimes {
 public:
  ClosingTimes(const Atlas& atlas, const proto::RunSpec& run);

  /// Returns the changes that bring the overlay up to date. The caller must apply them all.
  std::vector<Change> take_due(Tick tick);

 private:
  const Atlas& atlas_;
  Calendar calendar_;
  /// The next tick at which to look at each timed closure, and its index.
  std::set<std::pair<Tick, std::size_t>> due_;
};

/// The city as a run finds it, with its buildings placed and with whatever is closed at the start.
/// CITY and `world` each call this. Throws InputError, with the file and line.
Atlas initial_atlas(City compiled, const proto::RunSpec& run);

}  // namespace throng::city
