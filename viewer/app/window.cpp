// The main loop of the viewer's window.

#include <unistd.h>

#include <iostream>

#include "base/error.h"
#include "viewer/app/view.h"
#include "viewer/platform/audio_player.h"

namespace throng::viewer {
namespace {

class Window {
 public:
  Window(Feed& feed, Options options)
      : feed_(feed),
        options_(std::move(options)),
        canvas_(options_.measure ? Canvas::Kind::window_or_xvfb : Canvas::Kind::window,
                options_.size),
        frame_time_(canvas_.is_software_renderer() && !options_.measure ? 1.0 / 30 : 1.0 / 60) {}

  /// Runs one iteration of the main loop. Returns false once the window has been closed.
  bool run_once() {
    const WallClock::time_point now = WallClock::now();
    const std::optional<std::size_t> events = canvas_.poll_events(gui_.input);
    if (!events) return false;
    feed_.advance(std::min<Seconds>(now - std::exchange(iterated_at_, now), Seconds(1)));
    if (*events > 0 || gui_.input.has_pending()) active_at_ = now;

    // An unchanged view is redrawn only occasionally, because rendering can use every core.
    if (now - active_at_ < Seconds(0.7) || now - drawn_at_ > Seconds(0.4) ||
        view_state() != last_view_state_) {
      const auto before = view_state();
      draw(now - std::exchange(drawn_at_, now));
      last_view_state_ = view_state();
      if (before != last_view_state_) active_at_ = now;
    }
    feed_.wait(std::max<Seconds>(frame_time_ - (WallClock::now() - now), {}));
    return true;
  }

  void measure(Seconds duration) {
    constexpr std::size_t warm_up_frames = 10;
    while (frames_drawn_ < warm_up_frames) {
      if (!feed_.error().empty()) throw Failure("{}", feed_.error());
      if (!run_once()) return;
    }
    const WallClock::time_point start = WallClock::now();
    Seconds longest{};
    while (WallClock::now() - start < duration) {
      active_at_ = WallClock::now();
      if (!run_once()) return;
      longest = std::max<Seconds>(longest, WallClock::now() - iterated_at_);
    }
    std::cout << fmt::format(
        "{:.1f} frames a second, the slowest in {:.0f} ms, at {}x{} with {} people received, on "
        "{}\n",
        static_cast<double>(frames_drawn_ - warm_up_frames) /
            Seconds(WallClock::now() - start).count(),
        1000 * longest.count(), canvas_.size().x, canvas_.size().y,
        view_->session().people.all().size(), canvas_.renderer());
  }

 private:
  std::tuple<Camera, double, SnapshotPtr> view_state() {
    return {view_ ? view_->session().camera : Camera(), feed_.playback().tick,
            feed_.playback().after};
  }

  void draw_feed_status(Seconds elapsed) {
    gui_.run_frame(canvas_.size(), elapsed, [&] { show_feed_status(feed_, false, gui_); });
    canvas_.draw({.size = canvas_.size()}, {gui_.node()});
  }

  void open_view() {
    if (view_) {
      // The other options are dropped, because they referred to the previous city.
      options_ = {.overlays = view_->session().overlays, .is_mute = options_.is_mute};
      view_.reset();
    }
    // ImGui shows a new panel only from its second frame.
    draw_feed_status({});
    draw_feed_status({});

    if (options_.at) {
      feed_.seek(tick_for("--at", *options_.at, feed_.clock()));
      feed_.set_paused(true);
    }
    view_.emplace(feed_, options_, canvas_, gui_);
    if (options_.speed) feed_.set_speed(*options_.speed);
    iterated_at_ = WallClock::now();
  }

  void draw(Seconds elapsed) {
    if (feed_.atlas() && (!view_ || view_->session().atlas != feed_.atlas())) open_view();
    if (!view_) return draw_feed_status(elapsed);
    view_->run_gui_frame(elapsed);
    view_->draw();
    if (!options_.is_mute) audio_.update(view_->session());
    ++frames_drawn_;
  }

  Feed& feed_;
  Options options_;
  Canvas canvas_;
  Gui gui_;
  AudioPlayer audio_;
  std::optional<View> view_;
  Seconds frame_time_;
  WallClock::time_point iterated_at_ = WallClock::now();
  WallClock::time_point drawn_at_ = iterated_at_;
  WallClock::time_point active_at_ = iterated_at_;
  std::tuple<Camera, double, SnapshotPtr> last_view_state_;
  std::size_t frames_drawn_ = 0;
};

}  // namespace

void run_window(Feed& feed, const Options& options) {
  if (options.at && feed.cluster() != nullptr)
    throw InputError(
        "--at: a window on a running cluster shows the present; it goes with a recording or with "
        "--screenshot");
  // The simulation gets priority if it runs on the same machine.
  constexpr int niceness = 5;
  std::ignore = nice(niceness);
  Window window(feed, options);
  if (options.measure) return window.measure(*options.measure);
  while (window.run_once()) {
  }
}

}  // namespace throng::viewer
