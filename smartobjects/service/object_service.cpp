#include "smartobjects/service/object_service.h"

#include "proto/city.pb.h"
#include "proto/geometry.h"
#include "proto/limits.h"
#include "proto/revisions.pb.h"
#include "smartobjects/kinds/datum.h"

namespace throng::smartobjects {
namespace {

constexpr Section field_watch_section{"field watch"};

std::string summary_of(const proto::ObjectList::Object& wire) {
  std::string text = fmt::format("{}: {} at {:.1f}, {:.1f}", wire.name(),
                                 underscores_to_spaces(wire.kind()), wire.x(), wire.y());
  if (const int level = wire.position().level(); level != ground_level)
    text += fmt::format(" on level {}", level);
  if (!wire.fault().empty()) return text + ", out of order: " + wire.fault();
  text += ", " + wire.state();
  if (wire.slots() > 0)
    text += fmt::format(", {} of {} slots free", wire.free_slots(), wire.slots());
  if (wire.queueing() > 0) text += fmt::format(", {} queueing", wire.queueing());
  if (!wire.rule().empty()) text += fmt::format(", firing \"{}\"", wire.rule());
  return wire.uses() == 0 ? text : text + ", used " + format_count(wire.uses(), "time", "times");
}

void describe_ports(const Objects& objects, ObjectId id, proto::ObjectList::Object& wire) {
  const ObjectStore& store = objects.store();
  for (const Port& port : store.kind_of(id).ports) {
    wire.add_ports()->set_name(port.name);
    wire.mutable_ports()->rbegin()->set_is_input(port.is_input);
  }
  for (const Wire& link : store[id].wires) {
    if (store[link.receiver].is_removed) continue;
    wire.mutable_ports(static_cast<int>(link.port))
        ->add_wires(fmt::format("{}.{}", store[link.receiver].name,
                                store.kind_of(link.receiver).ports[link.receiver_port].name));
  }
  const WiringState* state = objects.wiring().state_of(id);
  if (state == nullptr) return;
  if (state->rule) wire.set_rule(store.kind_of(id).rules[*state->rule].name);
  for (const auto& [port, queue] : state->waiting) {
    proto::ObjectList::Port& entry = *wire.mutable_ports(static_cast<int>(port));
    entry.set_waiting(static_cast<std::uint32_t>(queue.size()));
    to_wire(queue.front().value, *entry.mutable_oldest());
  }
}

void describe_object(const Objects& objects, ObjectId id, proto::ObjectList::Object& wire) {
  const ObjectStore& store = objects.store();
  const Object& object = store[id];
  const Kind& kind = store.kind_of(id);
  wire.set_id(id.value);
  wire.set_name(object.name);
  wire.set_kind(kind.name);
  proto::to_wire(Position{transform_of(object, store.now()).origin.xy(), object.position.level},
                 *wire.mutable_position());
  wire.set_state(object.values[state_field].to_string());
  wire.set_uses(object.uses);
  wire.set_fault(object.fault);
  for (std::size_t field = occupied_field + (kind.sensor ? 0 : 1); field < kind.fields.size();
       ++field) {
    proto::NamedDatum& entry = *wire.add_values();
    entry.set_name(kind.fields[field].name);
    to_wire(object.values[field], *entry.mutable_value());
  }
  for (const Behaviour& behaviour : kind.behaviours) {
    if (object.is_working() && behaviour.when.holds(object.values))
      wire.add_behaviours(behaviour.name);
  }
  for (const auto& [offer, quality] : kind.offers) {
    wire.add_offers(offer);
  }
  wire.set_slots(slot_count(object, kind));
  wire.set_free_slots(wire.slots() - std::min(wire.slots(), objects.plans().demand_for(id)));
  for (const ObjectPlan* plan : objects.plans().users_of(id)) {
    wire.add_users(plan->user->person.value);
    if (plan->wait == ObjectPlan::Wait::slot) wire.set_queueing(wire.queueing() + 1);
  }
  describe_ports(objects, id, wire);
  const city::Origin& origin = store.atlas.city().origin;
  wire.set_x(std::round((origin.x + wire.position().x()) * 1000) / 1000);
  wire.set_y(std::round((origin.y + wire.position().y()) * 1000) / 1000);
  wire.set_summary(summary_of(wire));
}

/// Throws InputError if the request's word is no object's name, kind or offer.
proto::ObjectList list_objects(const Objects& objects, const proto::ListObjects& request) {
  constexpr int max_listed = 1000;
  const ObjectStore& store = objects.store();
  const std::string& what = request.what();
  std::vector<KindId> kinds;
  ObjectId named;
  if (request.by_name()) {
    if (!store.find(what) && objects.pending().kind_of(what))
      throw InputError("{} is about to be placed; let the run go on for a second", what);
    named = store.object_named(what);
  } else if (!what.empty()) {
    objects.repository().require_known(what);
    kinds = store.kinds_for(what);
    named = store.find(what);
  }
  proto::ObjectList answer;
  answer.set_tick(store.now());
  for (const ObjectId id : store.ids()) {
    if (store[id].is_removed ||
        !(what.empty() || id == named || std::ranges::count(kinds, store[id].kind) > 0))
      continue;
    const Position at = store[id].position;
    if (request.has_near() &&
        (at.level != request.near().level() ||
         distance(at.point, proto::from_wire(request.near())) > request.radius()))
      continue;
    answer.set_total(answer.total() + 1);
    if (id.value >= request.first_id() && answer.objects_size() < max_listed)
      describe_object(objects, id, *answer.add_objects());
  }
  return answer;
}

agentlib::ObjectRequest to_object_request(const proto::FindObjects& request) {
  agentlib::ObjectRequest wanted{request.what(), "", proto::position_of(request.near()), {}};
  if (!is_in_range(wanted.from.point)) throw InputError("that point is outside the city");
  if (std::cmp_greater(request.people_size(), proto::max_group_size))
    throw InputError("a group has 1 to {} people", proto::max_group_size);
  for (const std::string& name : request.people()) {
    wanted.people.push_back(
        static_cast<agentlib::Physique>(require_index(agentlib::physiques, name, "physique")));
  }
  if (wanted.people.empty()) wanted.people.push_back(agentlib::Physique::adult);
  return wanted;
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
  const agentlib::ObjectRequest wanted = to_object_request(request);
  objects_.repository().check(wanted);
  proto::FindRoutes route_request;
  route_request.set_points_only(true);
  for (const auto& [object, approach] : objects_.repository().best_candidates(wanted)) {
    proto::FindRoutes::Query& query = *route_request.add_queries();
    query.set_tag(object.value);
    query.set_step_free(std::ranges::count(wanted.people, agentlib::Physique::wheelchair) > 0);
    *query.mutable_from() = request.near();
    proto::to_wire(approach, *query.mutable_point());
  }
  const auto rank = [=, this](const proto::Routes& routes) {
    std::multimap<float, const proto::Routes::Route*> by_cost;
    for (const proto::Routes::Route& route : routes.routes()) {
      const float cost =
          objects_.repository().cost_of(ObjectId::at(route.tag()), wanted, route.length());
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
  for (const std::string& program : programs_.limit_output()) {
    participant_.warn(
        fmt::format("{} was killed, since it wrote more than its allowance", program));
  }
  flush();
}

bool ObjectService::flush() {
  const Outbox outbox = objects_.take_outbox();
  for (const LogEvent& event : outbox.events) {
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
    participant_.post(building_message(objects_.store(), id));
  }
  if (!outbox.footprints.empty()) {
    proto::Footprints message;
    message.set_footprints(to_blob(city::footprints_blob, outbox.footprints));
    participant_.post(message);
  }
  if (!outbox.shafts) return !outbox.footprints.empty();
  proto::Shafts shafts_message;
  shafts_message.set_shafts(to_blob(shafts_blob, *outbox.shafts));
  participant_.post(shafts_message);
  return true;
}

}  // namespace throng::smartobjects
