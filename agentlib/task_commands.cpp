#include "agentlib/task_commands.h"

#include "agentlib/shards/agent_directory.h"

namespace throng::agentlib {

void TaskCommands::set_zones(ObjectId id, std::vector<Zone> zones) {
  people_.set_zones(id, std::move(zones));
}

void TaskCommands::begin_task(PersonId id, ObjectId object) {
  Person& person = people_.edit(id);
  if (!person.task()) person.edit_cold().task = Task();
  person.edit_cold().task->object = object;
  person.held_by = {};
  // The person stops, unless the plan sets another step in this same tick.
  set_step(id, {.spot = view_.start_position_of(id).point});
}

void TaskCommands::set_step(PersonId id, const TaskStep& step) {
  THRONG_ASSERT(people_[id].task());
  Task& task = *people_.edit(id).edit_cold().task;
  task = {.object = task.object, .step = step, .progress_at = state_.tick, .arm = task.arm};
  if (task.arm) task.arm->until = std::min(task.arm->until, state_.tick + task.arm->hold);
  people_.wake(id);
  state_.mark_dirty(id);
}

void TaskCommands::set_step_pose(PersonId id, Pose pose) {
  people_.edit(id).edit_cold().task->step.pose = pose;
  state_.mark_dirty(id);
}

void TaskCommands::carry(PersonId id, Position to, float z, Vec2 facing, Vec2 walk_velocity) {
  Body body = *people_.body_of(id);
  body.position = to.point;
  body.aim = to.point;
  body.level = to.level;
  body.z = z;
  if (facing != Vec2{}) body.heading = facing;
  body.velocity = walk_velocity;
  body.speed = body.desired_speed = 0;
  body.steer_at = 0;
  people_.carry_body(body);
}

void TaskCommands::end_task(PersonId id) {
  if (!people_[id].is_on_task()) return;
  set_step(id, {});
  Person& person = people_.edit(id);
  person.edit_cold().task->object = {};
  if (!person.task()->arm || person.presence != Presence::outdoors) person.edit_cold().task = {};
  person.best_distance = infinity;
  person.progress_at = state_.tick;
}

}  // namespace throng::agentlib
