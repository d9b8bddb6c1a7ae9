#pragma once

#include <functional>

#include "city/compile/plan.h"

namespace throng::city {

/// Told now and then, from any thread but never from two at once, how many tiles are done.
using CompileProgress = std::function<void(std::size_t done, std::size_t total)>;

/// Makes a plan's ground, walls, navmesh, graph and accesses, and adds to its report. The result
/// does not depend on the number of threads.
City compile(Plan& plan, const CompileProgress& progress = {});

/// Adds places to a city that is compiled already.
void add_sites(City& city, std::vector<Site> sites);

}  // namespace throng::city
