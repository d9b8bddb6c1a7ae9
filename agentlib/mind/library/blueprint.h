#pragma once

#include "agentlib/mind/library/parts.h"

namespace throng::mind {

using BlueprintId = Id<struct BlueprintTag>;

/// A kind of mind. It holds its own copy of each part that it needs, with references resolved.
struct Blueprint {
  struct Variable {
    std::string name;
    Value initial;
  };
  struct Resource {
    std::string name;
  };

  /// The index of the demon that follows the schedule, and of that demon's behaviour.
  static constexpr Index scheduler = 0;

  std::string name;
  std::vector<AttributeKind> attributes;
  /// Maps the library's attribute indices to indices into `attributes`, or to `no_index`.
  std::vector<Index> attribute_at;
  std::vector<Generator> generators;
  std::vector<Process> processes;
  std::vector<Behaviour> behaviours;
  std::vector<Demon> demons;
  std::vector<Resource> resources{{"legs"}, {"attention"}};
  std::vector<Variable> variables;
  Tick think_every = ticks_per_second;
  /// The loudness of the person's own plan, or of their group's plan.
  float priority = 0.2F;
  agentlib::Inventory goods;
  agentlib::Schedule schedule;
  /// Whether the mind must think every `think_every`, rather than only when a plan's step ends.
  bool thinks_periodically = false;
};

/// Matches a full name such as `body/hunger`, or a suffix such as `hunger`. Returns nothing if no
/// attribute matches, and throws InputError if several do.
std::optional<Index> find_attribute(std::span<const AttributeKind> attributes,
                                    std::string_view name);
/// Throws InputError, with a suggestion, if no attribute matches.
Index require_attribute(std::span<const AttributeKind> attributes, std::string_view name);

/// Builds each blueprint from the parts that it lists and all that those need. Throws InputError.
Table<BlueprintId, Blueprint> assemble_blueprints(const Parts& parts);

}  // namespace throng::mind
