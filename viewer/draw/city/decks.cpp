// Meshes for ground whose edges are visible: bridges, tunnels and floor plans.

#include "viewer/draw/city/city_geometry.h"

namespace throng::viewer {
namespace {

constexpr Rgb deck_colour = 0xb4b1a9;
constexpr float deck_thickness = 0.45F;

class DeckBuilder {
 public:
  explicit DeckBuilder(const city::Atlas& atlas) : atlas_(atlas) {}

  void add(const city::Area& area) {
    level_ = area.level;
    colour_ = ground_colour_of(area.kind);
    for (const Triangle2D& corners : triangles_of(area.shape)) {
      drape(corners);
    }
    area.shape.for_each_edge([&](const Segment& edge) {
      constexpr float longest = 3;
      const float pieces = std::ceil(edge.length() / longest);
      const Vec2 half = (edge.to - edge.from) / (2 * pieces);
      for_each_sample(edge, edge.length() / pieces + 1e-3F, [&](Vec2 middle) {
        const Vec2 beyond = middle + right_of(edge.direction()) * 0.15F;
        if (atlas_.area_at({beyond, level_}) == city::whole_city)
          add_edge({middle - half, middle + half});
      });
    });
  }

  NodePtr node() const { return chunks_.node(solid_state()); }

 private:
  Vec3 on_deck(Vec2 point, float above = 0) const {
    return with_z(point, atlas_.height_at({point, level_}) + above);
  }

  /// Subdivides a triangle along its longest edge until it follows the level's slopes.
  void drape(Triangle2D corners) {
    constexpr float min_edge_length = 1.5F;
    constexpr float max_edge_length = 12;
    const auto side = [&](int from) { return distance(corners[from], corners[(from + 1) % 3]); };
    for (int turn = 0; turn < 2 && side(0) < std::max(side(1), side(2)); ++turn) {
      std::ranges::rotate(corners, corners.begin() + 1);
    }
    const auto [a, b, c] = corners;
    const Vec2 middle = lerp(a, b, 0.5F);
    const std::array tops{on_deck(a), on_deck(b), on_deck(c)};
    const bool is_bent = std::abs(on_deck(middle).z() - (tops[0].z() + tops[1].z()) / 2) > 0.04F;
    if (distance(a, b) > (is_bent ? min_edge_length : max_edge_length)) {
      drape({a, middle, c});
      return drape({middle, b, c});
    }
    Mesh& mesh = chunks_.at(middle, colour_);
    // All normals point up, because a ramp's thin triangles would otherwise be lit unevenly.
    for (const Vec3& point : tops) {
      mesh.add_vertex(point, osg::Z_AXIS);
    }
    mesh.add_fan(3);
    if (tops[0].z() < 2) return;
    const Vec3 down(0, 0, -deck_thickness);
    mesh.colour = colour_of(deck_colour);
    mesh.add_face({tops[2] + down, tops[1] + down, tops[0] + down});
  }

  /// The deck lies to the left of `edge`.
  void add_edge(const Segment& edge) {
    Mesh& mesh = chunks_.at(edge.from, colour_of(deck_colour));
    const auto add_band = [&](float low, float high) {
      const std::array corners{on_deck(edge.from, low), on_deck(edge.to, low),
                               on_deck(edge.to, high), on_deck(edge.from, high)};
      mesh.add_face({corners[0], corners[1], corners[2], corners[3]});
      mesh.add_face({corners[3], corners[2], corners[1], corners[0]});
    };
    const float height = on_deck(edge.at(0.5F)).z();
    // There is no railing where the deck meets the ground, since people walk on from there.
    if (std::abs(height) < 0.3F) return;
    if (level_ < ground_level) return add_band(0, 1.2F);
    add_band(-std::min(deck_thickness, height), 0.35F);
    const Vec2 foot = edge.from + left_of(edge.direction()) * 0.5F;
    // Piers stand only on open ground and in water.
    if (height > 2 && distance(foot, last_pier_) > 18 &&
        atlas_.city().areas[atlas_.area_at({foot})].kind <= city::AreaKind::water) {
      mesh.add_beam({foot, foot + edge.direction() * 0.8F}, 0.8F, 0, height - deck_thickness);
      last_pier_ = foot;
    }
    mesh.colour = colour_of(0x4d5358);
    add_band(0.95F, 1.05F);
  }

  const city::Atlas& atlas_;
  ChunkedMesh chunks_;
  Level level_ = ground_level;
  Colour colour_;
  Vec2 last_pier_;
};

}  // namespace

NodePtr build_decks(const city::Atlas& atlas, Decks which) {
  DeckBuilder decks(atlas);
  for (const city::Area& area : atlas.city().areas) {
    if (is_leaf(area.kind) && area.level != ground_level &&
        (area.level > ground_level) == (which == Decks::bridges))
      decks.add(area);
  }
  return decks.node();
}

NodePtr build_floor_walls(const city::Atlas& atlas) {
  constexpr float thickness = 0.12F;
  ChunkedMesh walls;
  for (const Segment& edge : atlas.city().levels.at(ground_level).walls) {
    const Vec2 outwards = right_of(edge.direction()) * (thickness / 2);
    walls.at(edge.from, colour_of(0xeceae4))
        .add_beam({edge.from + outwards, edge.to + outwards}, thickness, 0, 1);
  }
  return walls.node(solid_state());
}

}  // namespace throng::viewer
