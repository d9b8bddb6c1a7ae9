#include "viewer/studio/library_panel.h"

namespace throng::studio {

void LibraryPanel::show() {
  const Widgets::Scope scope(widgets_, "library");
  const auto type = widgets_.menu("new", widgets_.button("New…"), [] {
    return std::vector<std::string>(item_type_names.begin(), item_type_names.end());
  });
  if (type) dialog_ = {Action::create, *item_type_named(*type), ""};
  show_undo_buttons();
  ImGui::SetNextItemWidth(-1);
  ImGui::InputTextWithHint("##search", "Search", &search_, ImGuiInputTextFlags_AutoSelectAll);
  widgets_.record_control("search");
  widgets_.gui.glyphs.shape(search_);

  constexpr float details_height = 250;
  ImGui::BeginChild("list", {0, -details_height});
  show_list();
  ImGui::EndChild();
  ImGui::Separator();
  ImGui::BeginChild("details");
  const char* help =
      "Click for details, and twice to open. Drag parts onto a blueprint, and objects onto the "
      "map.";
  const Item* selected = app_.catalogue().at(selected_);
  selected != nullptr ? show_details(*selected) : widgets_.text(help, palette::dim);
  ImGui::EndChild();
  show_dialog();
}

void LibraryPanel::show_undo_buttons() {
  ProjectFolder& folder = app_.project.folder;
  const ImGuiIO& io = ImGui::GetIO();
  // A single-line field handles undo itself while it has the focus.
  const bool has_keys = io.KeyCtrl && (!io.WantTextInput || app_.is_in_code);
  const bool is_z = has_keys && ImGui::IsKeyPressed(ImGuiKey_Z);
  const bool is_y = has_keys && ImGui::IsKeyPressed(ImGuiKey_Y);
  ImGui::SameLine();
  if (widgets_.button("Undo", "Ctrl-Z: " + folder.next_undo(), !folder.next_undo().empty()) ||
      (is_z && !io.KeyShift))
    folder.undo();
  ImGui::SameLine();
  if (widgets_.button("Redo", "Ctrl-Y: " + folder.next_redo(), !folder.next_redo().empty()) ||
      is_y || (is_z && io.KeyShift))
    folder.redo();
}

void LibraryPanel::show_list() {
  std::optional<ItemType> type;
  for (const Item* item : app_.catalogue().search(search_)) {
    const bool is_collapsed = search_.empty() && collapsed_.contains(item->type);
    if (std::exchange(type, item->type) != item->type) {
      const std::string name(name_of(item->type));
      if (widgets_.row(name, (is_collapsed ? "▸ " : "▾ ") + name, false, palette::series[0]) &&
          collapsed_.erase(item->type) == 0)
        collapsed_.insert(item->type);
    }
    if (!is_collapsed) show_row(*item);
  }
  if (!type) widgets_.text("Nothing has those words.", palette::dim);
}

void LibraryPanel::show_row(const Item& item) {
  ImGui::PushID(item.path.c_str());
  if (widgets_.row(fmt::format("{} {}", name_of(item.type), item.name), "    " + item.name,
                   item.path == selected_, item.is_stock() ? palette::dim : palette::plain))
    selected_ = item.path;
  if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) app_.open(item);
  if (ImGui::BeginDragDropSource()) {
    ImGui::SetDragDropPayload(AppState::item_payload_type, item.path.c_str(), item.path.size() + 1);
    widgets_.gui.text(item.name);
    ImGui::EndDragDropSource();
  }
  ImGui::PopID();
}

void LibraryPanel::show_details(const Item& item) {
  widgets_.text(item.name, palette::highlight);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {3, 4});
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {4, 3});
  if (widgets_.button("Open")) app_.open(item);
  if (widgets_.next_button("Clone")) dialog_ = {Action::clone, item.type, "my_" + item.name};
  const char* disabled_reason = item.is_stock() ? "It is stock." : "";
  if (widgets_.next_button("Rename", disabled_reason, !item.is_stock()))
    dialog_ = {Action::rename, item.type, item.name};
  if (widgets_.next_button("Delete", disabled_reason, !item.is_stock()))
    dialog_ = {Action::remove, item.type, item.name};
  if (!item.description.empty()) widgets_.text(item.description);
  show_links("Uses", app_.catalogue().dependencies_of(item));
  show_links("Used by", app_.catalogue().users_of(item));
  ImGui::PopStyleVar(2);
}

void LibraryPanel::show_links(const char* title, const std::vector<const Item*>& items) {
  if (items.empty()) return;
  const Widgets::Scope scope(widgets_, title);
  ImGui::AlignTextToFramePadding();
  widgets_.text(title, palette::dim);
  for (const Item* item : items) {
    ImGui::PushID(item->path.c_str());
    if (widgets_.next_button(item->name,
                             fmt::format("{}: {}", name_of(item->type), item->description)))
      selected_ = item->path;
    ImGui::PopID();
  }
}

void LibraryPanel::show_dialog() {
  constexpr std::array verbs{"Create", "Clone", "Rename", "Delete"};
  const char* verb = verbs.at(static_cast<std::size_t>(dialog_.action));
  const bool is_new = std::exchange(dialog_.is_new, false);
  if (is_new) ImGui::OpenPopup("question");
  if (!ImGui::IsPopupOpen("question")) return;
  ImGui::SetNextWindowPos(Vec2(ImGui::GetIO().DisplaySize) / 2, 0, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({380, 0});
  if (!ImGui::BeginPopupModal("question", nullptr, ImGuiWindowFlags_NoDecoration)) return;
  {
    const Widgets::Scope scope(widgets_, "question");
    const Item* item = app_.catalogue().at(selected_);
    bool is_confirmed = false;
    if (dialog_.action == Action::remove) {
      widgets_.text(fmt::format("Delete the {} {}?", name_of(dialog_.type), dialog_.name));
      if (item != nullptr) warn_of_users(*item);
    } else {
      widgets_.text(fmt::format("The name of the {}:", name_of(dialog_.type)));
      if (is_new || !dialog_.error.empty()) ImGui::SetKeyboardFocusHere();
      if (is_new) widgets_.gui.input.await_focus();
      ImGui::SetNextItemWidth(-1);
      is_confirmed = ImGui::InputText(
          "##name", &dialog_.name,
          ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
      widgets_.record_control("name");
      widgets_.gui.glyphs.shape(dialog_.name);
      if (ImGui::IsItemEdited()) dialog_.error.clear();
      if (dialog_.action == Action::rename && item != nullptr &&
          Catalogue::is_in_stock(item->type, item->name))
        widgets_.text("What is not in your folder then has the stock one again.", palette::dim);
    }
    if (!dialog_.error.empty()) widgets_.text(dialog_.error, palette::error);
    if (widgets_.button(verb) || is_confirmed) {
      if (app_.try_edit([&] { perform_action(); })) ImGui::CloseCurrentPopup();
      dialog_.error = app_.notice();
    }
    ImGui::SameLine();
    if (widgets_.button("Cancel") || ImGui::IsKeyPressed(ImGuiKey_Escape)) {
      app_.set_notice("");
      ImGui::CloseCurrentPopup();
    }
  }
  ImGui::EndPopup();
}

void LibraryPanel::warn_of_users(const Item& item) {
  if (Catalogue::is_in_stock(item.type, item.name))
    return widgets_.text("The stock one then takes its place again.", palette::dim);
  std::vector<std::string> names;
  for (const Item* user : app_.catalogue().users_of(item)) {
    names.push_back(fmt::format("the {} {}", name_of(user->type), user->name));
  }
  if (names.empty()) return;
  widgets_.text(fmt::format("It is in use by {}.", fmt::join(names, ", ")), palette::error);
  widgets_.record_control("warning");
}

void LibraryPanel::perform_action() {
  const auto& [action, type, name, error, is_new] = dialog_;
  const Item* item = app_.catalogue().at(selected_);
  if (action != Action::create && item == nullptr)
    throw InputError("it has been removed meanwhile");
  if (action == Action::remove) return app_.project.remove(*item);
  if (action == Action::rename) return rename(*item, name);
  const bool is_a_clone = action == Action::clone;
  selected_ = is_a_clone ? app_.project.clone(*item, name) : app_.project.create(type, name);
  app_.open(type, selected_);
  if (is_a_clone || (type != ItemType::scenario && type != ItemType::object)) return;
  app_.is_in_workshop = type == ItemType::object;
  (app_.is_in_workshop ? app_.workshop_item : app_.scenario) = selected_;
}

void LibraryPanel::rename(const Item& item, const std::string& name) {
  if (name == item.name) return;
  selected_ = app_.project.rename(item, name);
  if (Editor* editor = app_.editor_of(item)) editor->path = selected_;
  for (std::string* path : {&app_.scenario, &app_.workshop_item}) {
    if (*path == item.path) *path = selected_;
  }
}

}  // namespace throng::studio
