#include "smartobjects/runtime/wiring.h"

namespace throng::smartobjects {
namespace {

constexpr std::size_t max_port_queue = 100;
/// In bytes, as measured by Value::byte_size.
constexpr std::size_t max_message_bytes = 4096;
/// For one kind's messages on their way, and again for those that wait at its ports.
constexpr std::size_t max_bytes_of_a_kind = 32 << 20;

std::size_t size_of(const PortMessage& message) {
  constexpr std::size_t empty_size = 256;
  return empty_size + message.value.byte_size();
}

/// Executes one action of the rule that an object is firing.
class ActionRunner {
 public:
  ActionRunner(const WiringAction& action, ObjectId id, ObjectStore& store, Wiring& wiring,
               Wiring::Outcome& outcome)
      : action_(action), id_(id), store_(store), wiring_(wiring), outcome_(outcome) {}

  /// Returns the action's duration. Throws InputError.
  Tick perform() {
    using enum WiringAction::Kind;
    switch (action_.kind) {
      case send: wiring_.send(id_, *action_.index, operand_, action_.ticks); break;
      case broadcast: send_to_all(); break;
      case reply: send_to(state_.last_sender, true); break;
      case state: object_.values[state_field] = kind_.fields[state_field].validate(operand_); break;
      case copy: copy_self(); break;
      case destroy: outcome_.destroyed.push_back(id_); return max_run_ticks;
      case move:
        if (!action_.index) return move_self();
        return translate_to(is_home() ? Vector3{} : parse_vector(operand_, 2));
      case rotate: apply_rotation(); break;
      case scale:
        animate_channel(Channel::Kind::scale,
                        {checked_number(operand_, min_scale, max_scale, "the scale")});
        break;
      case colour:
      case animate: paint(); break;
      case sound: play_sound(); break;
      case start:
      case kill: call_program(); break;
      case command: return store_.command(id_, *action_.index, action_.amount.value_or(1));
      case say:
        store_.say(id_, operand_.to_string(), std::max(action_.ticks, 2 * ticks_per_second));
        break;
      case wait: return checked_ticks(operand_, "the wait");
    }
    return action_.ticks;
  }

 private:
  Value operand_value(const Operand& operand) const {
    if (operand.field) return object_.values[*operand.field];
    if (!operand.port) return operand.constant;
    const auto found = state_.last_consumed.find(*operand.port);
    if (found == state_.last_consumed.end())
      throw InputError("no rule has taken a message from port {}", kind_.ports[*operand.port].name);
    return found->second;
  }

  void send_to(ObjectId receiver, bool requires_port) {
    if (!store_.is_present(receiver)) return;
    store_.account_of(id_).charge_message(operand_.byte_size());
    const std::vector<Port>& ports = store_.kind_of(receiver).ports;
    const auto port = index_of(ports, action_.name);
    if (port && ports[*port].is_input &&
        (requires_port || Port::matches_type(ports[*port].type, operand_))) {
      wiring_.post({operand_, 0, id_, std::nullopt, receiver, *port}, action_.ticks);
    } else if (requires_port) {
      throw InputError("{} has no input port {}", store_[receiver].name, action_.name);
    }
  }

  void send_to_all() {
    store_.account_of(id_).charge_broadcast(0);
    const float radius = action_.amount.value_or(4 * max_coordinate);
    const Vec2 here = object_.position.point;
    std::set<ObjectId> receivers;
    for (const KindId kind : store_.kinds.ids()) {
      if (!index_of(store_.kinds[kind].ports, action_.name)) continue;
      const auto& all = store_.of_kind(kind);
      for (auto next = all.lower_bound({here.x - radius, {0}});
           next != all.end() && next->first <= here.x + radius; ++next) {
        if (next->second != id_ && distance(store_[next->second].position.point, here) <= radius)
          receivers.insert(next->second);
      }
    }
    for (const ObjectId receiver : receivers) {
      send_to(receiver, false);
    }
  }

  void copy_self() {
    const Vec2 point = transform_of(object_)(parse_vector(operand_, 2)).xy();
    if (!is_in_range(point)) throw InputError("that is outside the city");
    Object copy{.kind = object_.kind,
                .position = {point, object_.position.level},
                .heading = object_.heading,
                .values = object_.values,
                .wires = object_.wires};
    if (!action_.name.empty()) copy.values[state_field] = action_.name;
    copy.values[occupied_field] = false;
    outcome_.copies.push_back({std::move(copy), id_, action_.source});
  }

  Channel channel(Channel::Kind kind) const {
    return {kind, action_.index.value_or(Channel::whole_object)};
  }
  Vector3 target_value(Channel::Kind kind) const {
    return channel_value(object_, kind_, channel(kind), never);
  }
  void animate_channel(Channel::Kind kind, Vector3 to) {
    store_.animate(id_, channel(kind), to, action_.ticks, action_.ease);
  }

  Tick translate_to(Vector3 to) {
    const float metres = magnitude(to - target_value(Channel::Kind::translation));
    const Tick ticks =
        action_.amount ? static_cast<Tick>(std::ceil(metres / *action_.amount * ticks_per_second))
                       : action_.ticks;
    store_.animate(id_, channel(Channel::Kind::translation), to, ticks, action_.ease);
    return ticks;
  }

  bool is_home() const { return fold(operand_.to_string()) == "home"; }

  // An object that moves at a given speed also turns to face its direction of travel.
  Tick move_self() {
    constexpr Tick turn_ticks = 8;
    if (kind_.joins_floors || object_.entrance) throw InputError("it is built in, and cannot move");
    const city::Origin& origin = store_.atlas.city().origin;
    Vector3 to = is_home() ? object_.home : parse_vector(operand_, 2, {origin.x, origin.y});
    if (!is_home()) to.z += store_.atlas.height_at({to.xy(), object_.position.level});
    if (const Vec2 offset = to.xy() - object_.position.point; action_.amount && offset != Vec2{}) {
      Vector3 angles = target_value(Channel::Kind::rotation);
      angles.z += std::remainder(degrees_of(offset) - angles.z, 360.0F);
      object_.heading = angles.z;
      store_.animate(id_, channel(Channel::Kind::rotation), angles, turn_ticks);
    }
    store_.relocate(id_, to);
    return translate_to(to);
  }

  void apply_rotation() {
    const bool is_yaw_only = operand_.number() != nullptr;
    const Vector3 given = parse_vector(operand_, is_yaw_only ? 1 : 3);
    // Whole turns are dropped, or the angles of a spinning object would lose precision.
    const auto wrapped = [](float degrees) { return std::remainder(degrees, 360.0F); };
    const Vector3 current = target_value(Channel::Kind::rotation);
    const Vector3 from{wrapped(current.x), wrapped(current.y), wrapped(current.z)};
    const Vector3 to = from + (is_yaw_only ? Vector3{0, 0, given.x} : given);
    store_.animate(id_, channel(Channel::Kind::rotation), from, 0);
    animate_channel(Channel::Kind::rotation, to);
    if (!action_.index) object_.heading = to.z;
  }

  /// Applies a colour or a texture scroll to the action's part, or to all parts if it names none.
  void paint() {
    for (std::uint32_t part = 0; part < kind_.parts.size(); ++part) {
      if (action_.index ? part != *action_.index : !kind_.parts[part].message.is_nil()) continue;
      if (action_.kind == WiringAction::Kind::colour) {
        store_.animate(id_, {Channel::Kind::colour, part}, parse_colour(operand_.to_string()),
                       action_.ticks, action_.ease);
      } else if (!kind_.parts[part].texture.empty()) {
        const Channel scroll{Channel::Kind::scroll, part};
        const Vector3 current = channel_value(object_, kind_, scroll, never);
        const Vector3 from{current.x - std::floor(current.x), current.y - std::floor(current.y)};
        store_.animate(id_, scroll, from, 0);
        store_.animate(id_, scroll, from + parse_vector(operand_, 2), action_.ticks, Ease::none);
      }
    }
  }

  void play_sound() {
    object_.sound = {*state_.rule, state_.actions_started - 1, store_.now()};
    store_.report("sounded", object_.name,
                  operand_.to_string() + (action_.name.empty() ? " Hz" : ""));
  }

  void call_program() {
    Outbox::ProgramCall call{id_, operand_.to_string(), std::nullopt};
    if (action_.kind == WiringAction::Kind::start) call.arguments.emplace();
    for (const Operand& argument : action_.arguments) {
      call.arguments->push_back(operand_value(argument).to_string());
    }
    store_.outbox.programs.push_back(std::move(call));
  }

  const WiringAction& action_;
  ObjectId id_;
  ObjectStore& store_;
  Wiring& wiring_;
  Wiring::Outcome& outcome_;
  const WiringState& state_ = *wiring_.state_of(id_);
  Object& object_ = store_.edit(id_);
  const Kind& kind_ = store_.kind_of(id_);
  Value operand_ = operand_value(action_.operand);
};

}  // namespace

void Wiring::send(ObjectId id, std::uint32_t port, const Value& value, Tick ticks) {
  store_.kind_of(id).ports[port].check(value);
  for (const Wire& wire : store_[id].wires) {
    if (wire.port != port || store_[wire.receiver].is_removed) continue;
    store_.account_of(id).charge_message(value.byte_size());
    const Port& input = store_.kind_of(wire.receiver).ports[wire.receiver_port];
    if (Port::matches_type(input.type, value)) {
      post({value, 0, id, port, wire.receiver, wire.receiver_port}, ticks);
    } else {
      store_.report_dropped(wire.receiver, value,
                            fmt::format("port {} takes {}s", input.name, input.type_name()));
    }
  }
}

void Wiring::post(PortMessage message, Tick ticks) {
  store_.kind_of(message.receiver).ports[message.receiver_port].check(message.value);
  if (message.value.byte_size() > max_message_bytes)
    throw InputError("a message can take at most {} KiB", max_message_bytes >> 10);
  if (store_.contains(message.sender)) message.sender_kind = store_[message.sender].kind;
  std::size_t& bytes = bytes_in_flight_[message.sender_kind];
  if (bytes + size_of(message) > max_bytes_of_a_kind) {
    throw InputError("at most {} MiB of messages from one kind of object can be on their way",
                     max_bytes_of_a_kind >> 20);
  }
  bytes += size_of(message);
  message.number = messages_sent_++;
  message.sent_at = store_.now();
  in_flight_.emplace(store_.now() + std::max<Tick>(ticks, 1) - 1, std::move(message));
}

void Wiring::forget(ObjectId id) {
  const auto state = states_.extract(id);
  if (!state) return;
  for (const auto& [port, queue] : state.mapped().waiting) {
    for (const PortMessage& message : queue) {
      bytes_waiting_[store_[id].kind] -= size_of(message);
    }
  }
}

void Wiring::drop_messages_for(const std::set<ObjectId>& ids) {
  std::erase_if(in_flight_, [&](const auto& entry) {
    const PortMessage& message = entry.second;
    if (!ids.contains(message.receiver)) return false;
    bytes_in_flight_[message.sender_kind] -= size_of(message);
    return true;
  });
}

void Wiring::build_indexes() {
  for (const auto& [tick, message] : in_flight_) {
    bytes_in_flight_[message.sender_kind] += size_of(message);
  }
  for (const auto& [id, state] : states_) {
    for (const auto& [port, queue] : state.waiting) {
      for (const PortMessage& message : queue) {
        bytes_waiting_[store_[id].kind] += size_of(message);
      }
    }
  }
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

bool Wiring::fire(ObjectId id, WiringState& state) {
  const std::vector<WiringRule>& rules = store_.kind_of(id).rules;
  const auto passes = [&](const PortTest& test) {
    const auto queue = state.waiting.find(test.port);
    return test.passes(queue == state.waiting.end() ? nullptr : &queue->second.front().value);
  };
  const auto rule = std::ranges::find_if(rules, [&](const WiringRule& any) {
    return any.condition.holds(store_[id].values) && std::ranges::all_of(any.tests, passes);
  });
  if (rule == rules.end()) return false;
  for (const PortTest& test : rule->tests) {
    if (!test.consumes_message()) continue;
    std::deque<PortMessage>& queue = state.waiting.at(test.port);
    bytes_waiting_[store_[id].kind] -= size_of(queue.front());
    state.last_consumed[test.port] = std::move(queue.front().value);
    if (queue.front().sender) state.last_sender = queue.front().sender;
    queue.pop_front();
    if (queue.empty()) state.waiting.erase(test.port);
  }
  state.rule = rule - rules.begin();
  state.actions_started = 0;
  store_.report("fired", store_[id].name, rule->name);
  return true;
}

void Wiring::run_rules(ObjectId id, Outcome& outcome) {
  const Tick now = store_.now();
  const std::vector<WiringRule>& rules = store_.kind_of(id).rules;
  WiringState& state = states_[id];
  if (now < state.busy_until) return;
  if (state.rule && state.actions_started == rules[*state.rule].actions.size()) state.rule.reset();
  if (!state.rule && !fire(id, state)) return;
  store_.edit(id);
  const std::vector<WiringAction>& actions = rules[*state.rule].actions;
  Tick ticks = 0;
  while (ticks == 0 && state.actions_started < actions.size()) {
    const WiringAction& action = actions[state.actions_started++];
    try {
      ticks = ActionRunner(action, id, store_, *this, outcome).perform();
    } catch (const InputError& error) {
      state.rule.reset();
      outcome.failures.emplace_back(id, fmt::format("{}: {}", action.source, error.what()));
      return;
    }
  }
  state.busy_until = now + std::max<Tick>(ticks, 1);
  due_objects_.emplace(state.busy_until, id);
}

void Wiring::deliver(PortMessage message, Outcome& outcome) {
  const ObjectId id = message.receiver;
  bytes_in_flight_[message.sender_kind] -= size_of(message);
  if (!store_[id].is_working()) return;
  const Kind& kind = store_.kind_of(id);
  const auto consumes = [&](const WiringRule& rule) {
    return std::ranges::any_of(rule.tests, [&](const PortTest& test) {
      return test.port == message.receiver_port && test.consumes_message();
    });
  };
  if (std::ranges::none_of(kind.rules, consumes))
    return outcome.unread.push_back(std::move(message));
  auto& waiting = states_[id].waiting;
  const std::uint32_t port = message.receiver_port;
  std::size_t& bytes = bytes_waiting_[store_[id].kind];
  if ((waiting.contains(port) && waiting.at(port).size() == max_port_queue) ||
      bytes + size_of(message) > max_bytes_of_a_kind) {
    return store_.report_dropped(id, message.value,
                                 fmt::format("port {} is full", kind.ports[port].name));
  }
  bytes += size_of(message);
  waiting[port].push_back(std::move(message));
  mark_dirty(id);
}

void Wiring::validate() const {
  const auto validate_message = [&](const PortMessage& message) {
    THRONG_ASSERT(message.receiver_port < store_.kind_of(message.receiver).ports.size());
    THRONG_ASSERT(!message.sender || message.sender.value < store_.id_count());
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
