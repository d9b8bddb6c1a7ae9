#include "rbbs/engine/facts/vocabulary.h"

namespace throng::rbbs {

constexpr auto built_in_words = std::to_array(
    {"walking", "standing", "sitting",  "talking",   "applauding", "north",
     "south",   "east",     "west",     "following", "quickly",    "together",
     "alone",   "indoors",  "outdoors", "person",    "adult",      "man",
     "woman",   "child",    "senior",   "friend",    "family",     "colleague",
     "caller",  "callee",   "group",    "on",        "stranded",   "answer the phone"});
static_assert(built_in_words.size() == word::answer_the_phone + 1);

std::uint32_t StringInterner::intern(const std::string& word, std::string_view spelling) {
  const auto [entry, is_new] = numbers_.try_emplace(word, numbers_.size());
  if (is_new) spellings.emplace_back(spelling);
  return entry->second;
}

std::optional<std::uint32_t> StringInterner::find(const std::string& word) const {
  const auto found = numbers_.find(word);
  return found == numbers_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string> StringInterner::words() const {
  std::vector<std::string> all(numbers_.size());
  for (const auto& [word, number] : numbers_) {
    all.at(number) = word;
  }
  return all;
}

void StringInterner::validate() const {
  std::vector<bool> is_taken(spellings.size());
  THRONG_ASSERT(numbers_.size() == is_taken.size());
  for (const auto& [word, number] : numbers_) {
    THRONG_ASSERT(number < is_taken.size() && !is_taken[number]);
    is_taken[number] = true;
  }
}

Vocabulary::Vocabulary() {
  for (const char* each : built_in_words) {
    word(each);
  }
}

std::uint32_t Vocabulary::field(std::string_view object, std::string_view typed) {
  return fields_.intern(fold(object) + '\n' + fold(typed), typed);
}

void Vocabulary::validate() const {
  for (const StringInterner* interner : {&words_, &names_, &places_, &fields_}) {
    interner->validate();
  }
  for (std::uint32_t number = 0; number < built_in_words.size(); ++number) {
    THRONG_ASSERT(words_.find(stem_of(built_in_words.at(number))) == number);
  }
}

SortHierarchy::SortHierarchy() {
  for (std::uint32_t sort = word::person; sort <= word::senior; ++sort) {
    add(sort);
  }
  for (const std::uint32_t sort : {word::man, word::woman, word::senior}) {
    derive(sort, word::adult);
  }
}

void SortHierarchy::add(std::uint32_t sort) {
  if (ancestry_.try_emplace(sort, std::vector{sort}).second && sort != word::person)
    derive(sort, word::person);
}

bool SortHierarchy::derive(std::uint32_t sort, std::uint32_t kind) {
  if (is_a(kind, sort)) return false;
  const std::vector<std::uint32_t> inherited = ancestry_.at(kind);
  for (auto& [descendant, ancestors] : ancestry_) {
    if (std::ranges::count(ancestors, sort) == 0) continue;
    for (const std::uint32_t ancestor : inherited) {
      if (std::ranges::count(ancestors, ancestor) == 0) ancestors.push_back(ancestor);
    }
  }
  return true;
}

bool SortHierarchy::is_a(std::uint32_t sort, std::uint32_t kind) const {
  const auto found = ancestry_.find(sort);
  return found != ancestry_.end() && std::ranges::count(found->second, kind) > 0;
}

}  // namespace throng::rbbs
