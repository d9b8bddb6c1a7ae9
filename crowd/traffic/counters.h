#pragma once

#include "agentlib/usables.h"
#include "crowd/traffic/streets.h"

namespace throng::traffic {

/// Updates the objects of kind `traffic_counter`, through which rules and scripts see traffic.
class Counters {
 public:
  void count(const Streets& streets, agentlib::Usables& usables);

  static auto fields(auto& self) { return std::tie(self.in_range_); }

 private:
  /// For each counter, the sorted numbers of the vehicles in range at the last count.
  std::map<ObjectId, std::vector<std::uint32_t>> in_range_;
};

}  // namespace throng::traffic
