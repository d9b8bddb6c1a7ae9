#include "deploy/cli/batch_runs.h"

#include <iostream>
#include <set>

#include "base/error.h"
#include "city/import/import.h"
#include "clients/report/comparison.h"
#include "clients/report/report.h"
#include "deploy/launcher/launcher.h"
#include "deploy/launcher/run_directory.h"
#include "deploy/scenario/scenario.h"
#include "proto/storage/stored_files.h"

namespace throng::deploy {
namespace {

namespace fs = std::filesystem;

void require_duration(const RunSettings& settings, std::string_view what) {
  if (settings.spec.duration() == 0) throw InputError("{} needs a --duration", what);
}

/// Batch runs have no viewer, and run at full speed by default.
GivenOptions batch_options(GivenOptions options, const RunSettings& settings) {
  options.try_emplace("speed", "max");
  options["headless"] = "true";
  if (settings.spec.paused()) options["paused"] = "false";
  return options;
}

/// Throws InputError if the folder holds runs that may not be replaced.
std::vector<Path> earlier_seed_runs(const Path& folder, const RunSettings& settings) {
  if (fs::exists(proto::RunFiles{folder}.spec()))
    throw InputError("{}: holds a run of one seed; choose another --out", folder.string());
  std::vector<Path> runs;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    if (!proto::is_seed_directory(entry.path())) continue;
    if (!settings.overwrite)
      throw InputError("{}: holds earlier runs; choose another --out, or add --overwrite",
                       folder.string());
    runs.push_back(entry.path());
  }
  return runs;
}

/// Returns the exit status. Throws Failure if the run was stopped before its end.
int run_to_the_end(const std::string& input, const GivenOptions& options,
                   const std::function<void()>& on_start = {}) {
  const RunSettings settings = settings_for(input, options);
  const int status = launch(settings, Verbosity::quiet, on_start);
  if (status != 0 || proto::read_summary({settings.out}).ticks >= settings.spec.duration())
    return status;
  throw Failure("{}: was stopped before its end, and so is all that was to follow",
                settings.out.string());
}

void announce_report(const Path& folder, std::string_view figures) {
  std::cout << fmt::format("{}The report is {}\n", figures,
                           proto::RunFiles{folder}.report().string());
}

/// The runs of one input into one folder: a single run, or one for each seed and their report.
class Batch {
 public:
  /// Claims everything that the runs will write or remove.
  Batch(std::string input, const GivenOptions& options, const RunSettings& settings, Path folder,
        proto::OutputGuard& guard)
      : input_(std::move(input)),
        options_(batch_options(options, settings)),
        seeds_(settings.seeds),
        folder_(std::move(folder)) {
    if (seeds_.empty()) {
      guard.claim_run(folder_, settings.overwrite);
      return;
    }
    options_.erase("seeds");
    earlier_ = earlier_seed_runs(folder_, settings);
    std::set<Path> directories(earlier_.begin(), earlier_.end());
    for (const std::uint64_t seed : seeds_) {
      directories.insert(proto::seed_directory(folder_, seed));
    }
    for (const Path& directory : directories) {
      guard.claim_run(directory, settings.overwrite);
    }
    report_ = report::claim_report(guard, folder_, settings.overwrite);
  }

  /// Returns the exit status.
  int run() {
    if (seeds_.empty()) return run_into(folder_);
    // Old runs are deleted once the first new run has started, or the report would include them.
    const auto discard_earlier_runs = [this] {
      if (earlier_.empty()) return;
      report_->remove();
      // That run has replaced the earlier run of its own seed.
      std::erase(earlier_, proto::seed_directory(folder_, seeds_.front()));
      std::ranges::for_each(std::exchange(earlier_, {}), discard_run);
    };
    for (const std::uint64_t seed : seeds_) {
      options_["seed"] = std::to_string(seed);
      const int status = run_into(proto::seed_directory(folder_, seed), discard_earlier_runs);
      if (status != 0) return status;
    }
    figures_ = report::write_report(folder_, *report_);
    return 0;
  }

  /// The means and spreads between the seeds, after `run`.
  const std::string& figures() const { return figures_; }

 private:
  int run_into(const Path& directory, const std::function<void()>& on_start = {}) {
    options_["out"] = directory.string();
    return run_to_the_end(input_, options_, on_start);
  }

  std::string input_;
  GivenOptions options_;
  std::vector<std::uint64_t> seeds_;
  Path folder_;
  std::vector<Path> earlier_;
  std::optional<proto::OutputFile> report_;
  std::string figures_;
};

/// The two sides of `throng compare`.
struct ComparedSides {
  /// Both inputs are read first, so that an error in the second appears before the first is run.
  ComparedSides(const CompareOptions& arguments, const GivenOptions& options) {
    const auto add_inputs = [this](const std::vector<Path>& files) {
      inputs.insert(inputs.end(), files.begin(), files.end());
    };
    for (const std::size_t side : {0, 1}) {
      const std::string& given = arguments.sides.at(side);
      if (!fs::exists(given)) throw InputError("{}: there is no such run or file", given);
      if (fs::is_directory(given)) {
        add_inputs(proto::files_of_runs(given));
        continue;
      }
      const RunSettings& settings = to_run[side] = settings_for(given, options);
      require_duration(settings, given);
      add_inputs(settings.inputs);
      if (options.contains("overwrite") && !settings.spec.city_file().empty())
        add_inputs(city::files_of_source(settings.spec.city_file()));
    }
    for (const auto& [name, value] : options) {
      if (to_run.empty() && name != "overwrite")
        throw InputError(
            "--{0}: these have been run already; give --{0} to `throng run`, or compare the "
            "scenarios",
            name);
    }
  }

  /// The settings of each side that is not a run yet.
  std::map<std::size_t, RunSettings> to_run;
  std::vector<Path> inputs;
};

int compare_in(const Path& folder, const ComparedSides& sides, const CompareOptions& arguments,
               const GivenOptions& options) {
  proto::OutputGuard guard(sides.inputs);
  std::array<Path, 2> results{arguments.sides[0], arguments.sides[1]};
  std::vector<Batch> batches;
  for (const auto& [side, settings] : sides.to_run) {
    Path& out = results.at(side);
    out = folder / fmt::format("{}-{}", "ab"[side], out.stem().string());
    batches.emplace_back(arguments.sides.at(side), options, settings, out, guard);
  }
  // A scenario's own `overwrite` is about its runs, not about this page.
  const bool overwrite = options.contains("overwrite") && options.at("overwrite") == "true";
  const proto::OutputFile page = report::claim_comparison(guard, arguments.page, folder, overwrite);

  for (Batch& batch : batches) {
    if (const int status = batch.run(); status != 0) return status;
  }
  std::cout << report::compare(results[0], results[1], page, arguments.json);
  if (!arguments.json)
    std::cout << fmt::format("The maps and charts are in {}\n", page.path().string());
  return 0;
}

}  // namespace

void rewrite_report(const Path& folder, bool overwrite) {
  announce_report(folder, report::write_report(folder, overwrite));
}

int run_single_or_batch(const std::string& input, const GivenOptions& options) {
  const RunSettings settings = settings_for(input, options);
  if (settings.seeds.empty()) return launch(settings);
  require_duration(settings, "--seeds");
  const Path folder = settings.out.empty() ? make_fresh_directory() : settings.out;
  proto::OutputGuard guard(settings.inputs);
  Batch batch(input, options, settings, folder, guard);
  const int status = batch.run();
  if (status == 0) announce_report(folder, batch.figures());
  return status;
}

int compare(const CompareOptions& arguments, const GivenOptions& options) {
  const ComparedSides sides(arguments, options);
  if (sides.to_run.empty()) return compare_in(arguments.sides[1], sides, arguments, options);
  if (options.contains("out")) return compare_in(options.at("out"), sides, arguments, options);
  const Path folder = make_fresh_directory();
  try {
    return compare_in(folder, sides, arguments, options);
  } catch (const InputError&) {
    std::error_code is_not_empty;
    fs::remove(folder, is_not_empty);
    throw;
  }
}

}  // namespace throng::deploy
