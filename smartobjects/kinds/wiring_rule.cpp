#include "smartobjects/kinds/wiring_rule.h"

#include "base/error.h"

namespace throng::smartobjects {

void Port::check(const Value& value) const {
  if (value.is_nil()) throw InputError("there is nothing to pass through port {}", name);
  if (!matches_type(type, value)) {
    throw InputError("port {} is for {}s, and {} is none", name, type_name(),
                     value.text() != nullptr ? '"' + value.to_string() + '"' : value.to_string());
  }
}

bool PortTest::passes(const Value* first) const {
  if (first == nullptr) return !consumes_message();
  if (kind == Kind::integer) return Port::matches_type(Port::Type::integer, *first);
  if (kind == Kind::string) return Port::matches_type(Port::Type::string, *first);
  return kind == Kind::value ? *first == value : kind != Kind::nothing;
}

std::array<double, 3> parse_numbers(const Value& value, std::size_t min_count) {
  std::vector<std::optional<double>> given;
  if (value.entries() != nullptr) {
    for (const Value::Entry& entry : *value.entries()) {
      const double* number = entry.value.number();
      given.push_back(number != nullptr ? std::optional(*number) : std::nullopt);
    }
  } else if (value.number() != nullptr) {
    given.emplace_back(*value.number());
  } else if (value.text() != nullptr) {
    std::ranges::transform(split(*value.text(), ','), std::back_inserter(given), parse_number);
  }
  std::array<double, 3> numbers{};
  if (given.size() < min_count || given.size() > numbers.size() ||
      std::ranges::count(given, std::optional<double>()) > 0) {
    throw InputError("\"{}\" is not {}", value.to_string(),
                     min_count == 2 ? "[x, y] or [x, y, z]" : "a number or [x, y, z]");
  }
  std::ranges::transform(given, numbers.begin(), [](const auto& number) { return *number; });
  return numbers;
}

Vector3 parse_vector(const Value& value, std::size_t min_count, std::array<double, 2> origin) {
  const auto [x, y, z] = parse_numbers(value, min_count);
  if (std::max({std::abs(x - origin[0]), std::abs(y - origin[1]), std::abs(z)}) > max_coordinate)
    throw InputError("{} is too far", value.to_string());
  return {static_cast<float>(x - origin[0]), static_cast<float>(y - origin[1]),
          static_cast<float>(z)};
}

}  // namespace throng::smartobjects
