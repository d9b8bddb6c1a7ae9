#include "deploy/cli/batch_runs.h"

#include <iostream>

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
    if (fs::equivalent(proto::RunFiles{entry.path()}.city(), settings.spec.city_file(), ignored))
      throw InputError("{}: is the input, and would be replaced; choose another --out",
                       settings.spec.city_file());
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

int run_seeds(const std::string& input, GivenOptions options, const RunSettings& settings,
              const Path& folder) {
  options = batch_options(std::move(options), settings);
  options.erase("seeds");
  std::vector<Path> earlier = earlier_seed_runs(folder, settings);
  std::erase(earlier, proto::seed_directory(folder, settings.seeds.front()));
  // Old runs are deleted once the first new run has started, or the report would include them.
  const auto discard_earlier_runs = [&] {
    std::ranges::for_each(std::exchange(earlier, {}), discard_run);
    fs::remove(proto::RunFiles{folder}.report());
  };
  for (const std::uint64_t seed : settings.seeds) {
    options["seed"] = std::to_string(seed);
    options["out"] = proto::seed_directory(folder, seed).string();
    if (const int status = run_to_the_end(input, options, discard_earlier_runs); status != 0)
      return status;
  }
  return 0;
}

}  // namespace

void write_and_announce_report(const Path& folder) {
  std::cout << report::write_report(folder)
            << fmt::format("The report is {}\n", proto::RunFiles{folder}.report().string());
}

int run_single_or_batch(const std::string& input, const GivenOptions& options) {
  const RunSettings settings = settings_for(input, options);
  if (settings.seeds.empty()) return launch(settings);
  require_duration(settings, "--seeds");
  const Path folder = settings.out.empty() ? make_fresh_directory() : settings.out;
  if (const int status = run_seeds(input, options, settings, folder); status != 0) return status;
  write_and_announce_report(folder);
  return 0;
}

int compare(const CompareOptions& arguments, const GivenOptions& options) {
  std::array<Path, 2> results{arguments.sides[0], arguments.sides[1]};
  if (!arguments.page.empty()) proto::require_not_a_run_file(arguments.page);
  // Both inputs are read first, so that an error in the second appears before the first is run.
  std::map<std::size_t, RunSettings> inputs;
  for (const std::size_t side : {0, 1}) {
    if (fs::is_directory(results.at(side))) continue;
    if (!fs::exists(results.at(side)))
      throw InputError("{}: there is no such run or file", arguments.sides.at(side));
    inputs[side] = settings_for(results.at(side), options);
    require_duration(inputs[side], arguments.sides.at(side));
  }
  if (inputs.empty() && !options.empty())
    throw InputError(
        "--{0}: these have been run already; give --{0} to `throng run`, or compare the scenarios",
        options.begin()->first);

  const Path folder = inputs.empty()            ? results[1]
                      : options.contains("out") ? Path(options.at("out"))
                                                : make_fresh_directory();
  for (const auto& [side, settings] : inputs) {
    const Path out = results.at(side) =
        folder / fmt::format("{}-{}", "ab"[side], results.at(side).stem().string());
    GivenOptions side_options = batch_options(options, settings);
    side_options["out"] = out.string();
    const std::string& input = arguments.sides.at(side);
    const int status = settings.seeds.empty() ? run_to_the_end(input, side_options)
                                              : run_seeds(input, side_options, settings, out);
    if (status != 0) return status;
    if (!settings.seeds.empty()) report::write_report(out);
  }
  const Path page = arguments.page.empty() ? folder / "compare.html" : Path(arguments.page);
  std::cout << report::compare(results[0], results[1], page, arguments.json);
  if (!arguments.json) std::cout << fmt::format("The maps and charts are in {}\n", page.string());
  return 0;
}

}  // namespace throng::deploy
