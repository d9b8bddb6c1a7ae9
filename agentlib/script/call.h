#pragma once

#include <optional>
#include <span>

#include "agentlib/script/value.h"

namespace throng::script {

/// A script's request to the engine. The accessors throw InputError for an invalid argument.
struct Call {
  enum class Kind : std::uint8_t {
    /// `handle:name(arguments)`.
    method,
    /// `handle.name`, with the arguments as nested keys. A table is answered with an empty table.
    get,
    /// An assignment to `handle.name`, with the new value as the last argument.
    set,
    /// Like `get`, but returns the whole table.
    copy,
    /// Like `get`, but returns the table's length.
    length,
    /// Draws a random number from 0 to just under 1.
    random,
  };

  Kind kind = Kind::method;
  std::string_view handle;
  std::string_view name;
  std::span<const Value> arguments;
  /// The number of calls that the coroutine made before this one.
  std::uint32_t ordinal = 0;

  /// Returns nil for an index beyond the last argument.
  const Value& argument(std::size_t index) const;
  bool has(std::size_t index) const { return !argument(index).is_nil(); }
  /// Names an argument for an error message, as in `argument 2 of wait`.
  std::string describe_argument(std::size_t index) const;
  float number(std::size_t index, double min_value, double max_value) const;
  const std::string& text(std::size_t index) const;
  Tick ticks(std::size_t index) const;
  Tick ticks_or(std::size_t index, Tick fallback) const {
    return has(index) ? ticks(index) : fallback;
  }
  /// Formats the arguments as `print` does.
  std::string format_arguments() const;

  /// The answer to a `get`, `copy` or `length` call, given the value of `handle.name`.
  Value read_from(const Value& whole) const;
  /// The value of `handle.name` after a `set` call, given its value before.
  Value written_into(const Value& whole) const;
};

/// The engine, as a script sees it.
class Host {
 public:
  /// Returning nothing suspends the script. Throwing InputError fails it at its current line.
  virtual std::optional<Value> answer(const Call& call) = 0;

 protected:
  ~Host() = default;
};

/// A host's member function that implements a method. One that returns void answers with nil.
template <class Api>
using Method = std::variant<void (Api::*)(), std::optional<Value> (Api::*)()>;

template <class Api>
std::optional<Value> call_method(Api& api, const Method<Api>& method) {
  if (method.index() == 1) return (api.*std::get<1>(method))();
  (api.*std::get<0>(method))();
  return Value();
}

/// Throws InputError for an event type that is reserved for the engine, since readers of a run's
/// events rely on the meaning of those types.
void check_event_not_reserved(std::string_view type);

/// Cuts a text to the length that a speech balloon holds.
std::string truncate_speech(std::string_view speech);

}  // namespace throng::script
