#pragma once

#include "agentlib/population_view.h"

namespace throng::agentlib {

struct Zone;

/// The commands by which an object notices people, takes them over, carries and releases them.
class TaskCommands {
 public:
  explicit TaskCommands(PopulationState& state) : state_(state), people_(*state.people) {}

  void set_zones(ObjectId id, std::vector<Zone> zones);
  /// Gives an object control of a person who is outdoors. The task runs on behalf of the concern
  /// that already has the body, so it needs no demon of its own.
  void begin_task(PersonId id, ObjectId object);
  void set_step(PersonId id, const TaskStep& step);
  /// Sets the pose for the rest of the current step.
  void set_step_pose(PersonId id, Pose pose);
  /// Sets where the person ends this tick, overriding the kernel. A zero `facing` keeps the current
  /// one. `walk_velocity` is the part of the motion that comes from the person's own legs.
  void carry(PersonId id, Position to, float z, Vec2 facing = {}, Vec2 walk_velocity = {});
  void end_task(PersonId id);

 private:
  PopulationState& state_;
  AgentDirectory& people_;
  PopulationView view_{state_};
};

}  // namespace throng::agentlib
