#pragma once

// The convention by which a designer names the nodes of a 3D scene. docs/scenes.md describes it.

#include <cstdint>
#include <string>
#include <vector>

namespace throng::city {

enum class NodeRole : std::uint8_t {
  unnamed,
  // Surfaces that are walked or driven on, and water.
  sidewalk,
  crossing,
  roadway,
  junction,
  square,
  park,
  parcel,
  room,
  stairs,
  ramp,
  water,
  // Things that stand on the surfaces.
  building,
  wall,
  obstacle,
  door,
  place,
  object,
  decor,
  // Groups that only contain other nodes.
  street,
  block,
  quarter,
};

constexpr bool is_surface(NodeRole role) {
  return role >= NodeRole::sidewalk && role <= NodeRole::water;
}

std::string_view name_of(NodeRole role);

struct NodeName {
  NodeRole role = NodeRole::unnamed;
  /// For a place or an object, the word after the role.
  std::string kind;
  /// The rest of the name, with spaces for underscores and without a modelling tool's `.001`.
  std::string label;
  /// For a node without a role, `; did you mean ...?` if its name resembles a role.
  std::string hint;
  /// These come from the enclosing groups. The street can also come from the node's own label.
  std::string street, block, quarter;
};

/// Parses the node names that lead to a part, outermost first. Throws InputError for a name that
/// looks mistyped.
NodeName read_names(const std::vector<std::string>& path);

}  // namespace throng::city
