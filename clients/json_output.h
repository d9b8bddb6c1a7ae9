// The JSON that the console, the monitor and the exports print for scripts.
#pragma once

#include <nlohmann/json.hpp>

#include <cmath>

#include "proto/rbbs.pb.h"

namespace throng::clients {

using Json = nlohmann::ordered_json;

/// `scale` is 1000 for three decimals.
inline double rounded(double value, double scale) {
  return std::round(value * scale) / scale;
}

Json to_json(const proto::Answer& answer);
Json to_json(const proto::Event& event);

}  // namespace throng::clients
