#include "agentlib/mind/mind_turn.h"

#include "agentlib/mind/library/preferences.h"
#include "base/text.h"

namespace throng::mind {
namespace {

/// A person who has to walk keeps this fraction of their speed, even with no attention left.
constexpr float min_speed_factor = 0.15F;

bool needs_a_source(const std::optional<agentlib::DirectionPreference>& direction) {
  return direction && direction->from == agentlib::DirectionPreference::From::source;
}

}  // namespace

MindTurn::MindTurn(Minds& minds, PersonId id, Mind& mind,
                   std::span<const ActiveEvent> active_events, Scratch& scratch)
    : minds_(minds),
      context_(minds.context_),
      id_(id),
      mind_(mind),
      blueprint_(minds.blueprint_of(mind)),
      active_events_(active_events),
      scratch_(scratch),
      now_(context_.population.tick()),
      elapsed_(static_cast<float>(seconds_of(now_ - std::exchange(mind.last_turn_at, now_)))),
      body_(person().presence == agentlib::Presence::outdoors
                ? context_.population.people().body_of(id)
                : std::nullopt),
      position_(body_ ? Position{body_->position, body_->level}
                      : context_.population.position_of(id)) {}

Tick MindTurn::think() {
  if (person().presence == agentlib::Presence::expected) return now_ + ticks_per_second;
  std::vector<agentlib::Message> unread = defer_messages();
  sense();
  run_processes();
  handle_messages();
  mind_.inbox = std::move(unread);
  update_demon_levels();
  allocate_resources();
  for (const ResourceAllocation::Bid& bid : scratch_.allocation.bids()) {
    if (bid.demon != ResourceAllocation::external && bid.performance > 0) act(bid.demon);
  }
  if (has_new_errand_ && mind_.legs_demon != no_index) {
    const HeapOptional<BehaviourPlan>& plan = mind_.demons[mind_.legs_demon].plan;
    context_.locomotion.start_errand(id_, plan ? plan->errand : Errand(),
                                     loudness_of(mind_.legs_demon));
  }

  vote();
  update_moods();
  return next_due();
}

void MindTurn::vote() {
  const ResourceAllocation::Bid* legs_bid = scratch_.allocation.legs_bid();
  if (mind_.claim.kind == ExternalClaim::Kind::takeover)
    return context_.population.set_steering_bias(id_, 1, 0, {});
  std::vector<agentlib::Ballot> ballots;
  for (const Urge& urge : mind_.urges) {
    const Behaviour& behaviour = blueprint_.behaviours[urge.behaviour];
    if (body_ && !behaviour.has_plan() && behaviour.needs.empty())
      cast_ballot(urge.behaviour, urge.motivation, urge.source ? &*urge.source : nullptr, ballots);
  }
  for (const ResourceAllocation::Bid& bid : scratch_.allocation.bids()) {
    if (!body_ || bid.demon == ResourceAllocation::external || bid.performance == 0) continue;
    const Demon& demon = blueprint_.demons[bid.demon];
    const Index behaviour = mind_.demons[bid.demon].behaviour;
    const Urge* urge = demon.is_urge ? urge_for(behaviour) : nullptr;
    const Signal* source = urge != nullptr && urge->source ? &*urge->source : nullptr;
    if (demon.signal && !scratch_.signals[demon.signal.index].empty())
      source = scratch_.signals[demon.signal.index].data();
    cast_ballot(behaviour, (urge != nullptr ? urge->motivation : bid.loudness) * bid.performance,
                source, ballots);
  }
  const float speed_factor =
      legs_bid != nullptr ? legs_bid->performance : scratch_.allocation.available()[legs];
  context_.population.set_steering_bias(id_, std::max(speed_factor, min_speed_factor),
                                        legs_bid != nullptr ? legs_bid->loudness : 0,
                                        std::move(ballots));
}

void MindTurn::cast_ballot(Index index, float motivation, const Signal* source,
                           std::vector<agentlib::Ballot>& ballots) {
  const Behaviour& behaviour = blueprint_.behaviours[index];
  if (motivation <= 0) return;
  const Vec2* at = source != nullptr && source->at ? &*source->at : nullptr;
  agentlib::Preferences prefers = behaviour.prefers;
  if (behaviour.functions.contains("prefer")) {
    const auto table = call(behaviour, "prefer", {source != nullptr ? describe(*source) : Value()});
    if (!table || !table->is_true()) return;
    try {
      prefers = preferences_in(*table);
    } catch (const InputError& error) {
      return record_fault(behaviour,
                          fmt::format("{}:1: prefer: {}", behaviour.script_file, error.what()));
    }
  }
  if (at == nullptr && needs_a_source(prefers.turn)) prefers = {.look = prefers.look};
  if (at == nullptr && needs_a_source(prefers.look)) prefers.look.reset();
  if (prefers.speed || prefers.turn || prefers.look)
    ballots.push_back({index, motivation, prefers, at != nullptr ? *at : Vec2{}});
}

void MindTurn::update_moods() {
  std::uint64_t moods = 0;
  for (Index index = 0; index < mind_.attributes.size(); ++index) {
    if (!blueprint_.attributes[index].mood.empty())
      moods = 3 * moods + (mind_.attributes[index].is_pressing() ? 1 : 0);
  }
  if (std::exchange(mind_.mood_hash, moods) != moods) context_.population.mark_dirty(id_);
}

Tick MindTurn::next_due() const {
  constexpr Tick poll_interval = 5 * ticks_per_second;
  if (needs_another_turn_ || !mind_.inbox.empty()) return now_ + 1;
  Tick due = mind_.schedule_state.until;
  bool thinks_periodically = blueprint_.thinks_periodically;
  for (const DemonState& demon : mind_.demons) {
    if (demon.performance > 0 && demon.plan) due = std::min(due, demon.plan->due);
    // The mind is not notified when a crowd's plan ends, so it has to poll.
    if (demon.level > 0 && demon.performance == 0 && mind_.claim.kind == ExternalClaim::Kind::plan)
      due = std::min(due, now_ + std::max(poll_interval, mind_.think_every));
    thinks_periodically = thinks_periodically || (!body_ && demon.performance > 0 && !demon.plan);
  }
  // Each mind has a different phase, which spreads the work evenly over the ticks.
  const Tick next_periodic = now_ + mind_.think_every - (now_ + id_.value) % mind_.think_every;
  return std::max(thinks_periodically && !mind_.is_asleep() ? std::min(due, next_periodic) : due,
                  now_ + 1);
}

void MindTurn::report(std::string_view type, std::string_view what, std::string_view why) {
  minds_.events_.push_back(
      {to_valid_utf8(type), agentlib::name_of(id_), to_valid_utf8(what), to_valid_utf8(why)});
}

// The stored cause omits the file's folder, since moving a scenario must not change a run's hash.
void MindTurn::record_fault(const Part& part, const std::string& why) {
  if (mind_.fault_of(part.script) != nullptr) return;
  mind_.faults.emplace_back(part.script,
                            to_valid_utf8(why.substr(why.rfind('/', why.find(": ")) + 1)));
  report("error", part.name, why);
  needs_another_turn_ = true;
}

}  // namespace throng::mind
