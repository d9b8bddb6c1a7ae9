#include "viewer/studio/files/tools/workshop_operations.h"

#include "base/text.h"
#include "viewer/studio/files/entries.h"

namespace throng::studio {
namespace {

using smartobjects::Kind;

/// Returns the bounding box of the kind's parts on the ground, ignoring their rotations.
Box footprint_of(const Kind& kind) {
  const smartobjects::Values values = kind.initial_values();
  std::vector<Vec2> pivots;
  Box footprint = Box::around({}, 0.1F);
  for (const smartobjects::Part& part : kind.parts) {
    const auto to_xy = [&](const smartobjects::VectorFormula& any) {
      return Vec2{any.evaluate(values).x, any.evaluate(values).y};
    };
    pivots.push_back(to_xy(part.at) + (part.parent ? pivots[*part.parent] : Vec2()));
    for (const float side : {-0.5F, 0.5F}) {
      footprint.add(pivots.back() + to_xy(part.centre) + to_xy(part.size) * side);
    }
  }
  return footprint;
}

std::string plan_for(const Kind& kind, const std::string& name, UseMode use) {
  std::string plan = fmt::format("function {}(self, user)\n  user:take_slot()\n", name);
  for (const smartobjects::Gesture& gesture : kind.gestures) {
    plan += fmt::format("  user:perform({})\n", toml_string(gesture.name));
  }
  for (const smartobjects::Command& command : kind.commands) {
    plan += fmt::format("  user:wait(self:command({}))\n", toml_string(command.name));
  }
  if (use == UseMode::passed_through) {
    const Box footprint = footprint_of(kind);
    const float beyond = std::max(footprint.high.x, -footprint.low.x) + 0.8F;
    plan += fmt::format("  user:go_to(0, 0)\n  user:go_to({:.1f}, 0)\n", -beyond);
  } else {
    plan += "  user:wait(2)\n";
  }
  for (const smartobjects::Command& command : kind.commands) {
    plan += fmt::format("  self:command({}, 0)\n", toml_string(command.name));
  }
  return plan + "end\n";
}

}  // namespace

float extent_of(const Kind& kind) {
  const Box footprint = footprint_of(kind);
  return std::max({footprint.high.x, footprint.high.y, -footprint.low.x, -footprint.low.y});
}

std::string test_scenario(const Item& item, const Kind& kind, const Project& project) {
  TomlDocument scenario("[run]\nstart = \"11:00\"\n");
  std::set<const Item*> dependencies = project.catalogue().all_dependencies_of(item);
  dependencies.insert(&item);
  for (const Item* needed : dependencies) {
    if (needed->is_stock()) continue;
    scenario.add_value({"run", needed->type == ItemType::object ? "objects" : "minds"},
                       toml_string((project.folder.root() / needed->path).string()));
  }
  // The ground's size changes in large steps, because each change needs a restart.
  constexpr float step = 10;
  const float half = step * std::ceil((extent_of(kind) + 6) / step);
  scenario.set(
      {"city", "walkable"},
      fmt::format("\"POLYGON ((-{0} -{0}, {0} -{0}, {0} {0}, -{0} {0}, -{0} -{0}))\"", half));
  scenario.add_table({"object"},
                     {{"kind", toml_string(item.name)}, {"name", "\"model\""}, {"at", "[0, 0]"}});
  return scenario.text();
}

std::vector<std::string> test_sentences(const Kind& kind, const std::string& group) {
  const float start = extent_of(kind) + 3;
  const bool is_passed = kind.barrier || kind.behaviours.empty();
  const std::string order = kind.building ? "go to \"model\""
                            : is_passed   ? fmt::format("go to {:.1f}, 0 and leave", -start)
                                          : "use model";
  return {fmt::format("create group {} of 1 at {:.1f}, 0", group, start),
          fmt::format("group {}: {}", group, order)};
}

void add_plan(const Item& item, const Kind& kind, UseMode use, Project& project) {
  const std::string name =
      unique_name(item.root()["behaviour"], use == UseMode::chosen ? "use" : "pass");
  const Box footprint = footprint_of(kind);
  const auto describe = [&](TomlDocument& document) {
    if (!kind.slots) {
      document.set({"slots", "at"}, fmt::format("[{:.1f}, 0]", footprint.high.x + 0.8F));
      document.set({"slots", "face"}, "180");
    }
    TomlDocument::Fields behaviour{{"name", toml_string(name)}};
    if (use == UseMode::passed_through) {
      behaviour.emplace_back("on_the_way", "true");
      document.set({"two_sided"}, "true");
      if (!kind.barrier)
        document.set(
            {"barrier", "size"},
            fmt::format("[0.3, {:.1f}]", 2 * std::max(footprint.high.y, -footprint.low.y) + 0.4F));
    }
    document.add_table({"behaviour"}, behaviour);
  };
  // The two edits form one undo step, because they have the same label.
  project.edit(item, "a plan", describe);
  project.add_to_script(item, "a plan", plan_for(kind, name, use));
}

void copy_parts(TomlDocument& document, const Item& other, const Kind& other_kind) {
  const smartobjects::Values values = other_kind.initial_values();
  document.erase({"part"});
  for (std::size_t index = 0; index < other_kind.parts.size(); ++index) {
    const smartobjects::Part& part = other_kind.parts[index];
    const TomlNode& table = other.root().at({"part", index});
    // Formulas over the other kind's settings and states are replaced by their initial values.
    const std::map<std::string, const smartobjects::VectorFormula*> measured{
        {"at", &part.at}, {"centre", &part.centre}, {"size", &part.size}};
    const bool is_visible = part.when.holds(values) && part.mesh.empty() && !table["message"];
    TomlDocument::Fields fields;
    for (const TomlNode& key : table.children) {
      const std::string name = fold(key.key);
      const bool is_a_pattern = key.text == "stripes" || key.text == "checks";
      if (name == "when" || name == "each floor" || (name == "texture" && !is_a_pattern) ||
          (!is_visible && name != "name" && name != "parent" && name != "at" && name != "turn"))
        continue;
      std::string value(other.document->source_of(key));
      if (measured.contains(name)) {
        const Vector3 point = measured.at(name)->evaluate(values);
        value = toml_point({toml_number(point.x), toml_number(point.y), toml_number(point.z)}, 3);
      }
      fields.emplace_back(name, value);
    }
    document.add_table({"part"}, fields);
  }
}

}  // namespace throng::studio
