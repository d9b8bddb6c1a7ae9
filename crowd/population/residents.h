#pragma once

#include "crowd/population/membership.h"

namespace throng::crowd {

/// Adds households with homes, workplaces and schools. Throws InputError if there are too few
/// homes.
void add_residents(std::uint32_t count, CrowdContext& context, Membership& membership);
/// Adds the inhabitants of newly placed buildings.
void add_inhabitants(CrowdContext& context, Membership& membership);

}  // namespace throng::crowd
