#pragma once

#include <deque>

#include "smartobjects/inventory.h"

namespace throng::smartobjects {

struct Message {
  Value value;
  /// A serial number, unique within the run.
  std::uint32_t number = 0;
  /// Invalid if no object sent the message.
  ObjectId sender;
  /// Unset for a broadcast or a reply.
  std::optional<std::uint32_t> sender_port;
  ObjectId receiver;
  std::uint32_t receiver_port = 0;
  Tick sent_at = 0;

  static auto fields(auto& self) {
    return std::tie(self.value, self.number, self.sender, self.sender_port, self.receiver,
                    self.receiver_port, self.sent_at);
  }
};

/// The state of one object's ports and rules.
struct Automaton {
  /// The queue of messages at each port, oldest first.
  std::map<std::uint32_t, std::deque<Message>> waiting;
  /// The last value that a rule consumed from each port.
  std::map<std::uint32_t, Value> taken;
  /// The last object whose message a rule consumed. The `reply` action sends to this object.
  ObjectId asker;
  /// The rule that is firing, how many of its actions have begun, and when the current one ends.
  std::optional<std::uint32_t> rule;
  std::uint32_t deeds_begun = 0;
  Tick busy_until = 0;

  static auto fields(auto& self) {
    return std::tie(self.waiting, self.taken, self.asker, self.rule, self.deeds_begun,
                    self.busy_until);
  }
};

/// Carries messages between ports and fires wiring rules, in one cycle per tick. An object's rules
/// are tested only after a message has arrived, the object has changed, or its action has ended.
class Wiring {
 public:
  /// The results of a cycle that Objects has to apply.
  struct Outcome {
    /// Messages at ports that no rule consumes from. They go to the script's `on_message`.
    std::vector<Message> unread;
    std::vector<Object> copies;
    std::vector<ObjectId> destroyed;
    std::vector<std::pair<ObjectId, std::string>> failures;
  };

  explicit Wiring(Inventory& inventory) : inventory_(inventory) {}

  /// send() posts the value along every wire of an output port. Both functions throw InputError.
  void send(ObjectId id, std::uint32_t port, const Value& value, Tick ticks);
  void post(Message message, Tick ticks);

  /// Schedules the object's rules to be tested in the next cycle.
  void stir(ObjectId id);
  void forget(ObjectId id);
  void drop_messages_for(const std::set<ObjectId>& ids) {
    std::erase_if(in_flight_, [&](const auto& any) { return ids.contains(any.second.receiver); });
  }

  /// Runs the due objects' rules on the messages that they already have, then delivers new ones.
  Outcome cycle();

  /// Returns null if the object has never queued a message or tested its rules.
  const Automaton* automaton_of(ObjectId id) const;
  const std::map<ObjectId, Automaton>& automata() const { return automata_; }
  /// Keyed by the tick at the end of which each message is delivered.
  const std::multimap<Tick, Message>& in_flight() const { return in_flight_; }

  static auto fields(auto& self) {
    return std::tie(self.automata_, self.in_flight_, self.agenda_, self.messages_sent_);
  }

 private:
  /// Executes one action. Defined in action_runner.cpp.
  class Doer;

  void act(ObjectId id, Outcome& outcome);
  bool fire(ObjectId id, Automaton& automaton);
  /// Returns the action's duration. Throws InputError.
  Tick perform(ObjectId id, const Deed& deed, Outcome& outcome);
  void deliver(Message message, Outcome& outcome);

  Inventory& inventory_;
  std::map<ObjectId, Automaton> automata_;
  std::multimap<Tick, Message> in_flight_;
  std::set<std::pair<Tick, ObjectId>> agenda_;
  std::uint32_t messages_sent_ = 0;
};

}  // namespace throng::smartobjects
