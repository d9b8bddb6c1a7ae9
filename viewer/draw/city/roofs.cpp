#include "viewer/draw/city/roofs.h"

namespace throng::viewer {
namespace {

constexpr std::size_t max_corners = 200;
constexpr float overhang = 0.35F;

/// Moves every edge inwards by `metres`, or outwards if that is negative.
Shape inset(Shape shape, float metres) {
  for (Ring& ring : shape.rings) {
    const Ring before = ring;
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Vec2 in = left_of(unit(before[i] - before[(i + ring.size() - 1) % ring.size()]));
      const Vec2 out = left_of(unit(before[(i + 1) % ring.size()] - before[i]));
      ring[i] += (in + out) * (metres / std::max(1 + dot(in, out), 0.3F));
    }
  }
  return shape;
}

std::vector<Segment> edges_of(const Shape& shape) {
  std::vector<Segment> edges;
  shape.for_each_edge([&](const Segment& edge) { edges.push_back(edge); });
  return edges;
}

/// Whether the inset `top` is free of edges that have flipped or run into another edge.
bool is_valid_inset(const Shape& top, const Shape& outline, float depth) {
  const std::vector<Segment> outer = edges_of(outline);
  const std::vector<Segment> inner = edges_of(top);
  for (std::size_t i = 0; i < inner.size(); ++i) {
    if (dot(inner[i].to - inner[i].from, outer[i].direction()) < 0 ||
        !outline.contains(inner[i].from))
      return false;
    for (const Segment& side : outer) {
      if (side.distance_to(inner[i].from) < 0.7F * depth) return false;
    }
  }
  return true;
}

}  // namespace

void add_soffit(Mesh& mesh, const Shape& outline, float eaves) {
  const std::vector<Segment> inner = edges_of(inset(outline, 1.2F));
  const std::vector<Segment> outer = edges_of(inset(outline, -overhang));
  for (std::size_t i = 0; i < outer.size(); ++i) {
    mesh.add_wall(outer[i], eaves - 0.18F, eaves);
    mesh.add_quad(inner[i], eaves - 0.18F, outer[i], eaves - 0.18F);
  }
}

bool add_pitched_roof(Mesh& mesh, const Shape& outline, float eaves) {
  constexpr float gradient = 0.55F;
  const Shape edge = inset(outline, -overhang);
  const std::vector<Segment> lower = edges_of(edge);
  if (lower.size() > max_corners) return false;
  const float to_ridge = std::ranges::min(lower, {}, &Segment::length).length() / 2 - 0.02F;
  for (const float depth :
       {lower.size() == 4 ? std::min(to_ridge, 7.0F) : 5.0F, 3.5F, 2.4F, 1.5F}) {
    const Shape top = inset(edge, depth);
    if (!is_valid_inset(top, edge, depth)) continue;
    const std::vector<Segment> upper = edges_of(top);
    const float ridge = eaves + depth * gradient;
    for (std::size_t i = 0; i < lower.size(); ++i) {
      mesh.add_quad(lower[i], eaves, upper[i], ridge);
    }
    mesh.add_shape(top, ridge);
    return true;
  }
  return false;
}

}  // namespace throng::viewer
