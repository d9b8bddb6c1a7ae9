#include "viewer/studio/files/tools/suggestions.h"

#include "base/text.h"

namespace throng::studio {
namespace {

using Names = std::vector<std::string>;

void add_names(const TomlNode& list, Names& names, const char* key = "name") {
  for (const TomlNode& entry : list.entries()) {
    const std::string& name = entry.type == TomlNode::Type::text ? entry.text : entry[key].text;
    if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
  }
}

Names library_names(const std::string& type, const Catalogue& catalogue) {
  if (const auto known = item_type_named(type)) return catalogue.names_of(*known);
  Names names;
  for (const auto& [attribute, domain] : catalogue.attributes()) {
    names.push_back(attribute);
  }
  return names;
}

Names words_for(const FormKey& key, const Item& item, const Catalogue& catalogue) {
  Names names;
  const bool is_a_place = key.names_a_place();
  if (is_a_place) {
    add_names(item.root()["place"], names);
    add_names(item.root()["place"], names, "kind");
    add_names(item.root()["building"]["room"], names);
  }
  add_names(item.root()["object"], names);
  if (key.name == "go") names.insert(names.end(), {"home", "work", "school"});
  if (!is_a_place) std::ranges::move(library_names("object", catalogue), std::back_inserter(names));
  return names;
}

Names files_for(const std::string& what, const Item& item, const ProjectFolder& folder) {
  static const std::map<std::string, std::string> extensions{
      {"mesh", ".obj.stl.3ds.dae.ply.osg.osgt.osgb.gltf.glb."},
      {"picture", ".png.jpg.jpeg."},
      {"map", ".osm.pbf.city.obj.gz.bz2."},
      {"ground", ".wkt."},
      {"feed", ".zip."},
      {"script", ".lua."},
      {"rules", ".rules."}};
  Names names = what == "picture" ? Names{"stripes", "checks"} : Names();
  const auto wanted = extensions.find(what);
  if (wanted == extensions.end()) return names;
  Names paths = folder.paths();
  paths.insert(paths.end(), folder.assets().begin(), folder.assets().end());
  const std::string own = item.is_stock() ? item.path.substr(stock_folder.size()) : item.path;
  for (const std::string& path : paths) {
    const std::string extension = fold(Path(path).extension().string());
    if (!extension.empty() && wanted->second.find(extension + ".") != std::string::npos)
      names.push_back(relative_path(own, path));
  }
  return names;
}

/// If `key` is `settings`, returns the kind of the object that `table` places. Otherwise null.
const Item* kind_set_by(const FormKey& key, const Item& item, const TomlNode& table,
                        const Catalogue& catalogue) {
  return key.name == "settings" ? catalogue.find(ItemType::object, table["kind"].text, item.path)
                                : nullptr;
}

Names map_keys_for(const FormKey& key, const Item& item, const TomlNode& table,
                   const Catalogue& catalogue) {
  Names names;
  if (key.name == "if") {
    names.emplace_back("state");
    add_names(item.root()["port"], names);
  } else if (const Item* kind = kind_set_by(key, item, table, catalogue)) {
    std::ranges::transform(kind->root()["settings"].children, std::back_inserter(names),
                           &TomlNode::key);
  } else if (!key.arguments.empty()) {
    names =
        key.arguments.size() == 1 ? library_names(key.arguments.front(), catalogue) : key.arguments;
  }
  return names;
}

}  // namespace

bool has_suggestions(const FormKey& key) {
  using enum FormKey::Type;
  return key.type == flag || key.type == colour || key.type == choice || key.type == name ||
         key.type == word || key.type == own || key.type == file || key.type == map;
}

Names suggestions_for(const FormKey& key, const Item& item, const TomlNode& table,
                      const Project& project) {
  const std::string argument = key.arguments.empty() ? "" : key.arguments.front();
  Names names;
  switch (key.type) {
    case FormKey::Type::flag: return {"true", "false"};
    case FormKey::Type::colour:
      return {"black",  "white",  "grey", "red",   "green",
              "yellow", "orange", "blue", "brown", "pink"};
    case FormKey::Type::choice: return key.arguments;
    case FormKey::Type::name: return library_names(argument, project.catalogue());
    case FormKey::Type::word: return words_for(key, item, project.catalogue());
    case FormKey::Type::own: add_names(item.root()[argument], names); return names;
    case FormKey::Type::file: return files_for(argument, item, project.folder);
    case FormKey::Type::map: return map_keys_for(key, item, table, project.catalogue());
    default: return names;
  }
}

std::string initial_value_for(const FormKey& map, const std::string& key, const Item& item,
                              const TomlNode& table, const Project& project) {
  if (map.name == "if" && key == "state") {
    const std::span states = item.root()["states"].entries();
    return toml_string(states.empty() ? "idle" : states.front().text);
  }
  if (map.name == "if" && !item.root()["variables"][key]) return R"({is = "anything"})";
  if (const Item* kind = kind_set_by(map, item, table, project.catalogue())) {
    const TomlNode& setting = kind->root()["settings"][key];
    if (setting)
      return std::string(kind->document->source_of(setting["value"] ? setting["value"] : setting));
  }
  return map.name == "expects" ? "-1" : "1";
}

}  // namespace throng::studio
