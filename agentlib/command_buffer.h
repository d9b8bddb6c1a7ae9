#pragma once

#include <variant>

#include "agentlib/walk_commands.h"

namespace throng::agentlib {

/// Gives an object control of a person who is outdoors. The task runs on behalf of the concern that
/// already has the body, so it needs no demon of its own.
struct BeginTask {
  ObjectId object;
};
struct SetStep {
  TaskStep step;
};
/// Sets the pose for the rest of the current step.
struct SetStepPose {
  Pose pose = Pose::standing;
};
/// Sets where the person ends this tick, overriding the kernel.
struct Carry {
  Position to;
  float z = 0;
  /// Zero keeps the current facing.
  Vec2 facing;
  /// The part of the motion that comes from the person's own legs.
  Vec2 walk_velocity;
};
struct EndTask {};
/// Stops a person who holds no spot.
struct Halt {};
/// The defaults remove the person's bias.
struct SetSteeringBias {
  float speed_factor = 1;
  float route_weight = 0;
  std::vector<Ballot> ballots;
};

/// Each command changes only the person who gets it, so the order among people does not matter.
using PersonCommand =
    std::variant<BeginTask, SetStep, SetStepPose, Carry, EndTask, Halt, SetSteeringBias>;

/// The commands of one phase of the tick.
class CommandBuffer {
 public:
  struct TaskStatus {
    bool is_on_task = false;
    TaskStep step;
  };

  explicit CommandBuffer(PopulationState& state) : state_(state), people_(*state.people) {}

  /// Runs the phase, and then applies its commands in order of person id. One person's commands
  /// keep their order.
  void run_phase(const std::function<void()>& phase);
  /// Outside the phase, the command applies at once. It then serves an order or a plan, such as a
  /// cancelled ride, which goes on from its effect.
  void add(PersonId id, PersonCommand command);
  /// The person's task as it will be once the commands so far are applied.
  TaskStatus task_of(PersonId id) const;

 private:
  void apply(PersonId id, const BeginTask& command);
  void apply(PersonId id, const SetStep& command);
  void apply(PersonId id, const SetStepPose& command);
  void apply(PersonId id, const Carry& command);
  void apply(PersonId id, EndTask /*command*/);
  void apply(PersonId id, Halt /*command*/) { WalkCommands(state_).halt(id); }
  void apply(PersonId id, SetSteeringBias& command);

  PopulationState& state_;
  AgentDirectory& people_;
  PopulationView view_{state_};
  bool is_in_phase_ = false;
  std::vector<std::pair<PersonId, PersonCommand>> pending_;
  std::map<PersonId, TaskStatus> predicted_tasks_;
};

/// What traffic, minds and objects each get in place of the Population.
struct PhaseAccess {
  const PopulationView& view;
  Mailboxes& mailboxes;
  CommandBuffer commands;
};

}  // namespace throng::agentlib
