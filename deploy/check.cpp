#include "deploy/check.h"

#include <iostream>

#include "base/text.h"
#include "city/gtfs/timetable_reader.h"
#include "city/service/live_city.h"
#include "crowd/crowds.h"
#include "crowd/gauges.h"
#include "deploy/clip_file.h"
#include "deploy/mind_tables.h"
#include "deploy/object_tables.h"
#include "deploy/progress_line.h"
#include "deploy/scenario.h"
#include "rbbs/engine/doubts.h"
#include "rbbs/engine/engine.h"
#include "smartobjects/objects.h"

namespace throng::deploy {
namespace {

void warn_of_doubts(const rbbs::Book& book) {
  for (const std::string& doubt : rbbs::doubts_about(book.rules, book)) {
    std::cerr << fmt::format("throng: {}\n", doubt);
  }
}

std::string check_rule_file(const Path& path) {
  rbbs::Library library(RunSettings().spec);
  const proto::RuleFile file = rbbs::read_rule_file(path);
  library.load(file);
  rbbs::Vocabulary vocabulary;
  warn_of_doubts(rbbs::Book(library, vocabulary, nullptr));
  return counted(rbbs::parse_rule_file(file).size(), "sentence", "sentences") +
         "; check a scenario for the names of places";
}

}  // namespace

std::string check_input(const Path& input) {
  if (mind::is_part_file(input)) return check_mind_file(input);
  if (is_clip_file(input))
    return "a clip with " + counted(read_clip(input).keys_size(), "key", "keys");
  if (is_object_file(input)) return check_object_file(input);
  if (fold(input.extension().string()) == ".rules") return check_rule_file(input);
  if (fold(input.extension().string()) == ".zip" || std::filesystem::is_directory(input)) {
    const city::Timetable timetable = city::read_timetable(input, std::nullopt);
    return fmt::format(
        "a timetable whose buses run {}",
        counted(timetable.patterns.size(), "sequence of stops", "sequences of stops"));
  }
  const proto::RunSpec run = settings_for(input, {}).spec;
  city::LiveCity city(city::build_city(run, compile_progress()), run);
  const city::Atlas& atlas = city.atlas();
  warn_of_doubts(rbbs::Engine(run, atlas.place_names()).book());
  agentlib::Population population(atlas, run.seed());
  smartobjects::Objects objects(run, atlas, population);
  objects.furnish();
  if (auto shafts = objects.take_outbox().shafts) city.set_shafts(std::move(*shafts));
  crowd::Crowds crowds(run, atlas, population, objects.usables());
  crowds.populate();
  for (const auto& [line, why] : crowds.traffic().lines().omissions()) {
    std::cerr << printable(
        fmt::format("throng: bus line \"{}\": {}, so that is left out\n", line, why));
  }
  const crowd::Gauges gauges(run, atlas.city().origin, population);

  city.apply_due(0);
  const city::Router& router = city.router();
  for (bool has_asked = true; has_asked;) {
    crowds.ask_for_first_routes();
    const crowd::Outbox outbox = crowds.take_outbox();
    for (const crowd::Outbox::RouteRequest& request : outbox.routes) {
      crowds.pursuits().take_route(request.tag, router.route(request.query));
    }

    has_asked = !outbox.routes.empty();
  }
  return fmt::format("{}, {}", counted(atlas.city().places.size(), "place", "places"),
                     counted(population.people().size(), "person", "people"));
}

}  // namespace throng::deploy
