#include "crowd/crowds.h"

#include "base/bytes.h"
#include "base/text.h"
#include "city/spec/profiles.h"
#include "city/spec/run_calendar.h"
#include "crowd/orders/scenario_setup.h"
#include "crowd/population/residents.h"

namespace throng::crowd {
namespace {

constexpr Section subscribed_events_section{"subscribed events"};
constexpr Section crowds_section{"crowds"};
constexpr Section guidance_section{"guidance"};
constexpr Section membership_section{"membership"};

/// Further route requests wait for a later tick, so that a large order cannot stall the run.
constexpr std::size_t routes_per_tick = 300;

traffic::Demand demand_of(const proto::RunSpec& run, const city::Origin& origin) {
  traffic::Demand demand{run.cars(), run.bicycles(), !run.without_buses(),
                         {},         run.seed(),     city::calendar_of(run, origin)};
  if (!run.timetable().empty())
    demand.timetable = from_blob<city::Timetable>(timetable_blob, decompress(run.timetable()));
  return demand;
}

void forward_events(std::vector<LogEvent> events, Outbox& outbox) {
  std::ranges::move(events, std::back_inserter(outbox.events));
}

}  // namespace

Crowds::Crowds(const proto::RunSpec& run, const city::Atlas& atlas,
               agentlib::Population& population, agentlib::ObjectQueries& objects)
    : run_(run),
      traffic_(
          demand_of(run, atlas.city().origin),
          {atlas, population.for_traffic().view, population.for_traffic().commands,
           population.for_traffic().mailboxes, population, objects.directory, objects.traffic}),
      context_{.atlas = atlas,
               .population = population,
               .walking = population,
               .presence = population,
               .arbiter = population.arbiter(),
               .gatherings = population.gatherings(),
               .inhabitants_by_building = population.edit_inhabitants(),
               .mailboxes = population.mailboxes(),
               .objects = objects.directory,
               .usable_objects = objects.use,
               .minds = minds_,
               .traffic = traffic_,
               .seed = run.seed(),
               .profiles = city::profiles_of(run)},
      minds_({atlas, population, population.for_minds().commands, population.mailboxes(),
              objects.directory, objects.use, objects.trade, locomotion_, run.seed(), run.start()},
             mind_files_in(run)) {
  subscribe_to_mind_events();
  subscribe_to(run.heeded_events());
  for (const proto::ClipSpec& spec : run.clips()) {
    agentlib::Clip clip{spec.name(), spec.loops()};
    for (const proto::ClipSpec::Key& key : spec.keys()) {
      clip.keys.at(key.channel()).push_back({key.seconds(), {key.x(), key.y(), key.z()}});
    }
    population.add_clip(std::move(clip));
  }
}

void Crowds::subscribe_to_mind_events() {
  std::set<std::string> sensed = minds_.library().events();
  // Everybody reacts to an alarm anyway, and OrderReader checks alarms separately.
  sensed.erase("alarm");
  subscribe_to(sensed);
}

void Crowds::populate() {
  set_up_scenario(run_, order_targets_);
  collector_.start_counting();
  traffic_.populate();
  handle_traffic_events();
}

void Crowds::request_initial_routes() {
  constexpr std::size_t routes_per_round = 8000;
  if (!executor_.set_up_error().empty()) throw InputError("{}", executor_.set_up_error());
  executor_.send_route_requests(routes_per_round);
}

void Crowds::execute(const proto::ReviseMinds& revision) {
  revise_minds(revision, run_, context_);
  subscribe_to_mind_events();
}

void Crowds::on_city_change(const city::CityEdit& edit) {
  shared_fields_.on_city_change(edit);
  executor_.reroute_around(edit);
}

void Crowds::advance_plans(std::span<const agentlib::Notice> notices) {
  executor_.end_set_up();
  std::ranges::for_each(notices, [&](const auto& notice) { executor_.handle_notice(notice); });
  membership_.admit_due_groups();
  executor_.fire_timers();
  while (std::cmp_less(orders_done_, run_.orders_size()) &&
         run_.orders(static_cast<int>(orders_done_)).at() <= context_.now()) {
    execute(run_.orders(static_cast<int>(orders_done_++)).order());
  }
  add_inhabitants(context_, membership_);
  incidents_.advance();
  guidance_.arbitrate();
  shared_fields_.advance();
}

void Crowds::finish_plans() {
  forward_events(minds_.take_events(), context_.outbox);
  guidance_.arbitrate();
  executor_.send_route_requests(routes_per_tick);
}

void Crowds::handle_traffic_events() {
  constexpr float stop_event_radius = 20;
  traffic::TrafficOutbox traffic_outbox = traffic_.take_outbox();
  forward_events(std::move(traffic_outbox.events), context_.outbox);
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
  std::ranges::for_each(traffic_outbox.boarded, [&](PartyId id) { executor_.on_boarded(id); });
  std::ranges::for_each(traffic_outbox.alighted, [&](PartyId id) { executor_.on_alighted(id); });
}

void Crowds::save(StateWriter& state) const {
  context_.roster.save(state);
  executor_.save(state);
  state.write(crowds_section, *this);
  state.write(guidance_section, guidance_);
  state.write(membership_section, membership_);
  state.write(subscribed_events_section, context_.subscribed_events);
  minds_.save(state);
  traffic_.save(state);
}

void Crowds::restore(StateReader& state) {
  context_.roster.restore(state);
  executor_.restore(state);
  state.read(crowds_section, *this);
  state.read(guidance_section, guidance_);
  state.read(membership_section, membership_);
  subscribe_to(state.read<std::set<std::string>>(subscribed_events_section));
  minds_.restore(state);
  traffic_.restore(state);
}

void Crowds::validate() const {
  context_.roster.validate(context_.population.people());
  membership_.validate();
  executor_.validate();
  shared_fields_.validate();
  incidents_.validate();
  locomotion_.validate();
  minds_.validate();
  traffic_.validate();
}

}  // namespace throng::crowd
