#pragma once

// The meshes that all people share, and the per-instance texels that pose and colour them.

#include "viewer/core/frame/skeleton.h"
#include "viewer/draw/gl/instance_batch.h"

namespace throng::viewer {

/// A person's clothes, hair and bag. They are derived from the id, so all viewers agree.
struct Outfit {
  explicit Outfit(const PersonSnapshot& person);

  Colour top, legs, skin, hair, shoes, bag;
  bool has_long_sleeves = false;
  bool has_long_hair = false;
  bool has_skirt = false;
  bool has_bag = false;
};

/// The texels hold matrices for the bones, four optional parts, two hands and a finger, then eight
/// colours and the ground's height.
inline constexpr int texels_per_person = (bone::count + 7) * InstanceBatch::texels_per_bone + 9;
using PersonTexels = std::array<InstanceBatch::Texel, texels_per_person>;

PersonTexels texels_of(const InterpolatedPerson& person, const Posture& posture,
                       const Reach& reach);

/// The mesh for people near the camera.
Mesh fine_person_mesh();
Mesh coarse_person_mesh();
/// The mesh for person_shadow.vert.
Mesh person_shadow_mesh();

}  // namespace throng::viewer
