#include "viewer/studio/app/widgets.h"

namespace throng::studio {

Widgets::Scope::Scope(Widgets& widgets, const std::string& name)
    : widgets_(widgets), length_(widgets.prefix_.size()) {
  widgets_.prefix_ += name + "/";
  ImGui::PushID(name.c_str());
}

Widgets::Scope::~Scope() {
  ImGui::PopID();
  widgets_.prefix_.resize(length_);
}

void Widgets::record_control(const std::string& name, std::string_view help) {
  const ImDrawList& list = *ImGui::GetWindowDrawList();
  record_control(name, {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()},
                 {list.GetClipRectMin(), list.GetClipRectMax()});
  tooltip(help);
}

void Widgets::begin_pane(const std::string& id, const Box& box) {
  ImGui::SetNextWindowPos(box.low);
  ImGui::SetNextWindowSize(box.size());
  ImGui::SetNextWindowBgAlpha(1);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
  ImGui::Begin(id.c_str(), nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoNav);
  ImGui::PopStyleVar(2);
}

void Widgets::text(std::string_view words, Rgb colour) const {
  ImGui::PushTextWrapPos();
  gui.text(words, colour);
  ImGui::PopTextWrapPos();
}

void Widgets::tooltip(std::string_view words) const {
  constexpr float widest = 340;
  if (words.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) ||
      ImGui::IsAnyItemActive())
    return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(widest);
  gui.text(words);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

void Widgets::same_line_if_fits(std::string_view label) const {
  ImGui::SameLine();
  if (ImGui::GetContentRegionAvail().x < width_of(label) + 2 * ImGui::GetStyle().FramePadding.x)
    ImGui::NewLine();
}

bool Widgets::button(const std::string& label, std::string_view help, bool is_enabled) {
  const std::string shown = gui.glyphs.shape(label);
  const Vec2 padding = ImGui::GetStyle().FramePadding;
  ImGui::BeginDisabled(!is_enabled);
  ImGui::PushID(label.c_str());
  const bool is_clicked =
      ImGui::Button("", {ImGui::CalcTextSize(shown.c_str()).x + 2 * padding.x, 0});
  ImGui::PopID();
  ImGui::GetWindowDrawList()->AddText(ImGui::GetItemRectMin() + padding,
                                      ImGui::GetColorU32(ImGuiCol_Text), shown.c_str());
  ImGui::EndDisabled();
  record_control(label, help);
  return is_clicked;
}

bool Widgets::tab(const std::string& label, bool is_on, std::string_view help) {
  ImGui::PushStyleColor(ImGuiCol_Button,
                        ImGui::GetColorU32(is_on ? ImGuiCol_ButtonActive : ImGuiCol_Button));
  const bool is_clicked = button(label, help);
  ImGui::PopStyleColor();
  return is_clicked;
}

bool Widgets::icon_button(const std::string& name, const char* icon, std::string_view help) {
  const float side = ImGui::GetFrameHeight();
  ImGui::PushID(name.c_str());
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
  const bool is_clicked = ImGui::Button(gui.glyphs.shape(icon).c_str(), {side, side});
  ImGui::PopStyleVar();
  ImGui::PopID();
  record_control(name, help);
  return is_clicked;
}

bool Widgets::row(const std::string& name, std::string_view words, bool is_on, Rgb colour,
                  float spare) {
  const Vec2 corner = ImGui::GetCursorScreenPos();
  const Vec2 size{std::max(ImGui::GetContentRegionAvail().x - spare, 1.0F),
                  spare > 0 ? ImGui::GetFrameHeight() : ImGui::GetTextLineHeight()};
  ImGui::PushID(name.c_str());
  const bool is_clicked = ImGui::Selectable("", is_on, 0, size);
  ImGui::PopID();
  record_control(name);
  const Vec2 start = corner + Vec2{0, (size.y - ImGui::GetTextLineHeight()) / 2};
  if (ImGui::IsItemVisible()) gui.draw_clipped({corner, corner + size}, start, words, colour);
  return is_clicked;
}

bool Widgets::checkbox(const std::string& label, bool& is_on, std::string_view help) {
  const bool is_clicked = ImGui::Checkbox(label.c_str(), &is_on);
  record_control(label, help);
  return is_clicked;
}

std::optional<std::string> Widgets::field(const std::string& name, const std::string& text,
                                          float width, const char* hint) {
  const std::string label = "##" + name;
  const ImGuiID id = ImGui::GetID(label.c_str());
  std::string typed = text;
  ImGui::SetNextItemWidth(width);
  if (ImGui::InputTextWithHint(label.c_str(), hint, &typed, ImGuiInputTextFlags_AutoSelectAll) ||
      ImGui::IsItemActive())
    drafts_[id] = typed;
  record_control(name);
  if (ImGui::IsItemVisible()) gui.glyphs.shape(typed);
  const bool was_edited = ImGui::IsItemDeactivatedAfterEdit();
  if (ImGui::IsItemActive()) return std::nullopt;
  const auto draft = drafts_.extract(id);
  return draft && was_edited && draft.mapped() != text ? std::optional(draft.mapped())
                                                       : std::nullopt;
}

std::optional<std::string> Widgets::menu(const std::string& name, bool opens,
                                         const std::function<std::vector<std::string>()>& choices) {
  if (opens) ImGui::OpenPopup(name.c_str());
  if (!ImGui::IsPopupOpen(name.c_str())) return std::nullopt;
  ImGui::SetNextWindowSizeConstraints({230, 0}, {230, 440});
  if (!ImGui::BeginPopup(name.c_str())) return std::nullopt;
  std::optional<std::string> picked;
  {
    const Scope scope(*this, name);
    const std::vector<std::string> all = choices();
    for (const std::string& choice : all) {
      if (row(choice, choice, false)) picked = choice;
    }
    if (all.empty()) text("There is nothing to pick.", palette::dim);
  }
  ImGui::EndPopup();
  return picked;
}

}  // namespace throng::studio
