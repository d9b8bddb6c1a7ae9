#include "viewer/studio/desk.h"

namespace throng::studio {

void Desk::follow(Sort sort, std::string& path) const {
  if (path.empty() || catalogue().at(path) != nullptr) return;
  const Item* namesake = catalogue().find(sort, name_in(path), path);
  path = namesake != nullptr ? namesake->path : "";
}

void Desk::follow_the_scenario() {
  if (!scenario.empty()) {
    std::erase(scenarios_, scenario);
    scenarios_.push_back(scenario);
  }
  const auto last =
      std::find_if(scenarios_.rbegin(), scenarios_.rend(),
                   [&](const std::string& path) { return catalogue().at(path) != nullptr; });
  scenario = last == scenarios_.rend() ? "" : *last;
}

void Desk::refresh(std::size_t most_editors) {
  project.refresh();
  follow_the_scenario();
  follow(Sort::object, model);
  if (model.empty()) is_in_workshop = false;
  if (std::exchange(has_edited_, false) && !scenario.empty()) {
    guard([&] { project.enlist(*catalogue().at(scenario)); });
    project.refresh();
  }
  for (Editor& editor : editors) {
    follow(editor.sort, editor.path);
  }
  editors.remove_if([](const Editor& any) { return any.is_closed || any.path.empty(); });
  while (editors.size() > most_editors) {
    editors.erase(std::ranges::min_element(editors, {}, &Editor::used_at));
  }
  for (std::string& notice : project.folder.take_notices()) {
    tell(std::move(notice));
  }
}

Editor* Desk::editor_of(const Item& item) {
  const auto found = std::ranges::find(editors, item.path, &Editor::path);
  return found == editors.end() ? nullptr : &*found;
}

Editor& Desk::open(Sort sort, const std::string& path) {
  auto found = std::ranges::find(editors, path, &Editor::path);
  if (found == editors.end())
    found = editors.insert(found,
                           {.serial = ++editors_opened_,
                            .sort = sort,
                            .path = path,
                            .page = sort == Sort::rules ? Editor::Page::file : Editor::Page::form});
  found->used_at = ImGui::GetTime();
  return *found;
}

Editor& Desk::open(const Item& item) {
  return open(item.sort, item.path);
}

void Desk::choose(const Item& item, const Address& entry) {
  Editor& editor = open(item);
  editor.page = Editor::Page::form;
  editor.chosen = entry;
  editor.scrolls_to_chosen = true;
}

const Item* Desk::dragged() const {
  const ImGuiPayload* payload = ImGui::GetDragDropPayload();
  if (payload == nullptr || !payload->IsDataType(dragged_item)) return nullptr;
  return catalogue().at(static_cast<const char*>(payload->Data));
}

const Item* Desk::dropped(const std::function<bool(const Item&)>& is_wanted) const {
  const Item* item = dragged();
  if (item == nullptr || !is_wanted(*item) || !ImGui::BeginDragDropTarget()) return nullptr;
  const bool is_dropped = ImGui::AcceptDragDropPayload(dragged_item) != nullptr;
  ImGui::EndDragDropTarget();
  return is_dropped ? item : nullptr;
}

bool Desk::guard(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::runtime_error& error) {
    tell(error.what());
    return false;
  }
  return true;
}

bool Desk::attempt(const std::function<void()>& action) {
  notice_.clear();
  const bool has_worked = guard(action);
  has_edited_ = has_edited_ || has_worked;
  return has_worked;
}

bool Desk::edit(const Item& item, const std::string& label,
                const std::function<void(Document&)>& change) {
  return attempt([&] { project.edit(item, label, change); });
}

void Desk::set(const Item& item, const Address& address, const std::string& value) {
  const auto key = std::ranges::find_if(address.rbegin(), address.rend(),
                                        [](const auto& step) { return step.index() == 0; });
  edit(item, std::get<std::string>(*key), [&](Document& document) {
    value.empty() ? document.erase(address) : document.set(address, value);
  });
}

void Desk::tell(std::string notice) {
  notice_ = std::move(notice);
  told_at_ = ImGui::GetTime();
}

std::string Desk::notice() const {
  constexpr double seconds_shown = 20;
  return ImGui::GetTime() - told_at_ < seconds_shown ? notice_ : "";
}

}  // namespace throng::studio
