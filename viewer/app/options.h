#pragma once

#include "viewer/core/session/viewpoint.h"

namespace throng::viewer {

struct Options {
  Viewpoint viewpoint;
  std::optional<TimeSpec> at, until;
  std::optional<Level> floor;
  Overlays overlays;
  bool is_mute = false;
  Vec2 size{1280, 720};

  Path screenshot, frames;
  bool overwrite = false;
  double fps = 25;
  std::optional<double> speed;
  bool shows_panels = false;
  std::optional<Seconds> measure;

  bool saves_images() const { return !screenshot.empty() || !frames.empty(); }
};

/// The options that need parsing, as they were typed. An option that was not given is empty.
struct RawOptions {
  std::string camera, at, floor, size;
  std::vector<std::string> overlays;
  bool hides_names = false;
  std::string screenshot, until, fps, speed, measure;
};

/// Completes `options`. Throws InputError with the name of the invalid option.
Options read_options(const RawOptions& raw, Options options = {});

/// `source` is a run directory, an endpoint, or empty for the newest cluster.
/// Opens a live feed if the source is running, or else its recording. Throws if it has neither.
std::unique_ptr<Feed> open_feed(const std::string& source, const Path& key);

/// Throws InputError with the option's name if the run ends before `when`.
Tick tick_for(std::string_view option, const TimeSpec& when, const ClockState& clock);

}  // namespace throng::viewer
