#include "base/toml/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"

namespace throng::inline base {
namespace {

std::string normal_key(std::string_view key) {
  std::string spelling(key);
  std::replace(spelling.begin(), spelling.end(), '-', '_');
  return fold(spelling);
}

std::string source_of(const toml::source_region& region) {
  return fmt::format("{}:{}", region.path ? *region.path : "", region.begin.line);
}

/// toml++ limits the nesting of values but not of dotted keys, which could overflow the stack.
void check_key_depth(std::string_view line, const Path& path, int number) {
  char quote = 0;
  int dots = 0;
  for (std::size_t i = 0; i < line.size() && (quote != 0 || line[i] != '#'); ++i) {
    if (quote != 0) {
      if (line[i] == quote) quote = 0;
      if (quote == '"' && line[i] == '\\') ++i;
    } else if (line[i] == '"' || line[i] == '\'') {
      quote = line[i];
    } else if (line[i] == ',' || line[i] == '=') {
      dots = 0;
    } else if (line[i] == '.' && ++dots >= TOML_MAX_NESTED_VALUES) {
      throw InputError("{}:{}: a key can have at most {} parts", path.string(), number,
                       TOML_MAX_NESTED_VALUES);
    }
  }
}

}  // namespace

toml::table parse_toml(std::string_view bytes, const Path& path) {
  std::string text = decode_text(bytes, path.string());
  int number = 0;
  for (const std::string_view line : split(text, '\n')) {
    check_key_depth(line, path, ++number);
  }
  // Curly quotes inside a valid string are the user's own text, so they are replaced only on a line
  // that fails to parse.
  while (true) {
    try {
      return toml::parse(text, path.string());
    } catch (const toml::parse_error& error) {
      const std::vector<std::string_view> lines = split(text, '\n');
      const std::string_view line =
          lines[std::clamp<std::size_t>(error.source().begin.line, 1, lines.size()) - 1];
      const std::string straight = straighten_quotes(line);
      if (straight == line)
        throw InputError("{}: {}", source_of(error.source()), error.description());
      text.replace(line.data() - text.data(), line.size(), straight);
    }
  }
}

std::string TomlValue::source() const {
  return source_of(node_.source());
}

void TomlValue::fail(std::string_view cause) const {
  throw InputError("{}: {}: {}", source(), key_, cause);
}

std::string TomlValue::text() const {
  const auto value = node_.value_exact<std::string>();
  if (!value || trim(*value).empty()) fail("must be some text in double quotes");
  return std::string(trim(*value));
}

bool TomlValue::flag() const {
  return one_of({"false", "true"}) == 1;
}

std::size_t TomlValue::one_of(const std::vector<std::string_view>& words) const {
  const std::string word = as_text();
  const auto found = std::find(words.begin(), words.end(), normal_key(word));
  if (found == words.end())
    fail(fmt::format("must be one of {}, not \"{}\"{}", fmt::join(words, ", "), word,
                     did_you_mean(word, words)));
  return found - words.begin();
}

std::string TomlValue::as_text() const {
  if (const auto whole = node_.value_exact<std::int64_t>()) return std::to_string(*whole);
  if (const auto real = node_.value_exact<double>()) return fmt::format("{}", *real);
  if (const auto flag = node_.value_exact<bool>()) return *flag ? "true" : "false";
  if (const auto time = node_.value_exact<toml::time>())
    return fmt::format("{}:{}:{}", time->hour, time->minute, time->second);
  if (const auto date = node_.value_exact<toml::date>())
    return fmt::format("{:04}-{:02}-{:02}", date->year, date->month, date->day);
  if (!node_.is_string()) fail("must be a single value");
  return text();
}

double TomlValue::number(double min_value, double max_value) const {
  const auto value = parse_number(as_text());
  if (!value || *value < min_value || *value > max_value) {
    fail(
        fmt::format("must be a number from {:g} to {:g}, not {}", min_value, max_value, as_text()));
  }
  return *value;
}

std::vector<TomlValue> TomlValue::list() const {
  if (!node_.is_array()) fail("must be a list in square brackets");
  std::vector<TomlValue> items;
  for (const toml::node& item : *node_.as_array()) {
    items.emplace_back(item, key_);
  }
  return items;
}

std::vector<std::pair<std::string, TomlValue>> TomlValue::entries() const {
  if (!node_.is_table()) fail("must be a table, such as { steps = 3 }");
  std::vector<std::pair<std::string, TomlValue>> all;
  for (const auto& [key, node] : *node_.as_table()) {
    all.emplace_back(key.str(), TomlValue(node, std::string(key.str())));
  }
  return all;
}

std::vector<TomlValue> TomlValue::tables() const {
  return node_.is_array() ? list() : std::vector{*this};
}

TomlTable::TomlTable(const TomlValue& value, const std::vector<std::string_view>& known_keys)
    : value_(value) {
  if (!value.node_.is_table()) value.fail(fmt::format("must be a table, written [{}]", value.key_));
  std::set<std::string> seen;
  for (const auto& [key, node] : *value.node_.as_table()) {
    const std::string normal = normal_key(key.str());
    if (std::none_of(known_keys.begin(), known_keys.end(),
                     [&](auto known) { return normal_key(known) == normal; })) {
      const std::string hint = did_you_mean(key.str(), known_keys);
      throw InputError(
          "{}: unknown key \"{}\" in {}{}", source_of(key.source()), key.str(), value.key_,
          hint.empty() ? fmt::format("; the keys are {}", fmt::join(known_keys, ", ")) : hint);
    }
    if (!seen.insert(normal).second)
      throw InputError("{}: \"{}\" is given twice", source_of(key.source()), key.str());
  }
}

std::optional<TomlValue> TomlTable::find(std::string_view key) const {
  for (const auto& [spelling, node] : *value_.node_.as_table()) {
    if (normal_key(spelling.str()) == normal_key(key)) return TomlValue(node, std::string(key));
  }
  return std::nullopt;
}

std::vector<TomlValue> TomlTable::all(std::string_view key) const {
  const auto value = find(key);
  return value ? value->tables() : std::vector<TomlValue>();
}

TomlValue TomlTable::require(std::string_view key) const {
  const auto value = find(key);
  if (!value) value_.fail(fmt::format("needs the key \"{}\"", key));
  return *value;
}

float number_at(const TomlTable& table, std::string_view key, double min_value, double max_value,
                float default_value) {
  const auto value = table.find(key);
  return value ? static_cast<float>(value->number(min_value, max_value)) : default_value;
}

bool flag_at(const TomlTable& table, std::string_view key) {
  const auto value = table.find(key);
  return value && value->flag();
}

std::string text_at(const TomlTable& table, std::string_view key) {
  const auto value = table.find(key);
  return value ? value->text() : "";
}

Tick ticks_in(const TomlValue& value) {
  const std::string text = value.as_text();
  return value.with_location([&] { return parse_duration(text, 0); });
}

Tick time_of_day_in(const TomlValue& value) {
  const std::string text = value.as_text();
  return text == "24:00" ? 0 : value.with_location([&] { return parse_time_of_day(text); });
}

}  // namespace throng::inline base
