// The demon layer of a turn: updating levels, and allocating resources and the legs.

#include "agentlib/mind/mind_turn.h"
#include "base/name_lookup.h"

namespace throng::mind {

void MindTurn::update_demon_levels() {
  for (Index index = 0; index < mind_.demons.size(); ++index) {
    DemonState& demon = mind_.demons[index];
    const float level = level_of(index);
    const bool is_recovering =
        level < demon.level && level > demon.level * (1 - blueprint_.demons[index].recovery);
    if (!is_recovering) demon.level = level;

    const Index behaviour = demon.level > 0 ? choose_behaviour(index) : no_index;
    if (behaviour == demon.behaviour) continue;
    drop_plan(index);
    demon.behaviour = behaviour;
    has_new_errand_ = has_new_errand_ || index == mind_.legs_demon;
  }
}

float MindTurn::level_of(Index index) {
  const Demon& demon = blueprint_.demons[index];
  if (index == Blueprint::scheduler) {
    if (now_ >= mind_.schedule_state.until) {
      const agentlib::ScheduleEvaluator evaluator = minds_.schedule_evaluator_of(id_, mind_);
      const agentlib::ScheduleEvaluator::ScheduleState schedule_state =
          evaluator.schedule.empty() ? agentlib::ScheduleEvaluator::ScheduleState()
                                     : evaluator.state_at(now_);
      if (schedule_state.appointment != mind_.schedule_state.appointment ||
          schedule_state.place_draw != mind_.schedule_state.place_draw)
        drop_plan(index);
      mind_.schedule_state = schedule_state;
    }
    return mind_.schedule_state.appointment ? 1 : 0;
  }
  if (demon.is_urge) {
    const Urge* urge = urge_for(demon.choices.front().behaviour.index);
    return urge != nullptr ? std::min(urge->motivation, 1.0F) : 0;
  }
  if (demon.kind == Demon::Kind::proactive) return 1;
  if (demon.attribute) return demon.level_at(mind_.attributes[demon.attribute.index].value);
  if (demon.signal) {
    const std::vector<Signal>& signals = scratch_.signals[demon.signal.index];
    return demon.level_at(signals.empty() ? 0 : signals.front().strength);
  }
  const Value watched = call(demon, "watch").value_or(Value());
  if (watched.number() == nullptr) return watched.is_true() ? 1 : 0;
  return demon.level_at(static_cast<float>(std::clamp(*watched.number(), -1e9, 1e9)));
}

Index MindTurn::choose_behaviour(Index index) {
  const Demon& demon = blueprint_.demons[index];
  const float level = mind_.demons[index].level;
  Index chosen = no_index;
  if (demon.functions.contains("choose")) {
    const Value name = call(demon, "choose", {level}).value_or(Value());
    for (const Demon::Choice& choice : demon.choices) {
      if (name == Value(choice.behaviour.name)) chosen = choice.behaviour.index;
    }
    if (chosen == no_index && name.is_true()) {
      record_fault(demon, fmt::format("{}:1: choose: \"{}\" is not among its behaviours",
                                      demon.script_file, name.to_string()));
    }
  } else {
    for (const Demon::Choice& choice : demon.choices) {
      if (level >= choice.from) chosen = choice.behaviour.index;
    }
  }
  const bool works =
      chosen != no_index && mind_.fault_of(blueprint_.behaviours[chosen].script) == nullptr;
  return works ? chosen : no_index;
}

void MindTurn::allocate_resources() {
  mind_.claim = context_.locomotion.claim_on(id_);
  if (mind_.claim.kind == ExternalClaim::Kind::plan)
    mind_.claim.loudness = std::max(mind_.claim.loudness, blueprint_.priority);
  ResourceAllocation& allocation = scratch_.allocation;
  allocation.allocate(mind_, blueprint_);

  for (DemonState& demon : mind_.demons) {
    demon.performance = 0;
  }
  for (const ResourceAllocation::Bid& bid : allocation.bids()) {
    if (bid.demon == ResourceAllocation::external) continue;
    DemonState& demon = mind_.demons[bid.demon];
    demon.performance = bid.performance;
    if (demon.plan && bid.performance == 0) demon.plan->is_suspended = true;
  }
  const ResourceAllocation::Bid* legs_bid = allocation.legs_bid();
  pass_legs_to(legs_bid == nullptr || legs_bid->demon == ResourceAllocation::external
                   ? no_index
                   : legs_bid->demon);
}

void MindTurn::pass_legs_to(Index demon) {
  if (std::exchange(mind_.legs_demon, demon) == demon) {
    if (demon != no_index) context_.locomotion.set_loudness(id_, loudness_of(demon));
    return;
  }
  has_new_errand_ = true;
  if (demon == no_index) context_.locomotion.release(id_);
  // The schedule taking over in the very first turn is not worth an event.
  if (demon == Blueprint::scheduler && elapsed_ == 0) return;
  report("concern", demon != no_index
                        ? blueprint_.demons[demon].name
                        : std::string(claim_names.at(static_cast<std::size_t>(mind_.claim.kind))));
}

}  // namespace throng::mind
