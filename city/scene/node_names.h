#pragma once

// The convention by which a designer names the nodes of a 3D scene. docs/scenes.md describes it.

#include <string>
#include <vector>

namespace throng::city {

enum class Role : std::uint8_t {
  unnamed,
  // What is walked or driven on.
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
  // What stands on it.
  building,
  wall,
  obstacle,
  door,
  place,
  object,
  decor,
  // What only holds other nodes.
  street,
  block,
  quarter,
};

constexpr bool is_surface(Role role) {
  return role >= Role::sidewalk && role <= Role::water;
}

std::string_view name_of(Role role);

struct NodeName {
  Role role = Role::unnamed;
  /// For a place or an object, the word after the role.
  std::string kind;
  /// The rest, with spaces for underscores and without a modelling tool's `.001`.
  std::string label;
  /// For a node without a role, `; did you mean ...?` if its name is near one.
  std::string hint;
  /// From the nodes around it or, for a street, from its own label.
  std::string street, block, quarter;
};

/// Reads the names that lead to a part, outermost first. Throws InputError for one that looks
/// mistyped.
NodeName read_names(const std::vector<std::string>& path);

}  // namespace throng::city
