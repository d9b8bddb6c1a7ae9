#include "city/import.h"

#include "base/error.h"
#include "base/text.h"
#include "city/osm/map_plan.h"

namespace throng::city {
namespace {

Import finish(const Map& map, Plan& plan, std::string_view source,
              const CompileProgress& progress) {
  plan_map(map, plan);
  City city = compile(plan, progress);
  if (city.street_spots.empty()) throw InputError("{}: the map has nowhere to walk", source);
  return {std::move(city), std::move(plan.report)};
}

}  // namespace

bool is_city_file(const Path& path) {
  return fold(path.extension().string()) == ".city";
}

Import import_map(const Path& path, const std::optional<MapWindow>& window,
                  const CompileProgress& progress) {
  const std::string file_name = to_valid_utf8(path.filename().string());
  Plan plan(file_name.substr(0, file_name.find('.')));
  const Map map = read_map(path, window, plan.report);
  return finish(map, plan, path.string(), progress);
}

Import import_map_xml(std::string_view xml, std::string name, const CompileProgress& progress) {
  Plan plan(std::move(name));
  const Map map = read_map_xml(xml, plan.report);
  return finish(map, plan, "the map", progress);
}

}  // namespace throng::city
