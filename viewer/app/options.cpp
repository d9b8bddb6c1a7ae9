#include "viewer/app/options.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "proto/clock_speed.h"
#include "proto/storage/run_files.h"
#include "proto/transport/discovery.h"

namespace throng::viewer {
namespace {

double parse_within(std::string_view text, double least, double most) {
  const auto number = parse_number(text);
  if (!number || *number < least || *number > most)
    throw InputError("must be a number from {} to {}, not \"{}\"", least, most, text);
  return *number;
}

Vec2 parse_size(const std::string& text) {
  constexpr double least = 64;
  constexpr double most = 8192;
  const std::string plain = fold(text);
  const std::vector<std::string_view> sides = split(plain, 'x');
  if (sides.size() != 2) throw InputError("give the width and the height, as in 1280x720");
  const auto side = [&](std::string_view digits) {
    return static_cast<float>(std::round(parse_within(digits, least, most)));
  };
  return {side(sides[0]), side(sides[1])};
}

void add_overlays(const std::string& list, Overlays& overlays) {
  for (const std::string_view name : split(list, ',')) {
    const auto overlay = enum_named<Overlay>(overlay_names, fold(name));
    if (!overlay)
      throw InputError("\"{}\" is not one of {}{}", trim(name), fmt::join(overlay_names, ", "),
                       did_you_mean(name, overlay_names));
    overlays.set(*overlay, true);
  }
}

Path png_path(const Path& path) {
  if (fold(path.extension().string()) != ".png")
    throw InputError("the file's name must end in .png");
  if (path.has_parent_path() && !std::filesystem::is_directory(path.parent_path()))
    throw InputError("there is no directory {}", path.parent_path().string());
  return path;
}

Level parse_level(const std::string& text) {
  const double level =
      parse_within(text, -city::first_staircase_level, city::first_staircase_level);
  if (level != std::floor(level)) throw InputError("must be a whole number, not \"{}\"", text);
  return static_cast<Level>(level);
}

double parse_speed_option(const std::string& text, bool allows_max) {
  const double speed = proto::parse_speed(text);
  if (speed == 0 && !allows_max)
    throw InputError("must be a number for --frames, not \"{}\"", text);
  return speed;
}

}  // namespace

Options read_options(const RawOptions& raw, Options options) {
  const auto read = [](std::string_view name, const std::string& text, const auto& store) {
    try {
      if (!text.empty()) store(text);
    } catch (const InputError& error) {
      throw InputError("{}: {}", name, error.what());
    }
  };
  using Text = const std::string&;
  read("--camera", raw.camera, [&](Text text) { options.viewpoint = parse_viewpoint(text); });
  read("--at", raw.at, [&](Text text) { options.at = parse_time_spec(text); });
  read("--until", raw.until, [&](Text text) { options.until = parse_time_spec(text); });
  read("--level", raw.floor, [&](Text text) { options.floor = parse_level(text); });
  read("--size", raw.size, [&](Text text) { options.size = parse_size(text); });
  read("--screenshot", raw.screenshot, [&](Text text) { options.screenshot = png_path(text); });
  read("--fps", raw.fps, [&](Text text) { options.fps = parse_within(text, 1, 240); });
  read("--speed", raw.speed,
       [&](Text text) { options.speed = parse_speed_option(text, options.frames.empty()); });
  read("--measure", raw.measure,
       [&](Text text) { options.measure = Seconds(seconds_of(parse_duration(text))); });
  options.overlays.set(Overlay::names, !raw.hides_names);
  for (const std::string& list : raw.overlays) {
    read("--overlay", list, [&](Text text) { add_overlays(text, options.overlays); });
  }
  return options;
}

std::unique_ptr<Feed> open_feed(const std::string& source, const Path& key) {
  if (!source.empty() && source.find("://") == std::string::npos && !proto::is_running_in(source))
    return recorded_feed(source);
  proto::find_address(source, key);  // Throws at once if there is no cluster to connect to.
  return live_feed(source, key);
}

Tick tick_for(std::string_view option, const TimeSpec& when, const ClockState& clock) {
  const Tick tick = when.tick_from(clock.start);
  if (clock.end && tick > *clock.end)
    throw InputError("{}: the run lasts from {} to {}, which is {:g} s", option,
                     format_time_of_day(clock.start), format_time_of_day(clock.start + *clock.end),
                     seconds_of(*clock.end));
  return tick;
}

}  // namespace throng::viewer
