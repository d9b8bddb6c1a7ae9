#pragma once

#include <osg/Texture2D>

#include "viewer/core/feed.h"
#include "viewer/draw/mesh.h"
#include "viewer/ui/input.h"
#include "viewer/ui/lettering.h"

namespace throng::viewer {

/// Dear ImGui, drawn by OpenSceneGraph. There can be only one at a time.
class Gui {
 public:
  Gui();
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
  ~Gui();

  osg::Node* node() const { return node_; }
  /// Has `contents` make one frame's calls to ImGui.
  void compose(Vec2 size, Seconds elapsed, const std::function<void()>& contents);

  Input input;
  Lettering lettering;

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

/// Begins a panel that fits its contents. `anchor` runs from 0 to 1 across the window, and names
/// both where it is and which of its own points is there. End it with ImGui::End.
void begin_panel(const char* id, Vec2 anchor, Vec2 offset = {}, float width = 0,
                 bool takes_input = true);

}  // namespace throng::viewer
