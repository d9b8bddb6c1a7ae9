// What is particular to the objects that are buildings.
#pragma once

#include "smartobjects/inventory.h"

namespace throng::smartobjects {

/// In the city.
Shape outline_of(const Object& building, const Kind& kind);

/// Throws InputError unless all its ground is walkable, and no other building's.
void require_site(const Object& building, const Inventory& inventory);

/// Whether a closure holds the point where it stands.
bool is_closed(const Object& object, const city::Atlas& atlas);

bool is_inside(PersonId person, ObjectId building, const Inventory& inventory);

/// How many of its inhabitants are in it.
std::size_t count_staff(ObjectId building, const Inventory& inventory);

}  // namespace throng::smartobjects
