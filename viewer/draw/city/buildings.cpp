// Meshes for a map's buildings: walls, roofs and doors.

#include "viewer/draw/city/city_geometry.h"

namespace throng::viewer {
namespace {

using city::Entrance;
using Style = city::BuildingAppearance::Style;

constexpr std::array<Rgb, 12> plaster_colours{0xead9b0, 0xe8c88c, 0xdfb08c, 0xd9a08a,
                                              0xefe7d6, 0xd6d0c2, 0xc3cdbb, 0xb9c6cf,
                                              0xb8755c, 0xe4cfc0, 0xf0e2a8, 0xc99270};
constexpr std::array<Rgb, 4> concrete_colours{0xc9ccce, 0xaab3ba, 0xd8d5cc, 0xb9b2a6};
constexpr std::array<Rgb, 6> tile_colours{0xa85a43, 0x93503f, 0xb56d4c,
                                          0x5e636a, 0x6f7479, 0x7d5a4c};
/// In square metres. Larger pitched roofs are of sheet metal.
constexpr float max_tiled_area = 700;
constexpr std::array<Rgb, 6> sheet_metal_colours{0x5e636a, 0x777c81, 0x8d9296,
                                                 0x6f9486, 0x86524a, 0x686c70};
constexpr std::array<Rgb, 4> felt_colours{0x8c8e90, 0x7a7d80, 0xa09e98, 0x94999b};
constexpr std::array<Rgb, 5> awning_colours{0xb8382f, 0x2f6f55, 0x2e5a8f, 0xd69a2d, 0x7a3b5e};

constexpr std::size_t max_roof_corners = 200;
constexpr float overhang = 0.35F;

/// The values must match facade.vert.
enum class GroundFloor : std::int8_t { bare = -1, windows, shop_windows };

/// One column of windows. `width` is in metres, and `half_window` is a fraction of the width.
struct Bay {
  float width = 3;
  float half_window = 0;
};

Bay bay_of(Style style) {
  // In the order of `Style`: house, block, office, hall and shed.
  constexpr std::array<Bay, 5> bays{{{3.4F, 0.18F}, {2.9F, 0.21F}, {2.2F, 0.43F}, {7, 0.11F}, {}}};
  return style <= Style::shed ? bays.at(static_cast<std::size_t>(style)) : Bay();
}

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

/// Adds the underside of a pitched roof's overhang.
void add_soffit(Mesh& mesh, const Shape& outline, float eaves) {
  const std::vector<Segment> inner = edges_of(inset(outline, 1.2F));
  const std::vector<Segment> outer = edges_of(inset(outline, -overhang));
  for (std::size_t i = 0; i < outer.size(); ++i) {
    mesh.add_wall(outer[i], eaves - 0.18F, eaves);
    mesh.add_quad(inner[i], eaves - 0.18F, outer[i], eaves - 0.18F);
  }
}

/// Adds a hipped roof at height `eaves`, with a flat top where the slopes do not meet. Returns
/// false, and adds nothing, if the outline is too intricate.
bool add_pitched_roof(Mesh& mesh, const Shape& outline, float eaves) {
  constexpr float gradient = 0.55F;
  const Shape edge = inset(outline, -overhang);
  const std::vector<Segment> lower = edges_of(edge);
  if (lower.size() > max_roof_corners) return false;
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

class BuildingBuilder {
 public:
  explicit BuildingBuilder(const city::City& city) : city_(city) {
    doors_of_.resize(city.solids.size());
    for (const Entrance& entrance : city.entrances) {
      doors_of_[entrance.building].push_back(&entrance);
    }
    for (const city::SolidId id : city.solids.ids()) {
      if (id.value < city.scenery.buildings.size()) add(id);
    }
  }

  void add(city::SolidId id) {
    const city::Solid& solid = city_.solids[id];
    city::BuildingAppearance look = city_.scenery.buildings[id.value];
    if (look.style == Style::hall)
      look.storeys = static_cast<std::uint16_t>((look.storeys + 2) / 3);
    Random random(0, id.value, 0, "building");
    const Vec2 middle = solid.shape.bounds().centre();
    const Shape outline = simplified(solid.shape, 0.1F);

    const bool is_plastered = look.style == Style::house || look.style == Style::block;
    const Colour wall_colour = look.wall_colour ? desaturated(*look.wall_colour)
                               : is_plastered   ? random_colour(plaster_colours, random)
                                                : random_colour(concrete_colours, random);
    Mesh& walls = walls_.at(middle, wall_colour);
    const bool has_shop =
        std::ranges::any_of(doors_of_[id], [](const auto* door) { return bool{door->shop}; });
    outline.for_each_edge([&](const Segment& foot) {
      const auto add_part = [&](float from, float to, GroundFloor ground_floor) {
        if (to > from)
          add_facade(walls, {foot.at(from), foot.at(to)}, solid.height, look, ground_floor, random);
      };
      const GroundFloor default_floor = has_shop ? GroundFloor::shop_windows : GroundFloor::windows;
      float done = 0;
      for (const auto& [fraction, door] : doors_on(foot, id)) {
        const float half = (door->shop ? 2 : 1.45F) / foot.length();
        add_part(done, fraction - half, default_floor);
        add_part(std::max(done, fraction - half), std::min(fraction + half, 1.0F),
                 GroundFloor::bare);
        done = std::max(done, fraction + half);
        add_door(*door, foot.direction());
      }
      add_part(done, 1, default_floor);
    });

    const bool is_pitched = look.roof == city::BuildingAppearance::Roof::pitched;
    std::span<const Rgb> roofing = felt_colours;
    if (is_pitched) roofing = outline.area() < max_tiled_area ? tile_colours : sheet_metal_colours;
    const Colour roof_colour =
        look.roof_colour ? desaturated(*look.roof_colour) : random_colour(roofing, random);
    Mesh& roofs = roofs_.at(middle, roof_colour);
    const Shape eaves = simplified(outline, 1.2F);
    const bool has_slopes = is_pitched && add_pitched_roof(roofs, eaves, solid.height);
    if (has_slopes) add_soffit(doors_.at(middle, colour_of(0xd8d4ca)), eaves, solid.height);
    if (!has_slopes || eaves.rings != outline.rings) roofs.add_shape(outline, solid.height - 0.01F);

    Mesh& block = blocks_.at(middle, roof_colour);
    const Shape rough = simplified(outline, 2);
    if (!has_slopes || rough.rings.front().size() > 6 ||
        !add_pitched_roof(block, rough, solid.height))
      block.add_shape(rough, solid.height);
    // The low-detail walls have no windows, so they are darkened to the same average colour.
    block.colour = shaded(wall_colour, 1 - 0.7F * bay_of(look.style).half_window);
    rough.for_each_edge([&](const Segment& foot) { block.add_wall(foot, 0, solid.height); });
  }

  NodePtr node(DetailScale detail) const {
    const float farthest = 650 * detail;
    const StatePtr facade = shader_state("facade.vert", "facade.frag", RenderPass::solids);
    const NodePtr doors = doors_.node(nullptr, 0, 300 * detail);
    const NodePtr plain = group_of(
        {roofs_.node(nullptr, 0, farthest), blocks_.node(nullptr, farthest), doors}, solid_state());
    return group_of({walls_.node(facade, 0, farthest), plain}, exempt_from_cutaway());
  }

 private:
  /// Returns the doors in a wall, keyed by their fraction of the way along it.
  std::multimap<float, const Entrance*> doors_on(const Segment& foot, city::SolidId id) const {
    std::multimap<float, const Entrance*> doors;
    for (const Entrance* door : doors_of_[id]) {
      if (foot.distance_to(door->door) < 0.15F)
        doors.emplace(foot.fraction_nearest_to(door->door), door);
    }
    return doors;
  }

  void add_door(const Entrance& entrance, Vec2 along) {
    const auto span = [&](float half_width, float out) {
      const Vec2 middle = entrance.door + right_of(along) * out;
      return Segment{middle - along * half_width, middle + along * half_width};
    };
    Random random(0, entrance.building.value, 0, "door");
    Mesh& mesh = doors_.at(entrance.door, colour_of(0xe9e6de));
    mesh.add_wall(span(entrance.shop ? 0.9F : 0.75F, 0.04F), 0, 2.35F);
    mesh.colour =
        entrance.shop ? colour_of(0x1b1a19) : shaded(random_colour(awning_colours, random), 0.65F);
    mesh.add_wall(span(entrance.shop ? 0.8F : 0.6F, 0.06F), 0, 2.2F);
    if (!entrance.shop) return;

    const Segment back = span(1.8F, 0.02F);
    const Segment front = span(1.8F, 1.1F);
    mesh.colour = random_colour(awning_colours, random);
    mesh.add_quad(front, 2.55F, back, 3.05F);
    mesh.add_quad(back, 3.05F, front, 2.55F);
    mesh.add_wall(front, 2.35F, 2.55F);
  }

  /// Colours in map data are more saturated than real walls are.
  static Colour desaturated(Rgb rgb) {
    return colour_of(rgb) * 0.75F + colour_of(0xb5b0a6) * 0.25F;
  }

  static void add_facade(Mesh& mesh, const Segment& foot, float height,
                         const city::BuildingAppearance& look, GroundFloor ground_floor,
                         Random& random) {
    const Bay bay = bay_of(look.style);
    const float bays = std::floor(foot.length() / bay.width + 0.25F);
    const auto first = static_cast<float>(random.below(64));
    const Vec3 normal = with_z(right_of(foot.direction()), 0);
    for (const auto [along, up] : unit_square) {
      mesh.texcoord = {first + along * bays, up * static_cast<float>(look.storeys),
                       bays > 0 ? bay.half_window : 0, static_cast<float>(ground_floor)};
      mesh.add_vertex(with_z(foot.at(along), up * height), normal);
    }
    mesh.add_fan(4);
  }

  const city::City& city_;
  Table<city::SolidId, std::vector<const Entrance*>> doors_of_;
  ChunkedMesh walls_, roofs_, doors_;
  /// Plain blocks that replace the other meshes at a distance.
  ChunkedMesh blocks_;
};

}  // namespace

NodePtr build_buildings(const city::Atlas& atlas, DetailScale detail) {
  return BuildingBuilder(atlas.city()).node(detail);
}

}  // namespace throng::viewer
