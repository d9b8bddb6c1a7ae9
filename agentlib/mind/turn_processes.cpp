// The process layer of a turn: signals change attributes, and attributes start behaviours.

#include "agentlib/mind/library/script_names.h"
#include "agentlib/mind/mind_turn.h"

namespace throng::mind {

void MindTurn::run_processes() {
  for (Urge& urge : mind_.urges) {
    if (!blueprint_.behaviours[urge.behaviour].has_plan()) urge.source.reset();
  }
  for (const Process& process : blueprint_.processes) {
    for (const Process::Effect& effect : process.effects) {
      apply(effect);
    }
    for (const Reference& handled : process.handled) {
      for (const Signal& signal : scratch_.signals[handled.index]) {
        current_signal_ = &signal;
        call(process, std::string(handler_prefix) + handled.name, {describe(signal)});
      }
    }
    current_signal_ = nullptr;
    for (const auto& [behaviour, expects, signal] : process.triggers) {
      const auto is_pressing = [&](const auto& expected) {
        return mind_.attributes[expected.first.index].is_pressing();
      };
      if (std::ranges::none_of(expects, is_pressing)) continue;
      std::vector<std::pair<Index, float>> changes;
      for (const auto& [attribute, change] : expects) {
        changes.emplace_back(attribute.index, change);
      }
      const bool has_a_source = signal && !scratch_.signals[signal.index].empty();
      start_urge(behaviour.index, std::move(changes),
                 has_a_source ? scratch_.signals[signal.index].data() : nullptr);
    }
  }
  update_urges();
}

void MindTurn::apply(const Process::Effect& effect) {
  using Sense = Generator::Sense;
  const std::vector<Signal>& signals = scratch_.signals[effect.signal.index];
  if (signals.empty() ||
      (!effect.conditions.empty() &&
       std::ranges::none_of(effect.conditions, [&](auto any) { return holds(any); })))
    return;
  // A time signal's strength is already a duration, and a message counts once. Other signals are
  // assumed to have lasted since the last turn, but for at most `think_every`.
  const Sense sense = blueprint_.generators[effect.signal.index].sense;
  const float seconds = sense == Sense::time || sense == Sense::messages
                            ? 1
                            : std::min(elapsed_, static_cast<float>(seconds_of(mind_.think_every)));
  const float factor = effect.factor ? mind_.attributes[effect.factor.index].value : 1;
  for (const Signal& signal : signals) {
    const float strength = signal.strength * factor;
    const float value = mind_.attributes[effect.attribute.index].value;
    add_to(effect.attribute.index, effect.floor ? std::max(*effect.floor * strength - value, 0.0F)
                                                : effect.rate * strength * seconds);
  }
}

bool MindTurn::holds(Process::Condition condition) const {
  using enum Process::Condition;
  const bool walks = body_ && body_->desired_speed > 0;
  const bool sits =
      person().pose() == agentlib::Pose::sitting || person().pose() == agentlib::Pose::seated;
  switch (condition) {
    case walking: return walks;
    case hurrying: return walks && context_.population.party(person().party).speed_factor > 1;
    case standing: return body_ && !walks && !sits;
    case sitting: return body_ && sits;
    case indoors: return !body_;
    case outdoors: break;
  }
  return body_.has_value();
}

void MindTurn::add_to(Index attribute, float change) {
  float& value = mind_.attributes[attribute].value;
  value = blueprint_.attributes[attribute].clamp_to_range(value + change);
}

// Signals come strongest first, so the first source is kept.
void MindTurn::start_urge(Index behaviour, std::vector<std::pair<Index, float>> expects,
                          const Signal* source) {
  auto urge = std::ranges::find(mind_.urges, behaviour, &Urge::behaviour);
  if (urge == mind_.urges.end()) {
    const auto is_pressing = [&](const auto& expected) {
      return mind_.attributes[expected.first].is_pressing();
    };
    if (std::ranges::none_of(expects, is_pressing)) return;
    urge = mind_.urges.insert(urge, {behaviour});
  }
  urge->expects = std::move(expects);
  if (source != nullptr && !urge->source) urge->source = *source;
}

void MindTurn::end_urge(Index behaviour) {
  if (std::erase_if(mind_.urges, [&](const Urge& urge) { return urge.behaviour == behaviour; }) > 0)
    needs_another_turn_ = true;
}

const Urge* MindTurn::urge_for(Index behaviour) const {
  const auto found = std::ranges::find(mind_.urges, behaviour, &Urge::behaviour);
  return found == mind_.urges.end() ? nullptr : &*found;
}

// A running plan keeps its motivation. Otherwise a meal, say, would stop after the first bite.
void MindTurn::update_urges() {
  std::erase_if(mind_.urges, [&](Urge& urge) {
    float motivation = 0;
    bool is_pressing = false;
    for (const auto& [attribute, change] : urge.expects) {
      motivation +=
          blueprint_.attributes[attribute].motivation(mind_.attributes[attribute], change);
      is_pressing = is_pressing || mind_.attributes[attribute].is_pressing();
    }
    const bool is_under_way = std::ranges::any_of(mind_.demons, [&](const DemonState& demon) {
      return demon.behaviour == urge.behaviour && demon.plan && !demon.plan->is_suspended;
    });
    urge.motivation = std::max(motivation, is_under_way ? urge.motivation : 0);
    return !is_pressing && !is_under_way;
  });
}

}  // namespace throng::mind
