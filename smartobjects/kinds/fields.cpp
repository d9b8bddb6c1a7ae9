#include "smartobjects/kinds/fields.h"

#include <fmt/format.h>

#include <charconv>

#include "base/error.h"

namespace throng::smartobjects {
namespace {

/// In metres. Every formula's result is clamped to this magnitude, whatever the settings.
constexpr float max_formula_value = 500;

/// Parses one term, a product of numbers and at most one setting, and adds it to `formula`.
void add_term(std::string_view term, float sign, const Fields& fields, Formula& formula) {
  std::optional<std::uint32_t> field;
  double factor = sign;
  for (bool divides = false; true;) {
    const std::size_t end = term.find_first_of("*/");
    const std::string_view word = trim(term.substr(0, end));
    if (const auto number = parse_number(word); number && (*number != 0 || !divides)) {
      factor = divides ? factor / *number : factor * *number;
    } else if (field || divides || word.empty() || word.find_first_of("()") != word.npos) {
      throw InputError(
          "must be a sum of numbers and of settings times numbers, as in width / 2 + 1");
    } else {
      field = require_index(fields, word, "setting");
      if (fields[*field].role != Field::Role::setting || fields[*field].initial.number() == nullptr)
        throw InputError("\"{}\" is not a setting that is a number", word);
    }
    if (end == std::string_view::npos) break;
    divides = term[end] == '/';
    term.remove_prefix(end + 1);
  }
  if (!(std::abs(factor) <= 1e6)) throw InputError("has a number that is too large");
  if (field) {
    formula.terms.emplace_back(*field, static_cast<float>(factor));
  } else {
    formula.constant += static_cast<float>(factor);
  }
}

}  // namespace

Value Field::validate(Value value) const {
  if (!choices.empty()) {
    const std::string given = value.to_string();
    if (std::ranges::count(choices, given) > 0) return given;
    const auto choice = std::ranges::find(choices, fold(given), fold);
    if (choice == choices.end()) throw_unknown_name(name, given, {choices.begin(), choices.end()});
    return *choice;
  }
  if (role != Role::setting && !is_integer) return value;
  if (value.type_name() != initial.type_name())
    throw InputError("{} must be {}, and \"{}\" is {}", name, initial.type_name(),
                     value.to_string(), value.type_name());
  if (is_integer && !value.is_integer())
    throw InputError("{} must be a whole number, not {}", name, value.to_string());
  if (value.number() != nullptr && (*value.number() < min_value || *value.number() > max_value))
    throw InputError("{} must be from {:.10g} to {:.10g}, not {}", name, min_value, max_value,
                     value.to_string());
  return value;
}

Condition Condition::parse(const Value& description, const Fields& fields) {
  Condition condition;
  const auto add = [&](std::uint32_t field, const Value& wanted) {
    Values& any = condition.tests.emplace_back(field, Values()).second;
    if (wanted.entries() == nullptr) return any.push_back(fields[field].validate(wanted));
    for (const Value::Entry& entry : *wanted.entries()) {
      any.push_back(fields[field].validate(entry.value));
    }
  };
  if (description.is_nil()) return condition;
  if (description.entries() == nullptr || description.length() > 0) {
    add(state_field, description);
    return condition;
  }
  for (const auto& [name, wanted] : *description.entries()) {
    add(require_index(fields, name.to_string(), "variable or setting"), wanted);
  }
  return condition;
}

bool Condition::holds(const Values& values) const {
  return std::ranges::all_of(tests, [&](const auto& test) {
    return std::ranges::find(test.second, values[test.first]) != test.second.end();
  });
}

Formula Formula::parse(std::string_view text, const Fields& fields) {
  Formula formula;
  if (const auto number = parse_number(text)) {
    if (std::abs(*number) > max_formula_value)
      throw InputError("must be from -{0} to {0}", max_formula_value);
    return {static_cast<float>(*number), {}};
  }
  for (text = trim(text); !text.empty();) {
    const float sign = text.front() == '-' ? -1 : 1;
    if (text.front() == '-' || text.front() == '+') text.remove_prefix(1);
    const std::size_t end = std::min(text.find_first_of("+-"), text.size());
    add_term(text.substr(0, end), sign, fields, formula);
    text.remove_prefix(end);
  }
  return formula;
}

float Formula::evaluate(const Values& values) const {
  float sum = constant;
  for (const auto& [field, factor] : terms) {
    sum += factor * static_cast<float>(*values[field].number());
  }
  return std::clamp(sum, -max_formula_value, max_formula_value);
}

Vector3 parse_colour(std::string_view text) {
  constexpr std::array names{"black",  "white",  "grey", "red",   "green",
                             "yellow", "orange", "blue", "brown", "pink"};
  constexpr std::array<std::uint32_t, names.size()> named{0x1b1d21, 0xf4f2ec, 0x8a8f96, 0xd8342a,
                                                          0x35a853, 0xf0c630, 0xea7d27, 0x2f6fd0,
                                                          0x7a5233, 0xe99ab0};
  std::uint32_t rgb = 0;
  const char* end = text.data() + text.size();
  if (const auto* name = std::ranges::find(names, fold(text)); name != names.end()) {
    rgb = named.at(name - names.begin());
  } else if (text.size() != 7 || text[0] != '#' ||
             std::from_chars(text.data() + 1, end, rgb, 16).ptr != end) {
    throw InputError("a colour is written like \"#d8342a\", or is one of {}; not \"{}\"",
                     fmt::join(names, ", "), text);
  }
  const auto channel = [&](int shift) { return static_cast<float>(rgb >> shift & 0xff) / 255; };
  return {channel(16), channel(8), channel(0)};
}

}  // namespace throng::smartobjects
