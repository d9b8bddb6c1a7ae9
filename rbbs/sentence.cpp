#include "rbbs/sentence.h"

#include <charconv>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "rbbs/grammar.h"

namespace throng::rbbs {
namespace {

namespace peg = tao::pegtl;
using Verb = Sentence::Verb;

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
  static bool match(Input& input, Sentence& sentence, Expectations& expected) {
    const char* start = input.current();
    const bool has_matched = peg::normal<Rule>::template match<apply, rewind, Action, Control>(
        input, sentence, expected);
    if constexpr (requires { Rule::token; }) {
      if (!has_matched) expected.add(start, Rule::token, Rule::is_word);
    }
    return has_matched;
  }
};

std::string inside_quotes(std::string_view text) {
  const bool is_quoted = text.starts_with('"') || text.starts_with('\'');
  return std::string(trim(is_quoted ? text.substr(1, text.size() - 2) : text));
}

template <class Rule>
struct Meaning : peg::nothing<Rule> {};

template <Verb verb>
struct Means {
  static void apply0(Sentence& sentence, Expectations&) { sentence.verb = verb; }
};

// clang-format off
template <> struct Meaning<grammar::Create> : Means<Verb::create> {};
template <> struct Meaning<grammar::Go> : Means<Verb::go> {};
template <> struct Meaning<grammar::Where> : Means<Verb::where> {};
template <> struct Meaning<grammar::Close> : Means<Verb::close> {};
template <> struct Meaning<grammar::Reopen> : Means<Verb::reopen> {};
template <> struct Meaning<grammar::AddObstacle> : Means<Verb::add_obstacle> {};
template <> struct Meaning<grammar::RemoveObstacle> : Means<Verb::remove_obstacle> {};
template <> struct Meaning<grammar::Tag> : Means<Verb::tag> {};
template <> struct Meaning<grammar::Untag> : Means<Verb::untag> {};
template <> struct Meaning<grammar::Pause> : Means<Verb::pause> {};
template <> struct Meaning<grammar::Resume> : Means<Verb::resume> {};
template <> struct Meaning<grammar::Step> : Means<Verb::step> {};
template <> struct Meaning<grammar::Checkpoint> : Means<Verb::checkpoint> {};
template <> struct Meaning<grammar::Stop> : Means<Verb::stop> {};
template <> struct Meaning<grammar::Status> : Means<Verb::status> {};
template <> struct Meaning<grammar::Help> : Means<Verb::help> {};
// clang-format on

template <>
struct Meaning<grammar::GroupName> {
  static void apply(const auto& matched, Sentence& sentence, Expectations&) {
    sentence.group = inside_quotes(matched.string_view());
  }
};

template <>
struct Meaning<grammar::QuotedPlace> {
  static void apply(const auto& matched, Sentence& sentence, Expectations&) {
    sentence.place = '"' + inside_quotes(matched.string_view()) + '"';
  }
};

template <>
struct Meaning<grammar::BarePlace> {
  static void apply(const auto& matched, Sentence& sentence, Expectations&) {
    sentence.place = matched.string();
  }
};

template <>
struct Meaning<grammar::Name> {
  static void apply(const auto& matched, Sentence& sentence, Expectations&) {
    sentence.name = inside_quotes(matched.string_view());
  }
};

template <>
struct Meaning<grammar::Number> {
  static void apply(const auto& matched, Sentence& sentence, Expectations&) {
    constexpr double out_of_any_range = 1e30;
    sentence.numbers.push_back(
        std::clamp(parse_number(matched.string_view()).value_or(out_of_any_range),
                   -out_of_any_range, out_of_any_range));
  }
};

template <>
struct Meaning<grammar::Count> {
  static void apply(const auto& matched, Sentence& sentence, Expectations&) {
    if (std::from_chars(matched.begin(), matched.end(), sentence.count).ec != std::errc{})
      sentence.count = UINT32_MAX;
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
  Sentence sentence;
  Expectations expected{.at = plain.data()};
  if (!peg::parse<grammar::WholeSentence, Meaning, NoteExpectations>(input, sentence, expected))
    complain(plain, expected);
  return sentence;
}

}  // namespace throng::rbbs
