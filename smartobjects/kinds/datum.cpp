#include "smartobjects/kinds/datum.h"

#include <cmath>

#include "base/error.h"
#include "base/text.h"

namespace throng::smartobjects {

using script::Value;

void to_wire(const Value& value, proto::Datum& wire) {
  if (value.boolean() != nullptr) wire.set_truth(*value.boolean());
  if (value.number() != nullptr) wire.set_number(*value.number());
  if (value.text() != nullptr) wire.set_text(to_valid_utf8(*value.text()));
  if (value.entries() == nullptr) return;
  proto::Datum::Table& table = *wire.mutable_table();
  for (const auto& [key, item] : *value.entries()) {
    to_wire(key, *table.add_keys());
    to_wire(item, *table.add_values());
  }
}

Value from_wire(const proto::Datum& wire) {
  Value value;
  if (wire.has_truth()) value = wire.truth();
  if (wire.has_number()) value = wire.number();
  if (wire.has_text()) value = wire.text();
  if (wire.has_table()) value = Value::table();
  if (!std::isfinite(wire.number())) throw InputError("a number is not finite");
  if (wire.table().keys_size() != wire.table().values_size())
    throw InputError("a table needs a key for each value");
  for (int index = 0; index < wire.table().keys_size(); ++index) {
    const Value key = from_wire(wire.table().keys(index));
    if (key.is_nil()) throw InputError("a table needs a key for each value");
    value.set(key, from_wire(wire.table().values(index)));
  }
  if (value.byte_size() > Value::max_bytes || value.depth() > Value::max_depth)
    throw InputError("a value can take at most {} KiB, and be {} tables deep",
                     Value::max_bytes >> 10, Value::max_depth);
  return value;
}

}  // namespace throng::smartobjects
