// Reads an object's parts, actions, commands and gestures.
#include "smartobjects/kinds/readers.h"

namespace throng::smartobjects {
namespace {

/// A single number is a rotation about the z axis.
Vector3 read_turn(const TomlTable& table) {
  const auto value = table.find("turn");
  if (!value) return {};
  if (!value->is_list()) return {0, 0, static_cast<float>(value->number(-3600, 3600))};
  const Value angles = value_from_toml(*value);
  return value->with_location([&] { return parse_vector(angles, 3); });
}

void read_appearance(const TomlTable& table, const ReadContext& context, Part& part) {
  const auto shape = table.find("shape");
  const auto mesh = table.find("mesh");
  if (shape && mesh) mesh->fail("a part has a shape or a mesh, not both");
  if (shape) {
    part.shape = static_cast<Part::Shape>(1 + shape->one_of({"box", "cylinder", "sphere", "cone"}));
  } else if (mesh) {
    part.shape = Part::Shape::mesh;
    part.mesh = context.load_file(*mesh, FileRole::mesh);
  } else if (const auto unused_size = table.find("size")) {
    unused_size->fail("needs a shape or a mesh");
  }
  const auto size = shape ? table.require("size") : table.find("size");
  if (size && size->is_list()) {
    part.size = context.vector_formula(*size, 3);
  } else {
    part.size.axes.fill(size ? context.formula(*size) : Formula{1, {}});
  }
  part.colour = colour_at(table);
  part.opacity = number_at(table, "opacity", 0.05, 1, 1);
  part.glows = flag_at(table, "glows");
  if (const auto texture = table.find("texture")) {
    const std::string word = fold(texture->text());
    const bool is_pattern = word == "stripes" || word == "checks";
    part.texture = is_pattern ? word : context.load_file(*texture, FileRole::picture);
  }
}

Part read_part(const TomlValue& value, const ReadContext& context) {
  const TomlTable table(
      value, {"name", "parent", "shape", "mesh", "at", "centre", "size", "turn", "colour",
              "opacity", "glows", "texture", "when", "each_floor", "message"});
  const std::vector<Part>& earlier = context.kind.parts;
  Part part{.name = table.find("name") ? unique_name(table, earlier) : "",
            .at = context.vector_formula(table, "at"),
            .centre = context.vector_formula(table, "centre"),
            .turn = read_turn(table),
            .when = context.condition(table, "when"),
            .is_on_each_floor = flag_at(table, "each_floor")};
  read_appearance(table, context, part);
  if (const auto message = table.find("message")) part.message = value_from_toml(*message);
  if (const auto parent = table.find("parent")) {
    part.parent = index_named(*parent, earlier, "earlier part");
    if (part.is_on_each_floor || !part.message.is_nil())
      parent->fail("a part that has a parent takes each_floor and message from that");
    part.is_on_each_floor = earlier[*part.parent].is_on_each_floor;
    part.message = earlier[*part.parent].message;
  }
  return part;
}

Action read_action(const TomlValue& value, const ReadContext& context) {
  const TomlTable table(value, {"name", "slide", "turn", "seconds"});
  if (!table.find("slide") && !table.find("turn")) value.fail("needs slide or turn");
  return {unique_name(table, context.kind.actions), context.vector_formula(table, "slide"),
          read_turn(table), number_at(table, "seconds", 0, 3600, 1)};
}

/// Entries with the same name make one command.
void add_command(const TomlValue& value, Kind& kind) {
  const TomlTable table(value, {"name", "action", "part"});
  const std::string name = table.require("name").text();
  const auto known = index_of(kind.commands, name);
  Command& command = known ? kind.commands[*known] : kind.commands.emplace_back(name);
  const std::uint32_t action = index_named(table.require("action"), kind.actions, "action");
  for (const TomlValue& part : table.require("part").tables()) {
    command.moves.push_back({index_named(part, kind.parts, "part"), action});
  }
}

Gesture read_gesture(const TomlValue& value, const ReadContext& context) {
  constexpr Tick default_hold = 3;
  const TomlTable table(value, {"name", "stand", "face", "hand", "shape", "hold", "in_passing"});
  Gesture gesture{.name = unique_name(table, context.kind.gestures),
                  .stand = context.vector_formula(table.require("stand"), 2),
                  .hand = context.vector_formula(table.require("hand"), 3),
                  .hold = table.find("hold") ? ticks_in(table.require("hold")) : default_hold,
                  .is_in_passing = flag_at(table, "in_passing")};
  if (const auto face = table.find("face")) gesture.face = face->number(-360, 360);
  if (const auto shape = table.find("shape")) {
    gesture.grip = static_cast<agentlib::Grip>(
        shape->one_of({agentlib::grip_names.begin(), agentlib::grip_names.end()}));
  }
  return gesture;
}

}  // namespace

std::optional<Vector3> colour_at(const TomlTable& table) {
  const std::string text = text_at(table, "colour");
  if (text.empty()) return std::nullopt;
  return table.require("colour").with_location([&] { return parse_colour(text); });
}

void read_shape(const TomlTable& root, ReadContext& context) {
  constexpr std::size_t max_parts = 500;
  Kind& kind = context.kind;
  for (const TomlValue& value : root.all("part")) {
    if (kind.parts.size() == max_parts)
      value.fail(fmt::format("an object can have at most {} parts", max_parts));
    kind.parts.push_back(read_part(value, context));
  }
  for (const TomlValue& value : root.all("action")) {
    kind.actions.push_back(read_action(value, context));
  }
  for (const TomlValue& value : root.all("command")) {
    add_command(value, kind);
  }
  for (const TomlValue& value : root.all("gesture")) {
    kind.gestures.push_back(read_gesture(value, context));
  }
}

}  // namespace throng::smartobjects
