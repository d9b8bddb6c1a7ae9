#pragma once

#include <map>
#include <memory>
#include <set>
#include <span>

#include "base/sections.h"
#include "proto/run.pb.h"
#include "rbbs/language/rule_file.h"

namespace throng::rbbs {

/// The parsed but unresolved statements, in layers: the stock rules at the bottom, then each file
/// in order of loading, and typed statements on top. A library is cheap to copy.
class RuleLibrary {
 public:
  /// A statement in a layer. `in_force` sets the last two fields.
  struct Entry {
    std::shared_ptr<const Statement> statement;
    /// Identifies the statement, and does not change when other statements do.
    std::string key;
    /// The parent rule's key, or empty.
    std::string parent;
    bool is_stock = false;
    /// The layer's distance from the top, so 0 for typed statements.
    std::size_t layer = 0;
  };

  /// Loads the run's rule files. This, load() and with() throw InputError, with the file and line.
  explicit RuleLibrary(const proto::RunSpec& run);

  /// Replaces any earlier file of the same name.
  void load(const proto::RuleFile& file);
  /// Applies a typed rule, sort or `forget`. A rule replaces any typed rule of the same name.
  void load(const Statement& statement);
  /// Removes, for each text, the oldest typed rule with that text and with no name or parent.
  void remove_typed(std::multiset<std::string> texts);
  /// Returns a copy with the file loaded or the statement applied, so an error changes nothing.
  RuleLibrary with(const auto& change) const {
    RuleLibrary changed = *this;
    changed.load(change);
    return changed;
  }

  /// Lists statements from the top layer down, and within a layer as written. A rule hides rules of
  /// the same name in lower layers. Rules whose parent is gone are left out.
  std::vector<Entry> in_force() const;
  bool has_user_rules() const { return layers_.size() > 2 || !layers_.back().entries.empty(); }
  /// Returns the latest version of each loaded file, except the built-in stock rules.
  std::vector<const proto::RuleFile*> files() const;

  void save(StateWriter& state) const;
  void restore(StateReader& state);
  THRONG_FIELDS(forgotten_, typed_count_);

 private:
  struct Layer {
    /// Null for the layer of typed statements.
    std::shared_ptr<const proto::RuleFile> file;
    std::vector<Entry> entries;
  };

  static Layer parse_layer(const proto::RuleFile& file);
  static Entry make_entry(const Statement& statement, const std::string& key_if_unnamed);
  void forget(const std::string& name);
  void disable(const std::string& name);
  void remove_stale_keys();
  void check(std::span<const Entry> new_entries) const;

  /// The bottom layer comes first.
  std::vector<Layer> layers_;
  /// The keys of rules in files that `forget rule` has disabled.
  std::set<std::string> forgotten_;
  std::uint32_t typed_count_ = 0;
};

/// Whether the statement is kept in the library, rather than executed once as a one-shot.
bool is_persistent(const Statement& statement);

}  // namespace throng::rbbs
