#pragma once

// The parts of a city's picture that never change. Each function is in a file of its own.

#include "city/model/atlas.h"
#include "viewer/draw/mesh.h"

namespace throng::viewer {

/// How much is drawn: 1 for rendering in software, and more for a graphics card. Distances and
/// budgets are multiplied by it.
using Detail = float;

/// The flat layers of the ground, from the top down. They all lie at one height.
enum class Layer : std::uint8_t {
  paint,
  asphalt,
  paving,
  water,
  pitch,
  sand,
  wood,
  grass,
  park,
  sea,
  earth,
  beyond
};

osg::ref_ptr<osg::StateSet> state_of(Layer layer,
                                     const std::string& fragment_shader = "plain.frag");

/// What a leaf is paved or grown with.
Colour ground_colour_of(city::AreaKind kind);

/// The ground level, out to the horizon.
NodePtr build_ground(const city::Atlas& atlas, Detail detail);
/// Kerbs, markings, rails and fences.
NodePtr build_street_details(const city::Atlas& atlas, Detail detail);
NodePtr build_buildings(const city::Atlas& atlas, Detail detail);
/// The atlas must last for as long as they are drawn.
NodePtr build_trees(const city::Atlas& atlas, Detail detail);
/// Bridges, with their railings and piers.
NodePtr build_bridges(const city::Atlas& atlas);
/// The floors and walls of the levels below ground.
NodePtr build_tunnels(const city::Atlas& atlas);
/// A low wall round a floor that was given as a polygon.
NodePtr build_floor_walls(const city::Atlas& atlas);
NodePtr build_models(const city::Atlas& atlas);

/// For what is never cut open.
void exempt_from_cutting(osg::StateSet& state);

}  // namespace throng::viewer
