#pragma once

// The syntax of `opening_hours`, in lower case, widened by the misspellings that mappers use. See
// https://wiki.openstreetmap.org/wiki/Key:opening_hours/specification.

#include <tao/pegtl.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "base/text.h"

namespace throng::city::hours_grammar {

namespace peg = tao::pegtl;
using peg::at, peg::digit, peg::not_at, peg::one, peg::opt, peg::rep_min_max, peg::seq, peg::sor,
    peg::star;

/// Each entry lists the spellings of one word.
template <std::size_t size>
using Words = std::array<std::string_view, size>;

inline constexpr Words<7> weekdays{
    "mo mon monday mondays",          "tu tue tues tuesday tuesdays di",
    "we wed wednesday wednesdays mi", "th thu thur thurs thursday thursdays do",
    "fr fri friday fridays",          "sa sat saturday saturdays",
    "su sun sunday sundays so"};
inline constexpr Words<3> parts_of_week{"daily everyday", "weekday weekdays", "weekend weekends"};
inline constexpr Words<12> months{"jan january",     "feb february", "mar march",
                                  "apr april",       "may mai",      "jun june",
                                  "jul july",        "aug august",   "sep sept september",
                                  "oct october okt", "nov november", "dec december dez"};
/// In the order of HoursRule::Time::Event, with noon added.
inline constexpr Words<6> events{"midnight", "dawn", "sunrise", "sunset sundown", "dusk", "noon"};
inline constexpr Words<3> modifiers{"open", "off closed close", "unknown"};
inline constexpr Words<2> half_days{"am", "pm"};
inline constexpr Words<1> holidays{"ph sh holiday holidays"};
inline constexpr Words<1> hour_units{"h hr hrs hours uhr"};
inline constexpr Words<1> day_units{"day days"};
inline constexpr Words<1> dashes{"to till until bis"};
inline constexpr Words<1> conjunctions{"and"};
inline constexpr Words<1> easter{"easter"};
inline constexpr Words<1> week{"week"};

inline std::string_view leading_word(std::string_view text) {
  return text.substr(0, text.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
}

/// Returns the index of the word that the text starts with.
template <std::size_t size>
std::optional<std::size_t> find_word(const Words<size>& words, std::string_view text) {
  for (std::size_t index = 0; index < size; ++index) {
    if (std::ranges::count(split(words[index], ' '), leading_word(text)) > 0) return index;
  }
  return std::nullopt;
}

template <const auto& words>
struct Letters {
  using rule_t = Letters;
  using subs_t = peg::empty_list;

  static bool match(auto& input) {
    const std::string_view rest(input.current(), input.size());
    if (!find_word(words, rest)) return false;
    input.bump_in_this_line(leading_word(rest).size());
    return true;
  }
};

struct Blanks : star<peg::space> {};
template <class... Rules>
struct Token : seq<Rules..., Blanks> {};
template <char... signs>
struct Sign : Token<one<signs...>> {};
template <const auto& words>
struct Word : Token<Letters<words>, opt<one<'.'>>> {};
struct Dash : sor<Sign<'-', '~'>, Word<dashes>> {};
struct Comma : sor<Sign<',', '&'>, Word<conjunctions>> {};
/// The rules that derive from this are the nodes of the parse tree.
struct Kept {};

struct Number : Token<rep_min_max<1, 2, digit>>, Kept {};
struct Signed : Token<opt<one<'-'>>, peg::range<'1', '5'>>, Kept {};
struct Plus : Sign<'+'>, Kept {};
struct Minus : Sign<'-'>, Kept {};

struct Hour : rep_min_max<1, 2, digit>, Kept {};
struct PackedHour : seq<digit, digit, at<digit, digit>>, Kept {};
struct Minute : seq<peg::range<'0', '5'>, digit>, Kept {};
struct HalfDay : Word<half_days>, Kept {};
struct Clock : seq<sor<seq<PackedHour, Minute>,
                       seq<Hour, opt<one<':', '.', 'h'>, Minute, opt<peg::string<':', '0', '0'>>>>>,
                   not_at<digit>, Blanks, opt<sor<HalfDay, Word<hour_units>>>>,
               Kept {};
struct Event : Word<events>, Kept {};
struct ShiftedEvent : seq<Sign<'('>, Event, sor<Plus, Minus>, Clock, Sign<')'>>, Kept {};
struct Time : sor<Clock, Event, ShiftedEvent> {};
struct AllDay
    : seq<Token<peg::string<'2', '4'>>, sor<seq<Sign<'/', 'x'>, Sign<'7'>>, Word<hour_units>>>,
      Kept {};
struct Span : seq<Time, sor<seq<Dash, Time, opt<Plus>>, Plus>>, Kept {};
struct Spans : seq<sor<Span, AllDay>, star<opt<sor<Comma, Sign<'/'>>>, Span>> {};

struct Weekday : Word<weekdays>, Kept {};
struct Nth : seq<Signed, opt<Dash, Signed>>, Kept {};
struct WeekdayRange
    : seq<Weekday, opt<sor<seq<Dash, Weekday>, seq<Sign<'['>, peg::list<Nth, Comma>, Sign<']'>>>>>,
      Kept {};
struct PartOfWeek : Word<parts_of_week>, Kept {};
struct DayOffset : seq<sor<Plus, Minus>, Number, Word<day_units>>, Kept {};
struct Holiday : seq<Word<holidays>, opt<DayOffset>>, Kept {};
/// Without a comma, `SH Mo-Fr` means those weekdays during the holidays.
struct HolidayWeekdays : seq<Holiday, peg::list<WeekdayRange, Comma>>, Kept {};
struct WeekdayItem : sor<WeekdayRange, PartOfWeek, HolidayWeekdays, Holiday> {};
struct Weekdays : seq<WeekdayItem, star<opt<sor<Comma, Sign<'/'>>>, WeekdayItem>> {};

struct Year : Token<peg::string<'2', '0'>, digit, digit, not_at<digit>>, Kept {};
struct Month : Word<months>, Kept {};
struct MonthDay : Token<rep_min_max<1, 2, digit>, not_at<one<':', '.'>, digit, digit>>, Kept {};
struct Easter : Word<easter>, Kept {};
struct NthWeekday : seq<Weekday, Sign<'['>, Signed, Sign<']'>>, Kept {};
struct Day
    : seq<opt<Year>, sor<Easter, seq<Month, opt<sor<MonthDay, NthWeekday>>>, seq<MonthDay, Month>>,
          opt<DayOffset>>,
      Kept {};
/// A day of the month that was named last, as in `Dec 24-26,31`.
struct BareDay : seq<MonthDay>, Kept {};
template <class First>
struct DaysFrom : seq<First, opt<sor<seq<Dash, sor<Day, BareDay>>, Plus>>> {};
struct DateRange : DaysFrom<Day>, Kept {};
struct BareRange : DaysFrom<BareDay>, Kept {};
struct Dates : seq<DateRange, star<Comma, sor<DateRange, BareRange>>> {};
struct YearRange : seq<Year, opt<sor<seq<Dash, Year>, Plus>>, not_at<Dash>>, Kept {};
struct WeekRange : seq<Number, opt<Dash, Number, opt<Sign<'/'>, Number>>>, Kept {};
struct Weeks : seq<Word<week>, peg::list<WeekRange, Comma>> {};

struct Modifier : Word<modifiers>, Kept {};
struct Comment : Token<one<'"'>, peg::until<one<'"'>>>, Kept {};
struct Selectors : seq<opt<sor<Dates, seq<peg::list<YearRange, Comma>, opt<Dates>>>>, opt<Weeks>,
                       opt<Sign<':'>>, opt<Weekdays>, opt<Sign<':'>>> {};
/// A rule starts with one of these, so that it is never empty.
struct RuleStart : sor<Dates, YearRange, Weeks, Weekdays, Spans, Modifier, Comment> {};
struct Rule : seq<at<RuleStart>, Selectors, opt<Spans>, opt<Modifier>, opt<Comment>>, Kept {};

struct Normal : peg::plus<Sign<';'>>, Kept {};
struct Additional : Comma, Kept {};
struct Fallback : Token<peg::two<'|'>>, Kept {};
struct Value : seq<Blanks, Rule, star<opt<sor<Normal, Additional, Fallback>>, Rule>,
                   star<Sign<';', ',', '.'>>, peg::eof> {};

}  // namespace throng::city::hours_grammar
