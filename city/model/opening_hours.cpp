#include "city/model/opening_hours.h"

#include <algorithm>

namespace throng::city {
namespace {

constexpr int minutes_per_day = 24 * 60;
constexpr Tick ticks_per_minute = 60 * ticks_per_second;

using DayMinutes = std::bitset<minutes_per_day>;

/// The anonymous Gregorian algorithm, as given by Meeus.
Date easter_sunday(int year) {
  const int golden = year % 19;
  const int century = year / 100;
  const int moon = (century - (century + 8) / 25 + 1) / 3;
  const int epact = (19 * golden + century - century / 4 - moon + 15) % 30;
  const int to_sunday = (32 + 2 * (century % 4) + 2 * (year % 100 / 4) - epact - year % 4) % 7;
  const int correction = (golden + 11 * epact + 22 * to_sunday) / 451;
  return Date(std::chrono::year(year) / std::chrono::March / 22) +
         std::chrono::days(epact + to_sunday - 7 * correction);
}

int weekday_number(Date date) {
  return static_cast<int>(std::chrono::weekday(date).iso_encoding()) - 1;
}

Date date_in_year(const HoursRule::Day& day, int year) {
  using std::chrono::days;
  if (day.month == 0) return easter_sunday(year) + days(day.offset);
  const auto month =
      std::chrono::year(year) / std::chrono::month(std::min<unsigned>(day.month, 12));
  const Date first = month / 1;
  const Date last = month / std::chrono::last;
  if (!day.weekday) return std::min(first + days(day.number - 1), last) + days(day.offset);
  const Date week =
      day.number > 0 ? first + days(7 * (day.number - 1)) : last + days(7 * day.number + 1);
  return week + days((*day.weekday + 7 - weekday_number(week)) % 7 + day.offset);
}

bool is_between_days(const HoursRule::Day& from, const HoursRule::Day& to, Date date, int year) {
  // A range that runs over New Year may have begun in the year before.
  return std::ranges::any_of(std::array{year, year - 1}, [&](int candidate) {
    const int first_year = from.year != 0 ? from.year : candidate;
    const Date first = date_in_year(from, first_year);
    const Date last = date_in_year(to, to.year != 0 ? to.year : first_year);
    return first <= date &&
           date <= (last < first && to.year == 0 ? date_in_year(to, first_year + 1) : last);
  });
}

int iso_week_of(Date date) {
  const Date thursday = date + std::chrono::days(3 - weekday_number(date));
  const Date new_year = std::chrono::year_month_day(thursday).year() / 1 / 1;
  return static_cast<int>((thursday - new_year).count()) / 7 + 1;
}

int minute_of(HoursRule::Time time, const Calendar& calendar, Date date) {
  using enum HoursRule::Time::Event;
  if (time.event == midnight) return time.minutes_after;
  const double altitude = time.event == dawn || time.event == dusk ? -6 : -0.833;
  const int from_noon = calendar.minutes_until_sun_at(altitude, date);
  return minutes_per_day / 2 + (time.event <= sunrise ? -from_noon : from_noon) +
         time.minutes_after;
}

DayMinutes minutes_between(int from, int to) {
  const auto from_on = [](int minute) {
    return ~DayMinutes() << static_cast<std::size_t>(std::clamp(minute, 0, minutes_per_day));
  };
  return from_on(from) & ~from_on(to);
}

/// What the rules of one day say about the minutes of that day, or of the next.
struct Verdict {
  DayMinutes open;
  /// The minutes that a rule closes by naming them.
  DayMinutes shut;
};

/// The minutes of the day that is `days_later` than `date`, which a rule's spans on `date` cover.
DayMinutes minutes_of(const HoursRule& rule, const Calendar& calendar, Date date, int days_later) {
  const int shift = days_later * minutes_per_day;
  if (rule.spans.empty()) return minutes_between(-shift, minutes_per_day - shift);
  DayMinutes minutes;
  for (const auto& [start, end] : rule.spans) {
    using enum HoursRule::Time::Event;
    const int from = minute_of(start, calendar, date);
    const int to = minute_of(end, calendar, date);
    // In winter `17:00-sunset` is empty, and in summer so is `sunset-20:00`.
    const auto is_late = [](HoursRule::Time time) {
      return time.event == midnight ? time.minutes_after > minutes_per_day / 2
                                    : time.event >= sunset;
    };
    const bool is_fixed = start.event == midnight && end.event == midnight;
    const bool wraps = to <= from && (is_fixed || (is_late(start) && !is_late(end)));
    minutes |= minutes_between(from - shift, to + (wraps ? minutes_per_day : 0) - shift);
  }
  return minutes;
}

Verdict apply_rules(const std::vector<HoursRule>& rules, const Calendar& calendar, Date date,
                    int days_later) {
  Verdict verdict;
  DayMinutes decided;
  for (const HoursRule& rule : rules) {
    if (!rule.days.contains(date)) continue;
    DayMinutes minutes = minutes_of(rule, calendar, date, days_later);
    if (rule.kind == HoursRule::Kind::fallback) {
      minutes &= ~decided;
    } else if (rule.is_open ? rule.kind == HoursRule::Kind::normal : rule.spans.empty()) {
      verdict = {};
      decided.reset();
    }
    decided |= minutes;
    verdict.open = rule.is_open ? verdict.open | minutes : verdict.open & ~minutes;
    if (!rule.spans.empty())
      verdict.shut = rule.is_open ? verdict.shut & ~minutes : verdict.shut | minutes;
  }
  return verdict;
}

}  // namespace

bool HoursRule::Days::contains(Date date) const {
  const std::chrono::year_month_day parts(date);
  const int year = static_cast<int>(parts.year());
  const auto day = static_cast<unsigned>(parts.day());
  const auto last_day =
      static_cast<unsigned>((parts.year() / parts.month() / std::chrono::last).day());
  const unsigned in_month = 1U << (day - 1) / 7 | 1U << (5 + (last_day - day) / 7);
  const auto has_year = [&](const auto& range) {
    return range.first <= year && year <= range.second;
  };
  const auto has_date = [&](const auto& range) {
    return is_between_days(range.first, range.second, date, year);
  };
  return ((weekdays[static_cast<std::size_t>(weekday_number(date))] & in_month) != 0 ||
          weekdays == decltype(weekdays){}) &&
         (weeks == 0 || (weeks >> iso_week_of(date) & 1) != 0) &&
         (years.empty() || std::ranges::any_of(years, has_year)) &&
         (dates.empty() || std::ranges::any_of(dates, has_date));
}

OpeningHours::OpeningHours(std::vector<HoursRule> rules) : rules_(std::move(rules)) {
  if (std::ranges::none_of(rules_, &HoursRule::is_open)) {
    *this = at_no_time();
  } else if (repeats_weekly() && next_change({}, 0) == never) {
    *this = contains({}, 0) ? always() : at_no_time();
  }
}

bool OpeningHours::repeats_weekly() const {
  const auto is_weekly = [](const HoursRule& rule) {
    const auto is_fixed = [](const auto& span) {
      return std::max(span.first.event, span.second.event) == HoursRule::Time::Event::midnight;
    };
    const auto is_plain = [](std::uint16_t weeks) {
      return weeks == 0 || weeks == HoursRule::Days::every_week;
    };
    return rule.days.years.empty() && rule.days.dates.empty() && rule.days.weeks == 0 &&
           std::ranges::all_of(rule.days.weekdays, is_plain) &&
           std::ranges::all_of(rule.spans, is_fixed);
  };
  return std::ranges::all_of(rules_, is_weekly) &&
         std::ranges::all_of(parts_, &OpeningHours::repeats_weekly);
}

OpeningHours::Minutes OpeningHours::minutes_on(const Calendar& calendar, Date date) const {
  Minutes minutes = ~Minutes();
  if (!rules_.empty()) {
    // The hours after midnight belong to the evening before, so `Sa 20:00-03:00; Su off` has them.
    const Verdict today = apply_rules(rules_, calendar, date, 0);
    const Verdict last_night = apply_rules(rules_, calendar, date - std::chrono::days(1), 1);
    minutes = (today.open | last_night.open) & ~(today.shut | last_night.shut);
  }
  for (const OpeningHours& part : parts_) {
    minutes &= part.minutes_on(calendar, date);
  }
  return is_inverted_ ? ~minutes : minutes;
}

bool OpeningHours::contains(const Calendar& calendar, Tick tick) const {
  if (is_constant()) return !is_inverted_;
  return minutes_on(calendar, calendar.date(tick))[calendar.time_of_day(tick) / ticks_per_minute];
}

Tick OpeningHours::next_change(const Calendar& calendar, Tick tick) const {
  if (is_constant()) return never;
  const bool is_open = contains(calendar, tick);
  const Date today = calendar.date(tick);
  const Date last = repeats_weekly() ? today + std::chrono::weeks(1) : calendar.date(max_run_ticks);
  for (Date date = today; date <= last; date += std::chrono::days(1)) {
    Minutes changed = is_open ? ~minutes_on(calendar, date) : minutes_on(calendar, date);
    if (date == today) changed &= ~Minutes() << calendar.time_of_day(tick) / ticks_per_minute;
    if (changed.none()) continue;
    Tick minute = 0;
    while (!changed[minute])
      ++minute;
    return static_cast<Tick>(calendar.midnight(date) + minute * ticks_per_minute);
  }
  return never;
}

OpeningHours operator~(OpeningHours hours) {
  hours.is_inverted_ = !hours.is_inverted_;
  return hours;
}

OpeningHours operator&(OpeningHours a, OpeningHours b) {
  if (a.is_never() || b.is_always() || a == b) return a;
  if (b.is_never() || a.is_always()) return b;
  // Adding to an intersection keeps the nesting shallow.
  if (a.is_inverted_) {
    OpeningHours outer;
    outer.parts_.push_back(std::move(a));
    a = std::move(outer);
  }
  a.parts_.push_back(std::move(b));
  return a;
}

OpeningHours operator|(OpeningHours a, OpeningHours b) {
  return ~(~std::move(a) & ~std::move(b));
}

bool OpeningHours::operator==(const OpeningHours& other) const {
  return is_inverted_ == other.is_inverted_ && rules_ == other.rules_ && parts_ == other.parts_;
}

bool OpeningHours::operator<(const OpeningHours& other) const {
  if (is_inverted_ != other.is_inverted_) return other.is_inverted_;
  if (rules_ != other.rules_) return rules_ < other.rules_;
  return std::lexicographical_compare(parts_.begin(), parts_.end(), other.parts_.begin(),
                                      other.parts_.end());
}

}  // namespace throng::city
