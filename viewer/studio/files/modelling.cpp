#include "viewer/studio/files/modelling.h"

#include "base/text.h"
#include "viewer/studio/files/entries.h"

namespace throng::studio {
namespace {

using smartobjects::Kind;

/// Returns the bounding box of the kind's parts on the ground, ignoring their rotations.
Box outline_of(const Kind& kind) {
  const smartobjects::Values values = kind.initial_values();
  std::vector<Vec2> pivots;
  Box outline = Box::around({}, 0.1F);
  for (const smartobjects::Part& part : kind.parts) {
    const auto plan = [&](const smartobjects::Measures& any) {
      return Vec2{any.of(values).x, any.of(values).y};
    };
    pivots.push_back(plan(part.at) + (part.parent ? pivots[*part.parent] : Vec2()));
    for (const float side : {-0.5F, 0.5F}) {
      outline.add(pivots.back() + plan(part.centre) + plan(part.size) * side);
    }
  }
  return outline;
}

std::string plan_for(const Kind& kind, const std::string& name, Use use) {
  std::string plan = fmt::format("function {}(self, user)\n  user:take_slot()\n", name);
  for (const smartobjects::Gesture& gesture : kind.gestures) {
    plan += fmt::format("  user:perform({})\n", spelt_text(gesture.name));
  }
  for (const smartobjects::Command& command : kind.commands) {
    plan += fmt::format("  user:wait(self:command({}))\n", spelt_text(command.name));
  }
  if (use == Use::passed_through) {
    const Box outline = outline_of(kind);
    const float beyond = std::max(outline.high.x, -outline.low.x) + 0.8F;
    plan += fmt::format("  user:go_to(0, 0)\n  user:go_to({:.1f}, 0)\n", -beyond);
  } else {
    plan += "  user:wait(2)\n";
  }
  for (const smartobjects::Command& command : kind.commands) {
    plan += fmt::format("  self:command({}, 0)\n", spelt_text(command.name));
  }
  return plan + "end\n";
}

}  // namespace

float reach_of(const Kind& kind) {
  const Box outline = outline_of(kind);
  return std::max({outline.high.x, outline.high.y, -outline.low.x, -outline.low.y});
}

std::string trial_scenario(const Item& item, const Kind& kind, const Project& project) {
  Document scenario("[run]\nstart = \"11:00\"\n");
  std::set<const Item*> needs = project.catalogue().needs_of(item);
  needs.insert(&item);
  for (const Item* needed : needs) {
    if (needed->is_stock()) continue;
    scenario.add_value({"run", needed->sort == Sort::object ? "objects" : "minds"},
                       spelt_text((project.folder.root() / needed->path).string()));
  }
  // The ground's size changes in large steps, because each change needs a restart.
  constexpr float step = 10;
  const float half = step * std::ceil((reach_of(kind) + 6) / step);
  scenario.set(
      {"city", "walkable"},
      fmt::format("\"POLYGON ((-{0} -{0}, {0} -{0}, {0} {0}, -{0} {0}, -{0} -{0}))\"", half));
  scenario.add_table({"object"},
                     {{"kind", spelt_text(item.name)}, {"name", "\"model\""}, {"at", "[0, 0]"}});
  return scenario.text();
}

std::vector<std::string> trial_sentences(const Kind& kind, const std::string& group) {
  const float start = reach_of(kind) + 3;
  const bool is_passed = kind.barrier || kind.behaviours.empty();
  const std::string errand = kind.building ? "go to \"model\""
                             : is_passed   ? fmt::format("go to {:.1f}, 0 and leave", -start)
                                           : "use model";
  return {fmt::format("create group {} of 1 at {:.1f}, 0", group, start),
          fmt::format("group {}: {}", group, errand)};
}

void add_plan(const Item& item, const Kind& kind, Use use, Project& project) {
  const std::string name = free_name(item.root()["behaviour"], use == Use::chosen ? "use" : "pass");
  const Box outline = outline_of(kind);
  const auto describe = [&](Document& document) {
    if (!kind.slots) {
      document.set({"slots", "at"}, fmt::format("[{:.1f}, 0]", outline.high.x + 0.8F));
      document.set({"slots", "face"}, "180");
    }
    Document::Fields behaviour{{"name", spelt_text(name)}};
    if (use == Use::passed_through) {
      behaviour.emplace_back("on_the_way", "true");
      document.set({"two_sided"}, "true");
      if (!kind.barrier)
        document.set(
            {"barrier", "size"},
            fmt::format("[0.3, {:.1f}]", 2 * std::max(outline.high.y, -outline.low.y) + 0.4F));
    }
    document.add_table({"behaviour"}, behaviour);
  };
  // The two edits form one undo step, because they have the same label.
  project.edit(item, "a plan", describe);
  project.add_to_script(item, "a plan", plan_for(kind, name, use));
}

void take_look(Document& document, const Item& other, const Kind& others_kind) {
  const smartobjects::Values values = others_kind.initial_values();
  document.erase({"part"});
  for (std::size_t index = 0; index < others_kind.parts.size(); ++index) {
    const smartobjects::Part& part = others_kind.parts[index];
    const Node& table = other.root().at({"part", index});
    // Formulas over the other kind's settings and states are replaced by their initial values.
    const std::map<std::string, const smartobjects::Measures*> measured{
        {"at", &part.at}, {"centre", &part.centre}, {"size", &part.size}};
    const bool is_seen = part.when.holds(values) && part.mesh.empty() && !table["message"];
    Document::Fields fields;
    for (const Node& key : table.children) {
      const std::string name = fold(key.key);
      const bool is_a_pattern = key.text == "stripes" || key.text == "checks";
      if (name == "when" || name == "each floor" || (name == "texture" && !is_a_pattern) ||
          (!is_seen && name != "name" && name != "parent" && name != "at" && name != "turn"))
        continue;
      std::string value(other.document->spelling_of(key));
      if (measured.contains(name)) {
        const Vector3 point = measured.at(name)->of(values);
        value =
            spelt_point({spelt_number(point.x), spelt_number(point.y), spelt_number(point.z)}, 3);
      }
      fields.emplace_back(name, value);
    }
    document.add_table({"part"}, fields);
  }
}

}  // namespace throng::studio
