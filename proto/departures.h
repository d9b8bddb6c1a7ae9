// The times at which people left by an exit, in bounded memory.
#pragma once

#include <cstdint>

#include "proto/measures.pb.h"

namespace throng::proto {

/// Beyond this many people, only every second time is kept, then every fourth, and so on.
inline constexpr int max_kept_departures = 8192;

void add_departure(Measures::Exit& exit, std::uint32_t tick);

/// Throws InputError unless the exit has had from one person to as many as a run can have.
void check_departures(const Measures::Exit& exit);

/// Gives `ticks` an entry for each person. Somebody whose time was not kept gets the next time that
/// was, so that no clearance time comes out too short. Throws InputError.
void expand_departures(Measures::Exit& exit);

}  // namespace throng::proto
