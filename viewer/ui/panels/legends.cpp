// The list of keys, the legends of the overlays' colours, and the map's credit.

#include <fmt/core.h>

#include "base/crowd_pressure.h"
#include "base/text.h"
#include "viewer/core/frame/colour_scale.h"
#include "viewer/core/session/viewpoint.h"
#include "viewer/draw/overlays/city_overlays.h"
#include "viewer/ui/panels/panels.h"

namespace throng::viewer {
namespace {

void list_keys(std::initializer_list<std::pair<const char*, const char*>> keys) {
  for (const auto& [key, meaning] : keys) {
    ImGui::TextUnformatted(key);
    ImGui::SameLine(118);
    ImGui::TextDisabled("%s", meaning);
  }
}

void show_scale(const char* title, const ColourScale& scale,
                std::initializer_list<float> labelled) {
  constexpr int steps = 20;
  const Vec2 size{250, 14};
  ImGui::TextUnformatted(title);
  const Vec2 corner = ImGui::GetCursorScreenPos();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (int step = 0; step < steps; ++step) {
    const float from = static_cast<float>(step) / steps;
    const float to = static_cast<float>(step + 1) / steps;
    const ImU32 left = imgui_colour(colour_on_scale(from));
    const ImU32 right = imgui_colour(colour_on_scale(to));
    list.AddRectFilledMultiColor(corner + Vec2{size.x * from, 0},
                                 corner + Vec2{size.x * to, size.y}, left, right, right, left);
  }
  for (const float value : labelled) {
    const std::string label = fmt::format("{:g}", value);
    const Vec2 tick = corner + Vec2{size.x * scale.position_of(value), size.y};
    list.AddLine(tick - Vec2{0, 4}, tick + Vec2{0, 3}, IM_COL32_WHITE);
    list.AddText(tick + Vec2{-ImGui::CalcTextSize(label.c_str()).x / 2, 3}, IM_COL32_WHITE,
                 label.c_str());
  }
  ImGui::Dummy(size + Vec2{0, ImGui::GetFontSize() + 3});
}

void show_pressure_scale(const Snapshot& snapshot) {
  show_scale("Crowd pressure, 1/s²", pressure_scale, {0.001F, 0.005F, turbulent_pressure, 0.05F});
  ImGui::TextDisabled("Turbulent above %g", double{turbulent_pressure});
  ImGui::TextDisabled("Only from %g people a square metre", double{min_pressure_density});
  if (snapshot.thinning > 1) ImGui::TextUnformatted("Zoom in: distant people are left out");
}

void show_swatches(const char* title, const std::vector<LegendEntry>& entries, bool has_columns) {
  ImGui::TextUnformatted(title);
  for (std::size_t index = 0; index < entries.size(); ++index) {
    if (has_columns && index % 2 == 1) ImGui::SameLine(140);
    const Vec2 corner = ImGui::GetCursorScreenPos() + Vec2{0, 2};
    ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + Vec2{12, 12},
                                              imgui_colour(entries[index].colour));
    ImGui::Dummy({10, 12});
    ImGui::SameLine();
    ImGui::TextDisabled("%s", underscores_to_spaces(entries[index].name).c_str());
  }
}

}  // namespace

void show_keys(const Session& session, const OrderSender& orders) {
  const bool is_live = session.is_live();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {8, 1});
  const float credit_height = session.atlas->city().credit().empty() ? 0 : ImGui::GetFontSize() + 4;
  begin_panel("keys", {1, 1}, {0, (is_live ? 0 : -toolbar_height) - credit_height}, 280, false);
  if (orders.has_avatar()) {
    if (is_live) list_keys({{"W, S", "walk, back"}, {"Shift", "run"}});
    list_keys({{"A, D, drag", "turn, look"}, {"V, Esc", "step out"}});
  } else {
    list_keys({{"drag, WASD", "pan"},
               {"right drag, Q E", "orbit"},
               {"wheel, + -", "zoom"},
               {"Home", "the whole city"},
               {"click, Esc", "inspect, let go"},
               {"G, F, V", "group, follow, be them"}});
    if (is_live) list_keys({{"right click", "send them there"}});
  }
  list_keys({{"Space, full stop", "pause, step"},
             {"[ ]", "slower, faster"},
             {"1 to 9, P, 0", "overlays, wiring"},
             {"PgUp, PgDn", "cut at a level"},
             {is_live ? "/, Enter" : "/", is_live ? "find, console" : "find"},
             {"H", "hide these keys"}});
  if (!orders.has_avatar())
    ImGui::TextDisabled("--camera %s",
                        describe_camera(session.camera, session.atlas->city().origin).c_str());
  ImGui::End();
  ImGui::PopStyleVar();
}

void show_credit(const Session& session, bool is_above_timeline, Gui& gui) {
  const std::string credit = gui.glyphs.shape(session.atlas->city().credit());
  if (credit.empty()) return;
  const Vec2 padding{5, 2};
  const Vec2 corner =
      ImGui::GetIO().DisplaySize - Vec2{0, is_above_timeline ? toolbar_height + 6 : 0};
  const Vec2 start = corner - padding - ImGui::CalcTextSize(credit.c_str());
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.AddRectFilled(start - padding, corner, IM_COL32(255, 255, 255, 200));
  list.AddText(start, IM_COL32(30, 37, 48, 255), credit.c_str());
}

void show_legends(const Session& session) {
  const Overlays& on = session.overlays;
  if (!on[Overlay::density] && !on[Overlay::pressure] && !on[Overlay::areas] &&
      !on[Overlay::graphs])
    return;
  begin_panel("legends", {0, 0}, {0, toolbar_height}, 272, false);
  if (on[Overlay::density])
    show_scale("People a square metre", density_scale, {0.01F, 0.1F, 0.5F, 1.0F, 2.0F, 4.0F});
  if (on[Overlay::pressure]) show_pressure_scale(session.snapshot());
  if (on[Overlay::areas]) show_swatches("Areas, with blocks in white", area_legend(), true);
  if (on[Overlay::graphs]) show_swatches("Graphs", graph_legend(), false);
  ImGui::End();
}

}  // namespace throng::viewer
