#pragma once

#include "city/model/atlas.h"
#include "viewer/core/frame/interpolated_people.h"
#include "viewer/core/math/camera.h"

namespace throng::viewer {

/// The range of heights in which the city is shown. By default nothing is cut away, but the
/// underground levels are hidden.
struct Cutaway {
  /// Everything above head height on this level is cut away.
  std::optional<Level> floor;
  float low = -infinity;
  float high = infinity;

  bool is_underground() const { return floor && *floor < ground_level; }
};

struct RayHit {
  /// In metres along the ray.
  float metres = infinity;
  Vec3 point;
  Position position;
  /// The leaf area at the hit, or `whole_city` if there is none.
  AreaId area = city::whole_city;
  bool is_solid = false;
};

/// Finds the first ground, building or wall that a ray hits.
class RayCaster {
 public:
  explicit RayCaster(const city::Atlas& atlas);

  std::optional<RayHit> cast(const Ray& ray, const Cutaway& cutaway) const;
  /// Whether no building or wall blocks the line of sight.
  bool is_clear(const Vec3& from, const Vec3& to, const Cutaway& cutaway) const {
    return !first_solid({from, normalised(to - from)}, (to - from).length(), cutaway);
  }

 private:
  std::optional<RayHit> first_ground(const Ray& ray, const Cutaway& cutaway) const;
  std::optional<RayHit> first_solid(const Ray& ray, float range, const Cutaway& cutaway) const;

  const city::Atlas& atlas_;
  std::vector<Box> solid_bounds_;
  BoxIndex solids_;
  float tallest_ = 0;
};

/// Returns the frontmost person within a few pixels of `pixel` and within `range` metres, or null.
const InterpolatedPerson* person_at(Vec2 pixel, const Camera& camera,
                                    std::span<const InterpolatedPerson> people, float range);

}  // namespace throng::viewer
