// The slider's three handles often have the same value, so each has a lane of its own.

#include "viewer/studio/editors/views.h"

namespace throng::studio {

std::optional<SliderChange> attribute_slider(Widgets& widgets, const std::string& name,
                                             const mind::Attribute& attribute, float least,
                                             float most) {
  constexpr float lane = 10, track = 18, margin = 8;
  const Widgets::Scope scope(widgets, name.empty() ? "slider" : name);
  const Vec2 corner = ImGui::GetCursorScreenPos();
  const float width = std::max(ImGui::GetContentRegionAvail().x, 4 * margin);
  const float range = std::max(most - least, 1e-6F);
  const auto x_of = [&](float number) {
    return corner.x + margin +
           (width - 2 * margin) * std::clamp((number - least) / range, 0.0F, 1.0F);
  };

  std::optional<SliderChange> change;
  const std::array numbers{attribute.value, attribute.optimum, attribute.tolerance};
  ImGui::BeginGroup();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  for (const std::size_t aspect : {1, 0, 2}) {
    ImGui::InvisibleButton(aspect_names.at(aspect), {width, aspect == 0 ? track : lane});
    widgets.record_control(aspect_names.at(aspect),
                           fmt::format("{} {:.3g}", aspect_names.at(aspect), numbers.at(aspect)));
    if (!ImGui::IsItemActive()) continue;
    const float fraction =
        std::clamp((ImGui::GetMousePos().x - x_of(least)) / (width - 2 * margin), 0.0F, 1.0F);
    const float number = least + range * std::round(fraction * 100) / 100;
    change = {aspect, aspect == 2 ? std::abs(number - attribute.optimum) : number};
  }
  ImGui::PopStyleVar();
  ImGui::EndGroup();

  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float top = corner.y + lane;
  const float bottom = top + track;
  const std::array edges{attribute.optimum - attribute.tolerance,
                         attribute.optimum + attribute.tolerance};
  list.AddRectFilled({x_of(least), top}, {x_of(most), bottom}, imgui_colour(palette::track), 3);
  list.AddRectFilled({x_of(edges[0]), top}, {x_of(edges[1]), bottom},
                     imgui_colour(0x4f9d69, 0.55F));
  const auto pointer = [&](float x, float tip, float base, Rgb colour) {
    list.AddTriangleFilled({x, tip}, {x - 5, base}, {x + 5, base}, imgui_colour(colour));
  };
  pointer(x_of(attribute.optimum), top, top - 7, palette::plain);
  for (const float edge : edges) {
    if (edge >= least && edge <= most) pointer(x_of(edge), bottom, bottom + 7, 0x4f9d69);
  }
  list.AddCircleFilled({x_of(attribute.value), top + track / 2}, 7,
                       imgui_colour(attribute.is_pressing() ? 0xe0623d : 0x9be3b3));
  // The label is placed so that it does not cover the value's handle.
  const std::string words = fmt::format("{} {:.2f}", name, attribute.value);
  const bool is_low = attribute.value - least < range / 2;
  widgets.gui.draw_text(
      list, {is_low ? x_of(most) - 6 - widgets.width_of(words) : x_of(least) + 6, top + 1}, words);
  return change;
}

}  // namespace throng::studio
