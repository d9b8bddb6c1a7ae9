#pragma once

#include <unordered_map>

#include "rbbs/engine/rules/dependencies.h"
#include "rbbs/engine/rules/resolver.h"
#include "rbbs/engine/rules/rule_library.h"

namespace throng::rbbs {

/// The resolved rules in force, linked into trees and indexed by the predicates that they test.
class RuleSet {
 public:
  RuleSet() = default;
  /// Throws InputError, with the file and line. If `places` is null, place names are not checked.
  RuleSet(const RuleLibrary& library, Vocabulary& vocabulary, const PlaceNames* places);

  /// Gives each rule the id of its key.
  void assign_ids(const std::map<std::string, RuleId>& ids);
  /// Returns null if no rule in force has that id.
  const Rule* find(RuleId id) const;
  /// Returns the names of the things that some rule tests for being `on`.
  std::vector<std::string> events() const;
  /// Throws InputError for an unknown name, and suggests a near match.
  const Rule& rule_named(const std::string& name) const;
  /// Marks all that the rules and the glossary need.
  void add_references(References& used) const;

  /// In order of priority.
  std::vector<Rule> rules;
  Dependencies dependencies;
  Glossary glossary;
  std::vector<std::string> sort_names;
  /// The typed rules without a name that are due only once, such as `At 08:05, group G sits`, in
  /// order of typing. No other rule depends on these, so they can be removed once they have run.
  std::vector<Rule::Index> timed_orders;

 private:
  void read_glossary(std::span<const RuleLibrary::Entry> entries, Vocabulary& vocabulary);
  void read_rules(std::span<const RuleLibrary::Entry> entries, Vocabulary& vocabulary,
                  const PlaceNames* places);
  void find_timed_orders(std::span<const RuleLibrary::Entry> entries, Vocabulary& vocabulary);

  std::unordered_map<std::uint32_t, Rule::Index> index_of_;
};

}  // namespace throng::rbbs
