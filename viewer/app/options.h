#pragma once

#include "viewer/core/session/viewpoint.h"

namespace throng::viewer {

/// The options of `throng view` as they were typed. An option that was not given is empty.
struct RawOptions {
  std::string directory, connect, key;
  std::string camera, at, floor, size;
  std::vector<std::string> overlays;
  bool hides_names = false;
  bool is_mute = false;
  std::string screenshot, frames, until, fps, speed, measure;
  bool shows_panels = false;
};

struct Options {
  /// A run directory or an endpoint; empty for the newest cluster.
  std::string source;
  Viewpoint viewpoint;
  std::optional<TimeSpec> at, until;
  std::optional<Level> floor;
  Overlays overlays;
  bool is_mute = false;
  Vec2 size{1280, 720};

  Path screenshot, frames;
  double fps = 25;
  std::optional<double> speed;
  bool shows_panels = false;
  std::optional<Seconds> measure;

  bool saves_images() const { return !screenshot.empty() || !frames.empty(); }
};

/// Throws InputError with the name of the invalid option.
Options read_options(const RawOptions& raw);

/// Opens a live feed if the source is running, or else its recording. Throws if it has neither.
std::unique_ptr<Feed> open_feed(const std::string& source, const Path& key);

/// Throws InputError with the option's name if the run ends before `when`.
Tick tick_for(std::string_view option, const TimeSpec& when, const ClockState& clock);

}  // namespace throng::viewer
