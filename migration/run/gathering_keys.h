#pragma once

#include "migration/stored_state.h"

namespace throng::migration {

/// 0.1 stored the key of a gathering as a string of its encoded fields.
void upgrade_gathering_keys(StoredState& state);

}  // namespace throng::migration
