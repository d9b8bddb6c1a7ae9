#pragma once

#include <osg/Image>

#include "viewer/core/camera.h"
#include "viewer/draw/city_parts.h"
#include "viewer/ui/input.h"
#include "viewer/virtual_display.h"

namespace osgViewer {
class Viewer;
}  // namespace osgViewer

namespace throng::viewer {

/// What OpenGL draws on.
class Canvas {
 public:
  enum class Kind : std::uint8_t {
    window,
    /// These two start a virtual display if there is no real one.
    window_anywhere,
    image
  };

  /// Throws Failure if there is no display, or its OpenGL is too old.
  Canvas(Kind kind, Vec2 size);
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;
  ~Canvas();

  /// As OpenGL names it.
  const std::string& renderer() const { return renderer_; }
  bool is_in_software() const;
  /// What it can draw in good time.
  Detail detail() const;
  Vec2 size() const;

  /// Returns how many events there were, or nothing once the window has been closed.
  std::optional<std::size_t> take_events(Input& input);
  /// The camera's picture lies in the top left corner. A GUI can reach beyond it.
  void draw(const Camera& camera, std::initializer_list<NodePtr> contents);
  /// What was drawn last, for the kind `image`. Throws if the file cannot be written.
  void save(const std::string& path) const;

 private:
  osg::ref_ptr<osg::GraphicsContext::Traits> traits_of(Vec2 size, bool is_window) const;
  void find_renderer();
  /// `shift` is in pixels.
  void render(const Camera& camera, Vec2 shift);

  std::optional<VirtualDisplay> display_;
  std::string renderer_;
  osg::ref_ptr<osg::Image> image_;
  Vec2 image_size_;
  osg::ref_ptr<osg::Group> root_ = new osg::Group;
  osg::ref_ptr<osgViewer::Viewer> viewer_;
};

}  // namespace throng::viewer
