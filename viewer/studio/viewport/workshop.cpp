// The workshop's buttons.

#include "viewer/studio/viewport/workshop.h"

#include "viewer/studio/files/tools/suggestions.h"
#include "viewer/studio/files/tools/workshop_operations.h"

namespace throng::studio {

void Workshop::add(const Item& item, const char* list, TomlDocument::Fields fields) {
  app_.edit(item, fmt::format("a new {}", list), [&](TomlDocument& file) {
    app_.select_entry(item, add_entry(file, {list}, form_named(list), std::move(fields)));
  });
}

void Workshop::show_add_menu(const Item& item) {
  Widgets& widgets = app_.widgets;
  const Form& part = form_named("part");
  const std::vector<std::string>& shapes = part.find("shape")->arguments;
  const auto picked = widgets.menu("add", widgets.button("Add…"), [&] {
    std::vector<std::string> all = shapes;
    std::ranges::move(suggestions_for(*part.find("mesh"), item, {}, app_.project),
                      std::back_inserter(all));
    all.insert(all.end(), {"gesture", "port"});
    return all;
  });
  if (!picked) return;
  if (*picked == "gesture" || *picked == "port") return add(item, picked->c_str(), {});
  if (std::ranges::count(shapes, *picked) == 0)
    return add(
        item, "part",
        {{"name", toml_string(Path(*picked).stem().string())}, {"mesh", toml_string(*picked)}});
  add(item, "part",
      {{"name", toml_string(*picked)},
       {"shape", toml_string(*picked)},
       {"at", "[0, 0, 0.5]"},
       {"size", "[1, 1, 1]"}});
}

void Workshop::show_look_menu(const Item& item) {
  Widgets& widgets = app_.widgets;
  const bool opens = widgets.button("Look…", "Take the parts of another kind instead.");
  const auto picked = widgets.menu("look", opens, [&] {
    std::vector<std::string> names = app_.catalogue().names_of(ItemType::object);
    std::erase_if(names, [&](const std::string& name) {
      return name == item.name || !app_.catalogue().find(ItemType::object, name)->root()["part"];
    });
    return names;
  });
  if (!picked) return;
  const Item& other = *app_.catalogue().find(ItemType::object, *picked, item.path);
  const smartobjects::Kind* kind = app_.project.validator().kind_of(other);
  if (kind == nullptr) return app_.set_notice(app_.project.validator().error_of(other)->message);
  app_.edit(item, "the look", [&](TomlDocument& file) { copy_parts(file, other, *kind); });
}

void Workshop::show_buttons(const Item& item, viewer::OrderSender* orders) {
  constexpr std::array modes{"Move", "Turn", "Scale"};
  Widgets& widgets = app_.widgets;
  const smartobjects::Kind* kind = app_.project.validator().kind_of(item);
  show_add_menu(item);
  for (std::size_t index = 0; index < modes.size(); ++index) {
    widgets.same_line_if_fits(modes.at(index));
    if (widgets.tab(modes.at(index), mode_ == static_cast<Mode>(index),
                    "Click a pin, and drag its handles."))
      mode_ = static_cast<Mode>(index);
  }
  ImGui::SameLine();
  widgets.checkbox("Snap", snaps_, "To 5 cm and 15°");
  ImGui::SameLine();
  show_look_menu(item);

  widgets.same_line_if_fits("Let people…");
  const bool opens = widgets.button(
      "Let people…", "Write a plan in which they make its gestures and its commands run.",
      kind != nullptr);
  const auto use = widgets.menu(
      "let", opens, [] { return std::vector<std::string>{"use it", "pass through it"}; });
  if (use && kind != nullptr)
    app_.try_edit([&] {
      add_plan(item, *kind, *use == "use it" ? UseMode::chosen : UseMode::passed_through,
               app_.project);
    });
  widgets.same_line_if_fits("Try it");
  if (!widgets.button("Try it", "Send a test person.", kind != nullptr && orders != nullptr) ||
      kind == nullptr || orders == nullptr)
    return;
  orders->send_sentences(test_sentences(*kind, fmt::format("tester{}", ++tester_count_)));
}

}  // namespace throng::studio
