#pragma once

#include "crowd/crowds.h"
#include "proto/run.pb.h"

namespace throng::crowd {

/// Adds the people that a run starts with: the scenario's crowds, then those who run errands.
/// Throws InputError, naming the crowd, if they have no place to stand or nowhere to go.
void populate(const proto::RunSpec& run, const city::Atlas& atlas, agentlib::Population& population,
              Crowds& crowds);

}  // namespace throng::crowd
