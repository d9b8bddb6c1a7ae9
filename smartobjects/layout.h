// Where an object's parts, slots and zones are.
#pragma once

#include "agentlib/zones.h"
#include "smartobjects/object.h"

namespace throng::smartobjects {

/// An object's own axes in the city's, at that tick. `never` is for when it has come to rest.
Mount mount_of(const Object& object, Tick tick = never);

/// What a channel shows while no motion has touched it.
Vector3 rest_of(const Object& object, const Kind& kind, Channel channel);
Vector3 value_of(const Object& object, const Kind& kind, Channel channel, Tick tick);

/// A part's own axes in the object's.
Mount mount_of_part(const Object& object, const Kind& kind, std::uint32_t index, const Floor& floor,
                    Tick tick);

/// How one user stands to an object: on which floor, and whether behind it.
class Stance {
 public:
  Stance(const Object& object, const Floor& floor, bool is_behind);

  Vector3 to_city(Vector3 own) const;
  Vec2 to_own(Vec2 point) const;
  /// The unit direction that many degrees from the object's front.
  Vec2 direction(float degrees) const;

 private:
  Mount mount_;
  float side_;
};

/// Whether somebody there meets a two-sided object from its back.
bool is_behind(const Object& object, const Kind& kind, Vec2 point);

std::uint32_t slot_count(const Object& object, const Kind& kind);
/// In its own axes. The first are at the back.
Vector3 slot_point(const Object& object, const Kind& kind, std::uint32_t slot);

/// With all of them active, and none lending.
std::vector<agentlib::Zone> zones_of(const Object& object, const Kind& kind);

}  // namespace throng::smartobjects
