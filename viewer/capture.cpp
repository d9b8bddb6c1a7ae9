// Saves screenshots and video frames.

#include <iostream>

#include "base/error.h"
#include "base/text.h"
#include "viewer/view.h"

namespace throng::viewer {
namespace {

constexpr std::size_t most_frames = 999'999;

void wait_for(Feed& feed, const std::function<bool()>& is_ready) {
  while (!is_ready()) {
    if (!feed.trouble().empty()) throw Failure("{}", feed.trouble());
    feed.wait(Seconds(0.01));
  }
}

class Photographer {
 public:
  /// `first` is the tick of the first image. Without it, images show the present tick.
  Photographer(Feed& feed, const Options& options, Canvas& canvas, std::optional<Tick> first)
      : feed_(feed), canvas_(canvas), view_(feed, options, canvas, gui_) {
    const bool is_live = feed.cluster() != nullptr;
    if (options.overlays[Overlay::cluster] && is_live) count_messages();
    // A lead-in lets trails grow, and lets the camera reach the person that it follows.
    const Tick lead =
        options.overlays[Overlay::trails] && is_live ? Feed::trail_ticks : ticks_per_second;
    for (Tick ahead = lead; first && ahead > 0; ahead -= ticks_per_second) {
      settle(*first - std::min(*first, ahead));
    }
    settle(first);
    if (view_.session().subject() != nullptr) find_subject(first);
  }

  void take(std::optional<double> tick, const Path& path) {
    settle(tick);
    // ImGui shows a new panel or glyph only from its second frame.
    view_.compose(Seconds(1));
    view_.draw();
    canvas_.save(path);
  }

 private:
  /// Runs twice, because the camera depends on the frame, and the subscription on the camera.
  void settle(std::optional<double> tick) {
    for (int round = 0; round < 2; ++round) {
      view_.compose(Seconds(1));
      tick ? feed_.go_to(*tick) : feed_.catch_up();
    }
    view_.compose(Seconds(1));
  }
  void find_subject(std::optional<double> tick) {
    Session& session = view_.session();
    std::optional<Dossier> dossier;
    feed_.describe(*session.subject(),
                   session.while_open([&](const Dossier& answer) { dossier = answer; }));
    wait_for(feed_, [&] { return dossier.has_value(); });
    if (!dossier->absence.empty()) throw InputError("--camera: {}", dossier->absence);
    settle(tick);
  }

  /// Waits for two samples of the message counts, from which rates are computed.
  void count_messages() {
    for (int round = 0; round < 15; ++round) {
      view_.compose(Seconds(0.1));
      feed_.wait(Seconds(0.1));
    }
  }

  Feed& feed_;

  Canvas& canvas_;
  Gui gui_;
  View view_;
};

/// Holds a running cluster's clock, so that it does not pass `tick` while the scene is built.
void hold_before(Feed& feed, Tick tick) {
  feed.go_to(feed.moment().tick);
  const auto now = static_cast<Tick>(feed.moment().tick);
  const Clock clock = feed.clock();
  if (now > tick)
    throw InputError("--at: the run has reached {} already", format_time_of_day(clock.start + now));
  if (now < tick)
    std::cerr << fmt::format("Waiting for {}, which is {:g} simulated seconds away{}\n",
                             format_time_of_day(clock.start + tick), seconds_of(tick - now),
                             clock.is_paused ? "; the run is paused" : "");
}

void make_empty_directory(const Path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) throw InputError("--frames: cannot make {}: {}", path.string(), error.message());
  if (!std::filesystem::is_empty(path))
    throw InputError("--frames: {} is not empty", path.string());
}

void take_frames(Feed& feed, const Options& options, Canvas& canvas, Tick first) {
  if (!options.until && !feed.clock().end)
    throw InputError("--frames: on a run without a duration, it needs --until");
  const Tick last =
      options.until ? tick_for("--until", *options.until, feed.clock()) : *feed.clock().end;
  if (last < first)
    throw InputError("--until: is before {}, where the frames start",
                     format_time_of_day(feed.clock().start + first));
  const double ticks_apart = ticks_per_second * options.speed.value_or(1) / options.frames_a_second;
  const double count = std::floor((last - first) / ticks_apart + 1e-6) + 1;
  if (count > most_frames)
    throw InputError(
        "--frames: that makes {:.0f} frames, and the most is {}; use --until or --speed", count,
        most_frames);
  make_empty_directory(options.frames);

  Photographer photographer(feed, options, canvas, first);
  const double start = feed.moment().tick;
  std::size_t taken = 0;
  for (double tick = start; tick <= last + 1e-6;
       tick = start + static_cast<double>(taken) * ticks_apart) {
    photographer.take(std::min<double>(tick, last),
                      options.frames / fmt::format("{:06}.png", ++taken));
  }
  std::cout << fmt::format("Wrote {} to {}\n", counted(taken, "frame", "frames"),
                           options.frames.string());
}

}  // namespace

void take_pictures(Feed& feed, const Options& options) {
  Canvas canvas(Canvas::Kind::image, options.size);
  wait_for(feed, [&] { return feed.atlas() != nullptr; });
  const Tick first = options.at ? tick_for("--at", *options.at, feed.clock())
                                : static_cast<Tick>(feed.moment().tick);
  if (feed.cluster() == nullptr) {
    feed.go_to(first);
  } else if (options.at) {
    hold_before(feed, first);
  }
  if (!options.frames.empty()) return take_frames(feed, options, canvas, first);
  const std::optional<Tick> tick = options.at ? std::optional(first) : std::nullopt;
  Photographer(feed, options, canvas, tick).take(tick, options.screenshot);
}

}  // namespace throng::viewer
