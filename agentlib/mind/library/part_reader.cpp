#include "agentlib/mind/library/part_reader.h"

#include "agentlib/mind/library/script_names.h"
#include "base/bytes.h"
#include "base/name_lookup.h"

namespace throng::mind {
namespace {

constexpr double max_number = 1e6;

Reference reference_in(const TomlValue& value) {
  return {value.text(), value.source()};
}

Reference reference_at(const TomlTable& table, std::string_view key) {
  const auto value = table.find(key);
  return value ? reference_in(*value) : Reference();
}

std::vector<Reference> references_at(const TomlTable& table, std::string_view key) {
  std::vector<Reference> all;
  std::ranges::transform(table.all(key), std::back_inserter(all), reference_in);
  return all;
}

/// Reads a table that maps names to numbers.
Shares numbers_at(const TomlTable& table, std::string_view key, double min_value,
                  double max_value) {
  Shares all;
  const auto value = table.find(key);
  if (!value) return all;
  for (const auto& [name, number] : value->entries()) {
    all.emplace_back(Reference{name, number.source()}, number.number(min_value, max_value));
  }
  return all;
}

float any_number_at(const TomlTable& table, std::string_view key, float fallback) {
  return number_at(table, key, -max_number, max_number, fallback);
}

std::set<std::string> string_literals_in(std::string_view script) {
  std::set<std::string> texts;
  for (const std::string_view line : split(script, '\n')) {
    const std::string plain = straighten_quotes(line.substr(0, line.find("--")));
    for (std::size_t open = plain.find_first_of("\"'"); open != std::string::npos;) {
      const std::size_t close = plain.find(plain[open], open + 1);
      if (close == std::string::npos) break;
      texts.insert(plain.substr(open + 1, close - open - 1));
      open = plain.find_first_of("\"'", close + 1);
    }
  }
  return texts;
}

/// Rejects a global function that the engine never calls: it is a typo or should be local.
void require_called(const std::set<std::string, std::less<>>& functions,
                    const std::vector<std::string_view>& called, bool has_handlers,
                    const TomlTable& root) {
  for (const std::string& name : functions) {
    if (std::ranges::count(called, name) > 0 || (has_handlers && name.starts_with(handler_prefix)))
      continue;
    const std::string hint = did_you_mean(name, called);
    root.require("script").fail(fmt::format("the engine does not call the function {}{}", name,
                                            hint.empty() ? "; make it local" : hint));
  }
}

AttributeKind attribute_in(const TomlValue& value, const std::string& domain) {
  const TomlTable table(value, {"name", "description", "value", "optimum", "tolerance", "weight",
                                "spread", "least", "most", "mood"});
  AttributeKind kind{.name = domain + "/" + table.require("name").text(),
                     .description = text_at(table, "description"),
                     .spread = number_at(table, "spread", 0, max_number, 0),
                     .least = any_number_at(table, "least", 0),
                     .most = any_number_at(table, "most", 1),
                     .mood = fold(text_at(table, "mood"))};
  if (kind.least >= kind.most)
    value.fail("its least must be below its most, which is 1 unless given");
  const float optimum = number_at(table, "optimum", kind.least, kind.most, kind.clamp_to_range(0));
  kind.defaults = {number_at(table, "value", kind.least, kind.most, optimum), optimum,
                   number_at(table, "tolerance", 0, max_number, (kind.most - kind.least) / 2),
                   number_at(table, "weight", 0, max_number, 1)};
  return kind;
}

Process::Effect effect_in(const TomlValue& value) {
  const TomlTable table(value,
                        {"signal", "attribute", "adds", "per", "raises_to", "while", "times"});
  Process::Effect effect{.signal = reference_in(table.require("signal")),
                         .attribute = reference_in(table.require("attribute")),
                         .rate = any_number_at(table, "adds", 0),
                         .factor = reference_at(table, "times")};
  if (table.find("adds").has_value() == table.find("raises_to").has_value())
    value.fail("needs either adds or raises_to");
  if (table.find("raises_to")) effect.floor = any_number_at(table, "raises_to", 0);
  if (const auto per = table.find("per"))
    effect.rate /= static_cast<float>(seconds_of(std::max<Tick>(ticks_in(*per), 1)));
  for (const TomlValue& word : table.all("while")) {
    effect.conditions.push_back(static_cast<Process::Condition>(
        word.one_of({"walking", "hurrying", "standing", "sitting", "indoors", "outdoors"})));
  }
  return effect;
}

Process::Trigger trigger_in(const TomlValue& value) {
  const TomlTable table(value, {"behaviour", "expects", "source"});
  Process::Trigger trigger{reference_in(table.require("behaviour")),
                           numbers_at(table, "expects", -max_number, max_number),
                           reference_at(table, "source")};
  if (trigger.expects.empty())
    value.fail("needs the change that it expects, as in expects = {hunger = -1}");
  return trigger;
}

Demon::Choice choice_in(const TomlValue& value) {
  if (!value.is_table()) return {reference_in(value)};
  const TomlTable table(value, {"name", "from"});
  return {reference_in(table.require("name")), number_at(table, "from", 0, 1, 0)};
}

BlueprintSpec::Override override_in(const std::string& name, const TomlValue& value) {
  BlueprintSpec::Override read{{name, value.source()}};
  if (!value.is_table()) return {read.attribute, value.number(-max_number, max_number)};
  const TomlTable table(value, {"value", "optimum", "tolerance", "weight", "spread"});
  for (const auto& [key, aspect, min_value] : {std::tuple{"value", &read.value, -max_number},
                                               {"optimum", &read.optimum, -max_number},
                                               {"tolerance", &read.tolerance, 0.0},
                                               {"weight", &read.weight, 0.0},
                                               {"spread", &read.spread, 0.0}}) {
    if (const auto given = table.find(key)) *aspect = given->number(min_value, max_number);
  }
  return read;
}

/// Reads the keys that all parts share, and returns the table for reading the rest.
TomlTable open_part(const PartFile& file, Part& part, const char* what,
                    std::vector<std::string_view> keys) {
  if (file.document.empty()) throw InputError("{}: the file is empty", file.path.string());
  keys.emplace_back("description");
  TomlTable root({file.document, what}, keys);
  part.name = file.path.stem().stem().string();
  part.file = file.path.string();
  part.description = text_at(root, "description");
  if (const auto script = root.find("script")) {
    part.script_file = script_path(file.path, *script).string();
    const std::string bytes = script->with_location([&] { return file.load(part.script_file); });
    const std::string text = decode_text(bytes, part.script_file);
    part.script = file.sandbox.compile(part.script_file, text);
    part.script_hash = hash_bytes(text);
    part.functions = file.sandbox.functions_of(part.script);
    part.string_literals = string_literals_in(text);
  }
  const auto variables = root.find("variables");
  if (!variables) return root;
  for (const auto& [name, value] : variables->entries()) {
    if (std::ranges::count(script_properties, name) > 0 ||
        std::ranges::count(script_methods().at("self"), name) > 0)
      value.fail("a property or method of `self` has that name already");
    part.variables[name] = script::value_from_toml(value);
  }
  return root;
}

Domain read_domain(const PartFile& file) {
  Domain domain;
  const TomlTable root = open_part(file, domain, "the domain", {"attribute"});
  for (const TomlValue& value : root.all("attribute")) {
    AttributeKind kind = attribute_in(value, domain.name);
    if (index_of(domain.attributes, kind.name))
      value.fail(fmt::format("{} is given twice", kind.name));
    domain.attributes.push_back(std::move(kind));
  }
  return domain;
}

Generator read_generator(const PartFile& file) {
  using Sense = Generator::Sense;
  Generator read;
  const TomlTable root =
      open_part(file, read, "the generator",
                {"senses", "range", "what", "attribute", "most", "script", "variables"});
  read.sense = static_cast<Sense>(
      root.require("senses").one_of({"time", "people", "objects", "events", "messages"}));
  const bool has_range = read.sense == Sense::people || read.sense == Sense::objects;
  read.range = has_range ? static_cast<float>(root.require("range").number(0.1, 100))
                         : number_at(root, "range", 0, max_coordinate, 0);
  read.what = fold(root.find("what") || has_range ? text_at(root, "what") : read.name);
  if (read.sense == Sense::objects) root.require("what");
  read.attribute = reference_at(root, "attribute");
  if (read.attribute && read.sense != Sense::people)
    root.require("attribute").fail("needs senses = \"people\"");
  read.most = static_cast<std::uint32_t>(number_at(root, "most", 1, 100, has_range ? 1 : 100));
  require_called(read.functions, {"strength"}, false, root);
  return read;
}

Process read_process(const PartFile& file) {
  Process read;
  const TomlTable root =
      open_part(file, read, "the process", {"on", "start", "script", "variables"});
  std::ranges::transform(root.all("on"), std::back_inserter(read.effects), effect_in);
  std::ranges::transform(root.all("start"), std::back_inserter(read.triggers), trigger_in);
  require_called(read.functions, {"on_tick"}, true, root);
  for (const std::string& name : read.functions) {
    read.handled.push_back({name.substr(handler_prefix.size()), root.require("script").source()});
  }
  return read;
}

std::vector<State> states_of(const PartFile& file, const Part& part, const TomlValue& script) {
  std::vector<State> states{{.functions = part.functions}};
  std::vector<std::string> parents{""};
  for (const auto& [name, members] : *file.sandbox.tables_of(part.script).entries()) {
    State state{name.to_string(), 0};
    for (const auto& [key, member] : *members.entries()) {
      if (member.boolean() != nullptr) state.functions.insert(key.to_string());
    }
    const Value* parent = members.find("parent");
    if (state.functions.empty() && parent == nullptr && !members.entries()->empty()) continue;
    states.push_back(std::move(state));
    parents.push_back(parent != nullptr ? parent->to_string() : "");
  }
  for (Index index = 1; index < states.size(); ++index) {
    if (parents[index].empty()) continue;
    states[index].parent = 1 + script.with_location([&] {
      return require_index(std::span(states).subspan(1), parents[index], "state");
    });
  }
  for (const State& state : states) {
    std::size_t depth = 0;
    for (Index above = state.parent; above != no_index; above = states[above].parent) {
      if (++depth > states.size())
        script.fail(fmt::format("the state {} lies within itself", states[above].name));
    }
  }
  return states;
}

Behaviour read_behaviour(const PartFile& file) {
  Behaviour read;
  const TomlTable root =
      open_part(file, read, "the behaviour",
                {"prefers", "needs", "makes_do", "thought", "script", "variables"});
  if (const auto prefers = root.find("prefers")) {
    const Value table = script::value_from_toml(*prefers);
    read.prefers = prefers->with_location([&] { return preferences_in(table); });
  }
  read.needs = numbers_at(root, "needs", 0.01, 1);
  read.makes_do = number_at(root, "makes_do", 0.01, 1, read.makes_do);
  read.thought = text_at(root, "thought");
  if (!read.script) return read;

  std::vector<State> states = states_of(file, read, root.require("script"));
  for (const State& state : states) {
    std::vector<std::string_view> called{"run", "check", "enter", "leave"};
    if (state.name.empty()) called.emplace_back("prefer");
    require_called(state.functions, called, true, root);
  }
  const auto is_empty = [](const State& state) { return state.functions.empty(); };
  const bool only_votes = read.functions.size() == 1 && read.functions.contains("prefer") &&
                          std::all_of(states.begin() + 1, states.end(), is_empty);
  if (only_votes) return read;
  if (!read.functions.contains("run"))
    root.require("script").fail("needs a function run to begin with, or else only prefer");
  read.states = std::move(states);
  return read;
}

Demon read_demon(const PartFile& file) {
  using Kind = Demon::Kind;
  Demon read;
  const TomlTable root =
      open_part(file, read, "the demon",
                {"kind", "loudness", "attribute", "signal", "threshold", "maximum", "recovery",
                 "limits", "behaviours", "script", "variables"});
  read.kind = static_cast<Kind>(root.require("kind").one_of({"proactive", "reactive", "stress"}));
  read.loudness = static_cast<float>(root.require("loudness").number(0, 1));
  read.attribute = reference_at(root, "attribute");
  read.signal = reference_at(root, "signal");
  read.threshold = any_number_at(root, "threshold", 0);
  read.maximum = any_number_at(root, "maximum", 1);
  if (read.threshold == read.maximum)
    root.require(root.find("maximum") ? "maximum" : "threshold")
        .fail("the threshold and the maximum must differ");
  read.recovery = number_at(root, "recovery", 0, 100, 0) / 100;
  read.limits = numbers_at(root, "limits", 0, 1);
  std::ranges::transform(root.all("behaviours"), std::back_inserter(read.choices), choice_in);
  require_called(read.functions, {"watch", "choose"}, false, root);

  const int watched =
      int{bool(read.attribute)} + int{bool(read.signal)} + int{read.functions.contains("watch")};
  if (read.kind == Kind::proactive && watched > 0)
    root.require("kind").fail("a proactive demon keeps its loudness, and watches nothing");
  if (read.kind != Kind::proactive && watched != 1)
    root.require("kind").fail("needs one of attribute, signal and a script's function watch");
  for (const std::string_view key : {"limits", "recovery"}) {
    if (read.kind != Kind::stress && root.find(key)) root.require(key).fail("is for stress demons");
  }
  return read;
}

BlueprintSpec read_blueprint_spec(const PartFile& file) {
  BlueprintSpec read;
  const TomlTable root =
      open_part(file, read, "the blueprint",
                {"like", "domains", "generators", "processes", "behaviours", "demons", "attributes",
                 "think_every", "priority", "goods", "schedule", "variables"});
  read.like = reference_at(root, "like");
  read.domains = references_at(root, "domains");
  read.generators = references_at(root, "generators");
  read.processes = references_at(root, "processes");
  read.behaviours = references_at(root, "behaviours");
  read.demons = references_at(root, "demons");
  if (const auto attributes = root.find("attributes")) {
    for (const auto& [name, value] : attributes->entries()) {
      read.overrides.push_back(override_in(name, value));
    }
  }
  if (const auto period = root.find("think_every")) {
    read.think_every = ticks_in(*period);
    if (read.think_every == 0U || read.think_every > ticks_per_day)
      period->fail("must be from 0.1 s to a day");
  }
  if (const auto priority = root.find("priority")) read.priority = priority->number(0, 1);
  for (const auto& [goods, count] : numbers_at(root, "goods", 0, max_number)) {
    if (count != std::round(count))
      throw InputError("{}: {}: must be a whole number", goods.source, goods.name);
    read.goods[fold(goods.name)] = static_cast<std::int64_t>(count);
  }
  read.schedule = agentlib::read_schedule(root.all("schedule"));
  return read;
}

template <class PartType>
void add_or_replace_part(PartType part, std::vector<PartType>& parts) {
  const auto earlier = index_of(parts, part.name);
  (earlier ? parts[*earlier] : parts.emplace_back()) = std::move(part);
}

}  // namespace

void read_part(const PartFile& file, const std::string& sort, Parts& parts) {
  if (sort == "domain") add_or_replace_part(read_domain(file), parts.domains);
  if (sort == "generator") add_or_replace_part(read_generator(file), parts.generators);
  if (sort == "process") add_or_replace_part(read_process(file), parts.processes);
  if (sort == "behaviour") add_or_replace_part(read_behaviour(file), parts.behaviours);
  if (sort == "demon") add_or_replace_part(read_demon(file), parts.demons);
  if (sort != "blueprint") return;
  BlueprintSpec spec = read_blueprint_spec(file);
  if (const auto earlier = index_of(parts.blueprint_specs, spec.name))
    spec.replaced = std::make_shared<const BlueprintSpec>(parts.blueprint_specs[*earlier]);
  add_or_replace_part(std::move(spec), parts.blueprint_specs);
}

}  // namespace throng::mind
