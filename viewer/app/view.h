#pragma once

#include "viewer/app/options.h"
#include "viewer/draw/scene_graph.h"
#include "viewer/platform/canvas.h"
#include "viewer/ui/panels/panels.h"

namespace throng::viewer {

/// The view of one city on a canvas: a session, a scene and the panels.
class View {
 public:
  /// The feed must already have its city. Throws InputError if the options name what it lacks.
  View(Feed& feed, const Options& options, Canvas& canvas, Gui& gui);
  View(const View&) = delete;
  View& operator=(const View&) = delete;
  ~View();

  Session& session() { return *session_; }
  OrderSender& orders() { return orders_; }
  Panels& panels() { return panels_; }
  /// Runs one GUI frame: handles input, and lays out everything that is drawn over the city.
  void run_gui_frame(Seconds elapsed);
  /// Like `run_gui_frame`, but inside the caller's GUI frame, for a viewport of `size` pixels.
  void lay_out(Seconds elapsed, Vec2 size);
  void draw();

 private:
  Canvas& canvas_;
  Gui& gui_;
  bool shows_panels_;
  std::shared_ptr<Session> session_;
  OrderSender orders_;
  Panels panels_;
  SceneGraph scene_;
};

/// Returns when the window is closed.
void run_window(Feed& feed, const Options& options);
/// Saves a screenshot or the frames of a video, but onto none of `inputs`.
void save_images(Feed& feed, const Options& options, const std::vector<Path>& inputs);

}  // namespace throng::viewer
