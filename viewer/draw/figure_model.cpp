#include "viewer/draw/figure_model.h"

namespace throng::viewer {
namespace {

/// Extra bone slots, for hands and optional parts. A zero matrix collapses an absent part.
enum Extra : std::uint8_t {
  long_hair = bone::count,
  skirt,
  rucksack,
  wheelchair,
  left_hand,
  right_hand,
  finger,
  bones_in_all
};
enum Paint : std::uint8_t { top, legs, skin, hair, shoes, bag, forearms, shins, ground };

constexpr int first_paint = bones_in_all * Instances::texels_a_bone;
static_assert(first_paint + ground + 1 == texels_a_figure);

constexpr std::array<Rgb, 16> tops{0xc8372d, 0x2d5fa8, 0xe8b62c, 0x2f8a5b, 0xf0ede4, 0x27344f,
                                   0xe0762c, 0x8a3f78, 0x3aa3b5, 0x33363b, 0xd9869c, 0x6f7d3a,
                                   0xb9a07a, 0x7fa8d9, 0x8e2433, 0x8f959c};
constexpr std::array<Rgb, 7> bottoms{0x2f4468, 0x25272c, 0x4b6590, 0x55585e,
                                     0xa8946f, 0x4d3d33, 0x39475a};
constexpr std::array<Rgb, 6> skins{0xf3cfb3, 0xe9bb98, 0xd9a47c, 0xb98058, 0x8d5a3b, 0x63402c};
constexpr std::array<Rgb, 6> hairs{0x211b18, 0x3d2a1e, 0x65442a, 0xc19b58, 0x8f4524, 0x2b2522};
constexpr std::array<Rgb, 3> grey_hairs{0xd9d7d2, 0xa9a7a3, 0xbfbcb5};
constexpr std::array<Rgb, 4> leathers{0x222224, 0x4a3526, 0xe6e4df, 0x33373f};

/// An elliptical cross-section of a limb.
struct Section {
  float z = 0;
  float half_depth = 0;
  float half_width = 0;
  float forwards = 0;
};

class Modeller {
 public:
  void use(int bone, Paint paint, float tone = 1) {
    mesh.pattern = {static_cast<float>(bone * Instances::texels_a_bone),
                    static_cast<float>(first_paint + paint), 0, 0};
    mesh.colour = {tone, tone, tone, 1};
  }

  /// Joins cross-sections, given from the lowest up. A section of zero size closes the surface.
  void loft(int sides, std::initializer_list<Section> sections) {
    std::optional<std::uint32_t> below;
    for (const Section* section = sections.begin(); section != sections.end(); ++section) {
      const Section& lower = *(section == sections.begin() ? section : section - 1);
      const Section& upper = *(section + 1 == sections.end() ? section : section + 1);
      const std::uint32_t first =
          add_ring(sides, *section, upper.z - lower.z, lower.half_width - upper.half_width);
      for (int side = 0; side < sides && below; ++side) {
        const int next = (side + 1) % sides;
        if (lower.half_width > 0) mesh.join(*below + side, *below + next, first + next);
        if (section->half_width > 0) mesh.join(*below + side, first + next, first + side);
      }
      below = first;
    }
  }

  void add_wheelchair(int sides) {
    constexpr float radius = 0.3F;
    constexpr float axle = -0.26F;
    use(wheelchair, legs, 0.6F);
    mesh.add_beam({{-0.17F, 0}, {0.3F, 0}}, 0.46F, -0.16F, -0.09F);
    mesh.add_beam({{-0.19F, 0}, {-0.14F, 0}}, 0.44F, -0.16F, 0.36F);
    for (const float y : {-0.27F, 0.27F}) {
      for (int side = 0; side < sides; ++side) {
        const auto rim = [&](int step, float share) {
          const Vec2 spoke =
              direction_at(2 * pi * static_cast<float>(step) / static_cast<float>(sides)) *
              (radius * share);
          return Vec3(spoke.x - 0.05F, y, spoke.y + axle);
        };
        mesh.add_face({rim(side, 1), rim(side + 1, 1), rim(side + 1, 0.75F), rim(side, 0.75F)});
        mesh.add_face({rim(side, 0.75F), rim(side + 1, 0.75F), rim(side + 1, 1), rim(side, 1)});
      }
    }
  }

  Mesh mesh;

 private:
  std::uint32_t add_ring(int sides, const Section& section, float rise, float narrowing) {
    std::uint32_t last = 0;
    for (int side = 0; side < sides; ++side) {
      const Vec2 out =
          direction_at(2 * pi * (static_cast<float>(side) + 0.5F) / static_cast<float>(sides));
      last = mesh.add_vertex(
          {section.forwards + out.x * section.half_depth, out.y * section.half_width, section.z},
          normalised(lifted(out * rise, narrowing)));
    }
    return last + 1 - sides;
  }
};

void add_fine_trunk(Modeller& model) {
  model.use(bone::pelvis, legs);
  model.loft(8, {{-0.1F}, {-0.04F, 0.11F, 0.175F}, {0.11F, 0.1F, 0.155F}});
  model.use(bone::torso, top);
  model.loft(8, {{-0.05F, 0.118F, 0.175F},
                 {0.1F, 0.108F, 0.16F},
                 {0.3F, 0.125F, 0.185F, 0.005F},
                 {0.43F, 0.085F, 0.2F},
                 {0.49F}});
  model.use(bone::head, skin);
  model.loft(4, {{-0.03F, 0.055F, 0.055F}, {0.07F, 0.055F, 0.055F}});
  model.loft(8, {{0.03F, 0, 0, 0.03F},
                 {0.07F, 0.078F, 0.062F, 0.018F},
                 {0.15F, 0.097F, 0.08F, 0.01F},
                 {0.21F, 0.082F, 0.07F, 0.004F}});
  model.loft(3, {{0.105F, 0.018F, 0.018F, 0.105F}, {0.16F, 0, 0, 0.098F}});
  model.use(bone::head, hair);
  model.loft(8, {{0.09F, 0.06F, 0.07F, -0.035F},
                 {0.19F, 0.104F, 0.089F, -0.004F},
                 {0.245F, 0.074F, 0.064F, 0.004F},
                 {0.265F}});
  model.use(bone::head, hair, 0.4F);
  for (const float y : {-0.033F, 0.033F}) {
    model.mesh.add_wall({{0.1F, y - 0.011F}, {0.1F, y + 0.011F}}, 0.148F, 0.164F);
  }
  model.use(long_hair, hair);
  model.loft(6, {{-0.08F, 0.04F, 0.085F, -0.085F}, {0.18F, 0.085F, 0.1F, -0.03F}});
  model.use(skirt, legs);
  model.loft(8, {{-0.4F, 0.24F, 0.22F, 0.02F}, {-0.04F, 0.125F, 0.19F}, {0.08F, 0.11F, 0.165F}});
  model.use(rucksack, bag);
  model.loft(4, {{0.02F, 0, 0, -0.17F},
                 {0.04F, 0.11F, 0.19F, -0.17F},
                 {0.36F, 0.09F, 0.17F, -0.16F},
                 {0.4F, 0, 0, -0.14F}});
}

/// Hands are attached at the wrist. A fist is a hand scaled shorter and thicker, and a pointing
/// hand also has a finger.
void put_hands(const Skeleton& bones, const Reach& reach, Instances::Texel* texels) {
  const auto put = [&](int slot, std::size_t forearm, const Vec3& scale) {
    Instances::put_bone(osg::Matrixf::scale(scale) *
                            osg::Matrixf::translate(0, 0, 0.07F - anatomy::forearm) *
                            bones.at(forearm),
                        texels + std::ptrdiff_t{slot} * Instances::texels_a_bone);
  };
  for (const bool is_left : {true, false}) {
    const std::size_t forearm = is_left ? bone::left_forearm : bone::right_forearm;
    const float closed =
        is_left == reach.is_left && reach.hand != Reach::Hand::flat ? reach.share : 0;
    put(is_left ? left_hand : right_hand, forearm,
        Vec3(1, 1, 1) + Vec3(0.1F, 0.7F, -0.35F) * closed);
    if (closed > 0 && reach.hand == Reach::Hand::point) put(finger, forearm, Vec3(1, 1, closed));
  }
}

}  // namespace

Outfit::Outfit(const Figure& figure) {
  Random random(0, figure.id.value, 0, "outfit");
  top = any_of(tops, random);
  legs = any_of(bottoms, random);
  skin = any_of(skins, random);
  hair = figure.physique == Physique::senior ? any_of(grey_hairs, random) : any_of(hairs, random);
  shoes = any_of(leathers, random);
  bag = shaded(any_of(tops, random), 0.7F);
  has_long_sleeves = random.uniform() < 0.65F;
  has_long_hair = random.uniform() < 0.42F;
  const bool walks = figure.physique != Physique::wheelchair;
  has_skirt = random.uniform() < 0.4F && has_long_hair && walks;
  has_bag = random.uniform() < 0.22F && walks;
}

std::array<Instances::Texel, texels_a_figure> texels_of(const Actor& actor, const Posture& posture,
                                                        const Reach& reach) {
  const Outfit outfit(actor);
  const Skeleton bones = skeleton_of(actor, while_reaching(posture, reach));
  std::array<Instances::Texel, texels_a_figure> texels{};
  const auto put = [&](std::size_t slot, std::size_t bone) {
    Instances::put_bone(bones.at(bone), &texels.at(slot * Instances::texels_a_bone));
  };
  for (std::size_t bone = 0; bone < bones.size(); ++bone) {
    put(bone, bone);
  }
  if (outfit.has_long_hair) put(long_hair, bone::head);
  if (outfit.has_skirt && actor.motion.pose != Pose::sitting && actor.motion.pose != Pose::seated)
    put(skirt, bone::pelvis);
  put_hands(bones, reach, texels.data());
  if (outfit.has_bag) put(rucksack, bone::torso);
  if (actor.physique == Physique::wheelchair) put(wheelchair, bone::pelvis);
  std::ranges::copy(
      std::array{outfit.top, outfit.legs, outfit.skin, outfit.hair, outfit.shoes, outfit.bag,
                 outfit.has_long_sleeves ? outfit.top : outfit.skin,
                 outfit.has_skirt ? outfit.skin : outfit.legs, Colour(actor.feet.z(), 0, 0, 0)},
      texels.begin() + first_paint);
  return texels;
}

Mesh fine_figure() {
  using namespace anatomy;
  Modeller model;
  add_fine_trunk(model);
  for (const int side : {0, 2}) {
    model.use(bone::left_arm + side, top);
    model.loft(5, {{-upper_arm - 0.02F, 0.046F, 0.044F}, {-0.005F, 0.06F, 0.054F}, {0.025F}});
    model.use(bone::left_forearm + side, forearms);
    model.loft(5, {{0.06F - forearm, 0.033F, 0.031F}, {0.02F, 0.045F, 0.043F}});
    model.use(left_hand + side / 2, skin);
    model.loft(4, {{-0.15F}, {-0.07F, 0.052F, 0.028F}, {0, 0.032F, 0.028F}});
    model.use(bone::left_thigh + side, legs);
    model.loft(6, {{-thigh - 0.03F, 0.062F, 0.062F}, {0.02F, 0.097F, 0.092F}});
    model.use(bone::left_shin + side, shins);
    model.loft(
        6,
        {{0.06F - shin, 0.042F, 0.042F}, {-0.12F, 0.06F, 0.058F, -0.008F}, {0.03F, 0.058F, 0.06F}});
    model.use(bone::left_shin + side, shoes);
    model.loft(
        4, {{-shin, 0.175F, 0.065F, 0.055F}, {0.05F - shin, 0.16F, 0.06F, 0.05F}, {0.11F - shin}});
  }
  model.use(finger, skin);
  model.loft(3, {{-0.165F, 0.012F, 0.012F, 0.02F}, {-0.04F, 0.016F, 0.016F, 0.02F}});
  model.add_wheelchair(8);
  return model.mesh;
}

Mesh coarse_figure() {
  using namespace anatomy;
  Modeller model;
  model.use(bone::torso, top);
  model.loft(4, {{-0.1F, 0.15F, 0.23F}, {0.43F, 0.15F, 0.27F}, {0.5F}});
  model.use(bone::head, skin);
  model.loft(4, {{0.02F, 0.08F, 0.07F, 0.015F}, {0.18F, 0.125F, 0.11F, 0.01F}});
  model.use(bone::head, hair);
  model.loft(4, {{0.17F, 0.135F, 0.12F, -0.01F}, {0.29F}});
  for (const int side : {0, 2}) {
    model.use(bone::left_arm + side, top);
    model.loft(3, {{-upper_arm, 0.06F, 0.06F}, {0.03F, 0.075F, 0.075F}});
    model.use(bone::left_forearm + side, forearms);
    model.loft(3, {{-forearm - 0.14F}, {0.02F, 0.07F, 0.07F}});
    model.use(bone::left_thigh + side, legs);
    model.loft(3, {{-thigh, 0.085F, 0.085F}, {0.03F, 0.13F, 0.12F}});
    model.use(bone::left_shin + side, legs);
    model.loft(3, {{-shin, 0.07F, 0.06F, 0.02F}, {0.02F, 0.085F, 0.085F}});
  }
  model.use(wheelchair, legs, 0.6F);
  model.loft(4, {{-0.56F, 0.4F, 0.38F}, {0, 0.3F, 0.38F}});
  return model.mesh;
}

Mesh figure_shadow() {
  Mesh mesh = coarse_figure();
  mesh.pattern = {bone::pelvis * Instances::texels_a_bone, 0, 1, 0};
  mesh.add_shape(Shape::disc({}, 0.24F), 0);
  return mesh;
}

}  // namespace throng::viewer
