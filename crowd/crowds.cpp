#include "crowd/crowds.h"

#include "base/bytes.h"
#include "base/sections.h"
#include "base/text.h"
#include "city/model/routes/profile.h"
#include "crowd/mind_files.h"

namespace throng::crowd {
namespace {

constexpr Section subscribed_events_section{"subscribed events"};

constexpr Section crowds_section{"crowds"};

/// Further route requests wait for a later tick, so that a large order cannot stall the run.
constexpr std::size_t routes_per_tick = 300;

agentlib::Clip clip_from(const proto::ClipSpec& spec) {
  agentlib::Clip clip{spec.name(), spec.loops()};
  for (const proto::ClipSpec::Key& key : spec.keys()) {
    clip.keys.at(key.channel()).push_back({key.seconds(), {key.x(), key.y(), key.z()}});
  }
  return clip;
}

traffic::Demand demand_of(const proto::RunSpec& run) {
  traffic::Demand demand{run.cars(), run.bicycles(), !run.without_buses(),
                         {},         run.seed(),     run.start()};
  if (!run.timetable().empty())
    demand.timetable = from_blob<city::Timetable>(timetable_blob, decompress(run.timetable()));
  return demand;
}

}  // namespace

Crowds::Crowds(const proto::RunSpec& run, const city::Atlas& atlas,
               agentlib::Population& population, agentlib::ObjectQueries& object_queries)
    : run_(run),
      traffic_(demand_of(run), atlas, population, object_queries),
      context_{atlas, population, object_queries, minds_, traffic_, run.seed()},
      minds_({atlas, population, object_queries, locomotion_, run.seed(), run.start()},
             mind_files_in(run)) {
  subscribe_to_mind_events();
  subscribe_to(run.heeded_events());
  for (const proto::ClipSpec& clip : run.clips()) {
    population.clips().add(clip_from(clip));
  }
  for (const auto& [name, weights] : city::stock_profiles()) {
    context_.profiles.insert(name);
  }
  for (const proto::ProfileSpec& profile : run.profiles()) {
    context_.profiles.insert(fold(profile.name()));
  }
}

void Crowds::subscribe_to_mind_events() {
  std::set<std::string> sensed = minds_.library().events();
  // Everybody reacts to an alarm anyway, and OrderReader checks alarms separately.
  sensed.erase("alarm");
  subscribe_to(sensed);
}

void Crowds::advance(std::span<const agentlib::Notice> notices) {
  executor_.end_set_up();
  for (const agentlib::Notice& notice : notices) {
    executor_.handle_notice(notice);
  }
  admit_due_groups();
  executor_.fire_timers();
  while (std::cmp_less(orders_done_, run_.orders_size()) &&
         run_.orders(static_cast<int>(orders_done_)).at() <= context_.now()) {
    execute(run_.orders(static_cast<int>(orders_done_++)).order());
  }
  add_inhabitants();
  incidents_.advance();
  arbitrate();
  advance_minds();
  executor_.send_route_requests(routes_per_tick);
}

void Crowds::advance_traffic() {
  traffic_.advance();
  handle_traffic_events();
}

void Crowds::handle_traffic_events() {
  constexpr float stop_event_radius = 20;
  traffic::TrafficOutbox traffic_outbox = traffic_.take_outbox();
  for (auto& [type, who, what, why] : traffic_outbox.events) {
    context_.outbox.events.push_back(
        {std::move(type), std::move(who), std::move(what), std::move(why)});
  }
  for (const auto& [stop, point, has_begun] : traffic_outbox.stop_calls) {
    const std::string name = fold("bus at " + stop);
    // Starting an event scans all people, so skip events that no rule or reaction uses.
    if (!has_begun) {
      incidents_.end(name);
    } else if (context_.subscribed_events.contains(name) ||
               context_.roster.events_reacted_to().contains(name)) {
      incidents_.start({name, point, stop_event_radius});
    }
  }
  for (const PartyId party : traffic_outbox.boarded) {
    executor_.on_boarded(party);
  }
  for (const PartyId party : traffic_outbox.alighted) {
    executor_.on_alighted(party);
  }
}

void Crowds::advance_minds() {
  minds_.advance(incidents_.active_events());
  for (auto& [type, who, what, why] : minds_.take_events()) {
    context_.outbox.events.push_back(
        {std::move(type), std::move(who), std::move(what), std::move(why)});
  }
  arbitrate();
}

void Crowds::activate(std::span<const Spawner::SpawnedGroup> spawned) {
  for (const auto& [id, due] : spawned) {
    Group& group = context_.roster.groups()[id];
    group.expected_at = due > context_.now() ? due : 0;
    if (group.is_expected()) pending_entries_.emplace(due, id);
    const Plan* plan = context_.roster.setting(&BehaviourSettings::plan, id);
    group.routine_run = executor_.add(id, {}, Motive::routine, plan != nullptr ? *plan : Plan{});
    const auto& guidance =
        group.crowd ? context_.roster.crowds()[group.crowd].guidance : std::nullopt;
    group.is_guided = guidance.has_value();
    if (guidance) group.order_run = executor_.add(id, {}, Motive::order, *guidance);
    for (const PersonId member : group.members) {
      activate(member);
    }
  }
}

void Crowds::activate(PersonId person) {
  const Group& group = context_.roster.groups()[context_.person(person).group];
  if (!group.is_expected()) context_.population.request_spawn(person);
  apply_settings(person);
  if (group.is_guided) {
    context_.population.arbiter().bid(person, concern_of(group.order_run), loudness::order);
  }
  executor_.assign(person, group.is_guided ? group.order_run : group.routine_run);
}

void Crowds::admit_due_groups() {
  while (!pending_entries_.empty() && pending_entries_.begin()->first <= context_.now()) {
    Group& group =
        context_.roster.groups()[pending_entries_.extract(pending_entries_.begin()).value().second];
    group.expected_at = 0;
    for (const PersonId member : group.members) {
      context_.population.request_spawn(member);
      executor_.on_entered_world(member);
      minds_.wake(member);
    }
  }
}

void Crowds::arbitrate() {
  for (const agentlib::Arbiter::Handover& handover : context_.population.arbiter().resolve()) {
    reassign(handover.person);
    if (executor_[context_.person(handover.person).party].motive != Motive::mind)
      minds_.wake(handover.person);
  }
}

void Crowds::reassign(PersonId person) {
  const agentlib::Concern holder = context_.population.arbiter().holder_of(person);
  switch (holder.owner) {
    case agentlib::Concern::Owner::nobody:
      return executor_.assign(person,
                              context_.roster.groups()[context_.person(person).group].routine_run);
    case agentlib::Concern::Owner::crowd: return executor_.assign(person, {holder.number});
  }
}

std::vector<PartyId> Crowds::plan_runs_of(PersonId person, Motive motive) const {
  std::vector<PartyId> found;
  for (const agentlib::Demon& demon : context_.population.arbiter().demons_of(person)) {
    const PartyId id{demon.concern.number};
    if (demon.concern == concern_of(id) && executor_[id].motive == motive) found.push_back(id);
  }
  return found;
}

void Crowds::save(StateWriter& state) const {
  context_.roster.save(state);
  executor_.save(state);
  state.write(crowds_section, *this);
  state.write(subscribed_events_section, context_.subscribed_events);
  minds_.save(state);
  traffic_.save(state);
}

void Crowds::restore(StateReader& state) {
  context_.roster.restore(state);
  executor_.restore(state);
  state.read(crowds_section, *this);
  subscribe_to(state.read<std::set<std::string>>(subscribed_events_section));
  minds_.restore(state);
  traffic_.restore(state);
}

}  // namespace throng::crowd
