// `throng-studio`, which `throng studio` starts.

#include "base/command_line.h"
#include "viewer/app/options.h"
#include "viewer/studio/window.h"

namespace throng::studio {
namespace {

int run(int argc, char** argv) {
  CLI::App app("Edit minds, objects and scenarios while the city runs.", "throng studio");
  std::string input = ".";
  std::string outline;
  viewer::RawOptions raw{.camera = "air", .size = "1600x900"};
  app.add_option("FOLDER", input, "Your files, or a scenario among them (this folder)");
  app.add_option("--camera", raw.camera, "As for `throng view` (air)")->type_name("VIEW");
  app.add_option("--size", raw.size, "In pixels (1600x900)")->type_name("WxH");
  app.add_option("--outline", outline, "Keep a list of the window's controls there, as JSON")
      ->type_name("FILE");
  if (!parse_command_line(app, argc, argv)) return 0;

  const viewer::Options view = viewer::read_options(raw);
  Options options{.folder = input, .viewpoint = view.viewpoint, .size = view.size};
  if (std::filesystem::is_regular_file(options.folder)) {
    options.scenario = options.folder.filename().string();
    options.folder = std::filesystem::absolute(options.folder).parent_path();
  }
  if (!outline.empty()) options.outline = std::filesystem::absolute(outline);
  run_studio(options);
  return 0;
}

}  // namespace
}  // namespace throng::studio

int main(int argc, char** argv) try {
  return throng::studio::run(argc, argv);
} catch (const std::exception& error) {
  return throng::report_failure(error);
}
