#pragma once

#include "agentlib/mind/library/blueprint.h"
#include "viewer/studio/files/catalogue.h"

namespace throng::studio {

/// The data flow of a blueprint, from its generators to its actions.
struct BlueprintDiagram {
  enum class Row : std::uint8_t { generators, processes, demons, behaviours, actions };
  static constexpr std::array<std::string_view, 5> row_names{"generators", "processes", "demons",
                                                             "behaviours", "actions"};

  struct Box {
    Row row = Row::generators;
    std::string name;

    friend auto operator<=>(const Box&, const Box&) = default;
  };
  struct Arrow {
    Box from, to;

    friend auto operator<=>(const Arrow&, const Arrow&) = default;
  };

  /// `catalogue` supplies the behaviours' scripts, whose calls also count as actions.
  BlueprintDiagram(const mind::Blueprint& blueprint, const Catalogue& catalogue);

  /// Formats the diagram for Graphviz.
  std::string as_dot() const;

  std::string name;
  std::set<Box> boxes;
  /// Each arrow maps to the names of the attributes that it passes through.
  std::map<Arrow, std::set<std::string>> arrows;
};

/// Returns nullopt for the row of actions, which are not items.
std::optional<ItemType> item_type_of(BlueprintDiagram::Row row);

/// Returns the most motivation that each process can give: the sum of weight times expected change
/// over the attributes of its strongest trigger.
std::vector<std::pair<std::string, float>> process_weights(const mind::Blueprint& blueprint);

}  // namespace throng::studio
