// Queries and checks for the objects that are buildings.
#pragma once

#include "smartobjects/runtime/object_store.h"

namespace throng::smartobjects {

/// Throws InputError unless the whole outline is walkable and overlaps no other building.
void require_valid_site(const Object& building, const ObjectStore& store);

/// Whether the object's position lies in a closure of the city's overlay.
bool is_closed(const Object& object, const city::Atlas& atlas);

bool is_inside(PersonId person, ObjectId building, const ObjectStore& store);

/// Counts the building's inhabitants who are inside it now.
std::size_t count_staff(ObjectId building, const ObjectStore& store);

}  // namespace throng::smartobjects
