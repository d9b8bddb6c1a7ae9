// Reads an object's ports and rules.
#include <fmt/format.h>

#include "smartobjects/kinds/readers.h"

namespace throng::smartobjects {
namespace {

/// An action's keyword, and the other keys that its table can have.
struct Verb {
  std::string_view word;
  std::vector<std::string_view> keys;
};

/// In the order of WiringAction::Kind.
const std::vector<Verb>& verbs() {
  static const std::vector<Verb> all{{"send", {"port", "seconds"}},
                                     {"broadcast", {"port", "radius", "seconds"}},
                                     {"reply", {"port", "seconds"}},
                                     {"state", {}},
                                     {"copy", {"as"}},
                                     {"destroy", {}},
                                     {"move", {"part", "seconds", "speed", "ease"}},
                                     {"rotate", {"part", "seconds", "ease"}},
                                     {"scale", {"part", "seconds", "ease"}},
                                     {"colour", {"part", "seconds", "ease"}},
                                     {"sound", {"seconds"}},
                                     {"animate", {"part", "seconds"}},
                                     {"start", {"arguments"}},
                                     {"kill", {}},
                                     {"command", {"to"}},
                                     {"say", {"seconds"}},
                                     {"wait", {}}};
  return all;
}

Port read_port(const TomlValue& value, const ReadContext& context) {
  const TomlTable table(value, {"name", "direction", "type", "at"});
  Port port{unique_name(table, context.kind.ports),
            table.require("direction").one_of({"in", "out"}) == 0, Port::Type::any,
            context.vector_formula(table, "at", {{Formula(), Formula(), Formula{0.5F, {}}}})};
  if (index_of(context.kind.fields, port.name))
    table.require("name").fail("a variable or a setting has that name");
  if (const auto type = table.find("type")) {
    port.type =
        static_cast<Port::Type>(type->one_of({Port::type_names.begin(), Port::type_names.end()}));
  }
  return port;
}

class RuleReader {
 public:
  explicit RuleReader(const ReadContext& context) : context_(context), kind_(context.kind) {}

  WiringRule read(const TomlValue& value) && {
    const TomlTable table(value, {"name", "if", "then"});
    rule_.name = table.find("name") ? unique_name(table, kind_.rules)
                                    : fmt::format("rule {}", kind_.rules.size() + 1);
    std::vector<std::string> phrases;
    if (const auto tests = table.find("if")) {
      for (const auto& [name, test] : tests->entries()) {
        phrases.push_back(add_test(name, test));
      }
    }
    rule_.description = phrases.empty() ? "always" : fmt::to_string(fmt::join(phrases, " and "));
    for (const TomlValue& action : table.require("then").tables()) {
      rule_.actions.push_back(read_wiring_action(action));
    }
    return std::move(rule_);
  }

 private:
  /// Adds the test to `rule_`, and returns the test in words.
  std::string add_test(const std::string& name, const TomlValue& value) {
    const auto port = index_of(kind_.ports, name);
    if (!port) {
      Value description = Value::table();
      description.set(name, value_from_toml(value));
      if (!index_of(kind_.fields, name))
        value.with_location([&] { require_index(kind_.ports, name, "port or variable"); });
      const auto parse = [&] { return Condition::parse(description, kind_.fields); };
      rule_.condition.tests.push_back(value.with_location(parse).tests.front());
      return fmt::format("{} is {}", name, value_from_toml(value).to_string());
    }
    if (!kind_.ports[*port].is_input) value.fail("is an output port, and cannot be tested");
    PortTest& test = rule_.tests.emplace_back(*port, PortTest::Kind::value);
    if (!value.is_table()) {
      test.value = value_from_toml(value);
      value.with_location([&] { kind_.ports[*port].check(test.value); });
      return fmt::format("{} has {}", name, test.value.to_string());
    }
    constexpr std::array descriptions{"has anything", "has an integer", "has a string",
                                      "has nothing", "does not matter"};
    const TomlValue word = TomlTable(value, {"is"}).require("is");
    const std::size_t kind = word.one_of({"anything", "integer", "string", "nothing", "ignored"});
    test.kind = static_cast<PortTest::Kind>(kind);
    return fmt::format("{} {}", name, descriptions.at(kind));
  }

  Operand read_operand(const TomlValue& value) const {
    if (!value.is_table()) return {value_from_toml(value)};
    const TomlValue from = TomlTable(value, {"from"}).require("from");
    if (const auto field = index_of(kind_.fields, from.text())) return {.field = field};
    const std::uint32_t port = index_named(from, kind_.ports, "port, variable or setting");
    if (!kind_.ports[port].is_input) from.fail("must be an input port");
    return {.port = port};
  }

  std::string describe_operand(const Operand& operand) const {
    if (operand.port) return "what " + kind_.ports[*operand.port].name + " had";
    return operand.field ? "its " + kind_.fields[*operand.field].name
                         : operand.constant.to_string();
  }

  static std::size_t read_verb(const TomlValue& value) {
    std::vector<std::string_view> words;
    std::ranges::transform(verbs(), std::back_inserter(words), &Verb::word);
    std::optional<std::size_t> found;
    std::string hint;
    for (const auto& [key, ignored] : value.entries()) {
      const auto word = std::ranges::find(words, fold(key));
      if (word != words.end() && found) value.fail("each action needs braces of its own");
      if (word != words.end()) found = word - words.begin();
      if (hint.empty()) hint = did_you_mean(key, words);
    }
    if (!found) value.fail(fmt::format("an action is one of {}{}", fmt::join(words, ", "), hint));
    return *found;
  }

  WiringAction read_wiring_action(const TomlValue& value) const {
    const std::size_t kind = read_verb(value);
    const Verb& verb = verbs()[kind];
    std::vector<std::string_view> keys = verb.keys;
    keys.push_back(verb.word);
    const TomlTable table(value, keys);
    const TomlValue operand = table.require(verb.word);
    WiringAction action{.kind = static_cast<WiringAction::Kind>(kind),
                        .operand = read_operand(operand),
                        .source = operand.source()};
    action.description = fmt::format("{} {}", verb.word, describe_operand(action.operand));
    if (action.kind == WiringAction::Kind::destroy) action.description = "destroy itself";
    read_options(table, action);
    read_target(table, operand, action);
    if (!operand.is_table()) operand.with_location([&] { check_constant(action); });
    return action;
  }

  void read_options(const TomlTable& table, WiringAction& action) const {
    if (const auto seconds = table.find("seconds")) action.ticks = ticks_in(*seconds);
    if (const auto ease = table.find("ease"))
      action.ease = static_cast<Ease>(ease->one_of({"both", "in", "out", "none"}));
    if (const auto radius = table.find("radius"))
      action.amount = radius->number(0, 2 * max_coordinate);
    if (const auto speed = table.find("speed")) action.amount = speed->number(0.01, 100);
    if (const auto to = table.find("to")) action.amount = to->number(-1000, 1000);
    if (table.find("speed") && table.find("seconds"))
      table.require("speed").fail("give the speed or the seconds, not both");
    if (const auto state = table.find("as")) {
      const Value name = state->text();
      action.name = state->with_location([&] { return kind_.fields[state_field].validate(name); })
                        .to_string();
    }
    for (const TomlValue& argument : table.all("arguments")) {
      action.arguments.push_back(read_operand(argument));
    }
    if (const auto part = table.find("part")) {
      action.index = index_named(*part, kind_.parts, "part");
      action.description += " (" + part->text() + ")";
    }
  }

  void read_target(const TomlTable& table, const TomlValue& operand, WiringAction& action) const {
    using enum WiringAction::Kind;
    if (action.kind == send || action.kind == broadcast || action.kind == reply) {
      const TomlValue port = table.require("port");
      action.name = port.text();
      action.description += (action.kind == send ? " from " : " to ") + action.name;
      if (action.kind != send) return;
      action.index = index_named(port, kind_.ports, "port");
      if (kind_.ports[*action.index].is_input) port.fail("must be an output port");
    } else if (action.kind == command) {
      action.index = index_named(operand, kind_.commands, "command");
    } else if (action.kind == start || action.kind == kill) {
      // The name must be a constant, or the sender of a message could choose the program.
      if (!operand.is_text()) operand.fail("must be a program's name in double quotes");
    } else if (action.kind == sound && !operand.is_number()) {
      action.name = context_.load_file(operand, FileRole::sound);
    } else if (action.kind == wait && !operand.is_table()) {
      action.operand = {seconds_of(ticks_in(operand))};
    } else if (action.kind == destroy && !operand.flag()) {
      operand.fail("must be true");
    }
  }

  /// An operand that comes from a message or a field is checked only when the rule fires.
  void check_constant(const WiringAction& action) const {
    using enum WiringAction::Kind;
    const Value& value = action.operand.constant;
    switch (action.kind) {
      case send: return kind_.ports[*action.index].check(value);
      case state: kind_.fields[state_field].validate(value); return;
      case move:
        // The city's origin is not known yet, so the range cannot be checked.
        if (fold(value.to_string()) != "home") parse_numbers(value, 2);
        return;
      case copy:
      case animate: parse_vector(value, 2); return;
      case rotate: parse_vector(value, value.number() != nullptr ? 1 : 3); return;
      case scale: checked_number(value, min_scale, max_scale, "the scale"); return;
      case colour: parse_colour(value.to_string()); return;
      case sound:
        if (value.number() != nullptr) checked_number(value, 20, 20'000, "the pitch");
        return;
      default: return;
    }
  }

  const ReadContext& context_;
  const Kind& kind_;
  WiringRule rule_;
};

}  // namespace

void read_wiring(const TomlTable& root, ReadContext& context) {
  for (const TomlValue& value : root.all("port")) {
    context.kind.ports.push_back(read_port(value, context));
  }
  for (const TomlValue& value : root.all("rule")) {
    context.kind.rules.push_back(RuleReader(context).read(value));
  }
}

}  // namespace throng::smartobjects
