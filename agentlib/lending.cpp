// Population's task commands, by which an object takes over a person, carries and releases them.
#include "agentlib/population.h"

namespace throng::agentlib {

void Population::lend(PersonId id, ObjectId object) {
  Person& person = people_.edit(id);
  if (!person.task()) person.amend().task = Task();
  person.amend().task->object = object;
  person.held_by = {};
  // The person stops, unless the plan sets another step in this same tick.
  set_step(id, {.spot = departure_of(id).point});
}

void Population::set_step(PersonId id, const Step& step) {
  Task& task = *people_.edit(id).amend().task;
  task = {.object = task.object, .step = step, .progress_at = tick_, .arm = task.arm};
  if (task.arm) task.arm->until = std::min(task.arm->until, tick_ + task.arm->hold);
  people_.wake(id);
  stir(id);
}

void Population::set_pose(PersonId id, Pose pose) {
  people_.edit(id).amend().task->step.pose = pose;
  stir(id);
}

void Population::carry(PersonId id, Position to, float z, Vec2 facing, Vec2 stride) {
  Body body = *people_.body_of(id);
  body.position = to.point;
  body.aim = to.point;
  body.level = to.level;
  body.z = z;
  if (facing != Vec2{}) body.heading = facing;
  body.velocity = stride;
  body.speed = body.pace = 0;
  body.review_at = 0;
  carried_[id] = body;
}

void Population::move_the_carried() {
  for (const auto& [id, body] : std::exchange(carried_, {})) {
    if (people_[id].presence != Presence::outdoors) continue;
    people_.take_body(id);
    people_.give_body(body);
  }
}

void Population::give_back(PersonId id) {
  if (!people_[id].is_lent()) return;
  set_step(id, {});
  Person& person = people_.edit(id);
  person.amend().task->object = {};
  if (!person.task()->arm || person.presence != Presence::outdoors) person.amend().task = {};
  person.best_distance = infinity;
  person.progress_at = tick_;
}

std::optional<Level> Population::level_wanted_by(PersonId id) const {
  const Person& person = people_[id];
  const city::PackedRoute& route = route_in_use(person, party(person.party));
  if (person.leg + 1 >= route.waypoints.size() || !route.waypoints[person.leg].is_link)
    return std::nullopt;
  return route.waypoints[person.leg + 1].level;
}

void Population::interrupt(PersonId id) {
  const Person& person = people_[id];
  if (person.is_lent())
    encounters_.records.push_back({Encounter::Kind::interrupted, id, person.task()->object});
}

bool Population::take_for_objects(const Notice& notice) {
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
