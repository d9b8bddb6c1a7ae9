#include "deploy/cli/input_commands.h"

#include <nlohmann/json.hpp>

#include <iostream>

#include "base/error.h"
#include "base/record_file.h"
#include "base/text.h"
#include "city/export/geojson.h"
#include "city/import/gtfs/timetable_reader.h"
#include "city/import/import.h"
#include "city/model/city_file.h"
#include "deploy/launcher/progress_line.h"
#include "deploy/local/local_cluster.h"
#include "deploy/scenario/mind_tables.h"
#include "deploy/scenario/object_tables.h"
#include "deploy/scenario/scenario.h"
#include "proto/storage/output_guard.h"
#include "rbbs/engine/rules/rule_lint.h"

namespace throng::deploy {
namespace {

constexpr proto::OutputKind city_output{"a compiled city", R"(throng city \d+\n)"};
constexpr proto::OutputKind city_geojson_output{
    "a city in GeoJSON",
    R"(\{"type":"FeatureCollection","features":\[\n\{"geometry":\{"coordinates":\[)"};

std::optional<city::GeoBounds> parse_bbox(const std::string& bbox) {
  if (bbox.empty()) return std::nullopt;
  std::vector<double> degrees;
  for (const std::string_view part : split(bbox, ',')) {
    degrees.push_back(parse_number(part).value_or(NAN));
  }
  const bool is_valid = degrees.size() == 4 && -180 <= degrees[0] && degrees[0] < degrees[2] &&
                        degrees[2] <= 180 && -90 <= degrees[1] && degrees[1] < degrees[3] &&
                        degrees[3] <= 90;
  if (!is_valid)
    throw InputError("--bbox: must be west,south,east,north in degrees, not \"{}\"", bbox);
  return city::GeoBounds{{degrees[0], degrees[1]}, {degrees[2], degrees[3]}};
}

void print_section(std::string_view heading, const city::ImportReport::Counts& counts) {
  if (!counts.empty()) std::cout << heading << '\n';
  for (const auto& [what, count] : counts) {
    std::cout << fmt::format("{:>9}  {}\n", count, what);
  }
}

nlohmann::ordered_json tag_findings_as_json(const city::ImportReport& report) {
  auto list = nlohmann::ordered_json::array();
  for (const auto& [finding, objects] : report.tags) {
    list.push_back({{"tag", finding.key + "=" + finding.value},
                    {"treatment", name_of(finding.treatment)},
                    {"why", finding.why},
                    {"count", objects.size()},
                    {"example", to_string(*objects.begin())}});
  }
  return list;
}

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

void print_omissions(std::span<const city::Timetable::Omission> omissions) {
  for (const auto& [line, why] : omissions) {
    std::cerr << printable(
        fmt::format("throng: bus line \"{}\": {}, so that is left out\n", line, why));
  }
}

std::string check_feed(const Path& path) {
  const city::Timetable timetable = city::read_timetable(path, nullptr, {}).timetable;
  print_omissions(timetable.omissions);
  return "a timetable whose buses run " +
         format_count(timetable.patterns.size(), "sequence of stops", "sequences of stops");
}

std::string check_run(const RunSettings& settings) {
  for (const std::string& warning : settings.warnings) {
    std::cerr << printable(fmt::format("throng: {}\n", warning));
  }
  const proto::RunSpec& run = settings.spec;
  LocalCluster cluster(run, city::build_city(run, compile_progress(), &std::cerr));
  Simulation& simulation = cluster.simulation();
  print_rule_warnings(cluster.engine().rule_set());
  print_omissions(simulation.crowd_service().crowds().traffic().lines().omissions());
  cluster.set_up();
  return fmt::format("{}, {}",
                     format_count(simulation.atlas().city().places.size(), "place", "places"),
                     format_count(simulation.population().people().size(), "person", "people"));
}

}  // namespace

void run_import(const ImportOptions& options) {
  if (!city::is_city_file(options.output))
    throw InputError("{}: a compiled city's name must end in .city", options.output);
  if (city::is_city_file(options.geojson))
    throw InputError("{}: GeoJSON cannot go in a .city file", options.geojson);
  // Finding a scene's other files takes time, and only `overwrite` could endanger them.
  proto::OutputGuard guard(options.overwrite ? city::files_of_source(options.map)
                                             : std::vector{Path(options.map)});
  const proto::OutputFile city_file = guard.claim(options.output, city_output, options.overwrite);
  std::optional<proto::OutputFile> geojson_file;
  if (!options.geojson.empty())
    geojson_file = guard.claim(options.geojson, city_geojson_output, options.overwrite);
  const bool is_overridden = !options.driving_side.empty();
  const bool keeps_left = is_overridden && is_left(options.driving_side);
  auto [city, report] =
      city::import_file(options.map, parse_bbox(options.bbox), compile_progress());
  if (is_overridden)
    city.driving_side = keeps_left ? city::DrivingSide::left : city::DrivingSide::right;
  const char* side_name = city.driving_side == city::DrivingSide::left ? "left" : "right";
  city_file.write(single_record_file(city_format, city::pack_city(city)));
  if (geojson_file) geojson_file->write(city::to_geojson(city));

  if (options.json) {
    const nlohmann::ordered_json json{
        {"found", report.found},       {"inferred", report.inferred},
        {"left_out", report.left_out}, {"tags", tag_findings_as_json(report)},
        {"notes", report.notes},       {"driving_side", side_name}};
    std::cout << json.dump() << '\n';
    return;
  }
  print_section("Found", report.found);
  print_section("Inferred", report.inferred);
  print_section("Left out", report.left_out);
  std::cout << printable(city::list_tags(report));
  std::cout << "Notes\n  traffic keeps " << side_name << '\n';
  for (const std::string& note : report.notes) {
    std::cout << "  " << note << '\n';
  }
}

std::string check_input(const Path& input) {
  if (mind::is_part_file(input)) return check_mind_file(input);
  if (is_clip_file(input))
    return "a clip with " + format_count(read_clip(input).keys_size(), "key", "keys");
  if (is_object_file(input)) return check_object_file(input);
  if (fold(input.extension().string()) == ".rules") return check_rule_file(input);
  if (fold(input.extension().string()) == ".zip" || std::filesystem::is_directory(input))
    return check_feed(input);
  return check_run(settings_for(input, {}));
}

}  // namespace throng::deploy
