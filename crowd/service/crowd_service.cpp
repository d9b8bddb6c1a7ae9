#include "crowd/service/crowd_service.h"

#include "base/bytes.h"
#include "city/model/footprints.h"
#include "crowd/service/absent_names.h"
#include "crowd/service/whereabouts.h"
#include "proto/city.pb.h"
#include "proto/geometry.h"
#include "proto/revisions.pb.h"

namespace throng::crowd {
namespace {

constexpr Section city_edits_section{"city edits"};
constexpr Section crowd_service_section{"crowd service"};

using agentlib::Presence;

city::RouteAnswer from_wire(const proto::Routes::Route& wire) {
  city::RouteAnswer answer{.failure = wire.failure(), .is_blocked = wire.is_blocked()};
  if (wire.has_place()) answer.route.place = {wire.place()};
  if (wire.has_entrance()) answer.route.entrance = {wire.entrance()};
  const auto& numbers = wire.waypoints();
  // The answer may have waited in a checkpoint, so it is checked as stored data is.
  THRONG_ASSERT(wire.levels().empty() || wire.levels_size() == numbers.size() / 4);
  THRONG_ASSERT(
      std::ranges::all_of(numbers, [](float any) { return std::abs(any) < 2 * max_coordinate; }));
  answer.route.waypoints.reserve(numbers.size() / 4);
  for (int i = 0; i + 3 < numbers.size(); i += 4) {
    const auto level =
        static_cast<Level>(wire.levels().empty() ? ground_level : wire.levels(i / 4));
    answer.route.waypoints.push_back(
        {{numbers[i], numbers[i + 1]}, level, numbers[i + 2], numbers[i + 3]});
  }
  for (const std::uint32_t link : wire.links()) {
    answer.route.waypoints.at(link).is_shaft = true;
  }
  answer.route.validate_fields();
  return answer;
}

void to_wire(const Outbox::RouteRequest& request, proto::FindRoutes::Query& wire) {
  wire.set_tag(request.tag);
  proto::to_wire(request.query.from, *wire.mutable_from());
  wire.set_profile(request.query.profile);
  wire.set_step_free(request.query.is_step_free);
  wire.set_has_key(request.query.has_key);
  wire.set_settles_for_near(request.query.accepts_nearest);
  wire.mutable_visitor()->Assign(request.query.visitor_kinds.begin(),
                                 request.query.visitor_kinds.end());
  if (const std::optional<city::Danger>& danger = request.query.danger) {
    proto::to_wire(danger->centre, *wire.mutable_danger()->mutable_centre());
    wire.mutable_danger()->set_safe_distance(danger->safe_distance);
  }
  for (const Position& point : request.query.present_route) {
    proto::to_wire(point, *wire.add_present_route());
  }
  wire.set_min_gain(request.query.min_gain);
  if (request.query.point) {
    proto::to_wire(*request.query.point, *wire.mutable_point());
  } else if (request.query.place) {
    wire.set_place(request.query.place.value);
  } else {
    wire.set_goal(request.query.goal);
  }
}

void post_waits(const Outbox& outbox, proto::Participant& participant) {
  using Kind = Outbox::WaitReport::Kind;
  proto::WatchWays request;
  for (const Outbox::Watch& watch : outbox.watches) {
    proto::WatchWays::Watch& wire = *request.add_watches();
    wire.set_person(watch.person.value);
    for (const Outbox::RouteRequest& route : watch.routes) {
      to_wire(route, *wire.add_queries());
    }
  }
  if (!request.watches().empty()) participant.post(request);
  for (const Outbox::WaitReport& wait : outbox.waits) {
    const bool has_begun = wait.kind == Kind::begun;
    participant.emit(has_begun ? "blocked" : "unblocked", wait.who, wait.place, wait.why);
    // A scenario's author may not know that the map has opening hours.
    if (has_begun && wait.why.find("\" is closed ") != std::string::npos)
      participant.warn(fmt::format("people wait, because {} by the map's opening hours", wait.why));
    if (has_begun && wait.why.ends_with("opening hours"))
      participant.warn("people wait, because " + wait.why);
    if (!wait.was_ordered || wait.kind == Kind::dropped) continue;
    proto::GroupReport report;
    report.set_group(wait.who);
    report.set_place(wait.place);
    if (has_begun) report.set_failure(wait.why);
    report.set_wait(has_begun ? proto::GroupReport::BEGINS : proto::GroupReport::ENDS);
    participant.post(report);
  }
}

void count_vehicles(const CrowdContext& context, proto::Census& census) {
  const traffic::Streets& streets = context.traffic.streets();
  proto::Census::Vehicles& wire = *census.mutable_vehicles();
  std::map<city::TravelMode, std::uint32_t> counts;
  double speeds = 0;
  for (const traffic::VehicleId id : streets.active()) {
    const traffic::Vehicle& vehicle = streets[id];
    ++counts[vehicle.type().travel_mode];
    speeds += vehicle.speed;
    if (vehicle.speed > 0) continue;
    wire.set_standing(wire.standing() + 1);
    wire.set_longest_stand(std::max(wire.longest_stand(), context.now() - vehicle.moved_at));
  }
  wire.set_bicycles(counts[city::TravelMode::bicycle]);
  wire.set_cars(counts[city::TravelMode::car]);
  wire.set_buses(counts[city::TravelMode::bus]);
  if (!streets.active().empty())
    wire.set_mean_speed(static_cast<float>(speeds / static_cast<double>(streets.active().size())));
  wire.set_riders(static_cast<std::uint32_t>(context.traffic.passengers().count_aboard()));
  wire.set_at_stops(static_cast<std::uint32_t>(context.traffic.passengers().count_waiting()));
}

/// Summarises the omitted bus lines in one line. There must be at least one.
std::string describe_omissions(std::span<const traffic::Omission> all) {
  std::string first =
      fmt::format("bus line \"{}\": {}, so that is left out", all.front().line, all.front().why);
  if (all.size() == 1) return first;
  return fmt::format("{}; the events of type unrouted list {} more", first, all.size() - 1);
}

}  // namespace

CrowdService::CrowdService(proto::Participant& participant, city::Atlas& atlas,
                           agentlib::Population& population,
                           agentlib::ObjectQueries& object_queries)
    : participant_(participant),
      atlas_(atlas),
      population_(population),
      crowds_(participant.run(), atlas, population, object_queries) {
  if (participant.saved()) {
    StateReader& state = *participant.saved();
    atlas.set_overlay(state.read<city::Overlay>(city_edits_section));
    population.restore(state);
    crowds_.restore(state);
    state.read(crowd_service_section, *this);
    THRONG_ASSERT(density_period_ > 0);
    rule_feed_.restore(state);
    gauges_.emplace(participant.run(), atlas.city().origin, population).restore(state);
    statistics_.emplace(atlas.city(), population, *gauges_)
        .restore(state, proto::parse<proto::Measures>(decompress(participant.saved_measures())));
  } else {
    crowds_.populate();
    if (const auto& omissions = crowds_.traffic().lines().omissions(); !omissions.empty())
      participant_.warn(describe_omissions(omissions));
    gauges_.emplace(participant.run(), atlas.city().origin, population);
    statistics_.emplace(atlas.city(), population, *gauges_);
  }
  receive_posts();
  participant.on_save(std::bind_front(&CrowdService::save, this));
}

void CrowdService::receive_posts() {
  const auto execute = [this](const auto& command) { crowds_.execute(command); };
  participant_.receive<proto::Order>(execute);
  participant_.receive<proto::ReviseMinds>(execute);
  participant_.receive_from<proto::GetDensities>(proto::city_service, [this](const auto& request) {
    density_period_ = std::max(request.every(), 1U);
  });
  participant_.receive_from<proto::Routes>(proto::city_service, [this](const auto& routes) {
    for (const proto::Routes::Route& route : routes.routes()) {
      crowds_.executor().handle_route(route.tag(), from_wire(route));
    }
  });
  participant_.receive_from<proto::WaysOpened>(proto::city_service, [this](const auto& news) {
    for (const proto::WaysOpened::Way& way : news.ways()) {
      crowds_.executor().handle_opened_way({way.person()}, way.tag(),
                                           way.has_place() ? PlaceId{way.place()} : PlaceId{});
    }
  });
  participant_.receive_from<proto::InPlace>(proto::city_service, [this](const auto& answer) {
    crowds_.executor().handle_confirmation(answer.tag(), answer.inside());
  });
  participant_.receive_from<proto::CityChanged>(proto::city_service, [this](const auto& news) {
    apply(std::array{from_blob<city::Change>(city_change_blob, news.change())});
  });
  participant_.receive_from<proto::FootprintsPlaced>(proto::city_service, [this](const auto& news) {
    apply(from_blob<std::vector<city::Change>>(city::city_changes_blob, news.changes()));
  });
  participant_.receive_from<proto::Interests>(
      proto::rbbs_service, [this](const auto& interests) { rule_feed_.set_interests(interests); });
  participant_.receive_from<proto::FindAbsent>(proto::rbbs_service, [this](const auto& question) {
    participant_.reply(find_absent(question, crowds_));
  });
}

void CrowdService::apply(std::span<const city::Change> changes) {
  city::CityEdit& all = changed_ground_ ? *changed_ground_ : changed_ground_.emplace();
  for (const city::Change& change : changes) {
    atlas_.apply(change);
    ++city_changes_seen_;
    population_.on_city_change(change);
    if (change.edit.placed_building) rule_feed_.on_places_added();
    std::ranges::copy(change.edit.patches, std::back_inserter(all.patches));
    std::ranges::copy(change.edit.doors, std::back_inserter(all.doors));
    if (const auto& hours = change.edit.after_hours) {
      if (!all.after_hours) all.after_hours = city::AfterHours();
      std::ranges::copy(hours->places, std::back_inserter(all.after_hours->places));
      std::ranges::copy(hours->lifts, std::back_inserter(all.after_hours->lifts));
    }
  }
}

// Every route is tested once, however many changes have come together.
void CrowdService::react_to_changes() {
  if (const auto all = std::exchange(changed_ground_, std::nullopt)) crowds_.on_city_change(*all);
}

void CrowdService::serve(proto::Service& service, const proto::FrameSource& world) {
  recorded_world_ = &world;
  if (service.run().record() > 0) recorder_.emplace(service, atlas_.city().origin);
  const auto check = [this](const auto& command) { crowds_.check(command); };
  service.accept_command<proto::Order>(check);
  service.accept_command<proto::ReviseMinds>(check);
  service.answer<proto::CheckOrder>([this](const auto& request) {
    crowds_.check(request.order(),
                  std::vector(request.promised().begin(), request.promised().end()),
                  request.minds_promised());
    return proto::Done();
  });
  service.answer<proto::GetDensities>([this](const auto&) { return densities(); });
  service.answer<proto::GetWhereabouts>(
      [this](const auto& request) { return whereabouts_of(request.who(), crowds_); });
  service.answer<proto::ListGroups>(
      [this](const auto& request) { return list_groups(request, crowds_.roster()); });
  service.answer<proto::GetCensus>([this](const auto& request) { return census(request); });
  service.answer<proto::GetPeople>(
      [this](const auto& request) { return describe_people(request, crowds_); });
  service.answer<proto::ReadGauges>([this](const auto& request) { return gauges_->read(request); });
}

void CrowdService::set_up() {
  react_to_changes();
  crowds_.request_initial_routes();
  flush();
  post_rule_feed();
}

void CrowdService::prepare() {
  react_to_changes();
  if (population_.tick() == 0) statistics_->update();
}

void CrowdService::observe() {
  gauges_->update();
  statistics_->update();
  if (population_.tick() % proto::window_ticks == 0) post_rule_feed();
  statistics_->forget(crowds_.collect_garbage());
}

void CrowdService::post_rule_feed() {
  if (const auto news = rule_feed_.take_update()) participant_.post(*news);
}

void CrowdService::finish_plans() {
  const Tick tick = population_.tick();
  crowds_.finish_plans();
  if (tick > 0 && tick % density_period_ == 0) {
    const proto::Densities now = densities();
    if (std::exchange(has_reported_jams_, !now.jams().empty()) || has_reported_jams_)
      participant_.post(now);
  }
  flush();
}

void CrowdService::finish_traffic() {
  crowds_.handle_traffic_events();
  flush();
}

void CrowdService::record() {
  if (recorder_) recorder_->record(*recorded_world_, crowds_.roster());
}

void CrowdService::flush() {
  const Outbox outbox = crowds_.take_outbox();
  statistics_->record_trips(outbox, population_.tick());
  for (const bool is_ordered : {true, false}) {
    // Users read only the routes of orders, so only those list their surfaces.
    proto::FindRoutes batch;
    batch.set_points_only(!is_ordered);
    for (const Outbox::RouteRequest& request : outbox.routes) {
      if (request.is_ordered == is_ordered) to_wire(request, *batch.add_queries());
    }
    if (!batch.queries().empty()) participant_.post(batch);
  }
  for (const Outbox::Confirmation& confirmation : outbox.confirmations) {
    proto::IsInPlace query;
    query.set_tag(confirmation.tag);
    query.set_who(confirmation.group);
    proto::to_wire(confirmation.position, *query.mutable_point());
    query.set_place(confirmation.place.value);
    participant_.post(query);
  }
  post_waits(outbox, participant_);
  for (const Outbox::Outcome& outcome : outbox.outcomes) {
    participant_.emit(outcome.failure.empty() ? "arrived" : "failed", outcome.who, outcome.place,
                      outcome.failure);
    if (!outcome.was_ordered) continue;
    proto::GroupReport report;
    report.set_group(outcome.who);
    report.set_arrived(outcome.failure.empty());
    report.set_place(outcome.place);
    report.set_failure(outcome.failure);
    participant_.post(report);
  }
  for (const LogEvent& event : outbox.events) {
    participant_.emit(event.type, event.who, event.what, event.why);
    if (event.type == "error") participant_.warn(event.why);
  }
}

proto::Densities CrowdService::densities() const {
  proto::Densities densities;
  for (const city::Jam& jam : population_.people().jams()) {
    proto::Densities::Jam& wire = *densities.add_jams();
    wire.set_level(jam.level);
    wire.set_row(jam.row);
    wire.set_column(jam.column);
    wire.set_density(jam.density);
    wire.set_speed(jam.speed);
  }
  return densities;
}

proto::Census CrowdService::census(const proto::GetCensus& request) const {
  proto::Census census;
  if (request.with_walkers()) {
    const agentlib::WalkerCounts walkers = population_.people().count_walkers();
    census.set_walking(walkers.walking);
    census.set_stuck(walkers.stuck);
  }
  count_vehicles(crowds_.context(), census);
  census.set_tick(participant_.tick());
  census.set_outdoors(population_.count(Presence::outdoors));
  census.set_indoors(population_.count(Presence::indoors));
  census.set_trips_started(crowds_.trips().started);
  census.set_trips_arrived(crowds_.trips().arrived);
  census.set_trips_failed(crowds_.trips().failed);
  return census;
}

void CrowdService::save(StateWriter& state, proto::Snapshot& snapshot) {
  state.write(city_edits_section, atlas_.overlay());
  population_.save(state);
  crowds_.save(state);
  state.write(crowd_service_section, *this);
  rule_feed_.save(state);
  gauges_->save(state);
  statistics_->save(state);
  snapshot.set_measures(compress(statistics_->measures().SerializeAsString()));
  record();

  const auto add_total = [&](const char* name, std::uint64_t value) {
    snapshot.add_totals()->set_name(name);
    snapshot.mutable_totals()->rbegin()->set_value(value);
  };
  add_total("people", population_.people().size() - population_.count(Presence::expected));
  add_total("trips_started", crowds_.trips().started);
  add_total("trips_arrived", crowds_.trips().arrived);
  add_total("trips_failed", crowds_.trips().failed);
  const std::vector<std::uint64_t> by_rank = population_.people().count_by_rank();
  add_total("people_by_rank", 0);
  snapshot.mutable_totals()->rbegin()->mutable_values()->Add(by_rank.begin(), by_rank.end());
}

}  // namespace throng::crowd
