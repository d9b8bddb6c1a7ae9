#include "city/import/import.h"

#include "base/error.h"
#include "base/text.h"
#include "city/import/osm/map_draft.h"
#include "city/import/scene/scene_draft.h"
#include "city/import/scene/scene_reader.h"

namespace throng::city {
namespace {

Import finish(CityDraft& draft, const CompileProgress& progress) {
  City city = compile(draft, progress);
  if (city.tiles.size() == 0) throw InputError("there is nowhere to walk");
  return {std::move(city), std::move(draft.report)};
}

Import with_path_in_errors(const Path& path, const std::function<Import()>& import) try {
  return import();
} catch (const InputError& error) {
  throw InputError("{}: {}", path.string(), error.what());
}

}  // namespace

bool is_city_file(const Path& path) {
  return fold(path.extension().string()) == ".city";
}

Import import_file(const Path& path, const std::optional<GeoBounds>& window,
                   const CompileProgress& progress) {
  const std::string file_name = to_valid_utf8(path.filename().string());
  CityDraft draft{.name = file_name.substr(0, file_name.find('.'))};
  if (is_map_file(path)) {
    draft_map(read_map(path, window, draft.report), draft);
    return with_path_in_errors(path, [&] { return finish(draft, progress); });
  }
  if (window) throw InputError("--bbox: is only for maps");
  const Scene scene = read_scene(path);
  return with_path_in_errors(path, [&] { return import_scene(scene, draft.name, progress); });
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
