// The workshop's buttons.

#include "viewer/studio/stage/workshop.h"

#include "viewer/studio/files/modelling.h"
#include "viewer/studio/files/suggestions.h"

namespace throng::studio {

void Workshop::add(const Item& item, const char* list, Document::Fields fields) {
  desk_.edit(item, fmt::format("a new {}", list), [&](Document& file) {
    desk_.choose(item, add_entry(file, {list}, form_named(list), std::move(fields)));
  });
}

void Workshop::offer_additions(const Item& item) {
  Widgets& widgets = desk_.widgets;
  const Form& part = form_named("part");
  const std::vector<std::string>& shapes = part.find("shape")->details;
  const auto picked = widgets.menu("add", widgets.button("Add…"), [&] {
    std::vector<std::string> all = shapes;
    std::ranges::move(suggestions_for(*part.find("mesh"), item, {}, desk_.project),
                      std::back_inserter(all));
    all.insert(all.end(), {"gesture", "port"});
    return all;
  });
  if (!picked) return;
  if (*picked == "gesture" || *picked == "port") return add(item, picked->c_str(), {});
  if (std::ranges::count(shapes, *picked) == 0)
    return add(
        item, "part",
        {{"name", spelt_text(Path(*picked).stem().string())}, {"mesh", spelt_text(*picked)}});
  add(item, "part",
      {{"name", spelt_text(*picked)},
       {"shape", spelt_text(*picked)},
       {"at", "[0, 0, 0.5]"},
       {"size", "[1, 1, 1]"}});
}

void Workshop::offer_looks(const Item& item) {
  Widgets& widgets = desk_.widgets;
  const bool is_asked = widgets.button("Look…", "Take the parts of another kind instead.");
  const auto picked = widgets.menu("look", is_asked, [&] {
    std::vector<std::string> names = desk_.catalogue().names_of(Sort::object);
    std::erase_if(names, [&](const std::string& name) {
      return name == item.name || !desk_.catalogue().find(Sort::object, name)->root()["part"];
    });
    return names;
  });
  if (!picked) return;
  const Item& other = *desk_.catalogue().find(Sort::object, *picked, item.path);
  const smartobjects::Kind* kind = desk_.project.checks().kind_of(other);
  if (kind == nullptr) return desk_.tell(desk_.project.checks().problem_of(other)->message);
  desk_.edit(item, "the look", [&](Document& file) { take_look(file, other, *kind); });
}

void Workshop::show_buttons(const Item& item, viewer::Steering* steering) {
  constexpr std::array modes{"Move", "Turn", "Scale"};
  Widgets& widgets = desk_.widgets;
  const smartobjects::Kind* kind = desk_.project.checks().kind_of(item);
  offer_additions(item);
  for (std::size_t index = 0; index < modes.size(); ++index) {
    widgets.flow(modes.at(index));
    if (widgets.tab(modes.at(index), mode_ == static_cast<Mode>(index),
                    "Click a pin, and drag its handles."))
      mode_ = static_cast<Mode>(index);
  }
  ImGui::SameLine();
  widgets.tick("Snap", snaps_, "To 5 cm and 15°");
  ImGui::SameLine();
  offer_looks(item);

  widgets.flow("Let people…");
  const bool is_asked = widgets.button(
      "Let people…", "Write a plan in which they make its gestures and its commands run.",
      kind != nullptr);
  const auto use = widgets.menu(
      "let", is_asked, [] { return std::vector<std::string>{"use it", "pass through it"}; });
  if (use && kind != nullptr)
    desk_.attempt([&] {
      add_plan(item, *kind, *use == "use it" ? Use::chosen : Use::passed_through, desk_.project);
    });
  widgets.flow("Try it");
  if (!widgets.button("Try it", "Send a test person.", kind != nullptr && steering != nullptr) ||
      kind == nullptr || steering == nullptr)
    return;
  steering->say_in_turn(trial_sentences(*kind, fmt::format("tester{}", ++testers_)));
}

}  // namespace throng::studio
