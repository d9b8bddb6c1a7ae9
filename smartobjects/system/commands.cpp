#include "smartobjects/system/commands.h"

#include "smartobjects/kinds/datum.h"

namespace throng::smartobjects {
namespace {

using proto::ObjectCommand;

proto::Spot spot_of(Position at, const city::Origin& origin) {
  proto::Spot spot;
  spot.mutable_point()->set_x(origin.x + at.point.x);
  spot.mutable_point()->set_y(origin.y + at.point.y);
  spot.mutable_point()->set_level(at.level);
  return spot;
}

/// Takes a point in the object's axes.
Position position_near(const Object& object, Vec2 local) {
  const Vec2 front = direction_of(object.heading);
  return {object.position.point + front * local.x + left_of(front) * local.y,
          object.position.level};
}

/// Returns the command that places one of a building's fittings.
ObjectCommand placement_command(const Building::Fitting& fitting, const Object& building,
                                const city::Origin& origin) {
  ObjectCommand command;
  ObjectCommand::Placing& placing = *command.mutable_place();
  placing.set_kind(fitting.kind);
  placing.set_heading(std::remainder(building.heading + fitting.heading, 360.0F));
  *placing.mutable_at() = spot_of(position_near(building, fitting.at), origin);
  for (const auto& [name, value] : fitting.settings) {
    proto::NamedDatum& setting = *placing.add_settings();
    setting.set_name(name);
    to_wire(value, *setting.mutable_value());
  }
  return command;
}

/// Throws InputError unless the whole outline is walkable and overlaps no other building.
void require_valid_site(const Object& building, const ObjectStore& store) {
  constexpr float sample_spacing = 1;
  const Kind& kind = store.kinds[building.kind];
  const Shape outline = outline_of(building, kind);
  const Ring& corners = outline.rings.front();
  const city::City& city = store.atlas.city();
  const Vec2 across = corners[3] - corners[0];
  for_each_sample({corners[0], corners[1]}, sample_spacing, [&](Vec2 edge) {
    for_each_sample({edge, edge + across}, sample_spacing, [&](Vec2 point) {
      if (city.is_walkable({point, building.position.level})) return;
      const Vec2 size = kind.building->floor_plan.extent.size();
      throw InputError(
          "a {} needs {:g} by {:g} m of walkable ground, and there is none at {:.0f}, {:.0f}",
          underscores_to_spaces(kind.name), size.x, size.y, city.origin.x + point.x,
          city.origin.y + point.y);
    });
  });

  const city::Patch ground{building.position.level, outline};
  for (const KindId kind_id : store.kinds.ids()) {
    if (!store.kinds[kind_id].building) continue;
    for (const auto& [x, id] : store.of_kind(kind_id)) {
      const Object& other = store[id];
      const Shape other_outline = outline_of(other, store.kinds[kind_id]);
      bool overlaps = other.position.level == ground.level && other_outline.contains(corners[0]);
      other_outline.for_each_edge([&](const Segment& edge) {
        overlaps = overlaps || ground.is_near(edge, other.position.level, 0);
      });
      if (overlaps) throw InputError("it would overlap {}", other.name);
    }
  }
}

const PendingObjects no_pending;

class CommandReader {
 public:
  /// Pending objects are not simulation state, so `pending` must be empty when a command is
  /// executed rather than only checked.
  CommandReader(const ObjectStore& store, const ObjectCommand& command,
                const PendingObjects& pending)
      : store_(store), command_(command), pending_(pending) {}

  void check() const {
    switch (command_.what_case()) {
      case ObjectCommand::kPlace: return check_placing();
      case ObjectCommand::kRemove:
        if (kind_of(command_.object()).building)
          throw InputError("a building stays once it is placed; say `close \"{}\"`",
                           command_.object());
        return;
      case ObjectCommand::kSet: setting(); return;
      case ObjectCommand::kSend: message(); return;
      case ObjectCommand::kConnect: ports_of(command_.connect()); return;
      case ObjectCommand::kDisconnect: ports_of(command_.disconnect()); return;
      case ObjectCommand::WHAT_NOT_SET: break;
    }
    throw InputError("the command does not say what to do");
  }

  Object new_object() const {
    constexpr std::size_t max_name_length = 200;
    const KindId id = store_.kind_named(placing_.kind());
    const Kind& kind = store_.kinds[id];
    if (command_.object().size() > max_name_length)
      throw InputError("an object's name can be at most {} bytes long", max_name_length);
    if (store_.find(command_.object()))
      throw InputError("there is an object named {} already", command_.object());
    if (!(std::abs(placing_.heading()) <= 360))
      throw InputError("the heading must be from -360 to 360");
    Object object = placing_.in_entrance() ? door_for(entrance(kind), id, store_)
                                           : Object{.kind = id,
                                                    .position = position(),
                                                    .heading = placing_.heading(),
                                                    .values = kind.initial_values()};
    object.name = trim(command_.object());
    if (kind.building) {
      check_building(object, *kind.building);
    } else if (!placing_.in_entrance() && !placing_.at().has_point() && !kind.barrier) {
      move_clear_of_entrance(object);
    }
    for (const proto::NamedDatum& setting : placing_.settings()) {
      auto [field, value] = setting_of(kind, setting);
      object.values[field] = std::move(value);
    }
    if (kind.behaviours.empty() || object.entrance) return object;
    const Vec2 approach = kind.usage.approach.evaluate(object.values).xy();
    if (!city_.is_walkable(object.position) && !city_.is_walkable(position_near(object, approach)))
      throw InputError("nobody could get to it, since it is not on or facing walkable ground");
    return object;
  }

  std::pair<std::uint32_t, Value> setting() const {
    const Kind& kind = kind_of(command_.object());
    auto result = setting_of(kind, command_.set());
    if (kind.joins_floors && (result.first == floors_field || result.first == rise_field))
      throw InputError("its floors are fixed once it is placed; remove it, and place another");
    return result;
  }

  std::pair<std::uint32_t, Value> message() const {
    const Kind& kind = kind_of(command_.object());
    const std::uint32_t port = port_of(command_.object(), command_.send().name(), true);
    Value value = from_wire(command_.send().value());
    kind.ports[port].check(value);
    return {port, std::move(value)};
  }

  std::pair<std::uint32_t, std::uint32_t> ports_of(const ObjectCommand::Wire& wire) const {
    const std::uint32_t from = port_of(command_.object(), wire.port(), false);
    const std::uint32_t to = port_of(wire.to_object(), wire.to_port(), true);
    const Port& output = kind_of(command_.object()).ports[from];
    const Port& input = kind_of(wire.to_object()).ports[to];
    if (output.type != input.type && output.type != Port::Type::any &&
        input.type != Port::Type::any)
      throw InputError("{} gives {}s, and {} takes {}s", output.name, output.type_name(),
                       input.name, input.type_name());
    return {from, to};
  }

 private:
  /// Room is needed for all that is placed, so that a building is never left without its fittings.
  void check_placing() const {
    const Object object = new_object();
    floors_of(object, store_);
    const std::optional<Building>& building = store_.kinds[object.kind].building;
    const bool replaces_door = object.entrance && store_.door_in(object.entrance);
    store_.require_room_for((replaces_door ? 0 : 1) + (building ? building->fittings.size() : 0));
  }

  const Kind& kind_of(const std::string& name) const {
    if (const KindId kind = pending_.kind_of(name); kind && !store_.find(name))
      return store_.kinds[kind];
    return store_.kind_of(store_.object_named(name));
  }

  std::uint32_t port_of(const std::string& object, const std::string& name, bool is_input) const {
    const std::vector<Port>& ports = kind_of(object).ports;
    if (ports.empty()) throw InputError("{} has no ports", object);
    const std::uint32_t port = require_index(ports, name, "port");
    if (ports[port].is_input != is_input)
      throw InputError("{} is an {} port of {}", name, is_input ? "output" : "input", object);
    return port;
  }

  static std::pair<std::uint32_t, Value> setting_of(const Kind& kind,
                                                    const proto::NamedDatum& wire) {
    const std::uint32_t field = require_index(kind.fields, wire.name(), "setting or variable");
    if (kind.fields[field].role == Field::Role::sensed)
      throw InputError("{} is what it senses, and cannot be set", wire.name());
    return {field, kind.fields[field].validate(from_wire(wire.value()))};
  }

  PlaceId place() const {
    const std::string& name = placing_.at().place();
    if (name.empty()) throw InputError("an object needs a place or coordinates");
    const std::span<const PlaceId> found = store_.atlas.place_names().find(name);
    if (found.empty()) throw InputError("{}", store_.atlas.place_names().explain_not_found(name));
    return found.front();
  }

  EntranceId entrance(const Kind& kind) const {
    if (!kind.barrier)
      throw InputError("a {} has no barrier, and so is no door", underscores_to_spaces(kind.name));
    if (kind.barrier_is_open.is_never_met())
      throw InputError("a {} never opens, and so cannot be a building's door",
                       underscores_to_spaces(kind.name));
    const city::Place& building = city_.places[place()];
    if (!building.access_points.front().entrance)
      throw InputError("{} has no door", building.label());
    return building.access_points.front().entrance;
  }

  /// A building that is given a named place is put at the centre of that place.
  void check_building(Object& object, const Building& building) const {
    if (placing_.in_entrance()) throw InputError("a building is no door");
    if (!placing_.at().has_point()) object.position = city_.places[place()].position;
    require_valid_site(object, store_);
    for (const Building::Fitting& fitting : building.fittings) {
      try {
        if (store_.kinds[store_.kind_named(fitting.kind)].building)
          throw InputError("a building cannot hold another");
        const ObjectCommand placing = placement_command(fitting, object, city_.origin);
        CommandReader(store_, placing, pending_).check();
      } catch (const InputError& error) {
        throw InputError("{}: {}", fitting.source, error.what());
      }
    }
  }

  /// Moves an object that is placed at a building along the wall, by default facing outwards.
  void move_clear_of_entrance(Object& object) const {
    const EntranceId id = city_.places[place()].access_points.front().entrance;
    if (!id) return;
    const Vec2 outwards = direction_of(door_for(id, object.kind, store_).heading);
    if (!placing_.has_heading()) object.heading = degrees_of(outwards);
    for (const float aside : {4.0F, -4.0F, 2.5F, -2.5F}) {
      for (const float out : {0.0F, 1.0F, 2.0F, 4.0F}) {
        const Position there{object.position.point + left_of(outwards) * aside + outwards * out,
                             object.position.level};
        if (!store_.atlas.has_standing_room(there)) continue;
        object.position = there;
        return;
      }
    }
  }

  Position position() const {
    if (!placing_.at().has_point()) return store_.atlas.meeting_point(place());
    const proto::Spot::Coordinates& at = placing_.at().point();
    return city_.position_at(at.x(), at.y(), at.level());
  }

  const ObjectStore& store_;
  const ObjectCommand& command_;
  const PendingObjects& pending_;
  const ObjectCommand::Placing& placing_ = command_.place();
  const city::City& city_ = store_.atlas.city();
};

/// Asks CITY for the building's walls, places its fittings, and requests its inhabitants.
void set_up_building(ObjectRuntime& runtime, ObjectId id) {
  ObjectStore& store = runtime.store;
  const Building& building = *store.kind_of(id).building;
  const std::string name = store[id].name;
  if (store.atlas.building_named(name) == nullptr) store.outbox.buildings.push_back(id);
  for (const Building::Fitting& fitting : building.fittings) {
    const ObjectCommand command = placement_command(fitting, store[id], store.atlas.city().origin);
    Object object = CommandReader(store, command, no_pending).new_object();
    object.name =
        name + " " + (fitting.name.empty() ? underscores_to_spaces(fitting.kind) : fitting.name);
    runtime.place(std::move(object));
  }
  if (!building.inhabitants.empty())
    store.mailboxes.inhabitant_requests.push_back({id, name, building.inhabitants});
}

}  // namespace

void check_command(const ObjectStore& store, const ObjectCommand& command,
                   const PendingObjects& pending) {
  CommandReader(store, command, pending).check();
}

void apply_command(ObjectRuntime& runtime, const ObjectCommand& command, PendingObjects& pending) {
  ObjectStore& store = runtime.store;
  const CommandReader reader(store, command, no_pending);
  if (command.has_place()) pending.forget(command.object());
  reader.check();
  if (command.has_place()) {
    const ObjectId id = runtime.place(reader.new_object());
    if (store.now() > 0) store.report("placed", store[id].name, store.kind_of(id).name);
    if (store.kind_of(id).building) set_up_building(runtime, id);
    return;
  }
  const ObjectId id = store.object_named(command.object());
  if (command.has_remove()) {
    store.report("removed", store[id].name, store.kind_of(id).name);
    runtime.remove(id);
  } else if (command.has_set()) {
    auto [field, value] = reader.setting();
    runtime.configure(id, field, std::move(value));
  } else if (command.has_send()) {
    auto [port, value] = reader.message();
    runtime.wiring.post({.value = std::move(value), .receiver = id, .receiver_port = port}, 0);
  } else {
    const auto& given = command.has_connect() ? command.connect() : command.disconnect();
    const auto [from, to] = reader.ports_of(given);
    const Wire wire{from, store.object_named(given.to_object()), to};
    std::vector<Wire>& wires = store.edit(id).wires;
    if (std::erase(wires, wire) == 0 && command.has_disconnect())
      throw InputError("those ports are not connected");
    if (command.has_connect()) wires.push_back(wire);
    ++store.layout_version;
  }
}

proto::Building building_message(const ObjectStore& store, ObjectId id) {
  proto::Building wire;
  wire.set_name(store[id].name);
  *wire.mutable_at() = spot_of(store[id].position, store.atlas.city().origin);
  wire.set_heading(store[id].heading);
  wire.set_premises(to_blob(floor_plan_blob, store.kind_of(id).building->floor_plan));
  return wire;
}

}  // namespace throng::smartobjects
