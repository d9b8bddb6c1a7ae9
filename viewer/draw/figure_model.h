#pragma once

// The meshes of a person, and the texels that make one of them somebody in particular.

#include "viewer/core/skeleton.h"
#include "viewer/draw/instances.h"

namespace throng::viewer {

/// What somebody wears and carries. It follows from their id, so it is the same in every viewer.
struct Outfit {
  explicit Outfit(const Figure& figure);

  Colour top, legs, skin, hair, shoes, bag;
  bool has_long_sleeves = false;
  bool has_long_hair = false;
  bool has_skirt = false;
  bool has_bag = false;
};

/// The bones, four more for what not everybody has and three for the hands, the colours, and the
/// height of the ground.
inline constexpr int texels_a_figure = (bone::count + 7) * Instances::texels_a_bone + 9;

std::array<Instances::Texel, texels_a_figure> texels_of(const Actor& actor, const Posture& posture,
                                                        const Reach& reach);

/// For those who are near.
Mesh fine_figure();
Mesh coarse_figure();
/// For cast_shadow.vert.
Mesh figure_shadow();

}  // namespace throng::viewer
