#include "deploy/launcher/launcher.h"

#include <iostream>

#include "base/text.h"
#include "city/model/calendar.h"
#include "clients/report/report.h"
#include "controller/controller.h"
#include "controller/storage/run_versions.h"
#include "deploy/launcher/progress_line.h"
#include "deploy/launcher/resumption.h"
#include "deploy/launcher/supervisor.h"
#include "deploy/scenario/scenario.h"
#include "proto/storage/output_guard.h"
#include "proto/storage/stored_files.h"

namespace throng::deploy {
namespace {

void write_run_report(const RunDirectory& directory, const RunSettings& settings) {
  if (!settings.wants_report) return;
  show_progress("Writing the report");
  try {
    report::write_report_at_end(directory.path(), settings.overwrite);
    clear_progress();
  } catch (const Failure& error) {
    clear_progress();
    throw Failure("the run is whole, but has no report: {}", error.what());
  }
}

void remove_own_report(const Path& directory) try {
  proto::OutputGuard guard;
  report::claim_report(guard, directory, false).remove();
} catch (const InputError&) {
  return;  // The file is the user's.
}

void announce_timetable(const RunSettings& settings, Verbosity verbosity) {
  if (verbosity == Verbosity::normal && !settings.spec.timetable().empty())
    std::cout << fmt::format("The timetable runs from {}.\n",
                             city::describe_date(city::parse_date(settings.spec.date())))
              << std::flush;
  for (const std::string& warning : settings.warnings) {
    std::cerr << printable(fmt::format("throng: {}\n", warning));
  }
}

void print_summary(const proto::RunFiles& files, std::ostream& out) {
  const proto::RunSummary summary = proto::read_summary(files);
  out << fmt::format("Ran {:.1f} s with {}: {} started, {} arrived, {} failed. Results are in {}\n",
                     seconds_of(summary.ticks), format_count(summary.people, "person", "people"),
                     format_count(summary.trips_started, "trip", "trips"), summary.trips_arrived,
                     summary.trips_failed, files.directory.string());
}

int supervise(const RunDirectory& directory, const RunSettings& settings,
              const std::function<void()>& on_start = {}, Verbosity verbosity = Verbosity::normal) {
  const int status = Supervisor(directory, settings, verbosity).run(on_start);
  if (status != 0 || !directory.has_ended_cleanly()) return status;
  write_run_report(directory, settings);
  print_summary(directory.files(), verbosity == Verbosity::normal ? std::cout : std::cerr);
  return status;
}

void run_controller(const Path& directory, const RunSettings& settings,
                    const std::string& plain_endpoint, const std::function<void()>& on_listening) {
  const auto& programs = settings.spec.allowed_programs();
  controller::run_controller({.directory = directory,
                              .plain_endpoint = plain_endpoint,
                              .secured_endpoint = settings.keys.empty() ? "" : settings.listen,
                              .keys = settings.keys,
                              .patience = settings.patience,
                              .allowed_programs = {programs.begin(), programs.end()},
                              .remove_report = [&] { remove_own_report(directory); }},
                             on_listening);
}

void serve_by_hand(const RunDirectory& directory, const RunSettings& settings) {
  const RunEndpoint endpoint(directory, settings);
  run_controller(directory.path(), settings, endpoint.plain(), [&] {
    std::cout << "Listening on " << (settings.keys.empty() ? endpoint.plain() : settings.listen)
              << '\n'
              << std::flush;
  });
  if (directory.has_ended_cleanly()) write_run_report(directory, settings);
}

/// The options of a controller that no run stores, so they count also when it resumes one.
bool is_given_each_time(std::string_view option) {
  return option == "listen" || option == "keys" || option == "patience" ||
         option == "allow-program" || option == "report" || option == "overwrite";
}

/// `--or-resume` is given with the options that began the run, which it does not apply again.
void resume_as_given(const RunDirectory& directory, const RunSettings& given) {
  GivenOptions options{{"report", given.wants_report ? "true" : "false"},
                       {"overwrite", given.overwrite ? "true" : "false"}};
  // A run that was cut off keeps its clock settings instead.
  if (given.spec.paused() && directory.has_ended_cleanly()) options["paused"] = "true";
  reopen_run(directory, options);
  serve_by_hand(directory, given);
}

/// Like `resume`, `--or-resume` does not need the run's map or other input any more.
RunSettings settings_to_serve(const ControllerCommand& command, GivenOptions options) {
  const bool is_scenario = fold(Path(command.input).extension().string()) == ".toml";
  if (!command.may_resume || is_scenario || !options.contains("out") ||
      !holds_run(options.at("out")))
    return settings_for(command.input, options);
  for (const RunOption& option : run_options()) {
    if (option.use == RunOption::Use::run) options.erase(std::string(option.name));
  }
  return settings_for({}, options);
}

}  // namespace

int launch(const RunSettings& settings, Verbosity verbosity,
           const std::function<void()>& on_start) {
  RunDirectory directory(make_run_directory(settings));
  directory.create_run(settings);
  announce_timetable(settings, verbosity);
  if (verbosity == Verbosity::normal && settings.spec.people() == 0 &&
      settings.spec.residents() == 0 && settings.spec.crowds().empty() && !settings.has_people &&
      settings.spec.object_commands().empty()) {
    std::cout << "The city starts empty; --people N fills it.\n";
  }
  return supervise(directory, settings, on_start, verbosity);
}

int resume(const Path& directory, const GivenOptions& options, const std::string& at) {
  if (!options.contains("out")) {
    if (!at.empty())
      throw InputError("--at would undo what came after; add --out DIR to go on in a copy");
    proto::read_spec({directory});  // This reports a directory without a run before the lock can.
    const RunDirectory locked(directory);
    return supervise(locked, reopen_run(locked, options));
  }
  auto branch = std::make_unique<const Branch>(directory, options, at);
  const RunSettings settings = branch->settings();
  RunDirectory copy(make_run_directory(settings));
  branch->create_in(copy);
  branch.reset();  // It holds a whole checkpoint.
  return supervise(copy, settings);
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
  const RunDirectory locked(scratch.path());
  const proto::RunFiles copy = locked.files();
  write_spec(copy, settings.spec);
  original.warn_of_earlier_losses();
  original.checkpoint.Clear();
  original.branch(copy, never);
  const int status = Supervisor(locked, settings, Verbosity::quiet).run({});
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
    if (!command.stored.empty() && !is_given_each_time(name))
      throw InputError(
          "--{} cannot be given with --stored, which keeps the run's original options; --stored "
          "goes only with --listen, --keys, --patience, --allow-program, --report and --overwrite",
          name);
    if (name == "ranks" || name == "hosts" || name == "city-workers" || name == "seeds")
      throw InputError("--{} is for `throng run`; by hand, start those processes yourself", name);
  }
  const RunSettings settings = settings_to_serve(command, options);
  if (!command.for_launcher.empty())
    return run_controller(command.stored, settings, command.for_launcher, [] {});
  if (!command.stored.empty()) {
    proto::read_spec({command.stored});
    return resume_as_given(RunDirectory(command.stored), settings);
  }
  if (command.may_resume && settings.out.empty()) throw InputError("--or-resume needs --out");

  RunDirectory directory(make_run_directory(settings));
  if (command.may_resume) {
    if (holds_run(directory.path())) {
      std::cerr << fmt::format("throng: resuming the run in {}, with its original options\n",
                               directory.path().string());
      return resume_as_given(directory, settings);
    }
    directory.discard_unstarted_run();
  }
  directory.create_run(settings);
  announce_timetable(settings, Verbosity::quiet);
  serve_by_hand(directory, settings);
}

}  // namespace throng::deploy
