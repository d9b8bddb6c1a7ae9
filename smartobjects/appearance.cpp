#include "smartobjects/appearance.h"

#include "city/model/scene.h"
#include "proto/geometry.h"
#include "smartobjects/kinds/kind_files.h"

namespace throng::smartobjects {
namespace {

using proto::Fixtures;
using proto::Frame;

void set_transform(const Mount& mount, Vector3 size, proto::Transform& wire) {
  wire.set_x(mount.origin.x);
  wire.set_y(mount.origin.y);
  wire.set_z(mount.origin.z);
  wire.set_turn_x(mount.rotation.axis.x);
  wire.set_turn_y(mount.rotation.axis.y);
  wire.set_turn_z(mount.rotation.axis.z);
  wire.set_turn_w(mount.rotation.w);
  wire.set_scale_x(size.x * mount.scale);
  wire.set_scale_y(size.y * mount.scale);
  wire.set_scale_z(size.z * mount.scale);
}

/// The drawn state of one part on one floor: everything about the part that can change.
struct Look {
  std::uint32_t part = 0;
  Mount mount;
  Vector3 colour;
  Vector3 scroll;
  bool is_hidden = false;

  bool operator==(const Look&) const = default;
};

bool is_shown(const Object& object, const Kind& kind, std::uint32_t index) {
  const Part& part = kind.parts[index];
  return part.when.holds(object.values) && (!part.parent || is_shown(object, kind, *part.parent));
}

/// Lists the parts that draw `message`, or the object's own parts if `message` is nil.
std::vector<Look> looks_of(const Object& object, const Kind& kind, Tick tick,
                           const Value& message = {}) {
  std::vector<Look> looks;
  for (std::uint32_t index = 0; index < kind.parts.size(); ++index) {
    const Part& part = kind.parts[index];
    if (part.shape == Part::Shape::none || part.message != message) continue;
    const std::size_t copies = part.is_on_each_floor ? object.floors.size() : 1;
    for (const Floor& floor : std::span(object.floors).first(copies)) {
      const Level level = part.is_on_each_floor ? floor.level : Channel::every_floor;
      looks.push_back(
          {index,
           mount_of_part(object, kind, index, floor, tick) * Mount{part.centre.of(object.values)},
           value_of(object, kind, {Channel::Kind::colour, index, level}, tick),
           value_of(object, kind, {Channel::Kind::scroll, index}, tick),
           !is_shown(object, kind, index)});
    }
  }
  return looks;
}

void set_state(const Look& look, const Object& object, const Kind& kind, proto::PartState& wire) {
  set_transform(look.mount, kind.parts[look.part].size.of(object.values),
                *wire.mutable_transform());
  const auto byte = [](float channel) {
    return static_cast<std::uint32_t>(std::lround(channel * 255));
  };
  wire.set_colour(byte(look.colour.x) << 16 | byte(look.colour.y) << 8 | byte(look.colour.z));
  wire.set_is_hidden(look.is_hidden);
  wire.set_scroll_u(look.scroll.x);
  wire.set_scroll_v(look.scroll.y);
}

Object at_rest(const Object& object, const Kind& kind) {
  Object rest{.home = object.home,
              .home_heading = object.home_heading,
              .values = object.values,
              .floors = object.floors};
  for (std::size_t field = 0; field < kind.fields.size(); ++field) {
    if (kind.fields[field].role != Field::Role::setting)
      rest.values[field] = kind.fields[field].initial;
  }
  return rest;
}

Fixtures::Model model_of(const Object& rest, const Kind& kind, const Value& message = {}) {
  static_assert(static_cast<int>(Part::Shape::mesh) == Fixtures::Part::MESH);
  Fixtures::Model model;
  for (const Look& look : looks_of(rest, kind, 0, message)) {
    const Part& part = kind.parts[look.part];
    Fixtures::Part& wire = *model.add_parts();
    set_state(look, rest, kind, *wire.mutable_at_rest());
    wire.set_shape(static_cast<Fixtures::Part::Shape>(part.shape));
    wire.set_mesh(part.mesh);
    wire.set_texture(part.texture);
    wire.set_opacity(part.opacity);
    wire.set_glows(part.glows);
  }
  return model;
}

void add_mesh(const std::string& name, const std::string& bytes, Fixtures& fixtures) {
  Fixtures::Mesh& mesh = *fixtures.add_meshes();
  mesh.set_name(name);
  for (const city::ScenePart& part : from_bytes<city::Scene>(bytes).parts) {
    for (std::size_t index = 0; index < part.triangles.size(); ++index) {
      for (const auto& [point, z] : part.triangles[index]) {
        mesh.add_corners(point.x);
        mesh.add_corners(point.y);
        mesh.add_corners(z);
      }
      mesh.add_colours(part.colours.at(index).value_or(0xffffff));
    }
  }
}

void add_kinds(const Inventory& inventory, Fixtures& fixtures) {
  std::set<std::string> meshes;
  std::set<std::string> files;
  for (const Kind& kind : inventory.kinds) {
    Fixtures::Kind& wire = *fixtures.add_kinds();
    wire.set_name(kind.name);
    wire.set_description(kind.description);
    for (const Part& part : kind.parts) {
      if (!part.mesh.empty()) meshes.insert(part.mesh);
      if (!part.texture.empty() && part.texture != "stripes" && part.texture != "checks")
        files.insert(part.texture);
    }
    for (const Rule& rule : kind.rules) {
      Fixtures::Rule& words = *wire.add_rules();
      words.set_name(rule.name);
      words.set_condition(rule.wording);
      for (const Deed& deed : rule.deeds) {
        words.add_actions(deed.wording);
        if (deed.kind == Deed::Kind::sound && !deed.name.empty()) files.insert(deed.name);
      }
    }
  }
  for (const std::string& name : meshes) {
    add_mesh(name, file_in(inventory.files(), name), fixtures);
  }
  for (const std::string& name : files) {
    Fixtures::File& file = *fixtures.add_files();
    file.set_name(name);
    file.set_bytes(file_in(inventory.files(), name));
  }
}

// Vehicles are drawn with the models of the object kinds "bicycle", "car" and "bus".
void add_vehicle_models(const Inventory& inventory, Fixtures& fixtures) {
  static_assert(Frame::Vehicle::Kind_ARRAYSIZE == 3 && Frame::Vehicle::State_ARRAYSIZE == 3);
  for (const char* name : {"bicycle", "car", "bus"}) {
    const Kind& kind = inventory.kinds[inventory.kind_named(name)];
    for (const char* state : {"driving", "braking", "boarding"}) {
      Object look{.values = kind.initial_values(), .floors = {{}}};
      look.values[state_field] = state;
      if (const auto side = index_of(kind.fields, "keeps_left"))
        look.values[*side] = inventory.atlas.city().driving_side == city::Side::left;
      fixtures.add_vehicle_models(fixtures.models_size());
      *fixtures.add_models() = model_of(look, kind);
    }
  }
}

void add_ports_and_wires(const Inventory& inventory, ObjectId id, Fixtures::Object& wire) {
  for (const Port& port : inventory.kind_of(id).ports) {
    const Vector3 at = port.at.of(inventory[id].values);
    Fixtures::Port& entry = *wire.add_ports();
    entry.set_name(port.name);
    entry.set_is_input(port.is_input);
    entry.set_type(std::string(port.type_name()));
    entry.set_x(at.x);
    entry.set_y(at.y);
    entry.set_z(at.z);
  }
  for (const auto& [port, receiver, receiver_port] : inventory[id].wires) {
    if (inventory[receiver].is_removed) continue;
    Fixtures::Wire& entry = *wire.add_wires();
    entry.set_port(port);
    entry.set_receiver(receiver.value);
    entry.set_receiver_port(receiver_port);
  }
}

}  // namespace

std::vector<std::pair<KindId, Value>> Appearance::message_looks() const {
  std::vector<std::pair<KindId, Value>> looks;
  for (const KindId id : inventory_.kinds.ids()) {
    for (const Part& part : inventory_.kinds[id].parts) {
      const std::pair look{id, part.message};
      if (!part.message.is_nil() && std::ranges::count(looks, look) == 0) looks.push_back(look);
    }
  }
  return looks;
}

Fixtures Appearance::fixtures() const {
  Fixtures fixtures;
  add_kinds(inventory_, fixtures);
  for (const auto& [id, message] : message_looks()) {
    const Kind& kind = inventory_.kinds[id];
    *fixtures.add_models() =
        model_of({.values = kind.initial_values(), .floors = {{}}}, kind, message);
  }
  add_vehicle_models(inventory_, fixtures);
  std::map<std::string, std::uint32_t> models;
  for (const ObjectId id : inventory_.ids()) {
    const Object& object = inventory_[id];
    if (object.is_removed) continue;
    const Kind& kind = inventory_.kind_of(id);
    const Object rest = at_rest(object, kind);
    Fixtures::Object& wire = *fixtures.add_objects();
    wire.set_id(id.value);
    wire.set_name(object.name);
    wire.set_kind(object.kind.value);
    wire.set_state_at_rest(rest.values[state_field].spelling());
    proto::to_wire(Position{object.home.plan(), object.position.level}, *wire.mutable_position());
    set_transform(mount_of(rest), {1, 1, 1}, *wire.mutable_at_rest());
    add_ports_and_wires(inventory_, id, wire);
    wire.set_is_driven(object.is_driven);
    if (object.is_modelled) continue;
    Fixtures::Model model = model_of(rest, kind);
    const auto [entry, is_new] =
        models.try_emplace(model.SerializeAsString(), fixtures.models_size());
    if (is_new) *fixtures.add_models() = std::move(model);
    wire.set_model(entry->second);
  }
  return fixtures;
}

std::optional<Frame::MovedObject> Appearance::difference_of(ObjectId id) const {
  const Object& object = inventory_[id];
  const Kind& kind = inventory_.kind_of(id);
  const Object rest = at_rest(object, kind);
  Frame::MovedObject moved;
  if (const Mount mount = mount_of(object, inventory_.now()); mount != mount_of(rest))
    set_transform(mount, {1, 1, 1}, *moved.mutable_transform());
  if (!object.is_modelled) {
    const std::vector<Look> usual = looks_of(rest, kind, 0);
    const std::vector<Look> present = looks_of(object, kind, inventory_.now());
    for (std::uint32_t index = 0; index < present.size(); ++index) {
      if (present[index] == usual[index]) continue;
      moved.add_changed(index);
      set_state(present[index], object, kind, *moved.add_parts());
    }
  }
  const bool is_at_rest =
      moved.ByteSizeLong() == 0 && object.values[state_field] == rest.values[state_field];
  return is_at_rest ? std::nullopt : std::optional(std::move(moved));
}

void Appearance::add_object(ObjectId id, Frame& frame) const {
  constexpr Tick sound_is_told_for = 2 * ticks_per_second;
  const Object& object = inventory_[id];
  const Tick now = inventory_.now();
  const bool is_moving = std::ranges::any_of(
      object.motions, [&](const auto& entry) { return entry.second.end() > now; });
  std::string state =
      is_moving ? ""
                : to_bytes(std::tie(inventory_.kind_of(id).hash, object.values, object.motions));
  Still& still = stills_[id];
  if (is_moving || state != still.state) still = {std::move(state), difference_of(id)};

  const Automaton* automaton = objects_.wiring().automaton_of(id);
  const bool is_firing = automaton != nullptr && automaton->rule;
  if (still.difference || is_firing || now < object.speaks_until || !object.works()) {
    Frame::MovedObject& wire = *frame.add_objects();
    if (still.difference) wire = *still.difference;
    wire.set_id(id.value);
    wire.set_state(object.works() ? object.values[state_field].spelling() : "out of order");
    if (now < object.speaks_until) wire.set_speech(object.speech);
    if (is_firing) wire.set_rule(*automaton->rule);
    if (is_firing) wire.set_action(std::max(automaton->deeds_begun, 1U) - 1);
  }
  if (object.sound.at == never || now > object.sound.at + sound_is_told_for) return;
  Frame::Sound& sound = *frame.add_sounds();
  sound.set_object(id.value);
  sound.set_tick(object.sound.at);
  const Deed& deed = inventory_.kind_of(id).rules.at(object.sound.rule).deeds.at(object.sound.deed);
  sound.set_file(deed.name);
  if (deed.name.empty()) sound.set_hertz(static_cast<float>(*deed.what.constant.number()));
  sound.set_seconds(static_cast<float>(seconds_of(std::max<Tick>(deed.ticks, 2))));
}

void Appearance::add_parcels(Frame& frame, const Box& region) const {
  constexpr int most_shown = 2000;
  const Wiring& wiring = objects_.wiring();
  if (wiring.in_flight().empty() && wiring.automata().empty()) return;
  const std::vector<std::pair<KindId, Value>> looks = message_looks();
  const auto add = [&](const Message& message, Tick arrives_at) {
    const auto is_in_view = [&](ObjectId id) {
      return id && region.contains(inventory_[id].position.point);
    };
    if (frame.parcels_size() == most_shown ||
        !(is_in_view(message.sender) || is_in_view(message.receiver)))
      return;
    Frame::Parcel& parcel = *frame.add_parcels();
    parcel.set_number(message.number);
    parcel.set_text(to_valid_utf8(message.value.spelling().substr(0, 60)));
    // Prefer the sender's model for this message; otherwise use the first kind that has a model.
    for (std::uint32_t index = 0; index < looks.size(); ++index) {
      const bool is_senders =
          message.sender && inventory_[message.sender].kind == looks[index].first;
      if (looks[index].second == message.value && (is_senders || !parcel.has_model()))
        parcel.set_model(index);
    }
    if (message.sender) parcel.set_sender(message.sender.value);
    if (message.sender_port) parcel.set_sender_port(*message.sender_port);
    parcel.set_receiver(message.receiver.value);
    parcel.set_receiver_port(message.receiver_port);
    parcel.set_sent_at(message.sent_at);
    parcel.set_arrives_at(arrives_at);
  };
  for (const auto& [last_tick, message] : wiring.in_flight()) {
    add(message, last_tick + 1);
  }
  for (const auto& [id, automaton] : wiring.automata()) {
    for (const auto& [port, queue] : automaton.waiting) {
      std::ranges::for_each(queue, [&](const Message& message) { add(message, message.sent_at); });
    }
  }
}

void Appearance::add_to(Frame& frame, const Box& region) const {
  stills_.resize(inventory_.ids().count);
  for (const ObjectId id : inventory_.ids()) {
    const Object& object = inventory_[id];
    Box way = Box::around(object.position.point, 0);
    way.add(object.home.plan());
    if (!object.is_removed && region.overlaps(way)) add_object(id, frame);
  }
  add_parcels(frame, region);
}

}  // namespace throng::smartobjects
