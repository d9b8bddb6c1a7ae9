#include "deploy/cli/scenario_diff.h"

#include <google/protobuf/util/message_differencer.h>

#include "base/bytes.h"
#include "base/files.h"
#include "base/text.h"

namespace throng::deploy {
namespace {

using google::protobuf::FieldDescriptor;

void clear_sources(google::protobuf::Message& message) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  for (const FieldDescriptor* field : fields_set_in(message)) {
    if (field->name() == "source") reflection.ClearField(&message, field);
    if (field->message_type() == nullptr) continue;
    if (!field->is_repeated()) clear_sources(*reflection.MutableMessage(&message, field));
    for (int i = 0; field->is_repeated() && i < reflection.FieldSize(message, field); ++i) {
      clear_sources(*reflection.MutableRepeatedMessage(&message, field, i));
    }
  }
}

proto::ObjectFile digest_of(proto::ObjectFile file) {
  file.set_bytes(format_hash(hash_bytes(file.bytes())));
  return file;
}

/// Directories are ignored, because a path depends on where the command was run.
auto names_and_bytes(const auto& files) {
  std::multiset<std::pair<std::string, std::string>> all;
  for (const proto::ObjectFile& file : files) {
    if (!is_stock(file.path())) all.emplace(Path(file.path()).filename().string(), file.bytes());
  }
  return all;
}

bool differ_in(const FieldDescriptor* field, const google::protobuf::Message& a,
               const google::protobuf::Message& b) {
  return !google::protobuf::util::MessageDifferencer().CompareWithFields(a, b, {field}, {field});
}

std::string kind_name_of(const proto::ObjectFile& file) {
  return fold(Path(file.path()).stem().string());
}

/// Returns the object files without the kinds that a later kind of the same name replaces.
std::vector<proto::ObjectFile> effective_object_files(const RunSpec& run) {
  std::vector<proto::ObjectFile> files;
  for (const proto::ObjectFile& file : run.object_files()) {
    std::erase_if(files, [&](const proto::ObjectFile& earlier) {
      return file.is_kind() && earlier.is_kind() && kind_name_of(earlier) == kind_name_of(file);
    });
    files.push_back(file);
  }
  return files;
}

std::set<std::string> names_of_kinds(const RunSpec& run) {
  std::set<std::string> names;
  for (const proto::ObjectFile& file : run.object_files()) {
    if (file.is_kind()) names.insert(kind_name_of(file));
  }
  return names;
}

bool can_be_undone(const proto::ScheduledObjectCommand& item) {
  return item.at() == 0 && !item.command().object().empty() &&
         (item.command().has_place() || item.command().has_connect());
}

std::vector<proto::ObjectCommand> initial_object_commands(const RunSpec& run) {
  std::vector<proto::ObjectCommand> commands;
  for (const proto::ScheduledObjectCommand& item : run.object_commands()) {
    if (can_be_undone(item)) commands.push_back(item.command());
  }
  return commands;
}

bool places_a_building(const proto::ObjectCommand& command, const RunSpec& run) {
  return command.has_place() &&
         std::ranges::count(run.buildings(), command.object(), &proto::Building::name) > 0;
}

bool is_initial(const proto::Change& change) {
  return change.at() == 0 && !change.lifts();
}

/// Returns the run without the parts that can be changed while it is running.
RunSpec fixed_part_of(RunSpec run) {
  erase_messages(*run.mutable_object_commands(), can_be_undone);
  erase_messages(*run.mutable_changes(), is_initial);
  for (proto::CrowdSpec& crowd : *run.mutable_crowds()) {
    crowd.mutable_instructions()->clear_settings();
  }
  return run;
}

const proto::Settings* settings_of(const std::string& crowd, const RunSpec& run) {
  const auto found = std::ranges::find(run.crowds(), crowd, &proto::CrowdSpec::name);
  return found == run.crowds().end() ? nullptr : &found->instructions().settings();
}

/// An order can give a crowd a setting, but cannot remove one.
bool has_removed_setting(const proto::Settings& current, const proto::Settings& wanted) {
  const auto has_removed_item = [](const auto& earlier, const auto& later, auto&& name_of) {
    return std::ranges::any_of(earlier, [&](const auto& item) {
      return std::ranges::count(later, name_of(item), name_of) == 0;
    });
  };
  return has_removed_item(fields_set_in(current), fields_set_in(wanted), std::identity()) ||
         has_removed_item(current.reactions(), wanted.reactions(),
                          std::mem_fn(&proto::Reaction::event)) ||
         has_removed_item(current.attributes(), wanted.attributes(), [](const auto& item) {
           return std::pair(item.attribute(), item.aspect());
         });
}

}  // namespace

std::vector<const FieldDescriptor*> fields_set_in(const google::protobuf::Message& message) {
  std::vector<const FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  return fields;
}

RunSpec digest_of(RunSpec run) {
  clear_sources(run);
  for (auto* files : {run.mutable_mind_files(), run.mutable_object_files()}) {
    std::ranges::for_each(*files, [](proto::ObjectFile& file) { file = digest_of(file); });
  }
  for (proto::RuleFile& file : *run.mutable_rule_files()) {
    file.set_text(format_hash(hash_bytes(file.text())));
  }
  run.clear_stock_rules();
  run.clear_command();
  run.set_timetable(format_hash(hash_bytes(run.timetable())));
  return run;
}

std::optional<proto::ReviseMinds> revised_minds(const RunSpec& current, const RunSpec& run) {
  if (names_and_bytes(current.mind_files()) == names_and_bytes(digest_of(run).mind_files()))
    return std::nullopt;
  proto::ReviseMinds revision;
  for (const proto::ObjectFile& file : run.mind_files()) {
    if (!is_stock(file.path())) *revision.add_files() = file;
  }
  return revision;
}

std::optional<proto::ReviseKinds> revised_kinds(const RunSpec& current, const RunSpec& run) {
  if (names_and_bytes(current.object_files()) == names_and_bytes(digest_of(run).object_files()))
    return std::nullopt;
  proto::ReviseKinds revision;
  const std::vector<proto::ObjectFile> known = effective_object_files(current);
  for (const proto::ObjectFile& file : effective_object_files(run)) {
    if (!is_in_list(digest_of(file), known)) *revision.add_files() = file;
  }
  return revision.files().empty() ? std::nullopt : std::optional(revision);
}

RunSpec with_retained_kinds(RunSpec wanted, const RunSpec& current) {
  const std::set<std::string> names = names_of_kinds(wanted);
  for (const proto::ObjectFile& file : current.object_files()) {
    if (file.is_kind() && !names.contains(kind_name_of(file))) *wanted.add_object_files() = file;
  }
  return wanted;
}

EditSteps<proto::ObjectCommand> object_steps(const RunSpec& current, const RunSpec& wanted) {
  const std::vector<proto::ObjectCommand> before = initial_object_commands(current);
  const std::vector<proto::ObjectCommand> after = initial_object_commands(wanted);
  EditSteps<proto::ObjectCommand> steps;
  std::set<std::string> removed;
  // Removing an object also removes its wires.
  const auto is_wire_of_removed_object = [&](const proto::ObjectCommand& command) {
    return command.has_connect() && (removed.contains(fold(command.object())) ||
                                     removed.contains(fold(command.connect().to_object())));
  };
  for (const proto::ObjectCommand& command : before) {
    if (is_in_list(command, after) || is_wire_of_removed_object(command) ||
        places_a_building(command, current))
      continue;
    proto::ObjectCommand& undo = steps.to_undo.emplace_back();
    undo.set_object(command.object());
    if (command.has_connect()) {
      *undo.mutable_disconnect() = command.connect();
    } else {
      undo.set_remove(true);
      removed.insert(fold(command.object()));
    }
  }
  std::ranges::copy_if(after, std::back_inserter(steps.to_apply), [&](const auto& command) {
    return (!is_in_list(command, before) || is_wire_of_removed_object(command)) &&
           !places_a_building(command, current);
  });
  return steps;
}

EditSteps<proto::Change> change_steps(const RunSpec& current, const RunSpec& wanted) {
  EditSteps<proto::Change> steps;
  // Undoing a tag removes it from all ground.
  const auto undo_of = [](const proto::Change& change) {
    proto::Change undo;
    undo.set_kind(change.kind());
    undo.set_name(change.name());
    undo.set_lifts(true);
    return undo;
  };
  for (const proto::Change& change : current.changes()) {
    if (is_initial(change) && !is_in_list(change, wanted.changes()) &&
        !is_in_list(undo_of(change), steps.to_undo))
      steps.to_undo.push_back(undo_of(change));
  }
  for (const proto::Change& change : wanted.changes()) {
    const bool is_in_force =
        is_in_list(change, current.changes()) && !is_in_list(undo_of(change), steps.to_undo);
    if (is_initial(change) && !is_in_force) steps.to_apply.push_back(change);
  }
  return steps;
}

std::vector<proto::Order> crowd_orders(const RunSpec& current, const RunSpec& wanted) {
  std::vector<proto::Order> orders;
  for (const proto::CrowdSpec& crowd : wanted.crowds()) {
    const proto::Settings* before = settings_of(crowd.name(), current);
    if (before == nullptr) continue;
    proto::Order order;
    proto::Settings& changed = *order.mutable_set() = crowd.instructions().settings();
    for (const FieldDescriptor* field : fields_set_in(changed)) {
      if (!differ_in(field, *before, changed))
        proto::Settings::GetReflection()->ClearField(&changed, field);
    }
    order.mutable_who()->set_crowd(crowd.name());
    if (changed.ByteSizeLong() > 0) orders.push_back(std::move(order));
  }
  return orders;
}

std::vector<std::string> edits_needing_restart(const RunSpec& initial, const RunSpec& current,
                                               const RunSpec& wanted) {
  const std::map<std::string, std::vector<const char*>> fixed_fields{
      {"the city",
       {"city_file", "walkable", "town_size", "keeps_left", "origin", "ignores_opening_hours"}},
      {"traffic", {"cars", "bicycles", "without_buses", "timetable"}},
      {"the walking parameters", {"walking"}},
      {"the seed", {"seed"}},
      {"the start", {"start", "date"}},
      {"orders and events", {"orders"}},
      {"timed changes", {"changes"}},
      {"objects without a name, and timed commands", {"object_commands"}}};
  std::set<std::string> found;
  const RunSpec before = fixed_part_of(initial);
  const RunSpec after = fixed_part_of(wanted);
  const auto differs = [&](const char* field) {
    return differ_in(RunSpec::descriptor()->FindFieldByName(field), before, after);
  };
  for (const auto& [what, fields] : fixed_fields) {
    if (std::ranges::any_of(fields, differs)) found.insert(what);
  }
  for (const char* field :
       {"places", "crowds", "people", "residents", "profiles", "clips", "gauges"}) {
    if (differs(field)) found.insert(field);
  }
  for (const proto::CrowdSpec& crowd : current.crowds()) {
    const proto::Settings* settings = settings_of(crowd.name(), wanted);
    if (settings != nullptr && has_removed_setting(crowd.instructions().settings(), *settings))
      found.insert("crowds");
  }
  const std::vector<proto::ObjectCommand> wanted_commands = initial_object_commands(wanted);
  for (const proto::ObjectCommand& command : initial_object_commands(current)) {
    if (places_a_building(command, current) && !is_in_list(command, wanted_commands))
      found.insert("buildings that stand");
  }
  for (const proto::RuleFile& file : current.rule_files()) {
    if (std::ranges::count(wanted.rule_files(), file.path(), &proto::RuleFile::path) == 0)
      found.insert("rule files that are gone");
  }
  if (!std::ranges::includes(names_of_kinds(wanted), names_of_kinds(current)))
    found.insert("kinds of objects that are gone");
  return {found.begin(), found.end()};
}

}  // namespace throng::deploy
