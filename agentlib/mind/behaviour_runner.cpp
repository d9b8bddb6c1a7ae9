#include "agentlib/mind/behaviour_runner.h"

#include "agentlib/mind/library/script_names.h"
#include "base/name_lookup.h"

namespace throng::mind {

// A message goes on to the parent state if a state has no handler, or the handler returns false.
void BehaviourRunner::handle(const agentlib::Message& message) {
  const std::string name = fold(message.name);
  Value table = turn_.describe(turn_.signal_from(message));
  table.set("message", message.name);
  if (plan_->awaits(name)) {
    plan_->wait = Wait::time;
    plan_->answer = std::move(table);
    plan_->due = turn_.now;
    return;
  }
  for (Index index = plan_->state; index != no_index; index = behaviour().states[index].parent) {
    const State& state = behaviour().states[index];
    const auto function = std::ranges::find_if(state.functions, [&](const std::string& any) {
      return any.starts_with(handler_prefix) && fold(any.substr(handler_prefix.size())) == name;
    });
    if (function == state.functions.end()) continue;
    const Value result = call_script(turn_, behaviour(), state.path_of(*function), {table}, demon_);
    if (result == Value(false)) continue;
    if (result.text() != nullptr) change_state(result);
    return;
  }
}

void BehaviourRunner::act() {
  if (!behaviour().has_plan()) return;
  if (!plan_) {
    plan_ = BehaviourPlan();
    if (demon_ != Blueprint::scheduler) call_outwards(0, no_index, "enter");
  } else if (std::exchange(plan_->is_suspended, false)) {
    resume_after_interruption();
  }
  if (plan_->due <= turn_.now) demon_ == Blueprint::scheduler ? follow_schedule() : run_plan();
}

// The world may have changed during the interruption.
void BehaviourRunner::resume_after_interruption() {
  // A person who had reached the scheduled place must walk back to it, which may fail.
  if (demon_ == Blueprint::scheduler && plan_->errand.kind == Errand::Kind::go &&
      plan_->due == never)
    plan_->wait = Wait::errand;
  if (plan_->errand.patience == 0 && plan_->errand.place &&
      turn_.context.atlas.is_closed(plan_->errand.place, true)) {
    turn_.set_errand(demon_, {});
    if (plan_->wait == Wait::errand)
      std::tie(plan_->answer, plan_->due) = std::pair{false, turn_.now};
  }
  if (behaviour().follows_schedule) return;
  for (Index index = plan_->state; index != no_index; index = behaviour().states[index].parent) {
    const State& state = behaviour().states[index];
    if (!state.functions.contains("check")) continue;
    const Value result = call_script(turn_, behaviour(), state.path_of("check"), {}, demon_);
    if (result == Value(false)) enter(0);
    if (result.text() != nullptr) change_state(result);
    return;
  }
}

void BehaviourRunner::run_plan() {
  constexpr int max_states_per_turn = 16;
  for (int round = 0; round < max_states_per_turn; ++round) {
    if (plan_->wait == Wait::start) {
      plan_->coroutine = {
          behaviour().script, behaviour().states[plan_->state].path_of("run"), {"self"}};
      plan_->began = turn_.now;
    } else if (plan_->errand.kind == Errand::Kind::follow) {
      turn_.set_errand(demon_, {});
    }
    const std::optional<Value> next = resume_script(turn_, behaviour(), demon_);
    if (!next) return;
    if (next->text() != nullptr) {
      change_state(*next);
      if (turn_.mind.fault_of(behaviour().script) != nullptr) return;
      continue;
    }
    if (turn_.blueprint.demons[demon_].is_urge) {
      drop_plan();
      return turn_.end_urge(turn_.mind.demons[demon_].behaviour);
    }
    const bool took_time = plan_->began < turn_.now;
    enter(0);
    if (!took_time) break;
  }
  plan_->due = turn_.now + turn_.mind.think_every;
}

void BehaviourRunner::follow_schedule() {
  constexpr Tick retry_delay = 300 * ticks_per_second;
  constexpr Tick patience = 60 * ticks_per_second;
  const Mind& mind = turn_.mind;
  const auto& appointment = turn_.minds.schedule_of(mind)[*mind.schedule_state.appointment];
  const bool has_failed = plan_->wait == Wait::errand && !plan_->answer.is_true();
  const PlaceId home = turn_.mind.social_role.place_named("home");
  std::optional<Errand> errand;
  if (plan_->wait != Wait::errand)
    errand = turn_.minds.errand_for(turn_.mind, appointment, turn_.mind.schedule_state.place_draw);
  // A person who cannot reach the place waits at home, and tries again later.
  const bool must_wait = has_failed || (home && errand && errand->place && errand->place != home &&
                                        turn_.context.atlas.is_closed(errand->place, true));
  if (must_wait) {
    if (home && plan_->errand.place != home)
      turn_.set_errand(demon_, {.kind = Errand::Kind::go, .place = home, .patience = never});
    plan_->wait = Wait::time;
    plan_->due = turn_.now + retry_delay;
    return;
  }
  plan_->wait = errand ? Wait::errand : (appointment.sleeps ? Wait::sleep : Wait::time);
  plan_->due = never;
  if (!errand) return;
  // Somebody who has nowhere else to go waits for as long as the way is blocked.
  errand->patience = home && errand->place != home ? patience : never;
  turn_.set_errand(demon_, std::move(*errand));
}

void BehaviourRunner::change_state(const Value& name) {
  try {
    const std::span<const State> named = std::span(behaviour().states).subspan(1);
    const Index state = 1 + require_index(named, *name.text(), "state");
    if (!behaviour().states[state].functions.contains("run"))
      throw InputError("the state {} has no function run", *name.text());
    enter(state);
  } catch (const InputError& error) {
    turn_.record_fault(behaviour(), fmt::format("{}:1: {}", behaviour().script_file, error.what()));
  }
}

// A transition from a state to itself calls `leave` and then `enter`. The root state is entered
// only once.
void BehaviourRunner::enter(Index state) {
  const std::vector<State>& states = behaviour().states;
  Index shared = state == 0 ? 0 : states[state].parent;
  const auto is_within_shared = [&](Index inner) {
    while (inner != no_index && inner != shared) {
      inner = states[inner].parent;
    }
    return inner == shared;
  };
  while (!is_within_shared(plan_->state)) {
    shared = states[shared].parent;
  }
  call_outwards(plan_->state, shared, "leave");
  if (plan_->wait == Wait::errand || plan_->errand.kind == Errand::Kind::follow)
    turn_.set_errand(demon_, {});
  *plan_ = {
      .state = state, .errand = std::move(plan_->errand), .is_suspended = plan_->is_suspended};

  std::vector<Index> inwards;
  for (Index index = state; index != shared; index = states[index].parent) {
    inwards.insert(inwards.begin(), index);
  }
  for (const Index index : inwards) {
    call_outwards(index, states[index].parent, "enter");
  }
}

void BehaviourRunner::drop_plan() {
  if (plan_ && demon_ != Blueprint::scheduler) call_outwards(plan_->state, no_index, "leave");
  plan_ = {};
}

void BehaviourRunner::call_outwards(Index state, Index end, std::string_view function) {
  for (; state != end; state = behaviour().states[state].parent) {
    if (behaviour().states[state].functions.contains(function))
      call_script(turn_, behaviour(), behaviour().states[state].path_of(function), {}, demon_);
  }
}

}  // namespace throng::mind
