#pragma once

#include <array>
#include <memory>

#include "viewer/studio/files/project_folder.h"
#include "viewer/studio/files/text/toml_document.h"

namespace throng::studio {

enum class ItemType : std::uint8_t {
  scenario,
  blueprint,
  domain,
  generator,
  process,
  behaviour,
  demon,
  object,
  rules
};

/// In the order of `ItemType`. Except for rules, each is also the name of a form.
inline constexpr std::array<std::string_view, 9> item_type_names{
    "scenario",  "blueprint", "domain", "generator", "process",
    "behaviour", "demon",     "object", "rules"};

inline std::string_view name_of(ItemType type) {
  return item_type_names.at(static_cast<std::size_t>(type));
}
inline std::optional<ItemType> item_type_named(std::string_view name) {
  return viewer::enum_named<ItemType>(item_type_names, name);
}
inline bool is_mind_part(ItemType type) {
  return type >= ItemType::blueprint && type <= ItemType::demon;
}

/// An entry of the library: a file, and optionally its script.
struct Item {
  ItemType type = ItemType::scenario;
  std::string name;
  std::string path;
  std::string description;
  /// The script's path. Empty if the item has none.
  std::string script;
  /// Null for a rule file, and for a file that is not valid TOML at present.
  std::shared_ptr<const TomlDocument> document;

  /// Returns an empty node if there is no document.
  const TomlNode& root() const {
    static const TomlNode none;
    return document ? document->root() : none;
  }
  bool is_stock() const { return throng::is_stock(path); }
};

/// A place where one item refers to another by name.
struct ItemReference {
  const Item* from = nullptr;
  const Item* to = nullptr;
  /// The file that holds the reference: the item's own file or its script.
  std::string file;
  /// The name's bytes in the file. Empty if the name is implied, as the domain of `hunger` is.
  TextSpan span;
  /// Whether the name is in a sentence, where it has spaces instead of underscores.
  bool is_spaced = false;
};

/// A snapshot of all items in a folder and in the stock, and of the references between them.
class Catalogue {
 public:
  /// Reuses the parsed documents of `earlier` for the files that have not changed.
  explicit Catalogue(const ProjectFolder& folder, const Catalogue* earlier = nullptr);
  Catalogue(const Catalogue&) = delete;
  Catalogue& operator=(const Catalogue&) = delete;

  /// Sorted by type, then own before stock, then name. Overridden stock items are left out.
  const std::vector<Item>& items() const { return items_; }
  // `at`, `find` and `text_of` return null if there is no match.
  const Item* at(const std::string& path) const { return find_by(items_, &Item::path, path); }
  /// If several items have the name, prefers the one whose path is most like `near`.
  const Item* find(ItemType type, std::string_view name, const std::string& near = "") const;
  /// Also finds stock files.
  const std::string* text_of(const std::string& path) const { return find_in(texts_, path); }
  /// Whether the stock has such an item, even if the folder overrides it.
  static bool is_in_stock(ItemType type, std::string_view name);

  /// Returns the items whose name, type and description contain every word of `query`.
  std::vector<const Item*> search(std::string_view query) const;
  std::vector<std::string> names_of(ItemType type) const;
  /// Pairs of a full attribute name, such as `body/hunger`, and its domain.
  const std::vector<std::pair<std::string, const Item*>>& attributes() const { return attributes_; }
  const std::vector<ItemReference>& references() const { return references_; }
  std::vector<const Item*> dependencies_of(const Item& item) const { return linked_to(item, true); }
  std::vector<const Item*> users_of(const Item& item) const { return linked_to(item, false); }
  /// Returns all items that `item` uses, directly or indirectly.
  std::set<const Item*> all_dependencies_of(const Item& item) const;

 private:
  void add(const std::string& path, const Catalogue* earlier);
  std::vector<const Item*> linked_to(const Item& item, bool is_source) const;

  std::map<std::string, std::string> texts_;
  std::vector<Item> items_;
  /// The names are case-folded.
  std::multimap<std::pair<ItemType, std::string>, const Item*> by_name_;
  std::vector<std::pair<std::string, const Item*>> attributes_;
  std::vector<ItemReference> references_;
};

std::string file_name_for(ItemType type, std::string_view name);
/// Returns the file's name without its extension and without a type suffix such as `.demon`.
inline std::string item_name_of(const std::string& path) {
  const Path stem = Path(path).stem();
  return (item_type_named(stem.extension().string().erase(0, 1)) ? stem.stem() : stem).string();
}

/// Resolves a path that is written in `file`, and so is relative to that file's folder.
inline std::string resolve_path(const std::string& file, const std::string& named) {
  std::string path = (Path(file).parent_path() / named).lexically_normal().string();
  if (path.ends_with('/')) path.pop_back();
  return path;
}
/// The inverse of `resolve_path`: returns how `file` would write the path of `target`.
inline std::string relative_path(const std::string& file, const std::string& target) {
  return (Path("/") / target).lexically_relative((Path("/") / file).parent_path()).string();
}

}  // namespace throng::studio
