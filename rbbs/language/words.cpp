#include "rbbs/language/words.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace throng::rbbs {
namespace {

/// Any non-ASCII byte counts as a letter, so names can be in any writing system.
constexpr bool is_name_letter(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
         (byte >= '0' && byte <= '9') || byte == '_' || byte == '-' || (byte & 0x80) != 0;
}

/// Returns the matched length, with trailing blanks, or 0 if `text` does not start with `phrase`.
std::size_t match_phrase(std::string_view phrase, std::string_view text) {
  std::size_t at = 0;
  const auto take = [&](char letter) {
    const bool is_next =
        at < text.size() && std::tolower(static_cast<unsigned char>(text[at])) == letter;
    at += is_next ? 1 : 0;
    return is_next;
  };
  const auto take_blanks = [&] {
    const std::size_t start =
        std::exchange(at, std::min(text.find_first_not_of(" \t\r\n", at), text.size()));
    return at > start;
  };
  for (const char wanted : phrase) {
    if (wanted == '~') {
      if (!take('s') && take('e') && !take('s')) return 0;
    } else if (!(wanted == ' ' ? take_blanks() : take(wanted))) {
      return 0;
    }
  }
  if (at < text.size() && is_name_letter(text[at])) return 0;
  take_blanks();
  return at;
}

std::string singular_of(std::string_view word) {
  static const std::map<std::string_view, std::string_view> irregular{
      {"people", "person"}, {"children", "child"},  {"buses", "bus"},
      {"loaves", "loaf"},   {"knives", "knife"},    {"wives", "wife"},
      {"thieves", "thief"}, {"relative", "family"}, {"relatives", "family"}};
  const auto without = [&](std::size_t letters) {
    return std::string(word.substr(0, word.size() - letters));
  };
  const auto ends_with = [&](std::initializer_list<std::string_view> endings) {
    return std::ranges::any_of(endings, [&](auto ending) { return word.ends_with(ending); });
  };
  if (irregular.contains(word)) return std::string(irregular.at(word));
  if (word.ends_with("men")) return without(2) + "an";
  // `berries` and `cookies` end alike, so `cookie` is also stemmed to end in `y`.
  if (word.ends_with("ies")) return without(3) + "y";
  if (word.ends_with("ie")) return without(2) + "y";
  if (ends_with({"sses", "xes", "ches", "shes", "toes"})) return without(2);
  return without(word.size() > 2 && word.ends_with('s') && !ends_with({"ss", "us", "is"}) ? 1 : 0);
}

}  // namespace

std::size_t match_any_phrase(std::string_view phrases, std::string_view text) {
  for (std::size_t start = 0; start < phrases.size();) {
    const std::size_t end = std::min(phrases.find('|', start), phrases.size());
    if (const std::size_t length = match_phrase(phrases.substr(start, end - start), text))
      return length;
    start = end + 1;
  }
  return 0;
}

std::string stem_of(std::string_view phrase) {
  constexpr auto fillers = std::to_array<std::string_view>(
      {"a", "an", "any", "her", "his", "its", "some", "the", "their"});
  const std::string folded = fold(phrase);
  std::string stem;
  for (const std::string_view word : split(folded, ' ')) {
    if (std::ranges::count(fillers, word) == 0)
      stem += (stem.empty() ? "" : " ") + singular_of(word);
  }
  return stem.empty() ? folded : stem;
}

Tick parse_spoken_time(std::string_view text) {
  constexpr Tick hour = 3600 * ticks_per_second;
  const std::string folded = fold(text);
  if (folded == "midnight") return 0;
  if (folded == "noon" || folded == "midday") return 12 * hour;
  const std::size_t end = std::min(folded.find_first_not_of("0123456789:."), folded.size());
  std::string digits = folded.substr(0, end);
  std::ranges::replace(digits, '.', ':');
  if (digits == "24:00") return 0;
  const Tick time =
      parse_time_of_day(digits.find(':') == std::string::npos ? digits + ":00" : digits);
  const std::string_view half = trim(std::string_view(folded).substr(end));
  if (!half.starts_with('a') && !half.starts_with('p')) return time;
  if (time >= 13 * hour)
    throw InputError("\"{}\" is no time of day; leave out am or pm", trim(text));
  return time % (12 * hour) + (half.starts_with('p') ? 12 * hour : 0);
}

void require_plain_fact(std::string_view words) {
  constexpr std::array anywhere{"neither", "nor", "than", "near", "either"};
  constexpr std::array at_the_start{"arrived", "been", "gone", "left"};
  const std::string folded = fold(words);
  const std::vector<std::string_view> all = split(folded, ' ');
  for (std::size_t index = 0; index < all.size(); ++index) {
    // A number at the end is part of a name, as in `ticket 12`.
    const bool is_quantity = parse_number(all[index]) && (index + 1 < all.size() || index == 0);
    const bool is_past_tense = index == 0 && std::ranges::count(at_the_start, all[0]) > 0 &&
                               (all.size() > 1 || all[0] == "arrived" || all[0] == "left");
    if (!is_quantity && !is_past_tense && std::ranges::count(anywhere, all[index]) == 0) continue;
    throw InputError(
        "\"{}\" is not understood in \"{}\": a fact holds or does not, and has no number, time, "
        "distance or past. Put the words in quotes if they are only its name",
        all[index], words);
  }
}

std::string typo_hint(std::string_view text) {
  constexpr std::size_t words_looked_at = 4;
  constexpr auto keywords = std::to_array<std::string_view>(
      {"then", "goes", "feels", "picks", "follows", "meets", "phones", "causes", "group", "crowd"});
  const std::vector<std::string_view> words = split(trim(text), ' ');
  for (std::size_t back = 1; back <= std::min(words_looked_at, words.size()); ++back) {
    const std::string word = fold(words[words.size() - back]);
    NearMatch match(word);
    std::ranges::for_each(keywords, [&](std::string_view keyword) { match.consider(keyword); });
    const bool is_a_real_word = word.size() < 4 || match.best().starts_with(word) ||
                                word == "they" || word == "when" || word == "does" ||
                                word == "them";
    if (!match.best().empty() && !is_a_real_word)
      return fmt::format("; did you mean \"{}\" for \"{}\"?", match.best(), word);
  }
  return "";
}

}  // namespace throng::rbbs
