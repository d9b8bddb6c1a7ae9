// The state layer of a turn: running each behaviour's hierarchical state machine.

#include "agentlib/mind/library/script_names.h"
#include "agentlib/mind/mind_turn.h"
#include "base/name_lookup.h"

namespace throng::mind {
namespace {

bool is_within_state(Index state, Index outer, const std::vector<State>& states) {
  while (state != no_index && state != outer) {
    state = states[state].parent;
  }
  return state == outer;
}

}  // namespace

// A plan resumes on the message that it awaits, and may then await one that arrived with it.
std::vector<agentlib::Message> MindTurn::defer_messages() {
  std::vector<agentlib::Message>& inbox = mind_.inbox;
  const auto awaited = std::ranges::find_if(inbox, [&](const agentlib::Message& message) {
    return std::ranges::any_of(mind_.demons, [&](const DemonState& demon) {
      return demon.plan && demon.plan->awaits(fold(message.name));
    });
  });
  if (awaited == inbox.end()) return {};
  std::vector<agentlib::Message> later(std::move_iterator(awaited + 1),
                                       std::move_iterator(inbox.end()));
  inbox.erase(awaited + 1, inbox.end());
  return later;
}

void MindTurn::handle_messages() {
  for (const agentlib::Message& message : std::exchange(mind_.inbox, {})) {
    for (Index demon = 0; demon < mind_.demons.size(); ++demon) {
      if (demon != Blueprint::scheduler && mind_.demons[demon].plan) handle(demon, message);
    }
  }
}

// A message goes on to the parent state if a state has no handler, or the handler returns false.
void MindTurn::handle(Index demon, const agentlib::Message& message) {
  BehaviourPlan& plan = *mind_.demons[demon].plan;
  const std::string name = fold(message.name);
  Value message_table = describe(signal_from(message));
  message_table.set("message", message.name);
  if (plan.awaits(name)) {
    plan.wait = BehaviourPlan::Wait::time;
    plan.answer = std::move(message_table);
    plan.due = now_;
    return;
  }
  const Behaviour& behaviour = behaviour_of(demon);
  for (Index index = plan.state; index != no_index; index = behaviour.states[index].parent) {
    const State& state = behaviour.states[index];
    const auto function = std::ranges::find_if(state.functions, [&](const std::string& any) {
      return any.starts_with(handler_prefix) && fold(any.substr(handler_prefix.size())) == name;
    });
    if (function == state.functions.end()) continue;
    const Value result =
        call(behaviour, state.path_of(*function), {message_table}, demon).value_or(Value());
    if (result == Value(false)) continue;
    if (result.text() != nullptr) change_state(demon, result);
    return;
  }
}

void MindTurn::act(Index demon) {
  if (!behaviour_of(demon).has_plan()) return;
  HeapOptional<BehaviourPlan>& plan = mind_.demons[demon].plan;
  if (!plan) {
    plan = BehaviourPlan();
    if (demon != Blueprint::scheduler) call_outwards(demon, 0, no_index, "enter");
  } else if (std::exchange(plan->is_suspended, false)) {
    resume_after_interruption(demon);
  }
  if (plan->due <= now_) demon == Blueprint::scheduler ? follow_schedule() : run_plan(demon);
}

// The world may have changed during the interruption.
void MindTurn::resume_after_interruption(Index demon) {
  BehaviourPlan& plan = *mind_.demons[demon].plan;
  // A person who had reached the scheduled place must walk back to it, which may fail.
  if (demon == Blueprint::scheduler && plan.errand.kind == Errand::Kind::go && plan.due == never)
    plan.wait = BehaviourPlan::Wait::errand;
  if (plan.errand.place && context_.atlas.is_closed(plan.errand.place)) {
    set_errand(demon, {});
    if (plan.wait == BehaviourPlan::Wait::errand)
      std::tie(plan.answer, plan.due) = std::pair{false, now_};
  }
  const Behaviour& behaviour = behaviour_of(demon);
  if (behaviour.follows_schedule) return;
  for (Index index = plan.state; index != no_index; index = behaviour.states[index].parent) {
    const State& state = behaviour.states[index];
    if (!state.functions.contains("check")) continue;
    const Value check_result = call(behaviour, state.path_of("check"), {}, demon).value_or(Value());
    if (check_result == Value(false)) enter(demon, 0);
    if (check_result.text() != nullptr) change_state(demon, check_result);
    return;
  }
}

void MindTurn::run_plan(Index demon) {
  constexpr int max_states_per_turn = 16;
  BehaviourPlan& plan = *mind_.demons[demon].plan;
  const Behaviour& behaviour = behaviour_of(demon);
  for (int round = 0; round < max_states_per_turn; ++round) {
    if (plan.wait == BehaviourPlan::Wait::start) {
      plan.coroutine = {behaviour.script, behaviour.states[plan.state].path_of("run"), {"self"}};
      plan.began = now_;
    } else if (plan.errand.kind == Errand::Kind::follow) {
      set_errand(demon, {});
    }
    const std::optional<Value> next = resume(demon);
    if (!next) return;
    if (next->text() != nullptr) {
      change_state(demon, *next);
      if (mind_.fault_of(behaviour.script) != nullptr) return;
      continue;
    }
    if (blueprint_.demons[demon].is_urge) {
      drop_plan(demon);
      return end_urge(mind_.demons[demon].behaviour);
    }
    const bool took_time = plan.began < now_;
    enter(demon, 0);
    if (!took_time) break;
  }
  plan.due = now_ + mind_.think_every;
}

void MindTurn::follow_schedule() {
  constexpr Tick retry_delay = 300 * ticks_per_second;
  BehaviourPlan& plan = *mind_.demons[Blueprint::scheduler].plan;
  const agentlib::Appointment& appointment =
      minds_.schedule_evaluator_of(id_, mind_).schedule[*mind_.schedule_state.appointment];
  const bool has_failed = plan.wait == BehaviourPlan::Wait::errand && !plan.answer.is_true();
  const PlaceId home = mind_.social_role.place_named("home");
  std::optional<Errand> errand;
  if (plan.wait != BehaviourPlan::Wait::errand)
    errand = minds_.errand_for(mind_, appointment, mind_.schedule_state.place_draw);
  // A person who cannot reach the place waits at home, and tries again later.
  const bool must_wait = has_failed || (errand && errand->place && errand->place != home &&
                                        context_.atlas.is_closed(errand->place));
  if (must_wait) {
    if (home && plan.errand.place != home)
      set_errand(Blueprint::scheduler, {.kind = Errand::Kind::go, .place = home});
    plan.wait = BehaviourPlan::Wait::time;
    plan.due = now_ + retry_delay;
    return;
  }
  plan.wait = errand               ? BehaviourPlan::Wait::errand
              : appointment.sleeps ? BehaviourPlan::Wait::sleep
                                   : BehaviourPlan::Wait::time;
  plan.due = never;
  if (errand) set_errand(Blueprint::scheduler, std::move(*errand));
}

void MindTurn::change_state(Index demon, const Value& name) {
  const Behaviour& behaviour = behaviour_of(demon);
  try {
    const std::span<const State> named = std::span(behaviour.states).subspan(1);
    const Index state = 1 + require_index(named, *name.text(), "state");
    if (!behaviour.states[state].functions.contains("run"))
      throw InputError("the state {} has no function run", *name.text());
    enter(demon, state);
  } catch (const InputError& error) {
    record_fault(behaviour, fmt::format("{}:1: {}", behaviour.script_file, error.what()));
  }
}

// A transition from a state to itself calls `leave` and then `enter`. The root state is entered
// only once.
void MindTurn::enter(Index demon, Index state) {
  BehaviourPlan& plan = *mind_.demons[demon].plan;
  const std::vector<State>& states = behaviour_of(demon).states;
  Index shared = state == 0 ? 0 : states[state].parent;
  while (!is_within_state(plan.state, shared, states)) {
    shared = states[shared].parent;
  }
  call_outwards(demon, plan.state, shared, "leave");
  const bool was_under_way =
      plan.wait == BehaviourPlan::Wait::errand || plan.errand.kind == Errand::Kind::follow;
  if (was_under_way) set_errand(demon, {});
  plan = {.state = state, .errand = std::move(plan.errand), .is_suspended = plan.is_suspended};

  std::vector<Index> inwards;
  for (Index index = state; index != shared; index = states[index].parent) {
    inwards.insert(inwards.begin(), index);
  }
  for (const Index index : inwards) {
    call_outwards(demon, index, states[index].parent, "enter");
  }
}

void MindTurn::drop_plan(Index demon) {
  HeapOptional<BehaviourPlan>& plan = mind_.demons[demon].plan;
  if (plan && demon != Blueprint::scheduler) call_outwards(demon, plan->state, no_index, "leave");
  plan = {};
}

void MindTurn::call_outwards(Index demon, Index state, Index end, std::string_view function) {
  const Behaviour& behaviour = behaviour_of(demon);
  for (; state != end; state = behaviour.states[state].parent) {
    if (behaviour.states[state].functions.contains(function))
      call(behaviour, behaviour.states[state].path_of(function), {}, demon);
  }
}

void MindTurn::set_errand(Index demon, Errand errand) {
  mind_.demons[demon].plan->errand = std::move(errand);
  has_new_errand_ = has_new_errand_ || demon == mind_.legs_demon;
}

}  // namespace throng::mind
