#include "deploy/launcher/launcher.h"

#include <iostream>

#include "base/text.h"
#include "clients/report/report.h"
#include "controller/controller.h"
#include "controller/storage/run_versions.h"
#include "deploy/launcher/progress_line.h"
#include "deploy/launcher/supervisor.h"
#include "deploy/scenario/scenario.h"
#include "proto/storage/stored_files.h"

namespace throng::deploy {
namespace {

void write_run_report(const Path& directory) {
  show_progress("Writing the report");
  try {
    report::write_report(directory);
    clear_progress();
  } catch (const Failure& error) {
    clear_progress();
    throw Failure("the run is whole, but has no report: {}", error.what());
  }
}

void print_summary(const proto::RunFiles& files, std::ostream& out) {
  const proto::RunSummary summary = proto::read_summary(files);
  out << fmt::format("Ran {:.1f} s with {}: {} started, {} arrived, {} failed. Results are in {}\n",
                     seconds_of(summary.ticks), format_count(summary.people, "person", "people"),
                     format_count(summary.trips_started, "trip", "trips"), summary.trips_arrived,
                     summary.trips_failed, files.directory.string());
}

int supervise(const Path& directory, const RunSettings& settings,
              const std::function<void()>& on_start = {}, Verbosity verbosity = Verbosity::normal) {
  const int status = Supervisor(directory, settings, verbosity).run(on_start);
  const proto::RunFiles files{directory};
  if (status != 0 || !std::filesystem::exists(files.summary())) return status;
  if (settings.wants_report) write_run_report(directory);
  print_summary(files, verbosity == Verbosity::normal ? std::cout : std::cerr);
  return status;
}

}  // namespace

int launch(const RunSettings& settings, Verbosity verbosity,
           const std::function<void()>& on_start) {
  NewRunDirectory directory(settings);
  if (verbosity == Verbosity::normal && settings.spec.people() == 0 &&
      settings.spec.residents() == 0 && settings.spec.crowds().empty() && !settings.has_people &&
      settings.spec.object_commands().empty()) {
    std::cout << "The city starts empty; --people N fills it.\n";
  }
  const auto commit = [&] {
    directory.commit();
    if (on_start) on_start();
  };
  return supervise(directory.path(), settings, commit, verbosity);
}

int resume(const Path& directory, const GivenOptions& options, const std::string& at) {
  if (!options.contains("out")) {
    if (!at.empty())
      throw InputError("--at would undo what came after; add --out DIR to go on in a copy");
    return supervise(directory, reopen_run_directory(directory, options));
  }
  const RunSettings settings = branch_run_directory(directory, options, at);
  return supervise(settings.out, settings);
}

int replay(const Path& directory, const GivenOptions& options) {
  controller::StoredRun original(directory);
  if (original.reached == 0) throw InputError("{}: has run no ticks", directory.string());
  RunSettings settings{original.spec};
  apply_options(settings, options);
  settings.is_headless = true;
  settings.spec.set_replay_of(original.files.fingerprints());
  const auto other = controller::other_version_of(original);
  settings.spec.set_replays_other_version(other.has_value());
  settings.spec.set_duration(original.reached);
  settings.spec.set_record(0);
  settings.spec.set_trace(false);
  settings.spec.set_checkpoint_every(0);

  const ScratchDirectory scratch;
  const proto::RunFiles copy{scratch.path()};
  write_single_record(copy.spec(), spec_format, settings.spec.SerializeAsString());
  original.checkpoint.Clear();
  original.branch(copy, never);
  const int status = Supervisor(copy.directory, settings, Verbosity::quiet).run({});
  if (other && status != 0)
    std::cerr << fmt::format(
        "throng: Throng {} recorded this run, and its results can differ from this version's\n",
        other->version);
  if (status != 0) return status;
  if (other) {
    std::cout << fmt::format(
        "The replay is identical through all {} in its people, objects and events. Throng {} "
        "recorded the run, so the state hashes cannot be compared.\n",
        format_count(original.reached, "tick", "ticks"), other->version);
    return 0;
  }

  const std::string hash = proto::read_summary(copy).state_hash;
  const std::string expected =
      original.has_ended_cleanly() ? proto::read_summary(original.files).state_hash : hash;
  if (hash != expected) {
    throw Failure("the replay ends at tick {} with the state hash {}, and {} has {}",
                  original.reached, hash, original.files.summary().string(), expected);
  }
  std::cout << fmt::format("The replay is identical through all {}, with the state hash {}.\n",
                           format_count(original.reached, "tick", "ticks"), hash);
  return 0;
}

void serve_controller(const ControllerCommand& command, const GivenOptions& options) {
  for (const auto& [name, value] : options) {
    if (!command.stored.empty() && name != "listen" && name != "keys" && name != "patience")
      throw InputError("--stored goes only with --listen, --keys and --patience");
    if (name == "ranks" || name == "hosts" || name == "city-workers" || name == "seeds")
      throw InputError("--{} is for `throng run`; by hand, start those processes yourself", name);
  }
  const RunSettings settings = settings_for(command.input, options);
  const auto serve = [&](const Path& directory, const std::string& plain,
                         const auto& on_listening) {
    const std::string secured = settings.keys.empty() ? "" : settings.listen;
    controller::run_controller({directory, plain, secured, settings.keys, settings.patience},
                               on_listening);
  };
  if (!command.for_launcher.empty()) return serve(command.stored, command.for_launcher, [] {});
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
  serve(directory, run_lock.plain_endpoint(), [&] {
    if (new_directory) new_directory->commit();
    std::cout << "Listening on "
              << (settings.keys.empty() ? run_lock.plain_endpoint() : settings.listen) << '\n'
              << std::flush;
  });
  if (settings.wants_report && std::filesystem::exists(proto::RunFiles{directory}.summary()))
    write_run_report(directory);
}

}  // namespace throng::deploy
