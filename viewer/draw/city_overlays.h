#pragma once

// The overlays that show the compiled city.

#include "city/model/atlas.h"
#include "viewer/draw/mesh.h"

namespace throng::viewer {

struct LegendEntry {
  std::string_view name;
  Colour colour;
};

std::vector<LegendEntry> legend_of_areas();
std::vector<LegendEntry> legend_of_graphs();

/// Each leaf in the colour of its kind, and the outline of each block.
NodePtr build_area_overlay(const city::Atlas& atlas);
NodePtr build_graph_overlay(const city::Atlas& atlas);
NodePtr build_navmesh_overlay(const city::Atlas& atlas);

osg::ref_ptr<osg::StateSet> line_state(float width);

}  // namespace throng::viewer
