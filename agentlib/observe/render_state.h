#pragma once

#include "agentlib/core/person.h"
#include "agentlib/motion/bodies.h"

namespace throng::agentlib {

/// The joint angles of a reaching person, in degrees and with the same axes as in a Clip.
struct Arm {
  bool is_left = false;
  Grip grip = Grip::flat;
  /// The blend weight of these angles over the walking or standing animation, from 0 to 1.
  float blend_weight = 0;
  /// The pitch of the spine.
  float lean = 0;
  /// Pitch, yaw and roll.
  std::array<float, 3> shoulder{};
  float elbow = 0;

  THRONG_FIELDS(is_left, grip, blend_weight, lean, shoulder, elbow);
};

/// Inverse kinematics: the angles that put the hand on its target, or as near as leaning allows.
/// They are only for display, and are not simulation state.
Arm arm_for(const Reach& reach, const Body& body, Physique physique, Tick tick);

/// Selects the people that a viewer wants to see.
struct ViewFilter {
  Box region;
  /// Everybody in this box is included.
  Box foreground;
  /// Outside the foreground, only ids that are multiples of this power of two are included.
  std::uint32_t thinning = 1;
  /// These people are included wherever they are.
  std::vector<PersonId> people;

  THRONG_FIELDS(region, foreground, thinning, people);
};

/// How a person is using an object. Queueing counts as `none`.
enum class ObjectUse : std::uint8_t { none, using_it, riding };

/// The data needed to draw a person who is outdoors.
struct RenderState {
  PersonId id;
  GroupId group;
  PartyId party;
  Position position;
  float z = 0;
  Vec2 velocity;
  Vec2 heading;
  /// Zero if the person looks straight ahead. It is only for display, and is not simulation state.
  Vec2 gaze;
  bool is_walking = false;
  Activity activity = Activity::standing;
  Pose pose = Pose::standing;
  Physique physique = Physique::adult;
  ObjectUse object_use = ObjectUse::none;
  HeapOptional<Arm> arm;

  THRONG_FIELDS(id, group, party, position, z, velocity, heading, gaze, is_walking, activity, pose,
                physique, object_use, arm);
};

/// False for a person who is standing, even if only to wait for a door.
inline bool is_walking(const Person& person, const Body& body) {
  const bool is_about_to_start =
      body.steer_at == 0 && person.activity == Activity::walking && !person.is_on_task();
  return body.desired_speed > 0 || is_about_to_start;
}

RenderState render_state_of(const Person& person, const Party& party, Slot slot,
                            const Bodies& bodies, Tick tick);

}  // namespace throng::agentlib
