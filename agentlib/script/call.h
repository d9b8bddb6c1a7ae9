#pragma once

#include <optional>
#include <span>

#include "agentlib/script/readings.h"

namespace throng::script {

/// What a script asks of the engine. Whatever reads it throws InputError for what will not do.
struct Call {
  enum class Kind : std::uint8_t {
    /// `handle:name(arguments)`.
    method,
    /// `handle.name`, with the arguments as further keys. For a table, an empty one is the answer.
    get,
    /// The same, with the new value as the last argument.
    set,
    /// Like `get`, for the whole table.
    copy,
    /// Like `get`, for a table's length.
    length,
    /// A number from 0 to just under 1.
    random,
  };

  Kind kind = Kind::method;
  std::string_view handle;
  std::string_view name;
  std::span<const Value> arguments;
  /// How many calls the coroutine has made before.
  std::uint32_t ordinal = 0;

  /// Nil beyond the last.
  const Value& argument(std::size_t index) const;
  bool has(std::size_t index) const { return !argument(index).is_nil(); }
  /// `argument 2 of wait`.
  std::string which(std::size_t index) const;
  float number(std::size_t index, double least, double most) const;
  const std::string& text(std::size_t index) const;
  Tick ticks(std::size_t index) const;
  /// As `print` writes them.
  std::string spell_arguments() const;

  /// The answer to a `get`, a `copy` or a `length`, given what has the name.
  Value read_from(const Value& whole) const;
  /// What a `set` makes of that.
  Value written_into(const Value& whole) const;
};

/// The engine, as a script sees it.
class Host {
 public:
  /// Nothing has the script wait until it is resumed. An InputError fails it at its line.
  virtual std::optional<Value> answer(const Call& call) = 0;

 protected:
  ~Host() = default;
};

/// Throws InputError for a type of event that only the engine reports, since whoever reads a run's
/// events relies on what those mean.
void require_own_event(std::string_view type);

/// As much of a text as a balloon holds.
std::string shortened(std::string_view speech);

}  // namespace throng::script
