#include "deploy/scenario/object_tables.h"

#include "agentlib/mind/library/library.h"
#include "base/sections.h"
#include "city/import/scene/scene_reader.h"
#include "deploy/scenario/behaviour_keys.h"
#include "smartobjects/kinds/datum.h"
#include "smartobjects/kinds/kind_files.h"

namespace throng::deploy {
namespace {

using smartobjects::FileRole;

std::string load_object_file(const Path& path, FileRole role) {
  constexpr std::uint64_t max_bytes = 8 << 20;
  if (size_or_zero(path) > max_bytes)
    throw InputError("{}: an object's file can have at most {} MiB", path.string(),
                     max_bytes >> 20);
  if (role == FileRole::mesh) return to_blob(mesh_blob, city::read_scene(path));
  std::string bytes = read_file(path);
  const auto has_signature = [&](std::initializer_list<std::string_view> signatures) {
    return std::ranges::any_of(signatures,
                               [&](auto signature) { return bytes.starts_with(signature); });
  };
  if (role == FileRole::picture && !has_signature({"\x89PNG", "\xff\xd8"}))
    throw InputError("{}: is not a PNG or JPEG picture", path.string());
  if (role == FileRole::sound && !has_signature({"RIFF", "OggS", "fLaC"}))
    throw InputError("{}: is not a WAV, Ogg or FLAC sound", path.string());
  return bytes;
}

/// Splits a value such as `cow.mouth`.
std::pair<std::string, std::string> object_and_port(const TomlValue& value) {
  const std::string text = value.text();
  const std::size_t dot = text.rfind('.');
  if (dot == std::string::npos || dot == 0 || dot + 1 == text.size())
    value.fail("must be an object and its port, as in \"cow.mouth\"");
  return {text.substr(0, dot), text.substr(dot + 1)};
}

}  // namespace

void add_kinds(const Path& file_or_folder, proto::RunSpec& run) {
  const std::vector<Path> files = list_files(file_or_folder, is_object_file);
  if (files.empty()) throw InputError("{}: holds no object's .toml file", file_or_folder.string());
  for (const Path& file : files) {
    smartobjects::add_kind(file, load_object_file, run);
  }
}

bool is_object_file(const Path& path) {
  if (fold(path.extension().string()) != ".toml" || mind::is_part_file(path)) return false;
  const toml::table document = parse_toml(read_file(path), path);
  const auto has = [&](std::initializer_list<std::string_view> keys) {
    return std::any_of(document.begin(), document.end(), [&](const auto& entry) {
      return std::ranges::count(keys, fold(entry.first.str())) > 0;
    });
  };
  return !has({"run", "city", "crowd", "object"}) &&
         has({"description", "script", "states", "settings", "part", "behaviour", "port", "rule",
              "variables", "action", "command", "gesture", "offers", "usage", "slots", "sensor",
              "footprint", "barrier", "building"});
}

std::string check_object_file(const Path& path) {
  const smartobjects::Kind kind = smartobjects::read_kind(path, load_object_file);
  return fmt::format("an object with {}, {} and {}",
                     format_count(kind.parts.size(), "part", "parts"),
                     format_count(kind.behaviours.size(), "behaviour", "behaviours"),
                     format_count(kind.rules.size(), "rule", "rules"));
}

void read_object(const TomlValue& value, proto::RunSpec& run) {
  const TomlTable table(value, {"kind", "name", "at", "level", "entrance", "heading", "settings"});
  proto::ObjectCommand& command =
      *schedule(value, {}, *run.add_object_commands()).mutable_command();
  if (const auto name = table.find("name")) command.set_object(name->text());
  proto::ObjectCommand::Placing& placing = *command.mutable_place();
  placing.set_kind(table.require("kind").text());
  if (const auto entrance = table.find("entrance")) {
    if (table.find("at") || table.find("heading"))
      entrance->fail("decides where it is, so leave out at and heading");
    placing.mutable_at()->set_place(entrance->text());
    placing.set_in_entrance(true);
  } else {
    read_spot(table.require("at"), read_level(table), *placing.mutable_at());
  }
  if (const auto heading = table.find("heading"))
    placing.set_heading(static_cast<float>(heading->number(-360, 360)));
  const auto settings = table.find("settings");
  if (!settings) return;
  for (const auto& [name, setting] : settings->entries()) {
    proto::NamedDatum& wire = *placing.add_settings();
    wire.set_name(name);
    smartobjects::to_wire(smartobjects::value_from_toml(setting), *wire.mutable_value());
  }
}

void read_wire(const TomlValue& value, proto::RunSpec& run) {
  const TomlTable table(value, {"from", "to"});
  const auto [sender, output] = object_and_port(table.require("from"));
  for (const TomlValue& to : table.require("to").tables()) {
    const auto [receiver, input] = object_and_port(to);
    proto::ObjectCommand& command =
        *schedule(value, {}, *run.add_object_commands()).mutable_command();
    command.set_object(sender);
    command.mutable_connect()->set_port(output);
    command.mutable_connect()->set_to_object(receiver);
    command.mutable_connect()->set_to_port(input);
  }
}

}  // namespace throng::deploy
