#pragma once

#include <osg/Image>

#include "viewer/core/math/camera.h"
#include "viewer/draw/city/city_geometry.h"
#include "viewer/ui/gui/input.h"

namespace osgViewer {
class Viewer;
}  // namespace osgViewer

namespace throng::viewer {

/// An OpenGL render target: a window or an offscreen image.
class Canvas {
 public:
  enum class Kind : std::uint8_t {
    window,
    /// `window_or_xvfb` and `image` start a virtual display if there is no real one.
    window_or_xvfb,
    image
  };

  /// Throws Failure if there is no display, or if OpenGL is older than 3.3.
  Canvas(Kind kind, Vec2 size);
  ~Canvas();

  /// The GL_RENDERER string.
  const std::string& renderer() const { return renderer_; }
  bool is_software_renderer() const;
  /// The level of detail that this renderer can draw fast enough.
  DetailScale detail() const { return image_ || !is_software_renderer() ? 6 : 1; }
  Vec2 size() const;

  /// Passes events to `input` and returns their count, or nullopt once the window is closed.
  /// SIGINT, SIGTERM and SIGHUP close it too, so that the program can end in good order.
  std::optional<std::size_t> poll_events(Input& input);
  /// The 3D viewport lies in the top left corner of the canvas. The GUI may extend beyond it.
  void draw(const Camera& camera, std::initializer_list<NodePtr> contents);
  /// The last render of an `image` canvas.
  std::string as_png() const;

 private:
  class VirtualDisplay;

  osg::ref_ptr<osg::GraphicsContext::Traits> traits_of(Vec2 size, bool is_window) const;
  void find_renderer();
  /// `shift` is in pixels.
  void render(const Camera& camera, Vec2 shift);

  std::unique_ptr<VirtualDisplay> display_;
  std::string renderer_;
  osg::ref_ptr<osg::Image> image_;
  osg::ref_ptr<osg::Group> root_ = new osg::Group;
  osg::ref_ptr<osgViewer::Viewer> viewer_;
};

}  // namespace throng::viewer
