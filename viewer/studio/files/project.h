#pragma once

#include <functional>

#include "viewer/studio/files/checks.h"

namespace throng::studio {

/// A folder as a library of items, and what can be done with those. Each change is one step of the
/// folder's history, and shows in the catalogue after the next `refresh`. All throw InputError for
/// what cannot be done.
class Project {
 public:
  explicit Project(const Path& root) : folder(root) { refresh(); }

  /// Ends all references into the catalogue and the checks, if anything has changed.
  void refresh();
  const Catalogue& catalogue() const { return *catalogue_; }
  const Checks& checks() const { return *checks_; }

  // A stock item is first copied into the folder, where it then takes the stock one's place.

  void edit(const Item& item, const std::string& label,
            const std::function<void(Document&)>& change);
  /// `path` is its file or its script.
  void rewrite(const Item& item, const std::string& path, const std::string& text);
  /// Gives it one if it has none, and adds that text to it.
  void add_to_script(const Item& item, const std::string& label, const std::string& text = "");

  // These return the new item's path.

  std::string create(Sort sort, std::string_view name);
  std::string clone(const Item& item, std::string_view name);
  /// Every mention of it in the folder follows.
  std::string rename(const Item& item, std::string_view name);
  /// With its script, unless another has that too.
  void remove(const Item& item);

  /// Has a scenario's `[run]` name the folders of the parts and kinds that it needs, and none that
  /// is empty, and the rule files that have been made since the last call. That counts as a part of
  /// the last step.
  void enlist(const Item& scenario);

  Folder folder;

 private:
  /// Adds the copies that a stock item needs. Returns where that file of it then is.
  std::string own_copy(const Item& item, const std::string& path, Folder::Texts& texts);
  std::string text_of(const std::string& path, const Folder::Texts& texts) const;
  /// Where a new item goes, beside another or else in its sort's folder.
  std::string path_for_new(Sort sort, std::string_view typed, const Item* beside) const;
  std::string free_script_path(const std::string& owner) const;
  /// An item's files under another name.
  void copy_to(const Item& item, const std::string& path, bool with_script,
               Folder::Texts& texts) const;
  bool shares_its_script(const Item& item) const;

  std::unique_ptr<Catalogue> catalogue_;
  std::optional<Checks> checks_;
  std::uint64_t version_ = 0;
  std::vector<std::string> new_rule_files_;
};

}  // namespace throng::studio
