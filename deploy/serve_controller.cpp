#include "deploy/serve_controller.h"

#include <iostream>

#include "controller/controller.h"
#include "deploy/launcher.h"
#include "deploy/run_directory.h"
#include "deploy/scenario.h"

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

  const bool is_there =
      command.may_resume && std::filesystem::exists(proto::RunFiles{settings.out}.journal());
  std::optional<NewRunDirectory> fresh;
  if (command.stored.empty() && !is_there) {
    RunSettings anew = settings;
    // A run without a journal never finished its set-up, so it can be overwritten.
    anew.overwrite = anew.overwrite || command.may_resume;
    fresh.emplace(anew);
  }
  const Path directory = fresh ? fresh->path() : is_there ? settings.out : Path(command.stored);
  const RunClaim claim(directory, settings);
  controller::run_controller(options_for(directory, claim.plain_endpoint(), settings), [&] {
    if (fresh) fresh->keep();
    std::cout << "Listening on "
              << (settings.keys.empty() ? claim.plain_endpoint() : settings.listen) << '\n'
              << std::flush;
  });
  if (settings.wants_report && std::filesystem::exists(proto::RunFiles{directory}.summary()))
    leave_report(directory);
}

}  // namespace throng::deploy
