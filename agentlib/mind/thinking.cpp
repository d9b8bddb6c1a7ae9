#include "agentlib/mind/thinking.h"

#include "agentlib/mind/library/preferences.h"
#include "base/text.h"

namespace throng::mind {
namespace {

/// A person who has to walk keeps this fraction of their speed, even with no attention left.
constexpr float least_vigour = 0.15F;

bool needs_a_source(const std::optional<agentlib::Bearing>& bearing) {
  return bearing && bearing->from == agentlib::Bearing::From::source;
}

}  // namespace

Thinking::Thinking(Minds& minds, PersonId id, Mind& mind, std::span<const Happening> happenings,
                   Scratch& scratch)
    : minds_(minds),
      world_(minds.world_),
      id_(id),
      mind_(mind),
      blueprint_(minds.blueprint_of(mind)),
      happenings_(happenings),
      scratch_(scratch),
      now_(world_.population.tick()),
      elapsed_(static_cast<float>(seconds_of(now_ - std::exchange(mind.thought_at, now_)))),
      body_(person().presence == agentlib::Presence::outdoors
                ? world_.population.people().body_of(id)
                : std::nullopt),
      position_(body_ ? Position{body_->position, body_->level}
                      : world_.population.position_of(id)) {}

Tick Thinking::think() {
  if (person().presence == agentlib::Presence::expected) return now_ + ticks_per_second;
  std::vector<agentlib::Letter> unread = hold_back_letters();
  sense();
  feel();
  read_letters();
  mind_.inbox = std::move(unread);
  let_demons_shriek();
  share_resources();
  for (const Allotment::Bid& bid : scratch_.allotment.bids()) {
    if (bid.demon != Allotment::outside && bid.performance > 0) act(bid.demon);
  }
  if (has_a_new_errand_ && mind_.walker != no_index) {
    const Boxed<Plan>& plan = mind_.demons[mind_.walker].plan;
    world_.legs.send(id_, plan ? plan->errand : Errand(), loudness_of(mind_.walker));
  }

  vote();
  note_moods();
  return next_due();
}

void Thinking::vote() {
  const Allotment::Bid* walker = scratch_.allotment.walker();
  if (mind_.claim.kind == Claim::Kind::takeover) return world_.population.sway(id_, 1, 0, {});
  std::vector<agentlib::Ballot> ballots;
  for (const Urge& urge : mind_.urges) {
    const Behaviour& behaviour = blueprint_.behaviours[urge.behaviour];
    if (body_ && !behaviour.has_a_plan() && behaviour.needs.empty())
      cast_ballot(urge.behaviour, urge.motivation, urge.source ? &*urge.source : nullptr, ballots);
  }
  for (const Allotment::Bid& bid : scratch_.allotment.bids()) {
    if (!body_ || bid.demon == Allotment::outside || bid.performance == 0) continue;
    const Demon& demon = blueprint_.demons[bid.demon];
    const Index behaviour = mind_.demons[bid.demon].behaviour;
    const Urge* urge = demon.is_an_urge ? urge_for(behaviour) : nullptr;
    const Signal* source = urge != nullptr && urge->source ? &*urge->source : nullptr;
    if (demon.signal && !scratch_.signals[demon.signal.index].empty())
      source = scratch_.signals[demon.signal.index].data();
    cast_ballot(behaviour, (urge != nullptr ? urge->motivation : bid.loudness) * bid.performance,
                source, ballots);
  }
  const float vigour =
      walker != nullptr ? walker->performance : scratch_.allotment.available()[legs];
  world_.population.sway(id_, std::max(vigour, least_vigour),
                         walker != nullptr ? walker->loudness : 0, std::move(ballots));
}

void Thinking::cast_ballot(Index index, float motivation, const Signal* source,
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
      return break_down(behaviour,
                        fmt::format("{}:1: prefer: {}", behaviour.script_file, error.what()));
    }
  }
  if (at == nullptr && needs_a_source(prefers.turn)) prefers = {.look = prefers.look};
  if (at == nullptr && needs_a_source(prefers.look)) prefers.look.reset();
  if (prefers.speed || prefers.turn || prefers.look)
    ballots.push_back({index, motivation, prefers, at != nullptr ? *at : Vec2{}});
}

void Thinking::note_moods() {
  std::uint64_t moods = 0;
  for (Index index = 0; index < mind_.attributes.size(); ++index) {
    if (!blueprint_.attributes[index].mood.empty())
      moods = 3 * moods + (mind_.attributes[index].is_pressing() ? 1 : 0);
  }
  if (std::exchange(mind_.moods, moods) != moods) world_.population.stir(id_);
}

Tick Thinking::next_due() const {
  constexpr Tick between_tries = 5 * ticks_per_second;
  if (is_unsettled_ || !mind_.inbox.empty()) return now_ + 1;
  Tick due = mind_.page.until;
  bool is_watchful = blueprint_.is_watchful;
  for (const DemonState& demon : mind_.demons) {
    if (demon.performance > 0 && demon.plan) due = std::min(due, demon.plan->due);
    // The mind is not notified when a crowd's plan ends, so it has to poll.
    if (demon.level > 0 && demon.performance == 0 && mind_.claim.kind == Claim::Kind::plan)
      due = std::min(due, now_ + std::max(between_tries, mind_.think_every));
    is_watchful = is_watchful || (!body_ && demon.performance > 0 && !demon.plan);
  }
  // Each mind has a different phase, which spreads the work evenly over the ticks.
  const Tick beat = now_ + mind_.think_every - (now_ + id_.value) % mind_.think_every;
  return std::max(is_watchful && !mind_.is_asleep() ? std::min(due, beat) : due, now_ + 1);
}

void Thinking::report(std::string_view type, std::string_view what, std::string_view why) {
  minds_.events_.push_back(
      {to_valid_utf8(type), agentlib::name_of(id_), to_valid_utf8(what), to_valid_utf8(why)});
}

// The stored cause omits the file's folder, since moving a scenario must not change a run's hash.
void Thinking::break_down(const Part& part, const std::string& why) {
  if (mind_.fault_of(part.script) != nullptr) return;
  mind_.faults.emplace_back(part.script,
                            to_valid_utf8(why.substr(why.rfind('/', why.find(": ")) + 1)));
  report("error", part.name, why);
  is_unsettled_ = true;
}

}  // namespace throng::mind
