#include "viewer/options.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "proto/clock_speed.h"
#include "proto/discovery.h"
#include "proto/run_files.h"

namespace throng::viewer {
namespace {

double number_within(std::string_view text, double least, double most) {
  const auto number = parse_number(text);
  if (!number || *number < least || *number > most)
    throw InputError("must be a number from {} to {}, not \"{}\"", least, most, text);
  return *number;
}

Vec2 size_in(const std::string& text) {
  constexpr double least = 64;
  constexpr double most = 8192;
  const std::string plain = fold(text);
  const std::vector<std::string_view> sides = split(plain, 'x');
  if (sides.size() != 2) throw InputError("give the width and the height, as in 1280x720");
  const auto side = [&](std::string_view digits) {
    return static_cast<float>(std::round(number_within(digits, least, most)));
  };
  return {side(sides[0]), side(sides[1])};
}

void add_overlays(const std::string& list, Overlays& overlays) {
  for (const std::string_view name : split(list, ',')) {
    const auto* known = std::ranges::find(overlay_names, fold(name));
    if (known == overlay_names.end())
      throw InputError("\"{}\" is not one of {}{}", trim(name), fmt::join(overlay_names, ", "),
                       did_you_mean(name, overlay_names));
    overlays.set(static_cast<Overlay>(known - overlay_names.begin()), true);
  }
}

Path png_named(const Path& path) {
  if (fold(path.extension().string()) != ".png")
    throw InputError("the file's name must end in .png");
  if (path.has_parent_path() && !std::filesystem::is_directory(path.parent_path()))
    throw InputError("there is no directory {}", path.parent_path().string());
  return path;
}

Level level_in(const std::string& text) {
  const double level = number_within(text, -city::first_staircase, city::first_staircase);
  if (level != std::floor(level)) throw InputError("must be a whole number, not \"{}\"", text);
  return static_cast<Level>(level);
}

double speed_in(const std::string& text, bool may_be_max) {
  const double speed = proto::parse_speed(text);
  if (speed == 0 && !may_be_max)
    throw InputError("must be a number for --frames, not \"{}\"", text);
  return speed;
}

}  // namespace

Options read_options(const GivenOptions& given) {
  Options options{.source = given.directory.empty() ? given.connect : given.directory,
                  .is_mute = given.is_mute,
                  .frames = given.frames,
                  .shows_panels = given.shows_panels};
  const auto read = [](std::string_view name, const std::string& text, const auto& take) {
    try {
      if (!text.empty()) take(text);
    } catch (const InputError& error) {
      throw InputError("{}: {}", name, error.what());
    }
  };
  using Text = const std::string&;
  read("--camera", given.camera, [&](Text text) { options.viewpoint = parse_viewpoint(text); });
  read("--at", given.at, [&](Text text) { options.at = parse_when(text); });
  read("--until", given.until, [&](Text text) { options.until = parse_when(text); });
  read("--level", given.floor, [&](Text text) { options.floor = level_in(text); });
  read("--size", given.size, [&](Text text) { options.size = size_in(text); });
  read("--screenshot", given.screenshot, [&](Text text) { options.screenshot = png_named(text); });
  read("--fps", given.frames_a_second,
       [&](Text text) { options.frames_a_second = number_within(text, 1, 240); });
  read("--speed", given.speed,
       [&](Text text) { options.speed = speed_in(text, given.frames.empty()); });
  read("--measure", given.measure,
       [&](Text text) { options.measure = Seconds(seconds_of(parse_duration(text))); });
  options.overlays.set(Overlay::names, !given.hides_names);
  for (const std::string& list : given.overlays) {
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

Tick tick_for(std::string_view option, const When& when, const Clock& clock) {
  const Tick tick = when.tick_from(clock.start);
  if (clock.end && tick > *clock.end) {
    throw InputError("{}: the run lasts from {} to {}, which is {:g} s", option,
                     format_time_of_day(clock.start), format_time_of_day(clock.start + *clock.end),
                     seconds_of(*clock.end));
  }
  return tick;
}

}  // namespace throng::viewer
