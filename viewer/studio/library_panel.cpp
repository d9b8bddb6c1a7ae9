#include "viewer/studio/library_panel.h"

#include <imgui_stdlib.h>

namespace throng::studio {

void LibraryPanel::show() {
  const Widgets::Scope scope(widgets_, "library");
  const auto sort = widgets_.menu("new", widgets_.button("New…"), [] {
    return std::vector<std::string>(sort_names.begin(), sort_names.end());
  });
  if (sort) ask(Deed::create, *sort_named(*sort), "");
  show_history();
  ImGui::SetNextItemWidth(-1);
  ImGui::InputTextWithHint("##search", "Search", &search_, ImGuiInputTextFlags_AutoSelectAll);
  widgets_.note("search");
  widgets_.gui.lettering.show(search_);

  constexpr float for_details = 250;
  ImGui::BeginChild("list", {0, -for_details});
  show_list();
  ImGui::EndChild();
  ImGui::Separator();
  ImGui::BeginChild("details");
  const Item* marked = desk_.catalogue().at(marked_);
  marked != nullptr ? show_details(*marked)
                    : widgets_.text(
                          "Click for details, and twice to open. Drag parts onto a "
                          "blueprint, and objects onto the map.",
                          ink::dim);
  ImGui::EndChild();
  show_question();
}

void LibraryPanel::show_history() {
  Folder& folder = desk_.project.folder;
  const ImGuiIO& io = ImGui::GetIO();
  // A single-line field handles undo itself while it has the focus.
  const bool has_keys = io.KeyCtrl && (!io.WantTextInput || desk_.is_in_code);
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
  std::optional<Sort> sort;
  for (const Item* item : desk_.catalogue().search(search_)) {
    const bool is_folded = search_.empty() && folded_.contains(item->sort);
    if (std::exchange(sort, item->sort) != item->sort) {
      const std::string name(name_of(item->sort));
      if (widgets_.row(name, (is_folded ? "▸ " : "▾ ") + name, false, ink::series[0]) &&
          folded_.erase(item->sort) == 0)
        folded_.insert(item->sort);
    }
    if (!is_folded) show_row(*item);
  }
  if (!sort) widgets_.text("Nothing has those words.", ink::dim);
}

void LibraryPanel::show_row(const Item& item) {
  ImGui::PushID(item.path.c_str());
  if (widgets_.row(fmt::format("{} {}", name_of(item.sort), item.name), "    " + item.name,
                   item.path == marked_, item.is_stock() ? ink::dim : ink::plain))
    marked_ = item.path;
  if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left))
    desk_.open(item);
  if (ImGui::BeginDragDropSource()) {
    ImGui::SetDragDropPayload(Desk::dragged_item, item.path.c_str(), item.path.size() + 1);
    ImGui::TextUnformatted(widgets_.gui.lettering.show(item.name).c_str());
    ImGui::EndDragDropSource();
  }
  ImGui::PopID();
}

void LibraryPanel::show_details(const Item& item) {
  widgets_.text(item.name, ink::marked);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {3, 4});
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {4, 3});
  if (widgets_.button("Open")) desk_.open(item);
  widgets_.flow("Clone");
  if (widgets_.button("Clone")) ask(Deed::clone, item.sort, "my_" + item.name);
  const char* why_not = item.is_stock() ? "It is stock." : "";
  widgets_.flow("Rename");
  if (widgets_.button("Rename", why_not, !item.is_stock())) ask(Deed::rename, item.sort, item.name);
  widgets_.flow("Delete");
  if (widgets_.button("Delete", why_not, !item.is_stock())) ask(Deed::remove, item.sort, item.name);
  if (!item.description.empty()) widgets_.text(item.description);
  show_links("Uses", desk_.catalogue().used_by(item));
  show_links("Used by", desk_.catalogue().users_of(item));
  ImGui::PopStyleVar(2);
}

void LibraryPanel::show_links(const char* title, const std::vector<const Item*>& items) {
  if (items.empty()) return;
  const Widgets::Scope scope(widgets_, title);
  ImGui::AlignTextToFramePadding();
  widgets_.text(title, ink::dim);
  for (const Item* item : items) {
    ImGui::PushID(item->path.c_str());
    widgets_.flow(item->name);
    if (widgets_.button(item->name, fmt::format("{}: {}", name_of(item->sort), item->description)))
      marked_ = item->path;
    ImGui::PopID();
  }
}

void LibraryPanel::ask(Deed deed, Sort sort, std::string name) {
  deed_ = deed;
  sort_ = sort;
  name_ = std::move(name);
  refusal_.clear();
  is_to_be_asked_ = true;
}

void LibraryPanel::show_question() {
  constexpr std::array verbs{"Create", "Clone", "Rename", "Delete"};
  const char* verb = verbs.at(static_cast<std::size_t>(deed_));
  const bool is_new = std::exchange(is_to_be_asked_, false);
  if (is_new) ImGui::OpenPopup("question");
  if (!ImGui::IsPopupOpen("question")) return;
  ImGui::SetNextWindowPos(to_imgui(from_imgui(ImGui::GetIO().DisplaySize) / 2), 0, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({380, 0});
  if (!ImGui::BeginPopupModal("question", nullptr, ImGuiWindowFlags_NoDecoration)) return;
  {
    const Widgets::Scope scope(widgets_, "question");
    const Item* item = desk_.catalogue().at(marked_);
    bool is_confirmed = false;
    if (deed_ == Deed::remove) {
      widgets_.text(fmt::format("Delete the {} {}?", name_of(sort_), name_));
      if (item != nullptr) warn_of_users(*item);
    } else {
      widgets_.text(fmt::format("The name of the {}:", name_of(sort_)));
      if (is_new || !refusal_.empty()) ImGui::SetKeyboardFocusHere();
      if (is_new) widgets_.gui.input.await_focus();
      ImGui::SetNextItemWidth(-1);
      is_confirmed = ImGui::InputText(
          "##name", &name_,
          ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
      widgets_.note("name");
      widgets_.gui.lettering.show(name_);
      if (ImGui::IsItemEdited()) refusal_.clear();
      if (deed_ == Deed::rename && item != nullptr &&
          Catalogue::is_in_stock(item->sort, item->name))
        widgets_.text("What is not in your folder then has the stock one again.", ink::dim);
    }
    if (!refusal_.empty()) widgets_.text(refusal_, ink::fault);
    if (widgets_.button(verb) || is_confirmed) {
      desk_.attempt([&] { carry_out(); }) ? ImGui::CloseCurrentPopup()
                                          : static_cast<void>(refusal_ = desk_.notice());
    }
    ImGui::SameLine();
    if (widgets_.button("Cancel") || ImGui::IsKeyPressed(ImGuiKey_Escape)) {
      desk_.tell("");
      ImGui::CloseCurrentPopup();
    }
  }
  ImGui::EndPopup();
}

void LibraryPanel::warn_of_users(const Item& item) {
  if (Catalogue::is_in_stock(item.sort, item.name))
    return widgets_.text("The stock one then takes its place again.", ink::dim);
  std::vector<std::string> names;
  for (const Item* user : desk_.catalogue().users_of(item)) {
    names.push_back(fmt::format("the {} {}", name_of(user->sort), user->name));
  }
  if (names.empty()) return;
  widgets_.text(fmt::format("It is in use by {}.", fmt::join(names, ", ")), ink::fault);
  widgets_.note("warning");
}

void LibraryPanel::carry_out() {
  if (deed_ == Deed::create) return create();
  const Item* item = desk_.catalogue().at(marked_);
  if (item == nullptr) throw InputError("it has been removed meanwhile");
  if (deed_ == Deed::rename) return rename(*item);
  if (deed_ == Deed::remove) return desk_.project.remove(*item);
  marked_ = desk_.project.clone(*item, name_);
  desk_.open(sort_, marked_);
}

void LibraryPanel::create() {
  marked_ = desk_.project.create(sort_, name_);
  desk_.open(sort_, marked_);

  if (sort_ == Sort::scenario) desk_.scenario = marked_;
  if (sort_ == Sort::object) desk_.model = marked_;
  if (sort_ == Sort::scenario || sort_ == Sort::object)
    desk_.is_in_workshop = sort_ == Sort::object;
}

void LibraryPanel::rename(const Item& item) {
  if (name_ == item.name) return;
  marked_ = desk_.project.rename(item, name_);
  if (Editor* editor = desk_.editor_of(item)) editor->path = marked_;
  for (std::string* path : {&desk_.scenario, &desk_.model}) {
    if (*path == item.path) *path = marked_;
  }
}

}  // namespace throng::studio
