#include "agentlib/mind/library/preferences.h"

#include "agentlib/script/readings.h"
#include "base/error.h"
#include "base/names.h"

namespace throng::mind {
namespace {

using agentlib::Bearing;
using agentlib::Liking;
using script::Value;

/// Returns the index of the given word among `words`. Throws InputError if it is not there.
std::size_t choose_word(const Value& given, std::initializer_list<std::string_view> words,
                        std::string_view sort) {
  const std::string typed = given.spelling();
  const auto* found = std::ranges::find(words, typed);
  if (found == words.end()) found = std::ranges::find(words, fold(typed));
  if (found == words.end()) refuse_name(sort, typed, words);
  return found - words.begin();
}

const Value::Table& entries_of(const Value& table, std::string_view what) {
  if (table.entries() == nullptr)
    throw InputError("{} must be a table, not {}", what, table.spelling());
  return *table.entries();
}

float tolerance_in(const Value& given) {
  constexpr double least = 1e-3;
  if (given.text() != nullptr && fold(*given.text()) == "any") return infinity;
  return number_in(given, least, 1000, "a tolerance that is not \"any\"");
}

void read_tolerance(const Value& given, Liking& liking) {
  if (given.entries() != nullptr && (given.length() != 2 || given.entries()->size() != 2))
    throw InputError("a tolerance is one number, or two: for less and for more");
  liking.below = tolerance_in(given.entries() != nullptr ? *given.find(1) : given);
  liking.above = tolerance_in(given.entries() != nullptr ? *given.find(2) : given);
}

Liking speed_in(const Value& table) {
  constexpr double fastest = 3;
  Liking liking{1, 1, 1};
  for (const auto& [key, given] : entries_of(table, "speed")) {
    switch (choose_word(key, {"value", "tolerance", "weight"}, "key of a speed")) {
      case 0: liking.value = number_in(given, 0, fastest, "a speed"); break;
      case 1: read_tolerance(given, liking); break;
      default: liking.weight = number_in(given, 0, 1000, "a weight");
    }
  }
  return liking;
}

Bearing bearing_in(const Value& table, Bearing::From from) {
  constexpr float usual_tolerance = 90;
  Bearing bearing{from, {0, usual_tolerance, usual_tolerance}};
  for (const auto& [key, given] : entries_of(table, "a turn or a look")) {
    switch (choose_word(key, {"value", "tolerance", "weight", "from", "clearance"},
                        "key of a turn or a look")) {
      case 0: bearing.liking.value = number_in(given, -360, 360, "an angle"); break;
      case 1: read_tolerance(given, bearing.liking); break;
      case 2: bearing.liking.weight = number_in(given, 0, 1000, "a weight"); break;
      case 3:
        bearing.from = static_cast<Bearing::From>(
            choose_word(given, {"way", "source", "heading", "east"}, "direction"));
        break;
      default: bearing.clearance = number_in(given, 0.1, 100, "a clearance");
    }
  }
  if (bearing.clearance > 0) bearing.from = Bearing::From::source;
  return bearing;
}

}  // namespace

agentlib::Preferences preferences_in(const Value& table) {
  agentlib::Preferences read;
  for (const auto& [key, given] : entries_of(table, "what a behaviour prefers")) {
    switch (choose_word(key, {"speed", "turn", "look"}, "action's parameter")) {
      case 0: read.speed = speed_in(given); break;
      case 1: read.turn = bearing_in(given, Bearing::From::way); break;
      default: read.look = bearing_in(given, Bearing::From::source);
    }
  }
  return read;
}

}  // namespace throng::mind
