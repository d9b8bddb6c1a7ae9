// Queries and checks for the objects that are buildings.
#pragma once

#include "smartobjects/inventory.h"

namespace throng::smartobjects {

/// Returns the building's outline in city coordinates.
Shape outline_of(const Object& building, const Kind& kind);

/// Throws InputError unless the whole outline is walkable and overlaps no other building.
void require_site(const Object& building, const Inventory& inventory);

/// Whether the object's position lies in a closure of the city's overlay.
bool is_closed(const Object& object, const city::Atlas& atlas);

bool is_inside(PersonId person, ObjectId building, const Inventory& inventory);

/// Counts the building's inhabitants who are inside it now.
std::size_t count_staff(ObjectId building, const Inventory& inventory);

}  // namespace throng::smartobjects
