#include "smartobjects/objects.h"

#include "base/bytes.h"
#include "proto/run.pb.h"

namespace throng::smartobjects {

using agentlib::Encounter;

ObjectId Objects::place(Object object, std::string_view whereabouts) {
  object.floors = floors_of(object);
  object.position.level = object.floors.front().level;
  if (inventory_.kinds[object.kind].joins_floors)
    object.values[rise_field] = object.floors.back().height;
  if (object.entrance && inventory_.door_in(object.entrance)) {
    const ObjectId former = inventory_.door_in(object.entrance);
    if (object.name.empty()) object.name = inventory_[former].name;
    remove(former);
  }
  const ObjectId id = inventory_.add(std::move(object), whereabouts);
  plans_.start(id);
  // A person may already be standing in the sensor's range.
  if (inventory_.kind_of(id).sensor) sensors_.wake(id);
  may_shafts_differ_ = may_shafts_differ_ || inventory_.kind_of(id).joins_floors;
  return id;
}

void Objects::remove(ObjectId id) {
  plans_.stop(id, "it has been removed");
  wiring_.forget(id);
  inventory_.remove(id);
}

std::optional<std::uint64_t> Objects::advance() {
  const auto& scheduled = inventory_.run.object_commands();
  while (std::cmp_less(commands_done_, scheduled.size()) &&
         scheduled[static_cast<int>(commands_done_)].at() <= inventory_.now()) {
    carry_out(scheduled[static_cast<int>(commands_done_++)].command());
  }
  for (const Encounter& encounter : std::exchange(inventory_.population.encounters().records, {})) {
    meet(encounter);
  }
  for (const auto& [letter, audience] :
       std::exchange(inventory_.population.post().for_objects, {})) {
    deliver(letter, audience);
  }
  sensors_.look_round();
  plans_.run_those_due();
  settle(wiring_.cycle());
  plans_.carry_riders();
  return publish_changes();
}

// A message goes to the input port with its name, or else to the script's `on_message`.
void Objects::deliver(const agentlib::Letter& letter, const agentlib::Audience& audience) {
  std::vector<ObjectId> receivers = audience.objects;
  if (audience.range) {
    const Position from = letter.person ? inventory_.population.position_of(letter.person)
                                        : inventory_[letter.object].position;
    receivers = repository_.within("", {audience.centre, from.level}, *audience.range);
  }
  for (const ObjectId id : receivers) {
    if (!repository_.contains(id) || !inventory_[id].works() || id == letter.object) continue;
    const std::vector<Port>& ports = inventory_.kind_of(id).ports;
    const auto port = ports.empty() ? std::nullopt : index_of(ports, letter.name);
    try {
      if (port && ports[*port].is_input) {
        wiring_.post({.value = letter.value,
                      .sender = letter.object,
                      .receiver = id,
                      .receiver_port = *port},
                     0);
      } else if (plans_.has_function(id, "on_message")) {
        plans_.call(id, "on_message",
                    {letter.name, letter.value,
                     letter.person ? plans_.describe(letter.person, id) : Value()});
      }
    } catch (const InputError& error) {
      inventory_.report("dropped", inventory_[id].name, letter.value.spelling(), error.what());
    }
  }
}

void Objects::meet(const Encounter& encounter) {
  const auto [kind, person, object, entrance] = encounter;
  const ObjectId id = entrance ? inventory_.door_in(entrance) : object;
  if (entrance && !id) return;
  switch (kind) {
    case Encounter::Kind::sensed: return sensors_.wake(id);
    case Encounter::Kind::held_up:
    case Encounter::Kind::waits_outside: return hold_up(id, person);
    case Encounter::Kind::task_done: return plans_.note_task(person, true);
    case Encounter::Kind::task_failed: return plans_.note_task(person, false);
    case Encounter::Kind::interrupted: return plans_.interrupt(person);
    case Encounter::Kind::waits_inside: return sensors_.knock(id, person);
    case Encounter::Kind::passed: return inventory_.count_use(id, person);
  }
}

void Objects::hold_up(ObjectId id, PersonId person) {
  const agentlib::Person& who = inventory_.population.people()[person];
  // The crowds' phase has run since the encounter, and may have given the person something else.
  if (who.is_lent() || who.presence != agentlib::Presence::outdoors ||
      who.activity == agentlib::Activity::standing ||
      (inventory_.kind_of(id).joins_floors && !inventory_.population.level_wanted_by(person)))
    return;
  const Behaviour* behaviour = plans_.behaviour_for(id, who.build.physique, true);
  if (behaviour == nullptr) return;
  plans_.lend(id, person, *behaviour, true);
  // Run the plan now, so that the next person in this tick sees the state that it leaves.
  plans_.run_those_due();
}

void Objects::settle(Wiring::Outcome outcome) {
  for (Message& message : outcome.unread) {
    const Kind& kind = inventory_.kind_of(message.receiver);
    plans_.call(message.receiver, "on_message",
                {kind.ports[message.receiver_port].name, std::move(message.value)});
  }
  for (const auto& [id, why] : outcome.failures) {
    plans_.break_down(id, why);
  }
  for (Object& copy : outcome.copies) {
    const std::string kind = inventory_.kinds[copy.kind].name;
    try {
      inventory_.report("placed", inventory_[place(std::move(copy))].name, kind);
    } catch (const InputError& error) {
      inventory_.report("refused", kind, "copy", error.what());
      if (inventory_.is_full()) break;
    }
  }
  for (const ObjectId id : outcome.destroyed) {
    inventory_.report("removed", inventory_[id].name, inventory_.kind_of(id).name);
    remove(id);
  }
}

std::optional<std::uint64_t> Objects::publish_changes() {
  std::optional<std::uint64_t> hash;
  for (const ObjectId id : inventory_.take_changed()) {
    plans_.review(id);
    wiring_.stir(id);
    publish(id);
    may_shafts_differ_ =
        may_shafts_differ_ || (inventory_.kind_of(id).joins_floors && !inventory_[id].works());
    const Object& object = inventory_[id];
    hash = hash_bytes(to_bytes(std::tie(hash, id, object.values, object.motions, object.uses)));
  }
  // publish() edits `shut_since`, which must not count as another change.
  inventory_.take_changed();
  if (std::exchange(may_shafts_differ_, false)) publish_shafts();
  return hash;
}

// An object that is out of order blocks nobody.
void Objects::publish(ObjectId id) {
  using agentlib::Zone;
  const Object& object = inventory_[id];
  const Kind& kind = inventory_.kind_of(id);
  const bool is_shut = object.works() && kind.barrier && !kind.barrier_is_open.holds(object.values);
  if (is_shut != (object.shut_since != never))
    inventory_.edit(id).shut_since = is_shut ? inventory_.now() : never;
  if (object.entrance && (!object.is_removed || !inventory_.door_in(object.entrance))) {
    std::set<EntranceId>& shut = inventory_.population.encounters().shut;
    is_shut ? void(shut.insert(object.entrance)) : void(shut.erase(object.entrance));
  }

  std::vector<Zone> zones = object.is_removed ? std::vector<Zone>() : zones_of(object, kind);
  if (kind.barrier) publish_signal(id, zones, is_shut);
  if (!object.works())
    std::erase_if(zones, [](const Zone& zone) { return zone.kind != Zone::Kind::solid; });
  for (Zone& zone : zones) {
    zone.has_queue = kind.slots.has_value();
    if (zone.kind == Zone::Kind::sensor) zone.is_active = !sensors_.is_awake(id);
    if (zone.kind == Zone::Kind::barrier) zone.is_active = is_shut;
    if (zone.kind == Zone::Kind::barrier && is_shut) zone.active_since = object.shut_since;
    if (zone.kind == Zone::Kind::barrier || zone.kind == Zone::Kind::link)
      zone.lends = plans_.behaviour_for(id, std::nullopt, true) != nullptr;
  }
  inventory_.population.set_zones(id, std::move(zones));
}

// An object with a barrier and a variable named `traffic` is also a signal for vehicles.
void Objects::publish_signal(ObjectId id, std::span<const agentlib::Zone> zones, bool is_shut) {
  using Aspect = agentlib::Signal::Aspect;
  const auto field = index_of(inventory_.kind_of(id).fields, "traffic");
  if (!field) return;
  std::optional<agentlib::Signal>& signal = inventory_.population.encounters().signals[id];
  signal.reset();
  const auto barrier =
      std::ranges::find(zones, agentlib::Zone::Kind::barrier, &agentlib::Zone::kind);
  if (barrier == zones.end() || !inventory_[id].works()) return;
  const Value& shown = inventory_[id].values[*field];
  // The barrier is a metre wider than the painted crossing on each side.
  signal = {{barrier->centre.point,
             barrier->axis,
             {barrier->half.x, std::max(barrier->half.y - 1, 0.5F)}},
            barrier->centre.level,
            shown == Value("go")      ? Aspect::go
            : shown == Value("amber") ? Aspect::amber
                                      : Aspect::stop,
            !is_shut};
}

void Objects::publish_shafts() {
  std::vector<city::Shaft> shafts;
  for (const ObjectId id : inventory_.ids()) {
    const Object& object = inventory_[id];
    if (!inventory_.kind_of(id).joins_floors || !object.works()) continue;
    city::Shaft& shaft = shafts.emplace_back(object.position.point);
    std::ranges::transform(object.floors, std::back_inserter(shaft.levels), &Floor::level);
  }
  if (shafts != shafts_) inventory_.outbox.shafts = shafts_ = std::move(shafts);
}

void Objects::save(ArchiveWriter& archive) const {
  archive.begin_part("objects");
  inventory_.save(archive);
  archive.write(std::tie(sensors_, shafts_, commands_done_));
  archive.begin_part("objects' plans");
  plans_.save(archive);
  archive.begin_part("ports and rules");
  archive.write(wiring_);
}

void Objects::restore(ArchiveReader& archive) {
  inventory_.restore(archive);
  take_kinds();
  auto state = std::tie(sensors_, shafts_, commands_done_);
  archive.read(state);
  plans_.restore(archive);
  archive.read(wiring_);
  for (int index = static_cast<int>(commands_done_); index < inventory_.run.object_commands_size();
       ++index) {
    const proto::ObjectCommand& command = inventory_.run.object_commands(index).command();
    if (!promises_.kind_of(command.object())) promise(command);
  }
  for (const ObjectId id : inventory_.ids()) {
    publish(id);
  }
}

}  // namespace throng::smartobjects
