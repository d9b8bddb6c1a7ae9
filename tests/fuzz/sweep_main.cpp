// `throng_sweep`: tries every forgery of a fuzz target's seeds, and lists those that cause a fault.

#include <CLI/CLI.hpp>

#include <chrono>
#include <iostream>
#include <regex>

#include "base/bytes.h"
#include "base/files.h"
#include "tests/fuzz/sweep.h"

namespace throng::tests {
namespace {

struct SweepOptions {
  std::string target;
  std::vector<Path> inputs;
  std::size_t values = 1;
  Seed seed = 1;
  std::string only;
  std::size_t skip = 0;
  int seconds = INT_MAX;
  Path findings = ".";
  bool lists_all = false;
};

std::vector<Forgery> chosen_forgeries(const FuzzTarget& target, const SweepOptions& options) {
  std::vector<Forgery> all;
  all.reserve(options.inputs.size());
  for (const Path& path : options.inputs) {
    all.push_back({path.string(), [path] { return read_file(path); }});
  }
  if (all.empty()) all = forge_seeds(target, options.values, options.seed);
  const std::regex only(options.only);
  std::erase_if(all, [&](const Forgery& any) { return !std::regex_search(any.name, only); });
  return all;
}

int sweep(const SweepOptions& options) {
  const FuzzTarget& target = fuzz_target(options.target);
  if (!target.add_values) throw InputError("the inputs of {} have no fields", target.name);
  target.seeds();  // So that each child need not make the samples again.
  const std::vector<Forgery> all = chosen_forgeries(target, options);
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(options.seconds);
  std::map<Trial::Outcome, std::size_t> counts;
  for (std::size_t index = options.skip;
       index < all.size() && std::chrono::steady_clock::now() < end; ++index) {
    const std::string input = all[index].make();
    const auto [outcome, report] = try_input(target, input);
    ++counts[outcome];
    if (outcome == Trial::Outcome::fault) {
      const Path file =
          options.findings / fmt::format("{}-{}", target.name, format_hash(hash_bytes(input)));
      write_file_atomically(file, input);
      std::cout << fmt::format("FAULT {} ({})\n{}\n", all[index].name, file.string(), report);
    } else if (options.lists_all) {
      std::cout << fmt::format("{} -> {}\n", all[index].name,
                               outcome == Trial::Outcome::taken ? "taken" : report);
    }
    std::cout.flush();
  }
  std::cout << fmt::format(
      "{}: of {} forgeries, {} were taken, {} refused, and {} caused a fault\n", target.name,
      all.size(), counts[Trial::Outcome::taken], counts[Trial::Outcome::refused],
      counts[Trial::Outcome::fault]);
  return counts[Trial::Outcome::fault] == 0 ? 0 : exit_failure;
}

}  // namespace
}  // namespace throng::tests

int main(int argc, char** argv) try {
  throng::tests::SweepOptions options;
  CLI::App app("Forges each stored field of the sample runs, and runs the forgeries");
  app.add_option("target", options.target, "city, checkpoint, spec or commands")->required();
  app.add_option("inputs", options.inputs, "Earlier findings, to try instead");
  app.add_option("--values", options.values, "How many values of each field to forge");
  app.add_option("--seed", options.seed, "Chooses those values, and the order");
  app.add_option("--only", options.only, "A regular expression for the forgeries' names");
  app.add_option("--skip", options.skip, "Leaves out this many, which an earlier sweep has tried");
  app.add_option("--seconds", options.seconds, "Stops after this long");
  app.add_option("--findings", options.findings, "The folder for inputs that cause a fault");
  app.add_flag("--list", options.lists_all, "Prints what became of each forgery");
  CLI11_PARSE(app, argc, argv);
  return throng::tests::sweep(options);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return throng::exit_bad_input;
}
