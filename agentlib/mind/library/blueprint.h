#pragma once

#include "agentlib/mind/library/parts.h"

namespace throng::mind {

using BlueprintId = Id<struct BlueprintTag>;

/// A kind of mind: its own copy of each part that it needs, with all references resolved.
struct Blueprint {
  struct Variable {
    std::string name;
    Value initial;
  };
  struct Resource {
    std::string name;
  };

  /// That of the demon which keeps to the schedule, and of its behaviour.
  static constexpr Index scheduler = 0;

  std::string name;
  std::vector<AttributeKind> attributes;
  /// For each of the library's attributes, its position here.
  std::vector<Index> attribute_at;
  std::vector<Generator> generators;
  std::vector<Process> processes;
  std::vector<Behaviour> behaviours;
  std::vector<Demon> demons;
  std::vector<Resource> resources{{"legs"}, {"attention"}};
  std::vector<Variable> variables;
  Tick think_every = ticks_per_second;
  /// The loudness of their own plan, or their group's.
  float priority = 0.2F;
  agentlib::Purse goods;
  agentlib::Schedule schedule;
  /// Whether it has anything to think about between the steps of its plans.
  bool is_watchful = false;
};

/// By its whole name or its end, as `hunger` is of `body/hunger`. Nothing if there is none. Throws
/// InputError if there are several.
std::optional<Index> find_attribute(std::span<const AttributeKind> attributes,
                                    std::string_view name);
/// Throws InputError, with the near match.
Index require_attribute(std::span<const AttributeKind> attributes, std::string_view name);

}  // namespace throng::mind
