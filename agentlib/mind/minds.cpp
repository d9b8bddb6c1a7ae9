#include "agentlib/mind/minds.h"

#include "agentlib/drop_repeats.h"
#include "agentlib/mind/thinking.h"
#include "base/names.h"

namespace throng::mind {

bool Minds::give(PersonId person, BlueprintId id) {
  Mind* old = edit(person);
  if (old != nullptr ? old->blueprint == id && old->faults.empty() : !id) return false;

  world_.population.stir(person);
  if (old != nullptr) {
    if (old->walker != no_index) world_.legs.let_go(person);
    world_.population.sway(person, 1, 0, {});
    belongings_[person] = {std::move(old->station), std::move(old->purse), old->schedule};
    minds_.take(person);
  }
  if (!id) return false;
  Mind mind = newborn(person, id);
  if (auto kept = belongings_.extract(person)) {
    kept.mapped().purse.merge(mind.purse);
    std::tie(mind.station, mind.purse, mind.schedule) = Belongings::fields(kept.mapped());
  }
  minds_.put(person, std::move(mind));
  nudge(person);
  return true;
}

Mind Minds::newborn(PersonId person, BlueprintId id) const {
  Mind mind{.blueprint = id, .thought_at = world_.population.tick()};
  const Blueprint& blueprint = library_.blueprints()[id];
  Random random(world_.seed, person.value, 0, "attributes");
  for (const AttributeKind& kind : blueprint.attributes) {
    Attribute& attribute = mind.attributes.emplace_back(kind.usual);
    attribute.value = kind.held_to_range(attribute.value + random.uniform(-1, 1) * kind.spread);
  }
  std::ranges::transform(blueprint.variables, std::back_inserter(mind.variables),
                         &Blueprint::Variable::initial);
  mind.percepts.resize(blueprint.generators.size());
  mind.demons.resize(blueprint.demons.size());
  mind.purse = blueprint.goods;
  mind.think_every = blueprint.think_every;
  return mind;
}

void Minds::set_station(PersonId person, Station station) {
  if (Mind* mind = edit(person)) mind->station = std::move(station);
}

void Minds::set_schedule(PersonId person, const agentlib::Schedule& schedule) {
  if (find(person) == nullptr) return;
  const auto id = ScheduleId::at(std::ranges::find(schedules_, schedule) - schedules_.begin());
  if (!schedules_.contains(id)) schedules_.add(schedule);
  keep_to(person, id);
}

void Minds::drop_schedule(PersonId person) {
  keep_to(person, {});
}

void Minds::keep_to(PersonId person, ScheduleId schedule) {
  Mind* mind = edit(person);
  if (mind == nullptr || std::exchange(mind->schedule, schedule) == schedule) return;
  mind->page = {.until = 0};
  nudge(person);
}

void Minds::set_think_every(PersonId person, Tick ticks) {
  Mind* mind = edit(person);
  if (mind != nullptr && std::exchange(mind->think_every, ticks) != ticks) nudge(person);
}

void Minds::adjust(PersonId person, const Adjustment& adjustment) {
  constexpr float largest = 1e6;
  Mind* mind = edit(person);
  const Index index =
      mind != nullptr ? blueprint_of(*mind).attribute_at[adjustment.attribute] : no_index;
  if (index == no_index) return;
  Attribute& attribute = mind->attributes[index];
  float& number =
      *std::array{&attribute.value, &attribute.optimum, &attribute.tolerance, &attribute.weight}.at(
          static_cast<std::size_t>(adjustment.aspect));
  number = adjustment.number + (adjustment.is_relative ? number : 0);
  number = adjustment.aspect <= Adjustment::Aspect::optimum
               ? blueprint_of(*mind).attributes[index].held_to_range(number)
               : std::clamp(number, 0.0F, largest);
  nudge(person);
}

void Minds::feel(PersonId person, std::string_view mood, bool holds) {
  Mind* mind = edit(person);
  for (Index index = 0; mind != nullptr && index < mind->attributes.size(); ++index) {
    const AttributeKind& kind = blueprint_of(*mind).attributes[index];
    Attribute& attribute = mind->attributes[index];
    if (kind.mood != mood || attribute.is_pressing() == holds) continue;
    const float worst =
        kind.most - attribute.optimum >= attribute.optimum - kind.least ? kind.most : kind.least;
    attribute.value = holds ? worst : attribute.optimum;
    nudge(person);
  }
}

void Minds::nudge(PersonId person) {
  if (Mind* mind = edit(person); mind != nullptr && mind->due > world_.population.tick())
    wake_at(person, *mind, world_.population.tick());
}

void Minds::wake_at(PersonId person, Mind& mind, Tick tick) {
  if (std::exchange(mind.due, tick) != tick && tick != never) agenda_[tick].push_back(person);
}

void Minds::note_outcome(PersonId person, bool has_succeeded, PlaceId place) {
  Mind* mind = edit(person);
  if (mind == nullptr || mind->walker == no_index || !mind->demons[mind->walker].plan) return;
  Plan& plan = *mind->demons[mind->walker].plan;
  Errand& errand = plan.errand;
  if (has_succeeded && errand.pose != agentlib::Pose::standing)
    world_.population.strike(person, errand.pose);
  // If several places matched, the errand now refers to the one that was reached.
  if (has_succeeded && place) errand.place = place;
  if (!has_succeeded || errand.kind != Errand::Kind::go) errand = {};
  if (plan.wait != Plan::Wait::errand) return;
  plan.answer = has_succeeded;
  plan.due = 0;
  nudge(person);
}

// Deliveries are capped, since a crowd in which everybody broadcasts would take quadratic time.
void Minds::deliver_the_post() {
  constexpr std::size_t most_deliveries = 2'000'000;
  const agentlib::Post::Bag bag = std::exchange(world_.population.post().for_people, {});
  std::size_t deliveries = 0;
  for (std::size_t index = 0; index < bag.size(); ++index) {
    if (deliveries >= most_deliveries) {
      events_.push_back({"error", "minds", "messages",
                         fmt::format("{} were dropped, since at most {} can be delivered in a tick",
                                     bag.size() - index, most_deliveries)});
      return;
    }
    deliveries += deliver(bag[index].first, bag[index].second);
  }
}

std::size_t Minds::deliver(const agentlib::Letter& letter, const agentlib::Audience& audience) {
  constexpr std::size_t fullest_inbox = 100;
  std::vector<PersonId> receivers = audience.people;
  if (audience.range == infinity) {
    receivers = minds_.ids();
  } else if (audience.range) {
    world_.population.people().for_each_within({audience.centre, *audience.range}, audience.z,
                                               [&](PersonId id, Vec2) { receivers.push_back(id); });
  }
  for (const PersonId person : receivers) {
    Mind* mind = edit(person);
    if (mind == nullptr || person == letter.person || mind->inbox.size() == fullest_inbox) continue;
    mind->inbox.push_back(letter);
    nudge(person);
  }
  return receivers.size();
}

std::vector<PersonId> Minds::take_those_due() {
  const Tick now = world_.population.tick();
  std::vector<PersonId> due;
  while (!agenda_.empty() && agenda_.begin()->first <= now) {
    const auto entry = agenda_.extract(agenda_.begin());
    std::ranges::copy_if(entry.mapped(), std::back_inserter(due), [&](PersonId person) {
      return minds_.contains(person) && minds_[person].due <= now;
    });
  }
  agentlib::drop_repeats(due);
  return due;
}

// Fetches the remote people who are due, and their neighbours, in a few messages.
void Minds::fetch_for(std::span<const PersonId> due) const {
  const agentlib::People& people = world_.population.people();
  if (!people.is_spread()) return;
  people.fetch(due);
  std::vector<agentlib::Circle> circles;
  for (const PersonId person : due) {
    for (const Generator& generator : blueprint_of(minds_[person]).generators) {
      if (generator.sense == Generator::Sense::people && people.body_of(person))
        circles.push_back({people.body_of(person)->position, generator.range});
    }
  }
  people.survey(circles);
}

void Minds::advance(std::span<const Happening> happenings) {
  deliver_the_post();
  const std::vector<PersonId> due = take_those_due();
  if (due.empty()) return;
  fetch_for(due);
  Thinking::Scratch scratch;
  for (const PersonId person : due) {
    if (world_.population.people()[person].presence == agentlib::Presence::gone) {
      minds_.take(person);
      continue;
    }
    Mind& mind = minds_[person];
    // This keeps the mind's own actions from waking it again.
    mind.due = 0;
    wake_at(person, mind, Thinking(*this, person, mind, happenings, scratch).think());
  }
  thoughts_ += due.size();
}

bool Minds::senses(PersonId person, const std::string& event) const {
  const Mind* mind = find(person);
  return mind != nullptr &&
         std::ranges::any_of(blueprint_of(*mind).generators, [&](const Generator& generator) {
           return generator.sense == Generator::Sense::events && generator.what == event;
         });
}

agentlib::Diary Minds::diary_of(PersonId person, const Mind& mind) const {
  return {mind.schedule ? schedules_[mind.schedule] : blueprint_of(mind).schedule,
          world_.seed,
          person,
          world_.population.people()[person].group,
          world_.start,
          !mind.station.places.empty(),
          [this, &mind](const agentlib::Appointment& entry) {
            return errand_for(mind, entry, 0).has_value();
          }};
}

std::optional<Errand> Minds::errand_for(const Mind& mind, const agentlib::Appointment& appointment,
                                        std::uint32_t lot) const {
  if (!appointment.object.empty()) return Errand{Errand::Kind::use, appointment.object};
  std::vector<Errand> choices;
  for (const std::string& name : appointment.places) {
    const PlaceId own = mind.station.place_called(fold(name));
    if (!own && world_.atlas.place_names().find(name).empty()) continue;
    choices.push_back({.kind = Errand::Kind::go,
                       .what = own ? "" : name,
                       .place = own,
                       .is_shared = appointment.is_together,
                       .pose = appointment.pose});
  }
  if (choices.empty()) return std::nullopt;
  return choices[lot % choices.size()];
}

PlaceId Minds::place_due(PersonId person) const {
  const agentlib::Diary diary = diary_of(person, minds_[person]);
  const agentlib::Diary::Page page = diary.page_at(world_.population.tick());
  if (!page.appointment) return {};
  const auto errand = errand_for(minds_[person], diary.schedule[*page.appointment], page.lot);
  return errand ? errand->place : PlaceId();
}

std::string Minds::appointment_of(PersonId person) const {
  const Mind& mind = minds_[person];
  if (!mind.page.appointment) return "";
  const agentlib::Appointment& entry = diary_of(person, mind).schedule[*mind.page.appointment];
  const std::optional<Errand> errand = errand_for(mind, entry, mind.page.lot);
  const auto own = std::ranges::find_if(entry.places, [&](const std::string& name) {
    return errand && errand->place && mind.station.place_called(fold(name)) == errand->place;
  });
  return fmt::format("{} {}", format_time_of_day(entry.at).substr(0, 5),
                     own != entry.places.end() ? *own
                     : errand                  ? errand->what
                                               : "nowhere");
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
    if (!behaviour.has_a_plan() && behaviour.needs.empty())
      consider(urge.motivation, behaviour.thought);
  }
  return best.second;
}

void Minds::save(ArchiveWriter& archive) const {
  archive.begin_part("minds");
  archive.write(revision_);
  archive.write(schedules_);
  archive.write(belongings_);
  std::vector<PersonId> people = minds_.ids();
  std::ranges::sort(people);
  archive.write(people);
  for (const PersonId person : people) {
    archive.write(minds_[person]);
  }
}

void Minds::restore(ArchiveReader& archive) {
  archive.read(revision_);
  if (!revision_.empty()) library_ = Library(revision_);
  archive.read(schedules_);
  archive.read(belongings_);
  for (const PersonId person : archive.next<std::vector<PersonId>>()) {
    auto mind = archive.next<Mind>();
    if (!library_.blueprints().contains(mind.blueprint) ||
        mind.attributes.size() != blueprint_of(mind).attributes.size() ||
        mind.demons.size() != blueprint_of(mind).demons.size())
      throw InputError("the stored mind of {} does not fit its blueprint",
                       agentlib::name_of(person));
    if (mind.due != never) agenda_[mind.due].push_back(person);
    minds_.put(person, std::move(mind));
  }
}

}  // namespace throng::mind
