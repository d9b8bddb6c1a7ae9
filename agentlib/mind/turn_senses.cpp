// The sensing layer of a turn: generators produce signals from a person's surroundings.

#include "agentlib/mind/mind_turn.h"
#include "base/text.h"

namespace throng::mind {
namespace {

/// A `strength` script sees only this many of the strongest sources, unless `most` is higher.
constexpr std::size_t max_scripted_signals = 16;

void keep_strongest(std::vector<Signal>& signals, std::size_t most) {
  std::erase_if(signals, [](const Signal& signal) { return signal.strength <= 0; });
  if (signals.size() < 2) return;
  std::ranges::stable_sort(signals, {}, [](const Signal& signal) {
    return std::tuple{-signal.strength, signal.person, signal.object};
  });
  if (signals.size() > most) signals.resize(most);
}

}  // namespace

void MindTurn::sense() {
  using Sense = Generator::Sense;
  if (scratch_.signals.size() < blueprint_.generators.size())
    scratch_.signals.resize(blueprint_.generators.size());
  for (Index index = 0; index < blueprint_.generators.size(); ++index) {
    const Generator& generator = blueprint_.generators[index];
    std::vector<Signal>& signals = scratch_.signals[index];
    signals.clear();
    if (generator.sense == Sense::time) signals.push_back({elapsed_});
    if (generator.sense == Sense::people && body_) sense_people(generator, signals);
    if (generator.sense == Sense::objects && body_) sense_objects(generator, signals);
    if (generator.sense == Sense::events) sense_events(generator, signals);
    for (const agentlib::Message& message : mind_.inbox) {
      if (generator.sense == Sense::messages && fold(message.name) == generator.what)
        signals.push_back(signal_from(message));
    }
    if (generator.script) {
      keep_strongest(signals, std::max<std::size_t>(generator.most, max_scripted_signals));
      for (Signal& signal : signals) {
        const Value given = call(generator, "strength", {describe(signal)}).value_or(Value());
        signal.strength =
            given.number() != nullptr ? static_cast<float>(std::min(*given.number(), 1e6)) : 0;
      }
    }
    keep_strongest(signals, generator.most);
    if (!signals.empty()) mind_.percepts[index] = {signals.front(), now_};
  }
}

float MindTurn::attribute_of(PersonId other, Index attribute) const {
  const Mind* theirs = minds_.find(other);
  if (theirs == nullptr) return 0;
  const Index index = minds_.blueprint_of(*theirs).attribute_at[attribute];
  return index == no_index ? 0 : theirs->attributes[index].value;
}

void MindTurn::sense_people(const Generator& generator, std::vector<Signal>& signals) const {
  const std::size_t wanted = generator.script
                                 ? std::max<std::size_t>(generator.most, max_scripted_signals)
                                 : generator.most;
  std::vector<Scratch::Candidate>& candidates = scratch_.candidates;
  candidates.clear();
  context_.population.people().for_each_within(
      {position_.point, generator.range}, body_->z, [&](PersonId other, Vec2 at) {
        float strength = 1 - distance(at, position_.point) / generator.range;
        if (generator.attribute) strength *= attribute_of(other, generator.attribute.index);
        if (other != id_ && strength > 0) candidates.push_back({strength, other, at});
      });
  // A line-of-sight test is expensive, so only the strongest candidates get one.
  const city::WallGrid& walls = context_.atlas.walls(position_.level);
  while (!candidates.empty() && signals.size() < wanted) {
    const auto best = std::ranges::min_element(candidates, {}, [](const Scratch::Candidate& any) {
      return std::pair{-any.strength, any.person};
    });
    if (walls.is_clear({position_.point, best->at}))
      signals.push_back({best->strength, best->person, {}, best->at});
    *best = candidates.back();
    candidates.pop_back();
  }
}

void MindTurn::sense_objects(const Generator& generator, std::vector<Signal>& signals) const {
  for (const ObjectId object :
       context_.object_queries.within(generator.what, position_, generator.range)) {
    const Vec2 at = context_.object_queries.position_of(object).point;
    signals.push_back({1 - distance(at, position_.point) / generator.range, {}, object, at});
  }
}

void MindTurn::sense_events(const Generator& generator, std::vector<Signal>& signals) const {
  for (const auto& [name, centre, radius] : active_events_) {
    if (name != generator.what) continue;
    const float beyond = centre ? distance(*centre, position_.point) - radius : 0;
    if (beyond <= 0 || beyond < generator.range)
      signals.push_back({beyond > 0 ? 1 - beyond / generator.range : 1, {}, {}, centre, radius});
  }
}

Signal MindTurn::signal_from(const agentlib::Message& message) const {
  Signal signal{
      .strength = 1, .person = message.person, .object = message.object, .value = message.value};
  if (message.person) signal.at = context_.population.position_of(message.person).point;
  if (message.object) signal.at = context_.object_queries.position_of(message.object).point;
  return signal;
}

Value MindTurn::describe(Position position) const {
  const city::Origin& origin = context_.atlas.city().origin;
  Value table = Value::table();
  table.set("distance", distance(position.point, position_.point));
  if (position.level != position_.level) table.set("level", position.level);
  table.set("x", origin.x + position.point.x);
  table.set("y", origin.y + position.point.y);
  return table;
}

Value MindTurn::describe(const Signal& signal) const {
  Value table = signal.at ? describe(Position{*signal.at, position_.level}) : Value::table();
  table.set("strength", signal.strength);
  if (signal.person || signal.object) {
    table.set("id", signal.person ? signal.person.value : signal.object.value);
    table.set("is", signal.person ? "person" : "object");
  }
  if (signal.object) table.set("name", context_.object_queries.name_of(signal.object));
  if (signal.radius < infinity) table.set("radius", signal.radius);
  if (!signal.value.is_nil()) table.set("value", signal.value);
  return table;
}

}  // namespace throng::mind
