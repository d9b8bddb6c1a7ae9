#include "deploy/launcher.h"

#include <iostream>

#include "base/memory.h"
#include "base/text.h"
#include "clients/report/report.h"
#include "controller/stored_run.h"
#include "deploy/progress_line.h"
#include "deploy/supervisor.h"
#include "proto/stored_files.h"

namespace throng::deploy {
namespace {

void print_summary(const proto::RunFiles& files, std::ostream& out) {
  const proto::RunSummary summary = proto::read_summary(files);
  out << fmt::format("Ran {:.1f} s with {}: {} started, {} arrived, {} failed. Results are in {}\n",
                     seconds_of(summary.ticks), counted(summary.people, "person", "people"),
                     counted(summary.trips_started, "trip", "trips"), summary.trips_arrived,
                     summary.trips_failed, files.directory.string());
}

int supervise(
    const Path& directory, const RunSettings& settings,
    const std::function<void()>& on_start = [] {}, Talk talk = Talk::freely) {
  give_children_huge_pages();
  const int status = Supervisor(directory, settings, talk).run(on_start);
  const proto::RunFiles files{directory};
  if (status != 0 || !std::filesystem::exists(files.summary())) return status;
  if (settings.wants_report) leave_report(directory);
  print_summary(files, talk == Talk::freely ? std::cout : std::cerr);
  return status;
}

std::string state_hash_in(const proto::RunFiles& files) {
  return proto::read_summary(files).state_hash;
}

}  // namespace

void leave_report(const Path& directory) {
  show_progress("Writing the report");
  try {
    report::write_report(directory);
    clear_progress();
  } catch (const Failure& error) {
    clear_progress();
    throw Failure("the run is whole, but has no report: {}", error.what());
  }
}

int launch(const RunSettings& settings, Talk talk, const std::function<void()>& on_start) {
  NewRunDirectory directory(settings);
  if (talk == Talk::freely && settings.spec.people() == 0 && settings.spec.residents() == 0 &&
      settings.spec.crowds().empty() && !settings.has_people &&
      settings.spec.object_commands().empty()) {
    std::cout << "The city starts empty; --people N fills it.\n";
  }
  return supervise(
      directory.path(), settings,
      [&] {
        directory.keep();
        on_start();
      },
      talk);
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
  settings.spec.set_duration(original.reached);
  settings.spec.set_record(0);
  settings.spec.set_trace(false);
  settings.spec.set_checkpoint_every(0);

  const ScratchDirectory scratch;
  const proto::RunFiles copy{scratch.path()};
  write_sole_record(copy.spec(), spec_format, settings.spec.SerializeAsString());
  original.checkpoint.Clear();
  original.branch(copy, never);
  give_children_huge_pages();
  const int status = Supervisor(copy.directory, settings, Talk::quietly).run([] {});
  if (status != 0) return status;

  const std::string hash = state_hash_in(copy);
  if (original.has_ended_in_good_order() && state_hash_in(original.files) != hash) {
    throw Failure("the replay ends at tick {} with the state hash {}, and {} has {}",
                  original.reached, hash, original.files.summary().string(),
                  state_hash_in(original.files));
  }
  std::cout << fmt::format("The replay is identical through all {}, with the state hash {}.\n",
                           counted(original.reached, "tick", "ticks"), hash);
  return 0;
}

}  // namespace throng::deploy
