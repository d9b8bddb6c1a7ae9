// A map's buildings: their walls, roofs and doors.

#include "viewer/draw/city_parts.h"
#include "viewer/draw/programs.h"
#include "viewer/draw/roofs.h"

namespace throng::viewer {
namespace {

using Style = city::Architecture::Style;

constexpr std::array<Rgb, 12> plaster{0xead9b0, 0xe8c88c, 0xdfb08c, 0xd9a08a, 0xefe7d6, 0xd6d0c2,
                                      0xc3cdbb, 0xb9c6cf, 0xb8755c, 0xe4cfc0, 0xf0e2a8, 0xc99270};
constexpr std::array<Rgb, 4> concrete{0xc9ccce, 0xaab3ba, 0xd8d5cc, 0xb9b2a6};
constexpr std::array<Rgb, 6> tiles{0xa85a43, 0x93503f, 0xb56d4c, 0x5e636a, 0x6f7479, 0x7d5a4c};
constexpr std::array<Rgb, 4> felt{0x8c8e90, 0x7a7d80, 0xa09e98, 0x94999b};
constexpr std::array<Rgb, 5> canvas{0xb8382f, 0x2f6f55, 0x2e5a8f, 0xd69a2d, 0x7a3b5e};

/// In metres, and in bays.
struct Bay {
  float width = 3;
  float half_window = 0;
};

Bay bay_of(Style style) {
  switch (style) {
    case Style::house: return {3.4F, 0.18F};
    case Style::block: return {2.9F, 0.21F};
    case Style::office: return {2.2F, 0.43F};
    case Style::hall: return {7, 0.11F};
    case Style::shed: break;
  }
  return {};
}

class BuildingBuilder {
 public:
  explicit BuildingBuilder(const city::City& city) : city_(city) {
    has_shop_.resize(city.solids.size());
    for (const city::Entrance& entrance : city.entrances) {
      if (entrance.shop) has_shop_[entrance.building.value] = true;
    }
  }

  void add(city::SolidId id) {
    const city::Solid& solid = city_.solids[id];
    city::Architecture look = city_.scenery.buildings[id.value];
    if (look.style == Style::hall) look.storeys = static_cast<std::uint16_t>((look.storeys + 2) / 3);
    Random random(0, id.value, 0, "building");
    const Vec2 middle = solid.shape.bounds().centre();
    const Shape outline = simplified(solid.shape, 0.1F);

    Mesh& walls = walls_.at(middle);
    const bool is_plastered = look.style == Style::house || look.style == Style::block;
    walls.colour = look.wall_colour ? tempered(*look.wall_colour)
                   : is_plastered   ? any_of(plaster, random)
                                    : any_of(concrete, random);
    outline.for_each_edge([&](const Segment& foot) {
      add_facade(walls, foot, solid.height, look, has_shop_[id.value], random);
    });

    Mesh& roofs = roofs_.at(middle);
    const bool is_pitched = look.roof == city::Architecture::Roof::pitched;
    roofs.colour = look.roof_colour ? tempered(*look.roof_colour)
                   : is_pitched     ? any_of(tiles, random)
                                    : any_of(felt, random);
    const Shape eaves = simplified(outline, 1.2F);
    const bool has_slopes = is_pitched && add_pitched_roof(roofs, eaves, solid.height);
    if (!has_slopes || eaves.rings != outline.rings) roofs.add_shape(outline, solid.height - 0.01F);
  }

  void add(const city::Entrance& entrance) {
    const Vec2 along =
        city_.solids[entrance.building].shape.edge_nearest_to(entrance.door).direction();
    const auto span = [&](float half_width, float out) {
      const Vec2 middle = entrance.door + right_of(along) * out;
      return Segment{middle - along * half_width, middle + along * half_width};
    };
    Random random(0, entrance.building.value, 0, "door");
    Mesh& mesh = doors_.at(entrance.door);
    mesh.colour = colour_of(entrance.shop ? 0x4a4d50 : 0xe9e6de);
    mesh.add_wall(span(entrance.shop ? 1.7F : 0.95F, 0.02F), 0, 2.65F);
    mesh.colour = entrance.shop ? colour_of(0x1b1a19) : shaded(any_of(canvas, random), 0.65F);
    mesh.add_wall(span(entrance.shop ? 0.8F : 0.6F, 0.04F), 0, 2.2F);
    if (!entrance.shop) return;

    const Segment back = span(1.8F, 0.02F);
    const Segment front = span(1.8F, 1.1F);
    mesh.colour = any_of(canvas, random);
    mesh.add_face({lifted(front.from, 2.55F), lifted(front.to, 2.55F), lifted(back.to, 3.05F),
                   lifted(back.from, 3.05F)});
    mesh.add_face({lifted(back.from, 3.05F), lifted(back.to, 3.05F), lifted(front.to, 2.55F),
                   lifted(front.from, 2.55F)});
    mesh.add_wall(front, 2.35F, 2.55F);
  }

  NodePtr node(Detail detail) const {
    const float farthest = 4000 * detail;
    const osg::ref_ptr all =
        group_of(new osg::StateSet,
                 {group_of(state_with("surface.vert", "facade.frag", Pass::solids),
                           {walls_.node(0, farthest)}),
                  group_of(state_with("surface.vert", "plain.frag", Pass::solids),
                           {roofs_.node(0, 3 * farthest), doors_.node(0, 300 * detail)})});
    exempt_from_cutting(*all->getStateSet());
    return all;
  }

 private:
  /// Mappers pick purer colours than any wall has.
  static Colour tempered(Rgb rgb) { return colour_of(rgb) * 0.75F + colour_of(0xb5b0a6) * 0.25F; }

  static void add_facade(Mesh& mesh, const Segment& foot, float height,
                         const city::Architecture& look, bool has_shop, Random& random) {
    const Bay bay = bay_of(look.style);
    const float bays = std::floor(foot.length() / bay.width + 0.25F);
    const auto first = static_cast<float>(random.below(64));
    const Vec3 normal = lifted(right_of(foot.direction()), 0);
    const auto corner = [&](float along, float up) {
      mesh.pattern = {first + along * bays, up * static_cast<float>(look.storeys),
                      bays > 0 ? bay.half_window : 0, has_shop ? 1.0F : 0.0F};
      return mesh.add_vertex(lifted(foot.at(along), up * height), normal);
    };
    const std::array corners{corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1)};
    mesh.join(corners[0], corners[1], corners[2]);
    mesh.join(corners[0], corners[2], corners[3]);
  }

  const city::City& city_;
  std::vector<bool> has_shop_;
  Patchwork walls_, roofs_, doors_;
};

}  // namespace

NodePtr build_buildings(const city::Atlas& atlas, Detail detail) {
  const city::City& city = atlas.city();
  BuildingBuilder builder(city);
  for (std::size_t index = 0; index < std::min(city.scenery.buildings.size(), city.solids.size());
       ++index) {
    builder.add(city::SolidId::at(index));
  }
  for (const city::Entrance& entrance : city.entrances) {
    builder.add(entrance);
  }
  return builder.node(detail);
}

}  // namespace throng::viewer
