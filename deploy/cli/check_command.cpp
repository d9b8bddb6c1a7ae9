#include "deploy/cli/check_command.h"

#include <iostream>

#include "base/text.h"
#include "city/import/gtfs/timetable_reader.h"
#include "city/service/live_city.h"
#include "crowd/crowds.h"
#include "crowd/measure/gauges.h"
#include "deploy/launcher/progress_line.h"
#include "deploy/scenario/clip_file.h"
#include "deploy/scenario/mind_tables.h"
#include "deploy/scenario/object_tables.h"
#include "deploy/scenario/scenario.h"
#include "rbbs/engine/engine.h"
#include "rbbs/engine/rules/rule_lint.h"
#include "smartobjects/system/objects.h"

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
  const proto::RunSpec run = settings_for(input, {}).spec;
  city::LiveCity city(city::build_city(run, compile_progress()), run);
  const city::Atlas& atlas = city.atlas();
  print_rule_warnings(rbbs::Engine(run, atlas.place_names()).rule_set());
  agentlib::Population population(atlas, run.seed());
  smartobjects::Objects objects(run, atlas, population);
  objects.place_initial_objects();
  if (auto shafts = objects.take_outbox().shafts) city.set_shafts(std::move(*shafts));
  crowd::Crowds crowds(run, atlas, population, objects.object_queries());
  crowds.populate();
  for (const auto& [line, why] : crowds.traffic().lines().omissions()) {
    std::cerr << printable(
        fmt::format("throng: bus line \"{}\": {}, so that is left out\n", line, why));
  }
  const crowd::Gauges gauges(run, atlas.city().origin, population);

  city.apply_due(0);
  const city::Router& router = city.router();
  for (bool has_route_requests = true; has_route_requests;) {
    crowds.request_initial_routes();
    const crowd::Outbox outbox = crowds.take_outbox();
    for (const crowd::Outbox::RouteRequest& request : outbox.routes) {
      crowds.executor().handle_route(request.tag, router.route(request.query));
    }

    has_route_requests = !outbox.routes.empty();
  }
  return fmt::format("{}, {}", format_count(atlas.city().places.size(), "place", "places"),
                     format_count(population.people().size(), "person", "people"));
}

}  // namespace throng::deploy
