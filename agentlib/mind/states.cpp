// The state layer of a turn: running each behaviour's hierarchical state machine.

#include "agentlib/mind/library/script_names.h"
#include "agentlib/mind/thinking.h"
#include "base/names.h"

namespace throng::mind {
namespace {

bool lies_in(Index state, Index outer, const std::vector<State>& states) {
  while (state != no_index && state != outer) {
    state = states[state].parent;
  }
  return state == outer;
}

}  // namespace

// A plan resumes on the message that it awaits, and may then await one that arrived with it.
std::vector<agentlib::Letter> Thinking::hold_back_letters() {
  std::vector<agentlib::Letter>& inbox = mind_.inbox;
  const auto awaited = std::ranges::find_if(inbox, [&](const agentlib::Letter& letter) {
    return std::ranges::any_of(mind_.demons, [&](const DemonState& demon) {
      return demon.plan && demon.plan->awaits(fold(letter.name));
    });
  });
  if (awaited == inbox.end()) return {};
  std::vector<agentlib::Letter> later(std::move_iterator(awaited + 1),
                                      std::move_iterator(inbox.end()));
  inbox.erase(awaited + 1, inbox.end());
  return later;
}

void Thinking::read_letters() {
  for (const agentlib::Letter& letter : std::exchange(mind_.inbox, {})) {
    for (Index demon = 0; demon < mind_.demons.size(); ++demon) {
      if (demon != Blueprint::scheduler && mind_.demons[demon].plan) handle(demon, letter);
    }
  }
}

// A message goes on to the parent state if a state has no handler, or the handler returns false.
void Thinking::handle(Index demon, const agentlib::Letter& letter) {
  Plan& plan = *mind_.demons[demon].plan;
  const std::string name = fold(letter.name);
  Value message = describe(signal_from(letter));
  message.set("message", letter.name);
  if (plan.awaits(name)) {
    plan.wait = Plan::Wait::time;
    plan.answer = std::move(message);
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
        call(behaviour, state.path_of(*function), {message}, demon).value_or(Value());
    if (result == Value(false)) continue;
    if (result.text() != nullptr) change_state(demon, result);
    return;
  }
}

void Thinking::act(Index demon) {
  if (!behaviour_of(demon).has_a_plan()) return;
  Boxed<Plan>& plan = mind_.demons[demon].plan;
  if (!plan) {
    plan = Plan();
    if (demon != Blueprint::scheduler) call_outwards(demon, 0, no_index, "enter");
  } else if (std::exchange(plan->is_suspended, false)) {
    take_up_again(demon);
  }
  if (plan->due <= now_) demon == Blueprint::scheduler ? keep_schedule() : run_plan(demon);
}

// The world may have changed during the interruption.
void Thinking::take_up_again(Index demon) {
  Plan& plan = *mind_.demons[demon].plan;
  // A person who had reached the scheduled place must walk back to it, which may fail.
  if (demon == Blueprint::scheduler && plan.errand.kind == Errand::Kind::go && plan.due == never)
    plan.wait = Plan::Wait::errand;
  if (plan.errand.place && world_.atlas.is_closed(plan.errand.place)) {
    set_errand(demon, {});
    if (plan.wait == Plan::Wait::errand) std::tie(plan.answer, plan.due) = std::pair{false, now_};
  }
  const Behaviour& behaviour = behaviour_of(demon);
  if (behaviour.keeps_the_schedule) return;
  for (Index index = plan.state; index != no_index; index = behaviour.states[index].parent) {
    const State& state = behaviour.states[index];
    if (!state.functions.contains("check")) continue;
    const Value verdict = call(behaviour, state.path_of("check"), {}, demon).value_or(Value());
    if (verdict == Value(false)) enter(demon, 0);
    if (verdict.text() != nullptr) change_state(demon, verdict);
    return;
  }
}

void Thinking::run_plan(Index demon) {
  constexpr int most_states_in_a_turn = 16;
  Plan& plan = *mind_.demons[demon].plan;
  const Behaviour& behaviour = behaviour_of(demon);
  for (int round = 0; round < most_states_in_a_turn; ++round) {
    if (plan.wait == Plan::Wait::start) {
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
    if (blueprint_.demons[demon].is_an_urge) {
      drop_plan(demon);
      return end_urge(mind_.demons[demon].behaviour);
    }
    const bool took_time = plan.began < now_;
    enter(demon, 0);
    if (!took_time) break;
  }
  plan.due = now_ + mind_.think_every;
}

void Thinking::keep_schedule() {
  constexpr Tick before_trying_again = 300 * ticks_per_second;
  Plan& plan = *mind_.demons[Blueprint::scheduler].plan;
  const agentlib::Appointment& appointment =
      minds_.diary_of(id_, mind_).schedule[*mind_.page.appointment];
  const bool has_failed = plan.wait == Plan::Wait::errand && !plan.answer.is_true();
  const PlaceId home = mind_.station.place_called("home");
  std::optional<Errand> errand;
  if (plan.wait != Plan::Wait::errand)
    errand = minds_.errand_for(mind_, appointment, mind_.page.lot);
  // A person who cannot reach the place waits at home, and tries again later.
  const bool must_wait = has_failed || (errand && errand->place && errand->place != home &&
                                        world_.atlas.is_closed(errand->place));
  if (must_wait) {
    if (home && plan.errand.place != home)
      set_errand(Blueprint::scheduler, {.kind = Errand::Kind::go, .place = home});
    plan.wait = Plan::Wait::time;
    plan.due = now_ + before_trying_again;
    return;
  }
  plan.wait = errand               ? Plan::Wait::errand
              : appointment.sleeps ? Plan::Wait::sleep
                                   : Plan::Wait::time;
  plan.due = never;
  if (errand) set_errand(Blueprint::scheduler, std::move(*errand));
}

void Thinking::change_state(Index demon, const Value& name) {
  const Behaviour& behaviour = behaviour_of(demon);
  try {
    const std::span<const State> named = std::span(behaviour.states).subspan(1);
    const Index state = 1 + require_index(named, *name.text(), "state");
    if (!behaviour.states[state].functions.contains("run"))
      throw InputError("the state {} has no function run", *name.text());
    enter(demon, state);
  } catch (const InputError& error) {
    break_down(behaviour, fmt::format("{}:1: {}", behaviour.script_file, error.what()));
  }
}

// A transition from a state to itself calls `leave` and then `enter`. The root state is entered
// only once.
void Thinking::enter(Index demon, Index state) {
  Plan& plan = *mind_.demons[demon].plan;
  const std::vector<State>& states = behaviour_of(demon).states;
  Index shared = state == 0 ? 0 : states[state].parent;
  while (!lies_in(plan.state, shared, states)) {
    shared = states[shared].parent;
  }
  call_outwards(demon, plan.state, shared, "leave");
  const bool was_under_way =
      plan.wait == Plan::Wait::errand || plan.errand.kind == Errand::Kind::follow;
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

void Thinking::drop_plan(Index demon) {
  Boxed<Plan>& plan = mind_.demons[demon].plan;
  if (plan && demon != Blueprint::scheduler) call_outwards(demon, plan->state, no_index, "leave");
  plan = {};
}

void Thinking::call_outwards(Index demon, Index state, Index end, std::string_view function) {
  const Behaviour& behaviour = behaviour_of(demon);
  for (; state != end; state = behaviour.states[state].parent) {
    if (behaviour.states[state].functions.contains(function))
      call(behaviour, behaviour.states[state].path_of(function), {}, demon);
  }
}

void Thinking::set_errand(Index demon, Errand errand) {
  mind_.demons[demon].plan->errand = std::move(errand);
  has_a_new_errand_ = has_a_new_errand_ || demon == mind_.walker;
}

}  // namespace throng::mind
