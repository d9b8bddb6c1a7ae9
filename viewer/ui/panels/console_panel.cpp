#include "viewer/ui/panels/panels.h"

namespace throng::viewer {

void ConsolePanel::browse_history(ImGuiInputTextCallbackData& field) {
  if (field.EventKey == ImGuiKey_UpArrow && history_index_ > 0) --history_index_;
  if (field.EventKey == ImGuiKey_DownArrow && history_index_ < history_.size()) ++history_index_;
  field.DeleteChars(0, field.BufTextLen);
  if (history_index_ < history_.size()) field.InsertChars(0, history_[history_index_].c_str());
}

void ConsolePanel::show_transcript(const Session& session, Gui& gui) {
  constexpr std::array<Rgb, 3> colours{0x9fd0ff, 0xffffff, 0xff9d94};
  const float width = ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ScrollbarSize;
  std::vector<std::string> lines;
  float height = 0;
  for (const TranscriptLine& line : session.transcript) {
    lines.push_back((line.kind == TranscriptLine::Kind::input ? "> " : "") +
                    gui.glyphs.shape(line.text));
    height += ImGui::CalcTextSize(lines.back().c_str(), nullptr, false, width).y +
              ImGui::GetStyle().ItemSpacing.y;
  }
  const float tallest = is_active_ ? 0.55F * ImGui::GetIO().DisplaySize.y : 96;
  ImGui::BeginChild("transcript", {0, std::min(height, tallest)});
  ImGui::PushTextWrapPos(width);
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const Rgb colour = colours.at(static_cast<std::size_t>(session.transcript[index].kind));
    ImGui::PushStyleColor(ImGuiCol_Text, imgui_colour(colour));
    ImGui::TextUnformatted(lines[index].c_str());
    ImGui::PopStyleColor();
  }
  ImGui::PopTextWrapPos();
  if (frames_to_scroll_ > 0) {
    --frames_to_scroll_;
    ImGui::SetScrollHereY(1);
  }
  ImGui::EndChild();
}

void ConsolePanel::show(Session& session, OrderSender& orders, Gui& gui) {
  constexpr double seconds_shown = 12;
  constexpr int frames_to_settle = 3;
  if (std::exchange(lines_seen_, session.lines_printed) != lines_seen_) {
    last_line_at_ = ImGui::GetTime();
    frames_to_scroll_ = frames_to_settle;
  }
  const bool is_live = session.is_live();
  if (is_active_) last_line_at_ = ImGui::GetTime();
  const bool has_recent_lines =
      !session.transcript.empty() && ImGui::GetTime() < last_line_at_ + seconds_shown;
  if (!is_live && !has_recent_lines) return;

  begin_panel("console", {0, 1}, {0, is_live ? 0 : -toolbar_height},
              std::min(760.0F, 0.6F * ImGui::GetIO().DisplaySize.x));
  if (has_recent_lines) {
    if (ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows)) last_line_at_ = ImGui::GetTime();
    show_transcript(session, gui);
  }
  const bool was_active = is_active_;
  if (is_live) show_line(orders, gui);
  if (is_active_ != was_active) frames_to_scroll_ = frames_to_settle;
  ImGui::End();
}

void ConsolePanel::show_line(OrderSender& orders, Gui& gui) {
  if (std::exchange(wants_focus_, false)) focus_next_item();
  ImGui::SetNextItemWidth(-1);
  const auto on_history = [](ImGuiInputTextCallbackData* field) {
    static_cast<ConsolePanel*>(field->UserData)->browse_history(*field);
    return 0;
  };
  ImGui::PushStyleColor(ImGuiCol_FrameBg,
                        is_active_ ? imgui_colour(0x1f5590) : ImGui::GetColorU32(ImGuiCol_FrameBg));
  const char* hint = is_active_ ? "Say what is to happen, or `help`. Esc goes back to the city"
                                : "Press Enter for the console";
  const int flags = ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CallbackHistory;
  const bool is_entered =
      ImGui::InputTextWithHint("##sentence", hint, &line_, flags, on_history, this);
  ImGui::PopStyleColor();
  gui.glyphs.shape(line_);
  is_active_ = ImGui::IsItemActive();
  if (!is_entered || line_.empty()) return;
  history_.push_back(std::exchange(line_, ""));
  history_index_ = history_.size();
  orders.send_sentence(history_.back());
  // The field keeps the focus, or the next sentence's letters would be taken as shortcuts.
  focus(gui);
  is_active_ = true;
}

}  // namespace throng::viewer
