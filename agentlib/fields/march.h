#pragma once

#include "agentlib/fields/field_request.h"

namespace throng::agentlib {

class FieldGround;
class Zones;

/// Computes a field by fast marching from its targets, until it has reached all its users. There
/// must be at least one.
TravelField march(const FieldRequest& request, FieldGround& ground, const Zones& zones);

}  // namespace throng::agentlib
