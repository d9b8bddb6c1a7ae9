// Saves screenshots and video frames.

#include <iostream>

#include "base/error.h"
#include "base/text.h"
#include "viewer/app/picture_files.h"
#include "viewer/app/view.h"

namespace throng::viewer {
namespace {

constexpr std::size_t max_frames = 999'999;

void wait_for(Feed& feed, const std::function<bool()>& is_ready) {
  while (!is_ready()) {
    if (!feed.error().empty()) throw Failure("{}", feed.error());
    feed.wait(Seconds(0.01));
  }
}

class ImageCapture {
 public:
  /// `first` is the tick of the first image. Without it, images show the present tick.
  ImageCapture(Feed& feed, const Options& options, Canvas& canvas, std::optional<Tick> first)
      : feed_(feed), canvas_(canvas), view_(feed, options, canvas, gui_) {
    const bool is_live = feed.cluster() != nullptr;
    // The cluster overlay needs two samples of the message counts, from which it computes rates.
    for (int round = 0; round < 15 && options.overlays[Overlay::cluster] && is_live; ++round) {
      view_.run_gui_frame(Seconds(0.1));
      feed_.wait(Seconds(0.1));
    }
    // A lead-in lets trails grow, and lets the camera reach the person that it follows.
    const Tick lead_in =
        options.overlays[Overlay::trails] && is_live ? Feed::trail_ticks : ticks_per_second;
    for (Tick ahead = lead_in; first && ahead > 0; ahead -= ticks_per_second) {
      settle(*first - std::min(*first, ahead));
    }
    settle(first);
    if (view_.session().subject() != nullptr) find_subject(first);
  }

  std::string take_png(std::optional<double> tick) {
    settle(tick);
    // ImGui shows a new panel or glyph only from its second frame.
    view_.run_gui_frame(Seconds(1));
    view_.draw();
    return canvas_.as_png();
  }

 private:
  /// Runs twice, because the camera depends on the frame, and the subscription on the camera.
  void settle(std::optional<double> tick) {
    for (int round = 0; round < 2; ++round) {
      view_.run_gui_frame(Seconds(1));
      tick ? feed_.seek(*tick) : feed_.catch_up();
    }
    view_.run_gui_frame(Seconds(1));
  }

  void find_subject(std::optional<double> tick) {
    Session& session = view_.session();
    std::optional<PersonDetails> details;
    feed_.request_details(*session.subject(),
                          session.if_alive([&](const PersonDetails& answer) { details = answer; }));
    wait_for(feed_, [&] { return details.has_value(); });
    if (!details->absence().empty()) throw InputError("--camera: {}", details->absence());
    settle(tick);
  }

  Feed& feed_;
  Canvas& canvas_;
  Gui gui_;
  View view_;
};

/// Holds a running cluster's clock, so that it does not pass `tick` while the scene is built.
void hold_before(Feed& feed, Tick tick) {
  feed.seek(feed.playback().tick);
  const auto now = static_cast<Tick>(feed.playback().tick);
  const ClockState clock = feed.clock();
  if (now > tick)
    throw InputError("--at: the run has reached {} already", format_time_of_day(clock.start + now));
  if (now < tick)
    std::cerr << fmt::format("Waiting for {}, which is {:g} simulated seconds away{}\n",
                             format_time_of_day(clock.start + tick), seconds_of(tick - now),
                             clock.is_paused ? "; the run is paused" : "");
}

void save_frames(Feed& feed, const Options& options, Canvas& canvas, Tick first,
                 FrameFolder& folder) {
  const ClockState clock = feed.clock();
  if (!options.until && !clock.end)
    throw InputError("--frames: on a run without a duration, it needs --until");
  const Tick last = options.until ? tick_for("--until", *options.until, clock) : *clock.end;
  if (last < first)
    throw InputError("--until: is before {}, where the frames start",
                     format_time_of_day(clock.start + first));
  const double ticks_per_frame = ticks_per_second * options.speed.value_or(1) / options.fps;
  const double count = std::floor((last - first) / ticks_per_frame + 1e-6) + 1;
  if (count > max_frames)
    throw InputError(
        "--frames: that makes {:.0f} frames, and the most is {}; use --until or --speed", count,
        max_frames);

  ImageCapture capture(feed, options, canvas, first);
  const double start = feed.playback().tick;
  for (double tick = start; tick <= last + 1e-6;
       tick = start + static_cast<double>(folder.size()) * ticks_per_frame) {
    folder.add(capture.take_png(std::min<double>(tick, last)));
  }
  folder.finish();
  std::cout << fmt::format("Wrote {} to {}\n", format_count(folder.size(), "frame", "frames"),
                           options.frames.string());
}

}  // namespace

void save_images(Feed& feed, const Options& options, const std::vector<Path>& inputs) {
  std::optional<PictureFile> screenshot;
  std::optional<FrameFolder> frames;
  if (options.frames.empty()) {
    screenshot.emplace(options.screenshot, inputs, options.overwrite);
  } else {
    frames.emplace(options.frames, inputs, options.overwrite);
  }
  Canvas canvas(Canvas::Kind::image, options.size);
  wait_for(feed, [&] { return feed.atlas() != nullptr; });
  const Tick first = options.at ? tick_for("--at", *options.at, feed.clock())
                                : static_cast<Tick>(feed.playback().tick);
  if (feed.cluster() == nullptr) {
    feed.seek(first);
  } else if (options.at) {
    hold_before(feed, first);
  }
  if (frames) return save_frames(feed, options, canvas, first, *frames);
  const std::optional<Tick> tick = options.at ? std::optional(first) : std::nullopt;
  screenshot->write(ImageCapture(feed, options, canvas, tick).take_png(tick));
}

}  // namespace throng::viewer
