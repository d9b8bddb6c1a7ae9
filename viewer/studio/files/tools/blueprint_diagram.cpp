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

using DiagramBox = BlueprintDiagram::Box;

/// Also adds both boxes. `through` is the full name of an attribute, if the arrow passes one.
void add_arrow(BlueprintDiagram& diagram, const DiagramBox& from, const DiagramBox& to,
               const std::string& through = "") {
  diagram.boxes.insert({from, to});
  std::set<std::string>& attributes = diagram.arrows[{from, to}];
  if (!through.empty()) attributes.insert(through.substr(through.rfind('/') + 1));
}

void add_process(const mind::Process& process, const mind::Blueprint& parts,
                 BlueprintDiagram& diagram) {
  const DiagramBox box{Row::processes, process.name};
  diagram.boxes.insert(box);
  for (const mind::Process::Effect& effect : process.effects) {
    const std::string& through = parts.attributes[effect.attribute.index].name;
    add_arrow(diagram, {Row::generators, parts.generators[effect.signal.index].name}, box, through);
    for (const mind::Demon& demon : parts.demons) {
      if (demon.attribute && demon.attribute.index == effect.attribute.index)
        add_arrow(diagram, box, {Row::demons, demon.name}, through);
    }
  }
  for (const auto& signal : process.handled) {
    add_arrow(diagram, {Row::generators, parts.generators[signal.index].name}, box);
  }
  for (const mind::Process::Trigger& trigger : process.triggers) {
    const DiagramBox started{Row::behaviours, parts.behaviours[trigger.behaviour.index].name};
    for (const auto& [expected, change] : trigger.expects) {
      add_arrow(diagram, box, started, parts.attributes[expected.index].name);
    }
  }
  for (const mind::Behaviour& started : parts.behaviours) {
    if (!started.name.empty() && process.string_literals.contains(started.name))
      add_arrow(diagram, box, {Row::behaviours, started.name});
  }
}

}  // namespace

BlueprintDiagram::BlueprintDiagram(const mind::Blueprint& blueprint, const Catalogue& catalogue)
    : name(blueprint.name) {
  for (const mind::Generator& generator : blueprint.generators) {
    boxes.insert({Row::generators, generator.name});
  }
  for (const mind::Process& process : blueprint.processes) {
    add_process(process, blueprint, *this);
  }
  for (const mind::Demon& demon : blueprint.demons) {
    // Demons without a file are generated for schedules, urges and habits, and are not shown.
    if (demon.file.empty()) continue;
    const Box box{Row::demons, demon.name};
    boxes.insert(box);
    if (demon.signal)
      add_arrow(*this, {Row::generators, blueprint.generators[demon.signal.index].name}, box);
    for (const auto& choice : demon.choices) {
      add_arrow(*this, box, {Row::behaviours, blueprint.behaviours[choice.behaviour.index].name});
    }
  }
  for (const mind::Behaviour& behaviour : blueprint.behaviours) {
    if (behaviour.follows_schedule) continue;
    boxes.insert({Row::behaviours, behaviour.name});
    for (const std::string& action : actions_of(behaviour, catalogue)) {
      add_arrow(*this, {Row::behaviours, behaviour.name}, {Row::actions, action});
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
  if (row == Row::actions) return std::nullopt;
  return types.at(static_cast<std::size_t>(row));
}

std::vector<std::pair<std::string, float>> process_weights(const mind::Blueprint& blueprint) {
  std::vector<std::pair<std::string, float>> weights;
  for (const mind::Process& process : blueprint.processes) {
    float strongest = 0;
    for (const mind::Process::Trigger& trigger : process.triggers) {
      float sum = 0;
      for (const auto& [attribute, change] : trigger.expects) {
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
