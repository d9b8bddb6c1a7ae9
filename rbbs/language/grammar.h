#pragma once

// The words, names and numbers that all sentences are made of. Every token has a description, so
// that an error can list the tokens that were tried at the farthest point that parsing reached.

#include <tao/pegtl.hpp>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

namespace throng::rbbs::grammar {

namespace peg = tao::pegtl;

/// A string literal as a template argument.
template <std::size_t size>
struct StringLiteral {
  char letters[size]{};  // NOLINT(*-c-arrays): it is copied from one

  consteval StringLiteral(const char (&literal)[size]) {  // NOLINT(*-c-arrays)
    std::copy_n(literal, size, letters);
  }
  constexpr std::string_view view() const { return {letters, size - 1}; }
};

/// Any non-ASCII byte counts as a letter, so names can be in any writing system.
constexpr bool is_name_letter(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
         (byte >= '0' && byte <= '9') || byte == '_' || byte == '-' || (byte & 0x80) != 0;
}

/// Returns the bytes of `text` that the first matching phrase and its trailing blanks take up, or
/// 0. Case is ignored. `|` separates phrases, and `~` after a word allows a final `s` or `es`.
std::size_t match_any_phrase(std::string_view phrases, std::string_view text);

/// A keyword that errors and completion do not list. It is used for lookahead and for synonyms.
template <StringLiteral phrases>
struct HiddenWord {
  using rule_t = HiddenWord;
  using subs_t = peg::empty_list;

  static bool match(auto& input) {
    const std::size_t length = match_any_phrase(phrases.view(), {input.current(), input.size()});
    input.bump_in_this_line(length);
    return length > 0;
  }
};

/// A keyword that errors and completion list, by its first phrase.
template <StringLiteral phrases>
struct Word : HiddenWord<phrases> {
  static constexpr std::string_view token =
      phrases.view().substr(0, phrases.view().find_first_of("|~"));
  static constexpr std::string_view spellings = phrases.view();
};

struct Blanks : peg::star<peg::space> {};
struct NameLetter : peg::sor<peg::alnum, peg::one<'_', '-'>, peg::not_range<'\x00', '\x7f'>> {};

template <StringLiteral description, class Rule>
struct Token : peg::seq<Rule, Blanks> {
  static constexpr std::string_view token = description.view();
  static constexpr std::string_view spellings{};
};

struct End : peg::seq<peg::star<peg::one<'.', '?', '!'>>, Blanks, peg::eof> {};
struct Comma : peg::opt<peg::one<','>, Blanks> {};

template <char quote>
struct QuotedBy : peg::seq<peg::one<quote>, peg::plus<peg::not_one<quote>>, peg::one<quote>> {};
struct Quoted : peg::sor<QuotedBy<'"'>, QuotedBy<'\''>> {};
struct Name : peg::sor<Quoted, peg::plus<NameLetter>> {};
struct QuotedPlace : peg::seq<Quoted> {};

/// An optional word that is skipped, unless it ends the sentence and so must be the name.
template <class Words>
struct Filler : peg::opt<Words, peg::not_at<End>> {};
struct Article : Filler<Word<"the|a|an">> {};
template <class Bare>
struct PlacePhrase : peg::seq<Article, Filler<Word<"nearest|closest">>,
                              Token<"a place", peg::sor<QuotedPlace, Bare>>> {};

struct Count : peg::seq<peg::plus<peg::digit>, peg::not_at<NameLetter>> {};
struct HowMany : Token<"a number", Count> {};
struct Decimal : peg::seq<peg::plus<peg::digit>, peg::opt<peg::one<'.'>, peg::plus<peg::digit>>> {};
struct Number : peg::seq<peg::opt<peg::one<'-'>>, Decimal> {};
struct Amount : Token<"a number", Number> {};
struct Percentage
    : peg::seq<peg::at<Number, Blanks, peg::sor<peg::one<'%'>, HiddenWord<"percent|per cent">>>,
               Amount, peg::sor<peg::seq<peg::one<'%'>, Blanks>, HiddenWord<"percent|per cent">>> {
};

struct TimeUnit : HiddenWord<"second~|sec~|s|minute~|min~|m|hour~|h|day~"> {};
struct TimeText : peg::seq<Decimal, Blanks, peg::opt<TimeUnit>> {};
struct OneUnit : peg::seq<peg::opt<HiddenWord<"a|an|one">>, HiddenWord<"second|minute|hour">> {};
struct Time : Token<"a time", peg::sor<TimeText, OneUnit>> {};

struct Meridiem : peg::seq<Blanks, HiddenWord<"am|pm|a.m.|p.m.|a.m|p.m|o'clock">> {};
struct MinutesOrSeconds : peg::seq<peg::one<':', '.'>, peg::digit, peg::digit> {};
struct ClockText
    : peg::sor<HiddenWord<"noon|midday|midnight">,
               peg::seq<peg::rep_min_max<1, 2, peg::digit>,
                        peg::sor<Meridiem, peg::seq<MinutesOrSeconds, peg::opt<MinutesOrSeconds>,
                                                    peg::opt<Meridiem>>>>> {};
struct TimeOfDay : Token<"a time of day", ClockText> {};

// Words that begin another clause, and therefore end an unquoted name.

struct NamedStart : peg::sor<HiddenWord<"everybody|everyone|nobody|someone|somebody">,
                             peg::seq<HiddenWord<"group|crowd|object|event">, Name>,
                             peg::seq<HiddenWord<"person">, peg::digit>> {};
struct Connective
    : HiddenWord<
          "unless|until|while|otherwise|because|"
          "then|and|or|but|if|when|whenever|it|they|he|she|who|that|with a chance|with "
          "probability"> {};
struct FiniteVerb
    : HiddenWord<
          "is|are|isn't|aren't|has|have|does|do|doesn't|don't|no longer|must|need~ "
          "to|feel~|become~|cause~|"
          "go~|walk~ to|walks|pick~|take~|rides|catches|drop~|give~|meet~|phone~ its|phone~ "
          "their|phones|calls|follow~|carries on|carry on|"
          "stops|halt~|wait~|sit~|applaud~|talks|enter~|leave~|uses|get~|arrive~|come~|quickly"> {};
struct Imperative : HiddenWord<
                        "close|reopen|create|add|remove|start event|start the event|end event|end "
                        "the event|release|"
                        "guide|set|reset|split|merge|send|click|tag|untag|place a|place an"
                        "|tell|take over|hand back|raise|lower"> {};

}  // namespace throng::rbbs::grammar
