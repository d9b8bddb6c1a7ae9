#include "viewer/studio/app/app_state.h"

#include "viewer/studio/files/entries.h"

namespace throng::studio {

void AppState::relocate(ItemType type, std::string& path) const {
  if (path.empty() || catalogue().at(path) != nullptr) return;
  const Item* same_name = catalogue().find(type, item_name_of(path), path);
  path = same_name != nullptr ? same_name->path : "";
}

void AppState::refresh(std::size_t max_editors) {
  project.refresh();
  // If the scenario's file has gone, as after undoing a rename, an earlier one takes its place.
  std::erase(scenarios_, scenario);
  if (!scenario.empty()) scenarios_.push_back(scenario);
  const auto last =
      std::find_if(scenarios_.rbegin(), scenarios_.rend(),
                   [&](const std::string& path) { return catalogue().at(path) != nullptr; });
  scenario = last == scenarios_.rend() ? "" : *last;
  relocate(ItemType::object, workshop_item);
  if (workshop_item.empty()) is_in_workshop = false;
  if (std::exchange(has_edited_, false) && !scenario.empty()) {
    try_run([&] { project.update_run_table(*catalogue().at(scenario)); });
    project.refresh();
  }
  for (Editor& editor : editors) {
    relocate(editor.type, editor.path);
  }
  editors.remove_if([](const Editor& any) { return any.is_closed || any.path.empty(); });
  while (editors.size() > max_editors) {
    editors.erase(std::ranges::min_element(editors, {}, &Editor::used_at));
  }
  for (std::string& notice : project.folder.take_notices()) {
    set_notice(std::move(notice));
  }
}

Editor& AppState::open(ItemType type, const std::string& path) {
  Editor* editor = find_by(editors, &Editor::path, path);
  if (editor == nullptr) {
    const Editor::Page page = type == ItemType::rules ? Editor::Page::file : Editor::Page::form;
    editor = &editors.emplace_back(Editor{++editors_opened_, type, path, page});
  }
  editor->used_at = ImGui::GetTime();
  return *editor;
}

void AppState::select_entry(const Item& item, const TomlPath& entry) {
  Editor& editor = open(item);
  editor.page = Editor::Page::form;
  editor.selected_entry = entry;
  editor.scrolls_to_selected = true;
}

const Item* AppState::dragged() const {
  const ImGuiPayload* payload = ImGui::GetDragDropPayload();
  if (payload == nullptr || !payload->IsDataType(item_payload_type)) return nullptr;
  return catalogue().at(static_cast<const char*>(payload->Data));
}

const Item* AppState::dropped(const std::function<bool(const Item&)>& is_wanted) const {
  const Item* item = dragged();
  if (item == nullptr || !is_wanted(*item) || !ImGui::BeginDragDropTarget()) return nullptr;
  const bool is_dropped = ImGui::AcceptDragDropPayload(item_payload_type) != nullptr;
  ImGui::EndDragDropTarget();
  return is_dropped ? item : nullptr;
}

bool AppState::try_run(const std::function<void()>& action) try {
  action();
  return true;
} catch (const std::runtime_error& error) {
  set_notice(error.what());
  return false;
}

bool AppState::try_edit(const std::function<void()>& action) {
  notice_.clear();
  const bool has_worked = try_run(action);
  has_edited_ = has_edited_ || has_worked;
  return has_worked;
}

void AppState::add(const Item& item, const char* list, TomlDocument::Fields fields) {
  edit(item, fmt::format("a new {}", list), [&](TomlDocument& file) {
    select_entry(item, add_entry(file, {list}, form_named(list), std::move(fields)));
  });
}

void AppState::set(const Item& item, const TomlPath& toml_path, const std::string& value) {
  const auto key = std::ranges::find_if(toml_path.rbegin(), toml_path.rend(),
                                        [](const auto& step) { return step.index() == 0; });
  edit(item, std::get<std::string>(*key), [&](TomlDocument& document) {
    value.empty() ? document.erase(toml_path) : document.set(toml_path, value);
  });
}

}  // namespace throng::studio
