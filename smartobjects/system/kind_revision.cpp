// Migrates existing objects when their kinds are edited during a run.
#include "proto/revisions.h"
#include "smartobjects/system/commands.h"

namespace throng::smartobjects {
namespace {

/// Serialises a building's premises and fittings, which cannot change once it is placed.
std::string fixed_structure_of(const Kind& kind) {
  if (!kind.building) return "";
  std::string bytes = to_bytes(kind.building->floor_plan);
  for (const Building::Fitting& fitting : kind.building->fittings) {
    bytes += to_bytes(
        std::tie(fitting.kind, fitting.name, fitting.at, fitting.heading, fitting.settings));
  }
  return bytes;
}

void require_migratable(const Object& object, const Kind& old_kind, const Kind& new_kind) {
  const bool still_opens = new_kind.barrier && !new_kind.barrier_is_open.is_never_met();
  const char* conflict = fixed_structure_of(old_kind) != fixed_structure_of(new_kind)
                             ? "walls, rooms or fittings"
                         : old_kind.joins_floors != new_kind.joins_floors ? "floors"
                         : object.entrance && !still_opens ? "being a building's door"
                                                           : nullptr;
  if (conflict != nullptr)
    throw InputError("{} stands already, so {} changes its {}", object.name,
                     proto::restart_required_text, conflict);
}

/// Keeps each value that differed from the old kind's initial value, but resets `state`.
Values migrate_values(const Values& values, const Kind& old_kind, const Kind& new_kind) {
  Values kept = new_kind.initial_values();
  for (std::uint32_t to = state_field + 1; to < new_kind.fields.size(); ++to) {
    const Field& field = new_kind.fields[to];
    const auto from = index_of(old_kind.fields, field.name);
    if (!from || values[*from] == old_kind.fields[*from].initial) continue;
    try {
      kept[to] = field.role == Field::Role::setting ? field.validate(values[*from]) : values[*from];
    } catch (const InputError&) {
      kept[to] = field.initial;
    }
  }
  return kept;
}

/// Updates `port` to its index in the new kind. Returns false if the port no longer exists.
bool remap_port(std::uint32_t& port, const Kind& old_kind, const Kind& new_kind) {
  const auto found = index_of(new_kind.ports, old_kind.ports[port].name);
  if (!found || new_kind.ports[*found].is_input != old_kind.ports[port].is_input) return false;
  port = *found;
  return true;
}

void migrate_object(ObjectRuntime& runtime, ObjectId id, const Kind& old_kind) {
  ObjectStore& store = runtime.store;
  const Kind& kind = store.kind_of(id);
  Object& object = store.edit(id);
  object.values = migrate_values(object.values, old_kind, kind);
  object.animations.clear();
  object.sound = {};
  object.fault.clear();
  if (object.is_removed) return;
  runtime.script_runner.start(id);
  if (kind.sensor) runtime.sensors.wake(id);
  if (kind.building && !kind.building->inhabitants.empty())
    store.mailboxes.inhabitant_requests.push_back({id, object.name, kind.building->inhabitants});
}

}  // namespace

void check_revision(const ObjectStore& store, const proto::ReviseKinds& revision) {
  const std::vector<Kind> revised = load_kinds(with_revision(store.files(), revision));
  for (const KindId id : store.kinds.ids()) {
    for (const auto& [x, object] : store.of_kind(id)) {
      if (revised[id.value].hash == store.kinds[id].hash) break;
      require_migratable(store[object], store.kinds[id], revised[id.value]);
    }
  }
}

void apply_revision(ObjectRuntime& runtime, const proto::ReviseKinds& revision) {
  ObjectStore& store = runtime.store;
  try {
    check_revision(store, revision);
  } catch (const InputError& error) {
    return store.report("refused", "objects", "revision", error.what());
  }
  proto::RunSpec files = with_revision(store.files(), revision);
  const std::vector<Kind> revised = load_kinds(files);
  std::set<ObjectId> changed;
  for (const ObjectId id : store.ids()) {
    if (revised[store[id].kind.value].hash == store.kind_of(id).hash) continue;
    changed.insert(id);
    runtime.script_runner.plans().stop(id, "it has been changed");
    runtime.wiring.forget(id);
  }
  runtime.wiring.drop_messages_for(changed);

  const Table<KindId, Kind> previous = store.kinds;
  store.reload_kinds(std::move(files));
  runtime.script_runner.compile_scripts();
  for (const ObjectId id : store.ids()) {
    const KindId kind = store[id].kind;
    std::vector<Wire> wires;
    for (Wire wire : store[id].wires) {
      const KindId other = store[wire.receiver].kind;
      if (remap_port(wire.port, previous[kind], store.kinds[kind]) &&
          remap_port(wire.receiver_port, previous[other], store.kinds[other]))
        wires.push_back(wire);
    }
    if (wires != store[id].wires) store.edit(id).wires = std::move(wires);
    if (changed.contains(id)) migrate_object(runtime, id, previous[kind]);
  }
  runtime.shafts_dirty = true;
  store.report("revised", "objects", "");
}

}  // namespace throng::smartobjects
