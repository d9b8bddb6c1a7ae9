#include "rbbs/engine/facts/vocabulary.h"

#include <algorithm>
#include <ranges>

namespace throng::rbbs {

constexpr auto built_in_words = std::to_array(
    {"walking", "standing", "sitting",  "talking",   "applauding", "north",
     "south",   "east",     "west",     "following", "quickly",    "together",
     "alone",   "indoors",  "outdoors", "person",    "adult",      "man",
     "woman",   "child",    "senior",   "friend",    "family",     "colleague",
     "caller",  "callee",   "group",    "on",        "stranded",   "answer the phone"});
static_assert(built_in_words.size() == word::answer_the_phone + 1);

std::uint32_t StringInterner::number_limit() const {
  constexpr std::uint32_t max_positions = 1 << 18;
  return numbering_ == Numbering::dense ? max_positions : 1U << Predicate::key_bits;
}

std::uint32_t StringInterner::next_number() {
  const std::uint32_t above_all = spellings_.empty() ? 0 : spellings_.rbegin()->first + 1;
  if (numbering_ == Numbering::rising && above_all < number_limit()) return above_all;
  while (contains(first_candidate_)) {
    ++first_candidate_;
  }
  if (first_candidate_ == number_limit())
    throw InputError("the rules can use at most {} different names", number_limit());
  return first_candidate_;
}

std::uint32_t StringInterner::intern(const std::string& word, std::string_view spelling) {
  if (const auto known = find(word)) return *known;
  const std::uint32_t number = next_number();
  numbers_.emplace(word, number);
  spellings_.emplace(number, spelling);
  return number;
}

std::vector<std::uint32_t> StringInterner::remove_unused(const References& used,
                                                         Reference::Kind kind) {
  std::vector<std::uint32_t> removed;
  std::erase_if(numbers_, [&](const auto& entry) {
    if (used.contains({kind, entry.second})) return false;
    removed.push_back(entry.second);
    spellings_.erase(entry.second);
    return true;
  });
  std::ranges::sort(removed);
  first_candidate_ = 0;
  return removed;
}

std::size_t StringInterner::count_unused(const References& used, Reference::Kind kind) const {
  return std::ranges::count_if(
      numbers_, [&](const auto& entry) { return !used.contains({kind, entry.second}); });
}

const std::string& StringInterner::spelling(std::uint32_t number) const {
  const auto found = spellings_.find(number);
  THRONG_ASSERT(found != spellings_.end());
  return found->second;
}

std::optional<std::uint32_t> StringInterner::find(const std::string& word) const {
  const auto found = numbers_.find(word);
  return found == numbers_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string> StringInterner::words() const {
  std::vector<std::string> all(spellings_.empty() ? 0 : spellings_.rbegin()->first + 1);
  for (const auto& [word, number] : numbers_) {
    all.at(number) = word;
  }
  return all;
}

std::vector<std::string> StringInterner::spellings() const {
  const auto all = spellings_ | std::views::values;
  return {all.begin(), all.end()};
}

void StringInterner::restore_spellings(std::vector<std::string> stored) {
  spellings_.clear();
  first_candidate_ = 0;
  for (const auto& [word, number] : numbers_) {
    spellings_.emplace(number, "");
  }
  THRONG_ASSERT(stored.size() == spellings_.size());
  std::ranges::move(stored, std::views::values(spellings_).begin());
}

void StringInterner::validate() const {
  THRONG_ASSERT(numbers_.size() == spellings_.size());
  for (const auto& [word, number] : numbers_) {
    THRONG_ASSERT(number < number_limit());
    THRONG_ASSERT(is_valid_text(word) && is_valid_text(spelling(number)));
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

void Vocabulary::remove_unused_words_and_names(References& used) {
  for (std::uint32_t number = 0; number < built_in_words.size(); ++number) {
    used.add({Reference::Kind::word, number});
  }
  words_.remove_unused(used, Reference::Kind::word);
  names_.remove_unused(used, Reference::Kind::name);
}

Vocabulary::Spellings Vocabulary::spellings() const {
  return {words_.spellings(), names_.spellings(), places_.spellings(), fields_.spellings()};
}

void Vocabulary::restore_spellings(Spellings stored) {
  words_.restore_spellings(std::move(stored[0]));
  names_.restore_spellings(std::move(stored[1]));
  places_.restore_spellings(std::move(stored[2]));
  fields_.restore_spellings(std::move(stored[3]));
}

void Vocabulary::validate() const {
  for (const StringInterner* interner : {&words_, &names_, &places_, &fields_}) {
    interner->validate();
  }
  for (std::uint32_t number = 0; number < built_in_words.size(); ++number) {
    THRONG_ASSERT(words_.find(stem_of(built_in_words.at(number))) == number);
  }
}

}  // namespace throng::rbbs
