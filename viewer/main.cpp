// `throng-view`, which `throng view` and `throng run` start.

#include <fmt/format.h>

#include "base/command_line.h"
#include "base/read_log.h"
#include "proto/storage/output_guard.h"
#include "viewer/app/view.h"

namespace throng::viewer {
namespace {

void save_images_of(const std::string& source, const Path& key, const Options& options) {
  const ReadLog read_log;
  const std::unique_ptr<Feed> feed = open_feed(source, key);
  std::vector<Path> inputs = proto::files_of_runs(source);
  inputs.insert(inputs.end(), read_log.files().begin(), read_log.files().end());
  save_images(*feed, options, inputs);
}

int run(int argc, char** argv) {
  CLI::App app("Watch a running city or a recording in 3D.", "throng view");
  std::string source, key, frames_folder;
  RawOptions raw;
  Options given;
  const auto add = [&](const char* name, const char* value, std::string& text, const char* help) {
    return app.add_option(name, text, help)->type_name(value)->take_last();
  };
  CLI::Option* directory =
      app.add_option("DIR", source, "A run directory: live while it runs, and else its recording");
  add("--connect", "RUN", source, "A run directory or an endpoint (your newest cluster)")
      ->excludes(directory);
  add("--key", "FILE", key, "Your key, for a cluster that has keys ($THRONG_KEY)");
  add("--camera", "VIEW", raw.camera,
      "street, air or top, each also with :PLACE; follow:person 12; eyes:group G; or "
      "X,Y,DISTANCE,BEARING,PITCH (street)");
  add("--at", "TIME", raw.at, "A time of day such as 08:15, or one since the start such as 90s");
  const std::span names(overlay_names.begin(), overlay_names.end() - 1);
  app.add_option("--overlay", raw.overlays,
                 fmt::format("Any of {} and {}", fmt::join(names, ", "), overlay_names.back()))
      ->type_name("A,B")
      ->allow_extra_args(false);
  app.add_flag("--mute", given.is_mute, "Do not play the objects' sounds");
  app.add_flag("--no-names", raw.hides_names, "Leave out the names of streets and places");
  add("--level", "N", raw.floor, "Cut away all above that floor");
  add("--size", "WxH", raw.size, "In pixels (1280x720)");
  add("--speed", "X", raw.speed, "Times real time, or max");
  CLI::Option* screenshot =
      add("--screenshot", "FILE.png", raw.screenshot, "Write one picture, with no window");
  CLI::Option* frames = add("--frames", "DIR", frames_folder, "Write numbered pictures for a video")
                            ->excludes(screenshot);
  add("--until", "TIME", raw.until, "Where the frames end (the end of the run)")->needs(frames);
  add("--fps", "N", raw.fps, "Frames for a second of video (25)")->needs(frames);
  app.add_flag("--overwrite", given.overwrite, "Replace pictures that Throng did not write");
  app.add_flag("--panels", given.shows_panels, "Have the window's panels in the pictures too");
  add("--measure", "TIME", raw.measure, "Print the frame rate over that long, and end")
      ->excludes(screenshot)
      ->excludes(frames);
  if (!parse_command_line(app, argc, argv)) return 0;
  given.frames = frames_folder;
  const Options options = read_options(raw, given);
  if (options.saves_images()) {
    save_images_of(source, key, options);
  } else {
    run_window(*open_feed(source, key), options);
  }
  return 0;
}

}  // namespace
}  // namespace throng::viewer

int main(int argc, char** argv) try {
  return throng::viewer::run(argc, argv);
} catch (const std::exception& error) {
  return throng::report_failure(error);
}
