#pragma once

#include <map>
#include <memory>
#include <set>
#include <span>

#include "base/archive.h"
#include "proto/run.pb.h"
#include "rbbs/language/rule_file.h"

namespace throng::rbbs {

/// The parsed but unresolved statements, in layers: the stock rules at the bottom, then each file
/// in order of loading, and typed statements on top. A library is cheap to copy.
class Library {
 public:
  /// A statement that is in force.
  struct Entry {
    const Passage* passage = nullptr;
    /// Identifies the statement, and does not change when other statements do.
    std::string key;
    /// The parent rule's key, or empty.
    std::string parent;
    bool is_stock = false;
    /// The layer's distance from the top, so 0 for typed statements.
    std::size_t layer = 0;
  };

  /// Loads the run's rule files. This, load() and apply() throw InputError, with the file and line.
  explicit Library(const proto::RunSpec& run);

  /// Replaces any earlier file of the same name.
  void load(const proto::RuleFile& file);
  /// Applies a typed rule, sort or `forget`. A rule replaces any typed rule of the same name.
  void take(const Statement& statement);

  /// Lists statements from the top layer down, and within a layer as written. A rule hides rules of
  /// the same name in lower layers. Rules whose parent is gone are left out.
  std::vector<Entry> in_force() const;
  bool is_used() const { return shelves_.size() > 2 || !shelves_.back().items.empty(); }
  /// Returns the latest version of each loaded file, except the built-in stock rules.
  std::vector<const proto::RuleFile*> files() const;

  void save(ArchiveWriter& archive) const;
  void restore(ArchiveReader& archive);

 private:
  struct Item {
    std::shared_ptr<const Passage> passage;
    std::string key;
    std::string parent;
  };

  struct Shelf {
    /// Null for the layer of typed statements.
    std::shared_ptr<const proto::RuleFile> file;
    std::vector<Item> items;
  };

  static Shelf shelf_for(const proto::RuleFile& file);
  static Item item_for(Passage passage, const std::string& key_if_unnamed);
  void forget(const std::string& name);
  void check(std::span<const Item> news) const;

  /// The bottom layer comes first.
  std::vector<Shelf> shelves_;
  /// The keys of rules in files that `forget rule` has disabled.
  std::set<std::string> forgotten_;
  std::uint32_t typed_so_far_ = 0;
};

/// Whether the statement is kept in the library, rather than executed once as a one-shot.
bool is_lasting(const Statement& statement);

}  // namespace throng::rbbs
