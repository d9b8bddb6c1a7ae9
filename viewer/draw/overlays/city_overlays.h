#pragma once

// Overlays that show the compiled city.

#include "city/model/atlas.h"
#include "viewer/draw/gl/mesh.h"

namespace throng::viewer {

struct LegendEntry {
  std::string_view name;
  Colour colour;
};

std::vector<LegendEntry> area_legend();
std::vector<LegendEntry> graph_legend();

/// Fills each leaf area with the colour of its kind, and outlines each block.
NodePtr build_area_overlay(const city::Atlas& atlas);
NodePtr build_graph_overlay(const city::Atlas& atlas);
NodePtr build_navmesh_overlay(const city::Atlas& atlas);

}  // namespace throng::viewer
