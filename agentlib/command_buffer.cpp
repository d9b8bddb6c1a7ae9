#include "agentlib/command_buffer.h"

#include "agentlib/shards/agent_directory.h"

namespace throng::agentlib {

void CommandBuffer::run_phase(const std::function<void()>& phase) {
  THRONG_ASSERT(!is_in_phase_);
  is_in_phase_ = true;
  phase();
  is_in_phase_ = false;
  std::ranges::stable_sort(pending_, {}, &std::pair<PersonId, PersonCommand>::first);
  for (auto& [id, command] : pending_) {
    add(id, std::move(command));
  }
  pending_.clear();
  predicted_tasks_.clear();
}

void CommandBuffer::add(PersonId id, PersonCommand command) {
  if (!is_in_phase_) return std::visit([&](auto& held) { apply(id, held); }, command);
  const auto predicted = [&]() -> TaskStatus& {
    return predicted_tasks_.try_emplace(id, task_of(id)).first->second;
  };
  if (std::holds_alternative<BeginTask>(command))
    predicted() = {true, {.spot = view_.start_position_of(id).point}};
  if (const auto* set = std::get_if<SetStep>(&command)) predicted().step = set->step;
  if (const auto* set = std::get_if<SetStepPose>(&command)) predicted().step.pose = set->pose;
  if (std::holds_alternative<EndTask>(command) && task_of(id).is_on_task) predicted() = {};
  pending_.emplace_back(id, std::move(command));
}

CommandBuffer::TaskStatus CommandBuffer::task_of(PersonId id) const {
  if (predicted_tasks_.contains(id)) return predicted_tasks_.at(id);
  const Person& person = people_[id];
  return {person.is_on_task(), person.task() ? person.task()->step : TaskStep()};
}

void CommandBuffer::apply(PersonId id, const BeginTask& command) {
  Person& person = people_.edit(id);
  if (!person.task()) person.edit_cold().task = Task();
  person.edit_cold().task->object = command.object;
  person.held_by = {};
  // The person stops, unless the plan sets another step in this same tick.
  apply(id, SetStep{{.spot = view_.start_position_of(id).point}});
}

void CommandBuffer::apply(PersonId id, const SetStep& command) {
  THRONG_ASSERT(people_[id].task());
  Task& task = *people_.edit(id).edit_cold().task;
  task = {.object = task.object, .step = command.step, .progress_at = state_.tick, .arm = task.arm};
  if (task.arm) task.arm->until = std::min(task.arm->until, state_.tick + task.arm->hold);
  people_.wake(id);
  state_.mark_dirty(id);
}

void CommandBuffer::apply(PersonId id, const SetStepPose& command) {
  people_.edit(id).edit_cold().task->step.pose = command.pose;
  state_.mark_dirty(id);
}

void CommandBuffer::apply(PersonId id, const Carry& command) {
  const auto& [to, z, facing, walk_velocity] = command;
  Body body = *people_.body_of(id);
  body.position = body.aim = to.point;
  body.level = to.level;
  body.z = z;
  if (facing != Vec2{}) body.heading = facing;
  body.velocity = walk_velocity;
  body.speed = body.desired_speed = 0;
  body.steer_at = 0;
  people_.carry_body(body);
}

void CommandBuffer::apply(PersonId id, EndTask /*command*/) {
  if (!people_[id].is_on_task()) return;
  apply(id, SetStep{});
  Person& person = people_.edit(id);
  person.edit_cold().task->object = {};
  if (!person.task()->arm || person.presence != Presence::outdoors) person.edit_cold().task = {};
  person.best_distance = infinity;
  person.progress_at = state_.tick;
}

void CommandBuffer::apply(PersonId id, SetSteeringBias& command) {
  auto& [speed_factor, route_weight, ballots] = command;
  const HeapOptional<SteeringBias>& before = people_[id].steering_bias();
  const bool is_none = speed_factor == 1 && ballots.empty();
  if (is_none && !before) return;
  // A person who already has ballots is steered often, and needs no waking.
  if (!before || (before->ballots.empty() && !ballots.empty())) people_.wake(id);
  HeapOptional<SteeringBias>& bias = people_.edit(id).edit_cold().steering_bias;
  if (is_none) {
    bias = {};
    return;
  }
  if (!bias) bias = SteeringBias{.route_direction = {1, 0}};
  bias->speed_factor = speed_factor;
  bias->route_weight = route_weight;
  bias->ballots = std::move(ballots);
}

}  // namespace throng::agentlib
