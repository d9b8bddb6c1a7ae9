// Screenshots, and the frames of a video.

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
  Photographer(Feed& feed, const Options& options, Canvas& canvas, Tick first)
      : feed_(feed), canvas_(canvas), view_(feed, options, canvas, gui_) {
    if (options.overlays[Overlay::cluster] && feed.cluster() != nullptr) count_messages();
    // The seconds before let trails grow, and the camera find whom it follows.
    const bool has_trails = options.overlays[Overlay::trails] && feed.cluster() != nullptr;
    for (Tick ahead = has_trails ? Feed::trail_ticks : ticks_per_second;;
         ahead -= ticks_per_second) {
      view_.compose(Seconds(1));
      feed.go_to(first - std::min(first, ahead));
      if (ahead == 0 || feed.moment().tick >= first) break;
    }
    find_subject();
  }

  void take(double tick, const Path& path) {
    feed_.go_to(tick);
    // The camera moves, its subscription follows, and then the panels and the font settle.
    view_.compose(Seconds(1));
    feed_.go_to(tick);
    view_.compose(Seconds(1));
    view_.compose(Seconds(1));
    view_.draw();
    canvas_.save(path);
  }

 private:
  void find_subject() {
    Session& session = view_.session();
    if (session.subject() == nullptr) return;
    const Ride ride = session.ride();
    const Subject subject = *session.subject();
    session.select({});
    session.select(subject);
    wait_for(feed_, [&] { return session.dossier().has_value(); });
    if (!session.dossier()->absence.empty())
      throw InputError("--camera: {}", session.dossier()->absence);
    view_.compose(Seconds(1));
    feed_.go_to(feed_.moment().tick);
    view_.compose(Seconds(1));
    session.set_ride(ride);
  }

  /// Rates take two counts.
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

void make_empty_directory(const Path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) throw InputError("--frames: cannot make {}: {}", path.string(), error.message());
  if (!std::filesystem::is_empty(path))
    throw InputError("--frames: {} is not empty", path.string());
}

void take_frames(Feed& feed, const Options& options, Canvas& canvas, Tick first) {
  if (!options.until && !feed.clock().end)
    throw InputError("--frames: on a running cluster, it needs --until");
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
    // The clock must not pass it while the city is being built.
    feed.go_to(feed.moment().tick);
    if (feed.moment().tick > first)
      throw InputError(
          "--at: the run has reached {} already",
          format_time_of_day(feed.clock().start + static_cast<Tick>(feed.moment().tick)));
  }
  if (!options.frames.empty()) return take_frames(feed, options, canvas, first);
  Photographer photographer(feed, options, canvas, first);
  photographer.take(feed.moment().tick, options.screenshot);
}

}  // namespace throng::viewer
