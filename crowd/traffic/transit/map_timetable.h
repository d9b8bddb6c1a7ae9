#pragma once

#include "crowd/traffic/transit/line_routing.h"

namespace throng::traffic {

/// A map has no timetable, so this makes one from a route's hours and intervals. `number` is the
/// route's, and sets its buses off at other times than those of other routes.
void generate_timetable(RoutedLine& line, const city::RoadGraphs::BusRoute& route,
                        std::uint32_t number, city::Calendar calendar);

}  // namespace throng::traffic
