#include "agentlib/mind/think.h"
#include "base/text.h"

namespace throng::mind {
namespace {

/// A `strength` script sees only a few of the strongest sources, unless `most` is higher.
std::size_t candidates_wanted(const Generator& generator) {
  constexpr std::uint32_t max_scripted_signals = 16;
  return generator.script ? std::max(generator.most, max_scripted_signals) : generator.most;
}

void keep_strongest(std::vector<Signal>& signals, std::size_t most) {
  std::erase_if(signals, [](const Signal& signal) { return signal.strength <= 0; });
  if (signals.size() < 2) return;
  std::ranges::stable_sort(signals, {}, [](const Signal& signal) {
    return std::tuple{-signal.strength, signal.person, signal.object};
  });
  if (signals.size() > most) signals.resize(most);
}

void sense_people(const MindTurn& turn, const Generator& generator, std::vector<Signal>& signals) {
  std::vector<TurnScratch::Candidate>& candidates = turn.scratch.candidates;
  candidates.clear();
  turn.context.population.people().for_each_within(
      {turn.position.point, generator.range}, turn.body->z, [&](PersonId other, Vec2 at) {
        float strength = 1 - distance(at, turn.position.point) / generator.range;
        if (generator.attribute) strength *= turn.attribute_of(other, generator.attribute.index);
        if (other != turn.id && strength > 0) candidates.push_back({strength, other, at});
      });
  // A line-of-sight test is expensive, so only the strongest candidates get one.
  const city::WallGrid& walls = turn.context.atlas.walls(turn.position.level);
  while (!candidates.empty() && signals.size() < candidates_wanted(generator)) {
    const auto rank = [](const auto& any) { return std::pair{-any.strength, any.person}; };
    const auto best = std::ranges::min_element(candidates, {}, rank);
    if (walls.is_clear({turn.position.point, best->at}))
      signals.push_back({best->strength, best->person, {}, best->at});
    *best = candidates.back();
    candidates.pop_back();
  }
}

void sense_objects(const MindTurn& turn, const Generator& generator, std::vector<Signal>& signals) {
  for (const ObjectId object :
       turn.context.objects.within(generator.what, turn.position, generator.range)) {
    const Vec2 at = turn.context.objects.position_of(object).point;
    signals.push_back({1 - distance(at, turn.position.point) / generator.range, {}, object, at});
  }
}

void sense_events(const MindTurn& turn, const Generator& generator,
                  std::span<const ActiveEvent> events, std::vector<Signal>& signals) {
  for (const auto& [name, centre, radius] : events) {
    if (name != generator.what) continue;
    const float beyond = centre ? distance(*centre, turn.position.point) - radius : 0;
    if (beyond <= 0 || beyond < generator.range)
      signals.push_back({beyond > 0 ? 1 - beyond / generator.range : 1, {}, {}, centre, radius});
  }
}

}  // namespace

void sense(MindTurn& turn, std::span<const ActiveEvent> active_events) {
  using Sense = Generator::Sense;
  if (turn.scratch.signals.size() < turn.blueprint.generators.size())
    turn.scratch.signals.resize(turn.blueprint.generators.size());
  for (Index index = 0; index < turn.blueprint.generators.size(); ++index) {
    const Generator& generator = turn.blueprint.generators[index];
    std::vector<Signal>& signals = turn.scratch.signals[index];
    signals.clear();
    if (generator.sense == Sense::time) signals.push_back({turn.elapsed});
    if (generator.sense == Sense::people && turn.body) sense_people(turn, generator, signals);
    if (generator.sense == Sense::objects && turn.body) sense_objects(turn, generator, signals);
    if (generator.sense == Sense::events) sense_events(turn, generator, active_events, signals);
    for (const agentlib::Message& message : turn.mind.inbox) {
      if (generator.sense == Sense::messages && fold(message.name) == generator.what)
        signals.push_back(turn.signal_from(message));
    }
    if (generator.script) {
      keep_strongest(signals, candidates_wanted(generator));
      for (Signal& signal : signals) {
        const Value given = call_script(turn, generator, "strength", {turn.describe(signal)});
        signal.strength =
            given.number() != nullptr ? static_cast<float>(std::min(*given.number(), 1e6)) : 0;
      }
    }
    keep_strongest(signals, generator.most);
    if (!signals.empty()) turn.mind.percepts[index] = {signals.front(), turn.now};
  }
}

}  // namespace throng::mind
