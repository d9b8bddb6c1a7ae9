#pragma once

#include "migration/stored_state.h"

namespace throng::migration {

/// 0.1 kept lists with an entry for every person or numbered group that there had ever been.
/// Converts them to lists that name their entries, from which entries can be removed.
void upgrade_person_lists(StoredState& state);

}  // namespace throng::migration
