#include "city/model/field_checks.h"

#include "base/text.h"

namespace throng::city {

void FieldFault::prepend(std::string_view part) {
  if (!part.empty() && !path_.empty() && !path_.starts_with('[')) path_.insert(0, 1, '.');
  path_.insert(0, part);
}

void throw_field_fault(std::string_view cause) {
  throw FieldFault("{}", cause);
}

void expect_between(std::string_view field, double value, double low, double high) {
  if (value >= low && value <= high) return;
  check_part(field,
             [&] { throw FieldFault("is {:g}, but must be from {:g} to {:g}", value, low, high); });
}

void check_text(const std::string& text) {
  expect(valid_utf8_length(text) == text.size(), "is not valid UTF-8");
}

void check_shape(const Shape& shape) {
  check_each("rings", shape.rings, [](const Ring& ring) {
    expect(ring.size() >= 3, "has fewer than three corners");
    check_fields(ring);
  });
}

std::string_view field_name(std::string_view names, std::size_t index) {
  return trim(split(names, ',').at(index));
}

}  // namespace throng::city
