#include "city/import.h"

#include "base/error.h"
#include "base/text.h"
#include "city/osm/map_plan.h"
#include "city/scene/scene_plan.h"
#include "city/scene/scene_reader.h"

namespace throng::city {
namespace {

Import finish(Plan& plan, const CompileProgress& progress) {
  City city = compile(plan, progress);
  if (city.tiles.size() == 0) throw InputError("there is nowhere to walk");
  return {std::move(city), std::move(plan.report)};
}

Import naming_errors(const Path& path, const std::function<Import()>& import) {
  try {
    return import();
  } catch (const InputError& error) {
    throw InputError("{}: {}", path.string(), error.what());
  }
}

}  // namespace

bool is_city_file(const Path& path) {
  return fold(path.extension().string()) == ".city";
}

Import import_file(const Path& path, const std::optional<MapWindow>& window,
                   const CompileProgress& progress) {
  const std::string file_name = to_valid_utf8(path.filename().string());
  Plan plan{.name = file_name.substr(0, file_name.find('.'))};
  if (is_map_file(path)) {
    plan_map(read_map(path, window, plan.report), plan);
    return naming_errors(path, [&] { return finish(plan, progress); });
  }
  if (window) throw InputError("--bbox: is only for maps");
  const Scene scene = read_scene(path);
  return naming_errors(path, [&] { return import_scene(scene, plan.name, progress); });
}

Import import_map_xml(std::string_view xml, std::string name, const CompileProgress& progress) {
  Plan plan{.name = std::move(name)};
  plan_map(read_map_xml(xml, plan.report), plan);
  return finish(plan, progress);
}

Import import_scene(const Scene& scene, std::string name, const CompileProgress& progress) {
  Plan plan{.name = std::move(name)};
  plan_scene(scene, plan);
  return finish(plan, progress);
}

}  // namespace throng::city
