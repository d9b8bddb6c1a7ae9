#include "smartobjects/service/appearance.h"

#include "base/sections.h"
#include "city/model/scene.h"
#include "city/model/vehicle_types.h"
#include "proto/geometry.h"
#include "smartobjects/kinds/kind_files.h"

namespace throng::smartobjects {
namespace {

using proto::Fixtures;
using proto::Frame;

void set_transform(const Transform& transform, Vector3 size, proto::Transform& wire) {
  wire.set_x(transform.origin.x);
  wire.set_y(transform.origin.y);
  wire.set_z(transform.origin.z);
  wire.set_turn_x(transform.rotation.axis.x);
  wire.set_turn_y(transform.rotation.axis.y);
  wire.set_turn_z(transform.rotation.axis.z);
  wire.set_turn_w(transform.rotation.w);
  wire.set_scale_x(size.x * transform.scale);
  wire.set_scale_y(size.y * transform.scale);
  wire.set_scale_z(size.z * transform.scale);
}

/// The drawn state of one part on one floor: everything about the part that can change.
struct DrawnPart {
  std::uint32_t part = 0;
  Transform transform;
  Vector3 colour;
  Vector3 scroll;
  bool is_hidden = false;

  bool operator==(const DrawnPart&) const = default;
};

bool is_shown(const Object& object, const Kind& kind, std::uint32_t index) {
  const Part& part = kind.parts[index];
  return part.when.holds(object.values) && (!part.parent || is_shown(object, kind, *part.parent));
}

/// Lists the parts that draw `message`, or the object's own parts if `message` is nil.
std::vector<DrawnPart> drawn_parts_of(const Object& object, const Kind& kind, Tick tick,
                                      const Value& message = {}) {
  std::vector<DrawnPart> drawn_parts;
  for (std::uint32_t index = 0; index < kind.parts.size(); ++index) {
    const Part& part = kind.parts[index];
    if (part.shape == Part::Shape::none || part.message != message) continue;
    const std::size_t copies = part.is_on_each_floor ? object.floors.size() : 1;
    for (const Floor& floor : std::span(object.floors).first(copies)) {
      const Level level = part.is_on_each_floor ? floor.level : Channel::every_floor;
      drawn_parts.push_back(
          {index,
           transform_of_part(object, kind, index, floor, tick) *
               Transform{part.centre.evaluate(object.values)},
           channel_value(object, kind, {Channel::Kind::colour, index, level}, tick),
           channel_value(object, kind, {Channel::Kind::scroll, index}, tick),
           !is_shown(object, kind, index)});
    }
  }
  return drawn_parts;
}

void set_state(const DrawnPart& drawn, const Object& object, const Kind& kind,
               proto::PartState& wire) {
  set_transform(drawn.transform, kind.parts[drawn.part].size.evaluate(object.values),
                *wire.mutable_transform());
  const auto byte = [](float channel) {
    return static_cast<std::uint32_t>(std::lround(channel * 255));
  };
  wire.set_colour(byte(drawn.colour.x) << 16 | byte(drawn.colour.y) << 8 | byte(drawn.colour.z));
  wire.set_is_hidden(drawn.is_hidden);
  wire.set_scroll_u(drawn.scroll.x);
  wire.set_scroll_v(drawn.scroll.y);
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
  for (const DrawnPart& drawn : drawn_parts_of(rest, kind, 0, message)) {
    const Part& part = kind.parts[drawn.part];
    Fixtures::Part& wire = *model.add_parts();
    set_state(drawn, rest, kind, *wire.mutable_at_rest());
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
  for (const city::ScenePart& part : from_blob<city::Scene>(mesh_blob, bytes).parts) {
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

void add_kinds(const ObjectStore& store, Fixtures& fixtures) {
  std::set<std::string> meshes;
  std::set<std::string> files;
  for (const Kind& kind : store.kinds) {
    Fixtures::Kind& wire = *fixtures.add_kinds();
    wire.set_name(kind.name);
    wire.set_description(kind.description);
    for (const Part& part : kind.parts) {
      if (!part.mesh.empty()) meshes.insert(part.mesh);
      if (!part.texture.empty() && part.texture != "stripes" && part.texture != "checks")
        files.insert(part.texture);
    }
    for (const WiringRule& rule : kind.rules) {
      Fixtures::Rule& wire_rule = *wire.add_rules();
      wire_rule.set_name(rule.name);
      wire_rule.set_condition(rule.description);
      for (const WiringAction& action : rule.actions) {
        wire_rule.add_actions(action.description);
        if (action.kind == WiringAction::Kind::sound && !action.name.empty())
          files.insert(action.name);
      }
    }
  }
  for (const std::string& name : meshes) {
    add_mesh(name, object_file_bytes(store.files(), name), fixtures);
  }
  for (const std::string& name : files) {
    Fixtures::File& file = *fixtures.add_files();
    file.set_name(name);
    file.set_bytes(object_file_bytes(store.files(), name));
  }
}

void add_vehicle_models(const ObjectStore& store, Fixtures& fixtures) {
  static_assert(Frame::Vehicle::State_ARRAYSIZE == 3);
  for (const city::VehicleType& type : city::vehicle_types) {
    const Kind& kind = store.kinds[store.kind_named(type.object_kind)];
    for (const char* state : {"driving", "braking", "boarding"}) {
      Object vehicle{.values = kind.initial_values(), .floors = {{}}};
      vehicle.values[state_field] = state;
      if (const auto side = index_of(kind.fields, "keeps_left"))
        vehicle.values[*side] = store.atlas.city().driving_side == city::DrivingSide::left;
      fixtures.add_vehicle_models(fixtures.models_size());
      *fixtures.add_models() = model_of(vehicle, kind);
    }
  }
}

void add_ports_and_wires(const ObjectStore& store, ObjectId id, Fixtures::Object& wire) {
  for (const Port& port : store.kind_of(id).ports) {
    const Vector3 at = port.at.evaluate(store[id].values);
    Fixtures::Port& entry = *wire.add_ports();
    entry.set_name(port.name);
    entry.set_is_input(port.is_input);
    entry.set_type(std::string(port.type_name()));
    entry.set_x(at.x);
    entry.set_y(at.y);
    entry.set_z(at.z);
  }
  for (const auto& [port, receiver, receiver_port] : store[id].wires) {
    if (store[receiver].is_removed) continue;
    Fixtures::Wire& entry = *wire.add_wires();
    entry.set_port(port);
    entry.set_receiver(receiver.value);
    entry.set_receiver_port(receiver_port);
  }
}

/// Lists each (kind, message) that has parts. The fixtures' models begin with these, in order.
std::vector<std::pair<KindId, Value>> message_models(const ObjectStore& store) {
  std::vector<std::pair<KindId, Value>> models;
  for (const KindId id : store.kinds.ids()) {
    for (const Part& part : store.kinds[id].parts) {
      const std::pair entry{id, part.message};
      if (!part.message.is_nil() && std::ranges::count(models, entry) == 0) models.push_back(entry);
    }
  }
  return models;
}

std::optional<Frame::MovedObject> difference_of(const Object& object, const Kind& kind, Tick now) {
  const Object rest = at_rest(object, kind);
  Frame::MovedObject moved;
  if (const Transform transform = transform_of(object, now); transform != transform_of(rest))
    set_transform(transform, {1, 1, 1}, *moved.mutable_transform());
  if (!object.is_drawn_elsewhere) {
    const std::vector<DrawnPart> rest_parts = drawn_parts_of(rest, kind, 0);
    const std::vector<DrawnPart> current_parts = drawn_parts_of(object, kind, now);
    for (std::uint32_t index = 0; index < current_parts.size(); ++index) {
      if (current_parts[index] == rest_parts[index]) continue;
      moved.add_changed(index);
      set_state(current_parts[index], object, kind, *moved.add_parts());
    }
  }
  const bool is_at_rest =
      moved.ByteSizeLong() == 0 && object.values[state_field] == rest.values[state_field];
  return is_at_rest ? std::nullopt : std::optional(std::move(moved));
}

}  // namespace

Fixtures Appearance::fixtures() const {
  Fixtures fixtures;
  add_kinds(store_, fixtures);
  for (const auto& [id, message] : message_models(store_)) {
    const Kind& kind = store_.kinds[id];
    *fixtures.add_models() =
        model_of({.values = kind.initial_values(), .floors = {{}}}, kind, message);
  }
  add_vehicle_models(store_, fixtures);
  std::map<std::string, std::uint32_t> models;
  for (const ObjectId id : store_.ids()) {
    const Object& object = store_[id];
    if (object.is_removed) continue;
    const Kind& kind = store_.kind_of(id);
    const Object rest = at_rest(object, kind);
    Fixtures::Object& wire = *fixtures.add_objects();
    wire.set_id(id.value);
    wire.set_name(object.name);
    wire.set_kind(object.kind.value);
    wire.set_state_at_rest(rest.values[state_field].to_string());
    proto::to_wire(Position{object.home.xy(), object.position.level}, *wire.mutable_position());
    set_transform(transform_of(rest), {1, 1, 1}, *wire.mutable_at_rest());
    add_ports_and_wires(store_, id, wire);
    wire.set_is_driven(object.is_vehicle);
    if (object.is_drawn_elsewhere) continue;
    Fixtures::Model model = model_of(rest, kind);
    const auto [entry, is_new] =
        models.try_emplace(model.SerializeAsString(), fixtures.models_size());
    if (is_new) *fixtures.add_models() = std::move(model);
    wire.set_model(entry->second);
  }
  return fixtures;
}

void Appearance::add_object(ObjectId id, Frame& frame) const {
  constexpr Tick sound_report_ticks = 2 * ticks_per_second;
  const Object& object = store_[id];
  const Kind& kind = store_.kind_of(id);
  const Tick now = store_.now();
  const bool is_moving = std::ranges::any_of(
      object.animations, [&](const auto& entry) { return entry.second.end() > now; });
  std::string state =
      is_moving ? "" : to_bytes(std::tie(kind.hash, object.values, object.animations));
  CachedDiff& cached = diff_cache_[id];
  if (is_moving || state != cached.state)
    cached = {std::move(state), difference_of(object, kind, now)};

  const WiringState* wiring_state = objects_.wiring().state_of(id);
  const bool is_firing = wiring_state != nullptr && wiring_state->rule;
  if (cached.difference || is_firing || now < object.speaks_until || !object.is_working()) {
    Frame::MovedObject& wire = *frame.add_objects();
    if (cached.difference) wire = *cached.difference;
    wire.set_id(id.value);
    wire.set_state(object.is_working() ? object.values[state_field].to_string() : "out of order");
    if (now < object.speaks_until) wire.set_speech(object.speech);
    if (is_firing) wire.set_rule(*wiring_state->rule);
    if (is_firing) wire.set_action(std::max(wiring_state->actions_started, 1U) - 1);
  }
  if (object.sound.at == never || now > object.sound.at + sound_report_ticks) return;
  Frame::Sound& sound = *frame.add_sounds();
  sound.set_object(id.value);
  sound.set_tick(object.sound.at);
  const WiringAction& action = kind.rules.at(object.sound.rule).actions.at(object.sound.action);
  sound.set_file(action.name);
  if (action.name.empty()) sound.set_hertz(static_cast<float>(*action.operand.constant.number()));
  sound.set_seconds(static_cast<float>(seconds_of(std::max<Tick>(action.ticks, 2))));
}

void Appearance::add_messages(Frame& frame, const Box& region) const {
  constexpr int max_shown = 2000;
  const Wiring& wiring = objects_.wiring();
  if (wiring.in_flight().empty() && wiring.states().empty()) return;
  const std::vector<std::pair<KindId, Value>> models = message_models(store_);
  const auto add = [&](const PortMessage& message, Tick arrives_at) {
    const auto is_in_view = [&](ObjectId id) {
      return store_.contains(id) && region.contains(store_[id].position.point);
    };
    if (frame.parcels_size() == max_shown ||
        !(is_in_view(message.sender) || is_in_view(message.receiver)))
      return;
    Frame::Parcel& parcel = *frame.add_parcels();
    parcel.set_number(message.number);
    parcel.set_text(to_valid_utf8(message.value.to_string().substr(0, 60)));
    // Prefer the sender's model for this message; otherwise use the first kind that has a model.
    for (std::uint32_t index = 0; index < models.size(); ++index) {
      const bool is_sender_kind = message.sender_kind == models[index].first;
      if (models[index].second == message.value && (is_sender_kind || !parcel.has_model()))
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
  for (const auto& [id, wiring_state] : wiring.states()) {
    for (const auto& [port, queue] : wiring_state.waiting) {
      std::ranges::for_each(queue, [&](const PortMessage& any) { add(any, any.sent_at); });
    }
  }
}

void Appearance::add_to(Frame& frame, const Box& region) const {
  if (std::exchange(cached_layout_, store_.layout_version) != store_.layout_version)
    std::erase_if(diff_cache_, [&](const auto& entry) { return !store_.is_present(entry.first); });
  for (const ObjectId id : store_.ids()) {
    const Object& object = store_[id];
    Box bounds = Box::around(object.position.point, 0);
    bounds.add(object.home.xy());
    if (!object.is_removed && region.overlaps(bounds)) add_object(id, frame);
  }
  add_messages(frame, region);
}

}  // namespace throng::smartobjects
