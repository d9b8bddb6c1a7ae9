// Computes where an object's parts, slots and zones are.
#pragma once

#include "agentlib/interaction/zones.h"
#include "city/model/footprints.h"
#include "smartobjects/runtime/object.h"

namespace throng::smartobjects {

/// Maps the object's axes to the city's at `tick`. `never` gives the pose after all animations.
Transform transform_of(const Object& object, Tick tick = never);

Vector3 channel_value(const Object& object, const Kind& kind, Channel channel, Tick tick);

/// Maps a part's axes to the object's.
Transform transform_of_part(const Object& object, const Kind& kind, std::uint32_t index,
                            const Floor& floor, Tick tick);

/// An object's axes for one user: raised to the user's floor, and mirrored for a user behind it.
class UserFrame {
 public:
  UserFrame(const Object& object, const Floor& floor, bool is_behind);

  Vector3 to_city(Vector3 local) const;
  Vec2 to_local(Vec2 point) const;
  /// Returns the unit vector, in city axes, at that angle from the object's front.
  Vec2 direction(float degrees) const;

 private:
  Transform transform_;
  float side_;
};

/// Whether a person at `point` comes to a two-sided object from behind.
bool is_behind(const Object& object, const Kind& kind, Vec2 point);

std::uint32_t slot_count(const Object& object, const Kind& kind);
/// Returns a slot's position in the object's axes. Slots are numbered from the back row.
Vector3 slot_point(const Object& object, const Kind& kind, std::uint32_t slot);

/// Every zone is returned active, and with `has_plan` false.
std::vector<agentlib::Zone> zones_of(const Object& object, const Kind& kind);

/// The kind must have a barrier.
agentlib::Zone barrier_of(const Object& object, const Kind& kind);
/// Leaves `object` and `spares_ways` of the result unset.
city::Footprint footprint_of(const Object& object, const Kind& kind);

Shape outline_of(const Object& building, const Kind& kind);

}  // namespace throng::smartobjects
