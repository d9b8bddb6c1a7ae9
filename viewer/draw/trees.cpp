// Meshes for trees, at three levels of detail.

#include <bit>

#include "viewer/draw/city_parts.h"
#include "viewer/draw/programs.h"

namespace throng::viewer {
namespace {

constexpr std::array<Rgb, 5> foliage{0x5c8f3f, 0x6b9c45, 0x4f833d, 0x7aa54a, 0x578a4c};

/// Adds an irregular ellipsoid, with `bands` rings of `around` vertices between its poles.
void add_clump(Mesh& mesh, const Vec3& middle, const Vec3& radii, int bands, int around,
               const Colour& colour, Random random) {
  const auto corner = [&](float polar, float angle) {
    const Vec3 out = lifted(direction_at(angle) * std::sin(polar), std::cos(polar));
    mesh.colour = shaded(colour, random.uniform(0.85F, 1.1F) + 0.12F * out.z());
    return mesh.add_vertex(
        middle + osg::componentMultiply(out, radii) * random.uniform(0.86F, 1.14F), out);
  };
  const std::uint32_t top = corner(0, 0);
  const float twist = random.uniform(0, pi);
  for (int band = 1; band <= bands; ++band) {
    for (int step = 0; step < around; ++step) {
      const float turns =
          (static_cast<float>(step) + static_cast<float>(band) / 2) / static_cast<float>(around);
      corner(pi * static_cast<float>(band) / static_cast<float>(bands + 1), twist + 2 * pi * turns);
    }
  }
  const std::uint32_t bottom = corner(pi, 0);
  const auto at = [&](int band, int step) { return top + 1 + band * around + step % around; };
  for (int step = 0; step < around; ++step) {
    mesh.join(top, at(0, step), at(0, step + 1));
    for (int band = 1; band < bands; ++band) {
      mesh.join(at(band - 1, step), at(band, step), at(band - 1, step + 1));
      mesh.join(at(band - 1, step + 1), at(band, step), at(band, step + 1));
    }
    mesh.join(bottom, at(bands - 1, step + 1), at(bands - 1, step));
  }
}

void add_trunk(Mesh& mesh, Vec2 foot, float height, int sides) {
  mesh.colour = colour_of(0x6a5643);
  const auto corner = [&](int side, float radius, float z) {
    return lifted(
        foot + direction_at(2 * pi * static_cast<float>(side) / static_cast<float>(sides)) * radius,
        z);
  };
  const float radius = 0.03F * height;
  for (int side = 0; side < sides; ++side) {
    mesh.add_face({corner(side, radius, 0), corner(side + 1, radius, 0),
                   corner(side + 1, radius / 2, height), corner(side, radius / 2, height)});
  }
}

enum class Form : std::uint8_t { fine, coarse, distant };

void add_tree(Mesh& mesh, const city::Tree& tree, Form form) {
  Random random(std::bit_cast<std::uint32_t>(tree.point.x),
                std::bit_cast<std::uint32_t>(tree.point.y), 0, "tree");
  const float height = tree.height > 0 ? tree.height : random.uniform(7, 10);
  const float spread = std::min(height * random.uniform(0.24F, 0.3F), 6.0F);
  const Colour colour = any_of(foliage, random);
  const Vec3 crown = lifted(tree.point, 0.68F * height);
  const Vec3 radii(spread, spread, 0.32F * height);
  if (form == Form::distant) return add_clump(mesh, crown, radii * 1.5F, 1, 3, colour, random);
  add_trunk(mesh, tree.point, crown.z(), form == Form::fine ? 5 : 3);
  if (form == Form::coarse) return add_clump(mesh, crown, radii * 1.15F, 2, 5, colour, random);

  add_clump(mesh, crown, radii * 0.92F, 3, 7, colour, random);
  const float twist = random.uniform(0, pi);
  for (const float angle : {0.0F, 2.1F, 4.2F}) {
    const Vec3 at = crown + lifted(direction_at(twist + angle) * (0.62F * spread),
                                   radii.z() * random.uniform(-0.5F, 0.2F));
    add_clump(mesh, at, Vec3(1, 1, 0.9F) * (0.6F * spread), 2, 6, colour, random);
  }
}

Mesh grove_of(std::span<const city::Tree> trees, Form form, const city::Atlas& atlas) {
  const auto is_built_on = [](const city::Holder& holder) {
    return holder.kind == "building" || holder.kind == "entrance";
  };
  Mesh mesh;
  for (const city::Tree& tree : trees) {
    if (form == Form::distant || std::ranges::none_of(atlas.holders_of({tree.point}), is_built_on))
      add_tree(mesh, tree, form);
  }
  return mesh;
}

}  // namespace

// Chunks are built lazily, because woods have too many trees to mesh at start-up.
NodePtr build_trees(const city::Atlas& atlas, Detail detail) {
  std::map<Square, std::vector<city::Tree>> by_square;
  for (const city::Tree& tree : atlas.city().scenery.trees) {
    by_square[square_at(tree.point)].push_back(tree);
  }
  const std::array ranges{0.0F, 130 * detail, 450 * detail, 2700 * detail};
  const osg::ref_ptr all = group_of(state_with("surface.vert", "plain.frag", Pass::solids), {});
  for (const auto& entry : by_square) {
    for (const Form form : {Form::fine, Form::coarse, Form::distant}) {
      const auto index = static_cast<std::size_t>(form);
      all->addChild(lazy_square(
          entry.first, ranges.at(index), ranges.at(index + 1),
          [trees = entry.second, form, &atlas] { return grove_of(trees, form, atlas); }));
    }
  }
  exempt_from_cutting(*all->getStateSet());
  return all;
}

}  // namespace throng::viewer
