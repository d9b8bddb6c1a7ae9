#include "viewer/studio/viewport/workshop_bar.h"

#include "viewer/studio/files/tools/suggestions.h"
#include "viewer/studio/files/tools/workshop_operations.h"

namespace throng::studio {
namespace {

void show_add_menu(AppState& app, const Item& item) {
  const Form& part = form_named("part");
  const std::vector<std::string>& shapes = part.find("shape")->arguments;
  const auto picked = app.widgets.menu("add", app.widgets.button("Add…"), [&] {
    std::vector<std::string> all = shapes;
    std::ranges::move(suggestions_for(*part.find("mesh"), item, {}, app.project),
                      std::back_inserter(all));
    all.insert(all.end(), {"gesture", "port"});
    return all;
  });
  if (!picked) return;
  if (*picked == "gesture" || *picked == "port")
    return app.add(item, picked->c_str(), picked->c_str(), {});
  const std::string value = toml_string(*picked);
  if (std::ranges::count(shapes, *picked) == 0)
    return app.add(item, "part", "part",
                   {{"name", toml_string(Path(*picked).stem().string())}, {"mesh", value}});
  app.add(item, "part", "part",
          {{"name", value}, {"shape", value}, {"at", "[0, 0, 0.5]"}, {"size", "[1, 1, 1]"}});
}

void show_look_menu(AppState& app, const Item& item) {
  const bool opens = app.widgets.button("Look…", "Take the parts of another kind instead.");
  const auto picked = app.widgets.menu("look", opens, [&] {
    std::vector<std::string> names = app.catalogue().names_of(ItemType::object);
    std::erase_if(names, [&](const std::string& name) {
      return name == item.name || !app.catalogue().find(ItemType::object, name)->root()["part"];
    });
    return names;
  });
  if (!picked) return;
  const Item& other = *app.catalogue().find(ItemType::object, *picked, item.path);
  const smartobjects::Kind* kind = app.validator().kind_of(other);
  if (kind == nullptr) return app.set_notice(app.validator().error_of(other)->message);
  app.edit(item, "the look", [&](TomlDocument& file) { copy_parts(file, other, *kind); });
}

}  // namespace

void WorkshopBar::show(const Item& item, viewer::OrderSender* orders) {
  constexpr std::array modes{"Move", "Turn", "Scale"};
  Widgets& widgets = app_.widgets;
  const smartobjects::Kind* kind = app_.validator().kind_of(item);
  show_add_menu(app_, item);
  for (std::size_t index = 0; index < modes.size(); ++index) {
    widgets.same_line_if_fits(modes.at(index));
    const auto mode = static_cast<WorkshopHandles::Mode>(index);
    if (widgets.tab(modes.at(index), handles_.mode == mode, "Click a pin, and drag its handles."))
      handles_.mode = mode;
  }
  ImGui::SameLine();
  widgets.checkbox("Snap", handles_.snaps, "To 5 cm and 15°");
  ImGui::SameLine();
  show_look_menu(app_, item);

  widgets.same_line_if_fits("Let people…");
  const bool opens = widgets.button(
      "Let people…", "Write a plan in which they make its gestures and its commands run.",
      kind != nullptr);
  const auto use = widgets.menu(
      "let", opens, [] { return std::vector<std::string>{"use it", "pass through it"}; });
  const UseMode use_mode = use == "use it" ? UseMode::chosen : UseMode::passed_through;
  if (use && kind != nullptr) app_.try_edit([&] { add_plan(item, *kind, use_mode, app_.project); });
  widgets.same_line_if_fits("Try it");
  const bool can_try = kind != nullptr && orders != nullptr;
  if (widgets.button("Try it", "Send a test person.", can_try) && can_try)
    orders->send_sentences(test_sentences(*kind, fmt::format("tester{}", ++tester_count_)));
}

}  // namespace throng::studio
