#include "viewer/draw/people/person_mesh.h"

namespace throng::viewer {
namespace {

/// Extra bone slots, for hands and optional parts. A zero matrix collapses an absent part.
enum ExtraBone : std::uint8_t {
  long_hair = bone::count,
  skirt,
  rucksack,
  wheelchair,
  left_hand,
  right_hand,
  finger,
  bone_slot_count
};
enum ColourSlot : std::uint8_t { top, legs, skin, hair, shoes, bag, forearms, shins, ground };

constexpr int first_colour_texel = bone_slot_count * InstanceBatch::texels_per_bone;
static_assert(first_colour_texel + ground + 1 == texels_per_person);

constexpr std::array<Rgb, 16> top_colours{
    0xc8372d, 0x2d5fa8, 0xe8b62c, 0x2f8a5b, 0xf0ede4, 0x27344f, 0xe0762c, 0x8a3f78,
    0x3aa3b5, 0x33363b, 0xd9869c, 0x6f7d3a, 0xb9a07a, 0x7fa8d9, 0x8e2433, 0x8f959c};
constexpr std::array<Rgb, 7> leg_colours{0x2f4468, 0x25272c, 0x4b6590, 0x55585e,
                                         0xa8946f, 0x4d3d33, 0x39475a};
constexpr std::array<Rgb, 6> skin_tones{0xf3cfb3, 0xe9bb98, 0xd9a47c, 0xb98058, 0x8d5a3b, 0x63402c};
constexpr std::array<Rgb, 6> hair_tones{0x211b18, 0x3d2a1e, 0x65442a, 0xc19b58, 0x8f4524, 0x2b2522};
constexpr std::array<Rgb, 3> grey_hair_tones{0xd9d7d2, 0xa9a7a3, 0xbfbcb5};
constexpr std::array<Rgb, 4> shoe_colours{0x222224, 0x4a3526, 0xe6e4df, 0x33373f};

/// An elliptical cross-section of a limb.
struct LimbSection {
  float z = 0;
  float half_depth = 0;
  float half_width = 0;
  float forwards = 0;
};

class PersonMeshBuilder {
 public:
  void set_slots(int bone, ColourSlot colour_slot, float tone = 1) {
    mesh.texcoord = {static_cast<float>(bone * InstanceBatch::texels_per_bone),
                     static_cast<float>(first_colour_texel + colour_slot), 0, 0};
    mesh.colour = {tone, tone, tone, 1};
  }

  /// Joins cross-sections, given from the lowest up. A section of zero size closes the surface.
  void loft(int bone, ColourSlot colour_slot, int sides,
            std::initializer_list<LimbSection> sections, float tone = 1) {
    set_slots(bone, colour_slot, tone);
    std::optional<std::uint32_t> below;
    for (const LimbSection* section = sections.begin(); section != sections.end(); ++section) {
      const LimbSection& lower = *(section == sections.begin() ? section : section - 1);
      const LimbSection& upper = *(section + 1 == sections.end() ? section : section + 1);
      const std::uint32_t first =
          add_ring(sides, *section, upper.z - lower.z, lower.half_width - upper.half_width);
      for (int side = 0; side < sides && below; ++side) {
        const int next = (side + 1) % sides;
        if (lower.half_width > 0) mesh.add_triangle(*below + side, *below + next, first + next);
        if (section->half_width > 0) mesh.add_triangle(*below + side, first + next, first + side);
      }
      below = first;
    }
  }

  void add_wheelchair(int sides) {
    constexpr float radius = 0.3F;
    constexpr float axle = -0.26F;
    set_slots(wheelchair, legs, 0.6F);
    mesh.add_beam({{-0.17F, 0}, {0.3F, 0}}, 0.46F, -0.16F, -0.09F);
    mesh.add_beam({{-0.19F, 0}, {-0.14F, 0}}, 0.44F, -0.16F, 0.36F);
    for (const float y : {-0.27F, 0.27F}) {
      for (int side = 0; side < sides; ++side) {
        const auto rim = [&](int step, float fraction) {
          const Vec2 spoke = direction_at(step, sides) * (radius * fraction);
          return Vec3(spoke.x - 0.05F, y, spoke.y + axle);
        };
        mesh.add_face({rim(side, 1), rim(side + 1, 1), rim(side + 1, 0.75F), rim(side, 0.75F)});
        mesh.add_face({rim(side, 0.75F), rim(side + 1, 0.75F), rim(side + 1, 1), rim(side, 1)});
      }
    }
  }

  Mesh mesh;

 private:
  std::uint32_t add_ring(int sides, const LimbSection& section, float rise, float narrowing) {
    std::uint32_t last = 0;
    for (int side = 0; side < sides; ++side) {
      const Vec2 out =
          direction_at(2 * pi * (static_cast<float>(side) + 0.5F) / static_cast<float>(sides));
      last = mesh.add_vertex(
          {section.forwards + out.x * section.half_depth, out.y * section.half_width, section.z},
          normalised(with_z(out * rise, narrowing)));
    }
    return last + 1 - sides;
  }
};

void add_fine_trunk(PersonMeshBuilder& body) {
  body.loft(bone::pelvis, legs, 8, {{-0.1F}, {-0.04F, 0.11F, 0.175F}, {0.11F, 0.1F, 0.155F}});
  body.loft(bone::torso, top, 8,
            {{-0.05F, 0.118F, 0.175F},
             {0.1F, 0.108F, 0.16F},
             {0.3F, 0.125F, 0.185F, 0.005F},
             {0.43F, 0.085F, 0.2F},
             {0.49F}});
  body.loft(bone::head, skin, 4, {{-0.03F, 0.055F, 0.055F}, {0.07F, 0.055F, 0.055F}});
  body.loft(bone::head, skin, 8,
            {{0.03F, 0, 0, 0.03F},
             {0.07F, 0.078F, 0.062F, 0.018F},
             {0.15F, 0.097F, 0.08F, 0.01F},
             {0.21F, 0.082F, 0.07F, 0.004F}});
  body.loft(bone::head, skin, 3, {{0.105F, 0.018F, 0.018F, 0.105F}, {0.16F, 0, 0, 0.098F}});
  body.loft(bone::head, hair, 8,
            {{0.09F, 0.06F, 0.07F, -0.035F},
             {0.19F, 0.104F, 0.089F, -0.004F},
             {0.245F, 0.074F, 0.064F, 0.004F},
             {0.265F}});
  body.set_slots(bone::head, hair, 0.4F);
  for (const float y : {-0.033F, 0.033F}) {
    body.mesh.add_wall({{0.1F, y - 0.011F}, {0.1F, y + 0.011F}}, 0.148F, 0.164F);
  }
  body.loft(long_hair, hair, 6, {{-0.08F, 0.04F, 0.085F, -0.085F}, {0.18F, 0.085F, 0.1F, -0.03F}});
  body.loft(skirt, legs, 8,
            {{-0.4F, 0.24F, 0.22F, 0.02F}, {-0.04F, 0.125F, 0.19F}, {0.08F, 0.11F, 0.165F}});
  body.loft(rucksack, bag, 4,
            {{0.02F, 0, 0, -0.17F},
             {0.04F, 0.11F, 0.19F, -0.17F},
             {0.36F, 0.09F, 0.17F, -0.16F},
             {0.4F, 0, 0, -0.14F}});
}

/// Hands are attached at the wrist. A fist is a hand scaled shorter and thicker, and a pointing
/// hand also has a finger.
void put_hands(const Skeleton& bones, const Reach& reach, InstanceBatch::Texel* texels) {
  const auto put = [&](int slot, std::size_t forearm, const Vec3& scale) {
    InstanceBatch::put_bone(osg::Matrixf::scale(scale) *
                                osg::Matrixf::translate(0, 0, 0.07F - anatomy::forearm) *
                                bones.at(forearm),
                            texels + std::ptrdiff_t{slot} * InstanceBatch::texels_per_bone);
  };
  for (const bool is_left : {true, false}) {
    const std::size_t forearm = is_left ? bone::left_forearm : bone::right_forearm;
    const float closed =
        is_left == reach.is_left && reach.hand != Reach::Hand::flat ? reach.fraction : 0;
    put(is_left ? left_hand : right_hand, forearm,
        Vec3(1, 1, 1) + Vec3(0.1F, 0.7F, -0.35F) * closed);
    if (closed > 0 && reach.hand == Reach::Hand::point) put(finger, forearm, Vec3(1, 1, closed));
  }
}

}  // namespace

Outfit::Outfit(const PersonSnapshot& person) {
  Random random(0, person.id.value, 0, "outfit");
  top = random_colour(top_colours, random);
  legs = random_colour(leg_colours, random);
  skin = random_colour(skin_tones, random);
  hair = person.physique == Physique::senior ? random_colour(grey_hair_tones, random)
                                             : random_colour(hair_tones, random);
  shoes = random_colour(shoe_colours, random);
  bag = shaded(random_colour(top_colours, random), 0.7F);
  has_long_sleeves = random.uniform() < 0.65F;
  has_long_hair = random.uniform() < 0.42F;
  const bool walks = person.physique != Physique::wheelchair;
  has_skirt = random.uniform() < 0.4F && has_long_hair && walks;
  has_bag = random.uniform() < 0.22F && walks;
}

PersonTexels texels_of(const InterpolatedPerson& person, const Posture& posture,
                       const Reach& reach) {
  const Outfit outfit(person);
  const Skeleton bones = skeleton_of(person, with_reach(posture, reach));
  PersonTexels texels{};
  const auto put = [&](std::size_t slot, std::size_t bone) {
    InstanceBatch::put_bone(bones.at(bone), &texels.at(slot * InstanceBatch::texels_per_bone));
  };
  for (std::size_t bone = 0; bone < bones.size(); ++bone) {
    put(bone, bone);
  }
  if (outfit.has_long_hair) put(long_hair, bone::head);
  const Pose pose = person.animation.pose;
  if (outfit.has_skirt && pose != Pose::sitting && pose != Pose::seated) put(skirt, bone::pelvis);
  put_hands(bones, reach, texels.data());
  if (outfit.has_bag) put(rucksack, bone::torso);
  if (person.physique == Physique::wheelchair) put(wheelchair, bone::pelvis);
  std::ranges::copy(
      std::array{outfit.top, outfit.legs, outfit.skin, outfit.hair, outfit.shoes, outfit.bag,
                 outfit.has_long_sleeves ? outfit.top : outfit.skin,
                 outfit.has_skirt ? outfit.skin : outfit.legs, Colour(person.feet.z(), 0, 0, 0)},
      texels.begin() + first_colour_texel);
  return texels;
}

Mesh fine_person_mesh() {
  using namespace anatomy;
  PersonMeshBuilder body;
  add_fine_trunk(body);
  for (const int side : {0, 2}) {
    body.loft(bone::left_arm + side, top, 5,
              {{-upper_arm - 0.02F, 0.046F, 0.044F}, {-0.005F, 0.06F, 0.054F}, {0.025F}});
    body.loft(bone::left_forearm + side, forearms, 5,
              {{0.06F - forearm, 0.033F, 0.031F}, {0.02F, 0.045F, 0.043F}});
    body.loft(left_hand + side / 2, skin, 4,
              {{-0.15F}, {-0.07F, 0.052F, 0.028F}, {0, 0.032F, 0.028F}});
    body.loft(bone::left_thigh + side, legs, 6,
              {{-thigh - 0.03F, 0.062F, 0.062F}, {0.02F, 0.097F, 0.092F}});
    body.loft(
        bone::left_shin + side, shins, 6,
        {{0.06F - shin, 0.042F, 0.042F}, {-0.12F, 0.06F, 0.058F, -0.008F}, {0.03F, 0.058F, 0.06F}});
    body.loft(
        bone::left_shin + side, shoes, 4,
        {{-shin, 0.175F, 0.065F, 0.055F}, {0.05F - shin, 0.16F, 0.06F, 0.05F}, {0.11F - shin}});
  }
  body.loft(finger, skin, 3, {{-0.165F, 0.012F, 0.012F, 0.02F}, {-0.04F, 0.016F, 0.016F, 0.02F}});
  body.add_wheelchair(8);
  return body.mesh;
}

Mesh coarse_person_mesh() {
  using namespace anatomy;
  PersonMeshBuilder body;
  body.loft(bone::torso, top, 4, {{-0.1F, 0.15F, 0.23F}, {0.43F, 0.15F, 0.27F}, {0.5F}});
  body.loft(bone::head, skin, 4, {{0.02F, 0.08F, 0.07F, 0.015F}, {0.18F, 0.125F, 0.11F, 0.01F}});
  body.loft(bone::head, hair, 4, {{0.17F, 0.135F, 0.12F, -0.01F}, {0.29F}});
  for (const int side : {0, 2}) {
    body.loft(bone::left_arm + side, top, 3, {{-upper_arm, 0.06F, 0.06F}, {0.03F, 0.075F, 0.075F}});
    body.loft(bone::left_forearm + side, forearms, 3, {{-forearm - 0.14F}, {0.02F, 0.07F, 0.07F}});
    body.loft(bone::left_thigh + side, legs, 3, {{-thigh, 0.085F, 0.085F}, {0.03F, 0.13F, 0.12F}});
    body.loft(bone::left_shin + side, legs, 3,
              {{-shin, 0.07F, 0.06F, 0.02F}, {0.02F, 0.085F, 0.085F}});
  }
  body.loft(wheelchair, legs, 4, {{-0.56F, 0.4F, 0.38F}, {0, 0.3F, 0.38F}}, 0.6F);
  return body.mesh;
}

Mesh person_shadow_mesh() {
  Mesh mesh = coarse_person_mesh();
  mesh.texcoord = {bone::pelvis * InstanceBatch::texels_per_bone, 0, 1, 0};
  mesh.add_shape(Shape::disc({}, 0.24F), 0);
  return mesh;
}

}  // namespace throng::viewer
