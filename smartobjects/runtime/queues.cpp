#include "smartobjects/runtime/queues.h"

#include "agentlib/groups/queue_layout.h"
#include "agentlib/shards/agent_directory.h"

namespace throng::smartobjects {

void Queues::update(ObjectId id, const ObjectPlans& plans, ObjectStore& store) {
  constexpr float spacing = 0.7F;
  const Slots& slots = *store.kind_of(id).slots;
  std::map<Side, std::multimap<std::uint32_t, const ObjectPlan*>> lines;
  for (const ObjectPlan* plan : plans.users_of(id)) {
    if (plan->wait == Wait::slot)
      lines[{plan->user->floor, plan->user->is_behind}].emplace(plan->user->ticket, plan);
  }
  if (lines.empty()) layouts_.erase(id);
  for (const auto& [side, line] : lines) {
    const UserFrame frame = plans.user_frame_of(*line.begin()->second);
    const Vec2 head =
        store.atlas.walls(side.first)
            .push_from_walls(frame.to_city(slots.queue.evaluate(store[id].values)).xy(), 0.3F);
    const Vec2 back = frame.direction(slots.queue_towards);
    const std::uint64_t changes = store.population.city_change_count();
    Layout& layout = layouts_[id][side];
    if (layout.head != head || layout.back != back || layout.city_changes != changes ||
        layout.planned_for < line.size()) {
      const std::size_t count = line.size() + line.size() / 2;
      layout = {head, back, changes, count,
                agentlib::lay_out_queue({head, side.first}, back, spacing, count, store.atlas)};
    }
    std::size_t index = 0;
    for (const auto& [ticket, plan] : line) {
      const PersonId person = plan->user->person;
      // People for whom the queue has no room wait where they are.
      agentlib::TaskStep step{.spot = store.population.start_position_of(person).point,
                              .is_queueing = true};
      if (index < layout.spots.size()) {
        step.spot = layout.spots[index];
        step.facing = index == 0 ? -back : unit(layout.spots[index - 1] - step.spot);
      }
      const agentlib::TaskStep current_step = store.commands.task_of(person).step;
      if (!current_step.is_queueing || current_step.spot != step.spot)
        store.commands.add(person, agentlib::SetStep{step});
      ++index;
    }
  }
}

}  // namespace throng::smartobjects
