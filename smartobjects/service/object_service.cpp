#include "smartobjects/service/object_service.h"

#include "proto/city.pb.h"
#include "proto/geometry.h"
#include "proto/limits.h"
#include "proto/revisions.pb.h"
#include "smartobjects/service/object_listing.h"

namespace throng::smartobjects {
namespace {

constexpr Section field_watch_section{"field watch"};

agentlib::ObjectRequest to_object_request(const proto::FindObjects& request) {
  agentlib::ObjectRequest object_request{
      request.what(), "", proto::position_of(request.near()), {}};
  if (!is_in_range(object_request.from.point)) throw InputError("that point is outside the city");
  if (std::cmp_greater(request.people_size(), proto::max_group_size))
    throw InputError("a group has 1 to {} people", proto::max_group_size);
  for (const std::string& name : request.people()) {
    object_request.people.push_back(
        static_cast<agentlib::Physique>(require_index(agentlib::physiques, name, "physique")));
  }
  if (object_request.people.empty()) object_request.people.push_back(agentlib::Physique::adult);
  return object_request;
}

}  // namespace

ObjectService::ObjectService(proto::Participant& participant, const city::Atlas& atlas,
                             agentlib::PhaseAccess& population)
    : participant_(participant),
      objects_(participant.run(), atlas, population),
      programs_({participant.run().allowed_programs().begin(),
                 participant.run().allowed_programs().end()}) {
  if (participant.saved()) {
    objects_.restore(*participant.saved());
    participant.saved()->read(field_watch_section, field_watch_);
  } else {
    objects_.place_initial_objects();
  }
  const auto execute = [this](const auto& command) { objects_.execute(command); };
  participant.receive<proto::ObjectCommand>(execute);
  participant.receive<proto::ReviseKinds>(execute);
  participant.receive_from<proto::ObjectInterests>(
      proto::rbbs_service, [this](const auto& interests) { field_watch_.subscribe(interests); });
  participant.on_save([this](StateWriter& state, proto::Snapshot&) {
    objects_.save(state);
    state.write(field_watch_section, field_watch_);
  });
}

void ObjectService::serve(proto::Service& service) {
  const auto accept = [this](const proto::ObjectCommand& command) {
    objects_.check(command);
    objects_.add_pending(command);
  };
  service.answer<proto::ListObjects>(
      [this](const auto& request) { return list_objects(objects_, request); });
  service.answer_later<proto::FindObjects>(
      std::bind_front(&ObjectService::find, this, std::ref(service.connection())));
  service.open_to_observers<proto::FindObjects>();
  service.answer_later<proto::CheckObjectCommand>(
      [accept](const auto& request, const auto& respond) {
        accept(request.command());
        respond(proto::Done());
      });
  service.accept_command<proto::ObjectCommand>(accept);
  service.accept_command<proto::ReviseKinds>(
      [this](const auto& revision) { objects_.check(revision); });
  on_program_call([this](const Outbox::ProgramCall& call) {
    if (participant_.is_new_tick()) programs_.call(call);
  });
}

bool ObjectService::set_up() {
  post_field_changes();
  return flush();
}

void ObjectService::post_field_changes() {
  if (const auto news = field_watch_.take_news(objects_.store())) participant_.post(*news);
}

void ObjectService::find(proto::Connection& connection, const proto::FindObjects& request,
                         const proto::Responder& respond) {
  const agentlib::ObjectRequest object_request = to_object_request(request);
  objects_.repository().check(object_request);
  proto::FindRoutes route_request;
  route_request.set_points_only(true);
  for (const auto& [object, approach] : objects_.repository().best_candidates(object_request)) {
    proto::FindRoutes::Query& query = *route_request.add_queries();
    query.set_tag(object.value);
    query.set_step_free(std::ranges::count(object_request.people, agentlib::Physique::wheelchair) >
                        0);
    *query.mutable_from() = request.near();
    proto::to_wire(approach, *query.mutable_point());
  }
  const auto rank = [=, this](const proto::Routes& routes) {
    std::multimap<float, const proto::Routes::Route*> by_cost;
    for (const proto::Routes::Route& route : routes.routes()) {
      const float cost =
          objects_.repository().cost_of(ObjectId::at(route.tag()), object_request, route.length());
      if (route.failure().empty() && cost < infinity) by_cost.emplace(cost, &route);
    }
    proto::ObjectList answer;
    answer.set_tick(participant_.tick());
    answer.set_total(static_cast<std::uint32_t>(by_cost.size()));
    for (const auto& [cost, route] : by_cost) {
      describe_object(objects_, ObjectId::at(route->tag()), *answer.add_objects());
      answer.mutable_objects()->rbegin()->set_walk(route->length());
    }
    respond(answer);
  };
  connection.ask<proto::Routes>(route_request, rank, respond);
}

void ObjectService::advance() {
  if (const auto hash = objects_.advance()) participant_.record_fingerprint("objects", *hash);
  if ((participant_.tick() + 1) % proto::window_ticks == 0) post_field_changes();
  flush();
}

bool ObjectService::flush() {
  const Outbox outbox = objects_.take_outbox();
  for (const Outbox::Event& event : outbox.events) {
    participant_.emit(event.type, event.who, event.what, event.why);
    if (event.type == "error") participant_.warn(fmt::format("{} ({})", event.why, event.who));
  }
  for (const Outbox::ProgramCall& call : outbox.programs) {
    const std::string& name = objects_.store()[call.object].name;
    participant_.emit(call.arguments ? "launched" : "killed", name, call.program);
    try {
      if (on_program_call_) on_program_call_(call);
    } catch (const Failure& error) {
      participant_.warn(fmt::format("{}: {}", name, error.what()));
    }
  }
  for (const ObjectId id : outbox.buildings) {
    participant_.post(objects_.describe_building(id));
  }
  if (!outbox.shafts) return false;
  proto::Shafts shafts_message;
  shafts_message.set_shafts(to_blob(shafts_blob, *outbox.shafts));
  participant_.post(shafts_message);
  return true;
}

}  // namespace throng::smartobjects
