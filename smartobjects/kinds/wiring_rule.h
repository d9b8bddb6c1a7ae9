// Ports and production rules. docs/wiring.md explains them.
#pragma once

#include "base/time.h"
#include "smartobjects/kinds/fields.h"

namespace throng::smartobjects {

struct Port {
  enum class Type : std::uint8_t { any, integer, string };
  static constexpr std::array<std::string_view, 3> type_names{"any", "integer", "string"};

  std::string name;
  bool is_input = true;
  Type type = Type::any;
  VectorFormula at;

  static bool matches_type(Type type, const Value& value) {
    return type == Type::any ||
           (type == Type::integer ? value.is_integer() : value.text() != nullptr);
  }
  std::string_view type_name() const { return type_names.at(static_cast<std::size_t>(type)); }
  /// Throws InputError if the value is nil or not of the port's type.
  void check(const Value& value) const;
};

/// A rule's test of the oldest message that waits at a port.
struct PortTest {
  enum class Kind : std::uint8_t { anything, integer, string, nothing, ignored, value };

  std::uint32_t port = 0;
  Kind kind = Kind::anything;
  Value value;

  bool consumes_message() const { return kind != Kind::nothing && kind != Kind::ignored; }
  /// `first` is the oldest waiting message, or null if the port is empty.
  bool passes(const Value* first) const;
};

/// A constant, the message last taken from a port, or a field.
struct Operand {
  Value constant;
  std::optional<std::uint32_t> port;
  std::optional<std::uint32_t> field;
};

enum class Ease : std::uint8_t { both, in, out, none };

struct WiringAction {
  enum class Kind : std::uint8_t {
    send,
    broadcast,
    reply,
    state,
    copy,
    destroy,
    move,
    rotate,
    scale,
    colour,
    sound,
    animate,
    start,
    kill,
    command,
    say,
    wait,
  };

  Kind kind = Kind::wait;
  /// The value that follows the action's verb.
  Operand operand;
  /// The index of an output port, a part or a command. If unset, the whole object is meant.
  std::optional<std::uint32_t> index;
  /// The receiver's input port, the state of a copy, or the path of a sound.
  std::string name;
  Tick ticks = 0;
  Ease ease = Ease::both;
  /// A broadcast's radius (m), a move's speed (m/s), or the fraction that a command moves to.
  std::optional<float> amount;
  std::vector<Operand> arguments;
  /// The action in words, for the viewer.
  std::string description;
  /// Where the action is defined, as `file:line`.
  std::string source;
};

struct WiringRule {
  std::string name;
  Condition condition;
  std::vector<PortTest> tests;
  std::vector<WiringAction> actions;
  /// All the rule's conditions in words, for the viewer.
  std::string description;
};

inline constexpr double min_scale = 0.01;
inline constexpr double max_scale = 100;

/// Parses `min_count` to three numbers from a list or a text such as `12, 5`. Throws InputError.
std::array<double, 3> parse_numbers(const Value& value, std::size_t min_count);

/// Like parse_numbers, but subtracts `origin`, and throws if the result is out of range.
Vector3 parse_vector(const Value& value, std::size_t min_count, std::array<double, 2> origin = {});

}  // namespace throng::smartobjects
