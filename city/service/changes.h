#pragma once

#include "city/model/atlas.h"
#include "proto/common.pb.h"

namespace throng::city {

/// Finds the ground and the doors that a change means, given what `overlay` has so far. Throws
/// InputError, with a near match, if it names nothing.
Change resolve(const proto::Change& change, const Atlas& atlas, const Overlay& overlay);

/// The nodes of the area tree for a street's name, one for each block that it borders.
std::vector<AreaId> streets_named(const City& city, std::string_view name);

}  // namespace throng::city
