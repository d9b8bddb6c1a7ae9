#pragma once

#include <array>
#include <bitset>
#include <optional>
#include <string_view>
#include <vector>

#include "base/fields.h"
#include "city/model/calendar.h"

namespace throng::city {

/// A day of the year, such as `Dec 24`, `Mar Su[-1]` or `easter -2 days`.
struct HoursDay {
  /// 0 stands for any year.
  std::int16_t year = 0;
  /// 0 stands for Easter Sunday.
  std::uint8_t month = 0;
  /// The day of the month, where 31 is its last. With a `weekday` it counts those, and a negative
  /// number counts from the month's end.
  std::int16_t number = 1;
  /// Monday is 0.
  std::optional<std::uint8_t> weekday;
  std::int16_t offset = 0;

  auto operator<=>(const HoursDay&) const = default;
  THRONG_FIELDS(year, month, number, weekday, offset);
};

struct HoursTime {
  enum class Event : std::uint8_t { midnight, dawn, sunrise, sunset, dusk };

  Event event = Event::midnight;
  std::int16_t minutes_after = 0;

  auto operator<=>(const HoursTime&) const = default;
  THRONG_FIELDS(event, minutes_after);
};

/// One rule of an `opening_hours` value: the days that it selects, and the times on those days.
struct HoursRule {
  using Day = HoursDay;
  using Time = HoursTime;

  struct Days {
    static constexpr std::uint16_t every_week = 0b11111;

    /// Each list holds inclusive ranges. An empty list selects every day.
    std::vector<std::pair<std::int16_t, std::int16_t>> years;
    std::vector<std::pair<Day, Day>> dates;
    /// One bit for each ISO week number. 0 selects every week.
    std::uint64_t weeks = 0;
    /// From Monday. Bits 0 to 4 select its first to fifth in a month, and bits 5 to 9 do so from
    /// the month's end. All zeros select every day.
    std::array<std::uint16_t, 7> weekdays{};

    bool contains(Date date) const;
    auto operator<=>(const Days&) const = default;
    THRONG_FIELDS(years, dates, weeks, weekdays);
  };

  /// How a rule treats the earlier ones, as its separator says: `;`, `,` or `||`.
  enum class Kind : std::uint8_t { normal, additional, fallback };

  Kind kind = Kind::normal;
  Days days;
  /// A span that does not end after it starts ends on the next day. None means the whole day.
  std::vector<std::pair<Time, Time>> spans;
  bool is_open = true;

  auto operator<=>(const HoursRule&) const = default;
  THRONG_FIELDS(kind, days, spans, is_open);
};

/// A set of times, to the minute. By default it holds all times.
class OpeningHours {
 public:
  OpeningHours() = default;
  /// The times at which the rules, applied in order, leave something open.
  explicit OpeningHours(std::vector<HoursRule> rules);
  static OpeningHours always() { return {}; }
  static OpeningHours at_no_time() { return ~always(); }

  /// These two look at the form only, so `Mo 08:00-09:00; Mo off` is neither.
  bool is_always() const { return is_constant() && !is_inverted_; }
  bool is_never() const { return is_constant() && is_inverted_; }

  /// This evaluates the rules, so a hot path should keep the answer until `next_change`.
  bool contains(const Calendar& calendar, Tick tick) const;
  /// The first tick after `tick` at which `contains` gives the other answer, or `never`.
  Tick next_change(const Calendar& calendar, Tick tick) const;

  /// Complement, intersection and union. So `no @ (22:00-06:00)` is `hours & ~night`.
  friend OpeningHours operator~(OpeningHours hours);
  friend OpeningHours operator&(OpeningHours a, OpeningHours b);
  friend OpeningHours operator|(OpeningHours a, OpeningHours b);

  bool operator==(const OpeningHours& other) const;
  /// An arbitrary order, for use as a key.
  bool operator<(const OpeningHours& other) const;
  THRONG_FIELDS(rules_, parts_, is_inverted_);

 private:
  using Minutes = std::bitset<24 * 60>;

  bool is_constant() const { return rules_.empty() && parts_.empty(); }
  bool repeats_weekly() const;
  Minutes minutes_on(const Calendar& calendar, Date date) const;

  /// The set is the intersection of the rules' times, if there are rules, and of the parts.
  std::vector<HoursRule> rules_;
  std::vector<OpeningHours> parts_;
  bool is_inverted_ = false;
};

struct ParsedHours {
  /// Unset if the text was not understood.
  std::optional<OpeningHours> hours;
  /// One of a few fixed phrases that says what had to be assumed, or empty if nothing was.
  std::string_view guess;
};

/// Parses OpenStreetMap's `opening_hours` syntax, which is also that of the times in conditional
/// tags, with its common misspellings.
ParsedHours parse_opening_hours(std::string_view text);

}  // namespace throng::city
