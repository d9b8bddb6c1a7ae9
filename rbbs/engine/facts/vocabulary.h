#pragma once

#include <map>

#include "base/text.h"
#include "rbbs/language/statement.h"
#include "rbbs/language/words.h"

namespace throng::rbbs {

/// Interns words. They are numbered in order of first use, and never removed.
class StringInterner {
 public:
  /// If the word is new, `spelling` is kept as its form for display.
  std::uint32_t intern(const std::string& word, std::string_view spelling);
  std::optional<std::uint32_t> find(const std::string& word) const;
  const std::string& spelling(std::uint32_t number) const { return spellings[number]; }
  std::size_t size() const { return spellings.size(); }
  /// Returns all words in the order of their numbers.
  std::vector<std::string> words() const;

  void validate() const;
  THRONG_FIELDS(numbers_);

  std::vector<std::string> spellings;

 private:
  std::map<std::string, std::uint32_t> numbers_;
};

/// Something that is true or false of a subject, such as `has bread` or `is in the park`.
struct Predicate {
  static constexpr int key_bits = 27;

  /// The kind is in the high bits, so predicates sort by kind. Checkpoints store this code, so
  /// `key_bits` and the numbers of Trait::Kind must not change.
  std::uint32_t code = 0;

  static constexpr Predicate of(Trait::Kind kind, std::uint32_t key = 0) {
    return {static_cast<std::uint32_t>(kind) << key_bits | key};
  }
  static Predicate of(const Trait& trait) { return of(trait.kind, trait.key); }
  Trait::Kind kind() const { return static_cast<Trait::Kind>(code >> key_bits); }
  std::uint32_t key() const { return code & ((1U << key_bits) - 1); }

  friend auto operator<=>(Predicate, Predicate) = default;
  THRONG_FIELDS(code);
};

/// Marked as changed when a person appears or leaves, and when a group's members change.
inline constexpr Predicate presence = Predicate::of(Trait::Kind::is_person);

static_assert(presence.code == 18U << 27, "checkpoints hold these codes, so new kinds go last");

/// The words that the engine itself uses. They are interned first, and checkpoints store them by
/// number, so a new word goes last. In an older checkpoint a user's word may hold that number, so a
/// step in `migration/` must then renumber the user's words.
namespace word {
enum : std::uint8_t {
  // In the order of the enums PeopleNews::Doing and PeopleNews::Heading.
  walking,
  standing,
  sitting,
  talking,
  applauding,
  north,
  south,
  east,
  west,

  following,
  quickly,
  together,
  alone,
  indoors,
  outdoors,

  person,
  adult,
  man,
  woman,
  child,
  senior,

  friend_of,
  family,
  colleague,
  caller,
  callee,

  group,
  on,
  stranded,
  answer_the_phone,
};
}  // namespace word

/// The interned words, names, places and object fields that rules and reports have used.
class Vocabulary {
 public:
  Vocabulary();

  /// Interns a sort, a fact, a relation or a thing. All its inflections get the same number.
  std::uint32_t word(std::string_view typed) { return words_.intern(stem_of(typed), typed); }
  /// Interns the name of a group or a crowd.
  std::uint32_t name(std::string_view typed) { return names_.intern(fold(typed), typed); }
  std::uint32_t place(std::string_view typed) { return places_.intern(fold(typed), typed); }
  std::uint32_t field(std::string_view object, std::string_view typed);

  const StringInterner& words() const { return words_; }
  const StringInterner& names() const { return names_; }
  const StringInterner& places() const { return places_; }
  /// Each entry is an object's name, a line feed, and a field's name.
  const StringInterner& object_fields() const { return fields_; }

  void validate() const;
  THRONG_FIELDS(words_, names_, places_, fields_);
  /// The spellings, which are saved but not hashed, since they change no result.
  static auto spellings(auto& self) {
    return std::tie(self.words_.spellings, self.names_.spellings, self.places_.spellings,
                    self.fields_.spellings);
  }

 private:
  StringInterner words_;
  StringInterner names_;
  StringInterner places_;
  StringInterner fields_;
};

/// The hierarchy of sorts, as built by `a SORT is a kind of SORT`.
class SortHierarchy {
 public:
  /// Starts with person, adult, man, woman, child and senior.
  SortHierarchy();

  /// Adds a sort that derives only from person.
  void add(std::uint32_t sort);
  /// Makes `sort` a kind of `kind`. Returns false if that would create a cycle.
  bool derive(std::uint32_t sort, std::uint32_t kind);

  bool contains(std::uint32_t sort) const { return ancestry_.contains(sort); }
  bool is_a(std::uint32_t sort, std::uint32_t kind) const;
  /// Maps each sort to a list of itself and all its ancestors.
  const std::map<std::uint32_t, std::vector<std::uint32_t>>& ancestry() const { return ancestry_; }

  bool operator==(const SortHierarchy&) const = default;

 private:
  std::map<std::uint32_t, std::vector<std::uint32_t>> ancestry_;
};

}  // namespace throng::rbbs
