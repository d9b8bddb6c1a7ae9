#pragma once

#include <functional>

#include "viewer/studio/files/validator.h"

namespace throng::studio {

/// A folder seen as a library of items, and the operations on them. Each operation is one undo
/// step, and appears in the catalogue after the next `refresh`. All operations throw InputError if
/// they cannot be done.
class Project {
 public:
  explicit Project(const Path& root) : folder(root) { refresh(); }

  /// If any file has changed, invalidates all references into the catalogue and the validator.
  void refresh();
  const Catalogue& catalogue() const { return *catalogue_; }
  const Validator& validator() const { return *validator_; }

  // Editing a stock item first copies it into the folder, where the copy overrides the stock item.

  void edit(const Item& item, const std::string& label,
            const std::function<void(TomlDocument&)>& change);
  /// `path` is either the item's own file or its script.
  void rewrite(const Item& item, const std::string& path, const std::string& text);
  /// Appends `text` to the item's script, which is created if the item has none.
  void add_to_script(const Item& item, const std::string& label, const std::string& text = "");

  // `create`, `clone` and `rename` return the new item's path.

  std::string create(ItemType type, std::string_view name);
  std::string clone(const Item& item, std::string_view name);
  /// Also updates every reference to the item in the folder.
  std::string rename(const Item& item, std::string_view name);
  /// Also removes the item's script, unless another item shares it.
  void remove(const Item& item);

  /// Updates a scenario's `[run]` table: lists the folders of the mind parts and object kinds that
  /// it needs, drops empty folders, and adds the rule files created since the last call. The change
  /// joins the last undo step.
  void update_run_table(const Item& scenario);

  ProjectFolder folder;

 private:
  using Texts = ProjectFolder::Texts;

  /// Copies a stock item's files into `texts`. Returns the editable path that matches `path`.
  std::string editable_copy(const Item& item, const std::string& path, Texts& texts);
  std::string text_of(const std::string& path, const Texts& texts) const;
  /// Returns a new item's path: next to `beside` if given, or else in its type's folder.
  std::string path_for_new(ItemType type, std::string_view typed, const Item* beside) const;
  std::string unused_script_path(const std::string& owner) const;
  /// Copies an item's file to `path` in `texts`, and its script too if `with_script`.
  void copy_to(const Item& item, const std::string& path, bool with_script, Texts& texts) const;
  bool shares_script(const Item& item) const {
    return std::ranges::count(catalogue_->items(), item.script, &Item::script) > 1;
  }

  std::unique_ptr<Catalogue> catalogue_;
  std::optional<Validator> validator_;
  std::uint64_t version_ = 0;
  std::vector<std::string> new_rule_files_;
};

}  // namespace throng::studio
