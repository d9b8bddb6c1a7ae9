#pragma once

// The meshes that all people share, and the per-instance texels that pose and colour them.

#include "viewer/core/skeleton.h"
#include "viewer/draw/instances.h"

namespace throng::viewer {

/// A person's clothes, hair and bag. They are derived from the id, so all viewers agree.
struct Outfit {
  explicit Outfit(const Figure& figure);

  Colour top, legs, skin, hair, shoes, bag;
  bool has_long_sleeves = false;
  bool has_long_hair = false;
  bool has_skirt = false;
  bool has_bag = false;
};

/// The texels hold matrices for the bones, four optional parts, two hands and a finger, then eight
/// colours and the ground's height.
inline constexpr int texels_a_figure = (bone::count + 7) * Instances::texels_a_bone + 9;

std::array<Instances::Texel, texels_a_figure> texels_of(const Actor& actor, const Posture& posture,
                                                        const Reach& reach);

/// The mesh for people near the camera.
Mesh fine_figure();
Mesh coarse_figure();
/// The mesh for cast_shadow.vert.
Mesh figure_shadow();

}  // namespace throng::viewer
