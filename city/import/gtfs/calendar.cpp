#include "city/import/gtfs/calendar.h"

#include <algorithm>
#include <charconv>

#include "base/error.h"
#include "base/text.h"

namespace throng::city {

using std::chrono::days;

Date parse_date(std::string_view text) {
  std::string digits(trim(text));
  if (digits.size() == 10 && digits[4] == '-' && digits[7] == '-') std::erase(digits, '-');
  unsigned number = 0;
  const char* last = digits.data() + digits.size();
  const bool is_read =
      digits.size() == 8 && std::from_chars(digits.data(), last, number).ptr == last;
  const std::chrono::year_month_day date{std::chrono::year(static_cast<int>(number / 10'000)),
                                         std::chrono::month(number / 100 % 100),
                                         std::chrono::day(number % 100)};
  if (!is_read || !date.ok())
    throw InputError("\"{}\" is not a date such as 2022-02-22", to_valid_utf8(text));
  return date;
}

std::string format_date(Date date) {
  const std::chrono::year_month_day parts(date);
  return fmt::format("{:04}-{:02}-{:02}", int(parts.year()), unsigned(parts.month()),
                     unsigned(parts.day()));
}

bool ServiceDays::includes(Date date) const {
  if (const auto found = exceptions.find(date); found != exceptions.end()) return found->second;
  return first <= date && date <= last &&
         (weekdays >> std::chrono::weekday(date).c_encoding() & 1) != 0;
}

std::map<std::string, ServiceDays, std::less<>> read_calendars(const Feed& feed) {
  constexpr std::array week{"sunday",   "monday", "tuesday", "wednesday",
                            "thursday", "friday", "saturday"};
  std::map<std::string, ServiceDays, std::less<>> services;
  if (feed.has("calendar.txt") || !feed.has("calendar_dates.txt")) {
    feed.read("calendar.txt", [&](const FeedRow& row) {
      ServiceDays& service = services[std::string(row.require("service_id"))];
      service.first = parse_date(row.require("start_date"));
      service.last = parse_date(row.require("end_date"));
      for (std::size_t day = 0; day < week.size(); ++day) {
        if (row.number(week.at(day), 0, 1) > 0)
          service.weekdays |= static_cast<std::uint8_t>(1U << day);
      }
    });
  }
  if (feed.has("calendar_dates.txt")) {
    feed.read("calendar_dates.txt", [&](const FeedRow& row) {
      services[std::string(row.require("service_id"))].exceptions[parse_date(row.require("date"))] =
          row.number("exception_type", 1, 2) == 1;
    });
  }
  return services;
}

std::set<Date> days_of(const std::set<const ServiceDays*>& services) {
  constexpr days ten_years(3653);
  std::set<Date> all;
  for (const ServiceDays* service : services) {
    for (Date date = service->first; date <= service->last && date - service->first < ten_years;
         date += days(1)) {
      if (service->includes(date)) all.insert(date);
    }
    for (const auto& [date, runs] : service->exceptions) {
      if (runs) all.insert(date);
    }
  }
  return all;
}

std::string describe_days(const std::set<Date>& days_run, Date near) {
  constexpr std::ptrdiff_t max_spans = 4;
  using Span = std::pair<Date, Date>;
  std::vector<Span> spans;
  for (const Date date : days_run) {
    if (spans.empty() || spans.back().second + days(1) != date) spans.emplace_back(date, date);
    spans.back().second = date;
  }
  const std::ptrdiff_t count = std::min(max_spans, std::ssize(spans));
  const std::ptrdiff_t next =
      std::ranges::lower_bound(spans, near, {}, &Span::first) - spans.begin();
  const std::ptrdiff_t start =
      std::clamp<std::ptrdiff_t>(next - max_spans / 2, 0, std::ssize(spans) - count);
  std::string text;
  for (std::ptrdiff_t index = 0; index < count; ++index) {
    const auto [first, last] = spans[start + index];
    text += index == 0 ? "" : index + 1 == std::ssize(spans) ? " and " : ", ";
    text += format_date(first) + (first == last ? "" : " to " + format_date(last));
  }
  if (count == std::ssize(spans)) return text;
  return fmt::format("{} and other days from {} to {}", text, format_date(spans.front().first),
                     format_date(spans.back().second));
}

}  // namespace throng::city
