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

Port port_in(const TomlValue& value, const Reading& reading) {
  const TomlTable table(value, {"name", "direction", "type", "at"});
  Port port{Reading::new_name(table, reading.kind.ports),
            table.require("direction").one_of({"in", "out"}) == 0, Port::Type::any,
            reading.measures(table, "at", {{Measure(), Measure(), Measure{0.5F, {}}}})};
  if (index_of(reading.kind.fields, port.name))
    table.require("name").refuse("a variable or a setting has that name");
  if (const auto type = table.find("type")) {
    port.type =
        static_cast<Port::Type>(type->one_of({Port::type_names.begin(), Port::type_names.end()}));
  }
  return port;
}

class RuleReader {
 public:
  explicit RuleReader(const Reading& reading) : reading_(reading), kind_(reading.kind) {}

  Rule read(const TomlValue& value) && {
    const TomlTable table(value, {"name", "if", "then"});
    rule_.name = table.find("name") ? Reading::new_name(table, kind_.rules)
                                    : fmt::format("rule {}", kind_.rules.size() + 1);
    std::vector<std::string> phrases;
    if (const auto tests = table.find("if")) {
      for (const auto& [name, test] : tests->entries()) {
        phrases.push_back(add_test(name, test));
      }
    }
    rule_.wording = phrases.empty() ? "always" : fmt::to_string(fmt::join(phrases, " and "));
    for (const TomlValue& deed : table.require("then").tables()) {
      rule_.deeds.push_back(deed_in(deed));
    }
    return std::move(rule_);
  }

 private:
  /// Adds the test to `rule_`, and returns the test in words.
  std::string add_test(const std::string& name, const TomlValue& value) {
    const auto port = index_of(kind_.ports, name);
    if (!port) {
      Value description = Value::table();
      description.set(name, value_in(value));
      if (!index_of(kind_.fields, name))
        value.checked([&] { require_index(kind_.ports, name, "port or variable"); });
      rule_.condition.tests.push_back(
          value.checked([&] { return Condition::of(description, kind_.fields); }).tests.front());
      return fmt::format("{} is {}", name, value_in(value).spelling());
    }
    if (!kind_.ports[*port].is_input) value.refuse("is an output port, and cannot be tested");
    PortTest& test = rule_.tests.emplace_back(*port, PortTest::Kind::value);
    if (!value.is_table()) {
      test.value = value_in(value);
      value.checked([&] { kind_.ports[*port].check(test.value); });
      return fmt::format("{} has {}", name, test.value.spelling());
    }
    constexpr std::array wordings{"has anything", "has an integer", "has a string", "has nothing",
                                  "does not matter"};
    const std::size_t kind = TomlTable(value, {"is"})
                                 .require("is")
                                 .one_of({"anything", "integer", "string", "nothing", "ignored"});
    test.kind = static_cast<PortTest::Kind>(kind);
    return fmt::format("{} {}", name, wordings.at(kind));
  }

  Operand operand_in(const TomlValue& value) const {
    if (!value.is_table()) return {value_in(value)};
    const TomlValue from = TomlTable(value, {"from"}).require("from");
    if (const auto field = index_of(kind_.fields, from.text())) return {.field = field};
    const std::uint32_t port = Reading::index(from, kind_.ports, "port, variable or setting");
    if (!kind_.ports[port].is_input) from.refuse("must be an input port");
    return {.port = port};
  }

  std::string wording_of(const Operand& operand) const {
    if (operand.port) return "what " + kind_.ports[*operand.port].name + " had";
    return operand.field ? "its " + kind_.fields[*operand.field].name : operand.constant.spelling();
  }

  static std::size_t verb_in(const TomlValue& value) {
    std::vector<std::string_view> words;
    std::ranges::transform(verbs(), std::back_inserter(words), &Verb::word);
    std::optional<std::size_t> found;
    std::string hint;
    for (const auto& [key, ignored] : value.entries()) {
      const auto word = std::ranges::find(words, fold(key));
      if (word != words.end() && found) value.refuse("each action needs braces of its own");
      if (word != words.end()) found = word - words.begin();
      if (hint.empty()) hint = did_you_mean(key, words);
    }
    if (!found) value.refuse(fmt::format("an action is one of {}{}", fmt::join(words, ", "), hint));
    return *found;
  }

  Deed deed_in(const TomlValue& value) const {
    const std::size_t kind = verb_in(value);
    const Verb& verb = verbs()[kind];
    std::vector<std::string_view> keys = verb.keys;
    keys.push_back(verb.word);
    const TomlTable table(value, keys);
    const TomlValue what = table.require(verb.word);
    Deed deed{
        .kind = static_cast<Deed::Kind>(kind), .what = operand_in(what), .source = what.source()};
    deed.wording = deed.kind == Deed::Kind::destroy
                       ? "destroy itself"
                       : fmt::format("{} {}", verb.word, wording_of(deed.what));
    read_manner(table, deed);
    read_target(table, what, deed);
    if (!what.is_table()) what.checked([&] { check_constant(deed); });
    return deed;
  }

  void read_manner(const TomlTable& table, Deed& deed) const {
    if (const auto seconds = table.find("seconds")) deed.ticks = ticks_in(*seconds);
    if (const auto ease = table.find("ease"))
      deed.ease = static_cast<Ease>(ease->one_of({"both", "in", "out", "none"}));
    if (const auto radius = table.find("radius"))
      deed.amount = radius->number(0, 2 * max_coordinate);
    if (const auto speed = table.find("speed")) deed.amount = speed->number(0.01, 100);
    if (const auto to = table.find("to")) deed.amount = to->number(-1000, 1000);
    if (table.find("speed") && table.find("seconds"))
      table.require("speed").refuse("give the speed or the seconds, not both");
    if (const auto state = table.find("as")) {
      const Value name = state->text();
      deed.name = state->checked([&] { return kind_.fields[state_field].admit(name); }).spelling();
    }
    for (const TomlValue& argument : table.all("arguments")) {
      deed.arguments.push_back(operand_in(argument));
    }
    if (const auto part = table.find("part")) {
      deed.index = Reading::index(*part, kind_.parts, "part");
      deed.wording += " (" + part->text() + ")";
    }
  }

  void read_target(const TomlTable& table, const TomlValue& what, Deed& deed) const {
    using enum Deed::Kind;
    if (deed.kind == send || deed.kind == broadcast || deed.kind == reply) {
      const TomlValue port = table.require("port");
      deed.name = port.text();
      deed.wording += (deed.kind == send ? " from " : " to ") + deed.name;
      if (deed.kind != send) return;
      deed.index = Reading::index(port, kind_.ports, "port");
      if (kind_.ports[*deed.index].is_input) port.refuse("must be an output port");
    } else if (deed.kind == command) {
      deed.index = Reading::index(what, kind_.commands, "command");
    } else if (deed.kind == start || deed.kind == kill) {
      // The name must be a constant, or the sender of a message could choose the program.
      if (!what.is_text()) what.refuse("must be a program's name in double quotes");
    } else if (deed.kind == sound && !what.is_number()) {
      deed.name = reading_.fetch(what, FileRole::sound);
    } else if (deed.kind == wait && !what.is_table()) {
      deed.what = {seconds_of(ticks_in(what))};
    } else if (deed.kind == destroy && !what.flag()) {
      what.refuse("must be true");
    }
  }

  /// An operand that comes from a message or a field is checked only when the rule fires.
  void check_constant(const Deed& deed) const {
    using enum Deed::Kind;
    const Value& value = deed.what.constant;
    switch (deed.kind) {
      case send: return kind_.ports[*deed.index].check(value);
      case state: kind_.fields[state_field].admit(value); return;
      case move:
        // The city's origin is not known yet, so the range cannot be checked.
        if (fold(value.spelling()) != "home") numbers_in(value, 2);
        return;
      case copy:
      case animate: vector_in(value, 2); return;
      case rotate: vector_in(value, value.number() != nullptr ? 1 : 3); return;
      case scale: number_in(value, least_scale, most_scale, "the scale"); return;
      case colour: parse_colour(value.spelling()); return;
      case sound:
        if (value.number() != nullptr) number_in(value, 20, 20'000, "the pitch");
        return;
      default: return;
    }
  }

  const Reading& reading_;
  const Kind& kind_;
  Rule rule_;
};

}  // namespace

void read_wiring(const TomlTable& root, Reading& reading) {
  for (const TomlValue& value : root.all("port")) {
    reading.kind.ports.push_back(port_in(value, reading));
  }
  for (const TomlValue& value : root.all("rule")) {
    reading.kind.rules.push_back(RuleReader(reading).read(value));
  }
}

}  // namespace throng::smartobjects
