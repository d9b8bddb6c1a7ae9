#pragma once

#include "city/model/atlas.h"
#include "viewer/core/camera.h"
#include "viewer/core/cast.h"

namespace throng::viewer {

/// The heights between which the city is shown.
struct Cutaway {
  /// All of it that is above ground.
  Cutaway() = default;
  /// That floor, as if all above head height had been lifted off.
  Cutaway(const city::City& city, Level level);

  std::optional<Level> floor;
  float low = -infinity;
  float high = infinity;

  bool is_underground() const { return floor && *floor < ground_level; }
};

struct Hit {
  /// Along the ray.
  float metres = infinity;
  Vec3 point;
  Position position;
  /// The leaf that is there; the whole city if none is.
  AreaId area = city::whole_city;
  bool is_solid = false;
};

/// Finds what a ray meets first: the ground of some level, or a building or a wall.
class RayCaster {
 public:
  explicit RayCaster(const city::Atlas& atlas);

  std::optional<Hit> cast(const Ray& ray, const Cutaway& cutaway) const;
  /// Whether no building or wall stands in between.
  bool is_clear(const Vec3& from, const Vec3& to, const Cutaway& cutaway) const;

 private:
  std::optional<Hit> first_ground(const Ray& ray, const Cutaway& cutaway) const;
  std::optional<Hit> first_solid(const Ray& ray, float reach, const Cutaway& cutaway) const;

  const city::Atlas& atlas_;
  std::vector<Box> solid_bounds_;
  BoxIndex solids_;
  float tallest_ = 0;
};

/// The one nearest to the eye who is at that pixel, or within a few pixels, and nearer than
/// `reach`.
const Actor* actor_at(Vec2 pixel, const Camera& camera, std::span<const Actor> actors, float reach);

}  // namespace throng::viewer
