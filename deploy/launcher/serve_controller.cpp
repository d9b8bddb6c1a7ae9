#include "deploy/launcher/serve_controller.h"

#include <iostream>

#include "controller/controller.h"
#include "deploy/launcher/launcher.h"
#include "deploy/launcher/run_directory.h"
#include "deploy/scenario/scenario.h"

namespace throng::deploy {
namespace {

controller::ControllerOptions options_for(const Path& directory, const std::string& plain_endpoint,
                                          const RunSettings& settings) {
  return {directory, plain_endpoint, settings.keys.empty() ? "" : settings.listen, settings.keys,
          settings.patience};
}

}  // namespace

void serve_controller(const ControllerCommand& command, const GivenOptions& options) {
  for (const auto& [name, value] : options) {
    if (!command.stored.empty() && name != "listen" && name != "keys" && name != "patience")
      throw InputError("--stored goes only with --listen, --keys and --patience");
    if (name == "ranks" || name == "hosts" || name == "city-workers" || name == "seeds")
      throw InputError("--{} is for `throng run`; by hand, start those processes yourself", name);
  }
  const RunSettings settings = settings_for(command.input, options);
  if (!command.for_launcher.empty())
    return controller::run_controller(options_for(command.stored, command.for_launcher, settings),
                                      [] {});
  if (command.may_resume && settings.out.empty()) throw InputError("--or-resume needs --out");

  const bool has_stored_run =
      command.may_resume && std::filesystem::exists(proto::RunFiles{settings.out}.journal());
  std::optional<NewRunDirectory> new_directory;
  if (command.stored.empty() && !has_stored_run) {
    RunSettings new_settings = settings;
    // A run without a journal never finished its set-up, so it can be overwritten.
    new_settings.overwrite = new_settings.overwrite || command.may_resume;
    new_directory.emplace(new_settings);
  }
  const Path directory = new_directory    ? new_directory->path()
                         : has_stored_run ? settings.out
                                          : Path(command.stored);
  const RunLock run_lock(directory, settings);
  controller::run_controller(options_for(directory, run_lock.plain_endpoint(), settings), [&] {
    if (new_directory) new_directory->commit();
    std::cout << "Listening on "
              << (settings.keys.empty() ? run_lock.plain_endpoint() : settings.listen) << '\n'
              << std::flush;
  });
  if (settings.wants_report && std::filesystem::exists(proto::RunFiles{directory}.summary()))
    write_run_report(directory);
}

}  // namespace throng::deploy
