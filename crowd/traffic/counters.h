#pragma once

#include "agentlib/usables.h"
#include "crowd/traffic/streets.h"

namespace throng::traffic {

/// Keeps the objects of the kind `traffic_counter` up to date, which is how rules and scripts learn
/// of cars.
class Counters {
 public:
  void count(const Streets& streets, agentlib::Usables& usables);

  static auto fields(auto& self) { return std::tie(self.in_range_); }

 private:
  /// The numbers of the vehicles that each saw last, in order.
  std::map<ObjectId, std::vector<std::uint32_t>> in_range_;
};

}  // namespace throng::traffic
