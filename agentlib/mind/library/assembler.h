#pragma once

#include "agentlib/mind/library/blueprint.h"

namespace throng::mind {

/// The parts that a run's files define.
struct Parts {
  std::vector<Domain> domains;
  std::vector<Generator> generators;
  std::vector<Process> processes;
  std::vector<Behaviour> behaviours;
  std::vector<Demon> demons;
  std::vector<BlueprintSpec> blueprint_specs;
  /// The attributes of all domains.
  std::vector<AttributeKind> attributes;
};

/// Builds each blueprint from the parts that it lists and all that those need. Throws InputError.
Table<BlueprintId, Blueprint> assemble_blueprints(const Parts& parts);

}  // namespace throng::mind
