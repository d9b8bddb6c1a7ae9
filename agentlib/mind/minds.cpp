#include "agentlib/mind/minds.h"

#include "agentlib/interaction/message_limits.h"
#include "agentlib/mind/think.h"
#include "base/name_lookup.h"
#include "base/sort_unique.h"
#include "base/stored_layout.h"

namespace throng::mind {
namespace {

constexpr Section mind_owners_section{"mind owners"};
constexpr Section mind_states_section{"mind states"};
constexpr Section mind_layout_section{.name = "layout of minds", .is_hashed = false};
constexpr Section minds_section{"minds"};

void validate_mind(const Mind& mind, const Blueprint& blueprint) {
  THRONG_ASSERT(mind.attributes.size() == blueprint.attributes.size());
  THRONG_ASSERT(mind.variables.size() == blueprint.variables.size());
  THRONG_ASSERT(mind.percepts.size() == blueprint.generators.size());
  THRONG_ASSERT(mind.demons.size() == blueprint.demons.size());
  THRONG_ASSERT(mind.legs_demon == no_index || mind.legs_demon < mind.demons.size());
  THRONG_ASSERT(mind.think_every > 0);
  for (const Urge& urge : mind.urges) {
    THRONG_ASSERT(urge.behaviour < blueprint.behaviours.size());
    for (const auto& [attribute, change] : urge.expects) {
      THRONG_ASSERT(attribute < mind.attributes.size() && std::isfinite(change));
    }
  }
  for (const DemonState& demon : mind.demons) {
    if (demon.behaviour == no_index && !demon.plan && demon.performance == 0) continue;
    THRONG_ASSERT(demon.behaviour < blueprint.behaviours.size());
    const Behaviour& behaviour = blueprint.behaviours[demon.behaviour];
    THRONG_ASSERT(!demon.plan || behaviour.follows_schedule ||
                  demon.plan->state < behaviour.states.size());
  }
}

}  // namespace

bool Minds::assign(PersonId person, BlueprintId id) {
  Mind* old = edit(person);
  if (old != nullptr ? old->blueprint == id && old->faults.empty() : !id) return false;

  context_.mailboxes.mark_dirty(person);
  if (old != nullptr) {
    if (old->legs_demon != no_index) context_.locomotion.release(person);
    context_.commands.add(person, agentlib::SetSteeringBias{});
    retained_[person] = {std::move(old->social_role), std::move(old->inventory), old->schedule};
    minds_.take(person);
  }
  if (!id) return false;
  Mind mind = create_mind(person, id);
  if (auto kept = retained_.extract(person)) {
    kept.mapped().inventory.merge(mind.inventory);
    std::tie(mind.social_role, mind.inventory, mind.schedule) =
        RetainedState::fields(kept.mapped());
  }
  minds_.put(person, std::move(mind));
  wake(person);
  return true;
}

Mind Minds::create_mind(PersonId person, BlueprintId id) const {
  Mind mind{.blueprint = id, .last_turn_at = context_.population.tick()};
  const Blueprint& blueprint = library_.blueprints()[id];
  Random random(context_.seed, person.value, 0, "attributes");
  for (const AttributeKind& kind : blueprint.attributes) {
    Attribute& attribute = mind.attributes.emplace_back(kind.defaults);
    attribute.value = kind.clamp_to_range(attribute.value + random.uniform(-1, 1) * kind.spread);
  }
  std::ranges::transform(blueprint.variables, std::back_inserter(mind.variables),
                         &Blueprint::Variable::initial);
  mind.percepts.resize(blueprint.generators.size());
  mind.demons.resize(blueprint.demons.size());
  mind.inventory = blueprint.goods;
  mind.think_every = blueprint.think_every;
  return mind;
}

void Minds::set_social_role(PersonId person, SocialRole social_role) {
  if (Mind* mind = edit(person)) mind->social_role = std::move(social_role);
}

void Minds::set_schedule(PersonId person, const agentlib::Schedule& schedule) {
  if (find(person) == nullptr) return;
  const auto id = ScheduleId::at(std::ranges::find(schedules_, schedule) - schedules_.begin());
  if (!schedules_.contains(id)) schedules_.add(schedule);
  assign_schedule(person, id);
}

void Minds::assign_schedule(PersonId person, ScheduleId schedule) {
  Mind* mind = edit(person);
  if (mind == nullptr || std::exchange(mind->schedule, schedule) == schedule) return;
  mind->schedule_state = {.until = 0};
  wake(person);
}

void Minds::set_think_every(PersonId person, Tick ticks) {
  Mind* mind = edit(person);
  if (mind != nullptr && std::exchange(mind->think_every, ticks) != ticks) wake(person);
}

void Minds::adjust(PersonId person, const Adjustment& adjustment) {
  constexpr float max_value = 1e6;
  Mind* mind = edit(person);
  const Index index =
      mind != nullptr ? blueprint_of(*mind).attribute_at.at(adjustment.attribute) : no_index;
  if (index == no_index) return;
  Attribute& attribute = mind->attributes[index];
  float& number =
      *std::array{&attribute.value, &attribute.optimum, &attribute.tolerance, &attribute.weight}.at(
          static_cast<std::size_t>(adjustment.aspect));
  number = adjustment.number + (adjustment.is_relative ? number : 0);
  number = adjustment.aspect <= Adjustment::Aspect::optimum
               ? blueprint_of(*mind).attributes[index].clamp_to_range(number)
               : std::clamp(number, 0.0F, max_value);
  wake(person);
}

void Minds::set_mood(PersonId person, std::string_view mood, bool holds) {
  Mind* mind = edit(person);
  for (Index index = 0; mind != nullptr && index < mind->attributes.size(); ++index) {
    const AttributeKind& kind = blueprint_of(*mind).attributes[index];
    Attribute& attribute = mind->attributes[index];
    if (kind.mood != mood || attribute.is_pressing() == holds) continue;
    const float worst =
        kind.most - attribute.optimum >= attribute.optimum - kind.least ? kind.most : kind.least;
    attribute.value = holds ? worst : attribute.optimum;
    wake(person);
  }
}

void Minds::wake(PersonId person) {
  if (Mind* mind = edit(person); mind != nullptr && mind->due > context_.population.tick())
    wake_at(person, *mind, context_.population.tick());
}

void Minds::wake_at(PersonId person, Mind& mind, Tick tick) {
  if (std::exchange(mind.due, tick) == tick || tick == never) return;
  wake_queue_[tick].push_back(person);
  ++wake_queue_size_;
}

void Minds::rebuild_wake_queue() {
  wake_queue_.clear();
  wake_queue_size_ = 0;
  for (const PersonId person : minds_.ids()) {
    Mind& mind = minds_[person];
    wake_at(person, mind, std::exchange(mind.due, never));
  }
}

void Minds::finish_errand(PersonId person, bool has_succeeded, PlaceId place) {
  Mind* mind = edit(person);
  if (mind == nullptr || mind->legs_demon == no_index || !mind->demons[mind->legs_demon].plan)
    return;
  BehaviourPlan& plan = *mind->demons[mind->legs_demon].plan;
  Errand& errand = plan.errand;
  if (has_succeeded && errand.pose != agentlib::Pose::standing)
    context_.locomotion.set_pose(person, errand.pose);
  // If several places matched, the errand now refers to the one that was reached.
  if (has_succeeded && place) errand.place = place;
  if (!has_succeeded || errand.kind != Errand::Kind::go) errand = {};
  if (plan.wait != BehaviourPlan::Wait::errand) return;
  plan.answer = has_succeeded;
  plan.due = 0;
  wake(person);
}

void Minds::forget(std::span<const PersonId> people) {
  for (const PersonId person : people) {
    minds_.erase(person);
    retained_.erase(person);
  }
  if (schedules_.size() == 0) return;
  Table<ScheduleId, agentlib::Schedule> old = std::exchange(schedules_, {});
  Table<ScheduleId, ScheduleId> new_ids;
  new_ids.resize(old.size());
  const auto keep = [&](ScheduleId& id) {
    if (!id) return;
    if (!new_ids[id]) new_ids[id] = schedules_.add(std::move(old[id]));
    id = new_ids[id];
  };
  for (const PersonId person : minds_.ids()) {
    keep(minds_[person].schedule);
  }
  for (auto& [person, state] : retained_) {
    keep(state.schedule);
  }
}

std::set<BlueprintId> Minds::blueprints_in_use() const {
  std::set<BlueprintId> used;
  for (const PersonId person : minds_.ids()) {
    used.insert(minds_[person].blueprint);
  }
  return used;
}

Library Minds::reload(std::vector<SourceFile> files) {
  Library former = std::exchange(library_, Library(files));
  reloaded_files_ = std::move(files);
  script_allowances_.clear();
  for (const PersonId person : minds_.ids()) {
    Mind old = std::move(minds_[person]);
    const Blueprint& old_blueprint = former.blueprints()[old.blueprint];
    Mind& migrated = minds_[person] =
        create_mind(person, library_.blueprint_named(old_blueprint.name));
    migrate_mind(old, old_blueprint, migrated, blueprint_of(migrated), library_.sandbox());
    if (old.legs_demon != no_index && migrated.legs_demon == no_index)
      context_.locomotion.release(person);
    // The ballots refer to behaviours by index, so they are no longer valid.
    context_.commands.add(person, agentlib::SetSteeringBias{});
    wake(person);
  }
  return former;
}

void Minds::deliver_messages() {
  constexpr std::size_t max_inbox = 100;
  const agentlib::MessageQueue::Entries queue =
      std::exchange(context_.mailboxes.message_queue.for_people, {});
  agentlib::DeliveryLimit limit;
  for (const auto& [message, recipients] : queue) {
    if (!limit.admits(message)) continue;
    std::vector<PersonId> receivers = recipients.people;
    const auto add = [&](PersonId id, Vec2) { receivers.push_back(id); };
    if (recipients.range == infinity) {
      receivers = minds_.ids();
    } else if (recipients.range) {
      context_.population.people().for_each_within({recipients.centre, *recipients.range},
                                                   recipients.z, add);
    }
    for (const PersonId person : receivers) {
      Mind* mind = edit(person);
      if (mind == nullptr || person == message.person || mind->inbox.size() == max_inbox) continue;
      mind->inbox.push_back(message);
      wake(person);
    }
    limit.count(message, receivers.size());
  }
  if (limit.dropped() > 0) events_.push_back({"error", "minds", "messages", limit.explanation()});
}

std::vector<PersonId> Minds::take_due() {
  const Tick now = context_.population.tick();
  // The stale entries of a mind that sleeps for days would otherwise stay that long.
  constexpr std::size_t max_entries_per_mind = 4;
  if (wake_queue_size_ > max_entries_per_mind * minds_.size()) rebuild_wake_queue();
  std::vector<PersonId> due;
  while (!wake_queue_.empty() && wake_queue_.begin()->first <= now) {
    const auto entry = wake_queue_.extract(wake_queue_.begin());
    wake_queue_size_ -= entry.mapped().size();
    std::ranges::copy_if(entry.mapped(), std::back_inserter(due), [&](PersonId person) {
      return minds_.contains(person) && minds_[person].due <= now;
    });
  }
  sort_unique(due);
  return due;
}

// Fetches the remote people who are due, and their neighbours, in a few messages.
void Minds::fetch_for(std::span<const PersonId> due) const {
  const agentlib::AgentDirectory& people = context_.population.people();
  if (!people.is_distributed()) return;
  people.fetch(due);
  std::vector<agentlib::Circle> circles;
  for (const PersonId person : due) {
    for (const Generator& generator : blueprint_of(minds_[person]).generators) {
      if (generator.sense == Generator::Sense::people && people.body_of(person))
        circles.push_back({people.body_of(person)->position, generator.range});
    }
  }
  people.fetch_bodies(circles);
}

void Minds::advance(std::span<const ActiveEvent> active_events) {
  deliver_messages();
  const std::vector<PersonId> due = take_due();
  if (due.empty()) return;
  fetch_for(due);
  TurnScratch scratch;
  for (const PersonId person : due) {
    if (context_.population.people()[person].presence == agentlib::Presence::gone) {
      minds_.take(person);
      continue;
    }
    Mind& mind = minds_[person];
    // This keeps the mind's own actions from waking it again.
    mind.due = 0;
    MindTurn turn{*this, context_, events_, script_allowances_, scratch, person, mind};
    wake_at(person, mind, think(turn, active_events));
  }
  turn_count_ += due.size();
}

bool Minds::senses(PersonId person, const std::string& event) const {
  const Mind* mind = find(person);
  return mind != nullptr &&
         std::ranges::any_of(blueprint_of(*mind).generators, [&](const Generator& generator) {
           return generator.sense == Generator::Sense::events && generator.what == event;
         });
}

agentlib::ScheduleEvaluator Minds::schedule_evaluator_of(PersonId person) const {
  const Mind& mind = minds_[person];
  return {schedule_of(mind),
          context_.seed,
          person,
          context_.population.people()[person].group,
          context_.start,
          !mind.social_role.places.empty(),
          [this, &mind](const agentlib::Appointment& entry) {
            return errand_for(mind, entry, 0).has_value();
          }};
}

std::optional<Errand> Minds::errand_for(const Mind& mind, const agentlib::Appointment& appointment,
                                        std::uint32_t place_draw) const {
  if (!appointment.object.empty()) return Errand{Errand::Kind::use, appointment.object};
  std::vector<Errand> choices;
  for (const std::string& name : appointment.places) {
    const PlaceId own = mind.social_role.place_named(fold(name));
    if (!own && context_.atlas.place_names().find(name).empty()) continue;
    choices.push_back({.kind = Errand::Kind::go,
                       .what = own ? "" : name,
                       .place = own,
                       .is_shared = appointment.is_together,
                       .pose = appointment.pose});
  }
  if (choices.empty()) return std::nullopt;
  const auto is_after_hours = [&](const Errand& choice) {
    return !choice.place &&
           std::ranges::all_of(context_.atlas.place_names().find(choice.what), [&](PlaceId id) {
             return context_.atlas.after_hours(id) != nullptr;
           });
  };
  if (!std::ranges::all_of(choices, is_after_hours)) std::erase_if(choices, is_after_hours);
  return choices[place_draw % choices.size()];
}

PlaceId Minds::scheduled_place(PersonId person) const {
  const agentlib::ScheduleEvaluator evaluator = schedule_evaluator_of(person);
  const auto now = evaluator.state_at(context_.population.tick());
  if (!now.appointment) return {};
  const auto errand =
      errand_for(minds_[person], evaluator.schedule[*now.appointment], now.place_draw);
  return errand ? errand->place : PlaceId();
}

std::string Minds::appointment_of(PersonId person) const {
  const Mind& mind = minds_[person];
  if (!mind.schedule_state.appointment) return "";
  const agentlib::Appointment& entry = schedule_of(mind)[*mind.schedule_state.appointment];
  const std::optional<Errand> errand = errand_for(mind, entry, mind.schedule_state.place_draw);
  const auto own = std::ranges::find_if(entry.places, [&](const std::string& name) {
    return errand && errand->place && mind.social_role.place_named(fold(name)) == errand->place;
  });
  const std::string place = own != entry.places.end() ? *own : (errand ? errand->what : "nowhere");
  return fmt::format("{} {}", format_time_of_day(entry.at).substr(0, 5), place);
}

std::string_view Minds::thought_of(const Mind& mind) const {
  const Blueprint& blueprint = blueprint_of(mind);
  std::pair<float, std::string_view> best{0, ""};
  const auto consider = [&](float weight, std::string_view thought) {
    if (!thought.empty() && weight > best.first) best = {weight, thought};
  };
  for (Index index = 0; index < mind.demons.size(); ++index) {
    const DemonState& demon = mind.demons[index];
    if (demon.performance == 0) continue;
    const bool has_its_own = demon.plan && !demon.plan->thought.empty();
    consider(demon.level * blueprint.demons[index].loudness,
             has_its_own ? demon.plan->thought : blueprint.behaviours[demon.behaviour].thought);
  }
  if (best.first > 0) return best.second;
  for (const Urge& urge : mind.urges) {
    const Behaviour& behaviour = blueprint.behaviours[urge.behaviour];
    if (!behaviour.has_plan() && behaviour.needs.empty())
      consider(urge.motivation, behaviour.thought);
  }
  return best.second;
}

void Minds::validate() const {
  std::set<std::pair<Tick, PersonId>> queued;
  for (const auto& [tick, people] : wake_queue_) {
    for (const PersonId person : people) {
      queued.emplace(tick, person);
    }
  }
  for (const PersonId person : minds_.ids()) {
    const Mind& mind = minds_[person];
    validate_mind(mind, blueprint_of(mind));
    THRONG_ASSERT(context_.population.people().contains(person) && !retained_.contains(person));
    THRONG_ASSERT(mind.due == never || queued.contains({mind.due, person}));
    const std::size_t appointments = schedule_of(mind).size();
    THRONG_ASSERT(!mind.schedule_state.appointment ||
                  *mind.schedule_state.appointment < appointments);
  }
}

void Minds::save(StateWriter& state) const {
  state.write(minds_section, *this);
  state.write(mind_layout_section, library_.layout());
  const std::vector<PersonId> people = minds_.ids();
  state.write(mind_owners_section, people);
  state.write_list<Mind>(mind_states_section, people.size(), [&](const auto& add) {
    for (const PersonId person : people) {
      add(minds_[person]);
    }
  });
}

void Minds::restore(StateReader& state) {
  state.read(minds_section, *this);
  if (!reloaded_files_.empty()) library_ = Library(reloaded_files_);
  require_layout(state, mind_layout_section, library_.layout());
  const auto people = state.read<std::vector<PersonId>>(mind_owners_section);
  state.read_list<Mind>(mind_states_section, [&](Mind mind) {
    if (minds_.size() == people.size()) throw InputError("a stored mind belongs to nobody");
    const PersonId person = people[minds_.size()];
    for (DemonState& demon : mind.demons) {
      if (demon.plan)
        demon.plan->coroutine.rebind(library_.sandbox(), demon.plan->coroutine.script());
    }
    minds_.put(person, std::move(mind));
  });
  rebuild_wake_queue();
}

}  // namespace throng::mind
