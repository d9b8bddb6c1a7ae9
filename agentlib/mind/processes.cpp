#include "agentlib/mind/library/script_names.h"
#include "agentlib/mind/think.h"

namespace throng::mind {
namespace {

bool holds(const MindTurn& turn, Process::Condition condition) {
  using enum Process::Condition;
  const bool walks = turn.body && turn.body->desired_speed > 0;
  const bool sits = turn.person().pose() == agentlib::Pose::sitting ||
                    turn.person().pose() == agentlib::Pose::seated;
  switch (condition) {
    case walking: return walks;
    case hurrying:
      return walks && turn.context.population.party(turn.person().party).speed_factor > 1;
    case standing: return turn.body && !walks && !sits;
    case sitting: return turn.body && sits;
    case indoors: return !turn.body;
    case outdoors: break;
  }
  return turn.body.has_value();
}

void apply_effect(MindTurn& turn, const Process::Effect& effect) {
  using Sense = Generator::Sense;
  const std::vector<Signal>& signals = turn.scratch.signals[effect.signal.index];
  const auto is_met = [&](Process::Condition condition) { return holds(turn, condition); };
  if (signals.empty()) return;
  if (!effect.conditions.empty() && std::ranges::none_of(effect.conditions, is_met)) return;
  // A time signal's strength is already a duration, and a message counts once. Other signals are
  // assumed to have lasted since the last turn, but for at most `think_every`.
  const Sense sense = turn.blueprint.generators[effect.signal.index].sense;
  const auto period = static_cast<float>(seconds_of(turn.mind.think_every));
  const bool counts_once = sense == Sense::time || sense == Sense::messages;
  const float seconds = counts_once ? 1 : std::min(turn.elapsed, period);
  const float factor = effect.factor ? turn.mind.attributes[effect.factor.index].value : 1;
  for (const Signal& signal : signals) {
    const float strength = signal.strength * factor;
    const float value = turn.mind.attributes[effect.attribute.index].value;
    turn.add_to(effect.attribute.index, effect.floor
                                            ? std::max(*effect.floor * strength - value, 0.0F)
                                            : effect.rate * strength * seconds);
  }
}

// A running plan keeps its motivation. Otherwise a meal, say, would stop after the first bite.
void update_urges(MindTurn& turn) {
  std::erase_if(turn.mind.urges, [&](Urge& urge) {
    float motivation = 0;
    bool is_pressing = false;
    for (const auto& [index, change] : urge.expects) {
      motivation +=
          turn.blueprint.attributes[index].motivation(turn.mind.attributes[index], change);
      is_pressing = is_pressing || turn.mind.attributes[index].is_pressing();
    }
    const bool is_under_way = std::ranges::any_of(turn.mind.demons, [&](const DemonState& demon) {
      return demon.behaviour == urge.behaviour && demon.plan && !demon.plan->is_suspended;
    });
    urge.motivation = std::max(motivation, is_under_way ? urge.motivation : 0);
    return !is_pressing && !is_under_way;
  });
}

}  // namespace

void run_processes(MindTurn& turn) {
  for (Urge& urge : turn.mind.urges) {
    if (!turn.blueprint.behaviours[urge.behaviour].has_plan()) urge.source.reset();
  }
  for (const Process& process : turn.blueprint.processes) {
    for (const Process::Effect& effect : process.effects) {
      apply_effect(turn, effect);
    }
    for (const Reference& handled : process.handled) {
      for (const Signal& signal : turn.scratch.signals[handled.index]) {
        turn.current_signal = &signal;
        call_script(turn, process, std::string(handler_prefix) + handled.name,
                    {turn.describe(signal)});
      }
    }
    turn.current_signal = nullptr;
    for (const auto& [behaviour, expects, signal] : process.triggers) {
      const auto is_pressing = [&](const auto& expected) {
        return turn.mind.attributes[expected.first.index].is_pressing();
      };
      if (std::ranges::none_of(expects, is_pressing)) continue;
      std::vector<std::pair<Index, float>> changes;
      changes.reserve(expects.size());
      for (const auto& [attribute, change] : expects) {
        changes.emplace_back(attribute.index, change);
      }
      const bool has_a_source = signal && !turn.scratch.signals[signal.index].empty();
      turn.start_urge(behaviour.index, std::move(changes),
                      has_a_source ? turn.scratch.signals[signal.index].data() : nullptr);
    }
  }
  update_urges(turn);
}

}  // namespace throng::mind
