#pragma once

#include <vector>

#include "city/model/overlay.h"
#include "city/model/routes/packed_route.h"

namespace throng::agentlib {

/// Tests routes against a change to the city.
class EditedArea {
 public:
  explicit EditedArea(const city::CityEdit& city_edit);

  /// Whether the route, from that leg on, crosses the changed ground or ends at an affected door.
  bool blocks(const city::PackedRoute& route, std::size_t from_leg) const;

 private:
  const city::CityEdit& city_edit_;
  /// One box for each patch of the change.
  std::vector<Box> bounds_;
};

}  // namespace throng::agentlib
