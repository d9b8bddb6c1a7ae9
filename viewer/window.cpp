// The main loop of the viewer's window.

#include <unistd.h>

#include <csignal>
#include <iostream>

#include "base/error.h"
#include "viewer/loudspeaker.h"
#include "viewer/view.h"

namespace throng::viewer {
namespace {

using WallClock = std::chrono::steady_clock;

volatile std::sig_atomic_t is_interrupted = 0;

class Window {
 public:
  Window(Feed& feed, Options options)
      : feed_(feed),
        options_(std::move(options)),
        canvas_(options_.measure ? Canvas::Kind::window_anywhere : Canvas::Kind::window,
                options_.size),
        frame_time_(canvas_.is_in_software() && !options_.measure ? 1.0 / 30 : 1.0 / 60) {}

  /// Runs one iteration of the main loop. Returns false once the window has been closed.
  bool turn() {
    const WallClock::time_point now = WallClock::now();
    const std::optional<std::size_t> events = canvas_.take_events(gui_.input);
    if (!events || is_interrupted != 0) return false;
    feed_.advance(std::min<Seconds>(now - std::exchange(turned_at_, now), Seconds(1)));
    if (*events > 0 || gui_.input.is_waiting()) stirred_at_ = now;

    // An unchanged view is redrawn only occasionally, because rendering can use every core.
    if (now - stirred_at_ < Seconds(0.7) || now - drawn_at_ > Seconds(0.4) ||
        look() != last_look_) {
      const auto before = look();
      draw(now - std::exchange(drawn_at_, now));
      last_look_ = look();
      if (before != last_look_) stirred_at_ = now;
    }
    feed_.wait(std::max<Seconds>(frame_time_ - (WallClock::now() - now), {}));
    return true;
  }

  void measure(Seconds duration) {
    constexpr std::size_t to_warm_up = 10;
    while (pictures_ < to_warm_up) {
      if (!feed_.trouble().empty()) throw Failure("{}", feed_.trouble());
      if (!turn()) return;
    }
    const WallClock::time_point start = WallClock::now();
    Seconds longest{};
    while (WallClock::now() - start < duration) {
      stirred_at_ = WallClock::now();
      if (!turn()) return;
      longest = std::max<Seconds>(longest, WallClock::now() - turned_at_);
    }
    std::cout << fmt::format(
        "{:.1f} frames a second, the slowest in {:.0f} ms, at {}x{} with {} people received, on "
        "{}\n",
        static_cast<double>(pictures_ - to_warm_up) / Seconds(WallClock::now() - start).count(),
        1000 * longest.count(), canvas_.size().x, canvas_.size().y,
        view_->session().cast.actors().size(), canvas_.renderer());
  }

 private:
  std::tuple<Camera, double, SnapshotPtr> look() {
    return {view_ ? view_->session().camera : Camera(), feed_.moment().tick, feed_.moment().after};
  }

  void draw_notice(Seconds elapsed) {
    gui_.compose(canvas_.size(), elapsed, [&] { show_notice(feed_, false, gui_); });
    canvas_.draw({.size = canvas_.size()}, {gui_.node()});
  }

  void open_view() {
    if (view_) {
      // The other options are dropped, because they referred to the previous city.
      options_ = {.overlays = view_->session().overlays, .is_mute = options_.is_mute};
      view_.reset();
    }
    // ImGui shows a new panel only from its second frame.
    draw_notice({});
    draw_notice({});

    if (options_.at) {
      feed_.go_to(tick_for("--at", *options_.at, feed_.clock()));
      feed_.set_paused(true);
    }
    view_.emplace(feed_, options_, canvas_, gui_);
    if (options_.speed) feed_.set_speed(*options_.speed);
    turned_at_ = WallClock::now();
  }

  void draw(Seconds elapsed) {
    if (feed_.atlas() && (!view_ || view_->session().atlas != feed_.atlas())) open_view();
    if (!view_) return draw_notice(elapsed);
    view_->compose(elapsed);
    view_->draw();
    if (!options_.is_mute) loudspeaker_.update(view_->session());
    ++pictures_;
  }

  Feed& feed_;
  Options options_;
  Canvas canvas_;
  Gui gui_;
  Loudspeaker loudspeaker_;
  std::optional<View> view_;
  Seconds frame_time_;
  WallClock::time_point turned_at_ = WallClock::now();
  WallClock::time_point drawn_at_ = turned_at_;
  WallClock::time_point stirred_at_ = turned_at_;
  std::tuple<Camera, double, SnapshotPtr> last_look_;
  std::size_t pictures_ = 0;
};

}  // namespace

void run_window(Feed& feed, const Options& options) {
  if (options.at && feed.cluster() != nullptr)
    throw InputError(
        "--at: a window on a running cluster shows the present; it goes with a recording or with "
        "--screenshot");
  // The simulation gets priority if it runs on the same machine.
  constexpr int yielding = 5;
  std::ignore = nice(yielding);
  // Signals end the loop cleanly, so that the user's avatar is released.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    std::ignore = std::signal(signal, [](int) { is_interrupted = 1; });
  }
  Window window(feed, options);
  if (options.measure) return window.measure(*options.measure);
  while (window.turn()) {
  }
}

}  // namespace throng::viewer
