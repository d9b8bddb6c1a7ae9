#include "city/import/gtfs/timetable_reader.h"

#include <algorithm>
#include <charconv>
#include <set>
#include <unordered_map>

#include "base/error.h"
#include "base/text.h"
#include "base/time.h"
#include "city/import/gtfs/feed.h"

namespace throng::city {
namespace {

constexpr std::int32_t untimed = -1;
constexpr std::chrono::days one_day(1);
constexpr std::size_t max_calls = 50'000'000;
constexpr std::size_t max_departures = 2'000'000;

/// The days on which a trip runs.
struct ServiceDays {
  Date first = Date::max();
  Date last = Date::min();
  /// One bit per weekday, with Sunday in the lowest bit.
  std::uint8_t weekdays = 0;
  /// Whether the service runs on particular dates. These entries override `weekdays`.
  std::map<Date, bool> exceptions;

  bool includes(Date date) const {
    if (const auto found = exceptions.find(date); found != exceptions.end()) return found->second;
    return first <= date && date <= last &&
           (weekdays >> std::chrono::weekday(date).c_encoding() & 1) != 0;
  }
};

/// Returns the calendars by `service_id`.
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

/// Returns the days on which any of the services runs, within each calendar's first ten years.
std::set<Date> days_of(const std::set<const ServiceDays*>& services) {
  constexpr std::chrono::days ten_years(3653);
  std::set<Date> all;
  for (const ServiceDays* service : services) {
    for (Date date = service->first; date <= service->last && date - service->first < ten_years;
         date += one_day) {
      if (service->includes(date)) all.insert(date);
    }
    for (const auto& [date, runs] : service->exceptions) {
      if (runs) all.insert(date);
    }
  }
  return all;
}

/// Gives text like `2022-02-21 to 2022-02-25 and 2022-02-28`, with up to four spans around `near`.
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

/// Accepts buses, trolleybuses and coaches, by both the basic and the extended route types.
bool is_bus_route(const FeedRow& row) {
  const auto type = static_cast<int>(row.number("route_type", 0, 9999));
  return type == 3 || type == 11 || type / 100 == 2 || type / 100 == 7 || type / 100 == 8;
}

/// Parses `H:MM:SS` or `H:MM` as seconds. The hours can exceed 24.
std::int32_t seconds_in(std::string_view text) {
  if (const auto seconds = parse_clock_seconds(text, 24 * (Timetable::days_before + 1)))
    return static_cast<std::int32_t>(*seconds);
  throw InputError("\"{}\" is not a time from 00:00:00 to 71:59:59", to_valid_utf8(text));
}

class TimetableReader {
 public:
  explicit TimetableReader(const Path& path) : feed_(path) {}

  Timetable read(std::optional<Date> date) && {
    read_trips();
    set_days(date);
    read_stops();
    read_calls();
    if (feed_.has("frequencies.txt")) read_frequencies();
    for (Trip& trip : trips_) {
      if (trip.calls.size() > 1) add(trip);
    }
    for (Timetable::Pattern& pattern : timetable_.patterns) {
      std::ranges::stable_sort(pattern.departures, {}, &Timetable::Departure::start);
    }
    return std::move(timetable_);
  }

 private:
  struct Call {
    std::uint32_t sequence = 0;
    std::uint32_t stop = 0;
    std::int32_t time = untimed;
  };

  struct Trip {
    std::string id;
    std::string name;
    /// The service is null unless the trip is a bus trip.
    const ServiceDays* service = nullptr;
    std::uint64_t days = 0;
    std::vector<Call> calls;
    /// Start times from frequencies.txt. If there are any, they replace the trip's own start time.
    std::vector<std::int32_t> starts;
  };

  static auto& look_up(auto& map, const FeedRow& row, const char* column) {
    const auto found = map.find(std::string(row.require(column)));
    if (found == map.end())
      throw InputError("the feed has no {} \"{}\"", column, to_valid_utf8(row[column]));
    return found->second;
  }

  void read_trips() {
    std::unordered_map<std::string, std::optional<std::string>> lines;
    feed_.read("routes.txt", [&](const FeedRow& row) {
      std::optional<std::string>& name = lines[std::string(row.require("route_id"))];
      for (const char* column : {"route_id", "route_long_name", "route_short_name"}) {
        if (is_bus_route(row) && !row[column].empty()) name = row[column];
      }
    });
    services_ = read_calendars(feed_);
    feed_.read("trips.txt", [&](const FeedRow& row) {
      const std::optional<std::string>& line = look_up(lines, row, "route_id");
      trip_numbers_[std::string(row.require("trip_id"))] = trips_.size();
      Trip& trip = trips_.emplace_back();
      if (!line) return;
      const std::string_view sign = row["trip_headsign"];
      // A service that no calendar lists never runs.
      trip = {to_valid_utf8(row["trip_id"]),
              to_valid_utf8(sign.empty() ? *line : fmt::format("{} to {}", *line, sign)),
              &services_[std::string(row.require("service_id"))]};
    });
  }

  void set_days(std::optional<Date> date) {
    std::set<const ServiceDays*> used;
    std::ranges::transform(trips_, std::inserter(used, used.end()), &Trip::service);
    used.erase(nullptr);
    const auto runs = [&](const ServiceDays* service) { return service->includes(*date); };
    if (!date || std::ranges::none_of(used, runs)) {
      const std::set<Date> days = days_of(used);
      if (days.empty()) throw InputError("{}: the feed has no buses", feed_.path().string());
      if (date) {
        throw InputError("{}: no bus runs on {}; there is service on {}", feed_.path().string(),
                         format_date(*date), describe_days(days, *date));
      }
      date = *days.begin();
    }
    std::map<const ServiceDays*, std::uint64_t> bits;
    for (const ServiceDays* service : used) {
      for (int day = -Timetable::days_before; day < Timetable::days_covered; ++day) {
        if (service->includes(*date + std::chrono::days(day)))
          bits[service] |= std::uint64_t{1} << (day + Timetable::days_before);
      }
    }
    for (Trip& trip : trips_) {
      trip.days = bits[trip.service];
    }
  }

  void read_stops() {
    feed_.read("stops.txt", [&](const FeedRow& row) {
      // Generic nodes and boarding areas inside a station need not have coordinates.
      if (row["location_type"] == "3" || row["location_type"] == "4") return;
      stop_numbers_[std::string(row.require("stop_id"))] =
          static_cast<std::uint32_t>(timetable_.stops.size());
      timetable_.stops.push_back(
          {to_valid_utf8(row["stop_name"].empty() ? row["stop_id"] : row["stop_name"]),
           {row.number("stop_lon", -180, 180), row.number("stop_lat", -90, 90)}});
    });
  }

  void read_calls() {
    std::size_t count = 0;
    feed_.read("stop_times.txt", [&](const FeedRow& row) {
      Trip& trip = trips_[look_up(trip_numbers_, row, "trip_id")];
      // An on-demand trip has an area instead of a stop.
      const bool is_on_demand = !row["location_id"].empty() || !row["location_group_id"].empty();
      if (trip.days == 0 || is_on_demand) return;
      if (++count > max_calls) throw InputError("at most {} calls of buses are read", max_calls);
      const std::string_view time =
          row["departure_time"].empty() ? row["arrival_time"] : row["departure_time"];
      trip.calls.push_back({static_cast<std::uint32_t>(row.number("stop_sequence", 0, UINT32_MAX)),
                            look_up(stop_numbers_, row, "stop_id"),
                            time.empty() ? untimed : seconds_in(time)});
    });
  }

  void read_frequencies() {
    feed_.read("frequencies.txt", [&](const FeedRow& row) {
      Trip& trip = trips_[look_up(trip_numbers_, row, "trip_id")];
      if (trip.days == 0) return;
      const auto headway = static_cast<std::int32_t>(row.number("headway_secs", 1, 86'400));
      const std::int32_t first = seconds_in(row.require("start_time"));
      const std::int32_t end = seconds_in(row.require("end_time"));
      if (end < first)
        throw InputError("end_time is before start_time; after midnight, hours go on from 24");
      for (std::int32_t start = first; start < std::max(end, first + 1); start += headway) {
        count_departure();
        trip.starts.push_back(start);
      }
    });
  }

  void count_departure() {
    if (++departures_ > max_departures)
      throw InputError("a feed can have at most {} departures of buses", max_departures);
  }

  /// Calls without a time are spread evenly between the calls that have one.
  std::vector<std::int32_t> timing_of(const Trip& trip) const {
    const std::vector<Call>& calls = trip.calls;
    const auto fail = [&](std::string_view why) {
      throw InputError("{}: trip \"{}\" {}", (feed_.path() / "stop_times.txt").string(), trip.id,
                       why);
    };
    if (const auto twice = std::ranges::adjacent_find(calls, {}, &Call::sequence);
        twice != calls.end())
      fail(fmt::format("has the stop_sequence {} twice", twice->sequence));
    if (calls.front().time == untimed || calls.back().time == untimed)
      fail("needs a time at its first and its last stop");
    std::vector<std::int32_t> timing{0};
    for (std::size_t next = 1; next < calls.size(); ++next) {
      if (calls[next].time == untimed) continue;
      const std::int32_t end = calls[next].time - calls.front().time;
      if (end < timing.back()) fail("goes back in time; after midnight, hours go on from 24");
      for (auto left = static_cast<std::int32_t>(next + 1 - timing.size()); left > 0; --left) {
        timing.push_back(timing.back() + (end - timing.back()) / left);
      }
    }
    return timing;
  }

  void add(Trip& trip) {
    std::ranges::stable_sort(trip.calls, {}, &Call::sequence);
    std::vector<std::uint32_t> stops;
    std::ranges::transform(trip.calls, std::back_inserter(stops), &Call::stop);
    const auto [entry, is_new] =
        pattern_numbers_.try_emplace({trip.name, stops}, timetable_.patterns.size());
    if (is_new) timetable_.patterns.push_back({trip.name, std::move(stops)});
    Timetable::Pattern& pattern = timetable_.patterns[entry->second];
    const std::vector<std::int32_t> timing = timing_of(trip);
    const auto number = static_cast<std::uint32_t>(std::ranges::find(pattern.timings, timing) -
                                                   pattern.timings.begin());
    if (number == pattern.timings.size()) pattern.timings.push_back(timing);
    if (trip.starts.empty()) {
      count_departure();
      trip.starts.push_back(trip.calls.front().time);
    }
    for (const std::int32_t start : trip.starts) {
      pattern.departures.push_back({start, number, trip.days});
    }
  }

  Feed feed_;
  std::map<std::string, ServiceDays> services_;
  std::vector<Trip> trips_;
  std::unordered_map<std::string, std::size_t> trip_numbers_;
  std::unordered_map<std::string, std::uint32_t> stop_numbers_;
  std::map<std::pair<std::string, std::vector<std::uint32_t>>, std::size_t> pattern_numbers_;
  std::size_t departures_ = 0;
  Timetable timetable_;
};

}  // namespace

Timetable read_timetable(const Path& feed, std::optional<Date> date) {
  return TimetableReader(feed).read(date);
}

}  // namespace throng::city
