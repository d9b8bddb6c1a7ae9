#include "viewer/studio/files/tools/blueprint_diagram.h"

#include <fmt/format.h>

#include "base/text.h"
#include "viewer/studio/files/text/highlighting.h"

namespace throng::studio {
namespace {

using Row = BlueprintDiagram::Row;

std::set<std::string> actions_of(const mind::Behaviour& behaviour, const Catalogue& catalogue) {
  constexpr std::array<std::string_view, 17> action_calls{
      "go_to", "hurry_to", "use",  "follow", "flee",    "leave", "pose",  "say",     "message",
      "buy",   "sell",     "take", "give",   "consume", "wait",  "sleep", "wait_for"};
  std::set<std::string> actions;
  if (behaviour.prefers.speed || behaviour.prefers.turn || behaviour.functions.contains("prefer"))
    actions.insert("move");
  if (behaviour.prefers.look) actions.insert("look");
  const Item* item = catalogue.find(ItemType::behaviour, behaviour.name, behaviour.file);
  const std::string* script = item != nullptr ? catalogue.text_of(item->script) : nullptr;
  for (const std::string_view line :
       split(script != nullptr ? std::string_view(*script) : "", '\n')) {
    for (const Token& token : tokens_in(line, Language::lua)) {
      const bool is_a_method = token.span.begin > 0 && line[token.span.begin - 1] == ':';
      if (is_a_method && std::ranges::count(action_calls, token.span.of(line)) > 0)
        actions.insert(underscores_to_spaces(token.span.of(line)));
    }
  }
  return actions;
}

class DiagramBuilder {
 public:
  DiagramBuilder(const mind::Blueprint& blueprint, BlueprintDiagram& diagram)
      : blueprint_(blueprint), diagram_(diagram) {}

  void add(const mind::Process& process) {
    const BlueprintDiagram::Box box{Row::processes, process.name};
    diagram_.boxes.insert(box);
    for (const mind::Process::Effect& effect : process.effects) {
      add_arrow(generator(effect.signal), box, attribute(effect.attribute));
      for (const mind::Demon& demon : blueprint_.demons) {
        if (demon.attribute && demon.attribute.index == effect.attribute.index)
          add_arrow(box, {Row::demons, demon.name}, attribute(effect.attribute));
      }
    }
    std::ranges::for_each(process.handled,
                          [&](const auto& signal) { add_arrow(generator(signal), box); });
    for (const mind::Process::Trigger& impulse : process.triggers) {
      for (const auto& [expected, change] : impulse.expects) {
        add_arrow(box, behaviour(impulse.behaviour), attribute(expected));
      }
    }
    for (const mind::Behaviour& started : blueprint_.behaviours) {
      if (!started.name.empty() && process.string_literals.contains(started.name))
        add_arrow(box, {Row::behaviours, started.name});
    }
  }

  /// Demons without a file are generated for schedules, urges and habits, and are not shown.
  void add(const mind::Demon& demon) {
    if (demon.file.empty()) return;
    const BlueprintDiagram::Box box{Row::demons, demon.name};
    diagram_.boxes.insert(box);
    if (demon.signal) add_arrow(generator(demon.signal), box);
    std::ranges::for_each(demon.choices,
                          [&](const auto& choice) { add_arrow(box, behaviour(choice.behaviour)); });
  }

  void add_arrow(const BlueprintDiagram::Box& from, const BlueprintDiagram::Box& to,
                 const std::string& through = "") {
    diagram_.boxes.insert({from, to});
    std::set<std::string>& attributes = diagram_.arrows[{from, to}];
    if (!through.empty()) attributes.insert(through);
  }

 private:
  BlueprintDiagram::Box generator(const mind::Reference& any) const {
    return {Row::generators, blueprint_.generators[any.index].name};
  }
  BlueprintDiagram::Box behaviour(const mind::Reference& any) const {
    return {Row::behaviours, blueprint_.behaviours[any.index].name};
  }
  std::string attribute(const mind::Reference& any) const {
    const std::string& full_name = blueprint_.attributes[any.index].name;
    return full_name.substr(full_name.rfind('/') + 1);
  }

  const mind::Blueprint& blueprint_;
  BlueprintDiagram& diagram_;
};

}  // namespace

BlueprintDiagram::BlueprintDiagram(const mind::Blueprint& blueprint, const Catalogue& catalogue)
    : name(blueprint.name) {
  DiagramBuilder builder(blueprint, *this);
  for (const mind::Generator& generator : blueprint.generators) {
    boxes.insert({Row::generators, generator.name});
  }
  std::ranges::for_each(blueprint.processes, [&](const auto& any) { builder.add(any); });
  std::ranges::for_each(blueprint.demons, [&](const auto& any) { builder.add(any); });
  for (const mind::Behaviour& behaviour : blueprint.behaviours) {
    if (behaviour.follows_schedule) continue;
    boxes.insert({Row::behaviours, behaviour.name});
    for (const std::string& action : actions_of(behaviour, catalogue)) {
      builder.add_arrow({Row::behaviours, behaviour.name}, {Row::actions, action});
    }
  }
}

// `toml_string` suits Graphviz, which escapes quotes and backslashes in the same way.
std::string BlueprintDiagram::as_dot() const {
  constexpr std::array shapes{"ellipse", "box", "hexagon", "component", "plaintext"};
  const auto id_of = [](const Box& box) {
    return toml_string(
        fmt::format("{}/{}", row_names.at(static_cast<std::size_t>(box.row)), box.name));
  };
  std::string dot = fmt::format("digraph {} {{\n  rankdir=LR;\n", toml_string(name));
  for (const Box& box : boxes) {
    dot += fmt::format("  {} [label={}, shape={}];\n", id_of(box), toml_string(box.name),
                       shapes.at(static_cast<std::size_t>(box.row)));
  }
  for (const auto& [arrow, attributes] : arrows) {
    dot += fmt::format("  {} -> {} [label={}];\n", id_of(arrow.from), id_of(arrow.to),
                       toml_string(fmt::to_string(fmt::join(attributes, ", "))));
  }
  return dot + "}\n";
}

std::optional<ItemType> item_type_of(BlueprintDiagram::Row row) {
  constexpr std::array types{ItemType::generator, ItemType::process, ItemType::demon,
                             ItemType::behaviour};
  return row == Row::actions ? std::nullopt
                             : std::optional(types.at(static_cast<std::size_t>(row)));
}

std::vector<std::pair<std::string, float>> process_weights(const mind::Blueprint& blueprint) {
  std::vector<std::pair<std::string, float>> weights;
  for (const mind::Process& process : blueprint.processes) {
    float strongest = 0;
    for (const mind::Process::Trigger& impulse : process.triggers) {
      float sum = 0;
      for (const auto& [attribute, change] : impulse.expects) {
        const mind::AttributeKind& kind = blueprint.attributes[attribute.index];
        mind::Attribute worst = kind.defaults;
        worst.value = kind.clamp_to_range(kind.defaults.optimum - change);
        sum += kind.motivation(worst, change);
      }
      strongest = std::max(strongest, sum);
    }
    weights.emplace_back(process.name, strongest);
  }
  return weights;
}

}  // namespace throng::studio
