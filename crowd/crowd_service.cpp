#include "crowd/crowd_service.h"

#include "crowd/populate.h"
#include "proto/city.pb.h"
#include "proto/geometry.h"
#include "proto/limits.h"

namespace throng::crowd {
namespace {

using agentlib::Presence;

city::RouteAnswer from_wire(const proto::Routes::Route& wire) {
  city::RouteAnswer answer{.failure = wire.failure()};
  answer.route.place = {wire.place()};
  if (wire.has_entrance()) answer.route.entrance = {wire.entrance()};
  const auto& numbers = wire.waypoints();
  answer.route.waypoints.reserve(numbers.size() / 4);
  for (int i = 0; i + 3 < numbers.size(); i += 4) {
    const auto level =
        static_cast<Level>(wire.levels().empty() ? ground_level : wire.levels(i / 4));
    answer.route.waypoints.push_back(
        {{numbers[i], numbers[i + 1]}, level, numbers[i + 2], numbers[i + 3]});
  }
  return answer;
}

void to_wire(const Outbox::RouteRequest& request, proto::FindRoutes::Query& wire) {
  wire.set_tag(request.tag);
  proto::to_wire(request.query.from, *wire.mutable_from());
  wire.set_profile(request.query.profile);
  if (request.query.place) {
    wire.set_place(request.query.place.value);
  } else {
    wire.set_goal(request.query.goal);
  }
}

}  // namespace

CrowdService::CrowdService(proto::Service& service, city::Atlas& atlas,
                           agentlib::Population& population)
    : service_(service),
      atlas_(atlas),
      population_(population),
      crowds_(atlas, population, service.run().seed()) {
  const proto::Snapshot* saved = service.saved();
  if (saved != nullptr) {
    ArchiveReader archive(saved->state());
    atlas.set_overlay(archive.next<city::Overlay>());
    population.restore(archive);
    crowds_.restore(archive);
  } else {
    populate(service.run(), atlas, population, crowds_);
  }
  if (service.run().record() > 0) {
    recorder_.emplace(service.files().recording(), service.run().record(), atlas.city().origin,
                      service.tick(), saved != nullptr ? saved->output_size() : 0);
  }
  listen();
}

void CrowdService::listen() {
  service_.receive<proto::CreateGroup>([this](const auto& order) {
    follow(order.group(), order.place(), [&] {
      if (order.group().empty() || order.size() == 0 || order.size() > proto::largest_group) {
        throw InputError("a group needs a name, and 1 to {} people", proto::largest_group);
      }
      crowds_.create_group(order.group(), order.size(), order.place(), service_.tick());
    });
  });
  service_.receive<proto::GoTo>([this](const auto& order) {
    follow(order.group(), order.goal(), [&] { crowds_.order(order.group(), order.goal()); });
  });
  service_.receive_from<proto::Routes>(proto::city_service, [this](const auto& routes) {
    for (const proto::Routes::Route& route : routes.routes()) {
      crowds_.take_route(route.tag(), from_wire(route), service_.tick());
    }
  });
  service_.receive_from<proto::InPlace>(proto::city_service, [this](const auto& answer) {
    crowds_.take_confirmation(answer.tag(), answer.inside(), service_.tick());
  });
  service_.receive_from<proto::CityChanged>(proto::city_service, [this](const auto& news) {
    const auto change = from_bytes<city::Change>(news.change());
    atlas_.apply(change);
    population_.notice_new_walls();
    crowds_.avoid(change.alteration);
  });
  service_.answer<proto::GetGroup>(
      [this](const auto& request) { return status_of(request.group()); });
  service_.answer<proto::GetCensus>([this](const auto&) { return census(); });
  service_.on_save([this] { return save(); });
}

void CrowdService::follow(const std::string& group, const std::string& goal,
                          const std::function<void()>& order) {
  try {
    order();
  } catch (const InputError& error) {
    report({group, std::string(unquoted(goal)), error.what(), true});
  }
}

void CrowdService::set_up() {
  if (!crowds_.refusal().empty()) throw InputError("{}", crowds_.refusal());
  crowds_.ask_for_first_routes();
  flush();
}

void CrowdService::advance(Tick tick, std::span<const agentlib::Notice> notices) {
  service_.set_tick(tick);
  crowds_.advance(tick, notices);
  flush();
}

void CrowdService::record(Tick tick) {
  if (recorder_) recorder_->record(tick, population_, crowds_);
}

void CrowdService::report(const Outbox::Outcome& outcome) {
  service_.emit(outcome.failure.empty() ? "arrived" : "failed", outcome.who, outcome.place,
                outcome.failure);
  if (!outcome.was_ordered) return;
  proto::GroupReport report;
  report.set_group(outcome.who);
  report.set_arrived(outcome.failure.empty());
  report.set_place(outcome.place);
  report.set_failure(outcome.failure);
  service_.post(report);
}

void CrowdService::flush() {
  const Outbox outbox = crowds_.take_outbox();
  for (const bool is_ordered : {true, false}) {
    // Only an order's route is likely to be read by anybody, so only it lists its surfaces.
    proto::FindRoutes batch;
    batch.set_points_only(!is_ordered);
    for (const Outbox::RouteRequest& request : outbox.routes) {
      if (request.is_ordered == is_ordered) to_wire(request, *batch.add_queries());
    }
    if (!batch.queries().empty()) service_.post(batch);
  }
  for (const Outbox::Confirmation& confirmation : outbox.confirmations) {
    proto::IsInPlace question;
    question.set_tag(confirmation.tag);
    question.set_who(confirmation.group);
    proto::to_wire(confirmation.position, *question.mutable_point());
    question.set_place(confirmation.place.value);
    service_.post(question);
  }
  for (const Outbox::Outcome& outcome : outbox.outcomes) {
    report(outcome);
  }
}

proto::GroupStatus CrowdService::status_of(const std::string& name) const {
  proto::GroupStatus status;
  status.set_tick(service_.tick());
  const GroupId id = crowds_.find(name);
  if (!id) {
    status.set_hint(crowds_.hint_for(name));
    return status;
  }
  const Group& group = crowds_.groups()[id];
  const std::vector<PersonId>& members = population_.party(id).members;
  status.set_exists(true);
  status.set_name(group.name);
  status.set_size(static_cast<std::uint32_t>(members.size()));
  status.set_walking(group.phase == Phase::walking);
  if (members.empty()) return status;
  proto::to_wire(population_.position_of(members.front()), *status.mutable_position());
  status.set_indoors(population_.people()[members.front()].presence == Presence::indoors);
  return status;
}

proto::Census CrowdService::census() const {
  proto::Census census;
  census.set_tick(service_.tick());
  census.set_outdoors(population_.count(Presence::outdoors));
  census.set_indoors(population_.count(Presence::indoors));
  census.set_trips_started(crowds_.trips().started);
  census.set_trips_arrived(crowds_.trips().arrived);
  census.set_trips_failed(crowds_.trips().failed);
  return census;
}

proto::Snapshot CrowdService::save() {
  ArchiveWriter archive;
  archive.write(atlas_.overlay());
  population_.save(archive);
  crowds_.save(archive);
  proto::Snapshot snapshot;
  snapshot.set_state(archive.take());
  record(service_.tick());
  if (recorder_) snapshot.set_output_size(recorder_->sync());

  const auto add_total = [&](const char* name, std::uint64_t value) {
    proto::Snapshot::Total& total = *snapshot.add_totals();
    total.set_name(name);
    total.set_value(value);
  };
  add_total("people", population_.people().size() - population_.count(Presence::expected));
  add_total("trips_started", crowds_.trips().started);
  add_total("trips_arrived", crowds_.trips().arrived);
  add_total("trips_failed", crowds_.trips().failed);
  return snapshot;
}

}  // namespace throng::crowd
