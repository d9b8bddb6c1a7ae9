#include "deploy/cli/check_command.h"

#include <iostream>

#include "base/text.h"
#include "city/import/gtfs/timetable_reader.h"
#include "deploy/launcher/progress_line.h"
#include "deploy/local/local_cluster.h"
#include "deploy/scenario/clip_file.h"
#include "deploy/scenario/mind_tables.h"
#include "deploy/scenario/object_tables.h"
#include "deploy/scenario/scenario.h"
#include "rbbs/engine/rules/rule_lint.h"

namespace throng::deploy {
namespace {

void print_rule_warnings(const rbbs::RuleSet& rule_set) {
  for (const std::string& warning : rbbs::lint_rules(rule_set.rules, rule_set)) {
    std::cerr << fmt::format("throng: {}\n", warning);
  }
}

std::string check_rule_file(const Path& path) {
  rbbs::RuleLibrary library(RunSettings().spec);
  const proto::RuleFile file = rbbs::read_rule_file(path);
  library.load(file);
  rbbs::Vocabulary vocabulary;
  print_rule_warnings(rbbs::RuleSet(library, vocabulary, nullptr));
  return format_count(rbbs::parse_rule_file(file).size(), "sentence", "sentences") +
         "; check a scenario for the names of places";
}

std::string check_run(const proto::RunSpec& run) {
  LocalCluster cluster(run, city::build_city(run, compile_progress()));
  Simulation& simulation = cluster.simulation();
  print_rule_warnings(cluster.engine().rule_set());
  for (const auto& [line, why] :
       simulation.crowd_service().crowds().traffic().lines().omissions()) {
    std::cerr << printable(
        fmt::format("throng: bus line \"{}\": {}, so that is left out\n", line, why));
  }
  cluster.set_up();
  return fmt::format("{}, {}",
                     format_count(simulation.atlas().city().places.size(), "place", "places"),
                     format_count(simulation.population().people().size(), "person", "people"));
}

}  // namespace

std::string check_input(const Path& input) {
  if (mind::is_part_file(input)) return check_mind_file(input);
  if (is_clip_file(input))
    return "a clip with " + format_count(read_clip(input).keys_size(), "key", "keys");
  if (is_object_file(input)) return check_object_file(input);
  if (fold(input.extension().string()) == ".rules") return check_rule_file(input);
  if (fold(input.extension().string()) == ".zip" || std::filesystem::is_directory(input)) {
    const city::Timetable timetable = city::read_timetable(input, std::nullopt);
    return fmt::format(
        "a timetable whose buses run {}",
        format_count(timetable.patterns.size(), "sequence of stops", "sequences of stops"));
  }
  return check_run(settings_for(input, {}).spec);
}

}  // namespace throng::deploy
