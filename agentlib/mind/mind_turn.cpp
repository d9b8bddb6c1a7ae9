#include "agentlib/mind/mind_turn.h"

#include "agentlib/shards/agent_directory.h"
#include "base/text.h"

namespace throng::mind {

float MindTurn::attribute_of(PersonId other, Index attribute) const {
  const Mind* theirs = minds.find(other);
  if (theirs == nullptr) return 0;
  const Index index = minds.blueprint_of(*theirs).attribute_at[attribute];
  return index == no_index ? 0 : theirs->attributes[index].value;
}

Signal MindTurn::signal_from(const agentlib::Message& message) const {
  Signal signal{
      .strength = 1, .person = message.person, .object = message.object, .value = message.value};
  if (message.person && !context.population.people().is_forgotten(message.person))
    signal.at = context.population.position_of(message.person).point;
  if (context.objects.contains(message.object))
    signal.at = context.objects.position_of(message.object).point;
  return signal;
}

Value MindTurn::describe(Position where) const {
  const city::Origin& origin = context.atlas.city().origin;
  Value table = Value::table();
  table.set("distance", distance(where.point, position.point));
  if (where.level != position.level) table.set("level", where.level);
  table.set("x", origin.x + where.point.x);
  table.set("y", origin.y + where.point.y);
  return table;
}

Value MindTurn::describe(const Signal& signal) const {
  Value table = signal.at ? describe(Position{*signal.at, position.level}) : Value::table();
  table.set("strength", signal.strength);
  if (signal.person || signal.object) {
    table.set("id", signal.person ? signal.person.value : signal.object.value);
    table.set("is", signal.person ? "person" : "object");
  }
  if (signal.object) table.set("name", context.objects.name_of(signal.object));
  if (signal.radius < infinity) table.set("radius", signal.radius);
  if (!signal.value.is_nil()) table.set("value", signal.value);
  return table;
}

Value MindTurn::describe(ObjectId object) const {
  if (!context.objects.contains(object)) return {};
  Value table = describe(context.objects.position_of(object));
  table.set("id", object.value);
  table.set("is", "object");
  table.set("name", context.objects.name_of(object));
  return table;
}

void MindTurn::add_to(Index attribute, float change) {
  float& value = mind.attributes[attribute].value;
  value = blueprint.attributes[attribute].clamp_to_range(value + change);
}

// Signals come strongest first, so the first source is kept.
void MindTurn::start_urge(Index behaviour, std::vector<std::pair<Index, float>> expects,
                          const Signal* source) {
  auto urge = std::ranges::find(mind.urges, behaviour, &Urge::behaviour);
  if (urge == mind.urges.end()) {
    const auto is_pressing = [&](const auto& expected) {
      return mind.attributes[expected.first].is_pressing();
    };
    if (std::ranges::none_of(expects, is_pressing)) return;
    urge = mind.urges.insert(urge, {behaviour});
  }
  urge->expects = std::move(expects);
  if (source != nullptr && !urge->source) urge->source = *source;
}

void MindTurn::end_urge(Index behaviour) {
  if (std::erase_if(mind.urges, [&](const Urge& urge) { return urge.behaviour == behaviour; }) > 0)
    needs_another_turn = true;
}

void MindTurn::set_errand(Index demon, Errand errand) {
  mind.demons[demon].plan->errand = std::move(errand);
  has_new_errand = has_new_errand || demon == mind.legs_demon;
}

void MindTurn::report(std::string_view type, std::string_view what, std::string_view why) {
  events.push_back(
      {to_valid_utf8(type), agentlib::name_of(id), to_valid_utf8(what), to_valid_utf8(why)});
}

// The stored cause omits the file's folder, since moving a scenario must not change a run's hash.
void MindTurn::record_fault(const Part& part, const std::string& why) {
  if (mind.fault_of(part.script) != nullptr) return;
  mind.faults.emplace_back(part.script,
                           to_valid_utf8(why.substr(why.rfind('/', why.find(": ")) + 1)));
  report("error", part.name, why);
  needs_another_turn = true;
}

}  // namespace throng::mind
