// Meshes for kerbs, road markings, rails and fences.

#include "viewer/core/lookup.h"
#include "viewer/draw/city/city_geometry.h"

namespace throng::viewer {
namespace {

using city::AreaKind;
using city::LinearFeature;

class StreetBuilder {
 public:
  explicit StreetBuilder(const city::Atlas& atlas) : atlas_(atlas) {}

  /// Leaves a gap in the kerb wherever a crossing or a path leads over it.
  void add_kerb(const Segment& edge) {
    constexpr float width = 0.2F;
    constexpr float height = 0.11F;
    const Vec2 outwards = right_of(edge.direction());
    const auto is_raised = [&](Vec2 point) {
      const AreaKind kind = kind_at({point - outwards * 0.3F});
      return kind == AreaKind::roadway || kind == AreaKind::junction || kind == AreaKind::sidewalk;
    };
    for_each_run(edge, 0.5F, is_raised, [&](const Segment& run) {
      Mesh& mesh = kerbs_.at(run.from, colour_of(0xd9d7d1));
      const Segment back{run.from + outwards * width, run.to + outwards * width};
      mesh.add_wall({run.to, run.from}, 0, height);
      mesh.add_wall(back, 0, height);
      mesh.add_quad({run.from, back.from}, height, {run.to, back.to}, height);
    });
  }

  void add(const LinearFeature& strip) {
    if (strip.level < ground_level) return;
    if (strip.kind == LinearFeature::Kind::lane_line) return add_dashes(strip);
    for (std::size_t i = 1; i < strip.line.size(); ++i) {
      const Segment piece{strip.line[i - 1], strip.line[i]};
      if (strip.kind == LinearFeature::Kind::zebra) {
        add_stripes(piece, strip);
      } else if (strip.kind == LinearFeature::Kind::rails) {
        constexpr float half_gauge = 0.65F;
        for (const float side : {-half_gauge, half_gauge}) {
          const Vec2 aside = left_of(piece.direction()) * side;
          add_marking({piece.from + aside, piece.to + aside}, 0.1F, strip.level, 0x45423f);
        }
      } else {
        add_barrier(piece, strip.kind);
      }
    }
  }

  NodePtr node(DetailScale detail) const {
    const NodePtr solids =
        group_of({kerbs_.node(nullptr, 0, 200 * detail), barriers_.node(nullptr, 0, 200 * detail)},
                 solid_state());
    return group_of(
        {markings_.node(ground_layer_state(GroundLayer::markings), 0, 600 * detail), solids});
  }

 private:
  static constexpr Rgb marking_colour = 0xefefe8;

  AreaKind kind_at(Position at) const { return atlas_.city().areas[atlas_.area_at(at)].kind; }

  /// Visits the runs of a segment on which `holds` is true, sampled every `spacing` metres.
  static void for_each_run(const Segment& line, float spacing, auto&& holds, auto&& visit) {
    const int pieces = floor_to_int(line.length() / spacing) + 1;
    const auto at = [&](float piece) { return line.at(piece / static_cast<float>(pieces)); };
    int first = 0;
    for (int piece = 0; piece <= pieces; ++piece) {
      if (piece < pieces && holds(at(static_cast<float>(piece) + 0.5F))) continue;
      if (piece > first)
        visit(Segment{at(static_cast<float>(first)), at(static_cast<float>(piece))});
      first = piece + 1;
    }
  }

  void add_marking(const Segment& middle, float width, Level level, Rgb colour) {
    const Vec2 aside = left_of(middle.direction()) * (width / 2);
    const auto corner = [&](Vec2 point) {
      return with_z(point, level == ground_level ? 0 : atlas_.height_at({point, level}) + 0.06F);
    };
    Mesh& mesh = markings_.at(middle.from, colour_of(colour));
    mesh.add_face({corner(middle.from - aside), corner(middle.to - aside),
                   corner(middle.to + aside), corner(middle.from + aside)});
  }

  void add_dashes(const LinearFeature& strip) {
    constexpr float dash = 2.5F;
    constexpr float period = 6;
    constexpr float clearance = 1.5F;
    for (int count = floor_to_int(length(strip.line) / period); count > 0; --count) {
      const float start = (static_cast<float>(count) - 0.7F) * period;
      const auto is_open_road = [&](float metres) {
        return kind_at({point_along(strip.line, start + metres), strip.level}) == AreaKind::roadway;
      };
      if (is_open_road(-clearance) && is_open_road(dash / 2) && is_open_road(dash + clearance))
        add_marking({point_along(strip.line, start), point_along(strip.line, start + dash)}, 0.15F,
                    strip.level, marking_colour);
    }
  }

  void add_stripes(const Segment& across, const LinearFeature& strip) {
    constexpr float period = 1;
    const Vec2 half_stripe = left_of(across.direction()) * (strip.width / 2);
    const auto is_road = [&](Vec2 point) {
      const AreaKind kind = kind_at({point, strip.level});
      return kind == AreaKind::roadway || kind == AreaKind::junction;
    };
    for_each_sample(across, period, [&](Vec2 middle) {
      // The crossing is not itself a road area, so the road is tested for on both sides of it.
      const Vec2 beside = half_stripe * 1.15F;
      const Vec2 edge = across.direction() * 0.2F;
      const auto is_on_road = [&](Vec2 point) {
        return is_road(point + edge) && is_road(point - edge);
      };
      if (is_on_road(middle + beside) && is_on_road(middle - beside))
        add_marking({middle - half_stripe * 0.9F, middle + half_stripe * 0.9F}, period / 2,
                    strip.level, marking_colour);
    });
  }

  /// Leaves a gap in the barrier wherever the ground is walkable.
  void add_barrier(const Segment& line, LinearFeature::Kind kind) {
    const auto is_blocked = [&](Vec2 point) { return !atlas_.city().is_walkable({point}); };
    for_each_run(line, 0.5F, is_blocked, [&](const Segment& run) {
      const bool is_hedge = kind == LinearFeature::Kind::hedge;
      if (kind != LinearFeature::Kind::fence)
        return barriers_.at(run.from, colour_of(is_hedge ? 0x4f7a40 : 0xa8a296))
            .add_beam(run, is_hedge ? 0.7F : 0.3F, 0, 1.1F);
      Mesh& mesh = barriers_.at(run.from, colour_of(0x55585a));
      for (const Segment& side : {run, Segment{run.to, run.from}}) {
        mesh.add_wall(side, 0.45F, 0.52F);
        mesh.add_wall(side, 1.02F, 1.1F);
      }
      for_each_sample(run, 2.5F, [&](Vec2 post) {
        mesh.add_beam({post, post + run.direction() * 0.07F}, 0.07F, 0, 1.1F);
      });
    });
  }

  const city::Atlas& atlas_;
  ChunkedMesh markings_, kerbs_, barriers_;
};

}  // namespace

NodePtr build_street_details(const city::Atlas& atlas, DetailScale detail) {
  const city::Scenery& scenery = atlas.city().scenery;
  StreetBuilder streets(atlas);
  if (const Shape* asphalt = find_in(scenery.asphalt, ground_level))
    simplified(*asphalt, 0.02F).for_each_edge([&](const Segment& edge) { streets.add_kerb(edge); });
  for (const LinearFeature& strip : scenery.linear_features) {
    streets.add(strip);
  }
  return streets.node(detail);
}

}  // namespace throng::viewer
