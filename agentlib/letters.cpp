#include "agentlib/letters.h"

#include "base/error.h"

namespace throng::agentlib {
namespace {

void add_receiver(const script::Value& given, Audience& audience) {
  constexpr double most_ids = 1e9;
  const script::Value* id = given.entries() != nullptr ? given.find("id") : &given;
  if (id == nullptr || !id->is_integer() || *id->number() < 0 || *id->number() > most_ids)
    throw InputError(
        "a message goes to a person, an object, a list of them, {{within = METRES}} or \"all\", "
        "not to {}",
        given.spelling());
  const auto number = static_cast<std::uint32_t>(*id->number());
  const script::Value* sort = given.find("is");
  if (sort != nullptr && *sort == script::Value("object")) {
    audience.objects.push_back({number});
  } else {
    audience.people.push_back({number});
  }
}

}  // namespace

Audience Audience::of(const script::Value& given, Vec2 centre, float z) {
  constexpr double farthest = 1000;
  Audience audience{.centre = centre, .z = z};
  if (given == script::Value("all")) {
    audience.range = infinity;
  } else if (const script::Value* metres = given.find("within")) {
    audience.range = number_in(*metres, 0, farthest, "within");
  } else if (given.entries() != nullptr && given.length() == given.entries()->size()) {
    for (const script::Value::Entry& entry : *given.entries()) {
      add_receiver(entry.value, audience);
    }
  } else {
    add_receiver(given, audience);
  }
  return audience;
}

void Post::send(Letter letter, Audience audience) {
  constexpr std::size_t heaviest = 4 << 10;
  constexpr std::size_t most_in_a_tick = 100'000;
  if (letter.name.size() + letter.value.weight() > heaviest)
    throw InputError("a message can take at most {} KiB", heaviest >> 10);
  if (for_people.size() + for_objects.size() >= most_in_a_tick)
    throw InputError("at most {} messages can be sent in a tick", most_in_a_tick);
  if (audience.range || !audience.objects.empty()) for_objects.emplace_back(letter, audience);
  if (audience.range || !audience.people.empty())
    for_people.emplace_back(std::move(letter), std::move(audience));
}

}  // namespace throng::agentlib
