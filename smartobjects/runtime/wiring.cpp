#include "smartobjects/runtime/wiring.h"

#include "smartobjects/runtime/action_runner.h"

namespace throng::smartobjects {
namespace {

constexpr std::size_t max_port_queue = 100;
constexpr std::size_t max_in_flight = 100'000;
/// In bytes, as measured by Value::byte_size.
constexpr std::size_t max_message_bytes = 4096;

bool is_consumed_by_rule(const Kind& kind, std::uint32_t port) {
  return std::ranges::any_of(kind.rules, [&](const WiringRule& rule) {
    return std::ranges::any_of(rule.tests, [&](const PortTest& test) {
      return test.port == port && test.consumes_message();
    });
  });
}

}  // namespace

void Wiring::send(ObjectId id, std::uint32_t port, const Value& value, Tick ticks) {
  store_.kind_of(id).ports[port].check(value);
  for (const Wire& wire : store_[id].wires) {
    if (wire.port != port || store_[wire.receiver].is_removed) continue;
    const Port& input = store_.kind_of(wire.receiver).ports[wire.receiver_port];
    if (Port::matches_type(input.type, value)) {
      post({value, 0, id, port, wire.receiver, wire.receiver_port}, ticks);
    } else {
      store_.report("dropped", store_[wire.receiver].name, value.to_string(),
                    fmt::format("port {} takes {}s", input.name, input.type_name()));
    }
  }
}

void Wiring::post(PortMessage message, Tick ticks) {
  store_.kind_of(message.receiver).ports[message.receiver_port].check(message.value);
  if (message.value.byte_size() > max_message_bytes)
    throw InputError("a message can take at most {} KiB", max_message_bytes >> 10);
  if (in_flight_.size() >= max_in_flight)
    throw InputError("at most {} messages can be on their way at once", max_in_flight);
  message.number = messages_sent_++;
  message.sent_at = store_.now();
  in_flight_.emplace(store_.now() + std::max<Tick>(ticks, 1) - 1, std::move(message));
}

void Wiring::mark_dirty(ObjectId id) {
  if (!store_.kind_of(id).rules.empty()) due_objects_.emplace(0, id);
}

const WiringState* Wiring::state_of(ObjectId id) const {
  const auto found = states_.find(id);
  return found == states_.end() ? nullptr : &found->second;
}

Wiring::Outcome Wiring::cycle() {
  const Tick now = store_.now();
  std::set<ObjectId> due;
  while (!due_objects_.empty() && due_objects_.begin()->first <= now) {
    due.insert(due_objects_.extract(due_objects_.begin()).value().second);
  }
  Outcome outcome;
  for (const ObjectId id : due) {
    if (store_[id].is_working()) run_rules(id, outcome);
  }
  while (!in_flight_.empty() && in_flight_.begin()->first <= now) {
    deliver(std::move(in_flight_.extract(in_flight_.begin()).mapped()), outcome);
  }
  return outcome;
}

bool Wiring::fire(ObjectId id, WiringState& wiring_state) {
  const std::vector<WiringRule>& rules = store_.kind_of(id).rules;
  const auto passes = [&](const PortTest& test) {
    const auto queue = wiring_state.waiting.find(test.port);
    return test.passes(queue == wiring_state.waiting.end() ? nullptr
                                                           : &queue->second.front().value);
  };
  const auto rule = std::ranges::find_if(rules, [&](const WiringRule& any) {
    return any.condition.holds(store_[id].values) && std::ranges::all_of(any.tests, passes);
  });
  if (rule == rules.end()) return false;
  for (const PortTest& test : rule->tests) {
    if (!test.consumes_message()) continue;
    std::deque<PortMessage>& queue = wiring_state.waiting.at(test.port);
    wiring_state.last_consumed[test.port] = std::move(queue.front().value);
    if (queue.front().sender) wiring_state.last_sender = queue.front().sender;
    queue.pop_front();
    if (queue.empty()) wiring_state.waiting.erase(test.port);
  }
  wiring_state.rule = rule - rules.begin();
  wiring_state.actions_started = 0;
  store_.report("fired", store_[id].name, rule->name);
  return true;
}

void Wiring::run_rules(ObjectId id, Outcome& outcome) {
  const Tick now = store_.now();
  const std::vector<WiringRule>& rules = store_.kind_of(id).rules;
  WiringState& wiring_state = states_[id];
  if (now < wiring_state.busy_until) return;
  if (wiring_state.rule && wiring_state.actions_started == rules[*wiring_state.rule].actions.size())
    wiring_state.rule.reset();
  if (!wiring_state.rule && !fire(id, wiring_state)) return;
  store_.edit(id);
  const std::vector<WiringAction>& actions = rules[*wiring_state.rule].actions;
  Tick ticks = 0;
  while (ticks == 0 && wiring_state.actions_started < actions.size()) {
    const WiringAction& action = actions[wiring_state.actions_started++];
    try {
      ticks = perform_action(action, id, store_, *this, outcome);
    } catch (const InputError& error) {
      wiring_state.rule.reset();
      outcome.failures.emplace_back(id, fmt::format("{}: {}", action.source, error.what()));
      return;
    }
  }
  wiring_state.busy_until = now + std::max<Tick>(ticks, 1);
  due_objects_.emplace(wiring_state.busy_until, id);
}

void Wiring::deliver(PortMessage message, Outcome& outcome) {
  const ObjectId id = message.receiver;
  if (!store_[id].is_working()) return;
  const Kind& kind = store_.kind_of(id);
  if (!is_consumed_by_rule(kind, message.receiver_port))
    return outcome.unread.push_back(std::move(message));
  std::deque<PortMessage>& queue = states_[id].waiting[message.receiver_port];
  if (queue.size() == max_port_queue) {
    return store_.report("dropped", store_[id].name, message.value.to_string(),
                         fmt::format("port {} is full", kind.ports[message.receiver_port].name));
  }
  queue.push_back(std::move(message));
  mark_dirty(id);
}

void Wiring::validate() const {
  const auto validate_message = [&](const PortMessage& message) {
    THRONG_ASSERT(message.receiver_port < store_.kind_of(message.receiver).ports.size());
    THRONG_ASSERT(!message.sender || store_.contains(message.sender));
  };
  std::ranges::for_each(in_flight_, validate_message, [](const auto& any) { return any.second; });
  for (const auto& [id, state] : states_) {
    const Kind& kind = store_.kind_of(id);
    THRONG_ASSERT(!state.rule || (*state.rule < kind.rules.size() &&
                                  state.actions_started <= kind.rules[*state.rule].actions.size()));
    for (const auto& [port, queue] : state.waiting) {
      THRONG_ASSERT(port < kind.ports.size() && !queue.empty() && queue.size() <= max_port_queue);
      std::ranges::for_each(queue, validate_message);
    }
  }
}

}  // namespace throng::smartobjects
