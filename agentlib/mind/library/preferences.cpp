#include "agentlib/mind/library/parts.h"
#include "base/error.h"
#include "base/name_lookup.h"

namespace throng::mind {
namespace {

using agentlib::DirectionPreference;
using agentlib::PreferredValue;

/// Returns the index of the given word among `words`. Throws InputError if it is not there.
std::size_t choose_word(const Value& given, std::initializer_list<std::string_view> words,
                        std::string_view sort) {
  const std::string typed = given.to_string();
  const auto* found = std::ranges::find(words, typed);
  if (found == words.end()) found = std::ranges::find(words, fold(typed));
  if (found == words.end()) throw_unknown_name(sort, typed, words);
  return found - words.begin();
}

const Value::Table& entries_of(const Value& table, std::string_view what) {
  if (table.entries() == nullptr)
    throw InputError("{} must be a table, not {}", what, table.to_string());
  return *table.entries();
}

float tolerance_in(const Value& given) {
  constexpr double min_tolerance = 1e-3;
  if (given.text() != nullptr && fold(*given.text()) == "any") return infinity;
  return checked_number(given, min_tolerance, 1000, "a tolerance that is not \"any\"");
}

void read_tolerance(const Value& given, PreferredValue& preference) {
  if (given.entries() != nullptr && (given.length() != 2 || given.entries()->size() != 2))
    throw InputError("a tolerance is one number, or two: for less and for more");
  preference.below = tolerance_in(given.entries() != nullptr ? *given.find(1) : given);
  preference.above = tolerance_in(given.entries() != nullptr ? *given.find(2) : given);
}

PreferredValue speed_in(const Value& table) {
  constexpr double max_speed_factor = 3;
  PreferredValue preference{1, 1, 1};
  for (const auto& [key, given] : entries_of(table, "speed")) {
    switch (choose_word(key, {"value", "tolerance", "weight"}, "key of a speed")) {
      case 0: preference.value = checked_number(given, 0, max_speed_factor, "a speed"); break;
      case 1: read_tolerance(given, preference); break;
      default: preference.weight = checked_number(given, 0, 1000, "a weight");
    }
  }
  return preference;
}

DirectionPreference direction_preference_in(const Value& table, DirectionPreference::From from) {
  constexpr float default_tolerance = 90;
  DirectionPreference direction{from, {0, default_tolerance, default_tolerance}};
  for (const auto& [key, given] : entries_of(table, "a turn or a look")) {
    switch (choose_word(key, {"value", "tolerance", "weight", "from", "clearance"},
                        "key of a turn or a look")) {
      case 0: direction.angle.value = checked_number(given, -360, 360, "an angle"); break;
      case 1: read_tolerance(given, direction.angle); break;
      case 2: direction.angle.weight = checked_number(given, 0, 1000, "a weight"); break;
      case 3:
        direction.from = static_cast<DirectionPreference::From>(
            choose_word(given, {"way", "source", "heading", "east"}, "direction"));
        break;
      default: direction.clearance = checked_number(given, 0.1, 100, "a clearance");
    }
  }
  if (direction.clearance > 0) direction.from = DirectionPreference::From::source;
  return direction;
}

}  // namespace

agentlib::Preferences preferences_in(const Value& table) {
  agentlib::Preferences read;
  for (const auto& [key, given] : entries_of(table, "what a behaviour prefers")) {
    switch (choose_word(key, {"speed", "turn", "look"}, "action's parameter")) {
      case 0: read.speed = speed_in(given); break;
      case 1: read.turn = direction_preference_in(given, DirectionPreference::From::way); break;
      default: read.look = direction_preference_in(given, DirectionPreference::From::source);
    }
  }
  return read;
}

}  // namespace throng::mind
