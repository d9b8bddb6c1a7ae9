#pragma once

#include <unordered_map>

#include "rbbs/engine/library.h"
#include "rbbs/engine/resolver.h"

namespace throng::rbbs {

/// The rules in force, tied into their trees and indexed by what they test.
class Book {
 public:
  /// What a change of one topic can matter to.
  struct Readers {
    /// The rules at the top that test it of their subject, and those that do of a partner.
    std::vector<Rule::Index> of_people;
    std::vector<Rule::Index> of_groups;
    std::vector<Rule::Index> of_partners;
    std::vector<std::uint32_t> tallies;
    /// Whether any rule below another tests it of a partner.
    bool has_episodes_of_partners = false;
  };

  /// That those who are like `who` are counted, and those of them of whom `claim` holds.
  struct Count {
    Noun who;
    Claim claim;

    bool operator==(const Count&) const = default;
  };

  Book() = default;
  /// Throws InputError, with the file and line. Without `places`, any name is taken for one.
  Book(const Library& library, Vocabulary& vocabulary, const PlaceNames* places);

  const Readers& readers_of(Topic topic) const;
  /// The things whose being `on` some rule waits for.
  std::vector<std::string> events() const;
  /// Throws InputError, with the near match.
  const Rule& rule_named(const std::string& name) const;

  /// In order of priority.
  std::vector<Rule> rules;
  /// A test of many has a position in this as its key.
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
