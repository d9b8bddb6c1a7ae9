#include "agentlib/mind/behaviour_runner.h"
#include "agentlib/mind/think.h"

namespace throng::mind {
namespace {

/// Brings the schedule's state up to date, and returns whether there is an appointment.
bool has_appointment(MindTurn& turn) {
  auto& state = turn.mind.schedule_state;
  if (turn.now < state.until) return state.appointment.has_value();
  const agentlib::ScheduleEvaluator evaluator = turn.minds.schedule_evaluator_of(turn.id);
  const auto next = evaluator.schedule.empty() ? agentlib::ScheduleEvaluator::ScheduleState()
                                               : evaluator.state_at(turn.now);
  if (next.appointment != state.appointment || next.place_draw != state.place_draw)
    BehaviourRunner(turn, Blueprint::scheduler).drop_plan();
  state = next;
  return state.appointment.has_value();
}

float level_of(MindTurn& turn, Index index) {
  const Demon& demon = turn.blueprint.demons[index];
  if (index == Blueprint::scheduler) return has_appointment(turn) ? 1 : 0;
  if (demon.is_urge) {
    const Urge* urge = turn.mind.urge_for(demon.choices.front().behaviour.index);
    return urge != nullptr ? std::min(urge->motivation, 1.0F) : 0;
  }
  if (demon.kind == Demon::Kind::proactive) return 1;
  if (demon.attribute) return demon.level_at(turn.mind.attributes[demon.attribute.index].value);
  if (demon.signal) {
    const std::vector<Signal>& signals = turn.scratch.signals[demon.signal.index];
    return demon.level_at(signals.empty() ? 0 : signals.front().strength);
  }
  const Value watched = call_script(turn, demon, "watch");
  if (watched.number() == nullptr) return watched.is_true() ? 1 : 0;
  return demon.level_at(static_cast<float>(std::clamp(*watched.number(), -1e9, 1e9)));
}

Index choose_behaviour(MindTurn& turn, Index index) {
  const Demon& demon = turn.blueprint.demons[index];
  const float level = turn.mind.demons[index].level;
  Index chosen = no_index;
  if (demon.functions.contains("choose")) {
    const Value name = call_script(turn, demon, "choose", {level});
    for (const Demon::Choice& choice : demon.choices) {
      if (name == Value(choice.behaviour.name)) chosen = choice.behaviour.index;
    }
    if (chosen == no_index && name.is_true()) {
      turn.record_fault(demon, fmt::format("{}:1: choose: \"{}\" is not among its behaviours",
                                           demon.script_file, name.to_string()));
    }
  } else {
    for (const Demon::Choice& choice : demon.choices) {
      if (level >= choice.from) chosen = choice.behaviour.index;
    }
  }
  const bool works =
      chosen != no_index && turn.mind.fault_of(turn.blueprint.behaviours[chosen].script) == nullptr;
  return works ? chosen : no_index;
}

void pass_legs_to(MindTurn& turn, Index demon) {
  if (std::exchange(turn.mind.legs_demon, demon) == demon) {
    if (demon != no_index) turn.context.locomotion.set_loudness(turn.id, turn.loudness_of(demon));
    return;
  }
  turn.has_new_errand = true;
  if (demon == no_index) turn.context.locomotion.release(turn.id);
  // The schedule taking over in the very first turn is not worth an event.
  if (demon == Blueprint::scheduler && turn.elapsed == 0) return;
  const std::string_view claim = claim_names.at(static_cast<std::size_t>(turn.mind.claim.kind));
  turn.report("concern", demon != no_index ? turn.blueprint.demons[demon].name : claim);
}

}  // namespace

void update_demon_levels(MindTurn& turn) {
  for (Index index = 0; index < turn.mind.demons.size(); ++index) {
    DemonState& demon = turn.mind.demons[index];
    const float level = level_of(turn, index);
    const bool is_recovering =
        level < demon.level && level > demon.level * (1 - turn.blueprint.demons[index].recovery);
    if (!is_recovering) demon.level = level;

    const Index behaviour = demon.level > 0 ? choose_behaviour(turn, index) : no_index;
    if (behaviour == demon.behaviour) continue;
    BehaviourRunner(turn, index).drop_plan();
    demon.behaviour = behaviour;
    turn.has_new_errand = turn.has_new_errand || index == turn.mind.legs_demon;
  }
}

void allocate_resources(MindTurn& turn) {
  turn.mind.claim = turn.context.locomotion.claim_on(turn.id);
  if (turn.mind.claim.kind == ExternalClaim::Kind::plan)
    turn.mind.claim.loudness = std::max(turn.mind.claim.loudness, turn.blueprint.priority);
  ResourceAllocation& allocation = turn.scratch.allocation;
  allocation.allocate(turn.mind, turn.blueprint);

  for (DemonState& demon : turn.mind.demons) {
    demon.performance = 0;
  }
  for (const ResourceAllocation::Bid& bid : allocation.bids()) {
    if (bid.demon == ResourceAllocation::external) continue;
    DemonState& demon = turn.mind.demons[bid.demon];
    demon.performance = bid.performance;
    if (demon.plan && bid.performance == 0) demon.plan->is_suspended = true;
  }
  const ResourceAllocation::Bid* legs_bid = allocation.legs_bid();
  const bool is_own = legs_bid != nullptr && legs_bid->demon != ResourceAllocation::external;
  pass_legs_to(turn, is_own ? legs_bid->demon : no_index);
}

}  // namespace throng::mind
