// A barrier with a headway admits the people before it one at a time.
#pragma once

#include "smartobjects/runtime/object_plans.h"

namespace throng::smartobjects {

/// Call it in each tick with the people whom the barrier holds up. Returns the person whose turn it
/// is, if any. That person must then be given the object's behaviour.
PersonId admit_one(ObjectId id, std::span<const PersonId> held, const ObjectPlans& plans,
                   ObjectStore& store);

}  // namespace throng::smartobjects
