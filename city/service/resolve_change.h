#pragma once

#include "city/model/atlas.h"
#include "proto/common.pb.h"

namespace throng::city {

/// Finds the ground and the doors that a change refers to, given the edits already in `overlay`.
/// Throws InputError, suggesting a similar name, if the change matches nothing.
Change resolve_change(const proto::Change& change, const Atlas& atlas, const Overlay& overlay);

/// Returns the street areas with that name. A street has one for each block that it borders.
std::vector<AreaId> streets_named(const City& city, std::string_view name);

}  // namespace throng::city
