// The JSON that the console, the monitor and the exports print for scripts.
#pragma once

#include <nlohmann/json.hpp>

#include <cmath>

#include "base/time.h"
#include "proto/rbbs.pb.h"

namespace throng::clients {

using Json = nlohmann::ordered_json;

/// `scale` is 1000 for three decimals.
inline double rounded(double value, double scale) {
  return std::round(value * scale) / scale;
}

/// Tells a monitor's reader that some of a topic is missing. `missed` is a count, or null.
inline Json gap_report(const char* topic, Tick tick, const Json& missed, const std::string& why) {
  return {{"topic", "gap"}, {"tick", tick}, {"of", topic}, {"missed", missed}, {"why", why}};
}

/// Writes to standard output and flushes it. Throws Failure if that fails.
void print_now(std::string_view text);

Json to_json(const proto::Answer& answer);
Json to_json(const proto::Event& event);

}  // namespace throng::clients
