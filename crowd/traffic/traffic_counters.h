#pragma once

#include "agentlib/interaction/object_queries.h"
#include "crowd/traffic/driving/streets.h"

namespace throng::traffic {

/// Updates the objects of kind `traffic_counter`, through which rules and scripts see traffic.
class TrafficCounters {
 public:
  void update(const Streets& streets, const agentlib::ObjectDirectory& objects,
              agentlib::TrafficObjects& traffic_objects);

  THRONG_FIELDS(in_range_);

 private:
  /// For each counter, the sorted numbers of the vehicles in range at the last count.
  std::map<ObjectId, std::vector<std::uint32_t>> in_range_;
};

}  // namespace throng::traffic
