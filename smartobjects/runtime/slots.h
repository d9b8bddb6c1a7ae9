#pragma once

#include "smartobjects/runtime/object_plans.h"

namespace throng::smartobjects {

/// Gives an object's free slots to users in order of ticket, and lines up those who still wait.
void update_slots(ObjectId id, ObjectPlans& plans, ObjectStore& store);

}  // namespace throng::smartobjects
