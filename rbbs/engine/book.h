#pragma once

#include <unordered_map>

#include "rbbs/engine/library.h"
#include "rbbs/engine/resolver.h"

namespace throng::rbbs {

/// The resolved rules in force, linked into trees and indexed by the predicates that they test.
class Book {
 public:
  /// The rules and tallies that must be updated when one predicate changes.
  struct Readers {
    /// The root rules that test the predicate of a person, of a group, or of the subject's partner.
    std::vector<Rule::Index> of_people;
    std::vector<Rule::Index> of_groups;
    std::vector<Rule::Index> of_partners;
    std::vector<std::uint32_t> tallies;
    /// Whether any child rule tests the predicate of a partner.
    bool has_episodes_of_partners = false;
  };

  /// A tally counts the subjects that match `who`, and how many of them also satisfy `claim`.
  struct Count {
    Noun who;
    Claim claim;

    bool operator==(const Count&) const = default;
  };

  Book() = default;
  /// Throws InputError, with the file and line. If `places` is null, place names are not checked.
  Book(const Library& library, Vocabulary& vocabulary, const PlaceNames* places);

  const Readers& readers_of(Topic topic) const;
  /// Returns the names of the things that some rule tests for being `on`.
  std::vector<std::string> events() const;
  /// Throws InputError for an unknown name, and suggests a near match.
  const Rule& rule_named(const std::string& name) const;

  /// In order of priority.
  std::vector<Rule> rules;
  /// The `key` of a collective test is an index into this list.
  std::vector<Count> counts;
  Glossary glossary;
  std::vector<std::string> sort_names;
  /// Whether any rule about a person tests `its group`.
  bool tests_own_group = false;

 private:
  void read_glossary(std::span<const Library::Entry> entries, Vocabulary& vocabulary);
  void read_rules(std::span<const Library::Entry> entries, Vocabulary& vocabulary,
                  const PlaceNames* places);
  void find_rivals();
  void index(Rule::Index index);
  std::uint32_t count_for(const Test& test);

  std::unordered_map<std::uint32_t, Readers> readers_;
};

}  // namespace throng::rbbs
