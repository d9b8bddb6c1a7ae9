#include "deploy/scenario/mind_tables.h"

#include "base/sections.h"
#include "crowd/mind_files.h"
#include "smartobjects/kinds/kind_files.h"

namespace throng::deploy {
namespace {

void add_mind_files(std::vector<mind::SourceFile> files, proto::RunSpec& run) {
  constexpr std::size_t max_bytes = 8 << 20;
  for (mind::SourceFile& file : files) {
    proto::ObjectFile& wire = *run.add_mind_files();
    wire.set_path(file.path);
    wire.set_bytes(std::move(file.bytes));
  }
  std::size_t total = 0;
  for (const proto::ObjectFile& file : run.mind_files()) {
    total += file.bytes().size();
  }
  if (total > max_bytes)
    throw InputError("{}: a run's minds can take at most {} MiB", files[0].path, max_bytes >> 20);
}

void to_wire(const agentlib::Appointment& entry, proto::Schedule::Appointment& wire) {
  wire.set_at(entry.at);
  wire.set_spread(entry.spread);
  wire.set_share(entry.probability);
  wire.mutable_go()->Assign(entry.places.begin(), entry.places.end());
  wire.set_use(entry.object);
  if (entry.duration != never) wire.set_lasts(entry.duration);
  wire.set_pose(std::string(agentlib::pose_names.at(static_cast<std::size_t>(entry.pose))));
  wire.set_together(entry.is_together);
  wire.set_sleep(entry.sleeps);
}

void read_adjustments(const std::string& name, const TomlValue& value, proto::Settings& settings) {
  const std::vector<std::string_view> aspects{"value", "optimum", "tolerance", "weight"};
  const auto add = [&](std::size_t aspect, const TomlValue& number) {
    proto::Adjustment& wire = *settings.add_attributes();
    wire.set_attribute(name);
    wire.set_aspect(static_cast<proto::Adjustment::Aspect>(aspect));
    wire.set_number(static_cast<float>(number.number(-1e6, 1e6)));
  };
  if (!value.is_table()) return add(0, value);
  const TomlTable table(value, aspects);
  for (std::size_t aspect = 0; aspect < aspects.size(); ++aspect) {
    if (const auto number = table.find(aspects[aspect])) add(aspect, *number);
  }
}

void list_initial_buildings(std::span<const smartobjects::Kind> kinds, proto::RunSpec& run) {
  run.clear_buildings();
  std::map<std::string, int> unnamed;
  for (proto::ScheduledObjectCommand& scheduled : *run.mutable_object_commands()) {
    proto::ObjectCommand& command = *scheduled.mutable_command();
    const auto index = index_of(kinds, command.place().kind());
    if (scheduled.at() > 0 || !command.has_place() || !index || !kinds[*index].building) continue;
    const std::string word = underscores_to_spaces(kinds[*index].name);
    if (trim(command.object()).empty())
      command.set_object(fmt::format("{} {}", word, ++unnamed[word]));
    proto::Building& building = *run.add_buildings();
    building.set_name(std::string(trim(command.object())));
    *building.mutable_at() = command.place().at();
    building.set_heading(command.place().heading());
    building.set_premises(to_blob(floor_plan_blob, kinds[*index].building->floor_plan));
    building.set_source(scheduled.source());
  }
}

}  // namespace

void add_stock_minds(proto::RunSpec& run) {
  add_mind_files(mind::stock_files(), run);
}

void add_mind_parts(const Path& file_or_folder, proto::RunSpec& run) {
  const std::vector<Path> files = list_files(file_or_folder, mind::is_part_file);
  if (files.empty())
    throw InputError("{}: holds no part of a mind, such as NAME.blueprint.toml",
                     file_or_folder.string());
  for (const Path& file : files) {
    add_mind_files(mind::load_part(file), run);
  }
}

std::string check_mind_file(const Path& path) {
  proto::RunSpec run;
  add_stock_minds(run);
  mind::load_part(path);
  add_mind_parts(path.has_parent_path() ? path.parent_path() : ".", run);
  const mind::Library library(crowd::mind_files_in(run));
  const std::string part_kind = fold(path.stem().extension().string().substr(1));
  if (part_kind != "blueprint") return "a " + part_kind;
  const mind::Blueprint& blueprint =
      library.blueprints()[library.blueprint_named(path.stem().stem().string())];
  return fmt::format("a blueprint with {}, {}, {}, {} and {}",
                     format_count(blueprint.attributes.size(), "attribute", "attributes"),
                     format_count(blueprint.generators.size(), "generator", "generators"),
                     format_count(blueprint.processes.size(), "process", "processes"),
                     format_count(blueprint.behaviours.size() - 1, "behaviour", "behaviours"),
                     format_count(blueprint.demons.size() - 1, "demon", "demons"));
}

void read_mind_keys(const TomlTable& table, proto::Settings& settings) {
  if (const auto blueprint = table.find("mind")) settings.set_mind(blueprint->text());
  if (const auto period = table.find("think_every")) settings.set_think_every(ticks_in(*period));
  for (const agentlib::Appointment& entry : agentlib::read_schedule(table.all("schedule"))) {
    to_wire(entry, *settings.mutable_schedule()->add_appointments());
  }
  if (const auto attributes = table.find("attributes")) {
    for (const auto& [name, value] : attributes->entries()) {
      read_adjustments(name, value, settings);
    }
  }
}

void link_minds_and_buildings(proto::RunSpec& run) {
  const mind::Library library(crowd::mind_files_in(run));
  const std::vector<smartobjects::Kind> kinds = smartobjects::load_kinds(run);
  for (const smartobjects::Kind& kind : kinds) {
    if (!kind.building) continue;
    for (std::size_t index = 0; index < kind.building->inhabitants.size(); ++index) {
      try {
        library.blueprint_named(kind.building->inhabitants[index].mind);
      } catch (const InputError& error) {
        throw InputError("{}: {}", kind.building->inhabitant_sources[index], error.what());
      }
    }
  }
  list_initial_buildings(kinds, run);
}

}  // namespace throng::deploy
