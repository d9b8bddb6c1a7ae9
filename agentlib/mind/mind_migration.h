#pragma once

#include "agentlib/mind/mind.h"

namespace throng::mind {

/// Moves a mind's state into a new mind after its files have been edited, matching parts by name.
void migrate_mind(Mind& old, const Blueprint& old_blueprint, Mind& migrated,
                  const Blueprint& new_blueprint);

}  // namespace throng::mind
