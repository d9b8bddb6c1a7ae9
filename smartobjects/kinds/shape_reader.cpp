// Reads an object's parts, actions, commands and gestures.
#include "smartobjects/kinds/readers.h"

namespace throng::smartobjects {
namespace {

/// A single number is a rotation about the z axis.
Vector3 turn_in(const TomlTable& table) {
  const auto value = table.find("turn");
  if (!value) return {};
  if (!value->is_list()) return {0, 0, static_cast<float>(value->number(-3600, 3600))};
  const Value angles = value_in(*value);
  return value->checked([&] { return vector_in(angles, 3); });
}

void read_look(const TomlTable& table, const Reading& reading, Part& part) {
  const auto shape = table.find("shape");
  const auto mesh = table.find("mesh");
  if (shape && mesh) mesh->refuse("a part has a shape or a mesh, not both");
  if (shape) {
    part.shape = static_cast<Part::Shape>(1 + shape->one_of({"box", "cylinder", "sphere", "cone"}));
  } else if (mesh) {
    part.shape = Part::Shape::mesh;
    part.mesh = reading.fetch(*mesh, FileRole::mesh);
  } else if (const auto stray = table.find("size")) {
    stray->refuse("needs a shape or a mesh");
  }
  const auto size = shape ? table.require("size") : table.find("size");
  if (size && size->is_list()) {
    part.size = reading.measures(*size, 3);
  } else {
    part.size.axes.fill(size ? reading.measure(*size) : Measure{1, {}});
  }
  if (const auto colour = table.find("colour")) {
    const std::string text = colour->text();
    part.colour = colour->checked([&] { return parse_colour(text); });
  }
  part.opacity = number_at(table, "opacity", 0.05, 1, 1);
  part.glows = flag_at(table, "glows");
  if (const auto texture = table.find("texture")) {
    const std::string word = fold(texture->text());
    part.texture =
        word == "stripes" || word == "checks" ? word : reading.fetch(*texture, FileRole::picture);
  }
}

Part part_in(const TomlValue& value, const Reading& reading) {
  const TomlTable table(
      value, {"name", "parent", "shape", "mesh", "at", "centre", "size", "turn", "colour",
              "opacity", "glows", "texture", "when", "each_floor", "message"});
  const std::vector<Part>& earlier = reading.kind.parts;
  Part part{.name = table.find("name") ? Reading::new_name(table, earlier) : "",
            .at = reading.measures(table, "at"),
            .centre = reading.measures(table, "centre"),
            .turn = turn_in(table),
            .when = reading.condition(table, "when"),
            .is_on_each_floor = flag_at(table, "each_floor")};
  read_look(table, reading, part);
  if (const auto message = table.find("message")) part.message = value_in(*message);
  if (const auto parent = table.find("parent")) {
    part.parent = Reading::index(*parent, earlier, "earlier part");
    if (part.is_on_each_floor || !part.message.is_nil())
      parent->refuse("a part that has a parent takes each_floor and message from that");
    part.is_on_each_floor = earlier[*part.parent].is_on_each_floor;
    part.message = earlier[*part.parent].message;
  }
  return part;
}

Action action_in(const TomlValue& value, const Reading& reading) {
  const TomlTable table(value, {"name", "slide", "turn", "seconds"});
  if (!table.find("slide") && !table.find("turn")) value.refuse("needs slide or turn");
  return {Reading::new_name(table, reading.kind.actions), reading.measures(table, "slide"),
          turn_in(table), number_at(table, "seconds", 0, 3600, 1)};
}

/// Entries with the same name make one command.
void add_command(const TomlValue& value, Kind& kind) {
  const TomlTable table(value, {"name", "action", "part"});
  const std::string name = table.require("name").text();
  const auto known = index_of(kind.commands, name);
  Command& command = known ? kind.commands[*known] : kind.commands.emplace_back(name);
  const std::uint32_t action = Reading::index(table.require("action"), kind.actions, "action");
  for (const TomlValue& part : table.require("part").tables()) {
    command.moves.push_back({Reading::index(part, kind.parts, "part"), action});
  }
}

Gesture gesture_in(const TomlValue& value, const Reading& reading) {
  constexpr Tick a_touch = 3;
  const TomlTable table(value, {"name", "stand", "face", "hand", "shape", "hold"});
  Gesture gesture{.name = Reading::new_name(table, reading.kind.gestures),
                  .stand = reading.measures(table.require("stand"), 2),
                  .hand = reading.measures(table.require("hand"), 3),
                  .hold = table.find("hold") ? ticks_in(table.require("hold")) : a_touch};
  if (const auto face = table.find("face")) gesture.face = face->number(-360, 360);
  if (const auto shape = table.find("shape")) {
    gesture.grip = static_cast<agentlib::Grip>(
        shape->one_of({agentlib::grip_names.begin(), agentlib::grip_names.end()}));
  }
  return gesture;
}

}  // namespace

void read_shape(const TomlTable& root, Reading& reading) {
  constexpr std::size_t most_parts = 500;
  Kind& kind = reading.kind;
  for (const TomlValue& value : root.all("part")) {
    if (kind.parts.size() == most_parts)
      value.refuse(fmt::format("an object can have at most {} parts", most_parts));
    kind.parts.push_back(part_in(value, reading));
  }
  for (const TomlValue& value : root.all("action")) {
    kind.actions.push_back(action_in(value, reading));
  }
  for (const TomlValue& value : root.all("command")) {
    add_command(value, kind);
  }
  for (const TomlValue& value : root.all("gesture")) {
    kind.gestures.push_back(gesture_in(value, reading));
  }
}

}  // namespace throng::smartobjects
