// Turns the parse tree of an `opening_hours` value into rules.

#include <tao/pegtl/contrib/parse_tree.hpp>

#include <charconv>
#include <type_traits>

#include "city/model/opening_hours.h"
#include "city/model/opening_hours_grammar.h"

namespace throng::city {
namespace hours_grammar {
namespace {

using Node = peg::parse_tree::node;

template <class Part>
struct IsKept : std::conditional_t<std::is_base_of_v<Kept, Part>, peg::parse_tree::store_content,
                                   std::false_type> {};

constexpr std::int16_t noon = 12 * 60;
constexpr std::int16_t whole_day = 24 * 60;
constexpr std::int16_t last_year = 9999;

template <class Part>
const Node* child(const Node& node) {
  const auto found = std::ranges::find_if(
      node.children, [](const auto& part) { return part->template is_type<Part>(); });
  return found == node.children.end() ? nullptr : found->get();
}

std::int16_t number_in(const Node& node) {
  const std::string_view text = node.string_view();
  std::int16_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

std::uint8_t word_in(const auto& words, const Node& node) {
  return static_cast<std::uint8_t>(*find_word(words, node.string_view()));
}

class RuleReader {
 public:
  ParsedHours read(const Node& value) && {
    const Node* before = nullptr;
    for (const auto& node : value.children) {
      if (node->is_type<Rule>()) read_rule(*node, kind_after(before));
      before = node.get();
    }
    if (!is_valid_ || !has_verdict_) return {};
    if (!names_open_times_ && (rules_.empty() || rules_.back() != HoursRule{.is_open = false})) {
      guess_ = "only closed times are given, so it is open at all others";
      rules_.insert(rules_.begin(), HoursRule());
    }
    return {OpeningHours(std::move(rules_)), guess_};
  }

 private:
  HoursRule::Kind kind_after(const Node* before) {
    using enum HoursRule::Kind;
    if (before == nullptr) return normal;
    if (before->is_type<Rule>()) guess_ = "a missing separator was read as a semicolon";
    return before->is_type<Additional>() ? additional
           : before->is_type<Fallback>() ? fallback
                                         : normal;
  }

  void read_rule(const Node& node, HoursRule::Kind kind) {
    HoursRule rule{.kind = kind};
    for (const auto& part : node.children) {
      read_selector(*part, rule);
    }
    const Node* modifier = child<Modifier>(node);
    const std::uint8_t state = modifier != nullptr ? word_in(modifiers, *modifier) : 0;
    const bool has_times = child<Span>(node) != nullptr || child<AllDay>(node) != nullptr;
    rule.is_open = state != 1;
    if (modifier != nullptr ? state == 2 : child<Comment>(node) != nullptr) {
      guess_ = "a comment or `unknown` counts as open only where it has times";
      if (!has_times) return;
    }
    has_verdict_ = true;
    // In `Dec 25,PH off`, the comma joins two lists of days rather than two rules.
    if (kind == HoursRule::Kind::additional && follows_bare_days_) {
      rules_.back().spans = rule.spans;
      rules_.back().is_open = rule.is_open;
      names_open_times_ = std::ranges::any_of(rules_, &HoursRule::is_open);
    }
    names_open_times_ |= rule.is_open;
    follows_bare_days_ = false;
    if (child<Holiday>(node) != nullptr || child<HolidayWeekdays>(node) != nullptr) {
      if (guess_.empty()) guess_ = "no day counts as a public or school holiday";
      if (rule.days.weekdays == HoursRule::Days().weekdays) return;
    }
    follows_bare_days_ = !has_times && modifier == nullptr;
    // Nobody writes a rule only to replace it whole, as `07:00-09:00; 16:00-18:00` strictly does.
    if (kind == HoursRule::Kind::normal && rule.is_open && !rules_.empty() &&
        rules_.back().is_open) {
      const bool has_same_days = rule.days == rules_.back().days;
      if (has_same_days) guess_ = "two rules for the same days were added together";
      if (has_same_days || rule.days == HoursRule::Days()) rule.kind = HoursRule::Kind::additional;
    }
    rules_.push_back(std::move(rule));
  }

  void read_selector(const Node& node, HoursRule& rule) {
    if (node.is_type<YearRange>()) {
      rule.days.years.emplace_back(number_in(node), child<Plus>(node) != nullptr
                                                        ? last_year
                                                        : number_in(*node.children.back()));
    } else if (node.is_type<DateRange>() || node.is_type<BareRange>()) {
      read_dates(node, rule.days);
    } else if (node.is_type<WeekRange>()) {
      read_weeks(node, rule.days);
    } else if (node.is_type<WeekdayRange>()) {
      read_weekdays(node, rule.days);
    } else if (node.is_type<PartOfWeek>()) {
      const std::uint8_t part = word_in(parts_of_week, node);
      std::fill(rule.days.weekdays.begin() + (part == 2 ? 5 : 0),
                rule.days.weekdays.begin() + (part == 1 ? 5 : 7), HoursRule::Days::every_week);
    } else if (node.is_type<Span>()) {
      rule.spans.push_back(read_span(node));
    }
  }

  void read_dates(const Node& range, HoursRule::Days& days) {
    const HoursRule::Day earlier = days.dates.empty() ? HoursRule::Day() : days.dates.back().second;
    const HoursRule::Day first = read_day(*range.children.front(), earlier, 1);
    const Node& end = *range.children.back();
    const HoursRule::Day year_end{first.year != 0 ? last_year : first.year, 12, 31};
    HoursRule::Day last = end.is_type<Plus>() ? year_end : read_day(end, first, 31);
    // `Dec 28-03` ends in January.
    if (end.is_type<BareDay>() && last.number < first.number)
      last = {.month = static_cast<std::uint8_t>(first.month % 12 + 1), .number = last.number};
    days.dates.emplace_back(first, last);
  }

  /// A month without a day stands for its day `default_number`.
  HoursRule::Day read_day(const Node& node, const HoursRule::Day& earlier,
                          std::int16_t default_number) {
    HoursRule::Day day{.number = default_number};
    if (node.is_type<BareDay>()) {
      day = {earlier.year, earlier.month};
      is_valid_ &= earlier.month != 0;
    }
    for (const auto& part : node.children) {
      if (part->is_type<Year>()) day.year = number_in(*part);
      if (part->is_type<Month>()) day.month = static_cast<std::uint8_t>(word_in(months, *part) + 1);
      if (part->is_type<MonthDay>()) day.number = number_in(*part);
      if (part->is_type<NthWeekday>()) {
        day.weekday = word_in(weekdays, *part);
        day.number = number_in(*part->children.back());
      }
      if (part->is_type<DayOffset>())
        day.offset = with_sign(*part, number_in(*part->children.back()));
    }
    is_valid_ &= day.number != 0 && day.number <= 31;
    return day;
  }

  static std::int16_t with_sign(const Node& node, int amount) {
    return static_cast<std::int16_t>(child<Minus>(node) != nullptr ? -amount : amount);
  }

  void read_weeks(const Node& range, HoursRule::Days& days) {
    constexpr int weeks = 53;
    const int first = number_in(range);
    const int last = range.children.size() > 1 ? number_in(*range.children[1]) : first;
    const int step = range.children.size() > 2 ? number_in(*range.children[2]) : 1;
    is_valid_ &= std::min({first, last, step}) >= 1 && std::max(first, last) <= weeks;
    for (int i = 0; is_valid_ && i <= (last - first + weeks) % weeks; i += step) {
      days.weeks |= std::uint64_t{1} << ((first - 1 + i) % weeks + 1);
    }
  }

  static void read_weekdays(const Node& range, HoursRule::Days& days) {
    const std::size_t first = word_in(weekdays, range);
    std::size_t last = first;
    unsigned weeks = 0;
    for (const auto& part : range.children) {
      if (part->is_type<Weekday>()) last = word_in(weekdays, *part);
      if (!part->is_type<Nth>()) continue;
      for (int nth = number_in(*part); nth <= number_in(*part->children.back()); ++nth) {
        weeks |= 1U << (nth > 0 ? nth - 1 : 4 - nth);
      }
    }
    for (std::size_t i = 0; i <= (last + 7 - first) % 7; ++i) {
      days.weekdays[(first + i) % 7] |=
          weeks != 0 ? static_cast<std::uint16_t>(weeks) : HoursRule::Days::every_week;
    }
  }

  std::pair<HoursRule::Time, HoursRule::Time> read_span(const Node& span) {
    const Node& end = *span.children[1];
    HoursRule::Time from = read_time(*span.children[0]);
    is_valid_ &= from.minutes_after <= whole_day;
    if (child<Plus>(span) != nullptr) guess_ = "an open end was given a closing time";
    if (end.is_type<Plus>()) {
      // Until midnight, and for at least four hours.
      const int until = std::max<int>(whole_day, from.minutes_after + 4 * 60);
      return {from, {.minutes_after = static_cast<std::int16_t>(until)}};
    }
    HoursRule::Time to = read_time(end);
    const bool is_bare_hour =
        end.is_type<Clock>() && end.children.size() == 1 && !end.string_view().starts_with('0');
    if (is_bare_hour && to.minutes_after > 0 && to.minutes_after < from.minutes_after &&
        from.minutes_after <= noon) {
      guess_ = "hours such as 9-5 end in the afternoon";
      to.minutes_after += noon;
    }
    // In `2-5pm`, both are in the afternoon.
    if (child<HalfDay>(end) != nullptr && child<HalfDay>(*span.children[0]) == nullptr &&
        span.children[0]->is_type<Clock>() && from.minutes_after + noon < to.minutes_after)
      from.minutes_after += noon;
    // Mappers write 23:59 for the end of the day.
    if (to.minutes_after == whole_day - 1) ++to.minutes_after;
    return {from, to};
  }

  HoursRule::Time read_time(const Node& node) {
    if (node.is_type<ShiftedEvent>()) {
      HoursRule::Time time = read_time(*node.children.front());
      time.minutes_after += with_sign(node, read_time(*node.children.back()).minutes_after);
      return time;
    }
    if (node.is_type<Event>()) {
      const std::uint8_t event = word_in(events, node);
      if (event == events.size() - 1) return {.minutes_after = noon};
      if (event != 0) guess_ = "the sun is taken to be highest at 12:00";
      return {static_cast<HoursRule::Time::Event>(event)};
    }
    int hour = number_in(*node.children.front());
    if (const Node* half = child<HalfDay>(node); half != nullptr && hour <= 12)
      hour = hour % 12 + 12 * word_in(half_days, *half);
    const Node* minute = child<Minute>(node);
    is_valid_ &= hour <= 48;
    return {.minutes_after = static_cast<std::int16_t>(
                60 * hour + (minute != nullptr ? number_in(*minute) : 0))};
  }

  std::vector<HoursRule> rules_;
  std::string_view guess_;
  bool is_valid_ = true;
  /// Whether any rule says more than that the hours are unknown.
  bool has_verdict_ = false;
  bool names_open_times_ = false;
  /// Whether the last of `rules_` was just read, and has days and nothing else.
  bool follows_bare_days_ = false;
};

}  // namespace
}  // namespace hours_grammar

ParsedHours parse_opening_hours(std::string_view text) {
  // OpenStreetMap allows 255 characters of up to four bytes.
  constexpr std::size_t max_length = 1020;
  if (text.size() > max_length) return {};
  std::string plain = fold(to_valid_utf8(text));
  for (const std::string_view dash : {"\u2010", "\u2013", "\u2014", "\u2212", "\u301c"}) {
    for (std::size_t at = plain.find(dash); at != std::string::npos; at = plain.find(dash)) {
      plain.replace(at, dash.size(), "-");
    }
  }
  tao::pegtl::memory_input input(plain, "");
  const auto tree =
      tao::pegtl::parse_tree::parse<hours_grammar::Value, hours_grammar::IsKept>(input);
  return tree ? hours_grammar::RuleReader().read(*tree) : ParsedHours();
}

}  // namespace throng::city
