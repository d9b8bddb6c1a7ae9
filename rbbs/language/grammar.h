#pragma once

// The words, names and numbers that all sentences are made of. Every token has a description, so
// that an error can list the tokens that were tried at the farthest point that parsing reached.

#include <tao/pegtl.hpp>

#include <algorithm>
#include <string_view>

#include "rbbs/language/words.h"

namespace throng::rbbs::grammar {

namespace peg = tao::pegtl;
using peg::at, peg::not_at, peg::one, peg::opt, peg::plus, peg::seq, peg::sor, peg::star;

/// A string literal as a template argument.
template <std::size_t size>
struct StringLiteral {
  char letters[size]{};  // NOLINT(*-c-arrays): it is copied from one

  consteval StringLiteral(const char (&literal)[size]) {  // NOLINT(*-c-arrays)
    std::copy_n(literal, size, letters);
  }
  constexpr std::string_view view() const { return {letters, size - 1}; }
};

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

struct Blanks : star<peg::space> {};
struct NameLetter : sor<peg::alnum, one<'_', '-'>, peg::not_range<'\x00', '\x7f'>> {};

template <StringLiteral description, class Rule>
struct Token : seq<Rule, Blanks> {
  static constexpr std::string_view token = description.view();
  static constexpr std::string_view spellings{};
};

struct End : seq<star<one<'.', '?', '!'>>, Blanks, peg::eof> {};
struct Comma : opt<one<','>, Blanks> {};

template <char quote>
struct QuotedBy : seq<one<quote>, plus<peg::not_one<quote>>, one<quote>> {};
struct Quoted : sor<QuotedBy<'"'>, QuotedBy<'\''>> {};
struct Name : sor<Quoted, plus<NameLetter>> {};
struct QuotedPlace : seq<Quoted> {};

/// An optional word that is skipped, unless it ends the sentence and so must be the name.
template <class Words>
struct Filler : opt<Words, not_at<End>> {};
struct Article : Filler<Word<"the|a|an">> {};
template <class Bare>
struct PlacePhrase
    : seq<Article, Filler<Word<"nearest|closest">>, Token<"a place", sor<QuotedPlace, Bare>>> {};

struct Count : seq<plus<peg::digit>, not_at<NameLetter>> {};
struct HowMany : Token<"a number", Count> {};
struct Decimal : seq<plus<peg::digit>, opt<one<'.'>, plus<peg::digit>>> {};
struct Number : seq<opt<one<'-'>>, Decimal> {};
struct Amount : Token<"a number", Number> {};
struct Percentage : seq<at<Number, Blanks, sor<one<'%'>, HiddenWord<"percent|per cent">>>, Amount,
                        sor<seq<one<'%'>, Blanks>, HiddenWord<"percent|per cent">>> {};

struct TimeUnit : HiddenWord<"second~|sec~|s|minute~|min~|m|hour~|h|day~"> {};
struct TimeText : seq<Decimal, Blanks, opt<TimeUnit>> {};
struct OneUnit : seq<opt<HiddenWord<"a|an|one">>, HiddenWord<"second|minute|hour">> {};
struct Time : Token<"a time", sor<TimeText, OneUnit>> {};

struct Meridiem : seq<Blanks, HiddenWord<"am|pm|a.m.|p.m.|a.m|p.m|o'clock">> {};
struct MinutesOrSeconds : seq<one<':', '.'>, peg::digit, peg::digit> {};
struct ClockText
    : sor<HiddenWord<"noon|midday|midnight">,
          seq<peg::rep_min_max<1, 2, peg::digit>,
              sor<Meridiem, seq<MinutesOrSeconds, opt<MinutesOrSeconds>, opt<Meridiem>>>>> {};
struct TimeOfDay : Token<"a time of day", ClockText> {};

// Words that begin another clause, and therefore end an unquoted name.

struct NamedStart : sor<HiddenWord<"everybody|everyone|nobody|someone|somebody">,
                        seq<HiddenWord<"group|crowd|object|event">, Name>,
                        seq<HiddenWord<"person">, peg::digit>> {};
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
                        "|tell|take over|hand back|raise|lower"
                        "|make group|make crowd|make person|make everybody|make everyone|make it"> {
};

}  // namespace throng::rbbs::grammar
