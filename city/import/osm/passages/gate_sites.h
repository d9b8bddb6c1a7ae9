#pragma once

#include "city/import/osm/passages/cross_sections.h"

namespace throng::city {

/// The lines of a map that pass through one node, each with the node's index in it.
struct GateSite {
  Vec2 point;
  std::vector<std::pair<const Way*, std::size_t>> ways;
  std::vector<std::pair<const MapLine*, std::size_t>> fences;
};

/// Returns the lines that a barrier at the node must span, so that nobody passes the node without
/// crossing one. Each faces in the direction of its way. A line is moved a few steps along its way
/// if that brings both its ends to walls.
std::vector<Span> spans_at(const GateSite& site, bool bars_roads, CrossSections& sections);

}  // namespace throng::city
