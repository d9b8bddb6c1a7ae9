// The methods and properties of `self` and `user` in object scripts. docs/scripts.md explains each.
#pragma once

#include "smartobjects/runtime/object_plans.h"
#include "smartobjects/runtime/wiring.h"

namespace throng::smartobjects {

/// Runs a plan until it waits. Returns whether its function has returned. Throws ScriptError.
bool resume_script(ObjectPlanId id, ObjectPlans& plans, ObjectStore& store, Wiring& wiring,
                   script::Sandbox& sandbox);

}  // namespace throng::smartobjects
