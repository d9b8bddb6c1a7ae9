#include "deploy/cli/import_command.h"

#include <nlohmann/json.hpp>

#include <iostream>

#include "base/error.h"
#include "base/text.h"
#include "city/export/geojson.h"
#include "city/import/import.h"
#include "city/model/city_file.h"
#include "deploy/launcher/progress_line.h"
#include "deploy/scenario/run_options.h"

namespace throng::deploy {
namespace {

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

}  // namespace

void run_import(const ImportOptions& options) {
  if (!city::is_city_file(options.output))
    throw InputError("{}: a compiled city's name must end in .city", options.output);
  std::error_code ignored;
  if (std::filesystem::equivalent(options.map, options.geojson, ignored))
    throw InputError("{}: is the map itself", options.geojson);
  if (city::is_city_file(options.geojson))
    throw InputError("{}: GeoJSON cannot go in a .city file", options.geojson);
  const bool is_overridden = !options.driving_side.empty();
  const bool keeps_left = is_overridden && is_left(options.driving_side);
  auto [city, report] =
      city::import_file(options.map, parse_bbox(options.bbox), compile_progress());
  if (is_overridden)
    city.driving_side = keeps_left ? city::DrivingSide::left : city::DrivingSide::right;
  const char* side_name = city.driving_side == city::DrivingSide::left ? "left" : "right";
  city::save_city(options.output, city::pack_city(city));
  if (!options.geojson.empty()) write_file_atomically(options.geojson, city::to_geojson(city));

  if (options.json) {
    const nlohmann::ordered_json json{{"found", report.found},
                                      {"inferred", report.inferred},
                                      {"left_out", report.left_out},
                                      {"notes", report.notes},
                                      {"driving_side", side_name}};
    std::cout << json.dump() << '\n';
    return;
  }
  print_section("Found", report.found);
  print_section("Inferred", report.inferred);
  print_section("Left out", report.left_out);
  std::cout << "Notes\n  traffic keeps " << side_name << '\n';
  for (const std::string& note : report.notes) {
    std::cout << "  " << note << '\n';
  }
}

}  // namespace throng::deploy
