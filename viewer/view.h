#pragma once

#include "viewer/canvas.h"
#include "viewer/draw/scene.h"
#include "viewer/options.h"
#include "viewer/ui/panels.h"

namespace throng::viewer {

/// One city on a canvas: its session, its scene and its panels.
class View {
 public:
  /// The feed must have its city. Throws InputError if that lacks what the options name.
  View(Feed& feed, const Options& options, Canvas& canvas, Gui& gui);
  View(const View&) = delete;
  View& operator=(const View&) = delete;
  ~View();

  Session& session() { return *session_; }
  Steering& steering() { return steering_; }
  Panels& panels() { return panels_; }
  /// Takes the input, and lays out all that is drawn over the city.
  void compose(Seconds elapsed);
  /// The same within a frame of the GUI, for a city that takes that much of the canvas.
  void lay_out(Seconds elapsed, Vec2 size);
  void draw();

 private:
  void show_panels();

  Canvas& canvas_;
  Gui& gui_;
  bool shows_panels_;
  std::shared_ptr<Session> session_;
  Steering steering_;
  Panels panels_;
  Scene scene_;
};

/// Until the window is closed.
void run_window(Feed& feed, const Options& options);
/// A screenshot, or the frames of a video.
void take_pictures(Feed& feed, const Options& options);

}  // namespace throng::viewer
