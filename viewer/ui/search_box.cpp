// Finds places, streets and groups as their names are typed.

#include <fmt/core.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include "base/text.h"
#include "viewer/ui/panels.h"

namespace throng::viewer {
namespace {

constexpr std::size_t most_of_each = 8;

}  // namespace

void SearchBox::focus(Gui& gui) {
  wants_focus_ = true;
  gui.input.await_focus();
}

void SearchBox::search(Session& session) {
  landmarks_ = session.gazetteer.search(text_, most_of_each);
  groups_.reset();
  wants_first_ = false;
  const std::string name(
      trim(fold(text_).starts_with("group ") ? trim(text_).substr(5) : std::string_view(text_)));
  if (name.empty()) return;
  session.feed.find_groups(
      name, session.while_open([this, asked = text_](std::vector<std::string> names) {
        names.resize(std::min(names.size(), most_of_each));
        if (asked == text_) groups_ = std::move(names);
      }));
}

void SearchBox::choose(std::size_t index, Session& session) {
  if (index < landmarks_.size()) {
    session.visit(*landmarks_[index]);
  } else if (groups_ && index - landmarks_.size() < groups_->size()) {
    session.select(Subject{.group = (*groups_)[index - landmarks_.size()]});
    session.set_ride(Ride::follow);
  } else {
    return;
  }
  text_.clear();
}

void SearchBox::show(Session& session, Gui& gui) {
  if (std::exchange(wants_focus_, false)) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(220);
  const std::string before = text_;
  const bool is_entered = ImGui::InputTextWithHint(
      "##search", "Find a place or a group", &text_,
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  gui.lettering.show(text_);
  if (text_ != before) search(session);
  wants_first_ = wants_first_ || is_entered;
  if (wants_first_ && (groups_ || !session.feed.trouble().empty())) {
    wants_first_ = false;
    const bool names_a_group =
        groups_ && !groups_->empty() && fold(groups_->front()) == fold(text_);
    choose(names_a_group ? landmarks_.size() : 0, session);
  }
  if (ImGui::IsKeyPressed(ImGuiKey_Escape)) text_.clear();
  if (!trim(text_).empty())
    show_results(session, gui, {ImGui::GetItemRectMin().x - 18, under_the_toolbar});
}

void SearchBox::show_results(Session& session, Gui& gui, Vec2 corner) {
  std::vector<std::pair<std::string, std::string>> rows;
  rows.reserve(landmarks_.size());
  for (const Landmark* landmark : landmarks_) {
    rows.emplace_back(landmark->name, landmark->kind);
  }
  for (const std::string& group : groups_.value_or(std::vector<std::string>())) {
    rows.emplace_back(group, "group");
  }
  begin_panel("results", {0, 0}, corner, 340);
  if (rows.empty()) ImGui::TextDisabled("Nothing has that name.");
  for (std::size_t index = 0; index < rows.size(); ++index) {
    // The name is not the item's label, where `##` would have a meaning.
    if (ImGui::Selectable(fmt::format("##{}", index).c_str())) choose(index, session);
    ImGui::SameLine(10);
    ImGui::TextUnformatted(gui.lettering.show(rows[index].first).c_str());
    ImGui::SameLine();
    ImGui::TextDisabled("%s", gui.lettering.show(rows[index].second).c_str());
  }
  ImGui::End();
}

}  // namespace throng::viewer
