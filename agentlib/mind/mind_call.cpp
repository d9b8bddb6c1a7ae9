#include "agentlib/mind/mind_call.h"

#include "base/text.h"

namespace throng::mind {
namespace {

std::optional<std::uint32_t> id_of(const Value& given, const char* sort) {
  const Value* is = given.find("is");
  const Value* id = given.find("id");
  if (is == nullptr || *is != Value(sort) || id == nullptr) return std::nullopt;
  return static_cast<std::uint32_t>(checked_number(*id, 0, 1e7, "an id"));
}

}  // namespace

PersonId MindCall::person(std::size_t index) const {
  const Value& given = argument(index);
  const PersonId id{given.is_integer() ? static_cast<std::uint32_t>(number(index, 0, 1e7))
                                       : id_of(given, "person").value_or(PersonId::none)};
  return turn->context.population.people().contains(id) ? id : PersonId();
}

ObjectId MindCall::object(std::size_t index) const {
  if (const std::string* word = argument(index).text()) return turn->context.objects.find(*word);
  const ObjectId id{id_of(argument(index), "object").value_or(ObjectId::none)};
  return turn->context.objects.contains(id) ? id : ObjectId();
}

Position MindCall::point(std::size_t index) const {
  const Value& given = argument(index);
  const Value* x = given.find("x") != nullptr ? given.find("x") : given.find(1);
  const Value* y = given.find("y") != nullptr ? given.find("y") : given.find(2);
  if (x == nullptr || y == nullptr || x->number() == nullptr || y->number() == nullptr)
    throw InputError("{} must have an x and a y, and is {}", describe_argument(index),
                     given.to_string());
  const Value* level = given.find("level");
  return turn->context.atlas.city().position_at(
      *x->number(), *y->number(),
      level != nullptr ? static_cast<Level>(checked_number(*level, -1000, 1000, "a level"))
                       : turn->position.level);
}

Errand MindCall::destination(std::size_t index) const {
  Errand errand{Errand::Kind::go};
  if (const std::string* word = argument(index).text()) {
    errand.place = turn->mind.social_role.place_named(fold(*word));
    if (!errand.place) errand.what = *word;
    return errand;
  }
  const ObjectId id = object(index);
  const city::PlacedBuilding* building =
      id ? turn->context.atlas.building_named(turn->context.objects.name_of(id)) : nullptr;
  if (building != nullptr) {
    errand.place = building->first_place;
  } else {
    errand.point = point(index);
  }
  return errand;
}

}  // namespace throng::mind
