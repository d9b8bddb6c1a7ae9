// The toolbar, a recording's timeline, and the feed's status.

#include <fmt/core.h>

#include "viewer/ui/panels/panels.h"

namespace throng::viewer {
namespace {

std::string speed_label(double speed) {
  return speed == 0 ? "max" : fmt::format("{:g}×", speed);
}

void show_clock(Session& session) {
  const ClockState clock = session.feed.clock();
  if (ImGui::Button(clock.is_paused ? "Play###pause" : "Pause###pause", {60, 0}))
    session.feed.set_paused(!clock.is_paused);
  ImGui::SameLine();
  if (ImGui::Button("Step")) session.feed.step();
  ImGui::SameLine();
  ImGui::SetNextItemWidth(78);
  if (ImGui::BeginCombo("##speed", speed_label(clock.speed).c_str(), ImGuiComboFlags_HeightLarge)) {
    for (const double speed : playback_speeds) {
      if (ImGui::Selectable(speed_label(speed).c_str(), speed == clock.speed))
        session.feed.set_speed(speed);
    }
    ImGui::EndCombo();
  }
  ImGui::SameLine();
  ImGui::TextUnformatted(format_time_of_day(static_cast<Tick>(session.time_of_day())).c_str());
}

void show_overlay_menu(Session& session) {
  if (ImGui::Button("Overlays")) ImGui::OpenPopup("overlays");
  if (!ImGui::BeginPopup("overlays")) return;
  for (std::size_t index = 0; index < overlay_names.size(); ++index) {
    const auto overlay = static_cast<Overlay>(index);
    const auto key = static_cast<char>(std::toupper(overlay_keys[index]));
    const std::string label = fmt::format("{}  {}", key, overlay_names.at(index));
    bool is_on = session.overlays[overlay];
    if (ImGui::Checkbox(label.c_str(), &is_on)) session.overlays.set(overlay, is_on);
  }
  ImGui::EndPopup();
}

void show_floor_menu(Session& session) {
  const std::vector<Level> floors = session.floors();
  const auto label = [](std::optional<Level> floor) {
    return floor ? fmt::format("Level {}", *floor) : std::string("All levels");
  };
  ImGui::SetNextItemWidth(108);
  if (!ImGui::BeginCombo("##floor", label(session.cutaway.floor).c_str())) return;
  if (ImGui::Selectable(label({}).c_str(), !session.cutaway.floor)) session.cut_at({});
  for (auto floor = floors.rbegin(); floor != floors.rend(); ++floor) {
    if (ImGui::Selectable(label(*floor).c_str(), session.cutaway.floor == *floor))
      session.cut_at(*floor);
  }
  ImGui::EndCombo();
}

}  // namespace

void show_toolbar(Session& session, Panels& panels, Gui& gui) {
  begin_panel("toolbar", {0, 0});
  show_clock(session);
  ImGui::SameLine(0, 16);
  panels.search.show(session, gui);
  ImGui::SameLine();
  show_overlay_menu(session);
  if (session.floors().size() > 1 || !session.atlas->city().scenery.models.empty()) {
    ImGui::SameLine();
    show_floor_menu(session);
  }
  ImGui::SameLine();
  if (ImGui::Button("Keys")) panels.shows_keys = !panels.shows_keys;
  ImGui::End();
}

void show_timeline(Session& session) {
  const ClockState clock = session.feed.clock();
  const double first = 0;
  const double last = clock.end.value_or(0);
  double tick = session.feed.playback().tick;
  begin_panel("timeline", {0, 1}, {}, ImGui::GetIO().DisplaySize.x - 16);
  ImGui::SetNextItemWidth(-1);
  const std::string label = fmt::format(
      "{}  of  {} to {}", format_time_of_day(clock.start + static_cast<Tick>(tick)),
      format_time_of_day(clock.start), format_time_of_day(clock.start + clock.end.value_or(0)));
  ImGui::SliderScalar("##time", ImGuiDataType_Double, &tick, &first, &last, label.c_str(),
                      ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
  if (ImGui::IsItemActive()) session.feed.seek(tick);
  ImGui::End();
}

void show_feed_status(const Feed& feed, bool has_city, Gui& gui) {
  const bool has_error = !feed.error().empty();
  if (has_city && !has_error) return;

  if (has_error) ImGui::PushStyleColor(ImGuiCol_WindowBg, imgui_colour(0xb3261e));
  begin_panel("notice", {0.5F, 0.25F}, {}, 0, false);
  ImGui::PushTextWrapPos(std::min(600.0F, ImGui::GetIO().DisplaySize.x - 40));
  gui.text(has_error ? "Not connected: " + feed.error() + ".\nTrying again…"
                     : "Building the city…");
  ImGui::PopTextWrapPos();
  ImGui::End();
  if (has_error) ImGui::PopStyleColor();
}

}  // namespace throng::viewer
