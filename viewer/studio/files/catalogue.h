#pragma once

#include <array>
#include <memory>

#include "viewer/studio/files/document.h"
#include "viewer/studio/files/folder.h"

namespace throng::studio {

enum class Sort : std::uint8_t {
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
inline constexpr std::array<std::string_view, 9> sort_names{"scenario",  "blueprint", "domain",
                                                            "generator", "process",   "behaviour",
                                                            "demon",     "object",    "rules"};

inline std::string_view name_of(Sort sort) {
  return sort_names.at(static_cast<std::size_t>(sort));
}
std::optional<Sort> sort_named(std::string_view name);
inline bool is_of_a_mind(Sort sort) {
  return sort >= Sort::blueprint && sort <= Sort::demon;
}

/// An entry of the library: a file, and optionally its script.
struct Item {
  Sort sort = Sort::scenario;
  std::string name;
  std::string path;
  std::string description;
  /// The script's path. Empty if the item has none.
  std::string script;
  /// Null for a rule file, and for a file that is not valid TOML at present.
  std::shared_ptr<const Document> document;

  /// Returns an empty node if there is no document.
  const Node& root() const;
  bool is_stock() const { return throng::is_stock(path); }
};

/// A place where one item refers to another by name.
struct Mention {
  const Item* by = nullptr;
  const Item* of = nullptr;
  /// The file that holds the reference: the item's own file or its script.
  std::string file;
  /// The name's bytes in the file. Empty if the name is implied, as the domain of `hunger` is.
  Span span;
  /// Whether the name is in a sentence, where it has spaces instead of underscores.
  bool is_spaced = false;
};

/// A snapshot of all items in a folder and in the stock, and of the references between them.
class Catalogue {
 public:
  /// Reuses the parsed documents of `earlier` for the files that have not changed.
  explicit Catalogue(const Folder& folder, const Catalogue* earlier = nullptr);
  Catalogue(const Catalogue&) = delete;
  Catalogue& operator=(const Catalogue&) = delete;

  /// Sorted by type, then own before stock, then name. Overridden stock items are left out.
  const std::vector<Item>& items() const { return items_; }
  // `at`, `find` and `text_of` return null if there is no match.
  const Item* at(const std::string& path) const;
  /// If several items have the name, prefers the one whose path is most like `near`.
  const Item* find(Sort sort, std::string_view name, const std::string& near = "") const;
  /// Also finds stock files.
  const std::string* text_of(const std::string& path) const;
  /// Whether the stock has such an item, even if the folder overrides it.
  static bool is_in_stock(Sort sort, std::string_view name);

  /// Returns the items whose name, type and description contain every word of `query`.
  std::vector<const Item*> search(std::string_view words) const;
  std::vector<std::string> names_of(Sort sort) const;
  /// Pairs of a full attribute name, such as `body/hunger`, and its domain.
  const std::vector<std::pair<std::string, const Item*>>& attributes() const { return attributes_; }
  const std::vector<Mention>& mentions() const { return mentions_; }
  std::vector<const Item*> used_by(const Item& item) const;
  std::vector<const Item*> users_of(const Item& item) const;
  /// Returns all items that `item` uses, directly or indirectly.
  std::set<const Item*> needs_of(const Item& item) const;

 private:
  void add(const std::string& path, const Catalogue* earlier);

  std::map<std::string, std::string> texts_;
  std::vector<Item> items_;
  /// The names are case-folded.
  std::multimap<std::pair<Sort, std::string>, const Item*> by_name_;
  std::vector<std::pair<std::string, const Item*>> attributes_;
  std::vector<Mention> mentions_;
};

/// Returns the file's name without its extension and without a type suffix such as `.demon`.
inline std::string name_in(const std::string& path) {
  const Path stem = Path(path).stem();
  return (sort_named(stem.extension().string().erase(0, 1)) ? stem.stem() : stem).string();
}

/// Resolves a path that is written in `file`, and so is relative to that file's folder.
inline std::string path_from(const std::string& file, const std::string& named) {
  std::string path = (Path(file).parent_path() / named).lexically_normal().string();
  if (path.ends_with('/')) path.pop_back();
  return path;
}
/// The inverse of `resolve_path`: returns how `file` would write the path of `target`.
inline std::string path_for(const std::string& file, const std::string& target) {
  return (Path("/") / target).lexically_relative((Path("/") / file).parent_path()).string();
}

/// Finds all references that `item` makes to other items.
std::vector<Mention> mentions_in(const Item& item, const Catalogue& catalogue);

}  // namespace throng::studio
