#pragma once

#include "migration/stored_state.h"

namespace throng::migration {

/// 0.1 found an incident's plan runs by the encoded bytes of their plan. The key is now its id.
void upgrade_incident_runs(StoredState& state);

}  // namespace throng::migration
