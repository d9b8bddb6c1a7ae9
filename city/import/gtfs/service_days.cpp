#include "city/import/gtfs/service_days.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace throng::city {

constexpr std::chrono::days one_day(1);

bool ServiceDays::includes(Date date) const {
  if (const auto found = exceptions.find(date); found != exceptions.end()) return found->second;
  return first <= date && date <= last &&
         (weekdays >> std::chrono::weekday(date).c_encoding() & 1) != 0;
}

std::vector<Date> ServiceDays::dates() const {
  constexpr std::chrono::days ten_years(3653);
  std::vector<Date> all;
  for (Date date = first; date <= last && date - first < ten_years; date += one_day) {
    if (includes(date) && !exceptions.contains(date)) all.push_back(date);
  }
  for (const auto& [date, runs] : exceptions) {
    if (runs) all.push_back(date);
  }
  return all;
}

std::map<std::string, ServiceDays> read_calendars(const Feed& feed) {
  constexpr std::array week{"sunday",   "monday", "tuesday", "wednesday",
                            "thursday", "friday", "saturday"};
  std::map<std::string, ServiceDays> services;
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

std::string describe_days(const std::set<Date>& days_run, Date near) {
  constexpr std::ptrdiff_t max_spans = 4;
  using Span = std::pair<Date, Date>;
  std::vector<Span> spans;
  for (const Date date : days_run) {
    if (spans.empty() || spans.back().second + one_day != date) spans.emplace_back(date, date);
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
