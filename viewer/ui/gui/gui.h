#pragma once

#include <osg/Texture2D>

#include "viewer/core/feed/feed.h"
#include "viewer/draw/gl/mesh.h"
#include "viewer/ui/gui/glyph_cache.h"
#include "viewer/ui/gui/input.h"

namespace throng::viewer {

/// A Dear ImGui context, rendered by OpenSceneGraph. Only one may exist at a time.
class Gui {
 public:
  Gui();
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
  ~Gui();

  osg::Node* node() const { return node_; }
  /// Runs one ImGui frame, whose widgets `contents` creates.
  void run_frame(Vec2 size, Seconds elapsed, const std::function<void()>& contents);

  Input input;
  GlyphCache glyphs;

 private:
  void upload_font();

  NodePtr node_;
  osg::ref_ptr<osg::Uniform> screen_ = new osg::Uniform("screen", osg::Vec2f());
};

inline ImVec2 to_imgui(Vec2 pixel) {
  return {pixel.x, pixel.y};
}
inline Vec2 from_imgui(ImVec2 pixel) {
  return {pixel.x, pixel.y};
}
inline ImU32 to_imgui(const Colour& colour) {
  return ImGui::ColorConvertFloat4ToU32({colour.r(), colour.g(), colour.b(), colour.a()});
}

/// Begins an auto-sized panel, which ImGui::End must close. `anchor` runs from 0 to 1 on each axis,
/// and gives both a point of the window and the point of the panel that is placed there.
void begin_panel(const char* id, Vec2 anchor, Vec2 offset = {}, float width = 0,
                 bool takes_input = true);

}  // namespace throng::viewer
