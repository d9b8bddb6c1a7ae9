// Reads an object file: its fields, script and usage here, and the rest through readers.h.
#include "smartobjects/kinds/readers.h"
#include "smartobjects/kinds/script_names.h"

namespace throng::smartobjects {
namespace {

constexpr double full_circle = 360;

void add_field(const std::string& name, const TomlValue& value, Field::Role role, Fields& fields) {
  require_free_name(name, value, fields);
  if (role != Field::Role::setting || !value.is_table())
    return fields.push_back({name, role, value_from_toml(value)});
  const TomlTable table(value, {"value", "least", "most", "whole", "choices"});
  Field field{name, role, value_from_toml(table.require("value"))};
  if (const auto least = table.find("least"))
    field.min_value = least->number(field.min_value, field.max_value);
  if (const auto most = table.find("most"))
    field.max_value = most->number(field.min_value, field.max_value);
  field.is_integer = flag_at(table, "whole");
  std::ranges::transform(table.all("choices"), std::back_inserter(field.choices), &TomlValue::text);
  field.initial = value.with_location([&] { return field.validate(field.initial); });
  fields.push_back(std::move(field));
}

Fields read_fields(const TomlTable& root) {
  Fields fields{{"state"}, {"occupied", Field::Role::sensed, false}};
  std::vector<std::string>& states = fields[state_field].choices;
  std::ranges::transform(root.all("states"), std::back_inserter(states), &TomlValue::text);
  if (states.empty()) states.emplace_back("idle");
  fields[state_field].initial = states.front();
  if (flag_at(root, "joins_floors")) {
    fields.push_back({"floors", Field::Role::setting, Value::table()});
    fields.push_back({"rise", Field::Role::setting, 0});
  }
  for (const auto& [key, role] :
       {std::pair{"settings", Field::Role::setting}, {"variables", Field::Role::variable}}) {
    const auto table = root.find(key);
    if (!table) continue;
    for (const auto& [name, value] : table->entries()) {
      add_field(name, value, role, fields);
    }
  }
  return fields;
}

Physiques read_physiques(const TomlTable& table) {
  std::vector<std::string_view> names;
  std::ranges::transform(agentlib::physiques, std::back_inserter(names),
                         &agentlib::PhysiqueTraits::name);
  Physiques found;
  for (const TomlValue& name : table.all("for")) {
    found.push_back(static_cast<agentlib::Physique>(name.one_of(names)));
  }
  return found;
}

void read_behaviours(const TomlTable& root, ReadContext& context) {
  Kind& kind = context.kind;
  std::set<std::string, std::less<>> functions;
  if (const auto script = root.find("script")) {
    kind.script_file = context.load_file(*script, FileRole::script);
    kind.script_text =
        decode_text(context.load(kind.script_file, FileRole::script), kind.script_file);
    script::Sandbox sandbox(script_methods());
    functions = sandbox.functions_of(sandbox.compile(kind.script_file, kind.script_text));
  }
  for (const TomlValue& value : root.all("behaviour")) {
    const TomlTable table(value, {"name", "when", "for", "on_the_way"});
    Behaviour behaviour{unique_name(table, kind.behaviours), context.condition(table, "when"),
                        read_physiques(table), flag_at(table, "on_the_way")};
    if (std::ranges::count(script_callbacks, behaviour.name) > 0)
      table.require("name").fail("that is the name of a function that the engine calls");
    if (kind.script_file.empty()) value.fail("needs a script; name one at the top of the file");
    const auto function = std::ranges::find(functions, fold(behaviour.name), fold);
    if (function == functions.end()) {
      const std::string hint = did_you_mean(behaviour.name, functions);
      table.require("name").fail(
          fmt::format("{} has no function {}{}", kind.script_file, behaviour.name, hint));
    }
    behaviour.name = functions.extract(function).value();
    kind.behaviours.push_back(std::move(behaviour));
  }
  if (!kind.offers.empty() && kind.behaviours.empty())
    root.require("offers").fail("needs a [[behaviour]] to use it by");
  if (!root.find("sensor") && (functions.contains("on_enter") || functions.contains("on_leave")))
    root.require("script").fail("on_enter and on_leave need a [sensor]");
  // Any other global function would never be called, so it is a typo or should be local.
  for (const std::string& name : functions) {
    if (std::ranges::count(script_callbacks, name) > 0) continue;
    const std::string hint = did_you_mean(name, script_callbacks);
    root.require("script").fail(
        fmt::format("the function {} is no behaviour, and the engine does not call it{}", name,
                    hint.empty() ? "; add a [[behaviour]], or make it local" : hint));
  }
}

void read_usage(const TomlValue& value, ReadContext& context) {
  const TomlTable table(value, {"for", "hours", "seconds", "approach"});
  Usage& usage = context.kind.usage;
  usage.allowed_physiques = read_physiques(table);
  usage.seconds = number_at(table, "seconds", 0, 86'400, usage.seconds);
  usage.approach = context.vector_formula(table, "approach", usage.approach);
  const auto hours = table.find("hours");
  if (!hours) return;
  const std::vector<TomlValue> ends = hours->tables();
  if (ends.size() != 2) hours->fail(R"(must be two times of day, as in ["08:00", "20:00"])");
  usage.hours = {time_of_day_in(ends[0]), time_of_day_in(ends[1])};
}

Slots read_slots(const TomlValue& value, const ReadContext& context) {
  const TomlTable table(value,
                        {"count", "at", "area", "face", "reserved", "queue", "queue_towards"});
  return {table.find("count") ? context.formula(table.require("count")) : Formula{1, {}},
          context.vector_formula(table, "at"),
          context.vector_formula(table, "area"),
          number_at(table, "face", -full_circle, full_circle, 0),
          flag_at(table, "reserved"),
          context.vector_formula(table, "queue", {{Formula{2, {}}}}),
          number_at(table, "queue_towards", -full_circle, full_circle, 0)};
}

void read_extents(const TomlTable& root, ReadContext& context) {
  constexpr std::size_t max_rectangles = 50;
  Kind& kind = context.kind;
  if (const auto value = root.find("sensor")) {
    const TomlTable table(*value, {"radius", "at"});
    kind.sensor = {context.vector_formula(table, "at"),
                   {{context.formula(table.require("radius"))}}};
  }
  const std::vector<TomlValue> rectangles = root.all("footprint");
  if (rectangles.size() > max_rectangles)
    rectangles.back().fail(fmt::format("a footprint has at most {} rectangles", max_rectangles));
  for (const TomlValue& value : rectangles) {
    const TomlTable table(value, {"size", "at"});
    kind.footprint.push_back(
        {context.vector_formula(table, "at"), context.vector_formula(table.require("size"), 2)});
  }
  if (const auto value = root.find("barrier")) {
    const TomlTable table(*value, {"size", "at", "open", "headway"});
    kind.barrier = {context.vector_formula(table, "at"),
                    context.vector_formula(table.require("size"), 2)};
    // Without `open` the barrier never opens, and only the object's plans lead people through.
    kind.barrier_is_open =
        table.find("open") ? context.condition(table, "open") : Condition{{{state_field, {}}}};
    if (const auto headway = table.find("headway")) {
      if (std::ranges::none_of(kind.behaviours, &Behaviour::is_on_the_way))
        headway->fail("needs a [[behaviour]] with on_the_way = true, to lead people through");
      kind.headway = context.formula(*headway);
    }
  }
}

/// The city keeps a building's walls where they were placed, so no rule may move or remove it.
void require_fixed_building(const Kind& kind) {
  using enum WiringAction::Kind;
  for (const WiringRule& rule : kind.rules) {
    for (const WiringAction& action : rule.actions) {
      if (action.kind >= copy && action.kind <= scale && (action.kind <= move || !action.index))
        throw InputError("{}: a building stays as and where it is placed", action.source);
    }
  }
}

}  // namespace

void require_free_name(const std::string& name, const TomlValue& value, const Fields& fields) {
  const bool is_taken = index_of(fields, name) || std::ranges::count(object_properties, name) > 0 ||
                        std::ranges::count(script_methods().at("self"), name) > 0;
  if (is_taken)
    value.fail("a setting, a variable, or a property or method of `self` has that name already");
}

Kind read_kind(const Path& path, const FileLoader& load) {
  const toml::table document = parse_toml(load(path, FileRole::description), path);
  if (document.empty()) throw InputError("{}: the file is empty", path.string());
  const TomlTable root(
      {document, "the object"},
      {"description", "also",      "script", "states",  "two_sided", "joins_floors",
       "settings",    "variables", "part",   "action",  "command",   "gesture",
       "behaviour",   "offers",    "usage",  "slots",   "sensor",    "footprint",
       "barrier",     "port",      "rule",   "building"});
  ReadContext context{
      {.name = path.stem().string(), .fields = read_fields(root)}, path.parent_path(), load};
  Kind& kind = context.kind;
  if (const auto description = root.find("description")) kind.description = description->text();
  std::ranges::transform(root.all("also"), std::back_inserter(kind.synonyms), &TomlValue::text);
  kind.is_two_sided = flag_at(root, "two_sided");
  kind.joins_floors = flag_at(root, "joins_floors");
  if (const auto offers = root.find("offers")) {
    for (const auto& [name, quality] : offers->entries()) {
      kind.offers[fold(name)] = static_cast<float>(quality.number(0.01, 1));
    }
  }
  if (const auto usage = root.find("usage")) read_usage(*usage, context);
  if (const auto slots = root.find("slots")) kind.slots = read_slots(*slots, context);
  if (const auto building = root.find("building")) read_building(*building, kind);
  read_shape(root, context);
  read_behaviours(root, context);
  read_extents(root, context);
  if (kind.joins_floors && std::ranges::none_of(kind.behaviours, &Behaviour::is_on_the_way))
    root.require("joins_floors").fail("needs a behaviour with on_the_way = true");
  read_wiring(root, context);
  if (kind.building) require_fixed_building(kind);
  return std::move(kind);
}

}  // namespace throng::smartobjects
