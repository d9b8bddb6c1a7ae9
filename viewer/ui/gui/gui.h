#pragma once

#include <osg/Texture2D>

#include "viewer/core/feed/feed.h"
#include "viewer/draw/gl/mesh.h"
#include "viewer/ui/gui/glyph_cache.h"
#include "viewer/ui/gui/input.h"

namespace throng::viewer {

inline ImU32 imgui_colour(const Colour& colour) {
  return ImGui::ColorConvertFloat4ToU32({colour.r(), colour.g(), colour.b(), colour.a()});
}
inline ImU32 imgui_colour(Rgb rgb, float opacity = 1) {
  return imgui_colour(colour_of(rgb, opacity));
}

inline Rgb port_colour(bool is_input) {
  return is_input ? 0x59d98e : 0xff9a4a;
}

/// A Dear ImGui context, rendered by OpenSceneGraph. Only one may exist at a time.
class Gui {
 public:
  Gui();
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
  ~Gui() { ImGui::DestroyContext(); }

  osg::Node* node() const { return node_; }
  /// Runs one ImGui frame, whose widgets `contents` creates.
  void run_frame(Vec2 size, Seconds elapsed, const std::function<void()>& contents);

  // These take text in any script, and pass it through `glyphs`.
  void text(std::string_view words) { ImGui::TextUnformatted(glyphs.shape(words).c_str()); }
  void text(std::string_view words, Rgb colour);
  void dim_text(std::string_view words) { ImGui::TextDisabled("%s", glyphs.shape(words).c_str()); }
  void wrapped_text(std::string_view words) {
    ImGui::TextWrapped("%s", glyphs.shape(words).c_str());
  }
  Vec2 size_of(std::string_view words) { return ImGui::CalcTextSize(glyphs.shape(words).c_str()); }
  void draw_text(ImDrawList& list, Vec2 corner, std::string_view words, Rgb colour = 0xffffff) {
    list.AddText(corner, imgui_colour(colour), glyphs.shape(words).c_str());
  }

  /// Draws text in the current window, cut off at the edges of `clip`.
  void draw_clipped(const Box& clip, Vec2 corner, std::string_view words, Rgb colour) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.PushClipRect(clip.low, clip.high, true);
    draw_text(list, corner, words, colour);
    list.PopClipRect();
  }

  Input input;
  GlyphCache glyphs;

 private:
  void upload_font();

  NodePtr node_;
  osg::ref_ptr<osg::Uniform> screen_ = new osg::Uniform("screen_size", osg::Vec2f());
};

/// In pixels. Other panels keep clear of the toolbar, and of a recording's timeline, by this much.
inline constexpr float toolbar_height = 42;

/// Begins an auto-sized panel, which ImGui::End must close. `anchor` runs from 0 to 1 on each axis,
/// and gives both a point of the window and the point of the panel that is placed there.
void begin_panel(const char* id, Vec2 anchor, Vec2 offset = {}, float width = 0,
                 bool takes_input = true);

/// Gives the keyboard to the next text field in the current panel.
void focus_next_item();

}  // namespace throng::viewer
