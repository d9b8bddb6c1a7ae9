#pragma once

#include <vector>

#include "city/model/overlay.h"
#include "city/model/packed_route.h"

namespace throng::agentlib {

/// Tests routes against a change to the city.
class Barrier {
 public:
  explicit Barrier(const city::Alteration& alteration);

  /// Whether the route, from that leg on, crosses the changed ground or ends at an affected door.
  bool spoils(const city::PackedRoute& route, std::size_t from_leg) const;

 private:
  const city::Alteration& alteration_;
  /// One box for each patch of the change.
  std::vector<Box> bounds_;
};

}  // namespace throng::agentlib
