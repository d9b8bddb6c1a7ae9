#pragma once

#include <map>
#include <memory>
#include <set>
#include <span>

#include "base/archive.h"
#include "proto/run.pb.h"
#include "rbbs/language/rule_file.h"

namespace throng::rbbs {

/// The statements that stand, as they were said. They lie in layers: the stock base at the bottom,
/// each file over those that were loaded before it, and on top what was typed. It is cheap to copy.
class Library {
 public:
  /// A statement that is in force.
  struct Entry {
    const Passage* passage = nullptr;
    /// The same as long as it stands, whatever happens to the others.
    std::string key;
    /// That of the rule which it comes under, or empty.
    std::string parent;
    bool is_stock = false;
    /// The top one is 0.
    std::size_t layer = 0;
  };

  /// With that run's files. Like all that change it, this throws InputError, with the file and
  /// line.
  explicit Library(const proto::RunSpec& run);

  /// Instead of any earlier file of that name.
  void load(const proto::RuleFile& file);
  /// A rule, a sort or a `forget`. A rule replaces any typed one of its name.
  void take(const Statement& statement);

  /// From the top layer down, and within each as they were written. A rule hides those of its name
  /// in lower layers, and what comes under a rule that is gone is left out.
  std::vector<Entry> in_force() const;
  /// Whether anybody has added to the stock base.
  bool is_used() const { return shelves_.size() > 2 || !shelves_.back().items.empty(); }
  /// As they were last loaded, but for the stock base.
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
    /// Null for what was typed.
    std::shared_ptr<const proto::RuleFile> file;
    std::vector<Item> items;
  };

  static Shelf shelf_for(const proto::RuleFile& file);
  static Item item_for(Passage passage, const std::string& key_if_unnamed);
  void forget(const std::string& name);
  void check(std::span<const Item> news) const;

  /// From the bottom up.
  std::vector<Shelf> shelves_;
  /// The keys of rules in files that are not to be used.
  std::set<std::string> forgotten_;
  std::uint32_t typed_so_far_ = 0;
};

/// Whether it goes into the library, rather than being carried out and done with.
bool is_lasting(const Statement& statement);

}  // namespace throng::rbbs
