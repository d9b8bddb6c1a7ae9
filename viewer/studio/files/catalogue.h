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

/// In order of `Sort`. But for rules, each is also the name of its form.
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

/// Something in the library: a file, and perhaps its script.
struct Item {
  Sort sort = Sort::scenario;
  std::string name;
  std::string path;
  std::string description;
  /// Empty if it has none.
  std::string script;
  /// Null for rules, and for a file that is no TOML just now.
  std::shared_ptr<const Document> document;

  /// Nothing is in it if there is no document.
  const Node& root() const;
  bool is_stock() const { return throng::is_stock(path); }
};

/// Where one item names another.
struct Mention {
  const Item* by = nullptr;
  const Item* of = nullptr;
  /// The item's own, or its script.
  std::string file;
  /// Of the name. Empty if that is not spelt out, as with the domain of `hunger`.
  Span span;
  /// It is in a sentence, where a name has blanks.
  bool is_spaced = false;
};

/// All that a folder and the stock hold at one moment, and what names what.
class Catalogue {
 public:
  /// It takes over the documents of an earlier one that have not changed.
  explicit Catalogue(const Folder& folder, const Catalogue* earlier = nullptr);
  Catalogue(const Catalogue&) = delete;
  Catalogue& operator=(const Catalogue&) = delete;

  /// By sort and name, less the stock ones that the folder has its own of.
  const std::vector<Item>& items() const { return items_; }
  // Each of these is null if there is none.
  const Item* at(const std::string& path) const;
  /// Of several with one name, that in the folder of `near` or below it.
  const Item* find(Sort sort, std::string_view name, const std::string& near = "") const;
  /// Of the stock too.
  const std::string* text_of(const std::string& path) const;
  /// The stock one, even if the folder has its own.
  static bool is_in_stock(Sort sort, std::string_view name);

  /// Those that have all the words in their name, their sort or their description.
  std::vector<const Item*> search(std::string_view words) const;
  std::vector<std::string> names_of(Sort sort) const;
  /// As in `body/hunger`, each with its domain.
  const std::vector<std::pair<std::string, const Item*>>& attributes() const { return attributes_; }
  const std::vector<Mention>& mentions() const { return mentions_; }
  std::vector<const Item*> used_by(const Item& item) const;
  std::vector<const Item*> users_of(const Item& item) const;
  /// All that it uses, however indirectly.
  std::set<const Item*> needs_of(const Item& item) const;

 private:
  void add(const std::string& path, const Catalogue* earlier);

  std::map<std::string, std::string> texts_;
  std::vector<Item> items_;
  /// Folded.
  std::multimap<std::pair<Sort, std::string>, const Item*> by_name_;
  std::vector<std::pair<std::string, const Item*>> attributes_;
  std::vector<Mention> mentions_;
};

/// That of the item in such a file.
inline std::string name_in(const std::string& path) {
  const Path stem = Path(path).stem();
  return (sort_named(stem.extension().string().erase(0, 1)) ? stem.stem() : stem).string();
}

/// Where a path leads that a file names.
inline std::string path_from(const std::string& file, const std::string& named) {
  std::string path = (Path(file).parent_path() / named).lexically_normal().string();
  if (path.ends_with('/')) path.pop_back();
  return path;
}
/// The opposite of that.
inline std::string path_for(const std::string& file, const std::string& target) {
  return (Path("/") / target).lexically_relative((Path("/") / file).parent_path()).string();
}

/// All that one item names. This is in mentions.cpp.
std::vector<Mention> mentions_in(const Item& item, const Catalogue& catalogue);

}  // namespace throng::studio
