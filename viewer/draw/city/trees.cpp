// Meshes for trees, at three levels of detail.

#include <bit>

#include "viewer/draw/city/city_geometry.h"

namespace throng::viewer {
namespace {

constexpr std::array<Rgb, 5> foliage_colours{0x5c8f3f, 0x6b9c45, 0x4f833d, 0x7aa54a, 0x578a4c};

/// Adds an irregular ellipsoid, with `bands` rings of `segments` vertices between its poles.
void add_ellipsoid(Mesh& mesh, const Vec3& middle, const Vec3& axes, int bands, int segments,
                   const Colour& colour, Random random) {
  const auto corner = [&](float polar, float angle) {
    const Vec3 out = with_z(direction_at(angle) * std::sin(polar), std::cos(polar));
    mesh.colour = shaded(colour, random.uniform(0.85F, 1.1F) + 0.12F * out.z());
    return mesh.add_vertex(
        middle + osg::componentMultiply(out, axes) * random.uniform(0.86F, 1.14F), out);
  };
  const std::uint32_t top = corner(0, 0);
  const float twist = random.uniform(0, pi);
  for (int band = 1; band <= bands; ++band) {
    for (int step = 0; step < segments; ++step) {
      const float turns =
          (static_cast<float>(step) + static_cast<float>(band) / 2) / static_cast<float>(segments);
      corner(pi * static_cast<float>(band) / static_cast<float>(bands + 1), twist + 2 * pi * turns);
    }
  }
  const std::uint32_t bottom = corner(pi, 0);
  const auto at = [&](int band, int step) { return top + 1 + band * segments + step % segments; };
  for (int step = 0; step < segments; ++step) {
    mesh.add_triangle(top, at(0, step), at(0, step + 1));
    for (int band = 1; band < bands; ++band) {
      mesh.add_triangle(at(band - 1, step), at(band, step), at(band - 1, step + 1));
      mesh.add_triangle(at(band - 1, step + 1), at(band, step), at(band, step + 1));
    }
    mesh.add_triangle(bottom, at(bands - 1, step + 1), at(bands - 1, step));
  }
}

void add_trunk(Mesh& mesh, Vec2 foot, float height, int sides) {
  mesh.colour = colour_of(0x6a5643);
  const auto edge = [&](int side, float radius) {
    return Segment{foot + direction_at(side, sides) * radius,
                   foot + direction_at(side + 1, sides) * radius};
  };
  const float radius = 0.03F * height;
  for (int side = 0; side < sides; ++side) {
    mesh.add_quad(edge(side, radius), 0, edge(side, radius / 2), height);
  }
}

enum class TreeLod : std::uint8_t { fine, coarse, distant };

void add_tree(Mesh& mesh, const city::Tree& tree, TreeLod lod) {
  Random random(std::bit_cast<std::uint32_t>(tree.point.x),
                std::bit_cast<std::uint32_t>(tree.point.y), 0, "tree");
  const float height = tree.height > 0 ? tree.height : random.uniform(7, 10);
  const float spread = std::min(height * random.uniform(0.24F, 0.3F), 6.0F);
  const Colour colour = random_colour(foliage_colours, random);
  const Vec3 crown = with_z(tree.point, 0.68F * height);
  const Vec3 axes(spread, spread, 0.32F * height);
  if (lod == TreeLod::distant) return add_ellipsoid(mesh, crown, axes * 1.5F, 1, 3, colour, random);
  add_trunk(mesh, tree.point, crown.z(), lod == TreeLod::fine ? 5 : 3);
  if (lod == TreeLod::coarse) return add_ellipsoid(mesh, crown, axes * 1.15F, 2, 5, colour, random);

  add_ellipsoid(mesh, crown, axes * 0.92F, 3, 7, colour, random);
  const float twist = random.uniform(0, pi);
  for (const float angle : {0.0F, 2.1F, 4.2F}) {
    const Vec3 at = crown + with_z(direction_at(twist + angle) * (0.62F * spread),
                                   axes.z() * random.uniform(-0.5F, 0.2F));
    add_ellipsoid(mesh, at, Vec3(1, 1, 0.9F) * (0.6F * spread), 2, 6, colour, random);
  }
}

Mesh mesh_of_trees(std::span<const city::Tree> trees, TreeLod lod, const city::Atlas& atlas) {
  const auto is_built_on = [](const city::EnclosingArea& holder) {
    return holder.kind == "building" || holder.kind == "entrance";
  };
  Mesh mesh;
  for (const city::Tree& tree : trees) {
    if (lod == TreeLod::distant ||
        std::ranges::none_of(atlas.enclosing_areas({tree.point}), is_built_on))
      add_tree(mesh, tree, lod);
  }
  return mesh;
}

}  // namespace

// Chunks are built lazily, because woods have too many trees to mesh at start-up.
NodePtr build_trees(const city::Atlas& atlas, DetailScale detail) {
  std::map<ChunkKey, std::vector<city::Tree>> by_chunk;
  for (const city::Tree& tree : atlas.city().scenery.trees) {
    by_chunk[chunk_at(tree.point)].push_back(tree);
  }
  const std::array ranges{0.0F, 130 * detail, 450 * detail, 2700 * detail};
  const osg::ref_ptr all = group_of({}, exempt_from_cutaway(solid_state()));
  for (const auto& entry : by_chunk) {
    for (const TreeLod lod : {TreeLod::fine, TreeLod::coarse, TreeLod::distant}) {
      const auto index = static_cast<std::size_t>(lod);
      all->addChild(lazy_chunk(
          entry.first, ranges.at(index), ranges.at(index + 1),
          [trees = entry.second, lod, &atlas] { return mesh_of_trees(trees, lod, atlas); }));
    }
  }
  return all;
}

}  // namespace throng::viewer
