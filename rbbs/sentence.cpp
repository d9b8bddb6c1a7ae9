#include "rbbs/sentence.h"

#include "rbbs/meaning.h"

namespace throng::rbbs {
namespace {

namespace peg = tao::pegtl;

/// What was tried, in vain, at the farthest point reached.
struct Expectations {
  const char* at = nullptr;
  std::vector<std::string_view> words;
  std::vector<std::string_view> others;

  void add(const char* position, std::string_view token, bool is_word) {
    if (position > at) *this = {.at = position};
    std::vector<std::string_view>& list = is_word ? words : others;
    if (position == at && std::find(list.begin(), list.end(), token) == list.end())
      list.push_back(token);
  }
};

template <class Rule>
struct NoteExpectations : peg::normal<Rule> {
  template <peg::apply_mode apply, peg::rewind_mode rewind, template <class...> class Action,
            template <class...> class Control, class Input>
  static bool match(Input& input, Draft& sentence, Expectations& expected) {
    const char* start = input.current();
    const bool has_matched = peg::normal<Rule>::template match<apply, rewind, Action, Control>(
        input, sentence, expected);
    if constexpr (requires { Rule::token; }) {
      if (!has_matched) expected.add(start, Rule::token, Rule::is_word);
    }
    return has_matched;
  }
};

std::string list_of(const Expectations& expected) {
  std::vector<std::string> choices;
  choices.reserve(expected.words.size() + expected.others.size());
  for (const std::string_view word : expected.words) {
    choices.push_back(fmt::format("\"{}\"", word));
  }
  choices.insert(choices.end(), expected.others.begin(), expected.others.end());
  std::string list = choices.front();
  for (std::size_t i = 1; i < choices.size(); ++i) {
    list += (i + 1 == choices.size() ? " or " : ", ") + choices[i];
  }
  return list;
}

[[noreturn]] void complain(std::string_view text, const Expectations& expected) {
  const std::string_view before = text.substr(0, expected.at - text.data());
  const std::string_view rest = text.substr(before.size());
  const std::string_view word = rest.substr(0, rest.find_first_of(" \t", 1));
  const auto is_first_byte = [](char byte) { return (byte & 0xC0) != 0x80; };
  const auto column = std::count_if(before.begin(), before.end(), is_first_byte) + 1;
  if (rest.empty()) throw InputError("the sentence ends where {} should follow", list_of(expected));
  if (rest.starts_with('"') && rest.find('"', 1) == std::string_view::npos) {
    throw InputError("the quotation mark at column {} is never closed", column);
  }
  throw InputError("\"{}\" at column {} is not understood: expected {}{}", word, column,
                   list_of(expected), did_you_mean(word, expected.words));
}

}  // namespace

Sentence parse_sentence(std::string_view text) {
  const std::string plain = straighten(text);
  peg::memory_input<peg::tracking_mode::lazy> input(plain, "sentence");
  Draft sentence;
  Expectations expected{.at = plain.data()};
  if (!peg::parse<grammar::WholeSentence, Meaning, NoteExpectations>(input, sentence, expected))
    complain(plain, expected);
  return static_cast<Sentence&&>(sentence);
}

}  // namespace throng::rbbs
