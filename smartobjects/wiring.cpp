#include "smartobjects/wiring.h"

namespace throng::smartobjects {
namespace {

constexpr std::size_t most_waiting_at_a_port = 100;
constexpr std::size_t most_in_flight = 100'000;
/// In bytes, as measured by Value::byte_size.
constexpr std::size_t heaviest_message = 4096;

bool is_read_by_a_rule(const Kind& kind, std::uint32_t port) {
  return std::ranges::any_of(kind.rules, [&](const Rule& rule) {
    return std::ranges::any_of(rule.tests, [&](const PortTest& test) {
      return test.port == port && test.takes_the_message();
    });
  });
}

}  // namespace

void Wiring::send(ObjectId id, std::uint32_t port, const Value& value, Tick ticks) {
  inventory_.kind_of(id).ports[port].check(value);
  for (const Wire& wire : inventory_[id].wires) {
    if (wire.port != port || inventory_[wire.receiver].is_removed) continue;
    const Port& input = inventory_.kind_of(wire.receiver).ports[wire.receiver_port];
    if (Port::is_of(input.type, value)) {
      post({value, 0, id, port, wire.receiver, wire.receiver_port}, ticks);
    } else {
      inventory_.report("dropped", inventory_[wire.receiver].name, value.spelling(),
                        fmt::format("port {} takes {}s", input.name, input.type_name()));
    }
  }
}

void Wiring::post(Message message, Tick ticks) {
  inventory_.kind_of(message.receiver).ports[message.receiver_port].check(message.value);
  if (message.value.weight() > heaviest_message)
    throw InputError("a message can take at most {} KiB", heaviest_message >> 10);
  if (in_flight_.size() >= most_in_flight)
    throw InputError("at most {} messages can be on their way at once", most_in_flight);
  message.number = messages_sent_++;
  message.sent_at = inventory_.now();
  in_flight_.emplace(inventory_.now() + std::max<Tick>(ticks, 1) - 1, std::move(message));
}

void Wiring::stir(ObjectId id) {
  if (!inventory_.kind_of(id).rules.empty()) agenda_.emplace(0, id);
}

void Wiring::forget(ObjectId id) {
  automata_.erase(id);
}

const Automaton* Wiring::automaton_of(ObjectId id) const {
  const auto found = automata_.find(id);
  return found == automata_.end() ? nullptr : &found->second;
}

Wiring::Outcome Wiring::cycle() {
  const Tick now = inventory_.now();
  std::set<ObjectId> due;
  while (!agenda_.empty() && agenda_.begin()->first <= now) {
    due.insert(agenda_.extract(agenda_.begin()).value().second);
  }
  Outcome outcome;
  for (const ObjectId id : due) {
    if (inventory_[id].works()) act(id, outcome);
  }
  while (!in_flight_.empty() && in_flight_.begin()->first <= now) {
    deliver(std::move(in_flight_.extract(in_flight_.begin()).mapped()), outcome);
  }
  return outcome;
}

bool Wiring::fire(ObjectId id, Automaton& automaton) {
  const std::vector<Rule>& rules = inventory_.kind_of(id).rules;
  const auto passes = [&](const PortTest& test) {
    const auto queue = automaton.waiting.find(test.port);
    return test.passes(queue == automaton.waiting.end() ? nullptr : &queue->second.front().value);
  };
  const auto rule = std::ranges::find_if(rules, [&](const Rule& any) {
    return any.condition.holds(inventory_[id].values) && std::ranges::all_of(any.tests, passes);
  });
  if (rule == rules.end()) return false;
  for (const PortTest& test : rule->tests) {
    if (!test.takes_the_message()) continue;
    std::deque<Message>& queue = automaton.waiting.at(test.port);
    automaton.taken[test.port] = std::move(queue.front().value);
    if (queue.front().sender) automaton.asker = queue.front().sender;
    queue.pop_front();
    if (queue.empty()) automaton.waiting.erase(test.port);
  }
  automaton.rule = rule - rules.begin();
  automaton.deeds_begun = 0;
  inventory_.report("fired", inventory_[id].name, rule->name);
  return true;
}

void Wiring::act(ObjectId id, Outcome& outcome) {
  const Tick now = inventory_.now();
  const std::vector<Rule>& rules = inventory_.kind_of(id).rules;
  Automaton& automaton = automata_[id];
  if (now < automaton.busy_until) return;
  if (automaton.rule && automaton.deeds_begun == rules[*automaton.rule].deeds.size())
    automaton.rule.reset();
  if (!automaton.rule && !fire(id, automaton)) return;
  inventory_.edit(id);
  const std::vector<Deed>& deeds = rules[*automaton.rule].deeds;
  Tick ticks = 0;
  while (ticks == 0 && automaton.deeds_begun < deeds.size()) {
    const Deed& deed = deeds[automaton.deeds_begun++];
    try {
      ticks = perform(id, deed, outcome);
    } catch (const InputError& error) {
      automaton.rule.reset();
      outcome.failures.emplace_back(id, fmt::format("{}: {}", deed.source, error.what()));
      return;
    }
  }
  automaton.busy_until = now + std::max<Tick>(ticks, 1);
  agenda_.emplace(automaton.busy_until, id);
}

void Wiring::deliver(Message message, Outcome& outcome) {
  const ObjectId id = message.receiver;
  if (!inventory_[id].works()) return;
  const Kind& kind = inventory_.kind_of(id);
  if (!is_read_by_a_rule(kind, message.receiver_port))
    return outcome.unread.push_back(std::move(message));
  std::deque<Message>& queue = automata_[id].waiting[message.receiver_port];
  if (queue.size() == most_waiting_at_a_port) {
    return inventory_.report(
        "dropped", inventory_[id].name, message.value.spelling(),
        fmt::format("port {} is full", kind.ports[message.receiver_port].name));
  }
  queue.push_back(std::move(message));
  stir(id);
}

}  // namespace throng::smartobjects
