#include "deploy/studies.h"

#include <iostream>

#include "clients/report/report.h"
#include "deploy/launcher.h"
#include "deploy/run_directory.h"
#include "deploy/scenario.h"
#include "proto/stored_files.h"

namespace throng::deploy {
namespace {

namespace fs = std::filesystem;

void require_an_end(const RunSettings& settings, std::string_view what) {
  if (settings.spec.duration() == 0) throw InputError("{} needs a --duration", what);
}

/// Batch runs have no viewer, and run at full speed by default.
GivenOptions unattended(GivenOptions options, const RunSettings& settings) {
  options.try_emplace("speed", "max");
  options["headless"] = "true";
  if (settings.spec.paused()) options["paused"] = "false";
  return options;
}

/// Throws InputError if the folder holds runs that may not be replaced.
std::vector<Path> earlier_seeds_in(const Path& folder, const RunSettings& settings) {
  if (fs::exists(proto::RunFiles{folder}.spec()))
    throw InputError("{}: holds a run of one seed; choose another --out", folder.string());
  std::vector<Path> runs;
  std::error_code is_missing;
  for (const auto& entry : fs::directory_iterator(folder, is_missing)) {
    if (!proto::is_run_of_a_seed(entry.path())) continue;
    if (!settings.overwrite)
      throw InputError("{}: holds earlier runs; choose another --out, or add --overwrite",
                       folder.string());
    if (fs::equivalent(proto::RunFiles{entry.path()}.city(), settings.spec.city_file(), is_missing))
      throw InputError("{}: is the input, and would be replaced; choose another --out",
                       settings.spec.city_file());
    runs.push_back(entry.path());
  }
  return runs;
}

/// Returns the exit status. Throws Failure if the run was stopped before its end.
int run_to_the_end(
    const std::string& input, const GivenOptions& options,
    const std::function<void()>& on_start = [] {}) {
  const RunSettings settings = settings_for(input, options);
  const int status = launch(settings, Talk::quietly, on_start);
  if (status != 0 || proto::read_summary({settings.out}).ticks >= settings.spec.duration())
    return status;
  throw Failure("{}: was stopped before its end, and so is all that was to follow",
                settings.out.string());
}

int run_seeds(const std::string& input, GivenOptions options, const RunSettings& settings,
              const Path& folder) {
  options = unattended(std::move(options), settings);
  options.erase("seeds");
  std::vector<Path> earlier = earlier_seeds_in(folder, settings);
  std::erase(earlier, proto::run_of_seed(folder, settings.seeds.front()));
  // Old runs are deleted once the first new run has started, or the report would include them.
  const auto discard_the_earlier = [&] {
    std::ranges::for_each(std::exchange(earlier, {}), discard_run);
    fs::remove(proto::RunFiles{folder}.report());
  };
  for (const std::uint64_t seed : settings.seeds) {
    options["seed"] = std::to_string(seed);
    options["out"] = proto::run_of_seed(folder, seed).string();
    if (const int status = run_to_the_end(input, options, discard_the_earlier); status != 0)
      return status;
  }
  return 0;
}

}  // namespace

int run_or_study(const std::string& input, const GivenOptions& options) {
  const RunSettings settings = settings_for(input, options);
  if (settings.seeds.empty()) return launch(settings);
  require_an_end(settings, "--seeds");
  const Path folder = settings.out.empty() ? make_fresh_directory() : settings.out;
  if (const int status = run_seeds(input, options, settings, folder); status != 0) return status;
  std::cout << report::write_report(folder)
            << fmt::format("The report is {}\n", proto::RunFiles{folder}.report().string());
  return 0;
}

int compare(const CompareOptions& wish, const GivenOptions& options) {
  std::array<Path, 2> results{wish.sides[0], wish.sides[1]};
  if (!wish.page.empty()) proto::require_no_part_of_a_run(wish.page);
  // Both inputs are read first, so that an error in the second appears before the first is run.
  std::map<std::size_t, RunSettings> inputs;
  for (const std::size_t side : {0, 1}) {
    if (fs::is_directory(results.at(side))) continue;
    if (!fs::exists(results.at(side)))
      throw InputError("{}: there is no such run or file", wish.sides.at(side));
    inputs[side] = settings_for(results.at(side), options);
    require_an_end(inputs[side], wish.sides.at(side));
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
    GivenOptions own = unattended(options, settings);
    own["out"] = out.string();
    const std::string& input = wish.sides.at(side);
    const int status =
        settings.seeds.empty() ? run_to_the_end(input, own) : run_seeds(input, own, settings, out);
    if (status != 0) return status;
    if (!settings.seeds.empty()) report::write_report(out);
  }
  const Path page = wish.page.empty() ? folder / "compare.html" : Path(wish.page);
  std::cout << report::compare(results[0], results[1], page,
                               wish.json ? report::Form::json : report::Form::text);
  if (!wish.json) std::cout << fmt::format("The maps and charts are in {}\n", page.string());
  return 0;
}

}  // namespace throng::deploy
