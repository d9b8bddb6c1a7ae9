// Migrates existing objects when their kinds are edited during a run.

#include "proto/revisions.h"
#include "smartobjects/kinds/kind_files.h"
#include "smartobjects/objects.h"

namespace throng::smartobjects {
namespace {

/// Serialises a building's premises and fittings, which cannot change once it is placed.
std::string fabric_of(const Kind& kind) {
  if (!kind.building) return "";
  std::string fabric = to_bytes(kind.building->premises);
  for (const Building::Fitting& any : kind.building->fittings) {
    fabric += to_bytes(std::tie(any.kind, any.name, any.at, any.heading, any.settings));
  }
  return fabric;
}

void require_it_can_become(const Object& object, const Kind& was, const Kind& is) {
  const bool still_opens = is.barrier && !is.barrier_is_open.is_never_met();
  const char* lost = fabric_of(was) != fabric_of(is)       ? "walls, rooms or fittings"
                     : was.joins_floors != is.joins_floors ? "floors"
                     : object.entrance && !still_opens     ? "being a building's door"
                                                           : nullptr;
  if (lost != nullptr)
    throw InputError("{} stands already, so {} changes its {}", object.name, proto::only_a_restart,
                     lost);
}

/// Keeps each value that differed from the old kind's initial value, but resets `state`.
Values values_for(const Values& values, const Kind& was, const Kind& is) {
  Values kept = is.initial_values();
  for (std::uint32_t to = state_field + 1; to < is.fields.size(); ++to) {
    const Field& field = is.fields[to];
    const auto from = index_of(was.fields, field.name);
    if (!from || values[*from] == was.fields[*from].initial) continue;
    try {
      kept[to] = field.role == Field::Role::setting ? field.admit(values[*from]) : values[*from];
    } catch (const InputError&) {
      kept[to] = field.initial;
    }
  }
  return kept;
}

/// Updates `port` to its index in the new kind. Returns false if the port no longer exists.
bool find_again(std::uint32_t& port, const Kind& was, const Kind& is) {
  const auto found = index_of(is.ports, was.ports[port].name);
  if (!found || is.ports[*found].is_input != was.ports[port].is_input) return false;
  port = *found;
  return true;
}

}  // namespace

void Objects::check(const proto::ReviseKinds& revision) const {
  const std::vector<Kind> revised = kinds_in(with_revision(inventory_.files(), revision));
  for (const KindId id : inventory_.kinds.ids()) {
    for (const auto& [east, object] : inventory_.of_kind(id)) {
      if (revised[id.value].hash == inventory_.kinds[id].hash) break;
      require_it_can_become(inventory_[object], inventory_.kinds[id], revised[id.value]);
    }
  }
}

void Objects::carry_out(const proto::ReviseKinds& revision) {
  try {
    check(revision);
  } catch (const InputError& error) {
    return inventory_.report("refused", "objects", "revision", error.what());
  }
  proto::RunSpec files = with_revision(inventory_.files(), revision);
  const std::vector<Kind> revised = kinds_in(files);
  std::set<ObjectId> changed;
  for (const ObjectId id : inventory_.ids()) {
    if (revised[inventory_[id].kind.value].hash == inventory_.kind_of(id).hash) continue;
    changed.insert(id);
    plans_.stop(id, "it has been changed");
    wiring_.forget(id);
  }
  wiring_.drop_messages_for(changed);

  const Table<KindId, Kind> former = inventory_.kinds;
  inventory_.take_files(std::move(files));
  take_kinds();
  for (const ObjectId id : inventory_.ids()) {
    const KindId kind = inventory_[id].kind;
    std::vector<Wire> wires;
    for (Wire wire : inventory_[id].wires) {
      const KindId other = inventory_[wire.receiver].kind;
      if (find_again(wire.port, former[kind], inventory_.kinds[kind]) &&
          find_again(wire.receiver_port, former[other], inventory_.kinds[other]))
        wires.push_back(wire);
    }
    if (wires != inventory_[id].wires) inventory_.edit(id).wires = std::move(wires);
    if (changed.contains(id)) begin_anew(id, former[kind]);
  }
  may_shafts_differ_ = true;
  inventory_.report("revised", "objects", "");
}

void Objects::take_kinds() {
  plans_.compile_scripts();
  repository_.index_kinds();
}

void Objects::begin_anew(ObjectId id, const Kind& was) {
  const Kind& kind = inventory_.kind_of(id);
  Object& object = inventory_.edit(id);
  object.values = values_for(object.values, was, kind);
  object.motions.clear();
  object.sound = {};
  object.fault.clear();
  if (object.is_removed) return;
  plans_.start(id);
  if (kind.sensor) sensors_.wake(id);
  if (kind.building && !kind.building->inhabitants.empty())
    inventory_.population.tenancies().push_back({id, object.name, kind.building->inhabitants});
}

}  // namespace throng::smartobjects
