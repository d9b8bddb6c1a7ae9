#pragma once

#include <fmt/format.h>

#include <functional>

#include "viewer/ui/gui/gui.h"

namespace throng::studio {

using viewer::imgui_colour;
using viewer::Rgb;

namespace palette {
inline constexpr Rgb plain = 0xffffff, dim = 0xa8b5c4, error = 0xff9d94, success = 0x8fdca9,
                     highlight = 0xffc94a, track = 0x2a313b, background = 0x141a22,
                     inset_background = 0x0b0f14;
/// Categorical colours, for things that only need to be told apart.
inline constexpr std::array<Rgb, 8> series{0x5aa0e6, 0xe8845c, 0x66c288, 0xd9b23a,
                                           0xb58be0, 0x56c4c9, 0xe07ba8, 0x9aa5b1};
}  // namespace palette

/// The studio's controls. Each has a name, under which `--outline` lists it. Labels are shown
/// literally, without ImGui's `##` syntax.
class Widgets {
 public:
  /// A control's box in the window, and the clip rectangle within which it is visible.
  struct ControlBounds {
    Box box, clip;
  };

  /// While a Scope exists, its name is prefixed to the names of all new controls.
  class Scope {
   public:
    Scope(Widgets& widgets, const std::string& name);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    Widgets& widgets_;
    std::size_t length_;
  };

  explicit Widgets(viewer::Gui& host_gui) : gui(host_gui) {}

  void begin_frame() { controls_.clear(); }
  const std::map<std::string, ControlBounds>& controls() const { return controls_; }
  /// Records the last ImGui item, or an explicit box, for `--outline`. `help` is its tooltip.
  void record_control(const std::string& name, std::string_view help = "");
  void record_control(const std::string& name, const Box& box, const Box& clip) {
    controls_[prefix_ + name] = {box, clip};
  }

  /// Begins a window that fills `box`. Close it with ImGui::End.
  static void begin_pane(const std::string& id, const Box& box);
  void text(std::string_view words, Rgb colour = palette::plain) const;
  float width_of(std::string_view words) const { return gui.size_of(words).x; }
  /// Shows a tooltip while the mouse is over the last item.
  void tooltip(std::string_view words) const;
  /// Keeps the next control on this line if a button with `label` would fit.
  void same_line_if_fits(std::string_view label) const;

  // These controls return whether they were clicked.

  bool button(const std::string& label, std::string_view help = "", bool is_enabled = true);
  bool next_button(const std::string& label, std::string_view help = "", bool is_enabled = true) {
    same_line_if_fits(label);
    return button(label, help, is_enabled);
  }
  bool tab(const std::string& label, bool is_on, std::string_view help = "");
  /// A square button that shows `icon`.
  bool icon_button(const std::string& name, const char* icon, std::string_view help = "");
  /// A selectable row that leaves `spare` pixels free at the right.
  bool row(const std::string& name, std::string_view words, bool is_on, Rgb colour = palette::plain,
           float spare = 0);
  bool checkbox(const std::string& label, bool& is_on, std::string_view help = "");

  /// Returns the new text once the user has pressed Enter or left the field.
  std::optional<std::string> field(const std::string& name, const std::string& text, float width,
                                   const char* hint = "");
  /// A popup list, which opens when `opens` is true. Returns the picked choice.
  std::optional<std::string> menu(const std::string& name, bool opens,
                                  const std::function<std::vector<std::string>()>& choices);

  viewer::Gui& gui;

 private:
  std::string prefix_;
  std::map<std::string, ControlBounds> controls_;
  /// The uncommitted text of the fields that are being edited.
  std::map<ImGuiID, std::string> drafts_;
};

}  // namespace throng::studio
