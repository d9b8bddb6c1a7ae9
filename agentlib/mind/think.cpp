#include "agentlib/mind/think.h"

#include "agentlib/mind/behaviour_runner.h"
#include "base/text.h"

namespace throng::mind {
namespace {

/// A person who has to walk keeps this fraction of their speed, even with no attention left.
constexpr float min_speed_factor = 0.15F;

// A plan resumes on the message that it awaits, and may then await one that arrived with it.
std::vector<agentlib::Message> defer_messages(Mind& mind) {
  std::vector<agentlib::Message>& inbox = mind.inbox;
  const auto awaited = std::ranges::find_if(inbox, [&](const agentlib::Message& message) {
    return std::ranges::any_of(mind.demons, [&](const DemonState& demon) {
      return demon.plan && demon.plan->awaits(fold(message.name));
    });
  });
  if (awaited == inbox.end()) return {};
  std::vector<agentlib::Message> later(std::move_iterator(awaited + 1),
                                       std::move_iterator(inbox.end()));
  inbox.erase(awaited + 1, inbox.end());
  return later;
}

void cast_ballot(MindTurn& turn, Index index, float motivation, const Signal* source,
                 std::vector<agentlib::Ballot>& ballots) {
  const Behaviour& behaviour = turn.blueprint.behaviours[index];
  if (motivation <= 0) return;
  const Vec2* at = source != nullptr && source->at ? &*source->at : nullptr;
  agentlib::Preferences prefers = behaviour.prefers;
  if (behaviour.functions.contains("prefer")) {
    const Value table = call_script(turn, behaviour, "prefer",
                                    {source != nullptr ? turn.describe(*source) : Value()});
    if (!table.is_true()) return;
    try {
      prefers = preferences_in(table);
    } catch (const InputError& error) {
      return turn.record_fault(
          behaviour, fmt::format("{}:1: prefer: {}", behaviour.script_file, error.what()));
    }
  }
  const auto lacks_source = [&](const std::optional<agentlib::DirectionPreference>& way) {
    return at == nullptr && way && way->from == agentlib::DirectionPreference::From::source;
  };
  if (lacks_source(prefers.turn)) prefers = {.look = prefers.look};
  if (lacks_source(prefers.look)) prefers.look.reset();
  if (prefers.speed || prefers.turn || prefers.look)
    ballots.push_back({index, motivation, prefers, at != nullptr ? *at : Vec2{}});
}

void vote(MindTurn& turn) {
  const ResourceAllocation::Bid* legs_bid = turn.scratch.allocation.legs_bid();
  if (turn.mind.claim.kind == ExternalClaim::Kind::takeover)
    return turn.context.commands.add(turn.id, agentlib::SetSteeringBias{});
  std::vector<agentlib::Ballot> ballots;
  for (const Urge& urge : turn.mind.urges) {
    const Behaviour& behaviour = turn.blueprint.behaviours[urge.behaviour];
    if (turn.body && !behaviour.has_plan() && behaviour.needs.empty())
      cast_ballot(turn, urge.behaviour, urge.motivation, urge.source ? &*urge.source : nullptr,
                  ballots);
  }
  for (const ResourceAllocation::Bid& bid : turn.scratch.allocation.bids()) {
    if (!turn.body || bid.demon == ResourceAllocation::external || bid.performance == 0) continue;
    const Demon& demon = turn.blueprint.demons[bid.demon];
    const Index behaviour = turn.mind.demons[bid.demon].behaviour;
    const Urge* urge = demon.is_urge ? turn.mind.urge_for(behaviour) : nullptr;
    const Signal* source = urge != nullptr && urge->source ? &*urge->source : nullptr;
    if (demon.signal && !turn.scratch.signals[demon.signal.index].empty())
      source = turn.scratch.signals[demon.signal.index].data();
    const float motivation = urge != nullptr ? urge->motivation : bid.loudness;
    cast_ballot(turn, behaviour, motivation * bid.performance, source, ballots);
  }
  const float speed_factor =
      legs_bid != nullptr ? legs_bid->performance : turn.scratch.allocation.available()[legs];
  agentlib::SetSteeringBias bias{std::max(speed_factor, min_speed_factor),
                                 legs_bid != nullptr ? legs_bid->loudness : 0, std::move(ballots)};
  turn.context.commands.add(turn.id, std::move(bias));
}

void update_moods(MindTurn& turn) {
  std::uint64_t moods = 0;
  for (Index index = 0; index < turn.mind.attributes.size(); ++index) {
    if (!turn.blueprint.attributes[index].mood.empty())
      moods = 3 * moods + (turn.mind.attributes[index].is_pressing() ? 1 : 0);
  }
  if (std::exchange(turn.mind.mood_hash, moods) != moods)
    turn.context.mailboxes.mark_dirty(turn.id);
}

Tick next_due(const MindTurn& turn) {
  const Mind& mind = turn.mind;
  constexpr Tick poll_interval = 5 * ticks_per_second;
  if (turn.needs_another_turn || !mind.inbox.empty()) return turn.now + 1;
  Tick due = mind.schedule_state.until;
  bool is_periodic = turn.blueprint.thinks_periodically;
  for (const DemonState& demon : mind.demons) {
    if (demon.performance > 0 && demon.plan) due = std::min(due, demon.plan->due);
    // The mind is not notified when a crowd's plan ends, so it has to poll.
    if (demon.level > 0 && demon.performance == 0 && mind.claim.kind == ExternalClaim::Kind::plan)
      due = std::min(due, turn.now + std::max(poll_interval, mind.think_every));
    is_periodic = is_periodic || (!turn.body && demon.performance > 0 && !demon.plan);
  }
  // Each mind has a different phase, which spreads the work evenly over the ticks.
  const Tick next = turn.now + mind.think_every - (turn.now + turn.id.value) % mind.think_every;
  return std::max(is_periodic && !mind.is_asleep() ? std::min(due, next) : due, turn.now + 1);
}

}  // namespace

Tick think(MindTurn& turn, std::span<const ActiveEvent> active_events) {
  Mind& mind = turn.mind;
  mind.last_turn_at = turn.now;
  if (turn.person().presence == agentlib::Presence::expected) return turn.now + ticks_per_second;
  std::vector<agentlib::Message> unread = defer_messages(mind);
  sense(turn, active_events);
  run_processes(turn);
  for (const agentlib::Message& message : std::exchange(mind.inbox, std::move(unread))) {
    for (Index demon = Blueprint::scheduler + 1; demon < mind.demons.size(); ++demon) {
      if (mind.demons[demon].plan) BehaviourRunner(turn, demon).handle(message);
    }
  }
  update_demon_levels(turn);
  allocate_resources(turn);
  for (const ResourceAllocation::Bid& bid : turn.scratch.allocation.bids()) {
    if (bid.demon != ResourceAllocation::external && bid.performance > 0)
      BehaviourRunner(turn, bid.demon).act();
  }
  if (turn.has_new_errand && mind.legs_demon != no_index) {
    const HeapOptional<BehaviourPlan>& plan = mind.demons[mind.legs_demon].plan;
    turn.context.locomotion.start_errand(turn.id, plan ? plan->errand : Errand(),
                                         turn.loudness_of(mind.legs_demon));
  }
  vote(turn);
  update_moods(turn);
  return next_due(turn);
}

}  // namespace throng::mind
