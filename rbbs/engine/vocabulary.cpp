#include "rbbs/engine/vocabulary.h"

#include "base/text.h"
#include "rbbs/language/words.h"

namespace throng::rbbs {

std::uint32_t Lexicon::number_of(const std::string& word, std::string_view spelling) {
  const auto [entry, is_new] = numbers_.try_emplace(word, numbers_.size());
  if (is_new) spellings_.emplace_back(spelling);
  return entry->second;
}

std::optional<std::uint32_t> Lexicon::find(const std::string& word) const {
  const auto found = numbers_.find(word);
  return found == numbers_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string> Lexicon::words() const {
  std::vector<std::string> all(numbers_.size());
  for (const auto& [word, number] : numbers_) {
    all.at(number) = word;
  }
  return all;
}

Vocabulary::Vocabulary() {
  constexpr auto own_words = std::to_array(
      {"walking", "standing", "sitting",  "talking",   "applauding", "north",
       "south",   "east",     "west",     "following", "quickly",    "together",
       "alone",   "indoors",  "outdoors", "person",    "adult",      "man",
       "woman",   "child",    "senior",   "friend",    "family",     "colleague",
       "caller",  "callee",   "group",    "on",        "stranded",   "answer the phone"});
  static_assert(own_words.size() == word::answer_the_phone + 1);
  for (const char* each : own_words) {
    word(each);
  }
}

std::uint32_t Vocabulary::word(std::string_view typed) {
  return words_.number_of(stem_of(typed), typed);
}

std::uint32_t Vocabulary::name(std::string_view typed) {
  return names_.number_of(fold(typed), typed);
}

std::uint32_t Vocabulary::place(std::string_view typed) {
  return places_.number_of(fold(typed), typed);
}

std::uint32_t Vocabulary::field(std::string_view object, std::string_view typed) {
  return fields_.number_of(fold(object) + '\n' + fold(typed), typed);
}

Sorts::Sorts() {
  for (std::uint32_t sort = word::person; sort <= word::senior; ++sort) {
    add(sort);
  }
  for (const std::uint32_t sort : {word::man, word::woman, word::senior}) {
    derive(sort, word::adult);
  }
}

void Sorts::add(std::uint32_t sort) {
  if (lineages_.try_emplace(sort, std::vector{sort}).second && sort != word::person)
    derive(sort, word::person);
}

bool Sorts::derive(std::uint32_t sort, std::uint32_t kind) {
  if (is_a(kind, sort)) return false;
  const std::vector<std::uint32_t> inherited = lineages_.at(kind);
  for (auto& [heir, lineage] : lineages_) {
    if (std::ranges::count(lineage, sort) == 0) continue;
    for (const std::uint32_t ancestor : inherited) {
      if (std::ranges::count(lineage, ancestor) == 0) lineage.push_back(ancestor);
    }
  }
  return true;
}

bool Sorts::is_a(std::uint32_t sort, std::uint32_t kind) const {
  const auto found = lineages_.find(sort);
  return found != lineages_.end() && std::ranges::count(found->second, kind) > 0;
}

}  // namespace throng::rbbs
