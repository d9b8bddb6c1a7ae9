// Reflection for messages whose type is known only by name.
#pragma once

#include <optional>
#include <string>

#include "proto/monitoring.pb.h"

namespace throng::proto {

/// Returns nullopt for a type that is not one of Throng's, and for a damaged payload.
std::optional<std::string> as_json(const std::string& type, const std::string& payload);

/// Returns the schemas of all messages that clients and services exchange.
Schemas wire_schemas();

}  // namespace throng::proto
