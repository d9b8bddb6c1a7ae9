#pragma once

#include <vector>

#include "city/model/overlay.h"
#include "city/model/packed_route.h"

namespace throng::agentlib {

/// A change to the city, as something that routes may run into.
class Barrier {
 public:
  explicit Barrier(const city::Alteration& alteration);

  /// Whether the route crosses its ground from that leg on, or ends at one of its doors.
  bool spoils(const city::PackedRoute& route, std::size_t from_leg) const;

 private:
  const city::Alteration& alteration_;
  /// By patch.
  std::vector<Box> bounds_;
};

}  // namespace throng::agentlib
