#pragma once

// Builders of the city's static geometry.

#include "city/model/atlas.h"
#include "viewer/draw/gl/mesh.h"
#include "viewer/draw/gl/shader_state.h"

namespace throng::viewer {

/// A multiplier for draw distances and budgets: 1 for a window in software rendering, and more for
/// a graphics card or a screenshot.
using DetailScale = float;

/// The layers of the ground, topmost first. They are coplanar, and polygon offsets order them.
enum class GroundLayer : std::uint8_t {
  markings,
  asphalt,
  paving,
  water,
  pitch,
  sand,
  wood,
  grass,
  park,
  sea,
  base_plane,
  horizon
};

StatePtr ground_layer_state(GroundLayer layer, const std::string& fragment = "shadowed.frag");

Colour ground_colour_of(city::AreaKind kind);

/// Builds the ground level, out to the horizon.
NodePtr build_ground(const city::Atlas& atlas, DetailScale detail);
/// Builds kerbs, road markings, rails and fences.
NodePtr build_street_details(const city::Atlas& atlas, DetailScale detail);
NodePtr build_buildings(const city::Atlas& atlas, DetailScale detail);
/// `atlas` must outlive the node, because the meshes are built lazily.
NodePtr build_trees(const city::Atlas& atlas, DetailScale detail);
/// Bridges are the levels above ground, with railings and piers. Tunnels are those below it.
enum class Decks : std::uint8_t { bridges, tunnels };
NodePtr build_decks(const city::Atlas& atlas, Decks which);
/// Builds a low wall around a floor plan that was given as a polygon.
NodePtr build_floor_walls(const city::Atlas& atlas);
NodePtr build_models(const city::Atlas& atlas);

}  // namespace throng::viewer
