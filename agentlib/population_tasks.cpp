// Population's task commands, by which an object takes over a person, carries and releases them.
#include "agentlib/population.h"

namespace throng::agentlib {

void Population::begin_task(PersonId id, ObjectId object) {
  Person& person = people_.edit(id);
  if (!person.task()) person.edit_cold().task = Task();
  person.edit_cold().task->object = object;
  person.held_by = {};
  // The person stops, unless the plan sets another step in this same tick.
  set_step(id, {.spot = start_position_of(id).point});
}

void Population::set_step(PersonId id, const TaskStep& step) {
  Task& task = *people_.edit(id).edit_cold().task;
  task = {.object = task.object, .step = step, .progress_at = tick_, .arm = task.arm};
  if (task.arm) task.arm->until = std::min(task.arm->until, tick_ + task.arm->hold);
  people_.wake(id);
  mark_dirty(id);
}

void Population::set_step_pose(PersonId id, Pose pose) {
  people_.edit(id).edit_cold().task->step.pose = pose;
  mark_dirty(id);
}

void Population::carry(PersonId id, Position to, float z, Vec2 facing, Vec2 walk_velocity) {
  Body body = *people_.body_of(id);
  body.position = to.point;
  body.aim = to.point;
  body.level = to.level;
  body.z = z;
  if (facing != Vec2{}) body.heading = facing;
  body.velocity = walk_velocity;
  body.speed = body.desired_speed = 0;
  body.steer_at = 0;
  carried_[id] = body;
}

void Population::move_carried_people() {
  for (const auto& [id, body] : std::exchange(carried_, {})) {
    if (people_[id].presence != Presence::outdoors) continue;
    people_.remove_body(id);
    people_.add_body(body);
  }
}

void Population::end_task(PersonId id) {
  if (!people_[id].is_on_task()) return;
  set_step(id, {});
  Person& person = people_.edit(id);
  person.edit_cold().task->object = {};
  if (!person.task()->arm || person.presence != Presence::outdoors) person.edit_cold().task = {};
  person.best_distance = infinity;
  person.progress_at = tick_;
}

std::optional<Level> Population::level_after_link(PersonId id) const {
  const Person& person = people_[id];
  const city::PackedRoute& route = route_in_use(person, party(person.party));
  if (person.leg + 1 >= route.waypoints.size() || !route.waypoints[person.leg].is_shaft)
    return std::nullopt;
  return route.waypoints[person.leg + 1].level;
}

void Population::interrupt(PersonId id) {
  const Person& person = people_[id];
  if (person.is_on_task())
    encounters_.records.push_back({Encounter::Kind::interrupted, id, person.task()->object});
}

bool Population::forward_to_objects(const Notice& notice) {
  using Kind = Encounter::Kind;
  const auto record = [&](Kind kind, ObjectId object) {
    encounters_.records.push_back({kind, notice.person, object});
    return true;
  };
  switch (notice.progress) {
    case Progress::sensed: return record(Kind::sensed, notice.object);
    case Progress::held_up: return record(Kind::held_up, notice.object);
    case Progress::task_done: return record(Kind::task_done, {});
    case Progress::task_failed: return record(Kind::task_failed, {});
    default: return false;
  }
}

}  // namespace throng::agentlib
