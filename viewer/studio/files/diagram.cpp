#include "viewer/studio/files/diagram.h"

#include <fmt/format.h>

#include "base/text.h"
#include "viewer/studio/files/highlighting.h"

namespace throng::studio {
namespace {

using Row = Diagram::Row;

std::set<std::string> actions_of(const mind::Behaviour& behaviour, const Catalogue& catalogue) {
  constexpr std::array<std::string_view, 17> acts{
      "go_to", "hurry_to", "use",  "follow", "flee",    "leave", "pose",  "say",     "message",
      "buy",   "sell",     "take", "give",   "consume", "wait",  "sleep", "wait_for"};
  std::set<std::string> actions;
  if (behaviour.prefers.speed || behaviour.prefers.turn || behaviour.functions.contains("prefer"))
    actions.insert("move");
  if (behaviour.prefers.look) actions.insert("look");
  const Item* item = catalogue.find(Sort::behaviour, behaviour.name, behaviour.file);
  const std::string* script = item != nullptr ? catalogue.text_of(item->script) : nullptr;
  for (const std::string_view line :
       split(script != nullptr ? std::string_view(*script) : "", '\n')) {
    for (const Token& token : tokens_in(line, Language::lua)) {
      const bool is_a_method = token.span.begin > 0 && line[token.span.begin - 1] == ':';
      if (is_a_method && std::ranges::count(acts, token.span.of(line)) > 0)
        actions.insert(spaced(token.span.of(line)));
    }
  }
  return actions;
}

class Draughtsman {
 public:
  Draughtsman(const mind::Blueprint& blueprint, Diagram& diagram)
      : blueprint_(blueprint), diagram_(diagram) {}

  void add(const mind::Process& process) {
    const Diagram::Box own{Row::processes, process.name};
    diagram_.boxes.insert(own);
    for (const mind::Process::Effect& effect : process.effects) {
      join(generator(effect.signal), own, attribute(effect.attribute));
      for (const mind::Demon& demon : blueprint_.demons) {
        if (demon.attribute && demon.attribute.index == effect.attribute.index)
          join(own, {Row::demons, demon.name}, attribute(effect.attribute));
      }
    }
    std::ranges::for_each(process.handled,
                          [&](const auto& signal) { join(generator(signal), own); });
    for (const mind::Process::Impulse& impulse : process.impulses) {
      for (const auto& [expected, change] : impulse.expects) {
        join(own, behaviour(impulse.behaviour), attribute(expected));
      }
    }
    for (const mind::Behaviour& started : blueprint_.behaviours) {
      if (!started.name.empty() && process.mentions.contains(started.name))
        join(own, {Row::behaviours, started.name});
    }
  }

  /// Demons without a file are generated for schedules, urges and habits, and are not shown.
  void add(const mind::Demon& demon) {
    if (demon.file.empty()) return;
    const Diagram::Box own{Row::demons, demon.name};
    diagram_.boxes.insert(own);
    if (demon.signal) join(generator(demon.signal), own);
    std::ranges::for_each(demon.choices,
                          [&](const auto& choice) { join(own, behaviour(choice.behaviour)); });
  }

  void join(const Diagram::Box& from, const Diagram::Box& to, const std::string& through = "") {
    diagram_.boxes.insert({from, to});
    std::set<std::string>& attributes = diagram_.arrows[{from, to}];
    if (!through.empty()) attributes.insert(through);
  }

 private:
  Diagram::Box generator(const mind::Reference& any) const {
    return {Row::generators, blueprint_.generators[any.index].name};
  }
  Diagram::Box behaviour(const mind::Reference& any) const {
    return {Row::behaviours, blueprint_.behaviours[any.index].name};
  }
  std::string attribute(const mind::Reference& any) const {
    const std::string& whole = blueprint_.attributes[any.index].name;
    return whole.substr(whole.rfind('/') + 1);
  }

  const mind::Blueprint& blueprint_;
  Diagram& diagram_;
};

}  // namespace

Diagram::Diagram(const mind::Blueprint& blueprint, const Catalogue& catalogue)
    : name(blueprint.name) {
  Draughtsman draughtsman(blueprint, *this);
  for (const mind::Generator& generator : blueprint.generators) {
    boxes.insert({Row::generators, generator.name});
  }
  std::ranges::for_each(blueprint.processes, [&](const auto& any) { draughtsman.add(any); });
  std::ranges::for_each(blueprint.demons, [&](const auto& any) { draughtsman.add(any); });
  for (const mind::Behaviour& behaviour : blueprint.behaviours) {
    if (behaviour.keeps_the_schedule) continue;
    boxes.insert({Row::behaviours, behaviour.name});
    for (const std::string& action : actions_of(behaviour, catalogue)) {
      draughtsman.join({Row::behaviours, behaviour.name}, {Row::actions, action});
    }
  }
}

// `toml_string` suits Graphviz, which escapes quotes and backslashes in the same way.
std::string Diagram::as_dot() const {
  constexpr std::array shapes{"ellipse", "box", "hexagon", "component", "plaintext"};
  const auto id_of = [](const Box& box) {
    return spelt_text(
        fmt::format("{}/{}", row_names.at(static_cast<std::size_t>(box.row)), box.name));
  };
  std::string dot = fmt::format("digraph {} {{\n  rankdir=LR;\n", spelt_text(name));
  for (const Box& box : boxes) {
    dot += fmt::format("  {} [label={}, shape={}];\n", id_of(box), spelt_text(box.name),
                       shapes.at(static_cast<std::size_t>(box.row)));
  }
  for (const auto& [arrow, attributes] : arrows) {
    dot += fmt::format("  {} -> {} [label={}];\n", id_of(arrow.from), id_of(arrow.to),
                       spelt_text(fmt::to_string(fmt::join(attributes, ", "))));
  }
  return dot + "}\n";
}

std::optional<Sort> sort_in(Diagram::Row row) {
  constexpr std::array sorts{Sort::generator, Sort::process, Sort::demon, Sort::behaviour};
  return row == Row::actions ? std::nullopt
                             : std::optional(sorts.at(static_cast<std::size_t>(row)));
}

std::vector<std::pair<std::string, float>> process_weights(const mind::Blueprint& blueprint) {
  std::vector<std::pair<std::string, float>> weights;
  for (const mind::Process& process : blueprint.processes) {
    float most = 0;
    for (const mind::Process::Impulse& impulse : process.impulses) {
      float sum = 0;
      for (const auto& [attribute, change] : impulse.expects) {
        const mind::AttributeKind& kind = blueprint.attributes[attribute.index];
        mind::Attribute worst = kind.usual;
        worst.value = kind.held_to_range(kind.usual.optimum - change);
        sum += kind.motivation(worst, change);
      }
      most = std::max(most, sum);
    }
    weights.emplace_back(process.name, most);
  }
  return weights;
}

}  // namespace throng::studio
