// The objects that stand for vehicles, which traffic creates and moves.
#include "smartobjects/repository.h"

namespace throng::smartobjects {

ObjectId Repository::commission(std::string_view kind, Position at) {
  if (inventory_.is_full()) return {};
  const KindId id = inventory_.kind_named(kind);
  const ObjectId object = inventory_.add({.kind = id,
                                          .position = at,
                                          .is_modelled = true,
                                          .is_driven = true,
                                          .values = inventory_.kinds[id].initial_values(),
                                          .floors = {{at.level}}});
  plans_.start(object);
  return object;
}

void Repository::drive(ObjectId object, Position to) {
  if (inventory_[object].is_removed || inventory_[object].position == to) return;
  const Vector3 point = Vector3::above(to.point, inventory_.atlas.height_at(to));
  inventory_.relocate(object, point);
  inventory_.edit(object).home = point;
  inventory_.edit(object).position.level = to.level;
}

void Repository::set_variable(ObjectId object, std::string_view name, const Value& value) {
  const Fields& fields = inventory_.kind_of(object).fields;
  const auto index = index_of(fields, name);
  if (!index || fields[*index].role == Field::Role::setting ||
      inventory_[object].values[*index] == value)
    return;
  const std::vector<std::string>& choices = fields[*index].choices;
  if (choices.empty() || std::ranges::count(choices, value.spelling()) > 0)
    inventory_.edit(object).values[*index] = value;
}

}  // namespace throng::smartobjects
