#pragma once

#include "agentlib/mind/mind_turn.h"
#include "base/text.h"

namespace throng::mind {

/// A call from a mind's script, whose arguments can name things in the world.
struct MindCall : script::Call {
  static constexpr double max_distance = 2 * max_coordinate;

  Index attribute(std::size_t index) const {
    return require_attribute(turn->blueprint.attributes, text(index));
  }
  float metres(std::size_t index, float fallback) const {
    return has(index) ? number(index, 0, max_distance) : fallback;
  }
  /// Returns no id unless the argument is a person.
  PersonId person(std::size_t index) const {
    const Value& given = argument(index);
    const PersonId id{given.is_integer() ? checked_id(given)
                                         : id_of(given, "person").value_or(PersonId::none)};
    return turn->context.population.people().contains(id) ? id : PersonId();
  }
  /// Returns no id unless the argument is an object or an object's name.
  ObjectId object(std::size_t index) const {
    if (const std::string* word = argument(index).text()) return turn->context.objects.find(*word);
    const ObjectId id{id_of(argument(index), "object").value_or(ObjectId::none)};
    return turn->context.objects.contains(id) ? id : ObjectId();
  }
  Position point(std::size_t index) const {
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
  /// Accepts a personal place, a place's kind or name, a building, or a point.
  Errand destination(std::size_t index) const {
    if (const std::string* word = argument(index).text()) {
      const PlaceId own = turn->mind.social_role.place_named(fold(*word));
      return {Errand::Kind::go, own ? "" : *word, own};
    }
    const ObjectId id = object(index);
    const city::PlacedBuilding* building =
        id ? turn->context.atlas.building_named(turn->context.objects.name_of(id)) : nullptr;
    if (building != nullptr) return {.kind = Errand::Kind::go, .place = building->first_place};
    return {.kind = Errand::Kind::go, .point = point(index)};
  }

  static std::optional<std::uint32_t> id_of(const Value& given, const char* sort) {
    const Value* is = given.find("is");
    const Value* id = given.find("id");
    if (is == nullptr || *is != Value(sort) || id == nullptr) return std::nullopt;
    return checked_id(*id);
  }

  /// Ids are never reused, so in a long run they outgrow what a float holds exactly.
  static std::uint32_t checked_id(const Value& id) {
    checked_number(id, 0, PersonId::none - 1, "an id");
    return static_cast<std::uint32_t>(*id.number());
  }

  const MindTurn* turn = nullptr;
};

}  // namespace throng::mind
