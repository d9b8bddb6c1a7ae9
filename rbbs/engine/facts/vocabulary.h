#pragma once

#include <map>

#include "base/text.h"
#include "rbbs/engine/facts/references.h"
#include "rbbs/language/statement.h"
#include "rbbs/language/words.h"

namespace throng::rbbs {

/// Gives words numbers, until they are removed.
class StringInterner {
 public:
  enum class Numbering : std::uint8_t {
    /// The words are in order of first use, which decides ties and the order of lists.
    rising,
    /// A new word takes the lowest free number, because numbers are positions in a message.
    dense,
  };

  explicit StringInterner(Numbering numbering) : numbering_(numbering) {}

  /// If the word is new, `spelling` is kept as its form for display. Throws InputError if no number
  /// is free.
  std::uint32_t intern(const std::string& word, std::string_view spelling);
  /// Removes the words that `used` does not have under that kind, and returns their numbers.
  std::vector<std::uint32_t> remove_unused(const References& used, Reference::Kind kind);

  std::optional<std::uint32_t> find(const std::string& word) const;
  bool contains(std::uint32_t number) const { return spellings_.contains(number); }
  const std::string& spelling(std::uint32_t number) const;
  std::size_t size() const { return numbers_.size(); }
  std::size_t count_unused(const References& used, Reference::Kind kind) const;
  /// Returns each word at the position of its number, and "" for a free number.
  std::vector<std::string> words() const;

  /// The spellings are stored apart from the words, in the order of their numbers.
  std::vector<std::string> spellings() const;
  void restore_spellings(std::vector<std::string> stored);
  void validate() const;
  THRONG_FIELDS(numbers_);

 private:
  std::uint32_t number_limit() const;
  std::uint32_t next_number();

  Numbering numbering_;
  std::map<std::string, std::uint32_t> numbers_;
  std::map<std::uint32_t, std::string> spellings_;
  /// All numbers below this one are in use.
  std::uint32_t first_candidate_ = 0;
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

/// The interned words, names, places and object fields that rules and reports use.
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

  /// Keeps the built-in words too.
  void remove_unused_words_and_names(References& used);
  /// Returns the numbers of the places that were removed.
  std::vector<std::uint32_t> remove_unused_places(const References& used) {
    return places_.remove_unused(used, Reference::Kind::place);
  }
  void remove_unused_fields(const References& used) {
    fields_.remove_unused(used, Reference::Kind::field);
  }
  std::size_t size() const {
    return words_.size() + names_.size() + places_.size() + fields_.size();
  }

  /// The spellings are saved but not hashed, since they change no result.
  using Spellings = std::array<std::vector<std::string>, 4>;
  Spellings spellings() const;
  void restore_spellings(Spellings stored);
  void validate() const;
  THRONG_FIELDS(words_, names_, places_, fields_);

 private:
  StringInterner words_{StringInterner::Numbering::rising};
  StringInterner names_{StringInterner::Numbering::rising};
  StringInterner places_{StringInterner::Numbering::dense};
  StringInterner fields_{StringInterner::Numbering::dense};
};

/// A stored text that goes into a message must be UTF-8, or the receiver could not parse it.
inline bool is_valid_text(std::string_view text) {
  return valid_utf8_length(text) == text.size();
}

}  // namespace throng::rbbs
