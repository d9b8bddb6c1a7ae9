#pragma once

#include <deque>

#include "smartobjects/runtime/object_store.h"

namespace throng::smartobjects {

struct PortMessage {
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
  /// The sender's kind, whose limit the message counts towards while it is on its way.
  KindId sender_kind;

  THRONG_FIELDS(value, number, sender, sender_port, receiver, receiver_port, sent_at, sender_kind);
};

/// The state of one object's ports and rules.
struct WiringState {
  /// The queue of messages at each port, oldest first.
  std::map<std::uint32_t, std::deque<PortMessage>> waiting;
  /// The last value that a rule consumed from each port.
  std::map<std::uint32_t, Value> last_consumed;
  /// The last object whose message a rule consumed. The `reply` action sends to this object.
  ObjectId last_sender;
  /// The rule that is firing, how many of its actions have begun, and when the current one ends.
  std::optional<std::uint32_t> rule;
  std::uint32_t actions_started = 0;
  Tick busy_until = 0;

  THRONG_FIELDS(waiting, last_consumed, last_sender, rule, actions_started, busy_until);
};

/// Carries messages between ports and fires wiring rules, in one cycle per tick. An object's rules
/// are tested only after a message has arrived, the object has changed, or its action has ended.
class Wiring {
 public:
  struct Copy {
    Object object;
    ObjectId original;
    /// The file and line of the action.
    std::string_view source;
  };

  /// The results of a cycle that Objects has to apply.
  struct Outcome {
    /// Messages at ports that no rule consumes from. They go to the script's `on_message`.
    std::vector<PortMessage> unread;
    std::vector<Copy> copies;
    std::vector<ObjectId> destroyed;
    std::vector<std::pair<ObjectId, std::string>> failures;
  };

  explicit Wiring(ObjectStore& store) : store_(store) {}

  /// send() posts the value along every wire of an output port, at the object's cost. Both
  /// functions throw InputError.
  void send(ObjectId id, std::uint32_t port, const Value& value, Tick ticks);
  void post(PortMessage message, Tick ticks);

  /// Schedules the object's rules to be tested in the next cycle.
  void mark_dirty(ObjectId id);
  void forget(ObjectId id);
  void drop_messages_for(const std::set<ObjectId>& ids);
  /// Call this before those objects are freed.
  void drop_timers_of(const std::set<ObjectId>& ids) {
    std::erase_if(due_objects_, [&](const auto& any) { return ids.contains(any.second); });
  }

  /// Runs the due objects' rules on the messages that they already have, then delivers new ones.
  Outcome cycle();

  /// Returns null if the object has never queued a message or tested its rules.
  const WiringState* state_of(ObjectId id) const;
  const std::map<ObjectId, WiringState>& states() const { return states_; }
  /// Keyed by the tick at the end of which each message is delivered.
  const std::multimap<Tick, PortMessage>& in_flight() const { return in_flight_; }

  void validate() const;
  /// Call this after the fields have been restored.
  void build_indexes();
  THRONG_FIELDS(states_, in_flight_, due_objects_, messages_sent_);

 private:
  void run_rules(ObjectId id, Outcome& outcome);
  bool fire(ObjectId id, WiringState& state);
  void deliver(PortMessage message, Outcome& outcome);

  ObjectStore& store_;
  std::map<ObjectId, WiringState> states_;
  std::multimap<Tick, PortMessage> in_flight_;
  std::set<std::pair<Tick, ObjectId>> due_objects_;
  std::uint32_t messages_sent_ = 0;

  // The bytes of the messages that each kind has on their way, and has waiting at its ports.
  std::map<KindId, std::size_t> bytes_in_flight_;
  std::map<KindId, std::size_t> bytes_waiting_;
};

}  // namespace throng::smartobjects
