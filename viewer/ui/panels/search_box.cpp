#include <fmt/core.h>

#include "base/text.h"
#include "viewer/ui/panels/panels.h"

namespace throng::viewer {
namespace {

constexpr std::size_t max_results_per_type = 8;

/// Returns the rest of `text` if its first word is `word`.
std::optional<std::string_view> after_word(std::string_view text, std::string_view word) {
  text = trim(text);
  if (text.size() <= word.size() || text[word.size()] != ' ' ||
      fold(text.substr(0, word.size())) != word)
    return std::nullopt;
  return trim(text.substr(word.size()));
}

}  // namespace

void SearchBox::search(Session& session) {
  results_.clear();
  highlighted_ = 0;
  is_entered_ = false;
  const double person = parse_number(after_word(text_, "person").value_or("")).value_or(-1);
  if (person >= 0 && person < UINT32_MAX) {
    const auto id = static_cast<std::uint32_t>(person);
    results_.push_back({std::to_string(id), "person", Subject{{id}}});
  }
  for (const Landmark* landmark : session.landmark_index.search(text_, max_results_per_type)) {
    results_.push_back({landmark->name, underscores_to_spaces(landmark->kind), landmark});
  }
  const std::string name(after_word(text_, "group").value_or(trim(text_)));
  is_complete_ = name.empty();
  if (is_complete_) return;
  session.feed.find_groups(
      name, session.if_alive([this, name, asked = text_](const std::vector<std::string>& groups) {
        if (asked != text_ || std::exchange(is_complete_, true)) return;
        for (const std::string& group :
             std::span(groups).first(std::min(groups.size(), max_results_per_type))) {
          results_.insert(fold(group) == fold(name) ? results_.begin() : results_.end(),
                          {group, "group", Subject{.group = group}});
        }
      }));
}

void SearchBox::go_to_result(const Result& result, Session& session) {
  if (const auto* subject = std::get_if<Subject>(&result.target)) {
    session.select(*subject);
    session.set_camera_mode(CameraMode::follow);
  } else {
    session.go_to_landmark(*std::get<const Landmark*>(result.target));
  }
  text_.clear();
}

void SearchBox::show(Session& session, Gui& gui) {
  if (std::exchange(wants_focus_, false)) focus_next_item();
  ImGui::SetNextItemWidth(ImGui::GetIO().DisplaySize.x < 720 ? 160 : 220);
  const std::string before = text_;
  const bool has_entered = ImGui::InputTextWithHint(
      "##search", "Find a place or a group", &text_,
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  gui.glyphs.shape(text_);
  if (text_ != before) search(session);
  if (ImGui::IsItemActive() && ImGui::IsKeyPressed(ImGuiKey_UpArrow) && highlighted_ > 0)
    --highlighted_;
  if (ImGui::IsItemActive() && ImGui::IsKeyPressed(ImGuiKey_DownArrow) &&
      highlighted_ + 1 < results_.size())
    ++highlighted_;
  is_entered_ = is_entered_ || (has_entered && !text_.empty());
  if (is_entered_ && (is_complete_ || !session.feed.error().empty())) {
    is_entered_ = false;
    if (highlighted_ < results_.size()) go_to_result(results_[highlighted_], session);
  }
  if (ImGui::IsKeyPressed(ImGuiKey_Escape)) text_.clear();
  if (trim(text_).empty()) return;
  begin_panel("results", {0, 0}, {ImGui::GetItemRectMin().x - 18, toolbar_height}, 340);
  if (results_.empty()) ImGui::TextDisabled("Nothing has that name.");
  for (std::size_t index = 0; index < results_.size(); ++index) {
    // The name is drawn separately, because ImGui would interpret `##` in a label.
    if (ImGui::Selectable(fmt::format("##{}", index).c_str(), index == highlighted_))
      go_to_result(results_[index], session);
    ImGui::SameLine(10);
    gui.text(results_[index].name);
    ImGui::SameLine();
    gui.dim_text(results_[index].kind);
  }
  ImGui::End();
}

}  // namespace throng::viewer
