#include "smartobjects/system/objects.h"

#include "agentlib/interaction/message_limits.h"
#include "base/bytes.h"
#include "smartobjects/runtime/admission.h"

namespace throng::smartobjects {
namespace {

constexpr Section object_plans_section{"object plans"};
constexpr Section sensors_section{"sensors"};
constexpr Section wiring_section{"wiring"};
constexpr Section object_system_section{"object system"};

void place_doors(ObjectRuntime& runtime) {
  const city::City& city = runtime.store.atlas.city();
  for (const EntranceId id : city.entrances.ids()) {
    const city::Entrance& entrance = city.entrances[id];
    if (!entrance.shop && entrance.door_kind.empty()) continue;
    const std::string kind = entrance.door_kind.empty() ? "automatic_door" : entrance.door_kind;
    const std::string suffix =
        entrance.shop ? city.places[entrance.shop].label() : city.solids[entrance.building].name;
    runtime.place(door_for(id, runtime.store.kind_named(kind), runtime.store), suffix);
  }
}

/// A prop that cannot be an object is reported in an `error` event.
void place_props(ObjectRuntime& runtime) {
  const city::City& city = runtime.store.atlas.city();
  for (const city::Prop& prop : city.props) {
    if (prop.role != city::Prop::Role::smart_object) continue;
    try {
      const KindId id = runtime.store.kind_named(prop.kind);
      const Kind& kind = runtime.store.kinds[id];
      // A 3D scene names the object itself. A map names its street or stop, which becomes a suffix.
      Object object{.kind = id,
                    .name = city.is_authored ? prop.name : "",
                    .position = prop.position,
                    .heading = prop.heading,
                    .is_drawn_elsewhere = city.is_authored && kind.commands.empty(),
                    .values = kind.initial_values()};
      for (const auto& [name, number] : prop.settings) {
        const auto index = index_of(kind.fields, name);
        if (!index) continue;
        const Field& field = kind.fields[*index];
        const Value clamped = std::clamp(number, field.min_value, field.max_value);
        const bool is_flag = field.initial.boolean() != nullptr;
        object.values[*index] = field.validate(is_flag ? Value(number != 0) : clamped);
      }
      runtime.place(std::move(object), city.is_authored ? "" : prop.name);
    } catch (const InputError& error) {
      runtime.store.report("error", prop.name.empty() ? prop.kind : prop.name, "",
                           fmt::format("it is only shown: {}", error.what()));
    }
  }
}

}  // namespace

using agentlib::Encounter;

Objects::Objects(const proto::RunSpec& run, const city::Atlas& atlas,
                 agentlib::PhaseAccess& population)
    : runtime_(run, atlas, population), shafts_(atlas.city().shafts) {
  for (const city::Prop& prop : atlas.city().props) {
    if (prop.role == city::Prop::Role::smart_object)
      prop_points_.emplace(prop.position.point.x, prop.position.point.y);
  }
}

void Objects::place_initial_objects() {
  place_doors(runtime_);
  place_props(runtime_);
  for (const proto::ScheduledObjectCommand& scheduled : store_.run.object_commands()) {
    try {
      if (scheduled.at() > 0) {
        check(scheduled.command());
        add_pending(scheduled.command());
        continue;
      }
      apply_command(runtime_, scheduled.command(), pending_);
      ++commands_done_;
    } catch (const InputError& error) {
      throw InputError("{}: {}", scheduled.source(), error.what());
    }
  }
  publish_changes();
}

void Objects::add_pending(const proto::ObjectCommand& command) {
  if (command.has_place() && !command.object().empty())
    pending_.add(command.object(), store_.kind_named(command.place().kind()), store_.now());
}

void Objects::execute(const proto::ObjectCommand& command) {
  try {
    apply_command(runtime_, command, pending_);
  } catch (const InputError& error) {
    store_.report("refused", command.object(), "command", error.what());
  }
}

std::optional<std::uint64_t> Objects::advance() {
  runtime_.free_removed();
  const auto& scheduled = store_.run.object_commands();
  while (std::cmp_less(commands_done_, scheduled.size()) &&
         scheduled[static_cast<int>(commands_done_)].at() <= store_.now()) {
    execute(scheduled[static_cast<int>(commands_done_++)].command());
  }
  handle_encounters();
  deliver_messages();
  runtime_.sensors.scan_due_sensors();
  script_runner_.run_due_plans();
  apply_outcome(runtime_.wiring.cycle());
  script_runner_.plans().move_riders();
  return publish_changes();
}

void Objects::deliver_messages() {
  agentlib::DeliveryLimit limit;
  for (const auto& [message, recipients] :
       std::exchange(store_.mailboxes.message_queue.for_objects, {})) {
    if (limit.admits(message)) limit.count(message, deliver(message, recipients));
  }
  if (limit.dropped() > 0) store_.report("error", "objects", "messages", limit.explanation());
}

void Objects::call_on_message(ObjectId id, std::string_view name, Value value, Value sender) {
  if (!script_runner_.has_function(id, "on_message")) return;
  if (!store_.try_admit_message(id))
    return store_.report_dropped(id, value, "it has been sent more messages than it can take");
  std::vector<Value> arguments{name, std::move(value)};
  if (!sender.is_nil()) arguments.push_back(std::move(sender));
  script_runner_.call(id, "on_message", std::move(arguments));
}

// A message goes to the input port with its name, or else to the script's `on_message`.
std::size_t Objects::deliver(const agentlib::Message& message,
                             const agentlib::Recipients& recipients) {
  constexpr std::size_t work_of_reaching = 20;
  std::vector<ObjectId> receivers = recipients.objects;
  if (recipients.range && (message.person || store_.contains(message.object))) {
    const Position from = message.person ? store_.population.position_of(message.person)
                                         : store_[message.object].position;
    receivers = store_.within("", {recipients.centre, from.level}, *recipients.range);
  }
  std::size_t work = receivers.size();
  for (const ObjectId id : receivers) {
    if (!store_.is_working(id) || id == message.object) continue;
    const std::vector<Port>& ports = store_.kind_of(id).ports;
    const auto port = ports.empty() ? std::nullopt : index_of(ports, message.name);
    try {
      if (port && ports[*port].is_input) {
        work += work_of_reaching;
        runtime_.wiring.post({message.value, 0, message.object, std::nullopt, id, *port}, 0);
      } else if (script_runner_.has_function(id, "on_message")) {
        work += work_of_reaching;
        call_on_message(id, message.name, message.value,
                        message.person ? store_.describe(message.person, id) : Value());
      }
    } catch (const InputError& error) {
      store_.report_dropped(id, message.value, error.what());
    }
  }
  return work;
}

void Objects::handle_encounters() {
  std::map<ObjectId, std::vector<PersonId>> before_gates;
  for (const Encounter& encounter : std::exchange(store_.mailboxes.encounters.records, {})) {
    if (encounter.kind == Encounter::Kind::held_up && store_.kind_of(encounter.object).headway) {
      before_gates[encounter.object].push_back(encounter.person);
    } else {
      handle_encounter(encounter);
    }
  }
  for (const auto& [gate, people] : before_gates) {
    std::vector<PersonId> held;
    for (const PersonId person : people) {
      if (behaviour_on_the_way(gate, person) != nullptr) held.push_back(person);
    }
    if (const PersonId next = admit_one(gate, held, plans(), store_))
      handle_blocked_person(gate, next);
  }
}

void Objects::handle_encounter(const Encounter& encounter) {
  const auto [kind, person, object, entrance] = encounter;
  const ObjectId id = entrance ? store_.door_in(entrance) : object;
  if (entrance && !id) return;
  switch (kind) {
    case Encounter::Kind::sensed: return runtime_.sensors.wake(id);
    case Encounter::Kind::held_up:
    case Encounter::Kind::waits_outside: return handle_blocked_person(id, person);
    case Encounter::Kind::task_done: return script_runner_.on_task_ended(person, true);
    case Encounter::Kind::task_failed: return script_runner_.on_task_ended(person, false);
    case Encounter::Kind::interrupted: return script_runner_.interrupt(person);
    case Encounter::Kind::waits_inside: return runtime_.sensors.knock(id, person);
    case Encounter::Kind::passed: return store_.count_use(id, person);
  }
}

const Behaviour* Objects::behaviour_on_the_way(ObjectId id, PersonId person) const {
  const agentlib::Person& who = store_.population.people()[person];
  // The crowds' phase has run since the encounter, and may have given the person something else.
  if (store_.commands.task_of(person).is_on_task || who.presence != agentlib::Presence::outdoors ||
      who.activity == agentlib::Activity::standing ||
      (store_.kind_of(id).joins_floors && !store_.population.level_after_link(person)))
    return nullptr;
  return store_.behaviour_for(id, who.body_traits.physique, true);
}

void Objects::handle_blocked_person(ObjectId id, PersonId person) {
  const Behaviour* behaviour = behaviour_on_the_way(id, person);
  if (behaviour == nullptr) return;
  script_runner_.start_behaviour(id, person, *behaviour, true);
  // Run the plan now, so that the next person in this tick sees the state that it leaves.
  script_runner_.run_due_plans();
}

void Objects::place_copy(Wiring::Copy copy) {
  const std::string& kind = store_.kinds[copy.object.kind].name;
  try {
    store_.admit_copy(copy.object);
    store_.report("placed", store_[runtime_.place(std::move(copy.object))].name, kind);
  } catch (const InputError& error) {
    if (store_[copy.original].is_working())
      script_runner_.stop_with_fault(copy.original,
                                     fmt::format("{}: {}", copy.source, error.what()));
  }
}

void Objects::apply_outcome(Wiring::Outcome outcome) {
  for (PortMessage& message : outcome.unread) {
    const Kind& kind = store_.kind_of(message.receiver);
    call_on_message(message.receiver, kind.ports[message.receiver_port].name,
                    std::move(message.value));
  }
  for (const auto& [id, why] : outcome.failures) {
    script_runner_.stop_with_fault(id, why);
  }
  for (Wiring::Copy& copy : outcome.copies) {
    place_copy(std::move(copy));
  }
  for (const ObjectId id : outcome.destroyed) {
    store_.report("removed", store_[id].name, store_.kind_of(id).name);
    runtime_.remove(id);
  }
}

std::optional<std::uint64_t> Objects::publish_changes() {
  std::optional<std::uint64_t> hash;
  for (const ObjectId id : store_.take_changed()) {
    script_runner_.on_object_changed(id);
    runtime_.wiring.mark_dirty(id);
    publish(id);
    if (store_.kind_of(id).joins_floors && !store_[id].is_working()) runtime_.shafts_dirty = true;
    const Object& object = store_[id];
    hash = hash_bytes(to_bytes(std::tie(hash, id, object.values, object.animations, object.uses)));
  }
  // What publish() notes in an object must not count as another change.
  store_.take_changed();
  if (std::exchange(runtime_.shafts_dirty, false)) publish_shafts();
  return hash;
}

// An object that is out of order blocks nobody.
void Objects::publish(ObjectId id) {
  using agentlib::Zone;
  const Object& object = store_[id];
  const Kind& kind = store_.kind_of(id);
  const bool is_shut =
      object.is_working() && kind.barrier && !kind.barrier_is_open.holds(object.values);
  if (is_shut != (object.shut_since != never))
    store_.edit(id).shut_since = is_shut ? store_.now() : never;
  if (object.entrance && (!object.is_removed || !store_.door_in(object.entrance))) {
    std::set<EntranceId>& shut = store_.mailboxes.encounters.shut;
    is_shut ? void(shut.insert(object.entrance)) : void(shut.erase(object.entrance));
  }

  std::vector<Zone> zones = object.is_removed ? std::vector<Zone>() : zones_of(object, kind);
  if (kind.barrier) publish_signal(id, zones, is_shut);
  if (!object.is_working())
    std::erase_if(zones, [](const Zone& zone) { return zone.kind != Zone::Kind::solid; });
  for (Zone& zone : zones) {
    zone.has_queue = kind.slots.has_value();
    if (zone.kind == Zone::Kind::sensor) zone.is_active = !runtime_.sensors.is_awake(id);
    if (zone.kind == Zone::Kind::barrier) zone.is_active = is_shut;
    if (!zone.is_active) zone.flow = 0;
    if (zone.kind == Zone::Kind::barrier && is_shut) zone.active_since = object.shut_since;
    if (zone.kind == Zone::Kind::barrier || zone.kind == Zone::Kind::link)
      zone.has_plan = store_.behaviour_for(id, std::nullopt, true) != nullptr;
  }
  store_.mailboxes.new_zones.emplace_back(id, std::move(zones));
  if (!kind.footprint.empty() || object.footprint_hash != 0) publish_footprint(id);
}

void Objects::publish_footprint(ObjectId id) {
  const Object& object = store_[id];
  const Kind& kind = store_.kind_of(id);
  city::Footprint footprint = footprint_of(object, kind);
  footprint.object = id;
  // A map gives only a point for its objects, and no lift says which way it faces on each floor.
  footprint.spares_ways =
      !kind.barrier && (kind.joins_floors || prop_points_.contains({object.home.x, object.home.y}));
  const std::uint64_t hash = footprint.boxes.empty() ? 0 : hash_bytes(to_bytes(footprint));
  if (hash == object.footprint_hash) return;
  store_.edit(id).footprint_hash = hash;
  store_.outbox.footprints.push_back(std::move(footprint));
}

// An object with a barrier and a variable named `traffic` is also a signal for vehicles.
void Objects::publish_signal(ObjectId id, std::span<const agentlib::Zone> zones, bool is_shut) {
  using Aspect = agentlib::CrossingSignal::Aspect;
  const auto field = index_of(store_.kind_of(id).fields, "traffic");
  if (!field) return;
  std::optional<agentlib::CrossingSignal>& signal = store_.mailboxes.encounters.signals[id];
  signal.reset();
  const auto barrier =
      std::ranges::find(zones, agentlib::Zone::Kind::barrier, &agentlib::Zone::kind);
  if (barrier == zones.end() || !store_[id].is_working()) return;
  const Value& shown = store_[id].values[*field];
  const Aspect otherwise = shown == Value("amber") ? Aspect::amber : Aspect::stop;
  // The barrier is a metre wider than the painted crossing on each side.
  signal = {{barrier->centre.point,
             barrier->axis,
             {barrier->half_size.x, std::max(barrier->half_size.y - 1, 0.5F)}},
            barrier->centre.level,
            shown == Value("go") ? Aspect::go : otherwise,
            !is_shut};
}

void Objects::publish_shafts() {
  std::vector<city::Shaft> shafts;
  for (const ObjectId id : store_.ids()) {
    const Object& object = store_[id];
    if (!store_.kind_of(id).joins_floors || !object.is_working()) continue;
    city::Shaft& shaft = shafts.emplace_back(object.position.point);
    std::ranges::transform(object.floors, std::back_inserter(shaft.levels), &Floor::level);
  }
  if (shafts != shafts_) store_.outbox.shafts = shafts_ = std::move(shafts);
}

void Objects::validate() const {
  store_.validate();
  runtime_.wiring.validate();
  plans().validate();
}

void Objects::save(StateWriter& state) const {
  store_.save(state);
  state.write(object_system_section, *this);
  state.write(sensors_section, runtime_.sensors);
  state.write(object_plans_section, plans());
  state.write(wiring_section, runtime_.wiring);
}

void Objects::restore(StateReader& state) {
  store_.restore(state);
  script_runner_.compile_scripts();
  state.read(object_system_section, *this);
  THRONG_ASSERT(std::cmp_less_equal(commands_done_, store_.run.object_commands_size()));
  state.read(sensors_section, runtime_.sensors);
  state.read(object_plans_section, script_runner_.plans());
  script_runner_.plans().build_indexes();
  script_runner_.bind_plans();
  state.read(wiring_section, runtime_.wiring);
  runtime_.wiring.build_indexes();
  for (int index = static_cast<int>(commands_done_); index < store_.run.object_commands_size();
       ++index) {
    const proto::ObjectCommand& command = store_.run.object_commands(index).command();
    if (!pending_.kind_of(command.object())) add_pending(command);
  }
  for (const ObjectId id : store_.ids()) {
    publish(id);
  }
}

}  // namespace throng::smartobjects
