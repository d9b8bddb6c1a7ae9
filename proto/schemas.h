// Messages whose type is known only by its name.
#pragma once

#include <optional>
#include <string>

#include "proto/monitoring.pb.h"

namespace throng::proto {

/// Nothing for a type that only its sender and receiver know, and for a damaged payload.
std::optional<std::string> as_json(const std::string& type, const std::string& payload);

/// Those of all that clients and services exchange.
Schemas wire_schemas();

}  // namespace throng::proto
