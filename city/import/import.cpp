#include "city/import/import.h"

#include "base/error.h"
#include "base/read_log.h"
#include "base/text.h"
#include "city/import/osm/map_draft.h"
#include "city/import/scene/scene_draft.h"
#include "city/import/scene/scene_reader.h"
#include "city/model/city_validation.h"

namespace throng::city {
namespace {

Import finish(CityDraft& draft, const CompileProgress& progress) {
  City city = compile(draft, progress);
  if (city.tiles.size() == 0 && city.roads.links.size() == 0)
    throw InputError("there is nowhere to walk or drive");
  validate_city(city, "the city cannot be used");
  return {std::move(city), std::move(draft.report)};
}

}  // namespace

bool is_city_file(const Path& path) {
  return fold(path.extension().string()) == ".city";
}

std::vector<Path> files_of_source(const Path& path) {
  if (is_city_file(path) || is_map_file(path)) return {path};
  const ReadLog log;
  read_scene(path);
  return log.files();
}

Import import_file(const Path& path, const std::optional<GeoBounds>& window,
                   const CompileProgress& progress) {
  const std::string file_name = to_valid_utf8(path.filename().string());
  CityDraft draft{.name = file_name.substr(0, file_name.find('.'))};
  const bool is_map = is_map_file(path);
  if (window && !is_map) throw InputError("--bbox: is only for maps");
  if (is_map) draft_map(read_map(path, window, draft.report), draft);
  const Scene scene = is_map ? Scene() : read_scene(path);
  try {
    return is_map ? finish(draft, progress) : import_scene(scene, draft.name, progress);
  } catch (const InputError& error) {
    throw InputError("{}: {}", path.string(), error.what());
  }
}

Import import_map_xml(std::string_view xml, std::string name, const CompileProgress& progress) {
  CityDraft draft{.name = std::move(name)};
  draft_map(read_map_xml(xml, draft.report), draft);
  return finish(draft, progress);
}

Import import_scene(const Scene& scene, std::string name, const CompileProgress& progress) {
  CityDraft draft{.name = std::move(name)};
  draft_scene(scene, draft);
  return finish(draft, progress);
}

}  // namespace throng::city
