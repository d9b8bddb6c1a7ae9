#include "smartobjects/service/object_listing.h"

#include "proto/geometry.h"
#include "smartobjects/kinds/datum.h"

namespace throng::smartobjects {
namespace {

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
  const WiringState* wiring_state = objects.wiring().state_of(id);
  if (wiring_state == nullptr) return;
  if (wiring_state->rule) wire.set_rule(store.kind_of(id).rules[*wiring_state->rule].name);
  for (const auto& [port, queue] : wiring_state->waiting) {
    proto::ObjectList::Port& entry = *wire.mutable_ports(static_cast<int>(port));
    entry.set_waiting(static_cast<std::uint32_t>(queue.size()));
    to_wire(queue.front().value, *entry.mutable_oldest());
  }
}

}  // namespace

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

}  // namespace throng::smartobjects
