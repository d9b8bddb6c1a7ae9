#include "crowd/crowds.h"

#include "base/bytes.h"
#include "base/text.h"
#include "city/model/profile.h"
#include "crowd/mind_files.h"

namespace throng::crowd {
namespace {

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
    demand.timetable = from_bytes<city::Timetable>(decompress(run.timetable()));
  return demand;
}

}  // namespace

Crowds::Crowds(const proto::RunSpec& run, const city::Atlas& atlas,
               agentlib::Population& population, agentlib::Usables& usables)
    : run_(run),
      traffic_(demand_of(run), atlas, population, usables),
      stage_{atlas, population, usables, minds_, traffic_, run.seed()},
      minds_({atlas, population, usables, wills_, run.seed(), run.start()}, mind_files_in(run)) {
  heed_what_minds_sense();
  heed(run.heeded_events());
  for (const proto::ClipSpec& clip : run.clips()) {
    population.clips().add(clip_from(clip));
  }
  for (const auto& [name, weights] : city::stock_profiles()) {
    stage_.profiles.insert(name);
  }
  for (const proto::ProfileSpec& profile : run.profiles()) {
    stage_.profiles.insert(fold(profile.name()));
  }
}

void Crowds::heed_what_minds_sense() {
  std::set<std::string> sensed = minds_.library().events();
  // Everybody reacts to an alarm anyway, and OrderReader checks alarms separately.
  sensed.erase("alarm");
  heed(sensed);
}

void Crowds::advance(std::span<const agentlib::Notice> notices) {
  pursuits_.end_set_up();
  for (const agentlib::Notice& notice : notices) {
    pursuits_.take_notice(notice);
  }
  admit_those_due();
  pursuits_.keep_appointments();
  while (std::cmp_less(orders_done_, run_.orders_size()) &&
         run_.orders(static_cast<int>(orders_done_)).at() <= stage_.now()) {
    carry_out(run_.orders(static_cast<int>(orders_done_++)).order());
  }
  add_inhabitants();
  incidents_.advance();
  arbitrate();
  think();
  pursuits_.ask_for_routes(routes_per_tick);
}

void Crowds::drive() {
  traffic_.advance();
  hear_from_traffic();
}

void Crowds::hear_from_traffic() {
  constexpr float at_the_stop = 20;
  traffic::News news = traffic_.take_news();
  for (auto& [type, who, what, why] : news.events) {
    stage_.outbox.events.push_back(
        {std::move(type), std::move(who), std::move(what), std::move(why)});
  }
  for (const auto& [stop, point, has_begun] : news.callings) {
    const std::string name = fold("bus at " + stop);
    // Starting an event scans all people, so skip events that no rule or reaction uses.
    if (!has_begun) {
      incidents_.end(name);
    } else if (stage_.heeded_events.contains(name) ||
               stage_.roster.events_reacted_to().contains(name)) {
      incidents_.start({name, point, at_the_stop});
    }
  }
  for (const PartyId party : news.taken_on) {
    pursuits_.note_boarding(party);
  }
  for (const PartyId party : news.set_down) {
    pursuits_.go_on_from_a_stop(party);
  }
}

void Crowds::think() {
  minds_.advance(incidents_.happenings());
  for (auto& [type, who, what, why] : minds_.take_events()) {
    stage_.outbox.events.push_back(
        {std::move(type), std::move(who), std::move(what), std::move(why)});
  }
  arbitrate();
}

void Crowds::welcome(std::span<const Recruiter::Recruits> recruits) {
  for (const auto& [id, due] : recruits) {
    Group& group = stage_.roster.groups()[id];
    group.expected_at = due > stage_.now() ? due : 0;
    if (group.is_expected()) entries_.emplace(due, id);
    const Plan* plan = stage_.roster.setting(&Conduct::plan, id);
    group.routine = pursuits_.add(id, {}, Motive::routine, plan != nullptr ? *plan : Plan{});
    const auto& guidance =
        group.crowd ? stage_.roster.crowds()[group.crowd].guidance : std::nullopt;
    group.is_guided = guidance.has_value();
    if (guidance) group.orders = pursuits_.add(id, {}, Motive::order, *guidance);
    for (const PersonId member : group.members) {
      welcome(member);
    }
  }
}

void Crowds::welcome(PersonId person) {
  const Group& group = stage_.roster.groups()[stage_.person(person).group];
  if (!group.is_expected()) stage_.population.admit(person);
  follow_settings(person);
  if (group.is_guided) {
    stage_.population.arbiter().shout(person, concern_of(group.orders), loudness::order);
  }
  pursuits_.hand_over(person, group.is_guided ? group.orders : group.routine);
}

void Crowds::admit_those_due() {
  while (!entries_.empty() && entries_.begin()->first <= stage_.now()) {
    Group& group = stage_.roster.groups()[entries_.extract(entries_.begin()).value().second];
    group.expected_at = 0;
    for (const PersonId member : group.members) {
      stage_.population.admit(member);
      pursuits_.note_entry(member);
      minds_.nudge(member);
    }
  }
}

void Crowds::arbitrate() {
  for (const agentlib::Arbiter::Handover& handover : stage_.population.arbiter().resolve()) {
    reassign(handover.person);
    if (pursuits_[stage_.person(handover.person).party].motive != Motive::mind)
      minds_.nudge(handover.person);
  }
}

void Crowds::reassign(PersonId person) {
  const agentlib::Concern holder = stage_.population.arbiter().holder_of(person);
  switch (holder.owner) {
    case agentlib::Concern::Owner::nobody:
      return pursuits_.hand_over(person,
                                 stage_.roster.groups()[stage_.person(person).group].routine);
    case agentlib::Concern::Owner::crowd: return pursuits_.hand_over(person, {holder.number});
  }
}

std::vector<PartyId> Crowds::pursuits_of(PersonId person, Motive motive) const {
  std::vector<PartyId> found;
  for (const agentlib::Demon& demon : stage_.population.arbiter().demons_of(person)) {
    const PartyId id{demon.concern.number};
    if (demon.concern == concern_of(id) && pursuits_[id].motive == motive) found.push_back(id);
  }
  return found;
}

void Crowds::save(ArchiveWriter& archive) const {
  archive.begin_part("crowds and groups");
  stage_.roster.save(archive);
  archive.begin_part("plans and pursuits");
  pursuits_.save(archive);
  archive.begin_part("events and schedules");
  archive.write(
      std::tie(incidents_, entries_, orders_done_, wills_, taken_over_, stage_.heeded_events));
  minds_.save(archive);
  traffic_.save(archive);
}

void Crowds::restore(ArchiveReader& archive) {
  stage_.roster.restore(archive);
  pursuits_.restore(archive);
  std::set<std::string> heeded;
  auto state = std::tie(incidents_, entries_, orders_done_, wills_, taken_over_, heeded);
  archive.read(state);
  heed(heeded);
  minds_.restore(archive);
  traffic_.restore(archive);
}

}  // namespace throng::crowd
